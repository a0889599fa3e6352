"""Probabilities against dose, MIC or category."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._inputs.arguments import require_option
from .._inputs.containers import is_bare, read
from .._inputs.convert import as_floats
from .._inputs.labels import text
from .._types import Array
from .axes import Drawn, as_percent, double_ticks, mark_range, scale_x, suggest
from .dimensions import Caption, Dimension
from .forest import Intervals, draw_forest
from .heatmap import draw_heatmap
from .legend import add_mark
from .sheet import Panel, Request, Sheet
from .style import marker

_MOST_MARKERS = 25


@dataclass
class Histogram:
    """How common each MIC is."""

    places: Array
    shares: Array

    @classmethod
    def of(cls, frequencies: Any, dim: Dimension) -> Histogram:
        """Labelled frequencies lie at their own labels, which may go beyond those of `dim`."""
        given, keys = read(frequencies), None
        if isinstance(frequencies, Mapping):
            keys, frequencies = np.array(list(frequencies)), list(frequencies.values())
        elif given and len(given.shape) == 1 and not is_bare(given.labels, given.labels.dims[0]):
            keys = given.labels.keys(given.labels.dims[0]).get(given.labels.dims[0])
        counts = as_floats(frequencies, "frequencies")
        if counts.ndim != 1 or (keys is None and len(counts) != len(dim)):
            raise ValueError(f"frequencies has shape {counts.shape}, but x has {len(dim)} values")
        if not (np.all(counts >= 0) and 0 < counts.sum() < np.inf):
            raise ValueError("frequencies must be finite, at least 0, and not all 0")
        if keys is None:
            keys, counts = dim.places, counts[dim.order]
        elif dim.positions is None and set(map(text, keys)) <= set(dim.texts):
            keys = np.array([dim.texts.index(text(key)) for key in keys])
        elif dim.positions is None or keys.dtype.kind not in "iuf":
            raise ValueError(f"the labels of frequencies are not values of {dim.name!r}")
        order = np.argsort(keys)
        return cls(keys[order], counts[order] / counts.sum())

    def draw(self, panel: Panel, dim: Dimension) -> None:
        ax, is_log = panel.ax, panel.ax.get_xscale() == "log"
        if is_log:
            left, width = self.places / 1.3, self.places * (1.3 - 1 / 1.3)
        else:
            half = 0.38 * np.min(np.diff(self.places)) if len(self.places) > 1 else 0.38
            left, width = self.places - half, np.full(len(self.places), 2 * half)
        bars = ax.bar(left, self.shares, width, align="edge", fc="0.85", ec="0.6", lw=0.6, zorder=0)
        add_mark(ax, bars.patches, "Share of isolates" if dim.doubles else "Frequency")
        if is_log and panel.is_blank and dim.doubles:
            new = np.abs(np.log2(self.places[:, None] / dim.places)).min(axis=1) > 0.3
            double_ticks(ax, np.union1d(dim.places, self.places[new]))


def plot_attainment(
    caption: Caption,
    x: int,
    intervals: Intervals,
    request: Request,
    goal: float | None,
    frequencies: Any,
) -> Any:
    require_option("kind", request.kind, ("auto", "line", "forest", "heatmap"))
    if goal is not None and not 0 <= goal <= 1:
        raise ValueError(f"goal must be between 0 and 1, not {goal}; for 90% pass 0.9")
    sheet = Sheet(caption, x, request)
    histogram = None if frequencies is None else Histogram.of(frequencies, sheet.x)
    if histogram and request.kind in ("forest", "heatmap"):
        raise ValueError('frequencies can only be drawn under lines; pass kind="line"')
    if request.kind == "heatmap":
        return draw_heatmap(sheet, intervals.center, goal)

    def mark(panel: Panel, upright: bool = True) -> None:
        ax = panel.ax
        if goal is not None:
            add_mark(ax, mark_range(ax, [goal], upright=upright), f"{100 * goal:g}% goal")
        as_percent(ax.xaxis if upright else ax.yaxis)

    is_category = sheet.x.positions is None and not histogram
    if request.kind == "forest" or (request.kind == "auto" and is_category):
        sheet.caption.quantity += f", with {intervals.names[0]}"
        intervals.names = [""]
        return draw_forest(sheet, intervals, mark)
    for panel in sheet.open(6.4, 4.2):
        scale_x(panel.ax, sheet.x, panel.is_blank)
        _draw_lines(sheet, panel, intervals)
        if histogram:
            histogram.draw(panel, sheet.x)
        mark(panel, upright=False)
        if panel.is_blank and panel.ax.get_autoscaley_on() and panel.ax.get_yscale() == "linear":
            panel.ax.set_ylim(-0.02 * (not histogram), 1.02)
        suggest(panel.ax, "ylabel", f"{caption.quantity}\n(shaded: {intervals.names[0]})")
    return sheet.close()


def _draw_lines(sheet: Sheet, panel: Panel, intervals: Intervals) -> None:
    x, ax = sheet.x.places, panel.ax
    for series in panel.series:
        estimate, low, high = (
            series.of(it)[sheet.x.order]
            for it in (intervals.center, intervals.lower[0], intervals.upper[0])
        )
        shape, every = marker(len(Drawn.on(ax).series)), 1 + len(x) // _MOST_MARKERS
        line = sheet.draw(panel, x, estimate, marker=shape, markersize=4.5, markevery=every)
        alpha = 0.22 if sheet.style.alpha is None else sheet.style.alpha
        area = ax.fill_between(x, low, high, color=line.get_color(), alpha=alpha, linewidth=0)
        if len(x) == 1:
            area.set_linewidth(4)
        sheet.add_key(panel, series, "", line)
