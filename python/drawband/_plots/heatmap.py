"""Probabilities over two dimensions, such as dose by interval."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._extras import require
from .._types import Array
from .axes import suggest
from .sheet import Sheet
from .style import PLAIN_TEXT

_MOST_NUMBERS, _MOST_TICKS = 200, 15


def draw_heatmap(sheet: Sheet, estimate: Array, goal: float | None) -> Any:
    """Each cell shows its number, and those that reach the `goal` are framed."""
    if len(sheet.hues) != 1:
        raise ValueError("a heat map needs a result with two axes or more")
    across, down = sheet.x, sheet.hues[0]
    width, height = min(3 + 0.55 * len(across), 12), min(1.6 + 0.45 * len(down), 9)
    for panel in sheet.open(max(width, 5) * (1 + 0.3 * (estimate.ndim > 2)), max(height, 3.6)):
        ax = panel.ax
        cells = np.array([series.of(estimate) for series in panel.series])
        cells = cells[down.order][:, across.order]
        image = ax.imshow(
            cells, sheet.style.cmap, vmin=0, vmax=1, origin="lower", aspect="auto",
            alpha=sheet.style.alpha,
        )  # fmt: skip
        for axis, part, dim in ((ax.xaxis, "xlabel", across), (ax.yaxis, "ylabel", down)):
            ticks = range(0, len(dim), 1 + len(dim) // _MOST_TICKS)
            axis.set_ticks(ticks, [dim.texts[dim.order[at]] for at in ticks], **PLAIN_TEXT)
            suggest(ax, part, dim.title or "Index")
        for (row, column), value in np.ndenumerate(cells):
            _annotate(ax, image, (column, row), value, goal, cells.size <= _MOST_NUMBERS)
    bar = ax.figure.colorbar(image, ax=[panel.ax for panel in sheet.panels])
    note = "" if goal is None else f"\n(framed: at least {100 * goal:g}%)"
    bar.set_label(sheet.caption.quantity + note, **PLAIN_TEXT)
    bar.formatter = require("matplotlib.ticker").PercentFormatter(1)
    return sheet.close()


def _annotate(
    ax: Any, image: Any, at: tuple[int, int], value: float, goal: float | None, numbered: bool
) -> None:
    red, green, blue, _ = image.cmap(value)
    ink = "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"
    reached = goal is not None and value >= goal
    if numbered and not np.isnan(value):
        percent = round(100 * value)
        # 89.6% must not print as the 90% that it misses.
        misleads = goal is not None and (percent / 100 >= goal) != reached
        words = f"{np.floor(1000 * value) / 10:g}%" if misleads else f"{percent}%"
        weight = "bold" if reached else "normal"
        ax.text(
            *at,
            words,
            ha="center",
            va="center",
            size="small",
            color=ink,
            weight=weight,
            **PLAIN_TEXT,
        )
    if reached:
        corner, rectangle = np.subtract(at, 0.45), require("matplotlib.patches").Rectangle
        ax.add_patch(rectangle(corner, 0.9, 0.9, fill=False, edgecolor=ink, linewidth=1.2))
