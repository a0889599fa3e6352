"""What every picture needs of matplotlib, which is imported only when one is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from .._extras import require
from .dimensions import Dimension
from .style import INK, PLAIN_TEXT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.legend import Legend

_DIGIT_INCHES = 0.085


def new_axes(ax: Axes | None) -> Axes:
    return require("matplotlib.pyplot").subplots(layout="constrained")[1] if ax is None else ax


def plain_legend(
    ax: Axes, handles: Sequence[Any], labels: Sequence[object], **options: Any
) -> Legend:
    # The text is set afterwards, since a legend hides labels that start with an underscore.
    legend = ax.legend(handles, ["label"] * len(handles), edgecolor="none", **options)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=str(label), **PLAIN_TEXT)
    return legend


@dataclass
class Drawn:
    """What earlier calls put on some axes, so that later ones can tell it from the user's own."""

    series: list[Any] = field(default_factory=list)
    keys: list[Any] = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)
    rows: list[str] = field(default_factory=list)
    legend: Any = None
    users_legend: Any = None

    @classmethod
    def on(cls, ax: Axes) -> Drawn:
        drawn: Drawn | None = vars(ax).get("_drawband")
        if drawn is None or (drawn.series and not any(it in ax.lines for it in drawn.series)):
            drawn = vars(ax)["_drawband"] = cls()
        return drawn


def suggest(ax: Axes, part: str, text: str, *, shared: str | None = None) -> None:
    """Sets the "title", "xlabel" or "ylabel", unless the user has.

    Where an earlier call suggested another, it becomes `shared` if that is given.
    """
    titles, current = Drawn.on(ax).titles, getattr(ax, f"get_{part}")()
    if part == "title":
        current = current or ax.get_title("left") or ax.get_title("right")
    if part not in titles and not current:
        titles[part] = text
    elif shared is not None and titles.get(part) == current != text:
        titles[part] = shared
    else:
        return
    getattr(ax, f"set_{part}")(titles[part], **PLAIN_TEXT)


def scale_x(ax: Axes, dim: Dimension, is_blank: bool) -> None:
    """Titles the x axis and gives it ticks that suit `dim`. Axes in use keep their scale."""
    suggest(ax, "xlabel", dim.title or "Index")
    ticker = require("matplotlib.ticker")
    if dim.positions is None:
        slanted: Any = {"rotation": 30, "ha": "right"} if len("".join(dim.texts)) > 40 else {}
        ax.set_xticks(dim.places, dim.texts, **PLAIN_TEXT | slanted)
    elif not is_blank or ax.get_xscale() != "linear" or not ax.xaxis.isDefault_majloc:
        return
    elif dim.places.dtype.kind in "MO":
        dates, zone = require("matplotlib.dates"), getattr(dim.places[0], "tzinfo", None)
        ax.xaxis.set_major_locator(locator := dates.AutoDateLocator(zone))
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, zone))
    elif dim.doubles:
        ax.set_xscale("log", base=2)
        double_ticks(ax, dim.places)
    elif not dim.labelled:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    elif dim.is_called("time") and dim.places.dtype.kind in "iuf" and np.ptp(dim.places) % 12 == 0:
        ax.xaxis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 1.2, 2, 2.4, 4, 6, 10]))
    elif dim.is_called("dose") and len(dim) <= 8:
        ax.xaxis.set_major_locator(ticker.FixedLocator(dim.places))


def double_ticks(ax: Axes, steps: Any) -> None:
    """Ticks at the steps of a dilution series, written as a laboratory reports them."""
    ticker = require("matplotlib.ticker")
    ax.xaxis.set_major_locator(ticker.FixedLocator(steps := steps[:: 1 + len(steps) // 18]))
    ax.xaxis.set_major_formatter(lambda step, _: f"{step:.3g}" if step < 0.1 else f"{step:g}")
    widest = max(len(ax.xaxis.get_major_formatter()(step)) for step in steps)
    if len(steps) * widest * _DIGIT_INCHES > ax.bbox.width / ax.figure.dpi:
        ax.tick_params(axis="x", labelrotation=45)
    ax.xaxis.set_minor_locator(ticker.NullLocator())


def as_percent(axis: Any) -> None:
    if axis.isDefault_majfmt and axis.get_scale() == "linear":
        axis.set_major_formatter(lambda share, _: f"{round(100 * share, 8) + 0:g}%")


def mark_range(ax: Axes, limits: Sequence[float | None], *, upright: bool = False) -> list[Any]:
    """Draws the limits of a range, and shades it if it has two. Returns the lines."""
    line, span = (ax.axvline, ax.axvspan) if upright else (ax.axhline, ax.axhspan)
    given = [limit for limit in limits if limit is not None]
    if len(given) == 2:
        span(given[0], given[1], color="0.5", alpha=0.08, lw=0, zorder=0)
    return [line(limit, color=INK, linestyle=":", linewidth=1.2, zorder=1.5) for limit in given]
