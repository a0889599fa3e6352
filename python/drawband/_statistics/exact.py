"""Exact interval probabilities, for any distribution and for mixtures of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from .._inputs.align import Space, together
from .._inputs.arguments import broadcast_shapes
from .._inputs.containers import PLAIN, is_numbered, read
from .._inputs.labels import Labels, Named
from .._inputs.target import Target
from .._types import Array, Closed, DataArray
from .distributions import Distribution, shares
from .scipy import from_scipy, require_scipy
from .signatures import AnyDataArray

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@overload
def exact_probability(  # type: ignore[overload-overlap]
    distribution: object, lower: AnyDataArray, upper: object = None, *, closed: Closed = "both"
) -> DataArray: ...
@overload
def exact_probability(
    distribution: object, lower: object = None, upper: object = None, *, closed: Closed = "both"
) -> float | Array: ...
def exact_probability(
    distribution: object,
    lower: object = None,
    upper: object = None,
    *,
    closed: Closed = "both",
) -> Any:
    """Compute the probability that a known distribution gives to a range.

    This is F(upper) - F(lower-), which keeps an atom on the lower limit, computed so that it
    stays accurate in far tails and on narrow ranges.

    Args:
        distribution: A `Normal`, `LogNormal`, `Discrete` or `Mixture`, or a SciPy distribution.
        lower: The lower limit, or None for none. Limits and parameters broadcast, by their
            labels if they have any.
        upper: The upper limit, or None for none.
        closed: Which limits are inside the range.

    >>> import drawband as db
    >>> db.exact_probability(db.Normal([12, 15], sd=3), 10, 20).round(4)
    array([0.7437, 0.9044])
    """
    values, labels = _probability(distribution, lower, upper, closed)
    return values if labels is None else labels.wrap(values)


def _probability(
    law: Any, lower: object, upper: object, closed: Closed
) -> tuple[Any, Labels | None]:
    if not isinstance(law, Distribution):
        require_scipy(law)
        law = (
            Mixture(law.components, law.weights) if hasattr(law, "components") else from_scipy(law)
        )
    if type(law) is Mixture:
        return law._mixed([_probability(part, lower, upper, closed) for part in law.components])
    if (labels := law.labels) is not None or type(lower) not in PLAIN or type(upper) not in PLAIN:
        space = Space(labels or Labels.none(len(law._shape)), law._shape, "the parameters")
        limits, labels = together({"lower": lower, "upper": upper}, space)
        lower, upper = limits.values()
    return law._probability(Target(lower, upper, closed, True)), labels


class Mixture(Distribution):
    """A mixture of distributions, which may be discrete, continuous or SciPy's.

    `weights` has one entry for each component. Each may be an array, like any other parameter.
    Its first axis runs over the components, which have no labels, so it can have none either.

    >>> import drawband as db
    >>> missed_dose, taken = db.Discrete([0], [1]), db.LogNormal(15, log_sd=0.3)
    >>> db.exact_probability(db.Mixture([missed_dose, taken], [0.25, 0.75]), 0, 15)
    0.625
    """

    components: tuple[Any, ...]
    """The distributions that are mixed."""
    weights: Array
    """The share of each component."""

    def __init__(self, components: Iterable[object], weights: ArrayLike) -> None:
        parts = tuple(components)
        for part in parts:
            if not isinstance(part, Distribution):
                require_scipy(part)
        labels = None
        if (given := read(weights)) and given.shape:
            first, *others = given.labels.dims
            if not is_numbered(given.labels, first):
                raise ValueError(
                    f"the labels of weights along {first!r} cannot be matched with the components; "
                    "put it in their order, and pass its .to_numpy()"
                )
            labels = Space(given.labels, given.shape).result_labels(others) if others else None
        checked = shares(weights, "weights")
        if len(checked) != len(parts):
            raise ValueError(f"there are {len(parts)} components but {len(checked)} weights")
        vars(self).update(components=parts, weights=checked, labels=labels)

    def _mixed(self, parts: list[tuple[Any, Labels | None]]) -> tuple[Any, Labels | None]:
        """The weighted mean of each component's probability, given with its labels."""
        terms = {f"component {at}": part for at, part in enumerate(parts)}
        terms |= {f"weight {at}": (weight, self.labels) for at, weight in enumerate(self.weights)}
        given, labels = together(
            {
                name: Named._make(values=np.asarray(it), labels=own) if own else it
                for name, (it, own) in terms.items()
            }
        )
        shape = broadcast_shapes(**{name: np.shape(it) for name, it in given.items()})
        values, weights = list(given.values())[: len(parts)], list(given.values())[len(parts) :]
        # Dividing by the same sum of the weights makes a certain event exactly 1.
        total = sum(w * it for w, it in zip(weights, values, strict=True)) / sum(weights)
        return total if shape else float(total), labels
