"""Rows that follow one another in time are not taken as independent, whatever the question."""

import numpy as np
import pandas as pd
import pytest

from helpers import load, regression
from tests.template.studies import analysed, tidied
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


@pytest.mark.parametrize(("choice", "n_rows", "time"), [(0, 50, "year"), (1, 60, None)])
def test_a_line_through_a_broken_series_asks(choice, n_rows, time):
    rows = follow(NILE.drop(range(10, 50)), ASKED | {"question": "line", "by": "year"}, choice).rows
    assert (len(rows.data), rows.time) == (n_rows, time)


def test_a_few_missing_years_cost_no_others():
    table = NILE.drop([10, 44, 45, 46, 70])
    analysis = analysed(table, "trend", value="flow", by="year")
    slope = np.polyfit(table["year"], table["flow"], 1)[0]
    assert analysis.effects.table["estimate"].item() == pytest.approx(slope)
    assert "as neighbours (3 in all)" in analysis.report and analysis.details.model.has_trend


def test_the_year_and_the_month_make_a_date():
    table = NILE.assign(year=1900 + np.arange(100) // 12, month=np.arange(100) % 12 + 1)
    analysis = follow(table, ASKED | {"question": "line", "by": "year"}, None)
    assert analysis.effects.table["estimate"].item() == pytest.approx(
        12 * np.polyfit(range(100), NILE["flow"], 1)[0]
    )


def test_towns_that_return_each_year_are_clusters():
    table = NILE.assign(year=1900 + np.arange(100) % 10, town=np.repeat([*"abcdefghij"], 10))
    assert "10 whole clusters by town" in follow(table, ASKED | {"question": "line", "by": "rain"}, 0).report


@pytest.mark.parametrize("adjust", [None, ["date"]])
@pytest.mark.parametrize("first", ["01/09/1854", "1854-09-01"])
def test_keep_compares_dates_as_dates(first, adjust):
    table = NILE.drop(columns="year").assign(date=DAYS)
    rows = tidied(table, value="flow", by="late", keep=f"date >= '{first}'", adjust=adjust, count=False)
    assert rows.data["flow"].tolist() == NILE["flow"][13:].tolist()


@pytest.mark.parametrize(
    ("keep", "n_rows"),
    [
        ("side == 'left' and date >= '01/09/1854'", 87),
        ("date != '01/09/1854'", 99),
        ("date not in ['01/09/1854', '02/09/1854']", 98),
        ("date == '01/09/1854' or date > '03/09/1854'", 85),
    ],
)
def test_dates_in_keep_suit_every_comparison(keep, n_rows):
    table = NILE.assign(date=DAYS, side="left")
    assert len(tidied(table, value="flow", by="late", keep=keep, count=False).data) == n_rows


def test_dates_may_cross_into_summer_time():
    table = NILE.assign(date=pd.date_range("2020-03-01", periods=100, tz="Europe/London").astype(str))
    rows = tidied(table, "trend", value="flow", by="date", keep="date >= '2020-03-11'", count=False)
    assert rows.data[rows.time].tolist() == list(range(90))


def test_years_of_birth_and_reaction_times_make_no_series():
    table = NILE.assign(year=NILE["year"] // 2, time=NILE["flow"] + NILE["year"] / 1e4)
    assert analysed(table, "line", by="rain", **ASKED).rows.time is None
