"""The questions that a regression answers."""

from itertools import product

import numpy as np
import pandas as pd

import helpers
from helpers.stats.design.groups import check_design
from helpers.stats.design.models import TooManyTerms
from helpers.stats.results.descriptions import each_group, names_of
from helpers.stats.results.regressions import RegressionResult, step_of
from helpers.stats.results.wording import in_brackets, listing
from helpers.stats.statistics.named import WELCH
from helpers.template.analysis import Analysis
from helpers.template.prepared import Prepared
from helpers.template.study import Study


def fit(analysis: Analysis) -> None:
    """A line, a trend, an interaction or an adjusted difference: each is a term of a regression."""
    study = analysis.rows.study
    held = study.columns("adjust", "stratum")
    terms = [" * ".join(map(quoted, study.columns("by"))), *map(quoted, held)]
    formula = f"{quoted(study.value)} ~ {' + '.join(terms)}"
    cluster, time = study.cluster or study.pair, study.by if study.question == "trend" else None
    try:
        result = analysis.call(helpers.regression, analysis.data, formula, cluster=cluster, time=time)
    except TooManyTerms as error:
        raise too_much_asked(study) from error
    term = result.leading_term
    analysis.details, analysis.table, analysis.pvalue = result, result.table, result.terms[term]
    effects = result.table.iloc[result.model.formula.terms[term]]
    if not study.factors:
        analysis.show("Slope", effects.set_axis([f"for each {step_of(study.by)}"]))
        return trace_line(analysis, result)
    analysis.sentences.insert(0, groups_as_they_are(analysis.rows))
    names = [", for ".join(pair[::-1]) for pair in product(*contrasts(analysis.rows)[::-1])]
    if len(names) > 1:
        adjusted = analysis.correct(effects["pvalue"].set_axis(names), "comparisons")
        analysis.table = result.table.assign(adjusted_pvalue=adjusted.set_axis(effects.index))
    name = "Adjusted difference" if len(study.factors) == 1 else "Difference of differences"
    analysis.show(name, effects.set_axis(names))


def trace_line(analysis: Analysis, result: RegressionResult) -> None:
    """The line and the rows, with every other column at its mean or its commonest label."""
    rows, study, data = analysis.rows, analysis.rows.study, analysis.rows.data
    held = data[study.columns("adjust", "stratum")]
    typical = {str(name): c.mode()[0] if c.dtype == "category" else c.mean() for name, c in held.items()}
    x = np.linspace(data[study.by].min(), data[study.by].max(), 400)
    band = rows.factor * result.band(pd.DataFrame({study.by: x} | typical, x))
    if rows.unit() == "%" and data[study.value].between(0, 100).all():
        band = band.clip(0, 100).assign(estimate=band["estimate"].where(band["estimate"].between(0, 100)))
    analysis.band = band
    shift = result.band(data.assign(**typical))["estimate"] - result.band(data)["estimate"]
    analysis.heights = rows.factor * (data[study.value] + shift)


def too_much_asked(study: Study) -> ValueError:
    """A regression's refusal names a formula and its terms, which the learner never wrote."""
    unit, by = study.cluster or study.pair, listing(study.columns("by"))
    cause = f"There are too few {f'values of {unit}' if unit else 'different rows'}"
    if not (held := study.columns("adjust", "stratum")):
        return ValueError(f"{cause} to measure the effect of {by}.")
    return ValueError(
        f"The effect of {by} cannot be told from that of {listing(held)}. {cause}, or one column repeats "
        "what the others say. Hold fewer columns equal, or write `adjust=None` and `stratum=None`."
    )


def quoted(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"


def contrasts(rows: Prepared) -> list[list[str]]:
    factors = (names_of(name, rows.data[name].cat.categories) for name in rows.study.factors)
    return [[f"{label} minus {first}" for label in others] for first, *others in factors]


def groups_as_they_are(rows: Prepared) -> str:
    """What a regression's sentence leaves out."""
    study, cells = rows.study, rows.data.groupby(rows.study.factors)
    labels = product(*(names_of(name, rows.data[name].cat.categories) for name in study.factors))
    names = [first + in_brackets(*second) for first, *second in labels]
    data = rows.data.assign(**{study.factors[0]: pd.Categorical.from_codes(cells.ngroup(), pd.Index(names))})
    told = each_group(check_design(data, study.value, study.factors[0], names), WELCH.words)
    return told.replace("The", "Before adjustment, the", 1) if study.adjust else told
