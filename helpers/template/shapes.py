"""Tables that do not have a row for each measurement: wide ones, and tables of counts."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.template import doubts, labels
from helpers.template.ledger import Ledger
from helpers.template.study import DESIGN, as_list

POPULATION = re.compile(r"population|^popn?\b|at.risk")
WHOLE = re.compile(rf"^(n|all|size)$|{POPULATION.pattern}")
MOST_CASES = 5_000_000  # in a table of counts that has to become a row for each case


def lengthen(rows: Ledger, kept: "pd.Series[bool]") -> "pd.Series[bool]":
    """Turn a column for each group, trial or label into a row for each cell. Gives `kept` for those rows."""
    study, columns = rows.study, rows.study.value
    table = rows.data if "row" in rows.data else rows.data.assign(row=rows.data.index + 1)
    others = study.columns("by", "per", "adjust", "count", *DESIGN)
    if study.question == "table" and study.count is None and not table[study.by][kept].dropna().is_unique:
        raise ValueError(
            f"Some {study.by} has several rows. If each row is one case and value lists outcomes, write "
            "`count=False`; if its cells are counts to add up, write `count=True`."
        )
    cells = {name: doubts.as_numbers(rows, table.loc[kept, name]) for name in columns}
    if study.question == "table":
        cells = whole_grid(rows, table[kept], cells)
        columns = list(cells)
    else:
        doubts.refuse_missing_codes(study, cells, pd.concat(cells, ignore_index=True))

    value, by, cell = (name + " " * (name in others) for name in ("value", "by", "count"))
    place = np.tile(table.index, len(columns))
    rows.data = table[others].iloc[place].reset_index(drop=True)
    in_time = sorted(columns, key=labels.places_in_time(columns).__getitem__)
    order = in_time if study.question == "interaction" else columns
    column = pd.Categorical(np.repeat(columns, len(table)), order)
    numbers = pd.DataFrame(cells, table.index).to_numpy(float, na_value=np.nan).ravel("F")
    names = {by: "phase" if study.participant else "condition", cell: "cases", "row": "case"}
    names |= study.names or {}
    rows.study = study = replace(study, value=value, by=[by, study.by] if study.by else by, names=names)
    rows.data[by], rows.data[value] = column, numbers
    scores = [rows.scores.get(name, {}) for name in columns]
    rows.scores[value] = scores[0] if scores.count(scores[0]) == len(scores) else {}

    if study.question == "table":
        rows.data = rows.data.assign(**{value: column, cell: np.nan_to_num(numbers)})
        rows.study = replace(study, by=study.by[1], count=cell, names={value: "outcome"} | names)
    elif study.participant:
        baseline = set(map(str, as_list(study.baseline)))
        if not baseline < set(columns):
            raise ValueError(
                "When value lists a column for each trial, baseline lists those that came first."
            )
        rows.data[by] = np.where(rows.data[by].isin(baseline), "baseline", "later")
        rows.study = replace(study, baseline="baseline", levels=None)
    elif study.question == "difference":
        rows.study = replace(study, levels=study.levels or columns)
    if not study.columns("pair", "cluster", "participant") and study.question != "table":
        if not study.independent:
            raise ValueError(
                "If each row is one person or place, write `pair='row'`; if the columns are separate groups "
                "that only stand side by side, write `independent=True`."
            )
        rows.changes.append("The columns were treated as unmatched groups.")
        rows.study = replace(rows.study, cases=study.cases or "values")
        is_below_the_end = table[columns].bfill().isna().to_numpy().ravel("F")
        rows.data = rows.data[~is_below_the_end]
    return pd.Series(kept.to_numpy()[place])[rows.data.index]


def whole_grid(rows: Ledger, table: pd.DataFrame, cells: dict[str, Any]) -> dict[str, Any]:
    """A grid's counts. If `count` names each row's total, those not listed get a column of their own."""
    study, listed = rows.study, pd.DataFrame(cells).sum(axis=1)
    if study.columns("count"):
        rest = doubts.as_numbers(rows, table[study.count]) - listed
        if not (rest >= 0).all():
            raise ValueError(
                f"For {table.loc[~(rest >= 0), study.by].iloc[0]}, {study.count!r} is missing or less than "
                "the counts in value, so it cannot be their total. Leave that row out with keep."
            )
        return cells | {f"not {' or '.join(map(study.name, cells))}": rest}
    for name in () if study.count else cells:
        if len(cells) > 1 and WHOLE.search(labels.spelling(name)) and (2 * cells[name] >= listed).all():
            raise ValueError(
                f"If {name!r} includes the others, write `value={[x for x in cells if x != name]!r}` and "
                f"`count={name!r}`. If it does not, set count to True."
            )
    return cells


def divide(rows: Ledger) -> None:
    """Turn `value` into each row's rate, which is a percentage if it never exceeds the whole."""
    study = rows.study
    rows.leave_out(rows.data[study.per] <= 0, f"with no {study.word(study.per)}")
    rates = rows.data[study.value] / rows.data[study.per]
    part, whole, is_share = study.word(study.value), study.word(study.per), rates.between(0, 1).all()
    rows.data[study.value] = 100 * rates if is_share else rates
    name = f"{part} out of {whole} (%)" if is_share else f"{part} divided by {whole}"
    rows.study = replace(study.calling(study.value, name), per=None)


