"""Quantiles and the bands that are made of them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import _core
from ..._band import Band
from ..._bands import pointwise_band
from ..._input import as_curve, as_probabilities, shaped
from ..._population import subject_axes
from ..._quantile import quantile
from ..._request import BandRequest, kept
from ..._stored import frozen
from ..._types import Array
from . import _brackets
from ._chunks import Arguments, Chunks, Function
from ._columns import by_columns
from ._moments import moments


def on_quantile(function: Function, array: Any, arguments: Arguments) -> Any:
    chunks, (q, leading) = Chunks(array, arguments["axis"]), as_probabilities(arguments["q"], "q")
    return shaped(_quantiles(chunks, q, arguments)[0].ravel(), leading + chunks.shape)


def _quantiles(chunks: Chunks, q: list[float], arguments: Arguments) -> tuple[Array, Any]:
    """Quantiles along a first axis, and how many draws each column has."""
    method, nan_policy = arguments["method"], arguments["nan_policy"]
    dtype = quantile(np.zeros(1, chunks.array.dtype), q, method=method, nan_policy=nan_policy).dtype
    if arguments["weights"] is not None or (len(chunks.strips[0][1]) == 1 and nan_policy != "omit"):
        own = {name: arguments[name] for name in ("method", "nan_policy", "weights")}
        valid: Any = chunks.rows
        if nan_policy == "omit":
            valid = (chunks.array == chunks.array).sum(chunks.axes).compute()
        return by_columns(quantile, chunks.array, own | {"q": q, "axis": chunks.axes}), valid
    values, valid = _brackets.quantiles(chunks, q, method, nan_policy)
    if nan_policy == "omit" and not valid.all():
        at = tuple(np.argwhere(np.atleast_1d(valid) == 0)[0].tolist())
        raise ValueError(f"every draw is NaN or masked at index {at}; nothing is left to summarise")
    if nan_policy == "propagate" and np.any(valid < chunks.rows):
        values = np.where(valid < chunks.rows, np.nan, values)
    return (values if np.isnan(values).any() and dtype.kind != "f" else values.astype(dtype)), valid


def median_of(chunks: Chunks, nan_policy: str = "raise", weights: Any = None) -> Array:
    options = {
        "method": "linear" if weights is None else "nearest_rank",
        "nan_policy": nan_policy,
        "weights": weights,
    }
    median: Array = np.asarray(_quantiles(chunks, [0.5], options)[0][0], float)
    return median


def band_request(arguments: Arguments) -> BandRequest:
    return BandRequest(*(arguments[name] for name in ("level", "side", "times", "source", "label")))


def on_pointwise(function: Function, array: Any, arguments: Arguments) -> Band:
    chunks, request = Chunks(array, arguments["axis"]), band_request(arguments)
    shape, omit, center = chunks.shape, arguments["nan_policy"] == "omit", arguments["center"]
    weighted = arguments["weights"] is not None
    if arguments["nan_policy"] == "propagate":
        raise ValueError('nan_policy must be one of "raise", "omit", not "propagate"')
    q = _core.band_probabilities(request.arguments(shape))
    limits, valid = _quantiles(chunks, q, arguments)
    n = kept(np.ravel(valid), shape) if omit else chunks.rows
    if isinstance(center, str) and center == "median":
        center = median_of(chunks, arguments["nan_policy"], arguments["weights"])
    elif isinstance(center, str) and (omit or weighted or center != "mean"):
        own = {name: arguments[name] for name in ("axis", "center", "weights", "nan_policy")}
        center = by_columns(_center, chunks.array, own)
    elif isinstance(center, str):
        center = moments(chunks)[0]
    ranks = (
        np.array([_core.positions(q, size, arguments["method"]) for size in np.ravel(n).tolist()]).T
        + 1
    )
    picks = quantile(np.zeros(1, int), [0], method=arguments["method"]).dtype
    return request.band(
        "pointwise",
        limits.ravel(),
        shape,
        _core.band_ranks(request.arguments(shape), int(np.min(n)))[1],
        method=arguments["method"],
        center=None if center is None else kept(as_curve(center, shape, "center").ravel(), shape),
        n=n,
        n_omitted=frozen(chunks.rows - n),
        ranks=None
        if weighted
        else request.pair(ranks.astype(picks).ravel(), request.level_shape + shape * omit),
    )


def _center(block: Array, **options: Any) -> Any:
    return pointwise_band(block, 1, **options).center


def on_prediction(function: Function, array: Any, arguments: Arguments) -> Band:
    if arguments["weights"] is not None:
        raise ValueError("a weighted prediction band needs an array in memory; compute it first")
    draws, subject = subject_axes(array.ndim, arguments["axis"], arguments["subject_axis"])
    band = on_pointwise(function, array, arguments | {"axis": (*draws, subject)})
    return Band._make(**band._state() | {"kind": "prediction"})
