"""A band around a curve, and the questions it answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Literal, Self

import numpy as np

from .. import _core
from .._inputs.align import Space
from .._inputs.arguments import shaped
from .._inputs.cells import draws_of_cells
from .._inputs.draws import Draws
from .._inputs.labels import Labels
from .._inputs.target import Target, spread
from .._plots.bands import Extras, Picture, plot_band, plot_width
from .._plots.sheet import Request
from .._stored import plain
from .._types import Array, Axis, NanPolicy, Shape, Side, Source
from .._warnings import FewDrawsWarning, warn
from .frames import Backend, to_frame
from .pictures import band_picture
from .ranges import where_both
from .report import Report, count, percent
from .result import Count, Field, Result, Value

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

_MEANINGS = {
    "bootstrap": ("confidence band", "bootstrap"),
    "posterior": ("credible band", "posterior"),
    "predictive": ("predictive band", "predicted"),
    None: ("band", "drawn"),
}


class Band(Result, Generic[Value]):
    """Lower and upper limits around a curve.

    With several levels, whatever depends on the level has a leading level axis.
    """

    _SHAPED_LIKE = "lower"

    kind: Literal["pointwise", "simultaneous", "prediction"]
    """What the band holds: each time alone, whole curves, or individuals."""
    method: str
    """How the limits were found, as given in `method`."""
    side: Side
    """Which limits were asked for: "both", "lower" or "upper"."""
    log: bool = False
    """Whether the band was made from the logarithms."""
    level: Field[float | Array] = Field(labelled=False)
    """The share of the draws that it is meant to hold."""
    lower: Field[Value] = Field(in_units=True)
    """The lower limits. They are NaN at a time at which every draw was omitted."""
    upper: Field[Value] = Field(in_units=True)
    """The upper limits."""
    center: Field[Value | None] = Field(None, in_units=True)
    """The reference curve. A pointwise band has None unless one was asked for."""
    n: Count[int | Value] = Count()
    """The number of draws used. A pointwise band that omits NaN has one for each time."""
    n_omitted: Count[int | Value] = Count()
    """The number that were NaN or masked, and were left out."""
    times: Field[Array | None] = Field(None, labelled=False)
    """The time of each value along the last axis, in hours if they were durations."""
    source: Source | None = None
    """Where the draws came from, if that was given."""
    label: str | None = None
    """What the curve is, if that was given."""
    ranks: Field[tuple[float | Array | None, float | Array | None] | None] = Field(
        None, labelled=False
    )
    """Pointwise and "rank": where the limits are among the sorted draws, counted from 1."""
    critical_value: Field[float | Array | None] = Field(None, labelled=False)
    """Simultaneous: the multiple of the scale on each side of the center."""
    multiples: Field[tuple[float | Array | None, float | Array | None] | None] = Field(
        None, labelled=False
    )
    """Conformal: the multiples of the scale below and above the center."""
    new_draw_coverage: Field[float | Value] = Field(None)
    """The estimated chance that the band holds one more draw: at each time for a pointwise band,
    and for the whole curve otherwise. It is None in a band that was stored in format 1."""
    passes_below_zero: bool = False
    """Whether the lower limit is negative at a time at which no draw is."""
    max_deviations: Array | None = None
    """Simultaneous: the largest scaled deviation of each curve that was used."""
    scale: Field[Value | None] = Field(None)
    """Simultaneous: the scale, which is 0 where every draw equals the center."""

    @property
    def shape(self) -> Shape:
        """The shape of one curve."""
        return self._shape[np.ndim(self.level) :]

    @property
    def time_unit(self) -> str | None:
        """ "h" if the times were given as durations, and otherwise None."""
        return None if self.labels is None else self.labels.time_unit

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
        part = "densest" if self.method == "hdi" else part
        step = self._step()
        if self.method == "bootstrap_t":
            where = (
                f"every {step} on the grid at once"
                if self.kind == "simultaneous"
                else f"each {step} taken alone"
            )
            return (
                f"{self.title}. In about {share} of studies like this one, such a band holds the "
                f"true mean at {where}."
            )
        if self.kind == "prediction":
            return (
                f"{self.title}. At each {step} taken alone it holds the {part} {share} of "
                "individuals, pooled over all draws. It is not the uncertainty of a population "
                "summary."
            )
        if self.kind == "pointwise":
            return (
                f"{self.title}. At each {step} taken alone it holds the {part} {share} of the "
                f"{origin} values. It does not cover the whole curve at that level."
            )
        holds = f"at least {share} of the {origin} curves"
        if self.method == "conformal":
            holds = f"a new {origin} curve, with a chance of at least {share},"
        return (
            f"{self.title}. It holds {holds} at every {step} on "
            "the grid at once. It says nothing about what lies between grid points."
        )

    def contains(self, curve: ArrayLike) -> bool | Array:
        """Whether one curve is inside the band at every time, limits included.

        >>> import drawband as db
        >>> band = db.pointwise_band([[4, 1], [5, 2], [7, 3], [8, 4]], 0.5)
        >>> band.contains([7, 2]), band.contains([7, 4])
        (True, False)
        """
        values, _ = draws_of_cells(self._space(), curve, (), "curve", single=True)
        if values.shape != self.shape:
            raise ValueError(
                f"curve has shape {values.shape}, but the band has shape {self.shape}; "
                "for many curves use coverage"
            )
        return self._shares(Draws(values[np.newaxis], 0, "curve"), "raise") == 1

    def coverage(
        self, curves: ArrayLike, *, axis: Axis = 0, nan_policy: NanPolicy = "raise"
    ) -> float | Array:
        """The share of `curves` that are inside the band at every time.

        >>> import drawband as db
        >>> curves = [[4, 1], [5, 4], [7, 3], [8, 2]]
        >>> db.pointwise_band(curves, 0.5).coverage(curves)
        0.5
        """
        return self._shares(self._matching(curves, axis), nan_policy)

    def within(
        self, lower: ArrayLike | None = None, upper: ArrayLike | None = None
    ) -> bool | Array:
        """Whether the whole band is inside a range, whose limits may vary with time.

        >>> import drawband as db
        >>> band = db.pointwise_band([[4, 1], [5, 2], [7, 3], [8, 4]], 0.5)
        >>> band.within(1, 7), band.within(lower=[4, 2])
        (True, False)
        """
        target, columns = self._range(lower, upper), self._columns_with_limits()
        inside = [
            _share_within(Draws(pair, 0), target, columns, "raise") == 1 for pair in self._pairs()
        ]
        found: bool | Array = shaped(np.array(inside), np.shape(self.level))
        return found

    def where_within(self, lower: ArrayLike | None = None, upper: ArrayLike | None = None) -> Any:
        """At which times the band is inside a range, limits included. It has the shape of `lower`.

        Only a simultaneous band supports a claim about all of those times at once.

        >>> import drawband as db
        >>> ratio = db.pointwise_band([[0.9, 1.1], [1.0, 1.2], [1.1, 1.3], [1.2, 1.4]], 0.5)
        >>> ratio.where_within(0.8, 1.25).tolist()
        [True, False]
        """
        if lower is None and upper is None:
            raise ValueError("no limit was given; pass lower, upper or both")
        return where_both(self, self._range(lower, upper), "within")

    def where_clear_of(self, value: ArrayLike) -> Any:
        """At which times the band is wholly above or wholly below a value, such as 1 for a ratio.

        >>> import drawband as db
        >>> ratio = db.pointwise_band([[0.9, 1.1], [1.0, 1.2], [1.1, 1.3], [1.2, 1.4]], 0.5)
        >>> ratio.where_clear_of(1).tolist()
        [False, True]
        """
        if value is None:
            raise TypeError("value must be a number or an array of numbers, not None")
        return where_both(self, self._range(value, value), "below", "above")

    def plot(
        self,
        curves: ArrayLike | None = None,
        ax: Axes | Sequence[Axes] | Array | None = None,
        *,
        target: tuple[float | None, float | None] | None = None,
        reference: float | None = None,
        observed: Any = None,
        kind: Literal["auto", "line", "forest"] = "auto",
        x: str | None = None,
        hue: str | None = None,
        labels: Sequence[str] | None = None,
        **style: Any,
    ) -> Any:
        """Draw the band, and return the axes, or an array of them if there are panels.

        Several levels make a fan chart. Of a labelled band's other dimensions, one gives the
        series and the rest give panels.

        Args:
            curves: Draws to show behind the band. Of many, 50 evenly spaced ones are drawn.
            ax: The axes to draw every series on, or one for each panel. By default they are new.
            target: The lower and upper limits of a range to mark. Either may be None.
            reference: A value to mark with a line, such as 1 for a ratio.
            observed: Points to draw over the band: a pair of times and values, or a DataArray or
                Series that has the band's coordinates among its labels.
            kind: "auto" draws a forest plot over categories, and otherwise lines.
            x: The dimension to draw along. By default it is time, MIC or dose.
            hue: The dimension that gives the series. By default it is the first of the others.
            labels: A name for each series, in place of its coordinate.
            **style: Properties of a matplotlib line, each one value or a list with one for each
                series; `alpha` and `hatch` for the area; and `label`, `title`, `xlabel`, `ylabel`
                and `figsize`.
        """
        shown = None
        if curves is not None:
            values = self._matching(curves, 0).values
            shown = getattr(values, "array", values).reshape(-1, *self.shape)
        extras = Extras(shown, observed, target, reference)
        return plot_band(self._picture(x), extras, Request(ax, kind, hue, labels, style))

    def plot_width(self, ax: Axes | Sequence[Axes] | Array | None = None, **style: Any) -> Any:
        """Draw the width of the band over time, where spikes stand out, and return the axes."""
        return plot_width(self._picture(None), Request(ax, style=style))

    def to_dict(self) -> dict[str, Any]:
        """The band as numbers, text and lists."""
        fields = self._state() | {"interpretation": self.interpretation}
        return {name: plain(value) for name, value in fields.items() if name != "labels"}

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table, one row for each level and time."""
        columns = {} if np.ndim(self.level) else {"level": self.level}
        columns |= {name: self._raw(name) for name in ("center", "lower", "upper")}
        return to_frame(self._keys(), columns, self._shape, backend)

    def __getitem__(self, key: object) -> Self:
        part = super().__getitem__(key)
        return part if isinstance(part.times, np.ndarray) else part._with(times=None)

    def _span(self, name: str, ndim: int) -> range:
        by_level = name in ("level", "critical_value", "multiples", "new_draw_coverage", "ranks")
        return range(ndim) if by_level else super()._span(name, ndim)

    def _raw(self, name: str) -> Any:
        fields = vars(self)
        if name != "new_draw_coverage" or name in fields or "_coverage_by_level" not in fields:
            return super()._raw(name)
        by_level = fields["_coverage_by_level"]
        return (
            np.broadcast_to(np.transpose(by_level), self._shape[::-1]).T
            if self._shape
            else by_level
        )

    def _axes(self) -> Labels:
        if self.labels is not None:
            return self.labels
        dims, coords = list(Labels.none(len(self._shape)).dims), {}
        for axis, name, values in ((0, "level", self.level), (-1, "time", self.times)):
            if isinstance(values, np.ndarray):
                dims[axis], coords[name] = name, ((name,), values)
        unnamed = tuple([dim for dim in dims if dim not in coords])
        return Labels._make(dims=tuple(dims), coords=coords, unnamed=unnamed, as_xarray=False)

    def _curve_axes(self) -> Labels:
        axes = self._axes()
        return axes.only(axes.dims[np.ndim(self.level) :])

    def _space(self) -> Space:
        axes = self._curve_axes()
        if self.labels is None:
            # Plain times are labels, but the axis may go by any name in an argument.
            axes = axes._with(unnamed=axes.dims)
        return Space(axes, self.shape, "the band", by_number=self.labels is not None)

    def _step(self) -> str:
        """What the last axis runs over."""
        axes = self._curve_axes()
        named = [dim for dim in axes.dims if dim not in axes.unnamed]
        if self.times is not None or len(named) < 2:
            return named[-1] if named else "time"
        return " and ".join(named)

    def _range(self, lower: ArrayLike | None, upper: ArrayLike | None) -> Target:
        """Limits that broadcast against one curve."""
        space, limits = self._space(), {"lower": lower, "upper": upper}
        dims = space.labels.dims
        for name, value in limits.items():
            if given := space.labelled(value, dims):
                limits[name] = space.match(name, given, dims).laid_out(dims)
            elif value is not None and _fits(np.shape(value), space.shape(space.as_passed(dims))):
                limits[name] = space.follow(name, value, dims, "the band").laid_out(dims)
        target = Target(limits["lower"], limits["upper"], "both")
        if not _fits(target.shape, self.shape):
            raise ValueError(f"limits of shape {target.shape} do not fit a band of {self.shape}")
        return target

    def _matching(self, curves: ArrayLike, axis: Axis) -> Draws:
        draws = Draws(*draws_of_cells(self._space(), curves, axis, "curves"), "curves")
        if draws.shape != self.shape:
            raise ValueError(
                f"each curve has shape {draws.shape}, but the band has shape {self.shape}"
            )
        return draws

    def _shares(self, draws: Draws, nan_policy: NanPolicy) -> float | Array:
        columns = self._columns_with_limits()
        shares = [
            _share_within(draws, Target(pair[0], pair[1], "both"), columns, nan_policy)
            for pair in self._pairs()
        ]
        found: float | Array = shaped(np.array(shares), np.shape(self.level))
        return found

    def _pairs(self) -> Array:
        """The lower and upper limits of each level."""
        both = [self._raw("lower"), self._raw("upper")]
        return np.reshape(both, (2, np.size(self.level), *self.shape)).swapaxes(0, 1)

    def _columns_with_limits(self) -> Array:
        return np.flatnonzero(~np.isnan(self._pairs()[0]).any(axis=0))

    def _name(self, percents: str) -> str:
        return f"{percents} {self.kind}" + ("" if self.side == "both" else f" {self.side}")

    def _percents(self) -> str:
        return ", ".join(map(percent, np.ravel(self.level)))

    def _picture(self, x: str | None) -> Picture:
        names = [self._name(percent(level)) for level in np.ravel(self.level)]
        return band_picture(self, self._curve_axes(), names, x)

    def _warn(self) -> None:
        fields = self.__dict__
        if "_unresolved" not in fields and "_shortfall" not in fields:
            return
        few, short, causes = fields.pop("_unresolved", None), fields.pop("_shortfall", None), []
        if few:
            causes.append(
                f"{few['draws']:,} draws are too few to resolve the tail of a "
                f"{percent(few['level'])} band, so it rests on the most extreme draws; use at "
                f"least {few['needed']:,}, and many more for stable limits"
            )
        if short:
            remedy = ', or method="conformal"' * (
                self.kind == "simultaneous" and self.method != "conformal"
            )
            causes.append(
                f"the {percent(short['level'])} band would hold a new draw only about "
                f"{short['coverage']:.1%} of the time; use more draws{remedy}"
            )
        warn(". Also, ".join(causes), FewDrawsWarning)

    def _notes(self) -> list[str]:
        notes, coverage = [], self._raw("new_draw_coverage")
        if coverage is not None:
            by_level = np.reshape(coverage, (np.size(self.level), -1))
            ends = (
                [f"{100 * it:.3g}%" for it in (np.nanmin(row), np.nanmax(row))]
                for row in by_level
                if not np.isnan(row).all()
            )
            shares = ", ".join(" to ".join(dict.fromkeys(pair)) for pair in ends)
            what = "curves" if self.kind == "simultaneous" else "draws"
            what = "resampled means" if self.method == "bootstrap_t" else what
            each = f" at each {self._step()}" * (self.kind != "simultaneous" and bool(self.shape))
            notes += [f"It would hold about {shares} of new {what}{each}."] * bool(shares)
        if self.passes_below_zero:
            remedy = (
                "bounds=(0, None)"
                if self.method == "conformal"
                else 'method="conformal" with bounds=(0, None)'
            )
            notes.append(f"It passes below zero where no draw does; pass log=True, or {remedy}.")
        return notes

    def _report(self) -> Report:
        title = f"{self.title}{self._selection()} from {count(self._raw('n'))} "
        title += "subjects" if self.method == "bootstrap_t" else "draws"
        if np.any(omitted := self._raw("n_omitted")):
            title += f" ({count(omitted)} omitted)"
        if self.critical_value is not None and self.kind == "simultaneous":
            title += ", critical value " + ", ".join(
                f"{it:.4g}" for it in np.ravel(self.critical_value)
            )
        columns = {} if self.center is None else {"center": self._raw("center")}
        for level, (lower, upper) in zip(np.ravel(self.level), self._pairs(), strict=True):
            suffix = f" {percent(level)}" if np.ndim(self.level) else ""
            columns |= {f"lower{suffix}": lower, f"upper{suffix}": upper}
        return Report(title, self._table(columns, self._curve_axes()), self._notes())


def _fits(shape: Shape, cells: Shape) -> bool:
    """Whether something of `shape` broadcasts to `cells`."""
    sizes = zip(shape[::-1], cells[::-1], strict=False)
    return len(shape) <= len(cells) and all(size in (1, wanted) for size, wanted in sizes)


def _share_within(draws: Draws, target: Target, columns: Array, nan_policy: NanPolicy) -> float:
    limits = (spread(it, draws.shape) for it in (target.lower, target.upper))
    lower, upper = (it[columns] if np.ndim(it) else it for it in limits)
    target = Target(lower, upper, "both")
    return _core.share_within(
        draws, target.laid_out(columns.shape, draws.dtype), columns, nan_policy
    )
