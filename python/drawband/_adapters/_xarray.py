"""Named dimensions in, labelled results out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import xarray as xr

from .._draws import normal_axes
from .._labels import Labels
from .._stored import Record, frozen

_DRAWS = ("chain", "draw", "sample")
_LIMITS = ("lower", "upper", "threshold")
_LEADING = {"q": "quantile", "level": "level", "summary": "summary"}


def on_xarray(
    name: str,
    parameters: Sequence[str],
    data: Any,
    arguments: dict[str, Any],
    call: Callable[[Any, dict[str, Any]], Any],
) -> Any:
    if not isinstance(data, xr.DataArray):
        raise TypeError(f"pass one variable as a DataArray, not a {type(data).__name__}")
    others = [value for value in arguments.values() if isinstance(value, xr.DataArray)]
    xr.align(data, *others, join="exact", copy=False)
    dims = [str(dim) for dim in data.dims]
    exposure = "axis" not in parameters
    reduced = _time_dim(dims, arguments) if exposure else _draw_dims(dims, arguments)
    subjects = _subject_dim(dims, reduced, arguments) if "subject_axis" in parameters else []
    kept = [dim for dim in dims if dim not in reduced + subjects]
    if "time" in kept and (name == "curve_probability" or "times" in parameters):
        kept.sort(key=lambda dim: dim == "time")
    order = kept + reduced if exposure else reduced + subjects + kept
    data = data.transpose(*order)

    if not exposure:
        arguments["axis"] = tuple(range(len(reduced))) if len(reduced) > 1 else 0
    if subjects:
        arguments["subject_axis"] = len(reduced)
    if "chain_axis" in arguments or (
        "chain_axis" in parameters and "chain" in reduced and reduced[1:]
    ):
        arguments["chain_axis"] = 0
    if "times" in parameters and arguments.get("times") is None and (exposure or kept):
        grid = data.coords.get(order[-1])
        if grid is not None and grid.dtype.kind in "iuf":
            arguments["times"] = grid.values

    limits = [arguments[key] for key in _LIMITS if isinstance(arguments.get(key), xr.DataArray)]
    added = list(
        dict.fromkeys(str(dim) for limit in limits for dim in limit.dims if dim not in dims)
    )
    for key, value in arguments.items():
        if isinstance(value, xr.DataArray):
            if key in _LIMITS:
                arguments[key] = _in_order(value, added + kept, key)
            elif key in ("center", "scale"):
                arguments[key] = _in_order(value, kept, key)
            elif key == "weights":
                sizes = [data.sizes[dim] for dim in reduced]
                arguments[key] = np.broadcast_to(_in_order(value, reduced, key), sizes)
            elif key.endswith("_sd"):
                arguments[key] = _in_order(value, order, key)
            elif key == "subjects":
                arguments[key] = value.transpose(reduced[0], ..., *kept).values
    result = call(data.data, arguments)

    coords = {
        str(key): (tuple(map(str, coord.dims)), frozen(np.array(coord.values)))
        for source in (data, *limits)
        for key, coord in source.coords.items()
    }
    final = {
        "max_deviation": reduced,
        "population_curves": reduced + kept,
        "curve_probability": added + kept[:-1],
        "check_band": None,
    }.get(name, added + kept)
    if final is None:
        return result
    coords = {key: coord for key, coord in coords.items() if set(coord[0]) <= set(final)}
    for key, dim in (_LEADING | {"time": order[-1]}).items():
        if np.ndim(arguments.get(key, 0)) == 1:
            final = [*final, dim] if key == "time" else [dim, *final]
            coords[dim] = ((dim,), frozen(np.array(arguments[key])))
    ndim = np.ndim(getattr(result, "estimate", getattr(result, "lower", result)))
    final = [f"axis_{axis}" for axis in range(ndim - len(final))] + final
    labels = Labels._make(dims=tuple(final), coords=coords)
    if isinstance(result, Record):
        return type(result)._make(**result._state(), labels=labels)
    return labels.wrap(result)


def _named(dims: list[str], given: Any) -> list[str]:
    names = [given] if isinstance(given, str) else list(given)
    if missing := [name for name in names if name not in dims]:
        raise ValueError(f"there is no dimension {missing[0]!r} among {tuple(dims)}")
    return [dim for dim in dims if dim in names]


def _draw_dims(dims: list[str], arguments: dict[str, Any]) -> list[str]:
    """The dimensions of the draws, with the one of chains first."""
    if (given := arguments.pop("dim", None)) is not None:
        if "axis" in arguments:
            raise TypeError("pass either dim or axis")
        found = _named(dims, given)
    elif "axis" in arguments:
        found = [dims[axis] for axis in normal_axes(arguments["axis"], len(dims))]
    else:
        found = [dim for dim in dims if dim in _DRAWS]
        if not found and len(dims) > 1:
            raise ValueError(f"none of {tuple(dims)} is named chain, draw or sample; pass dim")
    if (axis := arguments.pop("chain_axis", None)) is not None:
        chain, arguments["chain_axis"] = dims[normal_axes(axis, len(dims))[0]], 0
        return [chain, *(dim for dim in found if dim != chain)]
    return sorted(found or dims, key=lambda dim: dim != "chain")


def _time_dim(dims: list[str], arguments: dict[str, Any]) -> list[str]:
    return _named(dims, arguments.pop("dim", None) or ("time" if "time" in dims else dims[-1:]))


def _subject_dim(dims: list[str], draws: list[str], arguments: dict[str, Any]) -> list[str]:
    given = arguments.get("subject_axis", "subject")
    found = (
        _named(dims, given) if isinstance(given, str) else [dims[normal_axes(given, len(dims))[0]]]
    )
    if found[0] in draws:
        raise ValueError(f"{found[0]!r} cannot hold both draws and subjects")
    return found


def _in_order(value: Any, dims: list[str], name: str) -> Any:
    """The values with one axis for each of `dims`."""
    if extra := [dim for dim in value.dims if dim not in dims]:
        raise ValueError(f"{name} cannot vary over {extra[0]!r}")
    return value.expand_dims([dim for dim in dims if dim not in value.dims]).transpose(*dims).values
