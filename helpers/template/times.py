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
SPAN = r"^(\d{4})(?:s|\s*[/–-]\s*\d{1,4})?$"  # 1850/51, 1850–1859 or 1850s


def as_times(column: "pd.Series[Any]") -> "tuple[pd.Series[Any], str]":
    """The column with any dates read, and how. Where 01/02/1850 has two readings, the evener one is taken."""
    if pd.api.types.is_numeric_dtype(column):
        return column, ""
    if not column.is_unique:
        distinct = column.drop_duplicates()
        times, reading = as_times(distinct)
        return times.iloc[pd.Index(distinct).get_indexer(pd.Index(column))].set_axis(column.index), reading
    text = column.astype(str).str.replace(
        r"\W?Q([1-4])$", lambda quarter: f"-{3 * int(quarter[1]) - 2:02}", regex=True
    )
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


def with_date(table: pd.DataFrame, is_asked_for: bool) -> pd.DataFrame:
    """A series with columns for the year and the month gains one for the date."""
    named = {labels.spelling(name): name for name in table}
    if "date" in named or not {"year", "month"} <= set(named):
        return table
    year, month = (table[named[name]].convert_dtypes().astype(str) for name in ("year", "month"))
    dates = pd.to_datetime(year + "-" + month, format="mixed", errors="coerce")
    return table.assign(date=dates.dt.strftime("%Y-%m")) if is_asked_for or dates.is_unique else table


def read_times(rows: Ledger) -> "dict[str, pd.Series[Any]]":
    """The columns that are to be times, and any dates that `keep` asks about."""
    study, as_read = rows.study, {}
    in_keep = labels.named_in(study.keep, rows.data)
    for name in dict.fromkeys([*time_columns(rows), *in_keep]):
        times, reading = as_times(rows.data[name])
        if name in time_columns(rows) or times.dtype.kind == "M":
            as_read[name] = times
            rows.changes += [f"We read {study.word(name)} {reading}."] * bool(reading)
    return as_read


def time_columns(rows: Ledger) -> list[str]:
    study, data = rows.study, rows.data
    held = [name for name in study.columns("adjust") if TIME.search(name) and data[name].dropna().is_unique]
    return study.columns("by") * (study.question in ("trend", "line")) + held


def with_dates_spelt_out(condition: str, table: pd.DataFrame) -> str:
    """A date in a condition is read as those in its column are. pandas would put the month first."""

    def spelt_out(quoted: re.Match[str]) -> str:
        for name in labels.named_in(condition, table):
            times, _ = as_times(pd.Series([*labels.labels_in(table[name]), quoted[2]]))
            if times.dtype.kind == "M":
                return repr(str(times.iloc[-1]))
        return quoted[0]

    return re.sub(r"(['\"])(.*?\d.*?)\1", spelt_out, condition)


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
