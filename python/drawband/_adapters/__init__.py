"""Lets the public functions take xarray, Dask and SciPy bootstrap objects.

An adapter gets the function and its arguments by name. It changes some of them and calls on, so
no signature is restated here.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def adapted(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    @functools.wraps(function)
    def public(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        if args and type(args[0]) is np.ndarray and "dim" not in kwargs:
            return function(*args, **kwargs)
        result: _Result = _adapt(function, args, kwargs)
        return result

    if function.__module__.startswith("drawband._"):
        public.__module__ = "drawband"
    return public


def _package(value: object) -> str:
    return type(value).__module__.partition(".")[0]


@functools.cache
def _names(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def _adapt(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    names = _names(function)
    data: Any = args[0] if args else kwargs.get(names[0])
    package = _package(data)
    if package != "xarray" and kwargs.get("dim") is not None:
        raise TypeError("dim names a dimension of an xarray DataArray; for other arrays pass axis")
    if package not in ("xarray", "dask", "scipy"):
        return function(*args, **kwargs)
    arguments = dict(inspect.signature(function).bind(*args, **kwargs).arguments)
    del arguments[names[0]]

    def call(data: Any, arguments: dict[str, Any]) -> Any:
        if _package(data) == "dask":
            from ._dask import on_dask

            return on_dask(function, data, arguments)
        return function(data, **arguments)

    if package == "xarray":
        from ._xarray import on_xarray

        return on_xarray(function.__name__, names, data, arguments, call)
    if hasattr(data, "bootstrap_distribution") and "axis" in names and "subject_axis" not in names:
        data = data.bootstrap_distribution
        arguments = (
            {"axis": -1} | ({"source": "bootstrap"} if "source" in names else {}) | arguments
        )
    return call(data, arguments)
