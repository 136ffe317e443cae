"""Settings that once gave a clean but wrong report, or a refusal in words that the learner never used."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from helpers import load
from helpers.template import draw, page
from tests.template.studies import analysed, tidied
from tests.template.test_tidying import TWO, follow

MONTHS = pd.date_range("1650-01-01", periods=30, freq="MS")
NOISE = np.random.default_rng(0).normal(size=30)
TREND = {"question": "trend", "value": "y", "by": "t"}


@pytest.mark.parametrize(
    "times", [range(1850, 1880), *(MONTHS.strftime(form) for form in ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"])]
)
def test_a_series_that_is_largely_missing_is_offered_its_longest_run(times):
    table = pd.DataFrame({"t": times, "y": NOISE}).drop(range(1, 11))
    table.loc[27:28, "y"] = np.nan
    analysis = follow(table, TREND | {"keep": "y < 50"}, 0)
    assert analysis.rows.data["y"].tolist() == NOISE[11:27].tolist()
    per_year = 1 if isinstance(times, range) else 12
    slope = per_year * np.polyfit(range(16), NOISE[11:27], 1)[0]
    assert analysis.effects.table["estimate"].item() == pytest.approx(slope)


def test_a_short_series_is_offered_a_line():
    table = pd.DataFrame({"t": MONTHS.astype(str), "y": NOISE}).head(9)
    assert follow(table, TREND, 0).rows.study.question == "line"


def test_a_remedy_is_shown_with_its_own_backticks():
    remedy = """keep="1 <= `the year` <= 2 and `a b` != 'c'\""""
    shown = page.text(f"Write `{remedy}` and `by=None`.")["text/html"]
    assert [html.unescape(code) for code in re.findall("<code>(.*?)</code>", shown)] == [remedy, "by=None"]


def test_an_empty_combination_can_be_left_out():
    settings = {"question": "interaction", "value": "survived", "by": ["age_group", "travel_class"]}
    assert len(follow(load("titanic"), settings, 0).rows.data) == 2201 - 885


@pytest.mark.parametrize("held", [{"adjust": ["twice"]}, {"stratum": "x2"}])
def test_a_column_that_repeats_another_is_named_without_a_formula(held):
    x = np.arange(30) % 5
    table = pd.DataFrame({"x": x, "twice": 2.5 * x, "x2": x, "y": NOISE})
    settings = {"question": "line", "value": "y", "by": "x", "count": False} | held
    with pytest.raises(ValueError, match="effect of x cannot be told from that of (twice|x2)"):
        analysed(table, **settings)
    assert follow(table, settings, None).effects.name == "Slope"


def test_a_case_alone_in_its_group_is_left_out_of_an_adjustment():
    table = pd.DataFrame({"x": range(30), "y": NOISE, "town": ["a", "b"] * 14 + ["a", "c"]})
    assert "1 alone in their town" in analysed(table, "line", value="y", by="x", adjust=["town"]).report


def test_people_in_a_line_become_clusters():
    settings = {"question": "line", "value": "reaction_ms", "by": "day", "pair": "person"}
    assert "18 whole clusters" in follow(load("sleep_deprivation"), settings, None).report


@pytest.mark.parametrize("keep", ["run != '1'", "run not in ['1']", "code != 1", "`code` in [2, '3a']"])
def test_keep_minds_no_quotation_marks_round_a_number(keep):
    table = "run,code,g,x 1,1,a,50 2,2,a,1 2,2,a,2 2,2,b,3 3,3a,b,5"
    assert tidied(table, keep=keep, count=False, **TWO).data["x"].tolist() == [1, 2, 3, 5]


@pytest.mark.parametrize(("choice", "counts"), [(0, [[1, 2], [2, 1], [2, 1], [0, 3]]), (1, [[2, 1], [1, 3]])])
def test_outcomes_are_not_taken_for_a_grid(choice, counts):
    table = "g,u,v a,1,0 a,1,0 a,0,1 b,0,1 b,0,1 b,1,1"
    analysis = follow(table, {"question": "table", "value": ["u", "v"], "by": "g"}, choice)
    assert analysis.rows.summary().to_numpy().tolist() == counts


def test_the_dead_are_part_of_the_population():
    settings = {"question": "table", "value": ["deaths", "population"], "by": "g"}
    analysis = follow("g,deaths,population a,45,100 b,30,80", settings, None)
    assert analysis.rows.summary().to_numpy().tolist() == [[45, 55], [30, 50]]


def test_a_name_for_a_code_is_not_given_to_two_columns():
    table, settings = "sex,died 0,0 0,1 1,1 1,1 0,0", {"value": "died", "by": "sex"}
    with pytest.raises(ValueError, match=re.escape("`recode={'died': {1: 'dead'}}`")):
        tidied(table, "table", names={1: "dead"}, **settings)
    counts = tidied(table, "table", recode={"died": {1: "dead"}}, **settings).summary()
    assert counts["dead"].to_dict() == {"0": 1, "1": 2}


