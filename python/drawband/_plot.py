"""Pictures. Users' text is never read as markup."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from . import _report
from ._extras import require
from ._input import as_floats
from ._types import Array, Shape

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from ._band import Band
    from ._probability import ProbabilityEstimate

_CURVES_SHOWN = 50


def _axes(ax: Axes | None) -> Axes:
    return require("matplotlib.pyplot").subplots(layout="constrained")[1] if ax is None else ax


def _time_axes(band: Band, ax: Axes | None) -> tuple[Axes, Array, Array]:
    """The axes, the times in order, and that order."""
    if not band.shape:
        raise ValueError("this band is of a single value, so there is no curve to plot")
    ax = _axes(ax)
    if not ax.get_xlabel():
        ax.set_xlabel("Index" if band.times is None else "Time")
    if band.label and not ax.get_title():
        ax.set_title(band.label, parse_math=False, usetex=False)
    times = np.arange(band.shape[-1]) if band.times is None else band.times
    order = np.argsort(times, kind="stable")
    return ax, times[order], order


def _layers(band: Band, series: Shape, order: Array) -> Iterator[tuple[str, Array, Array]]:
    """The name and limits of each level of one curve, the widest first."""
    levels, pairs = np.ravel(band.level), band._pairs()
    for i in np.argsort(-levels):
        name = band._name(_report.percent(levels[i])) + (f" {list(series)}" if series else "")
        lower, upper = pairs[i][(slice(None), *series)][:, order].astype(float)
        yield name, lower, upper


def plot_band(
    band: Band,
    curves: Array | None,
    ax: Axes | None,
    target: tuple[float | None, float | None] | None,
) -> Axes:
    ax, times, order = _time_axes(band, ax)
    if curves is not None:
        shown = np.linspace(0, len(curves) - 1, min(len(curves), _CURVES_SHOWN), dtype=int)
        lines = curves[shown].reshape(-1, len(times))[:, order]
        ax.plot(times, lines.T, color="0.4", alpha=0.25, linewidth=0.5, zorder=1)
    for series in np.ndindex(band.shape[:-1]):
        center = (
            np.full(len(times), np.nan)
            if band.center is None
            else np.asarray(band.center)[series][order]
        )
        # The line also takes the next colour of the axes, so bands drawn together differ.
        color = ax.plot(times, center, linewidth=1.5, zorder=3)[0].get_color()
        for depth, (name, lower, upper) in enumerate(_layers(band, series, order)):
            alpha = 0.25 + 0.35 * depth / np.size(band.level)
            if band.side == "both":
                ax.fill_between(
                    times, lower, upper, color=color, alpha=alpha, lw=0, zorder=2, label=name
                )
            else:
                limit = lower if band.side == "lower" else upper
                ax.plot(times, limit, "--", color=color, alpha=min(1, alpha + 0.4), label=name)
    limits = [limit for limit in target or () if limit is not None]
    for i, height in enumerate(limits):
        ax.axhline(height, color="0.15", linestyle=":", label=None if i else "target")
    if len(limits) == 2:
        ax.axhspan(limits[0], limits[1], color="tab:green", alpha=0.07, lw=0, zorder=0)
    ax.legend(edgecolor="none")
    return ax


def plot_width(band: Band, ax: Axes | None) -> Axes:
    if band.side != "both":
        raise ValueError("a one-sided band has no width")
    ax, times, order = _time_axes(band, ax)
    for series in np.ndindex(band.shape[:-1]):
        for name, lower, upper in _layers(band, series, order):
            ax.plot(times, upper - lower, label=name)
    ax.set_ylabel("Width")
    ax.set_ylim(0, None, auto=True)
    ax.legend(edgecolor="none")
    return ax


def plot_attainment(
    result: ProbabilityEstimate,
    x: ArrayLike | None,
    ax: Axes | None,
    level: float,
    labels: Sequence[str] | None,
) -> Axes:
    shape = np.shape(result.estimate)
    if len(shape) not in (1, 2):
        raise ValueError(f"a plot needs a result with one or two axes, not of shape {shape}")
    doses = _varying_limit(result, shape) if x is None else as_floats(x, "x").ravel()
    lines = np.reshape([result.estimate, *result.interval(level)], (3, shape[0], -1))
    if len(doses) != shape[0] or (labels is not None and len(labels) != lines.shape[2]):
        raise ValueError(f"x runs along the first axis and labels along the second, of {shape}")
    ax, order = _axes(ax), np.argsort(doses, kind="stable")
    doses, handles = doses[order], []
    for estimate, low, high in lines[:, order].transpose(2, 0, 1):
        handles += ax.plot(doses, estimate, marker="o", markersize=4)
        ax.fill_between(doses, low, high, color=handles[-1].get_color(), alpha=0.25, lw=0)
    if len(doses) > 2 and doses[0] > 0 and np.allclose(doses[1:] / doses[:-1], 2, rtol=0.1):
        ax.set_xscale("log", base=2)
        ax.set_xticks(doses, [f"{dose:g}" for dose in doses])
    ax.set_ylim(-0.02, 1.02)
    ax.set_ylabel(f"Probability, with {_report.percent(level)} interval")
    if labels is not None:
        # Set afterwards, since a legend hides labels that start with an underscore.
        legend = ax.legend(handles, ["label"] * len(handles), edgecolor="none")
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set(text=str(label), parse_math=False, usetex=False)
    return ax


def _varying_limit(result: ProbabilityEstimate, shape: Shape) -> Array:
    for limit in (result.lower, result.upper):
        varies = isinstance(limit, np.ndarray) and len(limit) == limit.size == shape[0]
        if varies and np.ndim(np.asarray(limit)) == len(shape) and result.event == "{}":
            return np.ravel(np.asarray(limit, float))
    return np.arange(shape[0], dtype=float)
