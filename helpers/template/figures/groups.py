"""Every value of one or more groups."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.gridspec import SubplotSpec

from helpers.figures.plots import plain
from helpers.figures.style import BLUE, GREY, SKY
from helpers.template.analysis import Analysis
from helpers.template.figures.effects import BESIDE, align, with_effect
from helpers.template.figures.frames import HEIGHT, WIDTH, Drawn, name_grades, name_groups, set_scale, wrapped
from helpers.template.figures.marks import CI, LOOSENED, MANY, dot_style, intervals, loosened, shares, swarm
from helpers.template.prepared import Prepared

MARKERS = "os^Dv*"


def draw_values(ax: Axes, rows: Prepared, places: "pd.Series[Any]", room: float, **style: Any) -> str:
    """The values at each place with their centre, or their share. Gives the words for the caption."""
    study, values = rows.study, rows.data.loc[places.index, rows.study.value]
    unit = study.cluster
    if rows.is_share:
        if not unit:
            counts = values.groupby(places).agg(["sum", "size"])
            style.setdefault("color", BLUE)
            intervals(ax, counts.index, shares(counts["sum"], counts["size"]), **style)
            return f"Markers show percentages, each with its exact {CI}."
        centres = 100 * values.groupby(places).mean()
        for place, own in (100 * values.groupby([places, rows.data[unit]]).mean()).groupby(level=0):
            swarm(ax, place - room / 6, own, room, rows.data[unit].nunique(), **style)
        caption = f"Each dot is the percentage for one {unit}, and a black bar marks the overall percentage."
    else:
        is_coarse = rows.data[study.value].nunique() <= 12 < rows.data[study.value].value_counts().max() / 2
        for place, own in (loosened(values, 0.2) if is_coarse else values).groupby(places):
            swarm(ax, place - room / 6, own, room, len(rows.data), **style)
        centres = values.groupby(places).agg(centre_of(rows))
        caption = f"Each dot is one value{LOOSENED * bool(is_coarse)}. Black bars mark {centre_of(rows)}s."
    ax.hlines(centres, centres.index + 0.42 * room, centres.index + 0.72 * room, "black", linewidth=3)
    return caption


def draw_links(ax: Axes, rows: Prepared, places: "pd.Series[Any]") -> str:
    """A line through the groups for each pair, or for each stratum, whose pooled centres could mislead."""
    study, data = rows.study, rows.data
    unit, values = study.pair or study.stratum, data[study.value] * rows.factor
    lines = values.groupby([data[unit], places]).agg(centre_of(rows)).unstack()
    points = np.stack(np.broadcast_arrays(lines.columns.to_numpy(), lines.to_numpy(float)), axis=-1)
    faint = float(np.clip(3 / np.sqrt(len(lines)), 0.02, 0.6))
    ax.add_collection(
        LineCollection(list(points), color=BLUE, alpha=faint, linewidth=0.9, rasterized=len(lines) > MANY)
    )
    ax.scatter(*points.reshape(-1, 2).T, zorder=2, **dot_style(lines.size))
    if rows.is_share:
        return f"Each line joins the percentages for one {unit}."
    if study.stratum:
        for place, own in values.groupby(places):
            swarm(ax, place, own, 0.5, len(data), color="0.7")
        return f"Each grey dot is one value, and each line joins the {centre_of(rows)}s for one {unit}."
    centres = values.groupby(places).agg(centre_of(rows))
    outward = np.where(centres.index == 0, -1, 1)
    ax.hlines(centres, centres.index + 0.08 * outward, centres.index + 0.3 * outward, "black", linewidth=3)
    return f"Each line joins the values of one {unit}, and black bars mark the {centre_of(rows)}s."


def draw_in_colours(ax: Axes, rows: Prepared, places: "pd.Series[Any]", colours: "pd.Series[Any]") -> str:
    """At each place, the values side by side in a colour and a marker for each label of a second column."""
    labels, handles = list(colours.cat.categories), []
    step, has_bars = 0.8 / len(labels), not rows.is_share or rows.study.cluster
    for i, label in enumerate(labels):
        own = places[colours == label] - 0.4 + step * (i + 0.5)
        style: dict[str, Any] = {"color": f"C{i}", "marker": MARKERS[i % len(MARKERS)]}
        caption = draw_values(ax, rows, own, 0.6 * step, **style)
        centres = rows.data[rows.study.value].groupby(own).agg(centre_of(rows)) * rows.factor
        ax.plot(centres.index + (0.34 * step if has_bars else 0), centres, color=style["color"], zorder=1)
        handles += ax.plot([], [], **style)
    n_columns = int(np.clip(46 // (6 + max(map(len, labels))), 1, len(labels)))
    above: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    above |= {"handlelength": 1.4, "handletextpad": 0.4, "columnspacing": 1}
    legend = ax.legend(handles, list(map(plain, labels)), ncols=n_columns, frameon=False, **above)
    legend.set(title=wrapped(colours.name, 4), alignment="left")
    return caption


def centre_of(rows: Prepared) -> str:
    return "mean" if rows.study.measure == "mean" else "median"


def draw_groups(place: SubplotSpec, analysis: Analysis) -> Drawn:
    rows, study, data = analysis.rows, analysis.rows.study, analysis.rows.data
    ax, side = with_effect(place, analysis)
    width, height = 4.3 if side else WIDTH - 1, HEIGHT
    by, second = [*study.factors, study.stratum][:2]
    if study.question == "interaction" and data[second].nunique() > max(len(MARKERS), data[by].nunique()):
        by, second = second, by
    groups = rows.groups or list(data[by].cat.categories)
    places = pd.Series(pd.Index(groups).get_indexer(pd.Index(data[by])), data.index)
    sizes = [f"n = {n:,}" for n in places.value_counts().sort_index()]
    set_scale(ax, "y", rows.factor * data[study.value], rows.label())
    if study.question == "interaction" or second and data[second].nunique() <= len(MARKERS):
        caption = draw_in_colours(ax, rows, places, data[second])
        height += 0.22 * (sum(len(label) + 6 for label in data[second].cat.categories) // 30 + 1)
        if (cells := pd.crosstab(places, data[second]).to_numpy()).shape[1] <= 3:
            sizes = [f"n = {'; '.join(f'{n:,}' for n in row)}" for row in cells]
    elif study.stratum or study.pair and not rows.is_share:
        caption = draw_links(ax, rows, places)
    else:
        caption = draw_values(ax, rows, places, 0.55)
    if rows.is_share and not study.cluster:  # Rare events would be flattened on an axis that reached 100%.
        ax.set_ylim(-0.03 * ax.dataLim.y1, 1.06 * ax.dataLim.y1 or 100)
    elif side and not second and study.measure != "rank":
        align(side, ax, analysis)
    name_grades(ax, rows.grades)
    ax.set_xlabel(wrapped(by, width))
    height += name_groups(ax, groups, sizes, width)
    return height, caption + BESIDE * bool(side)


def draw_one_group(place: SubplotSpec, analysis: Analysis) -> Drawn:
    rows, study, data = analysis.rows, analysis.rows.study, analysis.rows.data
    ax, side = with_effect(place, analysis)
    assert side
    is_plain_share = rows.is_share and not study.cluster
    values = pd.Series([0, data[study.value].mean()]) if is_plain_share else data[study.value]
    set_scale(ax, "y", rows.factor * pd.concat([values, pd.Series(study.against)]), rows.label())
    if is_plain_share:
        ax.bar(0, 100 * values[1], 0.4, color=SKY)
        caption = "The bar shows the percentage."
    else:
        caption = draw_values(ax, rows, pd.Series(0, data.index), 0.55)
    ax.axhline(rows.factor * study.against, color=GREY, linewidth=1, linestyle="dashed")
    clusters = f" in {data[study.cluster].nunique():,} clusters" if study.cluster else ""
    ax.set(xticks=[0], xticklabels=[f"n = {len(data):,}{clusters}"], xlim=(-0.6, 0.6))
    if ax.get_yscale() == "linear" and np.ptp(side.get_ylim()) > 0.1 * np.ptp(ax.get_ylim()):
        ends = [*ax.get_ylim(), *side.get_ylim()]
        side.set_ylim(ax.set_ylim(min(ends), max(ends)))
    name_grades(ax, rows.grades)
    return HEIGHT + 0.2, caption + BESIDE.replace("no effect", "the benchmark")
