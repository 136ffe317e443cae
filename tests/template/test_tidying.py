"""From a table to its rows: what is merged, what is left out, and what stops the report."""

import ast
import re

import numpy as np
import pandas as pd
import pytest

from helpers import load
from helpers.template.doubts import missing_codes
from tests.template.studies import analysed, tidied

TWO = {"value": "x", "by": "g"}
COUNTS = "g,x,n a,0,30 a,1,10 b,0,15 b,1,25"


def follow(table, settings, choice):
    """Do what each refusal says, taking its remedy number `choice`, until there is a report."""
    for attempt in range(4):
        try:
            analysis = analysed(table, **settings)
        except ValueError as error:
            remedies = re.findall(r"`(\w+)=([^`]+)`", str(error))
            assert remedies, error
            chosen = remedies if choice is None else [remedies[choice]]
            settings = settings | {name: ast.literal_eval(value) for name, value in chosen}
        else:
            assert attempt, "nothing was refused"
            return analysis
    raise AssertionError(f"Still refused with {settings}")


@pytest.mark.parametrize(
    ("table", "settings", "choice", "means"),
    [
        ("g,x a,1 a,2 a,-99 a,6 b,4 b,5 b,9 b,6", TWO, 0, [3, 6]),
        ("g,x a,1 a,2 a,99 a,6 b,4 b,5 b,9 b,6", TWO, 1, [27, 6]),
        ("g,x a,1 a,2 a,- a,6 a,999 b,4 b,5 b,9 b,6 b,?", TWO, 0, [3, 6]),
        ("g,x 1,1 1,2 1,6 -99,0 2,4 2,5 2,9", TWO, 0, [3, 6]),
        ("g,x a,1 a,2 a,6 999,0 n/a,3 b,4 b,5 b,9", TWO, 0, [3, 6]),
        ("g,x EU,1 EU,2 EU,6 NA,4 NA,5 NA,9", TWO, 1, [3, 6]),
        ("g,x a,no a,yes a,Yes a,no b,yes b,no b,no b,no", TWO, 0, [0.5, 0.25]),
        ("g,x,age a,1,20 a,5,30 a,50,999 b,4,25 b,8,41 b,0,9", TWO | {"keep": "age > 17"}, 0, [3, 6]),
        ("a,b 1,4 2,-99 6,5 -99,9", {"value": ["a", "b"]}, 0, [3, 6]),
        ("a,b 1,4 2,- 6,5 -,9", {"value": ["a", "b"]}, 0, [3, 6]),
        ("g,x AA,1 AA,3 Aa,4 Aa,6 aa,7 aa,11", TWO, 0, [2, 5, 9]),
        ("g,x AA,1 AA,3 Aa,2 BB,4 BB,6", TWO, 1, [2, 5]),
        (COUNTS, TWO, 0, [0.25, 0.625]),
        ("g,x,place,freq a,0,u,3 a,1,v,1 b,0,w,1 b,1,z,3", TWO, 0, [0.25, 0.75]),
        (COUNTS, TWO, 1, [0.5, 0.5]),
        ("g,x a,1 a,5 b,4 b,8", TWO | {"pair": "pair"}, 0, [3, 6]),
        ("g,x a,1 a,5 b,4 b,8", TWO | {"against": 3}, 0, [3, 6]),
        ("g,x a,1 a,5 b,4 b,8", TWO | {"alternative": "less"}, 0, [3, 6]),
        ("id,g,x 1,a,1 1,a,2 2,a,6 3,b,4 4,b,5 4,b,9", TWO | {"pair": "id"}, None, [3, 6]),
        ("id,g,x 1,a,1 1,b,4 2,a,5 2,b,9", TWO | {"cluster": "id"}, None, [3, 6.5]),
        ("s,g,x 1,a,1 1,a,2 2,a,6 3,b,4 4,b,5 4,b,9", TWO | {"stratum": "s"}, None, [3, 6]),
        ("g,x,n a,0,3 a,1,1 b,0,2 b,1,2 all,0,5 all,1,3", TWO | {"count": "n"}, 0, [0.25, 0.5]),
        ("g,x,n a,0,3 a,1,1 b,0,2 b,1,2 c,0,5 c,1,3", TWO | {"count": "n"}, 1, [0.25, 0.5, 0.375]),
        ("id,s,g,x 1,u,a,1 1,u,b,4 2,v,a,5 2,v,b,9", TWO | {"pair": "id", "stratum": "s"}, None, [3, 6.5]),
    ],
)
def test_every_remedy_works_when_followed(table, settings, choice, means):
    assert follow(table, settings, choice).rows.summary()["mean"].tolist() == pytest.approx(means)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([0, 1] * 50 + [999], [999]),
        ([0, 1] * 50 + [9, -1], [-1, 9]),
        ([*range(1, 8)] * 9 + [9] * 3, [9]),
        ([*range(1, 6)] * 9 + [8] * 4 + [9] * 3, [8, 9]),
        ([*range(18, 91)] + [99] * 4, [99]),
        ([*range(300, 1500, 7)] + [999] * 6, [999]),
        ([*range(-20, 30), -999, 99.9], [99.9, -999]),
        ([*range(1, 10)] * 5, []),
        ([*range(101)] * 5, []),
        ([*range(-9, 10)], []),
        ([*range(300, 1500)] * 4, []),
    ],
)
def test_codes_are_told_from_values(values, codes):
    assert missing_codes(pd.Series(values), []) == codes


