"""Rows that follow one another in time are not taken as independent, whatever the question."""

import pandas as pd
import pytest

from helpers import load, regression
from tests.template.studies import analysed
from tests.template.test_tidying import follow

NILE = load("nile_flow").assign(late=lambda nile: (nile["year"] > 1898).astype(int))
NILE["rain"] = NILE["flow"].shift(1, fill_value=1000)
DAYS = pd.date_range("1854-08-19", periods=100).strftime("%d/%m/%Y")
ASKED = {"value": "flow", "independent": None, "count": False}


def test_a_line_through_the_years_is_a_trend():
    line, trend = (analysed(NILE, question, value="flow", by="year") for question in ("line", "trend"))
    assert line.report == trend.report and "sieve" in line.report


@pytest.mark.parametrize("table", [NILE, NILE.drop(columns="year").assign(date=DAYS)], ids=["years", "days"])
@pytest.mark.parametrize(
    "settings",
    [
        {"question": "difference", "by": "late"},
        {"question": "difference", "by": "late", "statistic": "rank"},
        {"question": "line", "by": "rain"},
        {"question": "correlation", "by": "rain"},
    ],
)
def test_an_unused_column_of_times_is_asked_about(table, settings):
    allowed, waived = (follow(table, ASKED | settings, choice) for choice in (None, -1))
    expected = regression(NILE, f"flow ~ {settings['by']} + year", time="year", seed=1).table.iloc[1]
    assert allowed.effects.table.iloc[0].tolist() == pytest.approx(expected.tolist())
    assert waived.rows.time is None


@pytest.mark.parametrize(("choice", "n_rows", "time"), [(0, 89, "year"), (1, 99, None)])
def test_a_line_through_a_broken_series_asks(choice, n_rows, time):
    rows = follow(NILE.drop(10), ASKED | {"question": "line", "by": "year"}, choice).rows
    assert (len(rows.data), rows.time) == (n_rows, time)


def test_years_of_birth_and_reaction_times_make_no_series():
    table = NILE.assign(year=NILE["year"] // 2, time=NILE["flow"] + NILE["year"] / 1e4)
    assert analysed(table, "line", by="rain", **ASKED).rows.time is None
