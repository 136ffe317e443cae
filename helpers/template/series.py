"""A column of times: its dates, and whether it makes the rows a series."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.design.models import FEWEST_TIMES, is_uneven
from helpers.stats.results.wording import listing
from helpers.template.doubts import with_condition
from helpers.template.ledger import Ledger

TIME = re.compile(r"(?i)(?<![a-z])(year|yr|date|time|decade|quarter|month|week|day)(?![a-z])")
DATES = {
    "ISO8601": "year first",
    **dict.fromkeys(["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %B %Y", "%d %b %Y"], "day first"),
    **dict.fromkeys(["%m/%d/%Y", "%B %Y", "%b %Y"], "month first"),
}
MAY_BE_SERIES = ("difference", "interaction", "line", "correlation")
IF_UNRELATED = "If one row has no bearing on the next, write `independent=True`."
SPAN = r"^(\d{4})(?:s|\s*[/–-]\s*\d{1,4})?$"  # 1850/51, 1850–1859 or 1850s


def as_times(column: "pd.Series[Any]") -> "tuple[pd.Series[Any], str]":
    """The column with any dates read, and how. Where 01/02/1850 has two readings, the evener one is taken."""
    if pd.api.types.is_numeric_dtype(column):
        return column, ""
    text = column.astype(str)
    text = text.str.replace(r"\W?Q([1-4])$", lambda quarter: f"-{3 * int(quarter[1]) - 2:02}", regex=True)
    years = text.str.extract(SPAN)[0].astype(float)
    if years.nunique() == text.nunique():
        return years.astype("Int64"), "by the first year of each period"
    dates = {form: pd.to_datetime(text, format=form, errors="coerce") for form in DATES}
    if forms := [form for form in DATES if dates[form].count() == text.count()]:
        form = min(forms, key=lambda form: dates[form].sort_values().diff().max())
        return dates[form].dt.tz_localize(None), f"as dates, {DATES[form]}"
    return column, ""


def as_a_scale(times: "pd.Series[Any]") -> "tuple[pd.Series[Any], str]":
    """Dates as numbers, and their unit: days for a short run, or else years. Months count as equal."""
    if times.dtype.kind != "M":
        return times, "years"
    months, day = times.dt.year + (times.dt.month - 1) / 12, pd.Timedelta(days=1).as_unit("s")
    if months.nunique() == times.nunique():
        return months, "years"
    if months.max() - months.min() < 2:
        return (times - times.min()) / day, "days"
    return 2000 + (times - pd.Timestamp(2000, 1, 1).as_unit("s")) / day / 365.2425, "years"


def longest_run(times: "pd.Series[Any]") -> "pd.Index[Any]":
    """The rows that hold the longest run of evenly spaced times."""
    run = is_uneven(times.dropna().drop_duplicates().sort_values().diff()).cumsum()
    return run.index[run == run.mode()[0]]


def read_times(rows: Ledger) -> "dict[str, pd.Series[Any]]":
    """Read the dates in each column that is to be a time. The learner's condition may then name dates."""
    study, as_read = rows.study, {}
    held = [
        name for name in study.columns("adjust") if TIME.search(name) and rows.data[name].dropna().is_unique
    ]
    for name in study.columns("by") * (study.question in ("trend", "line")) + held:
        as_read[name], reading = as_times(rows.data[name])
        rows.data[name] = as_read[name]
        if reading:
            rows.changes.append(f"We read {study.word(name)} {reading}.")
            called = study.word(name) if name in (study.names or {}) else "date"
            rows.study = rows.study.calling(name, f"{called} (years)")
    return as_read


def scale_times(rows: Ledger, name: str) -> None:
    rows.leave_out(rows.data[name].isna(), f"with {rows.study.word(name)} missing")
    times = rows.data[name]
    rows.data[name], unit = as_a_scale(times)
    if unit == "days":
        rows.study = rows.study.calling(name, f"time since {times.min().day} {times.min():%B %Y} (days)")


def fewest_times(rows: Ledger) -> int:
    return FEWEST_TIMES + 2 + len(rows.study.columns("adjust"))


def orders_the_rows(rows: Ledger, name: str) -> bool:
    """Whether a column gives each row a time of its own, and those times follow one another."""
    column, fewest = rows.data[name].dropna(), fewest_times(rows)
    are_years = (
        name in rows.study.columns() and column.dtype.kind in "if" and column.between(1000, 2100).all()
    )
    if not (are_years or TIME.search(name)) or len(column) < fewest or not column.is_unique:
        return False
    times = as_a_scale(as_times(column)[0])[0]
    return times.dtype.kind in "if" and len(longest_run(times)) >= max(fewest, len(times) / 4)


def find_series(rows: Ledger, as_read: "dict[str, pd.Series[Any]]") -> str | None:
    """The column of times, if the rows are a series. Neighbours in a series are not independent."""
    study, used = rows.study, rows.study.columns("by", "adjust")
    if study.question == "trend":
        check_series(rows, study.by, as_read[study.by])
        return str(study.by)
    if study.question not in MAY_BE_SERIES or study.columns("pair", "cluster", "stratum", "count"):
        return None
    candidates = [*used, *rows.data.columns.drop([*used, study.value])]
    if not (name := next((name for name in candidates if orders_the_rows(rows, name)), None)):
        return None
    can_allow = name in used and study.question != "correlation"
    if can_allow and (len(longest_run(rows.data[name])) == len(rows.data) or not study.independent):
        check_series(rows, name, as_read.get(name, rows.data[name]))
        return str(name)
    if study.independent:
        return None
    settings = ["`question='line'`"] * (study.question == "correlation")
    settings += ["`statistic=None`"] * bool(study.statistic)
    settings += [f"`adjust={[*study.columns('adjust'), name]!r}`"] * (name not in used)
    raise ValueError(
        f"Each row is one {name}, and neighbours in a series tend to be alike. To allow for that, and for a "
        f"steady trend, write {listing(settings)}. {IF_UNRELATED}"
    )


def check_series(rows: Ledger, name: str, as_read: "pd.Series[Any]") -> None:
    study = rows.study
    labels = rows.data[study.columns("adjust")].select_dtypes(exclude="number")
    if (labels.groupby(rows.data[name]).nunique() > 1).any(axis=None):
        raise ValueError("A trend cannot adjust for groups within one time. Write `adjust=None`.")
    times = rows.data[name].drop_duplicates().sort_values()
    longest, fewest = longest_run(times), fewest_times(rows)
    if len(longest) < fewest:
        raise ValueError(
            f"A trend needs {fewest} evenly spaced times in a row, and {name!r} has {len(longest)}. "
            "`question='line'` takes any times, but treats the rows as independent unless you name a cluster."
        )
    if len(longest) < len(times):
        gap = int(np.argmax(is_uneven(times.diff())))
        ends = as_read[[*times.index[gap - 1 : gap + 1], longest[0], longest[-1]]]
        before, after, first, last = (ends.astype(str) if ends.dtype.kind == "M" else ends).tolist()
        remedy = with_condition(study, name, before=f"{first!r} <= ", after=f" <= {last!r}")
        raise ValueError(
            f"A series needs a value at every step, but {name!r} goes from {before} to {after}. "
            f"For the longest unbroken run, {len(longest):,} of the {len(times):,} times, write {remedy}."
            + f" {IF_UNRELATED}"
            * (study.question != "trend")
        )
