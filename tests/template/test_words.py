"""What the paragraph says: its units, its nouns and its order."""

import re

import numpy as np
import pandas as pd
import pytest

from helpers import load
from helpers.template import draw
from tests.template.studies import analysed, tidied

WAGES = "g,x,age,town a,10,20,u a,12,31,v a,17,45,u b,6,22,v b,8,36,u b,13,41,v"
NAMES = {"x": "wage (shillings)", "age": "age (years)"}
HAMPSTEAD = {"as_written": {"elevation_feet": [350]}}
TRIALS = pd.DataFrame(
    [
        (who, phase, int(trial < hits))
        for who, counts in enumerate([(2, 5), (3, 7), (4, 6), (5, 10)], 1)
        for phase, hits in zip(["baseline", "later"], counts, strict=True)
        for trial in range(10)
    ],
    columns=["who", "phase", "hit"],
)


@pytest.mark.parametrize(
    ("question", "settings", "words"),
    [
        ("difference", {"by": "g"}, r"wage was 13(.0)? shillings .SD .* was 4(.0)? shillings .95% CI"),
        ("difference", {"by": "g", "statistic": "median"}, "wage was 12 shillings .quartiles 11 to 14.5"),
        ("difference", {"by": "g", "adjust": "age"}, r"With age held equal, .* was \S+ shillings .95% CI"),
        ("benchmark", {"against": 10}, "against a benchmark of 10 shillings"),
        ("line", {"by": "age"}, r"change in wage for each year of age was \S+ shillings .95% CI"),
    ],
)
def test_the_unit_follows_the_numbers_in_the_paragraph_and_the_name_on_the_axis(question, settings, words):
    analysis = analysed(WAGES, question, value="x", names=NAMES, **settings)
    assert re.search(words, analysis.report) and "(shillings)" not in analysis.report
    assert draw(analysis).get_ylabel() == "wage (shillings)"


def test_averaged_zeros_and_ones_are_percentages():
    analysis = analysed(TRIALS, value="hit", by="phase", pair="who")
    assert "70% (SD 22%, n = 4) for later and 35% (SD 13%, n = 4) for baseline" in analysis.report
    assert "was 35 percentage points" in analysis.report and "80 values into 8" in analysis.report
    assert analysis.table["estimate"].item() == pytest.approx(35)


def test_individuals_zeros_and_ones_are_percentages():
    analysis = analysed(
        TRIALS, "individuals", value="hit", by="phase", participant="who", baseline="baseline"
    )
    assert "35% (SD 13%) in the baseline and 70% (SD 22%) outside it" in analysis.report
    assert analysis.table["after"].tolist() == pytest.approx([50, 70, 60, 100])


def test_zeros_and_ones_have_a_share_and_no_median():
    assert "70% (28 of 40)" in analysed(TRIALS, value="hit", by="phase", statistic="median").report


def test_rows_are_not_called_people_when_each_person_has_many():
    table = TRIALS.assign(arm=TRIALS["who"] % 2, hit=TRIALS["hit"].mask(TRIALS.index < 22))
    assert tidied(table, value="hit", by="phase", stratum="who", cases="people").account.startswith(
        "Of the 80 observations of people"
    )
    assert tidied(table, "line", value="hit", by="arm", cluster="who", cases="people").account == (
        "Of the 4 clusters, we left out 1 with hit missing. "
        "Of their 60 observations of people, we left out 2 with hit missing."
    )


def test_adjusted_comparisons_are_corrected():
    settings = {"value": "deaths_per_10000", "by": "water_supply", "adjust": "elevation_feet"} | HAMPSTEAD
    analysis = analysed(load("farr_cholera"), correction="bonferroni", **settings)
    table = analysis.table.dropna()
    assert len(table) == 2 and "Bonferroni" in analysis.report
    assert table["adjusted_pvalue"].tolist() == pytest.approx(np.minimum(1, 2 * table["pvalue"]).tolist())


def test_a_table_of_two_groups_subtracts_the_control():
    counts = "arm,ill,n control,1,48 control,0,32 drug,1,56 drug,0,14"
    report = analysed(counts, "table", value="ill", by="arm", count="n").report
    assert "drug minus control, was 20 percentage points (Newcombe's 95% CI 5 to 33" in report


