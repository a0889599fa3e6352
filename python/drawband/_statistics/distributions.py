"""Distributions whose interval probabilities are known exactly."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import _core
from .._inputs.align import paired, together
from .._inputs.arguments import broadcast_shapes, shaped
from .._inputs.convert import as_floats, as_real, widened
from .._inputs.labels import Labels
from .._inputs.target import Target, spread
from .._stored import Record, frozen
from .._types import Array, Shape

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Distribution(Record):
    """A distribution, or an array of them if its parameters are arrays."""

    _shape: Shape = ()
    labels: Labels | None = None
    """The labels of the parameters, which were broadcast by them."""

    def _set(self, labels: Labels | None, **parameters: Any) -> None:
        vars(self).update(parameters, labels=labels, _shape=_parameter_shape(**parameters))

    def _probability(self, target: Target) -> Any:
        raise NotImplementedError

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        parameters = {name: value for name, value in state.items() if name != "labels"}
        return cls(**parameters)._with(labels=state.get("labels"))

    def __repr__(self) -> str:
        def text(value: object) -> str:
            if isinstance(value, np.ndarray):
                return np.array2string(value, separator=", ", threshold=8)
            return repr(value)

        fields = [f"{name}={text(it)}" for name, it in self._state().items() if name != "labels"]
        over = f" over {', '.join(self.labels.dims)}" if self.labels and self.labels.dims else ""
        return f"{type(self).__name__}({', '.join(fields)}){over}"


def parameter(value: object, name: str, *, minimum: float = -math.inf) -> Any:
    """A finite Python float or a read-only array of them."""
    if type(value) is float and minimum <= value < math.inf and value > -math.inf:
        return value
    array = as_floats(value, name)
    valid = np.isfinite(array) & (array >= minimum)
    if not valid.all():
        needs = (
            "finite" if minimum < 0 else "finite and " + ("positive" if minimum else "at least 0")
        )
        raise ValueError(f"{name} must be {needs}, not {array[~valid].flat[0]}")
    return frozen(array) if array.ndim else array.item()


def _parameter_shape(**parameters: Any) -> Shape:
    arrays = {name: it.shape for name, it in parameters.items() if type(it) is not float}
    return broadcast_shapes(**arrays) if arrays else ()


def _in_shape(found: Any, shape: Shape) -> Any:
    return shaped(np.asarray(found), shape) if shape else found


def _normal_probability(log: bool, location: Any, sd: Any, own: Shape, target: Target) -> Any:
    shape = target.result_shape(own, "the parameters")
    found = _core.normal_probability(
        log, spread(location, shape), spread(sd, shape), target.laid_out(shape), math.prod(shape)
    )
    return _in_shape(found, shape)


class Normal(Distribution):
    """The normal distribution. An SD of 0 is an atom at the mean.

    >>> import drawband as db
    >>> f"{db.exact_probability(db.Normal(0, sd=1), 10, 11):.10e}"
    '7.6196619582e-24'
    """

    mean: float | Array
    """The mean."""
    sd: float | Array
    """The standard deviation."""

    def __init__(self, mean: ArrayLike, *, sd: ArrayLike) -> None:
        given, labels = together({"mean": mean, "sd": sd})
        self._set(
            labels,
            mean=parameter(given["mean"], "mean"),
            sd=parameter(given["sd"], "sd", minimum=0),
        )

    def _probability(self, target: Target) -> Any:
        return _normal_probability(False, self.mean, self.sd, self._shape, target)


class LogNormal(Distribution):
    """The distribution whose natural logarithm is normal, with mean log(median) and SD `log_sd`.

    >>> import drawband as db
    >>> db.exact_probability(db.LogNormal(15, log_sd=0.3), upper=15)
    0.5
    """

    median: float | Array
    """The median."""
    log_sd: float | Array
    """The standard deviation of the logarithm."""

    def __init__(self, median: ArrayLike, *, log_sd: ArrayLike) -> None:
        given, labels = together({"median": median, "log_sd": log_sd})
        self._set(
            labels,
            median=parameter(given["median"], "median", minimum=math.ulp(0)),
            log_sd=parameter(given["log_sd"], "log_sd", minimum=0),
        )

    def _probability(self, target: Target) -> Any:
        return _normal_probability(True, self.median, self.log_sd, self._shape, target)


def normal_predictive(
    mean: ArrayLike, *, posterior_variance: ArrayLike, residual_variance: ArrayLike
) -> Normal:
    """The predictive distribution N(m, V + R) of a normal parameter plus a normal residual.

    >>> import drawband as db
    >>> db.normal_predictive(15, posterior_variance=9, residual_variance=16)
    Normal(mean=15.0, sd=5.0)
    """
    variances = {"posterior_variance": posterior_variance, "residual_variance": residual_variance}
    given, labels = together({"mean": mean} | variances)
    variances = {name: parameter(given[name], name, minimum=0) for name in variances}
    _parameter_shape(**variances)
    return Normal(given["mean"], sd=np.sqrt(sum(map(np.asarray, variances.values()))))._with(
        labels=labels
    )


def shares(values: object, name: str) -> Array:
    """Probabilities that sum to 1 along the first axis, with their rounding error divided out."""
    given = as_real(values, name)
    array = np.atleast_1d(parameter(given, name, minimum=0))
    total = math.fsum(array) if array.ndim == 1 else array.sum(axis=0)
    rounding = 4 * float(np.finfo(given.dtype).eps) if given.dtype.kind == "f" else 0
    error = np.abs(np.ravel(total) - 1)
    if np.any(error > max(1e-9, rounding)):
        raise ValueError(
            f"{name} must sum to 1, not {np.ravel(total)[error.argmax()]:.12g}; "
            "divide them by their sum if they are relative"
        )
    # A sum that is 1 but for its last places is left alone, so rebuilding changes nothing.
    result: Array = frozen(array / total if np.any(error > 1e-14) else array)
    return result


class Discrete(Distribution):
    """A distribution on finitely many values, which may be unsorted and repeated.

    >>> import drawband as db
    >>> doses_missed = db.Discrete([2, 0, 1], [0.25, 0.25, 0.5])
    >>> db.exact_probability(doses_missed, 1, 2)
    0.75
    >>> db.exact_probability(doses_missed, 1, 2, closed="right")
    0.25
    """

    values: Array
    """The values, ascending."""
    probabilities: Array
    """The probability of each value."""
    _atoms: Array
    _masses: _core.Masses

    def __init__(self, values: ArrayLike, probabilities: ArrayLike) -> None:
        probabilities = paired(values, probabilities, "probabilities", "values")
        given, masses = as_real(values, "values"), shares(probabilities, "probabilities")
        if given.ndim != 1 or given.shape != masses.shape:
            raise ValueError(
                "values and probabilities must be flat and of one length, "
                f"not of shapes {given.shape} and {masses.shape}"
            )
        if np.isnan(given).any():
            raise ValueError(
                f"values has NaN or a masked value at index {np.isnan(given).argmax()}"
            )
        order = np.argsort(given, kind="stable")
        given, masses = frozen(given[order]), frozen(masses[order])
        vars(self).update(
            values=given,
            probabilities=masses,
            _atoms=widened(given, "values"),
            _masses=_core.Masses(masses),
        )

    def _probability(self, target: Target) -> Any:
        limits = target.laid_out(target.shape, self.values.dtype.newbyteorder("="))
        return _in_shape(
            self._masses.probability(self._atoms, limits, math.prod(target.shape)), target.shape
        )
