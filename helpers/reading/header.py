"""Where a table starts: titles, and the rows that name the columns."""

import re
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from helpers.reading.grid import EMPTY, MISSING, NUMBER, WORDS, Grid, is_numeric
from helpers.reading.source import Source

OPENING_ROWS = 1000


class Header(NamedTuple):
    names: list[str]
    rows: list[int]
    last_row: int  # The data begin after this row.


def find_header(grid: Grid, source: Source) -> Header:
    filled = np.flatnonzero(grid.is_filled)
    rows = filled[~np.isin(filled, source.skip_rows or [])]
    if not rows.size:
        raise ValueError("There is no table here: it is empty.")
    # Qualtrics writes names, questions and codes for itself.
    codes = max(row * ('"ImportId":' in "".join(grid.row(row))) for row in filled[:5])
    named = source.header_rows
    if named is None:
        named = [rows[0] if codes else guess_header(grid, rows[:OPENING_ROWS], source)]
    if absent := [row for row in named if row not in rows]:
        raise ValueError(f"Row {absent[0]} is empty or skipped, so it cannot be the header_row.")

    names, headings = [], ("",) * len(named)
    for cells in zip_longest(*map(grid.row, named), fillvalue=""):
        level = next((level for level, cell in enumerate(cells) if cell), 0)
        headings = headings[:level] + cells[level:]  # A heading reaches right, over the names beneath it.
        names.append(" ".join(" ".join(headings).split()))
    last_row = max([*named, codes])
    below = rows[rows > last_row][:OPENING_ROWS]
    lengths, may_be_r = set(grid.lengths[below]), grid.separator != "," or source.data.startswith(b'"')
    if names and may_be_r and lengths == {len(names) + 1} and grid.kinds[below, len(names)].all():
        names.insert(0, "")
        source.notes.append("One name is missing, so the first column was taken to hold R's row names.")
    elif lengths == {len(names) - 1} and names[0] == "#":
        del names[0]  # NumPy writes the names as a comment.
    return Header(names, named, last_row)


def guess_header(grid: Grid, rows: np.ndarray, source: Source) -> int:
    """The first row that fills over half the table's width, unless its neighbours might be names too."""
    kinds = grid.kinds[rows]
    counts = (kinds > EMPTY).sum(axis=1)
    width = np.quantile(counts, 0.75, method="higher")
    # R and pandas leave the column of row names unnamed.
    top = 0 if width == 2 and kinds[0, 1] and not kinds[0, 0] else int(np.argmax(counts > width / 2))
    full = kinds[top + 1 :][counts[top + 1 :] > width * 2 / 3]
    numeric = is_numeric(full[min(len(full) // 2, 20) :][:50])
    is_wordy = 2 * (kinds[:, numeric] >= WORDS).sum(axis=1) > (kinds[:, numeric] > MISSING).sum(axis=1)
    left = kinds[top:].any(axis=0).argmax()
    unlabelled = np.flatnonzero(kinds[top + 1 :, left] == EMPTY).tolist()
    if unlabelled == [0] and top + 2 < len(rows):
        # Only the row beneath has no label. It may hold units, or years under headings that span them.
        has_spans = len(set(grid.filled(rows[top]))) < kinds[top + 1 :].any(axis=0).sum()
        is_wordy[top + 1] |= has_spans or NUMBER not in kinds[top + 1]
    is_apart = np.diff(rows, prepend=0) > 1

    nearby = range(top + 1, min(top + 11, (top + len(rows) + 3) // 2, len(rows) - 1))
    wordy = [i for i in nearby if is_wordy[i] and (counts[i] > width / 2 or not is_apart[i])]
    for i in wordy:  # Names may follow comments, or a narrower block that an empty row closes.
        follows_comments = all(grid.filled(row)[0].startswith("# ") for row in rows[:i])
        if follows_comments or (is_apart[i] and counts[i] > counts[:i].max()):
            return guess_header(grid, rows[i:], source)
    header = int(rows[top])
    has_headings = header - 1 in rows and kinds[top - 1, left + 1 :].any()
    first = header - int(has_headings and not grid.row(header - 1)[left].endswith(":"))
    last = rows[wordy[-1]] if any(i == top + 1 or is_apart[i] for i in wordy) else header
    if first < last:
        stack = rows[(first <= rows) & (rows <= last)].tolist()
        raise ValueError(
            f"Rows {first} to {last} all look like column names; row {last} begins {grid.filled(last)[:4]}. "
            f"To take the names from row {last}, pass header_row={last}. To join the rows, pass "
            f"header_row={stack}. To take them from row {first}, pass header_row={first}, "
            f"{source.skipping(stack[1:])}. If the data begin below row {first}, pass header_row={first}."
        )

    numbers = [grid.columns[c][header].as_py() for c in np.flatnonzero(numeric & (kinds[top] == NUMBER))]
    counts_up = numbers == [str(n + 1) for n in range(len(numbers))]
    are_years = all(re.fullmatch(r"1\d{3}|20\d\d", n) for n in numbers) and numbers == sorted(set(numbers))
    is_wide_table = len(numbers) > 1 and kinds[top, left] != NUMBER and (counts_up or are_years)
    if numbers and not is_wordy[top] and not is_wide_table:
        raise ValueError(
            f"Row {header} looks like data, not column names: {grid.filled(header)[:4]}. If these are the "
            f"names, pass header_row={header}. If the table has none, pass header_row=[]."
        )
    return header
