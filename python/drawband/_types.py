"""Names for the types in the public signatures."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

if TYPE_CHECKING:
    import xarray

Array: TypeAlias = "np.ndarray[tuple[Any, ...], np.dtype[Any]]"
DataArray: TypeAlias = "xarray.DataArray"
Dataset: TypeAlias = "xarray.Dataset"
Shape: TypeAlias = tuple[int, ...]
Dim: TypeAlias = str | tuple[str, ...] | list[str] | None
Axis: TypeAlias = int | tuple[int, ...]

Closed: TypeAlias = Literal["both", "left", "right", "neither"]
Dependence: TypeAlias = Literal["auto", "independent", "mcmc", "geyer"]
Side: TypeAlias = Literal["both", "lower", "upper"]
NanPolicy: TypeAlias = Literal["raise", "omit"]
Source: TypeAlias = Literal["bootstrap", "posterior", "predictive"]
QuantileMethod: TypeAlias = Literal[
    "nearest_rank",
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
    "lower",
    "higher",
    "midpoint",
    "nearest",
]
