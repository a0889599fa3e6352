"""NumPy's quantile functions, with its signatures, defaults, shapes, types and bits.

They differ only where NumPy is wrong: beside an infinity, on overflow, and on a masked array.
What the core does not read, such as dates or objects, is handed to NumPy.

>>> from drawband import compat
>>> compat.quantile([[10, 7, 4], [3, 2, 1]], 0.5, axis=0)
array([6.5, 4.5, 2.5])
>>> compat.median([1, 2, float("inf")])
np.float64(2.0)
"""

from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING, Any, Protocol, get_args

import numpy as np

from . import _core
from ._inputs.convert import as_real, readable
from ._inputs.draws import normal_axes
from ._types import Array, QuantileMethod

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

_METHODS = frozenset(get_args(QuantileMethod)) - {"nearest_rank"}
_SELECTING = frozenset(("inverted_cdf", "closest_observation", "lower", "higher", "nearest"))
_DEFAULTS = {"overwrite_input": False, "keepdims": False}
_READ = frozenset("fdbhilqBHILQ")


class _Quantile(Protocol):
    def __call__(
        self,
        a: ArrayLike,
        q: ArrayLike,
        axis: int | tuple[int, ...] | None = None,
        out: Array | None = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: ArrayLike | None = None,
    ) -> Any: ...


class _Median(Protocol):
    def __call__(
        self,
        a: ArrayLike,
        axis: int | tuple[int, ...] | None = None,
        out: Array | None = None,
        overwrite_input: bool = False,
        keepdims: bool = False,
    ) -> Any: ...


def _named(function: Any, name: str) -> Any:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"As `numpy.{name}`, but faster."
    return function


def _quantile_function(name: str) -> _Quantile:
    whole = 100 if "percentile" in name else 1

    def function(
        a: Any,
        q: Any,
        axis: Any = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: Any = None,
    ) -> Any:
        def call(own: str, a: Any, out: Any) -> Any:
            found = None
            if type(method) is str and method in (
                _METHODS if weights is None else ("inverted_cdf",)
            ):
                found = _quantiles(
                    a, q, whole, axis, out, method, keepdims, own.startswith("nan"), weights
                )
            if found is None:
                given = {
                    "axis": axis,
                    "out": out,
                    "overwrite_input": overwrite_input,
                    "method": method,
                    "keepdims": keepdims,
                    "weights": weights,
                }
                return _in_numpy(own, a, q, **given)
            return found

        return (
            _unmasked(call, name, a, axis, out, keepdims) if _is_masked(a) else call(name, a, out)
        )

    named: _Quantile = _named(function, name)
    return named


def _median_function(name: str) -> _Median:
    def function(
        a: Any,
        axis: Any = None,
        out: Any = None,
        overwrite_input: bool = False,
        keepdims: bool = False,
    ) -> Any:
        def call(own: str, a: Any, out: Any) -> Any:
            found = _quantiles(a, 0.5, 1, axis, out, None, keepdims, own.startswith("nan"))
            if found is None:
                return _in_numpy(
                    own, a, axis=axis, out=out, overwrite_input=overwrite_input, keepdims=keepdims
                )
            return found

        return (
            _unmasked(call, name, a, axis, out, keepdims) if _is_masked(a) else call(name, a, out)
        )

    named: _Median = _named(function, name)
    return named


def _in_numpy(name: str, *arguments: Any, **options: Any) -> Any:
    """Only what the caller set is passed on, since NumPy may hand it to a library's own version."""
    given = {key: it for key, it in options.items() if it is not _DEFAULTS.get(key)}
    if type(method := given.get("method")) is str and method == "linear":
        del given["method"]
    return getattr(np, name)(*arguments, **given)


def _is_masked(a: Any) -> bool:
    return type(a) is not np.ndarray and "numpy.ma" in sys.modules and np.ma.isMaskedArray(a)


