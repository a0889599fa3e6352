"""Other types and containers, each beside the best recipe in its own library."""

from functools import partial

import dask.array as da
import numpy as np
import pandas as pd
import xarray as xr
from inputs import make
from measure import Contest
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db


def booleans(shape, rng):
    x, name = make(rng, shape)
    flags, axis = x > 1, 0 if x.ndim > 1 else None
    ours, theirs = partial(db.target_probability, flags), partial(np.count_nonzero, flags, axis)
    assert_array_equal(ours().within, theirs())
    return Contest(f"Booleans: {name}", ours, {"count_nonzero": theirs}, flags, {"fastest": 1})


def narrow(dtype, shape, rng):
    x, name = make(rng, shape)
    x = (10 * x.clip(max=12)).astype(dtype)
    rank = -(-len(x) // 40) - 1
    ours = partial(db.pointwise_band, x)
    others = {
        "np.sort": lambda: np.sort(x, axis=0)[[rank, -1 - rank]],
        "transposed sort": lambda: np.sort(x.T.copy())[:, [rank, -1 - rank]].T,
    }
    assert_array_equal(ours().lower, others["np.sort"]()[0])
    return Contest(f"Band of {dtype}: {name}", ours, others, x, {"fastest": 1})


def weighted_compat(shape, rng):
    x, name = make(rng, shape)
    options = {"axis": 0, "weights": rng.lognormal(size=len(x)), "method": "inverted_cdf"}
    ours, theirs = (partial(it.quantile, x, [0.025, 0.975], **options) for it in (db.compat, np))
    assert_array_equal(ours(), theirs())
    return Contest(f"compat.quantile, weighted: {name}", ours, {"NumPy": theirs}, x, {"NumPy": 10})


def small_labelled(function, rng):
    x, name = make(rng, (1000, 50), "exact")
    array, q = xr.DataArray(x, {"time": np.arange(50.0)}, ("draw", "time")), [0.025, 0.975]
    ours = partial(function, array, *[q] * (function is db.quantile))
    others = {
        "xarray": partial(array.quantile, q, "draw"),
        "xarray without skipna": partial(array.quantile, q, "draw", skipna=False),
    }
    assert_array_equal(db.quantile(array, q, method="linear"), others["xarray"]())
    return Contest(f"DataArray {function.__name__}: {name}", ours, others, x, {"xarray": 10})


def series(rng):
    x, name = make(rng, (1000,))
    draws = pd.Series(x)
    ours = partial(db.target_probability, draws, 0.5, 2.0)
    others = {"pandas": lambda: draws.between(0.5, 2.0).mean()}
    assert_allclose(ours().estimate, others["pandas"]())
    return Contest(f"Series target_probability: {name}", ours, others, x, {"pandas": 1})


def dask_quantiles(count, rng):
    x, name = make(rng, (40_000, 200))
    array, q = da.from_array(x, (10_000, 100)), np.arange(1, count + 1) / (count + 1)
    ours = partial(db.quantile, array, q, method="linear")
    others = {"da.quantile": lambda: da.quantile(array, q, axis=0).compute()}
    assert_allclose(ours(), others["da.quantile"]())
    return Contest(f"Dask, {count} quantiles: {name}", ours, others, x, {"da.quantile": 3})


def dask_counts(rng):
    x, name = make(rng, (40_000, 200))
    array = da.from_array(x, (10_000, 100))
    ours = partial(db.target_probability, array, 0.5, 2.0)
    others = {"Dask": lambda: ((array >= 0.5) & (array <= 2.0)).sum(axis=0).compute()}
    assert_array_equal(ours().within, others["Dask"]())
    return Contest(f"Dask target_probability: {name}", ours, others, x, {"Dask": 1})


TABLES = {
    "Types and containers": [
        *[partial(booleans, shape) for shape in [(10**7,), (20_000, 500), (4000, 12)]],
        partial(narrow, "int32", (4000, 500)),
        partial(narrow, "int16", (100_000, 50)),
        *[partial(weighted_compat, shape) for shape in [(4000, 500), (200_000,)]],
        *[partial(small_labelled, function) for function in (db.pointwise_band, db.quantile)],
        series,
        *[partial(dask_quantiles, count) for count in (2, 9, 99)],
        dask_counts,
    ]
}
