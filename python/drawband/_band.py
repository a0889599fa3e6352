"""A band around a curve, and the questions it answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core, _report
from ._draws import Draws
from ._input import as_real, shaped
from ._labels import Labelled, Labels, to_frame
from ._stored import Record, plain
from ._target import Target
from ._types import Array, Axis, NanPolicy, Shape, Side, Source, Value

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

_MEANINGS = {
    "bootstrap": ("confidence band", "bootstrap"),
    "posterior": ("credible band", "posterior"),
    None: ("band", "drawn"),
}


class Band(Record):
    """Lower and upper limits around a curve.

    With several levels, whatever depends on the level has a leading level axis.
    """

    kind: Literal["pointwise", "simultaneous", "prediction"]
    method: str
    side: Side
    log: bool
    level: Value
    lower = Labelled()
    upper = Labelled()
    center = Labelled()
    """The reference curve. A pointwise band has None unless one was asked for."""
    n: Value
    """The number of draws used. A pointwise band that omits NaN has one for each time."""
    n_omitted: Value
    times: Array | None
    source: Source | None
    label: str | None
    labels: Labels | None = None
    ranks: tuple[Value, Value] | None
    """Pointwise and "rank": where the limits are among the sorted draws, counted from 1."""
    critical_value: Value
    """Simultaneous: the multiple of the scale on each side of the center."""
    max_deviations: Array | None
    """Simultaneous: the largest scaled deviation of each curve that was used."""
    scale = Labelled()
    """Simultaneous: the scale, which is 0 where every draw equals the center."""

    @property
    def shape(self) -> Shape:
        """The shape of one curve."""
        return np.shape(self.lower)[np.ndim(self.level) :]

    @property
    def title(self) -> str:
        """The level, kind and subject of the band in a few words."""
        subject = f" for {self.label}" if self.label else ""
        noun = "band" if self.kind == "prediction" else _MEANINGS[self.source][0]
        return f"{self._name(self._percents())} {noun}{subject}"

    @property
    def interpretation(self) -> str:
        """What the band does and does not say."""
        share, origin = self._percents(), _MEANINGS[self.source][1]
        part = {"both": "central", "lower": "highest", "upper": "lowest"}[self.side]
        if self.kind == "prediction":
            return (
                f"{self.title}. At each time taken alone it holds the {part} {share} of "
                "individuals, pooled over all draws. It is not the uncertainty of a population "
                "summary."
            )
        if self.kind == "pointwise":
            return (
                f"{self.title}. At each time taken alone it holds the {part} {share} of the "
                f"{origin} values. It does not cover the whole curve at that level."
            )
        return (
            f"{self.title}. It holds at least {share} of the {origin} curves at every time on "
            "the grid at once. It says nothing about times between grid points."
        )

    def contains(self, curve: ArrayLike) -> Value:
        """Whether one curve is inside the band at every time, limits included.

        >>> import drawband as db
        >>> band = db.pointwise_band([[4, 1], [5, 2], [7, 3], [8, 4]], 0.5)
        >>> band.contains([7, 2]), band.contains([7, 4])
        (True, False)
        """
        arranged = self.labels and self.labels.arrange(curve, len(self.shape))
        values = as_real(arranged[0] if arranged else curve, "curve")
        if values.shape != self.shape:
            raise ValueError(
                f"curve has shape {values.shape}, but the band has shape {self.shape}; "
                "for many curves use coverage"
            )
        return self.coverage(values[np.newaxis]) == 1

    def coverage(
        self, curves: ArrayLike, *, axis: Axis = 0, nan_policy: NanPolicy = "raise"
    ) -> Value:
        """The share of `curves` that are inside the band at every time.

        >>> import drawband as db
        >>> curves = [[4, 1], [5, 4], [7, 3], [8, 2]]
        >>> db.pointwise_band(curves, 0.5).coverage(curves)
        0.5
        """
        draws = self._matching(curves, axis)
        shares = [
            _share_within(draws, Target(lower, upper, "both"), nan_policy)
            for lower, upper in self._pairs()
        ]
        return shaped(np.array(shares), np.shape(self.level))

    def within(self, lower: ArrayLike | None = None, upper: ArrayLike | None = None) -> Value:
        """Whether the whole band is inside a range, whose limits may vary with time.

        >>> import drawband as db
        >>> band = db.pointwise_band([[4, 1], [5, 2], [7, 3], [8, 4]], 0.5)
        >>> band.within(1, 7), band.within(lower=[4, 2])
        (True, False)
        """
        target = Target(lower, upper, "both")
        if target.result_shape(self.shape, "the band") != self.shape:
            raise ValueError(f"limits of shape {target.shape} do not fit a band of {self.shape}")
        inside = [_share_within(Draws(pair, 0), target, "raise") == 1 for pair in self._pairs()]
        return shaped(np.array(inside), np.shape(self.level))

    def plot(
        self,
        curves: ArrayLike | None = None,
        ax: Axes | None = None,
        *,
        target: tuple[float | None, float | None] | None = None,
    ) -> Axes:
        """Draw the band with matplotlib and return the axes. Several levels make a fan chart.

        Args:
            curves: Draws to show behind the band, one on each row. Of many, 50 evenly spaced
                ones are drawn.
            ax: The axes to draw on. By default they are new.
            target: The lower and upper limits of a range to mark. Either may be None.
        """
        from ._plot import plot_band

        shown = (
            None if curves is None else self._matching(curves, 0).values.reshape(-1, *self.shape)
        )
        return plot_band(self, shown, ax, target)

    def plot_width(self, ax: Axes | None = None) -> Axes:
        """Draw the width of the band over time, where spikes stand out, and return the axes."""
        from ._plot import plot_width

        return plot_width(self, ax)

    def to_dict(self) -> dict[str, Any]:
        """The band as numbers, text and lists."""
        fields = self._state() | {"interpretation": self.interpretation}
        return {name: plain(value) for name, value in fields.items() if name != "labels"}

    def to_frame(self, backend: str = "pandas") -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table, one row for each level and time."""
        shape = np.shape(self.lower)
        columns = {"center": self.center, "lower": self.lower, "upper": self.upper}
        named = {} if self.times is None else {len(shape) - 1: ("time", self.times)}
        if np.ndim(self.level):
            named[0] = ("level", self.level)
        else:
            columns = {"level": self.level} | columns
        return to_frame(columns, shape, self.labels, named, backend)

    def _matching(self, curves: ArrayLike, axis: Axis) -> Draws:
        if self.labels and (arranged := self.labels.arrange(curves, len(self.shape))):
            curves, axis = arranged
        draws = Draws(curves, axis, "curves")
        if draws.shape != self.shape:
            raise ValueError(
                f"each curve has shape {draws.shape}, but the band has shape {self.shape}"
            )
        return draws

    def _pairs(self) -> Array:
        """The lower and upper limits of each level."""
        both = np.reshape([self.lower, self.upper], (2, np.size(self.level), *self.shape))
        return both.swapaxes(0, 1)

    def _name(self, percents: str) -> str:
        return f"{percents} {self.kind}" + ("" if self.side == "both" else f" {self.side}")

    def _percents(self) -> str:
        return ", ".join(map(_report.percent, np.ravel(self.level)))

    def __repr__(self) -> str:
        head = f"{self.title} from {_report.count(self.n)} draws"
        if np.any(self.n_omitted):
            head += f" ({_report.count(self.n_omitted)} omitted)"
        if self.critical_value is not None:
            values = ", ".join(f"{value:.4g}" for value in np.ravel(self.critical_value))
            head += f", critical value {values}"
        columns = {"time": self.times, "center": self.center}
        for level, (lower, upper) in zip(np.ravel(self.level), self._pairs(), strict=True):
            suffix = f" {_report.percent(level)}" if np.ndim(self.level) else ""
            columns |= {f"lower{suffix}": lower, f"upper{suffix}": upper}
        columns = {name: values for name, values in columns.items() if values is not None}
        index = len(self.shape) > (self.times is not None)
        return f"{head}\n{_report.table(columns, self.shape, index=index)}"


def _share_within(draws: Draws, target: Target, nan_policy: NanPolicy) -> float:
    limits = target.cells(draws.shape, draws.dtype)
    design = draws.design("independent", None, nan_policy)
    tables = _core.curve_probability(draws.values, draws.axes, limits, limits[-1], design)
    return float(tables[1][0])