@pytest.mark.parametrize(
    "name", ["farr_cholera", "galton_families", "deadly_quarrels", "us_cities", "darwin_maize"]
)
def test_real_measurements_are_not_taken_for_codes(name):
    table = load(name)
    assert not any(missing_codes(table[column], []) for column in table)


def test_a_code_among_trials_stops_the_report():
    table = pd.DataFrame({"who": 1, "run": [1, 2] * 20, "x": [0, 1, 1, 0] * 9 + [1, 0, 1, 999]})
    with pytest.raises(ValueError, match="999"):
        tidied(table, "individuals", value="x", by="run", participant="who", baseline=1)


def test_counts_with_a_third_column_of_labels_are_noticed_and_add_up():
    titanic = load("titanic")
    counts = titanic.value_counts().rename("people").reset_index()
    settings = {"value": "survived", "by": "sex"}
    with pytest.raises(ValueError, match="count='people'"):
        tidied(counts, "table", **settings)
    grid = pd.crosstab(titanic["sex"], titanic["survived"]).reset_index()
    forms = [tidied(titanic, "table", **settings), tidied(counts, "table", count="people", **settings)]
    for rows in [*forms, tidied(grid, "table", value=[0, 1], by="sex")]:
        assert rows.summary().to_numpy().tolist() == [[126, 344], [1364, 367]]
        assert rows.account.startswith("All 2,201 ")


@pytest.mark.parametrize(("choice", "n"), [(0, 100), (1, 200)])
def test_the_totals_of_a_grid_are_not_cases(choice, n):
    grid = "g,u,v,both a,10,30,40 b,35,25,60 Total,45,55,100"
    analysis = follow(grid, {"question": "table", "value": ["u", "v", "both"], "by": "g"}, choice)
    assert f"All {n} cases" in analysis.report


@pytest.mark.parametrize("keep", ["sex == 'f'", "sex != 'M.'", "sex in ['f']"])
def test_keep_takes_any_spelling(keep):
    table = "sex,g,x F,a,1 F,a,2 f,b,3 F~,b,5 M,a,7 M,b,8"
    assert tidied(table, keep=keep, **TWO).data["x"].tolist() == [1, 2, 3, 5]


def test_labels_that_look_alike_are_merged_in_the_open():
    rows = tidied("g,x F,1 F,2 f,3 M,4 M,6 M.,8 ,5 M,", levels=["f", "M"], **TWO)
    assert rows.summary()["count"].to_dict() == {"F": 3, "M": 3}
    assert rows.account == (
        "Of the 8 rows, we left out 1 with g missing and 1 with x missing. "
        "In g, we counted “M.” as “M” and “f” as “F”."
    )


def test_exclusions_are_counted_in_people():
    table = "before,after,age 1,2,30 2,4,40 3,7,50 4,,60 ,,70 5,6,12"
    rows = tidied(table, value=["after", "before"], pair="row", keep="age > 17", cases="patients")
    assert rows.account.startswith("Of the 6 patients, we left out 1 not meeting the condition age > 17")
    assert sum(map(int, re.findall(r"(\d) (?:not|with)", rows.account))) == 3


