"""Stata and SPSS files, whose numbers may stand for labels."""

import io

import pandas as pd
import pyreadstat

from helpers.reading.columns import whole_if_possible
from helpers.reading.source import Source


def read_labelled(source: Source) -> pd.DataFrame:
    if source.header_rows is not None or source.skip_rows:
        raise ValueError("Stata and SPSS files hold only names and data. Leave out header_row and skip_rows.")
    is_stata = source.suffix == ".dta"
    # Old Stata files do not name their encoding. Latin-1 hands over their bytes unchanged.
    read, encoding = (
        (pyreadstat.read_dta, "iso-8859-1") if is_stata else (pyreadstat.read_sav, source.encoding)
    )
    try:
        table, details = read(io.BytesIO(source.data), encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise ValueError(f"The file is damaged or of another kind ({error}). Save it again.") from None

    def decoded(texts: list[str]) -> list[str | None]:
        if is_stata and "\x7f" < max(joined := "\t\n".join(texts), default="") <= "\xff":
            texts = source.decode(joined.encode("latin-1")).split("\t\n")
        return [text.strip() or None for text in texts]

    for name, key in zip(names := decoded(list(table.columns)), table.columns, strict=True):
        column, given = table[key], details.variable_value_labels.get(key, {})
        is_labelled = column.isin([code for code in given if given[code].strip()])
        codes = sorted(set(column[is_labelled].tolist()))
        labels = dict(zip(codes, decoded([given[code] for code in codes]), strict=True))
        if labels and len(labels) == column.nunique():
            table[key] = pd.Categorical(column.map(labels), pd.Series(labels).unique(), ordered=True)
            continue
        if meanings := ", ".join(f"{code} means {label!r}" for code, label in labels.items()):
            source.notes.append(f"Column {name!r} is kept as codes, since only some have labels: {meanings}.")
        kind = pd.api.types.infer_dtype(column)
        if kind == "string":
            table[key] = pd.Series(decoded(column.fillna("").tolist()), dtype="str")
        elif kind in ("integer", "floating", "empty"):
            if details.readstat_variable_types[key] == "float":  # Widened, 100.4 is 100.4000015.
                column = column.astype("float32").astype(str)
            table[key] = whole_if_possible(column.astype(float))
    return table.set_axis(names, axis=1)
