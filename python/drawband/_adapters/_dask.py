"""The public functions on Dask arrays. Results are small, so they are computed at once."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._band import Band
from .._bands import pointwise_band
from .._counter import TargetCounter
from .._draws import Draws, normal_axes
from .._input import as_curve, as_probabilities, shaped
from .._probability import ProbabilityEstimate
from .._quantile import max_deviation, quantile
from .._request import BandRequest, kept
from .._stored import frozen
from .._target import Grid, Target
from .._types import Array, Shape
from . import _dask_quantile
from ._chunks import Chunks, Place, compute, later

_Arguments = dict[str, Any]


def on_dask(function: Callable[..., Any], array: Any, given: _Arguments) -> Any:
    bound = inspect.signature(function).bind(array, **given)
    bound.apply_defaults()
    arguments = dict(list(bound.arguments.items())[1:])
    adapter = _ADAPTERS.get(function.__name__, _by_columns)
    return adapter(function, array, arguments)


def _in_memory(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Any:
    return function(array.compute(), **arguments)


def _by_columns(
    function: Callable[..., Any], array: Any, arguments: _Arguments, axis: Any = None
) -> Any:
    """Runs the function on strips of columns that each have all the draws."""
    axes = normal_axes(arguments.get("axis", -1) if axis is None else axis, array.ndim)
    if arguments.get("chain_axis") is not None:
        axes = tuple({*axes, *normal_axes(arguments["chain_axis"], array.ndim)})
    chunks = Chunks(array, axes, whole=True)
    limits = {
        name: chunks.cut(arguments[name])
        for name in ("lower", "upper", "threshold")
        if name in arguments
    }
    sds = {
        name: np.broadcast_to(value, array.shape)
        for name, value in arguments.items()
        if name.endswith("_sd") and np.ndim(value) == array.ndim
    }
    own = [
        {name: cuts[i] for name, cuts in limits.items()}
        | {name: sd[parts[0][1]] for name, sd in sds.items()}
        for i, (_, parts) in enumerate(chunks.strips)
    ]
    common = {name: value for name, value in arguments.items() if name not in own[0]}
    pieces = compute(chunks.each_part(functools.partial(_call, function, common), own))
    return _stitch(chunks, [parts[0] for parts in pieces], arguments)


def _call(
    function: Callable[..., Any], common: _Arguments, block: Array, place: Place, own: _Arguments
) -> Any:
    return function(block, **common, **own)


def _stitch(chunks: Chunks, pieces: list[Any], arguments: _Arguments) -> Any:
    if not isinstance(pieces[0], ProbabilityEstimate):
        whole = chunks.stitch(pieces)
        return whole if whole.ndim else whole.item()
    first, target = (
        pieces[0],
        Target(arguments.get("lower"), arguments.get("upper"), pieces[0].closed),
    )
    tables = [
        chunks.stitch([getattr(piece, name) for piece in pieces])
        for name in ("counts", "estimates")
    ]
    grid = Grid(tables[0].shape[1:], ())
    counts, estimates = tables if grid.shape else (tuple(table.tolist()) for table in tables)
    poor = _core.poorly_mixed(
        np.ravel(tables[0][0]).tolist(), np.reshape(tables[1], (6, -1)).T.tolist()
    )
    return type(first)._from_core(
        (counts, estimates, poor), grid, target, first.weighted, first.event
    )


def _probability(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Any:
    chunks = Chunks(array, arguments["axis"])
    Grid(chunks.shape, Target(arguments["lower"], arguments["upper"], "both").shape)
    streams = (
        arguments["chain_axis"] is None
        and arguments["weights"] is None
        and arguments["dependence"] != "mcmc"
    )
    if not streams or len(chunks.strips[0][1]) == 1:
        return _by_columns(function, array, arguments)
    options = {name: arguments[name] for name in ("closed", "axis", "nan_policy", "dependence")}
    limits = chunks.cut(arguments["lower"]), chunks.cut(arguments["upper"])
    counters = chunks.each_part(functools.partial(_count, options), *limits)
    return _stitch(chunks, compute([later(_merged, parts) for parts in counters]), arguments)


def _count(
    options: _Arguments, block: Array, place: Place, lower: Any, upper: Any
) -> TargetCounter:
    return TargetCounter(lower, upper, **options).update(block)


def _merged(counters: list[TargetCounter]) -> Any:
    # A fresh counter leaves the inputs whole, in case the task has to run again.
    total = TargetCounter(**counters[0]._state()["arguments"])
    return functools.reduce(TargetCounter.merge, counters, total).result()


def _quantiles(chunks: Chunks, q: list[float], arguments: _Arguments) -> tuple[Array, Any]:
    """Quantiles along a first axis, and how many draws each column has."""
    method, nan_policy = arguments["method"], arguments["nan_policy"]
    dtype = quantile(np.zeros(1, chunks.array.dtype), q, method=method, nan_policy=nan_policy).dtype
    if arguments["weights"] is not None or (len(chunks.strips[0][1]) == 1 and nan_policy != "omit"):
        own = {name: arguments[name] for name in ("method", "nan_policy", "weights")}
        valid: Any = chunks.rows
        if nan_policy == "omit":
            valid = (chunks.array == chunks.array).sum(chunks.axes).compute()
        return _by_columns(quantile, chunks.array, own | {"q": q, "axis": chunks.axes}), valid
    values, valid = _dask_quantile.quantiles(chunks, q, method, nan_policy)
    if nan_policy == "omit" and not valid.all():
        at = tuple(np.argwhere(np.atleast_1d(valid) == 0)[0].tolist())
        raise ValueError(f"every draw is NaN or masked at index {at}; nothing is left to summarise")
    if nan_policy == "propagate" and np.any(valid < chunks.rows):
        values = np.where(valid < chunks.rows, np.nan, values)
    return (values if np.isnan(values).any() and dtype.kind != "f" else values.astype(dtype)), valid


def _quantile(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Any:
    chunks, (q, leading) = Chunks(array, arguments["axis"]), as_probabilities(arguments["q"], "q")
    return shaped(_quantiles(chunks, q, arguments)[0].ravel(), leading + chunks.shape)


def _median(chunks: Chunks, nan_policy: str = "raise", weights: Any = None) -> Array:
    options = {
        "method": "linear" if weights is None else "nearest_rank",
        "nan_policy": nan_policy,
        "weights": weights,
    }
    median: Array = np.asarray(_quantiles(chunks, [0.5], options)[0][0], float)
    return median


def _request(arguments: _Arguments) -> BandRequest:
    return BandRequest(*(arguments[name] for name in ("level", "side", "times", "source", "label")))


def _pointwise(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Band:
    chunks, request = Chunks(array, arguments["axis"]), _request(arguments)
    shape, omit, center = chunks.shape, arguments["nan_policy"] == "omit", arguments["center"]
    weighted = arguments["weights"] is not None
    if arguments["nan_policy"] == "propagate":
        raise ValueError('nan_policy must be one of "raise", "omit", not "propagate"')
    q = _core.band_probabilities(request.arguments(shape))
    limits, valid = _quantiles(chunks, q, arguments)
    n = kept(np.ravel(valid), shape) if omit else chunks.rows
    if isinstance(center, str) and center == "median":
        center = _median(chunks, arguments["nan_policy"], arguments["weights"])
    elif isinstance(center, str) and (omit or weighted or center != "mean"):
        own = {name: arguments[name] for name in ("axis", "center", "weights", "nan_policy")}
        center = _by_columns(_center, chunks.array, own)
    elif isinstance(center, str):
        center = _moments(chunks)[0]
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


def _prediction(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Band:
    if arguments["weights"] is not None:
        raise ValueError("a weighted prediction band needs an array in memory; compute it first")
    axes = (*normal_axes(arguments["axis"], array.ndim), arguments["subject_axis"])
    band = _pointwise(function, array, arguments | {"axis": axes})
    return Band._make(**band._state() | {"kind": "prediction"})


def _population(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Any:
    draws, (subject,) = (
        normal_axes(arguments["axis"], array.ndim),
        normal_axes(arguments["subject_axis"], array.ndim),
    )
    if subject in draws:
        raise ValueError(f"axis and subject_axis are both {subject}")
    array = np.moveaxis(array, [*draws, subject], range(len(draws) + 1))
    moved = {"axis": tuple(range(len(draws))), "subject_axis": len(draws)}
    return _by_columns(function, array, arguments | moved, len(draws))


def _part_moments(axes: Shape, block: Array, place: Place) -> tuple[int, Array]:
    draws = Draws(block, axes)
    found = _core.column_statistics(draws.values, draws.axes, ["mean", "sd", 0.0, 1.0], "raise")
    return draws.rows, found.reshape(4, *draws.shape)


def _pooled(parts: list[tuple[int, Array]]) -> Array:
    """The mean, SD, least and greatest value of all the parts together."""
    sizes = np.array([size for size, _ in parts], float)
    means, sds, least, most = np.stack([found for _, found in parts], axis=-1)
    # In units of the range, no square can overflow or vanish.
    unit = np.maximum(most.max(-1) / 2 - least.min(-1) / 2, np.finfo(float).tiny)[..., None]
    offsets = (means - means[..., :1]) / unit
    shift = offsets @ sizes / sizes.sum()
    squares = (
        np.nan_to_num(sds / unit) ** 2 @ (sizes - 1) + (offsets - shift[..., None]) ** 2 @ sizes
    )
    sd = np.sqrt(squares / max(1, sizes.sum() - 1)) * unit[..., 0]
    return np.array([means[..., 0] + shift * unit[..., 0], sd, least.min(-1), most.max(-1)])


def _moments(chunks: Chunks) -> Array:
    parts = chunks.each_part(functools.partial(_part_moments, chunks.axes))
    return chunks.stitch(compute([later(_pooled, strip) for strip in parts]))


def _part_maxima(axes: Shape, block: Array, place: Place, center: Array, scale: Array) -> Array:
    return max_deviation(block, center, scale, axis=axes)


def _maxima(chunks: Chunks, center: Any, scale: Any) -> Array:
    curves = (
        chunks.cut(as_curve(it, chunks.shape, name))
        for it, name in ((center, "center"), (scale, "scale"))
    )
    parts = chunks.each_part(functools.partial(_part_maxima, chunks.axes), *curves)
    found = compute([later(np.maximum.reduce, list(across)) for across in zip(*parts, strict=True)])
    maxima = np.empty(chunks.draw_shape)
    for part, (_, place) in zip(found, chunks.strips[0][1], strict=True):
        maxima[tuple(place[axis] for axis in chunks.axes)] = part
    return maxima


def _max_deviation(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Array:
    return _maxima(Chunks(array, arguments["axis"]), arguments["center"], arguments["scale"])


def _simultaneous(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Band:
    plain = {"method": "max_deviation", "log": False, "side": "both"}
    if arguments["weights"] is not None or any(arguments[name] != it for name, it in plain.items()):
        raise ValueError(
            "on a Dask array the simultaneous band is the two-sided maximum deviation, without "
            "weights or log; for the others compute the array first"
        )
    whole, request = Chunks(array, arguments["axis"]), _request(arguments)
    shape, center, scale = whole.shape, arguments["center"], arguments["scale"]
    names = {name: it for name, it in (("center", center), ("scale", scale)) if isinstance(it, str)}
    function([0.0, 1.0], 1, nan_policy=arguments["nan_policy"], **names)
    _core.band_ranks(request.arguments(shape), whole.rows)
    array = np.moveaxis(whole.array, whole.axes, range(len(whole.axes))).reshape(whole.rows, *shape)
    if arguments["nan_policy"] == "omit":
        array = array[np.flatnonzero((array == array).all(tuple(range(1, array.ndim))).compute())]
    chunks = Chunks(array, 0)
    mean, sd, least, most = _moments(chunks)
    median = _median(chunks) if "median" in names.values() or "mad" in names.values() else mean
    if "scale" in names:
        scale = sd if scale == "sd" else 1.4826 * _median(Chunks(abs(array - median), 0))
    if "center" in names:
        center = mean if center == "mean" else median
    center = as_curve(center, shape, "center")
    rounded = center.astype(array.dtype) if array.dtype.kind == "f" else center
    constant = (least == most) & (least == rounded)
    center, scale = (
        np.where(constant, least, center),
        np.where(constant, 0, as_curve(scale, shape, "scale")),
    )
    maxima = _maxima(chunks, center, scale)
    critical = quantile(maxima, request.levels)
    limits = np.array([[center + sign * value * scale for value in critical] for sign in (-1, 1)])
    for i, value in enumerate(critical):
        # Rounding must not leave out the curves that set the limit.
        edge = array[np.flatnonzero((maxima <= value) & (maxima >= value * (1 - 1e-12)))]
        low, high = compute([edge.min(axis=0), edge.max(axis=0)])
        limits[:, i] = np.minimum(limits[0, i], low), np.maximum(limits[1, i], high)
    one_sided = (request.levels, "upper", None, "raise", None)
    return request.band(
        "simultaneous",
        limits.ravel(),
        shape,
        _core.band_ranks(one_sided, chunks.rows)[1],
        method="max_deviation",
        center=kept(center.ravel(), shape),
        n=chunks.rows,
        n_omitted=whole.rows - chunks.rows,
        critical_value=kept(critical, request.level_shape),
        max_deviations=frozen(maxima),
        scale=kept(scale.ravel(), shape),
    )


def _value_at(function: Callable[..., Any], array: Any, arguments: _Arguments) -> Any:
    if np.ndim(arguments["time"]) != 1:
        return _by_columns(function, array, arguments)
    return np.stack(
        [_by_columns(function, array, arguments | {"time": t}) for t in arguments["time"]], -1
    )


_ADAPTERS: dict[str, Callable[[Callable[..., Any], Any, _Arguments], Any]] = {
    "target_probability": _probability,
    "quantile": _quantile,
    "pointwise_band": _pointwise,
    "prediction_band": _prediction,
    "population_curves": _population,
    "max_deviation": _max_deviation,
    "simultaneous_band": _simultaneous,
    "at": _value_at,
    "curve_probability": _in_memory,
    "check_band": _in_memory,
}