def test_a_shorter_column_is_no_exclusion():
    rows = tidied("a,b 1,4 ,6 3,8 ,10 ,12", value=["a", "b"])
    assert rows.account.startswith("Of the 8 values, we left out 1 ") and "unmatched" in rows.account


@pytest.mark.parametrize(
    ("labels", "levels", "drawn", "subtracted"),
    [
        (["after", "before"], None, ["before", "after"], ["after", "before"]),
        (
            ["Post_test", "pre-test"],
            ["Post_test", "pre-test"],
            ["pre-test", "Post_test"],
            ["Post_test", "pre-test"],
        ),
        (["after", "before"], ["before", "after"], ["before", "after"], ["before", "after"]),
        ([1854, 1849], None, ["1849", "1854"], ["1854", "1849"]),
        ([1854, 1849], [1854, 1849], ["1849", "1854"], ["1854", "1849"]),
        (["week 10", "week 2"], None, ["week 2", "week 10"], ["week 10", "week 2"]),
        (["self", "cross"], None, ["cross", "self"], ["cross", "self"]),
    ],
)
def test_before_stands_left_of_after(labels, levels, drawn, subtracted):
    rows = tidied(pd.DataFrame({"g": labels * 3, "x": range(6)}), levels=levels, **TWO)
    assert (rows.groups, rows.study.levels) == (drawn, subtracted)


def test_the_learners_table_is_left_alone():
    table = pd.DataFrame({"g": list("aAabbb"), "x": [1, 2, -99, 4, 5, 6]})
    original = table.copy()
    tidied(table, recode={"x": {-99: None}}, names={"x": "y"}, **TWO)
    pd.testing.assert_frame_equal(table, original)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"value": "wages"}, "setting value.*Did you mean 'wage'"),
        ({"pair": "ID"}, "Did you mean 'id'"),
        ({"question": "differences"}, "Did you mean 'difference'"),
        ({"statistic": "pearson"}, "'mean', 'median', 'rank'"),
        ({"levels": ["a", "z"]}, "no group in 'g' called 'z'"),
        ({"levels": "a"}, "levels is a list"),
        ({"levels": ["a"]}, "nothing to compare"),
        ({"value": "g"}, "column of its own"),
        ({"by": None}, "needs the setting by"),
        ({"by": ["g", "word"]}, "question='interaction'"),
        ({"question": "table", "cluster": "id"}, "cannot use cluster"),
        ({"question": "table", "by": "id"}, "grid of counts"),
        ({"question": "individuals"}, "needs the setting participant"),
        ({"keep": "age > 3"}, "condition in keep fails"),
        ({"keep": "g = 'a'"}, "Write keep like"),
        ({"keep": "word != 'xx'"}, "no label in 'word' for keep called 'xx'"),
        ({"keep": "id > 7"}, "No rows are left"),
        ({"recode": {"wage": {-99: None}}}, "no value in column 'wage' called -99"),
        ({"recode": {"wage": None}}, "names the column first"),
        ({"names": {"wgae": "pay"}}, "setting names.*Did you mean 'wage'"),
        ({"names": {"a": "b"}}, "Two things would be called 'b'"),
        ({"count": "share"}, "whole numbers"),
    ],
)
def test_settings_that_make_no_sense(settings, message):
    table = "id,g,wage,word,share 1,a,1,x,.1 2,a,2,y,.2 3,b,3,x,.3 4,b,5,y,.4"
    with pytest.raises(ValueError, match=message):
        tidied(table, **{"value": "wage", "by": "g"} | settings)


def test_ordinary_rows_are_seldom_taken_for_counts():
    rng = np.random.default_rng(0)
    for n in rng.integers(12, 60, 100):
        table = pd.DataFrame(
            {"g": np.resize(["a", "b"], n), "x": rng.integers(1, 6, n), "age": rng.integers(18, 60, n)}
        )
        assert len(tidied(table.assign(notes=np.nan), **TWO).data) == n


def test_hundreds_of_other_columns_do_no_harm():
    table = pd.DataFrame(np.random.default_rng(0).integers(10, 60, (40, 250))).assign(g=[*"ab"] * 20)
    assert tidied(table, value=0, by="g").data["0"].tolist() == table[0].tolist()
