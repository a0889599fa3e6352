"""Colours, dashes and markers. Series differ in all three, so that they survive a grey print."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart. Their yellow is too pale.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", "-.", (0, (1, 1)), (0, (7, 2)), (0, (3, 1, 1, 1, 1, 1)))
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK = "0.15"
# The options under which matplotlib leaves users' text alone.
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


class Style:
    """The caller's style arguments. Those that are left in `line` go to `Axes.plot`."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.matplotlib = require("matplotlib")
        line = require("matplotlib.cbook").normalize_kwargs(
            dict(given), require("matplotlib.lines").Line2D
        )
        self.titles = {it: line.pop(it) for it in ("title", "xlabel", "ylabel") if it in line}
        self.figsize, self.label = line.pop("figsize", None), line.pop("label", None)
        self.alpha, self.hatch = line.pop("alpha", None), line.pop("hatch", None)
        self.cmap = line.pop("cmap", "cividis")
        self.line: dict[str, Any] = line
        self._dashes: Any = "-"

    def draw(self, ax: Axes, x: Any, y: Any, number: int, **defaults: Any) -> Any:
        """Draws the line of a series, which is the `number`th on these axes."""
        options: dict[str, Any] = {"linestyle": DASHES[number % len(DASHES)]} | defaults
        for name, value in self.line.items():
            is_one = not isinstance(value, list) or name in ("dashes", "markevery", "path_effects")
            is_one |= name == "color" and self.matplotlib.colors.is_color_like(value)
            options[name] = value if is_one else value[number % len(value)]
        (line,) = ax.plot(x, y, **options)
        stock = self.matplotlib.rcParamsDefault["axes.prop_cycle"].by_key()["color"]
        if "color" not in options and line.get_color() in stock:
            # A cycle that the user chose is kept. The stock one sets red beside green.
            line.set_color(PALETTE[stock.index(line.get_color()) % len(PALETTE)])
        self._dashes = options["linestyle"]
        return line

    @property
    def dashes(self) -> Any:
        """Those of the last line. A line itself reports every custom pattern as "--"."""
        return self._dashes if self._dashes not in ("none", "None", "") else "-"


def marker(number: int) -> str:
    return MARKERS[number % len(MARKERS)]
