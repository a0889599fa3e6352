"""What a user's type checker should make of their code. It is checked, and never run."""

from typing import Any, assert_type

import numpy as np
import xarray as xr

import drawband as db

Array = np.ndarray[tuple[Any, ...], np.dtype[Any]]
curves = np.random.default_rng(1).normal(size=(100, 3))
labelled = xr.DataArray(curves, dims=("draw", "time"))

one = db.target_probability([8.0, 12.0], 10, 20)
assert_type(one.estimate, float)
assert_type(one.within, int)
assert_type(one.interval(), tuple[float, float])
assert_type(db.quantile([1, 2, 3], 0.5), float)
assert_type(db.exposure.auc(curves, [0, 1, 4]), Array)

assert_type(db.target_probability(curves, 1, closed="left").se, float | Array)
band = db.pointwise_band(curves, 0.9, times=[0, 1, 4])
assert_type(band.lower, Array)
assert_type(band[1:].upper, Array)
assert_type(db.population_curves(curves), Array)
assert_type(db.check_band(curves).ok, bool)

assert_type(db.simultaneous_band(labelled, log=True).upper, xr.DataArray)
assert_type(db.target_probability(labelled, 1).sel(time=[0]).estimate, xr.DataArray)
assert_type(db.integrated_probability(labelled, 1).interval()[0], xr.DataArray)
assert_type(db.exposure.cmax(labelled), xr.DataArray)
assert_type(db.quantile(labelled.to_dataset(name="y"), 0.5), xr.Dataset)
assert_type(db.pointwise_band(labelled.to_dataset(name="y"))["y"].lower, xr.DataArray)

assert_type(db.TargetCounter(1).update(curves).result().estimate, float | Array)
assert_type(db.BandAccumulator(0.9, 100).update(curves).result().lower, Array)
assert_type(db.exact_probability(db.Normal(0, sd=1), 0, 1), float | Array)

# Each of these must be an error, or its comment is reported as unused.
db.pointwise_band(curves, side="left")  # type: ignore[call-overload]
db.pointwise_band(curves, levle=0.9)  # type: ignore[call-overload]
