"""Excel and ODS workbooks."""

import io
import re
import unicodedata
from itertools import pairwise
from zipfile import BadZipFile, ZipFile

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from helpers.reading.grid import Grid
from helpers.reading.source import Source

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
LIMIT_MB = 100
FILLED_CELL = re.compile(rb'(?s)<c r="([A-Z]+)(\d+)"[^>/]*><(?!/).*?</c>')


def read_workbook(source: Source, sheet: int | str) -> Grid:
    if len(source.data) > LIMIT_MB * 1_000_000:
        raise ValueError(f"It is over the limit of {LIMIT_MB} MB for workbooks. Save the sheet as CSV.")
    try:
        names = CalamineWorkbook.from_filelike(io.BytesIO(source.data)).sheet_names
        if sheet not in [*names, *range(len(names))]:
            raise ValueError(f"There is no sheet {sheet!r}. Pass one of these names: {names}.")
        source.sheet = name = sheet if isinstance(sheet, str) else names[sheet]
        workbook = CalamineWorkbook.from_filelike(without_strays(source, names.index(name)))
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
    if any(isinstance(cell, float) and cell % 1 for row in rows for cell in row):
        source.decimal = source.decimal or "."

    def as_typed(cell: object) -> str:
        if isinstance(cell, float):
            return str(cell).removesuffix(".0").replace(".", source.decimal or ".")
        return unicodedata.normalize("NFC", str(cell))

    columns = (["", *map(as_typed, column)] for column in zip(*rows or [[""]], strict=True))
    return Grid([pa.chunked_array([column], pa.large_string()) for column in columns])


def without_strays(source: Source, position: int) -> io.BytesIO:
    """An .xlsx file without cells that lie far out, since calamine would make room for all up to them."""
    part = f"xl/worksheets/sheet{position + 1}.xml"
    archive = ZipFile(io.BytesIO(source.data)) if source.data.startswith(b"PK") else None
    if not archive or part not in archive.namelist():
        return io.BytesIO(source.data)
    places = FILLED_CELL.findall(xml := archive.read(part))
    columns = {name: sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in dict(places)}
    last_row, last_column = reach({int(row) for _, row in places}, 10_000), reach(set(columns.values()), 100)
    strays = {name + row for name, row in places if int(row) > last_row or columns[name] > last_column}
    if not strays:
        return io.BytesIO(source.data)
    source.notes.append(f"Set aside as far from the table: {min(strays).decode()} ({len(strays)} in all).")
    with ZipFile(copy := io.BytesIO(), "w") as tidied:
        xml = FILLED_CELL.sub(lambda cell: b"" if cell[1] + cell[2] in strays else cell[0], xml)
        for name in archive.namelist():
            tidied.writestr(name, xml if name == part else archive.read(name))
    return io.BytesIO(copy.getvalue())


def reach(places: set[int], gap: int) -> int:
    """The last place before the first gap so wide."""
    return min((a for a, b in pairwise([*sorted(places), 10**9]) if b - a > gap), default=0)
