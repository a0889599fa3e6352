"""The public functions on Dask arrays. Results are small, so they are computed at once."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._input import as_exact_floats
from ..._types import Array
from ._chunks import Arguments, Function
from ._columns import by_columns, on_population, on_value_at
from ._counts import on_probability
from ._pointwise import on_pointwise, on_prediction, on_quantile
from ._simultaneous import on_max_deviation, on_simultaneous


def on_dask(function: Function, array: Any, given: Arguments) -> Any:
    bound = inspect.signature(function).bind(array, **given)
    bound.apply_defaults()
    arguments = dict(list(bound.arguments.items())[1:])
    adapter = _ADAPTERS.get(function.__name__, by_columns)
    if array.dtype == object or np.ma.isMaskedArray(array._meta):
        # Each chunk would otherwise choose its own type, by whether it has a missing value.
        dtype = array.dtype if array.dtype.kind == "f" else np.dtype(float)
        array = array.map_blocks(_as_floats, dtype, meta=np.empty((0,) * array.ndim, dtype))
    return adapter(function, array, arguments)


def _as_floats(block: Array, dtype: np.dtype[Any]) -> Array:
    return as_exact_floats(block, "draws").astype(dtype, copy=False)


def _in_memory(function: Function, array: Any, arguments: Arguments) -> Any:
    return function(array.compute(), **arguments)


_ADAPTERS: dict[str, Callable[[Function, Any, Arguments], Any]] = {
    "target_probability": on_probability,
    "quantile": on_quantile,
    "pointwise_band": on_pointwise,
    "prediction_band": on_prediction,
    "population_curves": on_population,
    "max_deviation": on_max_deviation,
    "simultaneous_band": on_simultaneous,
    "at": on_value_at,
    "curve_probability": _in_memory,
    "check_band": _in_memory,
}
