"""Differences in probability among regimens, and which of them cannot be told from the best."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, Self

import numpy as np

from .. import _core
from .._inputs.arguments import as_number
from .._plots.differences import plot_differences
from .._plots.dimensions import Caption, dimensions, subject_of
from .._plots.forest import Intervals
from .._plots.sheet import Request
from .._stored import frozen, plain
from .._types import Array
from .frames import Backend, to_frame
from .probability import ProbabilityEstimate, TargetProbability
from .report import Report, percent
from .result import Count, Field, Result, Value

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .._inputs.bind import Bound


class Comparison(Result, Generic[Value]):
    """Each regimen's probability less the reference's, paired on their shared draws."""

    _SHAPED_LIKE = "difference"

    difference: Field[Value] = Field()
    """Each regimen less the reference."""
    se: Field[Value] = Field()
    """The Monte Carlo standard error of that."""
    tied: Field[Value] = Field()
    """Whether a regimen cannot be told from the best, whatever the reference is."""
    is_best: Field[Value] = Field()
    """Whether it is the first with the highest estimate."""
    ess: Field[Value] = Field()
    """The number of independent draws that would give as precise a difference."""
    df: Field[Value] = Field(np.inf)
    """The degrees of freedom of the error."""
    rhat: Field[Value] = Field(np.nan)
    """The R-hat of the difference, or NaN if there is none."""
    trials: Field[Value] = Field()
    dependent: Field[Value] = Field(False)
    doubt_code: Count[Value] = Count(0)
    n: Count[Value] = Count()
    """The number of draws that a regimen and the reference both have."""
    n_omitted: Count[Value] = Count(0)
    """The number that were NaN or masked, and were left out."""
    probability: TargetProbability[Value]
    """Each regimen's own probability."""
    level: float
    """The least chance that the true best is among the tied."""
    reference: int | None
    """The position of the reference among all the regimens, or None if it is the best."""
    along: int | None
    """The axis of regimens, counted from the end, or None once a single one was selected."""

    @property
    def best(self) -> Any:
        """The position of the regimen with the highest estimate, in each comparison."""
        return self._without_along(self._best())

    @property
    def best_label(self) -> Any:
        """The label of the best, or its position if the regimens have none."""
        best, axes = self._best(), self._axes()
        keys = list(axes.keys(axes.dims[self.along or 0]).values())
        if len(keys) > 1:
            keys = [np.fromiter(zip(*(it.tolist() for it in keys), strict=True), object)]
        return self._without_along(keys[0][best[..., None]].reshape(best.shape) if keys else best)

    def _best(self) -> Array:
        if self.along is None or not np.any(self._raw("is_best"), self.along).all():
            raise ValueError("the best regimen may not be in this selection; see is_best")
        return np.asarray(np.argmax(self._raw("is_best"), self.along))

    def _without_along(self, values: Array) -> Any:
        if not values.ndim:
            return values.item()
        axes = self._axes()
        rest = [dim for dim in axes.dims if dim != axes.dims[self.along or 0]]
        return axes.only(rest).wrap(frozen(values))

    def interval(self, level: float | None = None) -> tuple[Value, Value]:
        """Tango's score interval for each difference alone, by default at the result's level.

        It keeps a width where no draw tells two regimens apart. Unlike `tied`, it does not allow
        for their number, or for the best having been picked from the same draws.
        """
        low, high = map(self._axes().wrap, self._interval(level))
        return low, high

    def _interval(self, level: float | None) -> tuple[Any, Any]:
        level = self.level if level is None else as_number(level, "level")
        value, se, trials, df = (
            np.ravel(self._raw(name)) for name in ("difference", "se", "trials", "df")
        )
        return _core.difference_interval(value, se, trials, df, self._shape, level)

    def plot(
        self,
        ax: Axes | Sequence[Axes] | Array | None = None,
        *,
        hue: str | None = None,
        labels: Sequence[str] | None = None,
        **style: Any,
    ) -> Any:
        """Draw the differences as a forest plot, with open markers for those worse than the best.

        The arguments are those of `Band.plot`.
        """
        if self.along is None:
            raise ValueError("this is a single regimen, so there is nothing to plot it against")
        subject = subject_of(self.labels, self.probability.label)
        quantity = f"Difference in attainment from the {self._reference()}\n(percentage points)"
        caption = Caption(dimensions(self._axes(), self._shape), subject, quantity)
        low, high = (100 * end[np.newaxis] for end in self._interval(None))
        names, center = [f"{percent(self.level)} interval"], 100 * self._raw("difference")
        intervals = Intervals(names, low, high, center, hollow=~self._raw("tied"))
        request = Request(ax, "forest", hue, labels, style)
        return plot_differences(caption, self.along % len(self._shape), intervals, request)

    def to_dict(self) -> dict[str, Any]:
        """The result as numbers, text and lists."""
        more = {"level": self.level, "reference": self.reference}
        return {name: plain(value) for name, value in (self._columns() | more).items()}

    def to_frame(self, backend: Backend = "pandas", *, level: float | None = None) -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table with the interval, one row a regimen."""
        columns = self._columns()
        columns["interval_low"], columns["interval_high"] = self._interval(level)
        return to_frame(self._keys(), columns, self._shape, backend)

    def __getitem__(self, key: Any) -> Self:
        part, axes = self.probability._with(labels=self._axes())[key], self._axes()
        left, dim = part._axes().dims, self.along and axes.dims[self.along]
        along = left.index(dim) - len(left) if dim in left else None
        return super().__getitem__(key)._with(probability=self.probability[key], along=along)

    def _bound_to(self, bound: Bound) -> Self:
        probability = self.probability._bound_to(bound)
        return self._with(probability=probability, labels=probability.labels)

    def _columns(self) -> dict[str, Any]:
        names = ("difference", "se", "ess", "df", "n", "is_best", "tied")
        return {"estimate": self.probability._raw("estimate")} | {it: self._raw(it) for it in names}

    def _reference(self) -> str:
        return "best" if self.reference is None else "reference"

    def _doubted(self) -> ProbabilityEstimate[Any]:
        """The doubts to tell of: those of the probabilities, or else those of the differences."""
        own = {it: self._raw(it) for it in ("ess", "rhat", "doubt_code") if it in vars(self)}
        if "doubt_code" in own and not np.any(self.probability._raw("doubt_code")):
            return self.probability._with(**own)
        return self.probability

    def _warn(self) -> None:
        self._doubted()._warn()

    def _report(self) -> Report:
        low, high = self._interval(None)
        columns = {name: it for name, it in self.probability._limits().items() if np.ndim(it)}
        columns |= {"estimate": self.probability._raw("estimate")}
        columns |= {"difference": self._raw("difference"), "SE": self._raw("se")}
        verdict = np.where(self._raw("tied"), "tied", "worse")
        columns |= {"low": low, "high": high}
        columns["verdict"] = np.where(self._raw("is_best"), "best", verdict)
        title = self.probability._report().title
        title = title if self._shape else title.rpartition(" = ")[0]
        note = f"The true best is the best or among the tied, with {percent(self.level)} confidence"
        return Report(
            f"{title}, less the {self._reference()}",
            self._table(columns),
            [note, *self._doubted()._notes()],
        )