@pytest.mark.parametrize(
    "order",
    [
        ["January", "February", "April"],
        ["never", "often", "always"],
        ["<20", "20-39", "40+"],
        ["Mon", "Wed", "Fri"],
    ],
)
def test_labels_stand_in_their_usual_order(order):
    assert tidied(pd.DataFrame({"g": sorted(order) * 2, "x": range(6)}), value="x", by="g").groups == order


def test_names_may_cover_columns_that_this_question_does_not_use():
    assert tidied(WAGES, value="x", by="g", names={"u": "Ely", "a": "men"}).groups == ["men", "b"]


def test_expected_shares_may_be_a_ratio():
    analysis = analysed("x,n a,70 b,30", "benchmark", value="x", count="n", against={"a": 3, "b": 1})
    assert "(75% expected)" in analysis.report


def test_clusters_are_counted_in_each_group():
    report = analysed(TRIALS.assign(arm=TRIALS["who"] % 2), value="hit", by="arm", cluster="who").report
    assert "(17 of 40 in 2 clusters) for arm 1" in report


@pytest.mark.parametrize(("n_towns", "scope"), [(5, "in these strata"), (6, "these strata are a sample")])
def test_the_method_says_whether_p_goes_beyond_the_strata(n_towns, scope):
    table = pd.DataFrame({"town": np.repeat(range(n_towns), 4), "g": [*"ab"] * 2 * n_towns})
    table["x"] = np.random.default_rng(0).normal(size=len(table))
    assert f"{scope}." in analysed(table, value="x", by="g", stratum="town").report


def test_tied_medians_are_sent_to_ranks_and_not_to_more_data():
    table = pd.DataFrame(
        {"g": np.repeat([*"ab"], 600), "x": [4, 5, 5, 5, 6, 6] * 100 + [3, 4, 5, 5, 5, 6] * 100}
    )
    report = analysed(table, value="x", by="g", statistic="median").report
    assert "ranks suit them better" in report and "more cases" not in report


def test_a_number_among_fractions_is_named_as_it_was_typed():
    rows = tidied("g,x 0.5,1 0.5,2 1,3 1,5 2,6 2,9", value="x", by="g", names={2: "high"})
    assert rows.groups == ["0.5", "1", "high"]


def test_pre_and_post_are_known_by_their_twins():
    table = pd.DataFrame({"x": range(8), "g": ["Postwt", "Prewt"] * 4, "town": ["Preston", "Hull"] * 4})
    assert tidied(table, value="x", by="g").study.levels == ["Postwt", "Prewt"]
    assert tidied(table, value="x", by="town").groups == ["Hull", "Preston"]


def test_an_interaction_gives_its_main_effects():
    cells = {("a", "u"): 0, ("a", "v"): 10, ("b", "u"): 20, ("b", "v"): 50}
    table = pd.DataFrame([(*cell, x + e) for cell, x in cells.items() for e in range(5)], columns=[*"ghx"])
    report = analysed(table, "interaction", value="x", by=["g", "h"]).report
    assert re.search(r"main effects.*\(b minus a\) was 30\.0 .*\(v minus u\) was 20\.0 ", report)


def test_each_corrected_comparison_has_its_effect_and_only_its_corrected_p():
    settings = {"value": "deaths_per_10000", "by": "water_supply", "adjust": "elevation_feet"} | HAMPSTEAD
    report = analysed(load("farr_cholera"), **settings).report
    assert len(re.findall(r"minus [^(]+, −?\d+ \(95% CI [^;]+; adjusted p = ", report)) == 2
    assert report.count("p = ") == 3


def test_a_trend_gives_its_period_and_level():
    report = analysed(load("nile_flow"), "trend", value="flow", by="year").report
    assert report.startswith("With year ranging from 1871 to 1970, the mean flow was 919 (SD 169).")


def test_individuals_may_have_negative_values():
    table = TRIALS.assign(hit=np.random.default_rng(0).normal(size=80) + 9 * (TRIALS["phase"] == "later"))
    settings = {"value": "hit", "by": "phase", "participant": "who", "baseline": "baseline"}
    below, above = (analysed(table.assign(hit=table["hit"] + x), "individuals", **settings) for x in (-5, 50))
    assert below.table["pvalue"].tolist() == above.table["pvalue"].tolist()
    assert below.table["after"].tolist() == pytest.approx((above.table["after"] - 55).tolist())
    assert f"averaged −{5 - table['hit'][table['phase'] == 'baseline'].mean():.1f} " in below.report
