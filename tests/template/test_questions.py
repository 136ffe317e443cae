"""Each question and design, against an enumerated, published or independent answer."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import load, simulate_riders
from tests.template.studies import analysed

MAIZE = {"value": "height_inches", "by": "fertilisation"}


def test_two_groups_get_welch_and_an_interval():
    maize = load("darwin_maize")
    analysis = analysed(maize, levels=["self", "cross"], **MAIZE)
    heights = dict(list(maize.groupby("fertilisation")["height_inches"]))
    welch = stats.ttest_ind(heights["self"], heights["cross"], equal_var=False)
    assert analysis.details.observed == pytest.approx(welch.statistic)
    assert analysis.table.iloc[0, 1:3].tolist() == pytest.approx(list(welch.confidence_interval()), abs=0.1)
    assert analysis.report == f"{analysis.details.sentence} All 30 rows were used."


@pytest.mark.parametrize("wide", [False, True])
def test_pairs_give_fishers_result(wide):
    maize = load("darwin_maize").sample(frac=1, random_state=0)
    if wide:
        table = maize.pivot(index="pair", columns="fertilisation", values="height_inches")
        test = analysed(table, value=["cross", "self"], pair="row").details
    else:
        test = analysed(maize, pair="pair", **MAIZE).details
    assert (test.estimate, test.pvalue) == pytest.approx((314 / 8 / 15, 1726 / 32768))


def test_a_broken_pair_is_left_out_whole_and_repeats_are_averaged():
    table = "who,when,x 1,a,1 1,a,3 1,b,1 2,a,5 2,b,2 3,a,9 3,b,4 4,a,10 4,b,"
    analysis = analysed(table, value="x", by="when", pair="who")
    assert (analysis.details.estimate, analysis.details.pvalue) == pytest.approx((3, 2 / 8))
    assert "Of the 4 pairs, we left out 1 not measured" in analysis.report and "averaged" in analysis.report


def test_strata_reverse_the_pooled_difference():
    settings = {"value": "survived", "by": "travel_class", "levels": ["crew", "third"]}
    assert analysed(load("titanic"), **settings).details.estimate < 0
    test = analysed(load("titanic"), stratum="sex", **settings).details
    assert test.estimate > 0 and test.pvalue < 0.01


def test_rows_that_cannot_be_compared_are_counted_out():
    table = "s,g,x 1,a,3 1,b,1 2,a,7 2,b,2 2,b,4 3,a,5 1,c,6"
    analysis = analysed(table, value="x", by="g", stratum="s")
    assert "left out 1 whose s held only one group and 1 in a group too small" in analysis.report
    assert len(analysis.details.distribution) == 2 * 3


def test_clusters_move_whole():
    family = np.repeat(range(6), 20)
    table = pd.DataFrame({"family": family, "town": family // 3, "x": 10 * family + np.arange(120) % 3})
    assert analysed(table, value="x", by="town", cluster="family").pvalue == pytest.approx(2 / 20)


def test_a_one_sided_test():
    settings = {"value": "x", "by": "g", "levels": ["a", "b"], "alternative": "less"}
    assert analysed("g,x a,1 a,2 a,3 b,4 b,6 b,8", **settings).pvalue == pytest.approx(1 / 20)


@pytest.mark.parametrize("statistic", ["mean", "median", "rank"])
def test_several_groups_get_one_test_and_corrected_comparisons(statistic):
    settings = {"value": "deaths_per_10000", "by": "water_supply", "statistic": statistic}
    analysis = analysed(load("farr_cholera"), correction="bonferroni", **settings)
    pairs = analysis.details
    assert pairs["adjusted_pvalue"].tolist() == pytest.approx((3 * pairs["pvalue"]).clip(upper=1).tolist())
    assert analysis.pvalue < 0.01 and len(analysis.table) == 4


def test_labelled_ratings_are_ranked_in_their_own_order():
    scale = ["never", "seldom", "sometimes", "often", "always"]
    answers = np.repeat(scale * 2, [5, 10, 20, 40, 25, 10, 20, 35, 25, 10])
    table = pd.DataFrame({"g": np.repeat(["a", "b"], 100), "x": pd.Categorical(answers, scale, ordered=True)})
    assert analysed(table, value="x", by="g", statistic="rank").details.estimate == pytest.approx(0.665)


def test_a_share_against_chance():
    analysis = analysed("right,n 1,62 0,38", "benchmark", value="right", count="n", against=0.5)
    assert analysis.pvalue == pytest.approx(stats.binomtest(62, 100).pvalue)
    assert analysis.table["estimate"].item() == pytest.approx(62)


def test_labels_against_expected_shares_with_one_that_never_occurs():
    shares = {"a": 0.5, "B": 0.4, "c": 0.1}
    analysis = analysed("x,n a,30 b,20", "benchmark", value="x", count="n", against=shares)
    assert (analysis.details**2).sum(axis=None) == pytest.approx(stats.chisquare([30, 20, 0], [25, 20, 5])[0])


def test_two_columns_of_labels():
    titanic = load("titanic")
    expected = stats.chi2_contingency(pd.crosstab(titanic["travel_class"], titanic["sex"]))
    analysis = analysed(titanic, "table", value="sex", by="travel_class")
    assert (analysis.details**2).sum(axis=None) == pytest.approx(expected.statistic)
    assert analysis.table.loc["crew"].tolist() == pytest.approx([2300 / 885, 86200 / 885, 885])


@pytest.mark.parametrize(("statistic", "expected"), [(None, -0.81), ("pearson", -0.48)])
def test_correlation(statistic, expected):
    settings = {"value": "deaths_per_10000", "by": "elevation_feet", "statistic": statistic}
    assert round(analysed(load("farr_cholera"), "correlation", **settings).details.estimate, 2) == expected


def test_an_adjusted_line_gives_yules_coefficient():
    settings = {"value": "pauperism", "by": "out_relief", "adjust": ["old", "population"]}
    slope = analysed(load("yule_pauperism"), "line", **settings).effects.table["estimate"].item()
    assert slope == pytest.approx(0.752, abs=0.0005)


@pytest.mark.parametrize("levels", [["a", "b"], ["b", "a"]])
def test_an_adjusted_difference_is_the_first_minus_the_second(levels):
    age = np.r_[20:30, 26:36]
    table = pd.DataFrame({"g": np.repeat(["a", "b"], 10), "age": age, "x": age + np.repeat([3, 0], 10)})
    table["x"] += np.resize([0.1, -0.1, -0.1, 0.1], 20)
    effects = analysed(table, value="x", by="g", adjust="age", levels=levels).effects.table
    assert effects.loc[" minus ".join(levels), "estimate"] == pytest.approx(
        3 if levels[0] == "a" else -3, abs=0.1
    )


def test_before_and_after_in_two_arms_is_a_difference_of_differences():
    table = "arm,pre,post a,1,2 a,4,4 a,6,8 a,2,3 a,3,4 b,2,6 b,5,10 b,3,6 b,4,8 b,1,5 b,6,"
    analysis = analysed(table, "interaction", value=["post", "pre"], by="arm", pair="row")
    assert analysis.effects.table["estimate"].to_dict() == {
        "post minus pre, for b minus a": pytest.approx(4 - 1)
    }
    assert "cluster='case'" in analysis.calls[0] and "Of the 11 cases, we left out 1 " in analysis.report


def test_each_difference_of_differences_has_its_own_label():
    table = pd.DataFrame(
        [(a, b, a * b**2 + e) for a in range(3) for b in range(3) for e in (10, 11, 12)], columns=[*"abx"]
    )
    effects = analysed(table, "interaction", value="x", by=["a", "b"]).effects.table["estimate"]
    expected = {f"a {a} minus a 0, for b {b} minus b 0": a * b**2 for a in (1, 2) for b in (1, 2)}
    assert effects.to_dict() == pytest.approx(expected)


def test_a_trend_allows_for_errors_that_follow_one_another():
    nile = load("nile_flow").sample(frac=1, random_state=0)
    classical = stats.linregress(nile["year"], nile["flow"])
    slope = analysed(nile, "trend", value="flow", by="year").effects.table.iloc[0]
    assert slope["estimate"] == pytest.approx(classical.slope) and slope["pvalue"] > 100 * classical.pvalue


@pytest.mark.parametrize(
    ("step", "unit", "n_steps"), [("MS", "year", 12), ("D", "day", 1), ("7D", "day", 1 / 7)]
)
def test_a_trend_over_dates_is_for_each_year_or_in_a_short_run_for_each_day(step, unit, n_steps):
    dates = pd.date_range("1665-12-01", periods=24, freq=step, unit="s").astype(str)
    table = pd.DataFrame({"date": dates, "x": 2 * np.arange(24) + np.resize([1, -1, -1, 1], 24)})
    analysis = analysed(table, "trend", value="x", by="date")
    assert analysis.effects.table["estimate"].item() == pytest.approx(2 * n_steps)
    assert f"for each {unit} was" in analysis.report


def test_several_outcomes_keep_their_own_rows_and_are_corrected():
    analysis = analysed("g,x,y a,1,1 a,2, a,3,2 b,4,3 b,5,4 b,6,6", value=["x", "y"], by="g")
    assert analysis.details.loc["x"].tolist() == pytest.approx([2 / 20, 4 / 20])
    assert "All 6 rows" in analysis.report and "1 with y missing" in analysis.report


@pytest.mark.parametrize("wide", [False, True])
def test_who_changed(wide):
    trials = [f"t{number}" for number in range(160)]
    choices = {"rises": [0] * 80 + [1] * 80, "falls": [1] * 80 + [0] * 80, "steady": [0, 1] * 80}
    table = (
        pd.DataFrame(choices | {"left": [1] * 80 + [None] * 80}, trials).T.rename_axis("who").reset_index()
    )
    settings = {"value": trials, "baseline": trials[:80]}
    if not wide:
        table = table.melt("who").assign(run=np.repeat([1, 2], 320))
        settings = {"value": "value", "by": "run", "baseline": 1}
    analysis = analysed(table, "individuals", participant="who", **settings)
    assert analysis.details["direction"].to_dict() == {"falls": -1, "rises": 1, "steady": 0}
    assert "Of the 4 participants, we left out 1 not measured" in analysis.report


def test_the_share_who_changed_in_each_group():
    riders = simulate_riders(10, chocolate_chances=[1], control_chances=[0.2], baseline_chance=0.2, seed=1)
    settings = {"value": "rode", "by": "phase", "participant": "rider", "baseline": "before"}
    analysis = analysed(riders, "individuals", participant_group="group", **settings)
    assert analysis.details.groupby("group")["direction"].sum().to_dict() == {"chocolate": 10, "control": 0}
    assert "For chocolate: of 10 participants, 10 " in analysis.report and "For control" in analysis.report
