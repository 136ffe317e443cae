"""Tables whose measurement is spread over several columns: wide ones, grids of counts, and rates."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.template import doubts, labels
from helpers.template.counts import POPULATION
from helpers.template.ledger import Ledger
from helpers.template.quantities import as_numbers
from helpers.template.study import DESIGN, as_list

WHOLE = re.compile(rf"^(n|all|size)$|{POPULATION.pattern}")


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
    cells = {name: as_numbers(rows, table.loc[kept, name]) for name in columns}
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
        rows.data = rows.data.assign(**{value: column, cell: np.nan_to_num(numbers)}).drop(columns=by)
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
        rest = as_numbers(rows, table[study.count]) - listed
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
