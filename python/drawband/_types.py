"""Names for the types in the public signatures."""

from typing import Any, Literal, TypeAlias

import numpy as np

Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
Shape: TypeAlias = tuple[int, ...]
Dim: TypeAlias = str | tuple[str, ...] | list[str] | None
Axis: TypeAlias = int | tuple[int, ...]
# A Python number for 1-D draws and an array otherwise. A union would make callers narrow it.
Value: TypeAlias = Any

Closed: TypeAlias = Literal["both", "left", "right", "neither"]
Dependence: TypeAlias = Literal["auto", "independent", "mcmc"]
Side: TypeAlias = Literal["both", "lower", "upper"]
NanPolicy: TypeAlias = Literal["raise", "omit"]
Source: TypeAlias = Literal["bootstrap", "posterior"]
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
