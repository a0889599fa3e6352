"""The arguments that every band takes, and the making of the result."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _report
from ._band import Band
from ._input import as_floats, as_probabilities, require_option
from ._stored import frozen
from ._types import Array, Shape, Side, Source, Value
from ._warnings import FewDrawsWarning, warn

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class BandRequest:
    __slots__ = ("label", "level_shape", "levels", "side", "source", "times")

    def __init__(
        self,
        level: ArrayLike,
        side: Side,
        times: ArrayLike | None,
        source: Source | None,
        label: str | None,
    ) -> None:
        self.levels, self.level_shape = as_probabilities(level, "level")
        if len(self.level_shape) > 1:
            raise ValueError("level must be a number or a flat sequence of numbers")
        if source is not None:
            require_option("source", source, ("bootstrap", "posterior"))
        if label is not None and not isinstance(label, str):
            raise TypeError(f"label must be text, not {type(label).__name__}")
        self.side, self.source, self.label = side, source, label
        self.times: Array | None = None if times is None else frozen(as_floats(times, "times"))

    def arguments(
        self, shape: Shape | None, weights: Array | None = None, nan_policy: str = "raise"
    ) -> tuple[list[float], str, Array | None, str, Array | None]:
        """The core's argument for curves of `shape`, if that is known yet."""
        if self.times is not None and shape is not None:
            if not shape or self.times.shape != shape[-1:]:
                raise ValueError(
                    f"times has shape {self.times.shape}, but each curve has shape {shape}; "
                    "curves are draws x times unless axis says otherwise"
                )
            if not (finite := np.isfinite(self.times)).all():
                raise ValueError(f"times must be finite, but index {finite.argmin()} is not")
        return self.levels, self.side, weights, nan_policy, self.times

    def band(
        self,
        kind: str,
        limits: Array,
        shape: Shape,
        unresolved: tuple[float, int] | None,
        log: bool = False,
        **fields: Any,
    ) -> Band:
        if unresolved:
            highest, n = unresolved
            tails = 2 if kind == "pointwise" and self.side == "both" else 1
            warn(
                f"{n:,} draws are too few to resolve the tail of a {_report.percent(highest)} "
                f"band, so it rests on the most extreme draws; use at least "
                f"{math.ceil(round(tails / (1 - highest), 6)):,}, and many more for stable limits",
                FewDrawsWarning,
            )
        shape = self.level_shape + shape
        lower, upper = self.pair(limits, shape)
        if lower is None:
            lower = kept(np.full(math.prod(shape), 0.0 if log else -math.inf), shape)
        if upper is None:
            upper = kept(np.full(math.prod(shape), math.inf), shape)
        return Band._of(
            {
                "kind": kind,
                "side": self.side,
                "log": log,
                "level": frozen(np.array(self.levels)) if self.level_shape else self.levels[0],
                "lower": lower,
                "upper": upper,
                "times": self.times,
                "source": self.source,
                "label": self.label,
                "center": None,
                "ranks": None,
                "critical_value": None,
                "max_deviations": None,
                "scale": None,
                **fields,
            }
        )

    def pair(self, flat: Array, shape: Shape) -> tuple[Value, Value]:
        """The lower and upper halves of `flat`, or None for a side that the band lacks."""
        if self.side == "both":
            both = kept(flat, (2, *shape)) if shape else flat.tolist()
            return both[0], both[1]
        return (kept(flat, shape), None) if self.side == "lower" else (None, kept(flat, shape))


def kept(flat: Array, shape: Shape) -> Value:
    """The values in `shape` and read-only, for a result to keep."""
    if not shape:
        return flat.item()
    # Naming the argument, write, triples the cost.
    flat.setflags(False)  # type: ignore[call-arg]
    return flat if len(shape) == 1 else flat.reshape(shape)
