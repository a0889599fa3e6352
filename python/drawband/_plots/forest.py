"""Intervals for categories, one on each row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._extras import require
from .._types import Array
from .axes import Drawn, suggest
from .sheet import Panel, Series, Sheet
from .style import PLAIN_TEXT, marker


@dataclass
class Intervals:
    """Limits with a leading axis of levels, the widest first, and then the result's axes."""

    names: Sequence[str]
    lower: Array
    upper: Array
    center: Array
    """NaN where there is none."""
    hollow: Array | None = None
    """Which markers are left open."""


def draw_forest(sheet: Sheet, intervals: Intervals, decorate: Callable[[Panel], None]) -> Any:
    """Draws the rows, has `decorate` add marks to each panel, and closes the sheet."""
    count = int(np.prod([len(dim) for dim in sheet.hues]))
    rows = len(sheet.x) * (0.2 + 0.14 * count)
    for panel in sheet.open(6.4, min(1.5 + rows, 40)):
        ax, drawn = panel.ax, Drawn.on(panel.ax)
        names = [sheet.x.texts[at] for at in sheet.x.order]
        if not drawn.series or len(set(names)) < len(names):
            drawn.rows, heights = names, np.arange(len(names))
        else:
            drawn.rows += [name for name in names if name not in drawn.rows]
            heights = np.array([drawn.rows.index(name) for name in names])
        # A later call goes under the earlier ones, which cannot move to make room.
        start = 0.45 - 0.45 / (1 + len(drawn.series)) if drawn.series else -0.3 + 0.3 / count
        step = (0.45 - start if drawn.series else 0.6) / count
        for at, series in enumerate(panel.series):
            _draw_rows(sheet, panel, series, intervals, heights + start + at * step)
        ax.set_yticks(range(len(drawn.rows)), drawn.rows, **PLAIN_TEXT)
        ax.set_ylim(len(drawn.rows) - 0.5, -0.5)
        ax.tick_params(axis="y", length=0)
        if len(drawn.series) > 1:
            ax.set_yticks(np.arange(1, len(drawn.rows)) - 0.5, minor=True)
            ax.tick_params(axis="y", which="minor", length=0)
            ax.grid(axis="y", which="minor", color="0.88")
        suggest(ax, "ylabel", sheet.x.title or "")
        suggest(ax, "xlabel", sheet.caption.quantity)
        decorate(panel)
        _reach_the_edges(ax)
    return sheet.close(outside=True)


def _draw_rows(
    sheet: Sheet, panel: Panel, series: Series, intervals: Intervals, heights: Array
) -> None:
    ax, order = panel.ax, sheet.x.order
    center, shape = series.of(intervals.center)[order], marker(len(Drawn.on(ax).series))
    points = sheet.draw(panel, center, heights, linestyle="none", marker=shape, ms=5.5, zorder=3)
    color, lines = points.get_color(), require("matplotlib.lines")
    if intervals.hollow is not None:
        hollow = series.of(intervals.hollow)[order]
        style = {"marker": points.get_marker(), "ms": points.get_markersize(), "color": color}
        ax.plot(center[hollow], heights[hollow], ls="none", mfc="white", zorder=4, **style)
    for depth, name in enumerate(intervals.names):
        ends = [series.of(it[depth])[order] for it in (intervals.lower, intervals.upper)]
        width = sheet.style.line.get("linewidth", 1.4) + 2 * depth
        gaps = np.full(len(heights), np.nan)
        x, y = np.stack([*ends, gaps], 1).ravel(), heights.repeat(3)
        caps = {"marker": "|", "markersize": 6} if depth == 0 else {}
        bars = lines.Line2D(x, y, color=color, lw=width, alpha=sheet.style.alpha, **caps)
        bars.set(solid_capstyle="butt", gid="interval")
        ax.add_line(bars)
        has_points = [points] * bool(np.isfinite(center).any())
        sheet.add_key(panel, series, name, bars, *has_points)
    ax.autoscale_view()


def _reach_the_edges(ax: Any) -> None:
    """A one-sided interval runs off the plot."""
    bars = [line for line in ax.lines if line.get_gid() == "interval"]
    if any(np.isinf(line.get_xdata()).any() for line in bars):
        left, right = ax.set_xlim(ax.get_xlim())
        for line in bars:
            x = np.asarray(line.get_xdata())
            line.set_xdata(np.where(np.isinf(x), np.clip(x, left, right), x))
