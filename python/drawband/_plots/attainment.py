"""Probabilities against dose or MIC."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._types import Array
from .axes import new_axes, plain_legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_attainment(
    x: Array, lines: Array, y_title: str, labels: Sequence[object] | None, ax: Axes | None
) -> Axes:
    """`lines` is the estimate and the two ends of its interval, by x, by line."""
    ax, order = new_axes(ax), np.argsort(x, kind="stable")
    x, handles = x[order], []
    for estimate, low, high in lines[:, order].transpose(2, 0, 1):
        handles += ax.plot(x, estimate, marker="o", markersize=4)
        ax.fill_between(x, low, high, color=handles[-1].get_color(), alpha=0.25, lw=0)
    if len(x) > 2 and x[0] > 0 and np.allclose(x[1:] / x[:-1], 2, rtol=0.1):
        ax.set_xscale("log", base=2)
        ax.set_xticks(x, [f"{dose:g}" for dose in x])
    ax.set_ylim(-0.02, 1.02)
    ax.set_ylabel(y_title)
    if labels is not None:
        plain_legend(ax, handles, labels)
    return ax
