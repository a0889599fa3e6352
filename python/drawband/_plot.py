"""Pictures of bands. Importing this module imports matplotlib."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from . import _report
from ._types import Array

try:
    from matplotlib.axes import Axes
except ImportError as error:
    raise ImportError('plotting needs matplotlib: pip install "matplotlib>=3.9"') from error

if TYPE_CHECKING:
    from ._band import Band

_CURVES_SHOWN = 50


def new_axes() -> Axes:
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]


def plot_band(band: Band, curves: Array | None, ax: Axes | None) -> Axes:
    if not band.shape:
        raise ValueError("this band is of a single value, so there is no curve to plot")
    ax = new_axes() if ax is None else ax
    times = np.arange(band.shape[-1]) if band.times is None else band.times
    order = np.argsort(times, kind="stable")
    times = times[order]
    if curves is not None:
        shown = np.linspace(0, len(curves) - 1, min(len(curves), _CURVES_SHOWN), dtype=int)
        lines = curves[shown].reshape(-1, len(times))[:, order]
        ax.plot(times, lines.T, color="0.4", alpha=0.25, linewidth=0.5, zorder=1)

    levels, pairs = np.ravel(band.level), band._pairs()[..., order].astype(float)
    for series in np.ndindex(band.shape[:-1]):
        center = np.full(len(times), np.nan) if band.center is None else band.center[series][order]
        # The line also takes the next colour of the axes, so bands drawn together differ.
        (line,) = ax.plot(times, center, linewidth=1.5, zorder=3)
        for depth, i in enumerate(np.argsort(-levels)):
            name = f"{_report.percent(levels[i])} {band.kind}"
            lower, upper = pairs[i][(slice(None), *series)]
            ax.fill_between(
                times,
                lower,
                upper,
                color=line.get_color(),
                alpha=0.25 + 0.35 * depth / len(levels),
                linewidth=0,
                zorder=2,
                label=f"{name} {list(series)}" if series else name,
            )
    if not ax.get_xlabel():
        ax.set_xlabel("Index" if band.times is None else "Time")
    if band.label and not ax.get_title():
        ax.set_title(band.label, parse_math=False, usetex=False)
    ax.legend(frameon=False)
    return ax