@pytest.mark.parametrize("form", ["£{}", "{}%", "{}~€"])
def test_a_sign_on_every_number_is_its_unit(form):
    table = "g,x a,{} a,{} a, b,{} b,{}".format(*map(form.format, [1, 2.5, 4, 6]))
    assert tidied(table, **TWO).data[f"x ({form.strip('{}~')})"].tolist() == [1, 2.5, 4, 6]


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        ("g,x a,50% a,0.5 b,1 b,2", TWO, "must hold numbers"),
        ("g,x 1,1 1,2 2,3 2,5 3,1 4,2 5,3", TWO, "not groups"),
        ("g,x,n a,1,5 b,2,", {"question": "table", "value": ["x"], "by": "g", "count": "n"}, "For b, 'n'"),
        ("x 0 1 1 0", {"question": "benchmark", "value": "x", "against": 50}, "against is a share"),
        ("g,x a,1 a,2 b,1 b,3", TWO | {"recode": {"x": {}}}, "written like"),
        (
            "id,g,x 1,a,1 1,b,5 2,a,2 2,b,7",
            TWO | {"question": "individuals", "participant": "id", "baseline": "a"},
            "many trials",
        ),
    ],
)
def test_what_cannot_be_meant_is_refused(table, settings, message):
    with pytest.raises(ValueError, match=message):
        analysed(table, **settings)


def test_a_line_through_shares_is_drawn_in_percentages_and_stays_within_them():
    table = pd.DataFrame({"x": np.repeat([1, 2, 3], 4), "y": [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]})
    ax = draw(analysed(table.iloc[[*range(12), 7, 7]], "line", value="y", by="x"))
    assert ax.collections[0].get_offsets()[:, 1].tolist() == pytest.approx([0, 200 / 3, 100])
    band, line = ax.collections[1].get_paths()[0].vertices[:, 1], ax.lines[0].get_ydata()
    assert (band.min(), band.max()) == (0, 100) and np.nanmax(line) <= 100


@pytest.mark.parametrize(
    ("times", "years_a_step"),
    [
        ([f"{year}/{(year + 1) % 100:02}" for year in range(1885, 1915)], 1),
        ([f"{year}-{(year + 1) % 100:02}" for year in range(1900, 1930)], 1),
        ([f"{year}–{year + 4}" for year in range(1700, 1850, 5)], 5),
        ([f"{year}s" for year in range(1600, 1900, 10)], 10),
        (pd.period_range("1900Q1", periods=30, freq="Q").astype(str), 1 / 4),
        (MONTHS.strftime("%Y-%m"), 1 / 12),
        (MONTHS.strftime("%B %Y"), 1 / 12),
    ],
)
def test_periods_need_no_recode_and_the_slope_says_that_it_is_for_each_year(times, years_a_step):
    analysis = analysed(pd.DataFrame({"t": times, "y": NOISE}), **TREND)
    slope = np.polyfit(range(30), NOISE, 1)[0] / years_a_step
    assert analysis.effects.table["estimate"].item() == pytest.approx(slope)
    assert "for each year was" in analysis.report


@pytest.mark.parametrize("question", ["table", "difference"])
def test_deaths_are_not_taken_for_a_value_that_the_whole_population_had(question):
    settings = {"question": question, "value": "deaths", "by": "g", "count": "population"}
    analysis = follow("g,deaths,population a,45,100 b,30,80", settings, None)
    assert "“deaths” was 45% (45 of 100) for a and 38% (30 of 80) for b" in analysis.report


DISTRICTS = "g,dead,people,x a,45,100,1 a,15,100,2 b,30,80,4 b,10,20,3"


@pytest.mark.parametrize(
    "settings",
    [{"by": "g"}, {"question": "benchmark", "against": 30}, {"question": "line", "by": "x"}],
)
def test_deaths_in_several_districts_are_offered_their_rates(settings):
    settings = {"value": "dead", "count": "people"} | settings
    with pytest.raises(ValueError, match="`count=None` and `per='people'`"):
        analysed(DISTRICTS, **settings)
    rates = analysed(DISTRICTS, **settings | {"count": None, "per": "people"}).rows.data
    assert rates["dead out of people (%)"].tolist() == [45, 15, 37.5, 50]
    assert len(follow(DISTRICTS, settings, -1).rows.data) == 300
    assert len(follow(DISTRICTS, settings, -2).rows.data) == 4


