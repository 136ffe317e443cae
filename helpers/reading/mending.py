"""What calamine gets wrong, mended in a workbook's XML: early dates, and cells far from the table.

It makes room for every cell up to the farthest, so that one space in Z1048576 takes a gigabyte.
"""

import io
import re
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import Any
from zipfile import ZipFile

from helpers.reading.source import Source

FILLED_CELL = re.compile(rb'(?s)<c r="([A-Z]+)(\d+)"[^>/]*><(?!/).*?</c>')
VAST_GAP = re.compile(rb' table:number-rows-repeated="\d{5,}"(?=[^>]*>(<[^>]*/>)*</table:table-row>)')
NEGATIVE_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*>(?:<f[^<]*(?:</f>)?)?<v>(-[\d.]+)<')


def read_part(data: bytes, part: str) -> bytes:
    is_there = data.startswith(b"PK") and part in (archive := ZipFile(io.BytesIO(data))).namelist()
    return archive.read(part) if is_there else b""


def with_part(data: bytes, part: str, xml: bytes) -> bytes:
    with ZipFile(io.BytesIO(data)) as archive, ZipFile(copy := io.BytesIO(), "w") as changed:
        for name in archive.namelist():
            changed.writestr(name, xml if name == part else archive.read(name))
    return copy.getvalue()


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def reach(places: set[int], gap: int) -> int:
    """The last place before the first gap so wide."""
    return min((a for a, b in pairwise([*sorted(places), 10**9]) if b - a > gap), default=0)


def without_strays(xml: bytes, source: Source) -> bytes | None:
    """An .xlsx sheet without its far cells, if it has any."""
    places = FILLED_CELL.findall(xml)
    columns = {name: column_number(name) for name in dict(places)}
    last_row, last_column = reach({int(row) for _, row in places}, 10_000), reach(set(columns.values()), 100)
    strays = {name + row for name, row in places if int(row) > last_row or columns[name] > last_column}
    if not strays:
        return None
    source.notes.append(f"Set aside as far from the table: {min(strays).decode()} ({len(strays)} in all).")
    return FILLED_CELL.sub(lambda cell: b"" if cell[1] + cell[2] in strays else cell[0], xml)


def without_vast_gaps(data: bytes) -> bytes:
    """An ODS file with one empty row for each vast run of them. Far cells are then notes below the table."""
    xml, n_gaps = VAST_GAP.subn(b"", read_part(data, "content.xml"))
    return with_part(data, "content.xml", xml) if n_gaps else data


def restore_early_dates(rows: list[list[Any]], xml: bytes, source: Source) -> None:
    """Dates before 1900 are stored as negative numbers of days, of which calamine keeps only the time."""
    clocks = {(r, c) for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1) if type(cell) is time}
    for letters, number, days in NEGATIVE_CELL.findall(xml) if clocks else []:
        if (int(number), column := column_number(letters)) in clocks:
            moment = datetime(1899, 12, 30) + timedelta(seconds=round(float(days) * 86400))
            rows[int(number) - 1][column - 1] = str(moment).removesuffix(" 00:00:00")
    if not xml and any(rows[r - 1][c - 1] == time(0) for r, c in clocks):
        source.notes.append("Cells that read 00:00:00 may be dates before 1900. If so, save it as .xlsx.")
