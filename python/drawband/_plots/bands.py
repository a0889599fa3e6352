"""Bands along a scale as ribbons, and over categories as a forest plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._extras import require
from .._inputs.arguments import require_option
from .._types import Array, Side
from .axes import Drawn, as_percent, mark_range, scale_x, suggest
from .dimensions import Caption
from .forest import Intervals, draw_forest
from .legend import add_mark
from .observed import Points
from .sheet import Panel, Request, Series, Sheet
from .style import INK, marker

_CURVES_SHOWN = 50


@dataclass
class Picture:
    caption: Caption
    x: int
    intervals: Intervals
    side: Side
    is_share: bool = False
    """Whether the values are probabilities."""


@dataclass
class Extras:
    """What is drawn with a band."""

    draws: Array | None
    observed: Any
    target: Sequence[float | None] | None
    reference: float | None


def plot_band(picture: Picture, extras: Extras, request: Request) -> Any:
    require_option("kind", request.kind, ("auto", "line", "forest"))
    if extras.target is not None and np.shape(np.asarray(extras.target, object)) != (2,):
        raise ValueError(f"target must be a lower and an upper limit, not {extras.target!r}")
    sheet, points = Sheet(picture.caption, picture.x, request), None
    if extras.observed is not None:
        points = Points.of(extras.observed, picture.caption.dims, picture.x)
    is_bare = extras.draws is None and points is None
    is_forest = request.kind == "auto" and sheet.x.positions is None and is_bare

    def mark(panel: Panel, upright: bool = True) -> None:
        ax = panel.ax
        add_mark(ax, mark_range(ax, extras.target or (), upright=upright), "Target")
        if extras.reference is not None:
            line = ax.axvline if upright else ax.axhline
            line(extras.reference, color=INK, linewidth=0.8, zorder=1.5)
        if picture.is_share:
            as_percent(ax.xaxis if upright else ax.yaxis)

    if request.kind == "forest" or is_forest:
        if not is_bare:
            raise ValueError('a forest plot shows no curves or observations; pass kind="line"')
        return draw_forest(sheet, picture.intervals, mark)
    for panel in sheet.open(6.4, 4.2):
        scale_x(panel.ax, sheet.x, panel.is_blank)
        first = len(Drawn.on(panel.ax).series)
        for series in panel.series:
            if extras.draws is not None:
                _draw_curves(sheet, panel, series.of(extras.draws))
            _draw_ribbon(sheet, panel, series, picture)
        if points:
            _draw_points(panel, points, first)
        mark(panel, upright=False)
        suggest(panel.ax, "ylabel", picture.caption.quantity, shared="Value")
    return sheet.close()


def _draw_curves(sheet: Sheet, panel: Panel, draws: Array) -> None:
    shown = np.linspace(0, len(draws) - 1, min(len(draws), _CURVES_SHOWN), dtype=int)
    curves = np.asarray(draws[shown])[:, sheet.x.order].T
    lines = panel.ax.plot(sheet.x.places, curves, color="0.4", alpha=0.25, lw=0.5, zorder=1)
    add_mark(panel.ax, lines, "Draws")


def _draw_ribbon(sheet: Sheet, panel: Panel, series: Series, picture: Picture) -> None:
    ax, x, order, intervals = panel.ax, sheet.x.places, sheet.x.order, picture.intervals
    center = series.of(intervals.center)[order]
    line = sheet.draw(panel, x, center, linewidth=1.6, zorder=3)
    color, has_center = line.get_color(), bool(np.isfinite(center).any())
    rgba = require("matplotlib.colors").to_rgba
    for depth, name in enumerate(intervals.names):
        lower, upper = (series.of(it[depth])[order] for it in (intervals.lower, intervals.upper))
        alpha = 0.22 if sheet.style.alpha is None else sheet.style.alpha
        alpha += (1 - alpha) * 0.35 * depth / len(intervals.names)
        if picture.side == "both":
            # Without a centre, the dashes of the edge tell the series apart in grey.
            edge = 0.0 if depth or (has_center and len(x) > 1) else line.get_linewidth() * 0.6
            shape: Any = ax.fill_between(
                x, lower, upper, facecolor=rgba(color, alpha), edgecolor=color, linewidth=edge,
                linestyle=sheet.style.dashes if edge else "-", hatch=sheet.style.hatch, zorder=2,
            )  # fmt: skip
        else:
            limit, mark = (lower, "^") if picture.side == "lower" else (upper, "v")
            (shape,) = ax.plot(x, limit, color=color, alpha=min(1, alpha + 0.6), linewidth=1)
            shape.set(linestyle=sheet.style.dashes, marker=mark, markersize=4, markevery=0.1)
        with_line = [line] * (has_center and picture.side == "both")
        sheet.add_key(panel, series, name, shape, *with_line)


def _draw_points(panel: Panel, points: Points, first: int) -> None:
    """Points that belong to one series take its colour. The others are drawn once, in ink."""
    ax, wanted = panel.ax, [points.of_series(series) for series in panel.series]
    style: dict[str, Any] = {"ls": "none", "ms": 4, "mfc": "none", "mew": 0.8, "zorder": 4}
    if all(np.array_equal(it, wanted[0]) for it in wanted):
        dots = ax.plot(points.x[wanted[0]], points.y[wanted[0]], marker="o", color=INK, **style)
        add_mark(ax, dots, "Observed")
        return
    drawn = Drawn.on(ax)
    for number, own in enumerate(wanted, first):
        line = drawn.series[number]
        dots = ax.plot(
            points.x[own], points.y[own], marker=marker(number), c=line.get_color(), **style
        )
        for key in drawn.keys:
            key.artists += tuple(dots) * (key.series == panel.series[number - first].name)
    add_mark(ax, ax.plot([], [], marker="o", color=INK, **style), "Observed")


def plot_width(picture: Picture, request: Request) -> Any:
    if picture.side != "both":
        raise ValueError("a one-sided band has no width")
    sheet, intervals = Sheet(picture.caption, picture.x, request), picture.intervals
    for panel in sheet.open(6.4, 4.2):
        scale_x(panel.ax, sheet.x, panel.is_blank)
        for series in panel.series:
            widths = series.of(intervals.upper - intervals.lower)[:, sheet.x.order]
            for name, width in zip(intervals.names, widths, strict=True):
                sheet.add_key(panel, series, name, sheet.draw(panel, sheet.x.places, width))
        suggest(panel.ax, "ylabel", "Width")
    for panel in sheet.panels:
        if panel.ax.get_autoscaley_on() and panel.ax.get_yscale() == "linear":
            panel.ax.set_ylim(0, None, auto=True)
    return sheet.close()