def _unmasked(call: Any, name: str, a: Any, axis: Any, out: Any, keepdims: bool) -> Any:
    """Leaves masked values out. A NaN that is not masked keeps its usual effect."""
    if not np.ma.is_masked(a):
        return call(name, a.data, out)
    found = np.asarray(call("nan" + name.removeprefix("nan"), as_real(a, "a"), out))
    if not name.startswith("nan"):
        np.copyto(found, np.nan, where=np.isnan(a.filled(0)).any(axis, keepdims=bool(keepdims)))
    return found[()] if out is None else out


def _quantiles(
    a: Any,
    q: Any,
    whole: int,
    axis: Any,
    out: Any,
    method: str | None,
    keepdims: Any,
    omit: bool,
    weights: Any = None,
) -> Any:
    """The answer, or None for a call that is NumPy's to answer or to refuse."""
    if type(a) is not np.ndarray:
        a = (
            np.asanyarray(a)
            if not hasattr(a, "__array_function__") or isinstance(a, np.memmap)
            else None
        )
        if type(a) not in (np.ndarray, np.memmap):
            return None
    scalar = type(q) in (int, float)
    if scalar and (whole > 1 or type(q) is float):
        probabilities, leading = [q / whole], ()
    else:
        given = np.asarray(q)
        if given.dtype.kind in "iu" and whole == 1 and method == "linear":
            method = "lower"
        elif given.dtype != np.float64 and not (given.dtype.kind in "iu" and whole > 1):
            return None
        probabilities, leading = [p / whole for p in given.ravel().tolist()], given.shape
    valid = probabilities and len(leading) <= 2 and all(0 <= p <= 1 for p in probabilities)
    valid = valid and isinstance(keepdims, int | np.bool_)
    if not (valid and a.dtype.char in _READ and a.size and a.ndim):
        return None
    try:
        axes = range(a.ndim) if axis is None else normal_axes(axis, a.ndim)
    except (TypeError, ValueError):
        return None
    if weights is None:
        found, empty = _core.numpy_quantiles(
            readable(a, "a"), axes, probabilities, method, omit, scalar
        )
    elif (weighted := _weighted(a, axis, axes, probabilities, weights, omit)) is None:
        return None
    else:
        found, empty = weighted, 0
    if method in _SELECTING or (scalar and a.dtype.char == "f"):
        found = found.astype(a.dtype.char, copy=False)
    if keepdims:
        shape = (*leading, *[1 if i in axes else size for i, size in enumerate(a.shape)])
    else:
        shape = (*leading, *[size for i, size in enumerate(a.shape) if i not in axes])
    if out is not None and (
        type(out) is not np.ndarray or (out.shape, out.dtype) != (shape, found.dtype)
    ):
        return None
    for _ in range(empty * omit):
        warnings.warn("All-NaN slice encountered", RuntimeWarning, stacklevel=4)
    if out is None:
        return found.reshape(shape) if shape else found[0]
    out[...] = found.reshape(shape)
    return out


def _weighted(
    a: Array, axis: Any, axes: Any, q: list[float], weights: Any, omit: bool
) -> Array | None:
    """The answer for weights that every column shares, unless NumPy's rounding decides it."""
    if type(weights) not in (np.ndarray, list, tuple) or not (axis is None or np.ndim(axis) == 0):
        return None
    given = np.asarray(weights)
    if (
        given.dtype.kind not in "biuf"
        or given.dtype.itemsize > 8
        or given.shape != tuple([a.shape[at] for at in axes])
    ):
        return None
    floats = given.astype(float).ravel()
    # Whole numbers add up exactly, in NumPy as here.
    is_exact = floats.max() < 2**53 / len(floats) and np.array_equal(floats, np.round(floats))
    margin = 0.0 if is_exact else 4 * len(floats) * sys.float_info.epsilon
    if not floats.max() < sys.float_info.max / len(floats):
        return None
    return _core.numpy_weighted_quantiles(readable(a, "a"), axes, q, floats, margin, omit)


quantile = _quantile_function("quantile")
nanquantile = _quantile_function("nanquantile")
percentile = _quantile_function("percentile")
nanpercentile = _quantile_function("nanpercentile")
median = _median_function("median")
nanmedian = _median_function("nanmedian")
