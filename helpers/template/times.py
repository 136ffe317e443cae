"""Years and dates, as people write them."""

import re
from typing import Any

import pandas as pd

from helpers.template import labels
from helpers.template.ledger import Ledger

TIME = re.compile(r"(?i)(?<![a-z])(year|yr|date|time|decade|quarter|month|mon|week|day)(?![a-z])")
DATES = {
    "ISO8601": "year first",
    **dict.fromkeys(["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %B %Y", "%d %b %Y"], "day first"),
    **dict.fromkeys(["%m/%d/%Y", "%B %Y", "%b %Y"], "month first"),
}
ZONE = r"(:[\d.]+) ?(Z|[+-]\d\d(:?\d\d)?)$"  # Left out, since it changes with summer time.
SPAN = r"^(\d{4})(?:s|\s*[/–-]\s*\d{1,4})?$"  # 1850/51, 1850–1859 or 1850s


def as_times(column: "pd.Series[Any]") -> "tuple[pd.Series[Any], str]":
    """The column with any dates read, and how. Where 01/02/1850 has two readings, the evener one is taken."""
    if pd.api.types.is_numeric_dtype(column):
        return column, ""
    if not column.is_unique:
        distinct = column.drop_duplicates()
        times, reading = as_times(distinct)
        return times.iloc[pd.Index(distinct).get_indexer(pd.Index(column))].set_axis(column.index), reading
    text = column.astype(str).str.replace(ZONE, r"\1", regex=True)
    text = text.str.replace(r"\W?Q([1-4])$", lambda quarter: f"-{3 * int(quarter[1]) - 2:02}", regex=True)
    years = text.str.extract(SPAN)[0].astype(float)
    if years.nunique() == text.nunique():
        return years.astype("Int64"), "by the first year of each period"
    dates = {form: pd.to_datetime(text, format=form, errors="coerce") for form in DATES}
    if forms := [form for form in DATES if dates[form].count() == text.count()]:
        form = min(forms, key=lambda form: dates[form].sort_values().diff().max())
        return dates[form], f"as dates, {DATES[form]}"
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


def with_date(table: pd.DataFrame, is_asked_for: bool) -> pd.DataFrame:
    """A series with columns for the year and the month gains one for the date."""
    named = {labels.spelling(name): name for name in table}
    parts = [named[part] for part in ("year", "month") if part in named]
    if "date" in named or len(parts) < 2 or not is_asked_for and table.duplicated(parts).any():
        return table
    year, month = (table[part].convert_dtypes().astype(str) for part in parts)
    dates = pd.to_datetime(year + "-" + month, format="mixed", errors="coerce")
    return table.assign(date=year_first(dates))


def read_times(rows: Ledger, wanted: list[str]) -> "dict[str, pd.Series[Any]]":
    """The `wanted` columns as times, and any dates that `keep` asks about."""
    study, as_read = rows.study, {}
    in_keep = labels.named_in(study.keep, rows.data)
    for name in dict.fromkeys([*wanted, *in_keep]):
        if name in wanted or as_times(rows.data[name].dropna().head(100))[0].dtype.kind == "M":
            as_read[name], reading = as_times(rows.data[name])
            rows.changes += [f"We read {study.word(name)} {reading}."] * bool(reading)
    return as_read


def time_columns(rows: Ledger) -> list[str]:
    study, data = rows.study, rows.data
    held = [name for name in study.columns("adjust") if TIME.search(name) and data[name].dropna().is_unique]
    return study.columns("by") * (study.question in ("trend", "line")) + held


def year_first(times: "pd.Series[Any]") -> "pd.Series[Any]":
    """Dates as text whose alphabetical order is that of time."""
    if times.dtype.kind != "M":
        return times
    return times.dt.strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00")


def meets(table: pd.DataFrame, condition: str, times: "dict[str, pd.Series[Any]]") -> "pd.Series[bool]":
    """Which rows meet a condition, in which a date is read as those in its column are."""
    dated = [name for name, column in times.items() if column.dtype.kind == "M"]

    def respelt(quoted: re.Match[str]) -> str:
        for others in [labels.labels_in(table[name]) for name in dated] + [[]] * bool(dated):
            dates, _ = as_times(pd.Series([*others, quoted[2]]))
            if dates.dtype.kind == "M":
                return repr(year_first(dates).iloc[-1])
        return quoted[0]

    comparable = table.assign(
        **{name: year_first(times[name]) for name in labels.named_in(condition, table) if name in times}
    )
    return labels.meets(comparable, re.sub(r"(['\"])(.*?)\1", respelt, condition))


def scale_times(rows: Ledger, name: str, as_read: "pd.Series[Any]") -> None:
    study, was_text = rows.study, as_read.dtype != rows.data[name].dtype or as_read.dtype.kind == "M"
    rows.leave_out(rows.data[name].isna(), f"with {study.word(name)} missing")
    times = as_read[rows.data.index]
    rows.data[name], unit = as_a_scale(times)
    if unit == "days":
        rows.study = study.calling(name, f"time since {times.min().day} {times.min():%B %Y} (days)")
    elif was_text:
        called = study.word(name) if name in (study.names or {}) else "date"
        rows.study = study.calling(name, f"{called} (years)")