def check_counts(rows: Ledger) -> None:
    name = rows.study.count
    rows.data[name] = counts = doubts.as_numbers(rows, rows.data[name]).fillna(0)
    if not doubts.holds_counts(counts):
        odd = counts[(counts < 0) | (counts % 1 != 0)].iloc[0]
        raise ValueError(
            f"Counts are whole numbers from 0, not {odd:g}. Percentages and weights will not do."
        )
    if counts.sum() > MOST_CASES and not rows.study.counts_labels:
        raise ValueError(f"The counts add up to over {MOST_CASES:,}. So many suit only the question 'table'.")
    refuse_events(rows)
    rows.data = rows.data[counts > 0].astype({name: "int64"})
    for column in rows.data.columns:
        if not pd.api.types.is_numeric_dtype(rows.data[column]):
            set_aside_totals(rows, column)


def refuse_events(rows: Ledger) -> None:
    """Deaths in a population would be taken for a value that the whole population had."""
    study, data = rows.study, rows.data
    value, whole, is_table = study.value, study.count, study.question == "table"
    as_table = f"`question='table'` and `value={[value]!r}`"
    as_rate = f"`count=None` and `per={whole!r}`"
    if len(study.factors) == 1 and data[study.by].is_unique:
        raise ValueError(
            f"Each {study.by} has one row. If {value!r} counts some of its {whole!r}, write {as_table}."
        )
    if may_be_events(rows) and value not in (study.as_written or {}):
        raise ValueError(
            f"If {value!r} counts some of the {whole!r}, write "
            f"{as_table if is_table else as_rate}. If it is a rate already, write `count=False`. "
            f"If all the {whole!r} had that value, write "
            f"{doubts.with_entry(study, 'as_written', {value: []})}."
        )


def may_be_events(rows: Ledger) -> bool:
    """A table of how many had each value lists neighbouring values, or the same ones in every group."""
    study, values = rows.study, rows.data[rows.study.value]
    whole = labels.spelling(study.count)
    if (
        not pd.api.types.is_numeric_dtype(values)
        or values.nunique() <= 2
        or whole.startswith(("freq", "count"))
    ):
        return False
    is_even = rows.data.groupby([*study.factors, study.value]).size().nunique() == 1
    is_dense = values.max() - values.min() < 2 * values.nunique() or values.nunique() < 0.75 * len(values)
    could_be = doubts.holds_counts(values) and not (values > rows.data[study.count]).any()
    return bool(POPULATION.search(whole)) or could_be and not (is_even and is_dense)


def set_aside_totals(rows: Ledger, name: str) -> None:
    """Totals are no cases, so they are not among those left out. Under another name, they stop the report."""
    study, data = rows.study, rows.data
    totals = [x for x in labels.labels_in(data[name]) if "total" in labels.spelling(x).split()]
    if 0 < len(totals) <= data[name].nunique() - 2:
        rows.data = data = data[~data[name].isin(totals)]
        rows.changes.append(f"The rows or columns headed “{totals[0]}” were not counted again.")
    others = [other for other in study.columns("value", "by") if other != name]
    if not others or data[name].nunique() < 3:
        return
    cells = data.groupby([*others, name])[study.count].sum().unstack(fill_value=0)
    real = [label for entry in (study.as_written or {}).values() for label in as_list(entry)]
    for label in cells:
        if len(cells) > 1 and (2 * cells[label] == cells.sum(axis=1)).all() and label not in real:
            is_grid = name == study.value and study.name(name) != name
            as_total = doubts.with_entry(study, "recode", {name: {label: "Total"}})
            without = f"`value={[other for other in cells if other != label]!r}`"
            as_written = doubts.with_entry(study, "as_written", {str(label) if is_grid else name: [label]})
            raise ValueError(
                f"{label!r} is the sum of the others. If it holds totals, write "
                f"{without if is_grid else as_total}; if that is a coincidence, write {as_written}."
            )
