"""A column of times: its dates, and whether it is a series without gaps."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.design.models import FEWEST_TIMES, is_uneven
from helpers.template.doubts import with_condition
from helpers.template.ledger import Ledger

DATES = {
    "ISO8601": "year first",
    **dict.fromkeys(["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %B %Y", "%d %b %Y"], "day first"),
    **dict.fromkeys(["%m/%d/%Y", "%B %Y", "%b %Y"], "month first"),
}
SPAN = r"^(\d{4})(?:s|\s*[/–-]\s*\d{1,4})?$"  # 1850/51, 1850–1859 or 1850s


def read_times(rows: Ledger) -> "pd.Series[Any]":
    """The column `by`, with any dates read. Where 01/02/1850 has two readings, the evener one is taken."""
    study, name = rows.study, rows.study.by
    if pd.api.types.is_numeric_dtype(rows.data[name]):
        return rows.data[name]
    text = rows.data[name].astype(str)
    text = text.str.replace(r"\W?Q([1-4])$", lambda quarter: f"-{3 * int(quarter[1]) - 2:02}", regex=True)
    years = text.str.extract(SPAN)[0].astype(float)
    dates = {form: pd.to_datetime(text, format=form, errors="coerce") for form in DATES}
    if years.nunique() == text.nunique():
        rows.data[name], reading = years.astype("Int64"), "by the first year of each period"
    elif forms := [form for form in DATES if dates[form].count() == text.count()]:
        form = min(forms, key=lambda form: dates[form].sort_values().diff().max())
        rows.data[name], reading = dates[form].dt.tz_localize(None), f"as dates, {DATES[form]}"
    else:
        return rows.data[name]
    rows.changes.append(f"We read {study.word(name)} {reading}.")
    rows.study = study.calling(name, f"{study.word(name) if name in (study.names or {}) else 'date'} (years)")
    return rows.data[name]


def in_years(times: "pd.Series[Any]") -> "pd.Series[Any]":
    """Dates as years with a fraction, so that a trend is for each year. Months count as equal."""
    if times.dtype.kind != "M":
        return times
    months = times.dt.year + (times.dt.month - 1) / 12
    days = (times - pd.Timestamp(2000, 1, 1).as_unit("s")) / pd.Timedelta(days=1).as_unit("s")
    return months if months.nunique() == times.nunique() else 2000 + days / 365.2425


def check_series(rows: Ledger, as_read: "pd.Series[Any]") -> None:
    study = rows.study
    labels = rows.data[study.columns("adjust")].select_dtypes(exclude="number")
    if (labels.groupby(rows.data[study.by]).nunique() > 1).any(axis=None):
        raise ValueError("A trend cannot adjust for groups within one time. Write `adjust=None`.")
    times = rows.data[study.by].drop_duplicates().sort_values()
    fewest = FEWEST_TIMES + 2 + len(study.columns("adjust"))
    run = is_uneven(times.diff()).cumsum()
    longest = run.index[run == run.mode()[0]]
    if len(longest) < fewest:
        raise ValueError(
            f"A trend needs {fewest} evenly spaced times in a row, and {study.by!r} has {len(longest)}. "
            "`question='line'` takes any times, but treats the rows as independent unless you name a cluster."
        )
    if len(longest) < len(times):
        gap = int(np.argmax(run > 0))
        ends = as_read[[*times.index[gap - 1 : gap + 1], longest[0], longest[-1]]]
        before, after, first, last = (ends.astype(str) if ends.dtype.kind == "M" else ends).tolist()
        remedy = with_condition(study, study.by, before=f"{first!r} <= ", after=f" <= {last!r}")
        raise ValueError(
            f"A trend needs a value at every step, but {study.by!r} goes from {before} to {after}. "
            f"For the longest unbroken run, {len(longest):,} of the {len(times):,} times, write {remedy}."
        )