def test_a_rate_above_one_is_no_percentage_and_needs_a_whole():
    rows = tidied(DISTRICTS + " b,7,0,5", value="people", per="dead", by="g", keep="dead > 0")
    assert rows.data["people divided by dead"].tolist() == pytest.approx([100 / 45, 100 / 15, 8 / 3, 2, 0])
    assert "1 with no people" in tidied(DISTRICTS + " b,7,0,5", value="dead", per="people", by="g").account


@pytest.mark.parametrize("names", [None, {"total": "murdered"}])
def test_events_may_be_called_total(names):
    rows = tidied("g,total,n a,3,10 b,5,20", "table", value=["total"], count="n", by="g", names=names)
    assert rows.summary().to_numpy().tolist() == [[3, 7], [5, 15]]


SCALE = ["Disagree", "Neutral", "Agree", "Strongly agree"]


@pytest.mark.parametrize("is_graded", [False, True])
def test_columns_that_each_lack_a_point_of_their_scale_are_scored_alike(is_graded):
    table = pd.DataFrame({"before": SCALE[:3] * 2, "after": SCALE[1:] * 2})
    if is_graded:  # as from Stata or SPSS
        table = table.apply(lambda column: pd.Categorical(column, column.unique(), ordered=True))
    rows = follow(table, {"value": ["before", "after"], "pair": "row", "statistic": "rank"}, 0).rows
    assert rows.summary()["mean"].tolist() == [2, 3] and rows.grades[4] == "Strongly agree"


@pytest.mark.parametrize("question", ["table", "difference"])
@pytest.mark.parametrize("names", [None, {"x": "survival"}])
def test_a_share_of_noes_is_not_called_its_opposite(question, names):
    table, recode = "g,x a,No a,No a,Yes a,No b,No b,Yes b,Yes b,Yes", {"x": {"No": 1, "Yes": 0}}
    assert "“No” was 75%" in analysed(table, question, recode=recode, names=names, **TWO).report


def test_a_measurement_is_not_tabulated():
    table = pd.DataFrame({"g": [*"ab"] * 15, "x": NOISE})
    assert follow(table, TWO | {"question": "table"}, 0).effects.name == "Difference in means"


@pytest.mark.parametrize(("choice", "share"), [(0, "x “out” was 75%"), (1, "x “in” was 25%")])
def test_a_share_is_called_after_the_label_that_was_counted(choice, share):
    assert share in follow("g,x a,in a,out a,out a,out b,in b,in b,out b,in", TWO, choice).report


@pytest.mark.parametrize(("choice", "n_rows"), [(0, 29), (1, 30)])
def test_one_far_row_does_not_decide_a_slope_unasked(choice, n_rows):
    table = pd.DataFrame({"size": [*np.arange(29) % 7, 541], "y": NOISE})
    assert len(follow(table, {"question": "line", "value": "y", "by": "size"}, choice).rows.data) == n_rows


def test_columns_of_before_and_after_in_groups_are_offered_an_interaction():
    table = pd.DataFrame({"g": [*"ab"] * 15, "before": NOISE, "after": NOISE[::-1]})
    analysis = follow(table, {"value": ["after", "before"], "by": "g", "pair": "row"}, 0)
    assert analysis.effects.name == "Difference of differences"


@pytest.mark.parametrize(("setting", "n_rows"), [("pair", 6), ("stratum", 30)])
def test_schools_that_hold_both_groups_are_offered_pairs_and_strata(setting, n_rows):
    table = pd.DataFrame({"school": np.repeat([*"uvw"], 10), "g": [*"ab"] * 15, "x": NOISE})
    with pytest.raises(ValueError, match=f"`cluster=None`.*`{setting}='school'`"):
        analysed(table, cluster="school", **TWO)
    assert len(analysed(table, **TWO, **{setting: "school"}).rows.data) == n_rows


def test_people_in_only_some_of_the_groups_become_strata():
    table = "id,g,x 1,a,1 1,b,3 2,b,2 2,c,7 3,a,2 3,c,9 4,a,4 4,b,5 5,b,4 5,c,6 6,a,1 6,c,5"
    assert follow(table, TWO | {"pair": "id", "count": False}, None).rows.study.stratum == "id"


def test_a_trend_is_not_adjusted_for_groups_that_share_its_years():
    table = pd.DataFrame({"t": np.tile(range(1850, 1865), 2), "y": NOISE, "town": np.repeat([*"ab"], 15)})
    assert len(follow(table, TREND | {"adjust": "town"}, 0).rows.data) == 15


def test_answers_on_a_known_scale_are_offered_their_numbers():
    table = "g,x a,Agree a,Strongly~agree a,Neutral b,Disagree b,Strongly~disagree b,Agree"
    assert follow(table, TWO, 0).rows.data["x"].tolist() == [4, 5, 3, 2, 1, 4]
