"""The picture of a visual predictive check."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._extras import require
from .._types import Array
from .style import PALETTE, PLAIN_TEXT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_OUTER, _CENTRAL = PALETTE[:2]
_PANELS_ACROSS = 3
_MOST_PANELS = 36
_SHARES = {"lloq": "Under LLOQ", "uloq": "Over ULOQ"}


class Series(NamedTuple):
    """One percentile or share, in each bin of a stratum."""

    name: str
    observed: Array
    lower: Array
    median: Array
    upper: Array
    envelope_lower: Array
    envelope_upper: Array


class Panel(NamedTuple):
    title: str
    time: Array
    edges: tuple[Array, Array]
    percentiles: list[Series]
    shares: list[Series]
    points: tuple[Array, Array]


class Picture(NamedTuple):
    panels: list[Panel]
    central: int
    """Which percentile is nearest the median."""
    band: str
    envelope: bool
    limits: tuple[float, ...]
    x: str
    y: str
    log: bool


def plot_vpc(picture: Picture, given: Any) -> Figure:
    pairs = _new_axes(picture) if given is None else _paired(picture, given)
    legend: dict[str, Any] = {}
    for panel, (ax, below) in zip(picture.panels, pairs, strict=True):
        _draw_percentiles(ax, panel, picture, legend)
        if below is not None:
            _draw_shares(below, panel, picture)
        if panel.title and not ax.get_title():
            ax.set_title(panel.title, fontsize="medium", **PLAIN_TEXT)
    for ax, below in pairs:
        last = below or ax
        if not last.get_xlabel():
            last.set_xlabel(picture.x)
        if not ax.get_ylabel() and (given is not None or ax.get_subplotspec().is_first_col()):
            ax.set_ylabel(picture.y, **PLAIN_TEXT)
    figure: Figure = pairs[0][0].figure
    style: dict[str, Any] = {"frameon": False, "fontsize": "small"}
    if given is None:
        columns = 2 if len(pairs) == 1 else 3
        figure.legend(legend.values(), legend, loc="outside lower center", ncols=columns, **style)
    else:
        pairs[0][0].legend(legend.values(), legend, **style)
    return figure


def _new_axes(picture: Picture) -> list[tuple[Any, Any]]:
    count, has_shares = len(picture.panels), bool(picture.panels[0].shares)
    if count > _MOST_PANELS:
        raise ValueError(f"{count:,} strata are too many for one figure; check a few at a time")
    across = 2 if count == 4 else min(count, _PANELS_ACROSS)
    down, heights = math.ceil(count / across), [3, 1][: 1 + has_shares]
    size = (max(7.2, 2.4 + 3.6 * across), 1.2 + 1.05 * sum(heights) * down)
    figure = require("matplotlib.pyplot").figure(figsize=size, layout="constrained")
    grid = figure.add_gridspec(down * len(heights), across, height_ratios=heights * down)
    pairs: list[tuple[Any, Any]] = []
    for place in range(count):
        row, column = len(heights) * (place // across), place % across
        first, first_below = pairs[0] if pairs else (None, None)
        ax, below = figure.add_subplot(grid[row, column], sharex=first, sharey=first), None
        if has_shares:
            below = figure.add_subplot(grid[row + 1, column], sharex=ax, sharey=first_below)
            below.tick_params(labelleft=not column)
        ax.tick_params(labelbottom=not has_shares, labelleft=not column)
        pairs.append((ax, below))
    return pairs


def _paired(picture: Picture, given: Any) -> list[tuple[Any, Any]]:
    axes, count = list(np.ravel(given)), len(picture.panels)
    if len(axes) != count and not (picture.panels[0].shares and len(axes) == 2 * count):
        raise ValueError(
            f"there are {count} strata but {len(axes)} axes; pass one for each, and then as many "
            "again for any censored shares"
        )
    return list(zip(axes, axes[count:] or [None] * count, strict=False))


def _draw_percentiles(ax: Axes, panel: Panel, picture: Picture, legend: dict[str, Any]) -> None:
    others = [it.name for at, it in enumerate(panel.percentiles) if at != picture.central]
    names = {True: panel.percentiles[picture.central].name, False: ", ".join(others)}
    if len(panel.points[0]):
        # Many points are made faint and small, so that they do not hide the bands.
        faint = float(np.clip(12 / math.sqrt(len(panel.points[0])), 0.15, 0.7))
        style: dict[str, Any] = {
            "color": "0.35",
            "markersize": 1.5 + 2.5 * faint,
            "markeredgewidth": 0,
        }
        (legend["Observations"],) = ax.plot(*panel.points, "o", alpha=faint, zorder=2, **style)
    if picture.log:
        ax.set_yscale("log")
    for at, series in enumerate(panel.percentiles):
        is_central = at == picture.central
        band, line = _draw(
            ax,
            panel,
            series,
            picture.envelope,
            _CENTRAL if is_central else _OUTER,
            "-" if is_central else "--",
        )
        legend[f"Observed percentile: {names[is_central]}"] = line
        legend[f"Simulated {names[is_central]}: median and {picture.band}"] = band
    for limit in picture.limits:
        legend["Limit of quantification"] = ax.axhline(
            limit, color="0.3", linestyle=":", linewidth=1
        )


def _draw_shares(ax: Axes, panel: Panel, picture: Picture) -> None:
    for series, dashes in zip(panel.shares, ("-", "--"), strict=False):
        _draw(ax, panel, series, picture.envelope, _OUTER, dashes)[1].set_label(
            _SHARES[series.name]
        )
    ax.yaxis.set_major_formatter(require("matplotlib.ticker").PercentFormatter(1, 0))
    spec = ax.get_subplotspec()
    if not ax.get_ylabel() and (spec is None or spec.is_first_col()):
        ax.set_ylabel("Censored" if panel.shares[1:] else _SHARES[panel.shares[0].name])
    if panel.shares[1:]:
        ax.legend(frameon=False, fontsize="x-small")


def _draw(
    ax: Axes, panel: Panel, series: Series, envelope: bool, color: str, dashes: str
) -> tuple[Any, Any]:
    """Returns the artists of the simulations, and the line of the observations."""
    lower, upper = (
        (series.envelope_lower, series.envelope_upper) if envelope else (series.lower, series.upper)
    )
    # An envelope has no limit where it meets censored values, so the band's is shown there.
    lower = np.where(np.isfinite(lower), lower, series.lower)
    upper = np.where(np.isfinite(upper), upper, series.upper)
    time, median = panel.time, series.median
    if len(time) == 1:
        # One bin has no neighbour to join, so it spans its edges.
        ends = np.concatenate(panel.edges)
        time = (
            ends if np.isfinite(ends).all() and ends[0] < ends[1] else time + np.array([-0.5, 0.5])
        )
        lower, upper, median = (it.repeat(2) for it in (lower, upper, median))
    band = ax.fill_between(time, lower, upper, color=color, alpha=0.25, linewidth=0, zorder=1)
    (middle,) = ax.plot(time, median, color=color, linewidth=1, zorder=3)
    (line,) = ax.plot(
        panel.time,
        series.observed,
        color="black",
        linestyle=dashes,
        linewidth=1.4,
        marker="o",
        markersize=3,
        zorder=4,
    )
    return (band, middle), line
