"""Things in a table that would give a clean but wrong report. Each stops it, with the setting to write."""

import re
from keyword import iskeyword
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from helpers.reading.columns import whole_if_possible
from helpers.reading.grid import is_number
from helpers.stats.arrays import ROUNDING
from helpers.stats.design.checks import label_key
from helpers.stats.results.wording import listing
from helpers.template.labels import in_order, labels_in, on_a_scale, read_afresh
from helpers.template.ledger import Ledger
from helpers.template.study import Study, as_list

CODE = re.compile(r"-1|-?(?:[789]|9+[789]|77+|88+|666+|9{2,}\.9+)")
BLANK = re.compile(r"|[-–—?]+|-9+|99+|n/?a|null|missing|refused|no answer|do(n['’]| no)t know|not applicable")
COUNT = re.compile(r"counts?|freq|frequency|n|cases")
LEAST_PILE = 3
MOST_COOKS_DISTANCE = 3  # The textbooks' 1 is common with skewed values.


def with_entry(study: Study, setting: str, entries: dict[str, Any]) -> str:
    """The setting as it should be written, with what it holds already."""
    whole = dict(getattr(study, setting) or {})
    for name, entry in entries.items():
        old = whole.get(name)
        whole[name] = (old or {}) | entry if isinstance(entry, dict) else as_list(old) + entry
    return f"`{setting}={whole!r}`"


def with_condition(study: Study, name: str, *, before: str = "", after: str = "") -> str:
    """The setting keep as it should be written, with one more condition on a column."""
    condition = f"{before}{name if name.isidentifier() and not iskeyword(name) else f'`{name}`'}{after}"
    return f"`keep={f'({study.keep}) and {condition}' if study.keep else condition!r}`"


def stands_apart(code: float, others: "pd.Series[Any]", count: int) -> bool:
    """Whether a value looks more like a code than like one more of the `others`."""
    distinct = np.unique(others)
    if len(distinct) < 2:
        return abs(code) > 9
    gap, spread = max(code - distinct[-1], distinct[0] - code), distinct[-1] - distinct[0]
    if code < 0 <= distinct[0]:
        return code != -1 or len(distinct) <= 12 or gap > np.diff(distinct).max()
    if gap <= 0:  # Among the others, only a spike can give it away.
        return code >= 999 and count >= LEAST_PILE * (1 + others.between(code - 5, code - 1).sum())
    if count >= LEAST_PILE and gap > np.diff(distinct).max():
        return True
    return gap > spread / 2 if abs(code) > 9 else abs(code) == 9 and gap >= spread and len(others) >= 10


def missing_codes(column: "pd.Series[Any]", real: list[Any]) -> list[Any]:
    """Values such as -99, or labels such as "n/a", that are probably not what they seem."""
    counts = column.value_counts()
    counts = counts[counts > 0]
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return [label for label in counts.index if BLANK.fullmatch(label_key(label)) and label not in real]
    codes = [value for value in counts.index if CODE.fullmatch(f"{value:.12g}") and value not in real]
    others = column.dropna()[lambda values: ~values.isin(codes)]
    found = []
    for code in sorted(codes, key=abs):
        if stands_apart(code, others, counts[code]):
            found.append(int(code) if code == int(code) else code)
        else:
            others = pd.concat([others, column[column == code]])
    return found


def refuse_missing_codes(
    study: Study, columns: dict[str, "pd.Series[Any]"], pooled: "pd.Series[Any]"
) -> None:
    """`pooled` holds the values of all the `columns`, which are on one scale."""
    real = [value for name in columns for value in as_list((study.as_written or {}).get(name))]
    if codes := missing_codes(pooled, real):
        found = {name: [code for code in codes if (cells == code).any()] for name, cells in columns.items()}
        found = {name: some for name, some in found.items() if some}
        missing = with_entry(study, "recode", {name: dict.fromkeys(some) for name, some in found.items()})
        raise ValueError(
            f"{listing([repr(code) for code in codes])} in {listing([repr(name) for name in found])} may "
            f"stand for a missing value. If so, write {missing}; if it is real, write "
            f"{with_entry(study, 'as_written', found)}."
        )


def refuse_lone_extreme(study: Study, name: str, x: "pd.Series[Any]", y: "pd.Series[Any]") -> None:
    """One row on which a slope hangs, by Cook's distance."""
    if len(x) < 20 or x.nunique() <= 2 or not np.isfinite(x + y).all():
        return
    across, up = x - x.mean(), y - y.mean()
    squares = (up - across * (across @ up) / (across @ across)) ** 2
    leverage = 1 / len(x) + across**2 / (across @ across)
    distances = squares * leverage / (1 - leverage) ** 2
    [far] = x[[distances.idxmax()]].tolist()
    is_lone = (x == far).sum() == 1 and far not in as_list((study.as_written or {}).get(name))
    if is_lone and distances.max() > 2 * MOST_COOKS_DISTANCE * squares.mean() > ROUNDING * up.var():
        raise ValueError(
            f"One row, with {name} {far:g}, lies so far from the rest that it would decide the slope. To "
            f"leave it out, write {with_condition(study, name, after=f' != {far!r}')}; to keep it, write "
            f"{with_entry(study, 'as_written', {name: [far]})}."
        )


