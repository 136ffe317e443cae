"""What stands round the data: axes, their scales and their labels."""

import re
from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec
from matplotlib.ticker import FuncFormatter, MaxNLocator

from helpers.figures.plots import plain

WIDTH, HEIGHT = 8.0, 3.4  # inches; the height leaves out the labels of the groups
Drawn = tuple[float, str]  # a panel's height and its caption
LETTERS_PER_INCH = 10.5
MOST_GRADES = 7


def axes_in(place: SubplotSpec, count: int = 1, most_across: int = 1, **shared: Any) -> list[Axes]:
    """So many axes, in rows of even length, with margins of their own."""
    n_rows = -(-count // most_across)
    axes = list(place.subgridspec(n_rows, -(-count // n_rows)).subplots(squeeze=False, **shared).ravel())
    for spare in axes[count:]:
        spare.remove()
    return axes[:count]


def wrapped(text: object, inches: float) -> str:
    """Lines break between words, and inside brackets only if those are longer than a line."""
    letters = max(1, int(inches * LETTERS_PER_INCH))
    glued = re.sub(
        rf"\([^()]{{,{letters}}}\)|log scale", lambda whole: whole[0].replace(" ", "\0"), str(text)
    )
    return plain(fill(glued, letters, break_long_words=False, break_on_hyphens=False).replace("\0", " "))


def least_step(values: "pd.Series[Any]") -> float:
    return float(np.diff(np.unique(values)).min(initial=np.ptp(values)))


def set_scale(ax: Axes, axis: str, values: "pd.Series[Any]", label: str, *, may_be_log: bool = True) -> None:
    """Use a logarithmic axis, with room for zero, where a few huge values would flatten the rest."""
    positive, (low, high) = values[values > 0], (values.min(), values.max())
    step = least_step(values) if high - low < 100 else 0  # Room for ties that were moved apart.
    line, margin = getattr(ax, f"{axis}axis"), max(0.06 * (high - low), 0.4 * step) or 1
    if may_be_log and low >= 0 and positive.max() > 30 * positive.median():
        least = 10 ** np.floor(np.log10(positive.min()))
        getattr(ax, f"set_{axis}scale")("symlog", linthresh=least, linscale=0.6)
        limits, label = (-least / 3 if low == 0 else 0.6 * least, 1.5 * high), f"{label}, log scale"
    else:
        limits = low - margin, high + margin
        line.set_major_locator(
            MaxNLocator(8 if axis == "y" else 6, integer=bool((values % 1 == 0).all()), steps=[1, 2, 5, 10])
        )
    getattr(ax, f"set_{axis}lim")(limits)
    line.set_label_text(wrapped(label, 2.9 if axis == "y" else 4.5))
    line.set_major_formatter(tick_numbers(commas=max(-low, high) >= 10_000))


def tick_numbers(*, commas: bool) -> FuncFormatter:
    return FuncFormatter(lambda x, _: f"{round(x, 12) + 0:{',' if commas else ''}.10g}".replace("-", "−"))


def name_grades(ax: Axes, grades: dict[float, str]) -> None:
    """Put a rating's own words beside its numbers."""
    bottom, top = ax.get_ylim()
    if 0 < len(shown := [number for number in grades if bottom <= number <= top]) <= MOST_GRADES:
        ax.set_yticks(shown, [wrapped(f"{grades[number]} ({number:g})", 1.7) for number in shown], size=10)


def name_groups(ax: Axes, groups: Sequence[str], sizes: Sequence[str], inches: float) -> float:
    """Label the groups, breaking lines only between words. Gives the inches of height that this takes."""
    room = inches / len(groups)
    longest_word = max(len(word) for text in groups for word in text.split() or [""])
    if max(longest_word, *map(len, sizes)) <= room * LETTERS_PER_INCH:
        labels = [f"{wrapped(group, room * 0.88)}\n{size}" for group, size in zip(groups, sizes, strict=True)]
        ax.set_xticks(range(len(groups)), labels)
        height = 0.2 * max(label.count("\n") + 1 for label in labels)
    else:
        texts = (f"{group} ({size})" for group, size in zip(groups, sizes, strict=True))
        labels, points = [wrapped(text, 2.7 if room > 0.5 else 9) for text in texts], min(10, 45 * room)
        ax.set_xticks(
            range(len(groups)), labels, size=points, rotation=45, ha="right", rotation_mode="anchor"
        )
        height = max(len(line) for label in labels for line in label.split("\n")) * points / 165
    ax.set_xlim(-0.5, len(groups) - 0.5)
    return height
