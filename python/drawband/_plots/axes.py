"""What every picture needs of matplotlib, which is imported only when one is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def new_axes(ax: Axes | None) -> Axes:
    return require("matplotlib.pyplot").subplots(layout="constrained")[1] if ax is None else ax


def plain_legend(ax: Axes, handles: Sequence[Any], labels: Sequence[object]) -> None:
    # The text is set afterwards, since a legend hides labels that start with an underscore.
    legend = ax.legend(handles, ["label"] * len(handles), edgecolor="none")
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=str(label), parse_math=False, usetex=False)
