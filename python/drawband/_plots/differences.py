"""Differences among regimens."""

from __future__ import annotations

from typing import Any

from .dimensions import Caption
from .forest import Intervals, draw_forest
from .legend import add_mark
from .sheet import Panel, Request, Sheet
from .style import INK


def plot_differences(caption: Caption, along: int, intervals: Intervals, request: Request) -> Any:
    def mark(panel: Panel) -> None:
        ax = panel.ax
        ax.axvline(0, color=INK, linewidth=0.8, zorder=1.5)
        for words, face in (("Best, or tied with it", INK), ("Worse than the best", "white")):
            add_mark(ax, ax.plot([], [], "o", color=INK, markerfacecolor=face, ms=5.5), words)

    return draw_forest(Sheet(caption, along, request), intervals, mark)