def mostly_numbers(column: "pd.Series[Any]") -> bool:
    labels = labels_in(column)
    return 2 * sum(is_number(str(label)) for label in labels) >= len(labels)


def without_unit(rows: Ledger, column: "pd.Series[Any]") -> "pd.Series[Any]":
    """£5 as 5, if every cell has that sign. Among bare numbers, 50% might be 50 or 0.5."""
    if not pd.api.types.is_numeric_dtype(column):
        for sign in "£$€%":
            if all(sign in str(label) for label in labels_in(column)):
                name = str(column.name)
                if rows.study.name(name) == rows.study.word(name):
                    rows.study = rows.study.calling(name, f"{rows.study.name(name)} ({sign})")
                return column.astype(str).str.replace(sign, "").str.strip()
    return column


def as_numbers(rows: Ledger, column: "pd.Series[Any]") -> "pd.Series[Any]":
    study, numbers = rows.study, read_afresh(without_unit(rows, column), rows.decimal)
    if pd.api.types.is_numeric_dtype(numbers):
        return whole_if_possible(numbers.astype(float))
    alike = [rows.data[name] for name in study.value] if study.is_wide else [column]
    is_one_scale = (
        column.dtype == "category" and column.cat.ordered and all(c.dtype == column.dtype for c in alike)
    )
    if is_one_scale and study.measure in ("rank", "spearman"):
        refuse_missing_codes(study, {str(column.name): column}, column)
        scores = rows.scores[str(column.name)] = {x: i for i, x in enumerate(column.cat.categories, 1)}
        scale = listing([f"{label} as {i}" for label, i in scores.items()])
        rows.changes.append(f"In {study.word(str(column.name))}, we counted {scale}.")
        return (column.cat.codes + 1).where(column.notna()).rename(str(column.name))
    raise not_numbers(study, column, alike)


def not_numbers(study: Study, column: "pd.Series[Any]", alike: "list[pd.Series[Any]]") -> ValueError:
    """The columns that are `alike` share a scale, so each label must get one number in them all."""
    name, labels = str(column.name), in_order(column)
    texts = [label for label in labels if not is_number(str(label)) or BLANK.fullmatch(label_key(label))]
    start = f"Column {name!r} must hold numbers, but has {listing([repr(t) for t in (texts or labels)[:3]])}."
    if texts and mostly_numbers(column):
        advice = with_entry(study, "recode", {name: dict.fromkeys(texts)})
        return ValueError(f"{start} If that means missing, write {advice}; else put its number for None.")

    def numbering(order: list[Any], first: int) -> str:
        scores = {label: i for i, label in enumerate(order, first)}
        return with_entry(study, "recode", {str(each.name): scores for each in alike})

    fullest = max(alike, key=lambda each: each.nunique())
    labels = in_order(pd.concat(alike)) if len(alike) > 1 else labels
    is_graded = fullest.dtype == "category" and fullest.cat.ordered and fullest.nunique() == len(labels)
    labels = in_order(fullest) if is_graded else labels
    if len(labels) == 2:
        return ValueError(
            f"{start} To study the share that is {labels[1]!r}, write {numbering(labels, 0)}; "
            f"for {labels[0]!r}, write {numbering(labels[::-1], 0)}."
        )
    if on_a_scale(labels) or is_graded:
        return ValueError(f"{start} To score them, write {numbering(labels, 1)}.")
    return ValueError(
        f"{start} Give each its number in recode, as in {{{name!r}: {{{labels[0]!r}: 1, ...}}}}. "
        "Labels that have no order suit the question 'table'."
    )


def holds_counts(column: "pd.Series[Any]") -> bool:
    known = column.dropna()
    return pd.api.types.is_numeric_dtype(known) and bool(((known >= 0) & (known % 1 == 0)).all())


def refuse_unused_counts(study: Study, table: pd.DataFrame) -> None:
    """In a table of counts, no row repeats another's labels and most combinations of labels have a row."""
    used = study.columns()
    labels = [name for name in table if name in used or not pd.api.types.is_numeric_dtype(table[name])]
    is_measured = not study.counts_labels and table[study.value].nunique() > 2
    for name in sorted(table.columns.difference(labels), key=lambda n: not COUNT.fullmatch(label_key(n))):
        is_serial = (table[name].diff().iloc[1:] == 1).all()
        if is_serial or table[name].nunique() < 2 or not holds_counts(table[name]):
            continue
        other_signs = (not is_measured) + bool(COUNT.fullmatch(label_key(name)))
        least_filled = [0.99, 0.5, 0][other_signs]
        for rest in (table[labels], table.drop(columns=name)):
            n_combinations = min(prod(rest.nunique(dropna=False).tolist()), 10**18)
            if len(rest) > least_filled * n_combinations and not rest.duplicated().any():
                raise ValueError(
                    f"This looks like a table of counts. If {name!r} says how many cases each row stands "
                    f"for, write `count={name!r}`; if each row is one case, write `count=False`."
                )
