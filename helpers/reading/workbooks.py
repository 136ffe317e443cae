"""Excel and ODS workbooks."""

import io
import unicodedata
from zipfile import BadZipFile

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from helpers.reading import mending
from helpers.reading.grid import Grid
from helpers.reading.source import Source

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
LIMIT_MB = 100


def read_workbook(source: Source, sheet: int | str) -> Grid:
    if len(source.data) > LIMIT_MB * 1_000_000:
        raise ValueError(f"It is over the limit of {LIMIT_MB} MB for workbooks. Save the sheet as CSV.")
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(mending.without_vast_gaps(source.data)))
        names = workbook.sheet_names
        if sheet not in [*names, *range(len(names))]:
            raise ValueError(f"There is no sheet {sheet!r}. Pass one of these names: {names}.")
        source.sheet = name = sheet if isinstance(sheet, str) else names[sheet]
        part = f"xl/worksheets/sheet{names.index(name) + 1}.xml"
        xml = mending.read_part(source.data, part)
        if tidied := mending.without_strays(xml, source):
            workbook = CalamineWorkbook.from_filelike(
                io.BytesIO(mending.with_part(source.data, part, tidied))
            )
        cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
    except (CalamineError, BadZipFile) as error:
        raise ValueError(
            f"The workbook is damaged, locked or of another kind ({error}). "
            "Save it again as .xlsx, without a password."
        ) from None
    source.name += f", sheet {name!r} of {names}" * (len(names) > 1)
    if sheet == 0 and len(names) > 1:
        source.notes.append(
            f"Only the first of the sheets {names} was read. To confirm it, pass sheet={name!r}."
        )
    if cells.total_height * cells.total_width > 10**7 + 20 * len(source.data):  # A byte holds fewer cells.
        raise ValueError("The sheet is vast, but nearly all empty. Save it again as .xlsx.")
    rows = cells.to_python(skip_empty_area=False)
    mending.restore_early_dates(rows, xml, source)
    if any(isinstance(cell, float) and cell % 1 for row in rows for cell in row):
        source.decimal = source.decimal or "."

    def as_typed(cell: object) -> str:
        if isinstance(cell, float):
            return str(cell).removesuffix(".0").replace(".", source.decimal or ".")
        return unicodedata.normalize("NFC", str(cell))

    columns = (["", *map(as_typed, column)] for column in zip(*rows or [[""]], strict=True))
    return Grid([pa.chunked_array([column], pa.large_string()) for column in columns])
