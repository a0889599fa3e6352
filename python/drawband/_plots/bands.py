"""Bands over time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._types import Array, Side
from .axes import new_axes, plain_legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVES_SHOWN = 50


@dataclass
class Layer:
    """One level of one curve's band."""

    name: str
    lower: Array
    upper: Array


@dataclass
class Curve:
    center: Array
    layers: Sequence[Layer]
    """The widest first."""


@dataclass
class Picture:
    x: Array
    x_title: str
    title: str | None
    side: Side
    curves: Sequence[Curve]

    def axes(self, ax: Axes | None) -> tuple[Axes, Array, Array]:
        """The axes with their titles, x in order, and that order."""
        ax = new_axes(ax)
        if not ax.get_xlabel():
            ax.set_xlabel(self.x_title, parse_math=False, usetex=False)
        if self.title and not ax.get_title():
            ax.set_title(self.title, parse_math=False, usetex=False)
        order = np.argsort(self.x, kind="stable")
        return ax, self.x[order], order


def plot_band(
    picture: Picture,
    draws: Array | None,
    ax: Axes | None,
    target: tuple[float | None, float | None] | None,
) -> Axes:
    ax, x, order = picture.axes(ax)
    if draws is not None:
        shown = np.linspace(0, len(draws) - 1, min(len(draws), _CURVES_SHOWN), dtype=int)
        lines = draws[shown].reshape(-1, len(x))[:, order]
        ax.plot(x, lines.T, color="0.4", alpha=0.25, linewidth=0.5, zorder=1)
    for curve in picture.curves:
        # The line also takes the next colour of the axes, so bands drawn together differ.
        color = ax.plot(x, curve.center[order], linewidth=1.5, zorder=3)[0].get_color()
        for depth, layer in enumerate(curve.layers):
            alpha, lower, upper = (
                0.25 + 0.35 * depth / len(curve.layers),
                layer.lower[order],
                layer.upper[order],
            )
            if picture.side == "both":
                ax.fill_between(
                    x, lower, upper, color=color, alpha=alpha, lw=0, zorder=2, label=layer.name
                )
            else:
                limit = lower if picture.side == "lower" else upper
                ax.plot(x, limit, "--", color=color, alpha=min(1, alpha + 0.4), label=layer.name)
    limits = [limit for limit in target or () if limit is not None]
    for i, height in enumerate(limits):
        ax.axhline(height, color="0.15", linestyle=":", label=None if i else "target")
    if len(limits) == 2:
        ax.axhspan(limits[0], limits[1], color="tab:green", alpha=0.07, lw=0, zorder=0)
    plain_legend(ax, *ax.get_legend_handles_labels())
    return ax


def plot_width(picture: Picture, ax: Axes | None) -> Axes:
    if picture.side != "both":
        raise ValueError("a one-sided band has no width")
    ax, x, order = picture.axes(ax)
    for layer in (layer for curve in picture.curves for layer in curve.layers):
        ax.plot(x, (layer.upper - layer.lower)[order], label=layer.name)
    ax.set_ylabel("Width")
    ax.set_ylim(0, None, auto=True)
    plain_legend(ax, *ax.get_legend_handles_labels())
    return ax
