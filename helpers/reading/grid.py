"""A file's cells as text, and the kind of thing that each one holds."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SPACERS = " \u00a0\u202f\u2009'’"
OTHER_MARK = {".": ",", ",": "."}
NUMERAL = {
    mark: re.compile(
        rf"[-+−]?(((\d+|[1-9]\d{{0,2}}([{other}{SPACERS}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?|[Ii]nf)",
        re.ASCII,
    )
    for mark, other in OTHER_MARK.items()
}
# The kinds are in order: those above MISSING hold something, and those from WORDS on have letters.
EMPTY, MISSING, TRUTH, NUMBER, DITTO, SIGNS, WORDS, NOTE, SUMMARY, MEAN, TOTAL = range(11)
PATTERNS = {
    EMPTY: "",
    # A dash or "none" may mean zero, so they are not listed. Stata writes .a to .z.
    MISSING: r"NA|na|N/A|n/a|NaN|nan|NULL|null|\.[a-z]?|#(N/A|NAME\?|(DIV/0|NULL|NUM|REF|VALUE)!)",
    TRUTH: "(?i:true|false)",
    NUMBER: rf"[£$€<>]? ?({NUMERAL['.'].pattern}|{NUMERAL[','].pattern})([{SPACERS}]?[%€]| \w{{1,3}})?",
    TOTAL: r"(?i:(\S+ ){0,3}(sub-?)?total[se]?(\W+\w+){0,4}|sum(m[ae])?|totaal|(ins)?gesamt|i alt)[.:)]?",
    WORDS: "(?i:(above|below).average)",
    MEAN: r"(?i:(\S+ ){0,2}(mean|average)(\W+\w+){0,3})[.:)]?",
    SUMMARY: r"(?i:avg|median|s\.?d|sem?|std|st(andar)?d?\.? ?dev\w*|min(imum)?|max(imum)?|n|count)\.?:?",
    NOTE: r"(?is:(notes?|sources?)\b.+|https?:.+|[*†#©].+|[-_=`]{3,}|(\S+ ){4,}.+)",
    DITTO: "[\"”〃]|''",
    SIGNS: r"\PL+",
}
ALL_ONES = bytes.maketrans(b"23456789", b"11111111")


class Grid:
    """Rows count from 1, as in a spreadsheet, so each of the `columns` starts with an empty cell.

    A million cells have few shapes, since 12.50 is like 37.80, and each shape is examined only once.
    `shapes[row, column]` numbers them. `lengths` has the number of cells in each row.
    """

    def __init__(self, columns: list[pa.ChunkedArray], separator: str = ",", lengths: Any = None) -> None:
        every_shape = pa.chunked_array(shape(part) for cells in columns for part in cells.chunks)
        parts = every_shape.dictionary_encode().chunks
        distinct = pc.utf8_trim_whitespace(parts[0].dictionary)
        self.shapes = np.concatenate([part.indices for part in parts]).reshape(len(columns), -1).T
        self.kinds = kinds_of(distinct)[self.shapes]
        is_padded = distinct != parts[0].dictionary
        self.columns = list(map(pc.utf8_trim_whitespace, columns)) if is_padded else columns
        self.is_filled, self.separator = self.kinds.any(axis=1), separator
        self.lengths = np.full(len(self.kinds), len(columns)) if lengths is None else lengths

    def with_dittos_filled(self) -> "Grid":
        filled = [pc.if_else(self.kinds[:, c] == DITTO, None, cells) for c, cells in enumerate(self.columns)]
        return Grid(list(map(pc.fill_null_forward, filled)), self.separator, self.lengths)

    def row(self, number: int) -> list[str]:
        return [column[number].as_py() for column in self.columns[: self.lengths[number]]]

    def filled(self, number: int) -> list[str]:
        return list(filter(None, self.row(number)))


def shape(cells: pa.Array) -> pa.Array:
    """The cells with 1 for every digit but 0."""
    _, offsets, characters = cells.buffers()
    buffers = [None, offsets, pa.py_buffer(characters.to_pybytes().translate(ALL_ONES))]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def kinds_of(cells: pa.Array) -> np.ndarray:
    def match(texts: pa.Array, pattern: str) -> np.ndarray:
        return np.array(pc.match_substring_regex(texts, f"^({pattern})$"))

    is_special = match(cells, "|".join(PATTERNS.values()))  # One pass rules out a million names.
    kinds, special = np.full(len(cells), WORDS, np.uint8), cells.filter(is_special)
    kinds[is_special] = np.select([match(special, pattern) for pattern in PATTERNS.values()], list(PATTERNS))
    return kinds


def is_numeric(kinds: np.ndarray) -> np.ndarray:
    """For each column, whether at least half of what it holds are quantities, with or without a unit."""
    return 2 * (kinds == NUMBER).sum(axis=0) >= np.maximum((kinds > MISSING).sum(axis=0), 1)


def is_number(cell: str) -> bool:
    return re.fullmatch(PATTERNS[NUMBER], cell) is not None
