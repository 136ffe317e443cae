"""Rows among the data that are not observations: notes, totals and means."""

from itertools import takewhile

import numpy as np
import pandas as pd

from helpers.reading.columns import Column
from helpers.reading.grid import EMPTY, MEAN, MISSING, NOTE, NUMBER, SUMMARY, TOTAL, WORDS, Grid, is_numeric
from helpers.reading.source import Source


def find_footer(grid: Grid, kept: np.ndarray) -> np.ndarray:
    """The last rows, from the first that is set apart or out of place, if no observation follows it."""
    rows = np.flatnonzero(kept)[-100:]
    kinds = grid.kinds[rows]
    upper = kinds[: (len(rows) + 1) // 2]
    first, width = upper.any(axis=0).argmax(), upper.any(axis=0).sum()
    kinds[:, first + 1 :] = kinds[:, first + 1 :].clip(max=WORDS)  # Only a row's label is a note or summary.
    fits = (kinds[:, None] == upper).any(axis=1) | (kinds == MISSING)  # Its column has more of its kind.
    n_filled, n_fitting = (kinds > EMPTY).sum(axis=1), (fits & (kinds > EMPTY)).sum(axis=1)
    lacks_label = ~fits[:, first] & ((kinds[:, first] == EMPTY) | (kinds[:, first] >= NOTE))
    is_apart, is_short = ~grid.is_filled[rows - 1], grid.lengths[rows] < grid.lengths[rows[0]]
    is_note = (width > 1) & (is_short | (is_apart & (n_filled == 1)) | (~fits[:, first] & (n_fitting == 0)))
    has_numbers = (kinds[:, is_numeric(upper)] == NUMBER).any(axis=1)
    opens = np.where(has_numbers, is_apart & lacks_label, is_note)
    last_observation = rows[(n_fitting > width / 2) & ~lacks_label].max(initial=rows[0])
    return rows[np.cumsum(opens & (rows > last_observation)) > 0]


def find_totals(grid: Grid, columns: list[Column], kept: np.ndarray, source: Source) -> list[int]:
    """Rows that are called a total or a mean, and are one. What is only half like that is refused."""
    rows, decimal = np.flatnonzero(kept), source.decimal or "."

    def label(row: int) -> int:
        """The kind of the row's first filled cell, unless that cell is a common one in its column."""
        column = np.argmax(grid.kinds[row] > EMPTY)
        return grid.kinds[row, column] * ((grid.shapes[:, column] == grid.shapes[row, column]).sum() == 1)

    edges = [row for end in (rows[:1], rows[:1:-1]) for row in takewhile(lambda r: label(r) >= SUMMARY, end)]
    means = [row for row in edges if label(row) == MEAN]
    is_suspect = kept & (grid.kinds == TOTAL).any(axis=1)
    is_suspect[rows[-1]] |= np.flatnonzero(columns[0].kinds == EMPTY).tolist() == [len(rows) - 1]
    is_suspect[means] = True
    suspects, numeric = np.flatnonzero(is_suspect), [column for column in columns if decimal in column.marks]
    if not suspects.size or not numeric:
        return []
    aside = sorted({*suspects, *(edges if is_suspect[edges].any() else [])})
    numbers = pd.DataFrame({column.name: column.numbers(decimal) for column in numeric}, rows)
    stated, numbers.loc[aside] = numbers.loc[suspects].to_numpy(), np.nan
    adds_up = np.isclose(stated, numbers.mean(), 0.005, 0.005) & np.isin(suspects, means)[:, None]
    parts = numbers.mask(numbers == 0)
    sections = parts.groupby(is_suspect[rows].cumsum()).sum(min_count=2).reindex(range(len(suspects) + 1))
    for sums in [parts.sum(min_count=2), *([sections[:-1], sections[1:]] if len(suspects) > 1 else [])]:
        adds_up |= np.isclose(stated, np.array(sums), 0.001)  # Of all rows, those above, or those below.
    if adds_up.sum() > np.isfinite(stated).sum() / 2:
        return aside
    if is_suspect[edges].any() or adds_up.mean(axis=0).max() > 0.5:
        doubt = f"Row {suspects[0]} looks like a total: {grid.filled(suspects[0])[:4]}. If it is one, pass "
        if source.skip_rows is None:
            raise ValueError(f"{doubt}{source.skipping(aside)}. If not, pass skip_rows=[].")
        source.notes.append(f"{doubt}{source.skipping(aside)}.")
    return []
