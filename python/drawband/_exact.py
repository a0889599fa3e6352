"""Exact interval probabilities, for any distribution and for mixtures of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from ._distributions import Distribution, shares
from ._input import broadcast_shapes
from ._scipy import is_scipy, scipy_probability
from ._target import Target
from ._types import Array, Closed, Value

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def exact_probability(
    distribution: object,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    *,
    closed: Closed = "both",
) -> Value:
    """Compute the probability that a known distribution gives to a range.

    This is F(upper) - F(lower-), which keeps an atom on the lower limit, computed so that it
    stays accurate in far tails and on narrow ranges.

    Args:
        distribution: A `Normal`, `LogNormal`, `Discrete` or `Mixture`, or a SciPy distribution.
        lower: The lower limit, or None for none. Limits and parameters broadcast.
        upper: The upper limit, or None for none.
        closed: Which limits are inside the range.

    >>> import drawband as db
    >>> db.exact_probability(db.Normal([12, 15], sd=3), 10, 20).round(4)
    array([0.7437, 0.9044])
    """
    return _probability(distribution, Target(lower, upper, closed, True))


def _probability(distribution: Any, target: Target) -> Value:
    if isinstance(distribution, Distribution):
        return distribution._probability(target)
    _require_scipy(distribution)
    if hasattr(distribution, "components"):
        return Mixture(distribution.components, distribution.weights)._probability(target)
    return scipy_probability(distribution, target)


def _require_scipy(distribution: object) -> None:
    if not is_scipy(distribution):
        raise TypeError(
            "expected a Normal, LogNormal, Discrete, Mixture or univariate SciPy distribution, "
            f"not {type(distribution).__name__}; for draws use target_probability"
        )


class Mixture(Distribution):
    """A mixture of distributions, which may be discrete, continuous or SciPy's.

    `weights` has one entry for each component. Each may be an array, like any other parameter.

    >>> import drawband as db
    >>> missed_dose, taken = db.Discrete([0], [1]), db.LogNormal(15, log_sd=0.3)
    >>> db.exact_probability(db.Mixture([missed_dose, taken], [0.25, 0.75]), 0, 15)
    0.625
    """

    components: tuple[Any, ...]
    weights: Array

    def __init__(self, components: Iterable[object], weights: ArrayLike) -> None:
        parts = tuple(components)
        for part in parts:
            if not isinstance(part, Distribution):
                _require_scipy(part)
        checked = shares(weights, "weights")
        if len(checked) != len(parts):
            raise ValueError(f"there are {len(parts)} components but {len(checked)} weights")
        vars(self).update(components=parts, weights=checked)

    def _probability(self, target: Target) -> Value:
        parts = [_probability(component, target) for component in self.components]
        shapes = {f"component {i}": np.shape(part) for i, part in enumerate(parts)}
        shape = broadcast_shapes(weights=self.weights.shape[1:], **shapes)
        # Dividing by the same sum of the weights makes a certain event exactly 1.
        total = sum(w * part for w, part in zip(self.weights, parts, strict=True))
        total = total / sum(self.weights)
        return total if shape else float(total)
