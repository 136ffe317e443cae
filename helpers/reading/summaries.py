"""Rows among the data that are not observations: notes, totals and means."""

from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from helpers.reading.grid import EMPTY, MEAN, MISSING, NUMBER, SUMMARY, TOTAL, WORDS, Grid, is_numeric
from helpers.reading.source import Source

MOST_SUMMARIES = 12


def find_footer(grid: Grid, kept: np.ndarray) -> np.ndarray:
    """The last rows, from the first that is set apart or out of place, if no observation follows it."""
    rows = np.flatnonzero(kept)[-100:]
    kinds = grid.kinds[rows]
    upper = kinds[: (len(rows) + 1) // 2]
    first, width = upper.any(axis=0).argmax(), upper.any(axis=0).sum()
    kinds[:, first + 1 :] = kinds[:, first + 1 :].clip(max=WORDS)  # Only a row's label is a note or summary.
    fits = (kinds[:, None] == upper).any(axis=1) | (kinds == MISSING)  # Its column has more of its kind.
    n_filled, n_fitting = (kinds > EMPTY).sum(axis=1), (fits & (kinds > EMPTY)).sum(axis=1)
    lacks_label = ~fits[:, first] & ((kinds[:, first] == EMPTY) | (kinds[:, first] >= SUMMARY))
    is_apart, is_short = ~grid.is_filled[rows - 1], grid.lengths[rows] < grid.lengths[rows[0]]
    is_note = (width > 1) & (is_short | (is_apart & (n_filled == 1)) | (~fits[:, first] & (n_fitting == 0)))
    has_numbers = (kinds[:, is_numeric(upper)] == NUMBER).any(axis=1)
    opens = np.where(has_numbers, is_apart & lacks_label & (rows[-1] - rows < MOST_SUMMARIES), is_note)
    last_observation = rows[(n_fitting > width / 2) & ~lacks_label].max(initial=rows[0])
    return rows[np.cumsum(opens & (rows > last_observation)) > 0]


def find_totals(grid: Grid, table: pd.DataFrame, kept: np.ndarray, source: Source) -> list[int]:
    """Rows that are called a total or a mean, and are one. Either sign alone is refused."""
    rows = np.flatnonzero(kept)
    numbers = table.select_dtypes("number").set_axis(rows)
    if numbers.empty or len(rows) < 3:
        return []
    if sectional := find_section_means(grid, numbers):
        return sectional

    def label(row: int) -> int:
        """The kind of the row's first filled cell, unless that cell is a common one in its column."""
        column = np.argmax(grid.kinds[row] > EMPTY)
        return grid.kinds[row, column] * ((grid.shapes[:, column] == grid.shapes[row, column]).sum() == 1)

    ending = [*takewhile(lambda row: label(row) >= SUMMARY, rows[:1:-1])]
    doubtful = [row for row in (rows[0], *ending) if label(row) >= MEAN]
    means = [row for row in doubtful if label(row) == MEAN]
    if table.iloc[:, 0].isna().to_numpy().argmax() == len(rows) - 1:
        means.append(rows[-1])  # Without a label, it might be either.
    if called := sorted({*rows[(grid.kinds == TOTAL).any(axis=1)[rows]], *means}):
        # Try without the SD or N beside them, and then without the line or two below a closing total.
        is_closing = called[0] in rows[-3:] and label(called[0]) == TOTAL
        following = list(rows[rows > called[-1]]) if is_closing else []
        for beside in [ending] if ending == following else [ending, following]:
            if are_summaries(numbers, called, means, beside).sum() > numbers.loc[called].count().sum() / 2:
                return [*called, *beside]
        doubtful = called if are_summaries(numbers, called, [], []).mean(axis=0).max() > 0.5 else doubtful
    ends = numbers.iloc[[0, -1]]  # A total may go by any name, but small numbers can add up by chance.
    is_half = np.isclose(2 * ends, numbers.sum(), 0.0005) & (ends >= 20) & (len(rows) > 4)
    if doubtful := doubtful or list(ends.index[is_half.mean(axis=1) >= 0.5]):
        aside = source.skipping([*doubtful, *(row for row in ending if row > min(doubtful))])
        doubt = f"Row {doubtful[0]} looks like a total: {grid.filled(doubtful[0])[:4]}. If so, pass {aside}."
        if source.skip_rows is None:
            raise ValueError(f"{doubt} If not, pass skip_rows=[].")
        source.notes.append(doubt)
    return []


def find_section_means(grid: Grid, numbers: pd.DataFrame) -> list[int]:
    """A mean for each group, with any SD or N beside it. If they are no means, "Average" is a rating."""
    rows = numbers.index.to_numpy()
    for labels in (kinds[rows] for kinds in grid.kinds.T):
        if len(means := rows[labels == MEAN].tolist()) > 1:
            is_summary = labels >= SUMMARY
            runs = np.cumsum(~is_summary)
            block = rows[is_summary & np.isin(runs, runs[labels == MEAN])].tolist()
            for aside in (block, means):  # N may be a region.
                if are_summaries(numbers, means, means, aside).all(axis=0).any():
                    return aside
    return []


def are_summaries(
    numbers: pd.DataFrame, called: list[int], means: list[int], beside: list[int]
) -> np.ndarray:
    """Which numbers in the `called` rows sum up the others: all of them, those above, or those below."""
    stated, others = numbers.loc[called].to_numpy(), numbers[~numbers.index.isin([*called, *beside])]

    def equal(parts: pd.DataFrame, summary: str, tolerance: Any) -> np.ndarray:
        found: list[Any] = [parts.agg(summary).where(parts.count() > 1)]
        if len(called) > 1:
            sections = parts.groupby(np.searchsorted(called, parts.index))
            each = sections.agg(summary).where(sections.count() > 1).reindex(range(len(called) + 1))
            found += [each[:-1], each[1:]]
        return np.any([abs(stated - values.to_numpy()) < tolerance for values in found], axis=0)

    adds_up = equal(others.mask(others == 0), "sum", 0.001 * abs(stated))
    if means:  # They are rounded, but to much less than the spread.
        adds_up |= equal(others, "mean", 0.05 * others.std().to_numpy()) & np.isin(called, means)[:, None]
    return adds_up
