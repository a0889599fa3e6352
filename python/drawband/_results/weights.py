"""Importance weights after Pareto smoothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Self

import numpy as np

from .._inputs.labels import Labels
from .._inputs.wanted import EXPLANATIONS
from .._stored import plain
from .._types import Array, Shape
from .._warnings import FewDrawsWarning, warn
from .frames import Backend, to_frame
from .report import Report, count
from .result import Count, Field, Result, Value

if TYPE_CHECKING:
    from .._inputs.bind import Bound

_COLUMNS = ("k", "ess", "reliable", "reason")


class SmoothedWeights(Result, Generic[Value]):
    """Importance weights after Pareto smoothing, and whether to trust them.

    Its values are Python numbers for one set of weights and arrays for several.
    """

    _SHAPED_LIKE = "k"

    k: Field[Value] = Field()
    """The shape of the weights' tail, which has 1 / k moments. It is infinite if no shape fits."""
    ess: Field[Value] = Field()
    """The number of independent draws of equal weight that they are worth."""
    reliable: Field[bool | Value] = Field()
    """Whether `k` is at most 0.7 and 1 - 1 / log10(n), or the weights are all equal."""
    reason: Field[str | Value] = Field()
    """Why `k` is not finite, in the words of `Summary.reason`."""
    n: Count[int | Value] = Count()
    """The number of draws."""
    by_draw: Field[Array] = Field(labelled=False)
    """`log_weights` as a plain array with the axes of the draws first."""
    draw_axes: Shape
    """Where `log_weights` has those axes."""
    draw_labels: Labels | None = None

    @property
    def log_weights(self) -> Any:
        """The logarithms of weights that add up to 1, with the axes and labels of the input."""
        leading = range(len(self.draw_axes))
        own, cells = self.draw_labels, self.labels
        if own is None or cells is None or not own.as_xarray:
            return np.moveaxis(self.by_draw, leading, self.draw_axes)
        parts = ("coords", "levels", "zones", "coord_attrs")
        merged = {part: {**getattr(cells, part), **getattr(own, part)} for part in parts}
        labelled = own._with(dims=own.dims + cells.dims, **merged).wrap(self.by_draw)
        dims = list(cells.dims)
        for axis, dim in sorted(zip(self.draw_axes, own.dims, strict=True)):
            dims.insert(axis, dim)
        return labelled.transpose(*dims)

    @property
    def weights(self) -> Any:
        """The weights themselves, as any ``weights`` argument takes them."""
        return np.exp(self.log_weights)

    def to_dict(self) -> dict[str, Any]:
        """The result as numbers, text and lists."""
        return {name: plain(getattr(self, name)) for name in ("log_weights", *_COLUMNS, "n")}

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table, one row for each set of weights."""
        return to_frame(self._keys(), {it: self._raw(it) for it in _COLUMNS}, self._shape, backend)

    def __getitem__(self, key: Any) -> Self:
        first, last = range(len(self.draw_axes)), range(-len(self.draw_axes), 0)
        part = Result.__getitem__(self._with(by_draw=np.moveaxis(self.by_draw, first, last)), key)
        axes = self.draw_axes
        if lost := self.by_draw.ndim - part.by_draw.ndim:
            # The draws stay first if they were, and otherwise go last.
            start = 0 if max(axes) < len(axes) else len(self._shape) - lost
            axes = tuple([start + sorted(axes).index(axis) for axis in axes])
        return part._with(by_draw=np.moveaxis(part.by_draw, last, first), draw_axes=axes)

    def _span(self, name: str, ndim: int) -> range:
        return range(len(self._shape))

    def _bound_to(self, bound: Bound) -> Self:
        draws, passed = bound.reduced, bound.space.as_passed(bound.order)
        return self._with(
            labels=bound.labels(),
            draw_labels=bound.space.result_labels(draws),
            draw_axes=tuple(map(passed.index, draws)),
        )

    def _warn(self) -> None:
        doubtful = ~np.asarray(self._raw("reliable"))
        if doubtful.any():
            shapes = np.where(doubtful, self._raw("k"), -np.inf)
            first = tuple(map(int, np.unravel_index(np.argmax(shapes), shapes.shape)))
            k, reason = shapes[first], np.asarray(self._raw("reason"))[first]
            cause = EXPLANATIONS.get(reason, "use more draws, or a proposal nearer to the target")
            warn(
                f"{doubtful.sum():,} of {doubtful.size:,} sets of weights cannot be trusted; k is "
                f"{k:.2f}{self._place(first)}: {cause}",
                FewDrawsWarning,
            )

    def _report(self) -> Report:
        title = f"Pareto smoothed weights{self._selection()} of {count(self._raw('n'))} draws"
        shown = _COLUMNS if np.any(self._raw("reason") != "") else _COLUMNS[:-1]
        return Report(title, self._table({name: self._raw(name) for name in shown}))
