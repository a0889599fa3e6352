"""The table of cases. Each builds its input, checks drawband's answer, and names its peers.

A goal is how many times faster than a peer, or than the "fastest", drawband should be. "reads" is
the most bare reads of the input that it should take.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import backends
import decisions
import diagnostics
import numbagg
import numpy as np
import peers
import recipes
import tables
import xarray as xr
from inputs import make
from measure import Contest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

import drawband as db

FAN = tuple(np.arange(1, 20) / 20)


def pointwise(level, *spec, rng, goals=None):
    x, name = make(rng, *spec)
    others = peers.quantiles(x, [round((1 - level) / 2, 9), round((1 + level) / 2, 9)])
    options = {"nan_policy": "omit"} if "1% NaN" in spec else {}
    ours = partial(db.pointwise_band, x, level, **options)
    assert_array_equal(
        np.reshape([ours().lower, ours().upper], (2, -1)), others["transposed sort"]()
    )
    return Contest(f"{level:.0%}: {name}", ours, others, x, goals or {"fastest": 3})


def quantiles(q, *spec, rng):
    x, name = make(rng, *spec)
    others, ours = peers.quantiles(x, q), partial(db.quantile, x, q)
    assert_array_equal(ours().reshape(len(q), -1), others["transposed sort"]())
    kind = {1: "Median", 3: "Quartiles"}.get(len(q), "Fan")
    return Contest(f"{kind}: {name}", ours, others, x, {"fastest": 3})


def simultaneous(*spec, rng):
    x, name = make(rng, *spec)
    rank, ours = -(-len(x) * 19 // 20) - 1, partial(db.simultaneous_band, x)
    others = {
        "NumPy": partial(peers.simultaneous_numpy, x, rank),
        "Numba": partial(peers.simultaneous_numba, x, rank),
    }
    assert_allclose(
        [ours().lower, ours().upper], peers.simultaneous_numpy(x.astype(float), rank), 1e-9
    )
    goals = {"NumPy": 8, "Numba": 1} | ({"reads": 2.5} if x.nbytes > 6e7 else {})
    return Contest(name, ours, others, x, goals)


def count(*spec, rng):
    x, name = make(rng, *spec)
    ours, axis = partial(db.target_probability, x, 0.5, 2.0), 0 if x.ndim > 1 else None
    others = {"NumPy": lambda: np.count_nonzero((x >= 0.5) & (x <= 2.0), axis=axis)}
    goals = {"reads": 1.11} if x.nbytes > 6e7 else {}
    if x.ndim == 1:
        others["Numba"] = partial(peers.count_numba, x, *x.dtype.type([0.5, 2]))
    assert_array_equal(ours().within, others["NumPy"]())
    goals |= {"NumPy": 3} if goals or x.ndim > 1 else {"Numba": 1}
    return Contest(name, ours, others, x, goals)


def pooled_count(shape, rng):
    x, name = make(rng, shape)
    ours = partial(db.target_probability, x, 0.5, 2.0, axis=(0, 1))
    others = {"NumPy": lambda: np.count_nonzero((x >= 0.5) & (x <= 2.0), axis=(0, 1))}
    assert_array_equal(ours().within, others["NumPy"]())
    return Contest(f"Two axes pooled: {name}", ours, others, x, {"NumPy": 1})


def grid(*spec, rng):
    x, name = make(rng, *spec)
    limits = np.linspace(0.5, 2, 16).reshape(-1, *[1] * (x.ndim - 1))
    ours, one = partial(db.target_probability, x, limits), partial(db.target_probability, x, 0.5)
    assert_array_equal(ours().within[0], one().within)
    return Contest(f"16 limits: {name}", ours, {"one limit": one}, x, {"one limit": 1 / 3})


def one_call(streamed, rng):
    x, counter = rng.lognormal(size=1000), db.TargetCounter(0.5, 2.0)

    def recipe():
        p = np.count_nonzero((x >= 0.5) & (x <= 2.0)) / len(x)
        return p, np.sqrt(p * (1 - p) / len(x))

    assert (
        db.target_probability(x, 0.5, 2.0).estimate
        == counter.update(x).result().estimate
        == recipe()[0]
    )
    ours = (lambda: counter.update(x)) if streamed else (lambda: db.target_probability(x, 0.5, 2.0))
    name = "TargetCounter.update" if streamed else "target_probability"
    return Contest(f"{name}: 1,000", ours, {"NumPy": recipe}, x, {"NumPy": 2})


def exact(kind, size, rng):
    lower = make(rng, (size,), "smooth")[0] if size else np.array(0.3)
    a, b = (lower, lower + 1) if size else (0.3, 1.3)
    values, masses = np.sort(rng.normal(size=1000)), rng.dirichlet(np.ones(1000))
    totals, frozen = np.r_[0, masses.cumsum()], stats.norm(0.5, 2)
    law, other = {
        "Normal": (
            db.Normal(0.5, sd=2),
            lambda: special.ndtr((b - 0.5) / 2) - special.ndtr((a - 0.5) / 2),
        ),
        "Discrete": (
            db.Discrete(values, masses),
            lambda: (
                totals[np.searchsorted(values, b, "right")] - totals[np.searchsorted(values, a)]
            ),
        ),
    }[kind]
    ours, peer = (
        partial(db.exact_probability, law, a, b),
        "ndtr" if kind == "Normal" else "searchsorted",
    )
    assert_allclose(ours(), other(), atol=1e-14)
    if not size:
        peer, other = "SciPy", lambda: frozen.cdf(b) - frozen.cdf(a)
    return Contest(
        f"{kind}: {lower.size:,}",
        ours,
        {peer: other},
        np.atleast_1d(lower),
        {peer: 2 if size else 5},
    )


def compat(function, *spec, rng):
    x, name = make(rng, *spec)
    arguments = (x,) if "median" in function else (x, [0.025, 0.975])
    ours, theirs = (partial(getattr(it, function), *arguments, axis=0) for it in (db.compat, np))
    assert_array_equal(ours(), theirs())
    others = {
        "NumPy": theirs,
        "numbagg": partial(numbagg.nanquantile, x, (*arguments, 0.5)[1], axis=0),
    }
    goals = {"NumPy": 5, "numbagg": 2} if x.size >= 100_000 else {"NumPy": 1}
    return Contest(f"compat.{function}: {name}", ours, others, x, goals)


def labelled(function, rng):
    x, name = make(rng, (4, 10_000, 500))
    array = xr.DataArray(x, {"time": np.arange(x.shape[2])}, ("chain", "draw", "time"))
    ours, plain = partial(function, array.transpose("time", ...)), partial(function, x, axis=(0, 1))
    assert_array_equal(ours().upper, plain().upper)
    return Contest(
        f"xarray {function.__name__}: {name}", ours, {"ndarray": plain}, x, {"ndarray": 1 / 1.1}
    )


def on_one_thread(call):
    before = db.get_num_threads()
    db.set_num_threads(1)
    try:
        return call()
    finally:
        db.set_num_threads(before)


def scaling(kind, shape, q, rng):
    x, name = make(rng, shape)
    call, pool = partial(db.quantile, x, q), ThreadPoolExecutor(2)
    ours, peer, other, goal = {
        "Two threads": (call, "one thread", partial(on_one_thread, call), 1.7),
        "Two Python threads": (
            partial(
                on_one_thread,
                lambda: [it.result() for it in [pool.submit(call), pool.submit(call)]],
            ),
            "in turn",
            partial(on_one_thread, lambda: [call(), call()]),
            1.7,
        ),
        "Ten times the input": (
            call,
            "ten tenths",
            lambda: [db.quantile(it, q) for it in np.array_split(x, 10)],
            0.9,
        ),
    }[kind]
    return Contest(f"{kind}, {len(q)} quantiles: {name}", ours, {peer: other}, x, {peer: goal})


_DESIGN = [(1000, 100), (4000, 500), (100_000, 200), (1000, 20_000)]
TABLES = {
    "Pointwise bands": [
        *[
            partial(pointwise, 0.95, shape, "exact", goals={"fastest": 3, "np.quantile": 10})
            for shape in [*_DESIGN, (10**7,)]
        ],
        partial(pointwise, 0.9, (2000, 60), "smooth"),
        partial(pointwise, 0.99, (500, 1000), "smooth"),
        partial(pointwise, 0.95, (100, 5000)),
        partial(pointwise, 0.95, (300_000,), "smooth"),
        partial(pointwise, 0.9, (200_000, 5)),
        partial(pointwise, 0.99, (20_000, 300), "periodic"),
        partial(pointwise, 0.95, (2000, 20, 50), "smooth"),
        partial(pointwise, 0.95, (4096, 1024), "exact"),
        partial(pointwise, 0.95, (2000, 1000), "constant"),
        partial(pointwise, 0.95, (2000, 500), "1% NaN"),
        partial(pointwise, 0.9, (30_000, 100), "1% NaN"),
        partial(pointwise, 0.95, (3000, 400), "strided"),
        partial(pointwise, 0.95, (400_000, 230), "smooth"),
    ],
    "Small bands": [
        partial(pointwise, 0.95, (200, 24), "exact", goals={"np.sort": 2}),
        partial(pointwise, 0.9, (100,), goals={"fastest": 1}),
    ],
    "Other quantiles and inputs": [
        partial(pointwise, 0.95, (1000, 1000), "tied"),
        partial(pointwise, 0.95, (50_000, 40), "tied"),
        partial(pointwise, 0.95, (10_000, 200), "sorted"),
        partial(pointwise, 0.95, (2000, 1000), "float32"),
        partial(pointwise, 0.9, (100_000, 100), "float32"),
        partial(pointwise, 0.95, (1000, 2000), "Fortran"),
        partial(pointwise, 0.95, (50_000, 100), "Fortran", "float32"),
        *[
            partial(quantiles, (0.5,), *spec)
            for spec in [
                ((1000, 100),),
                ((4000, 500), "Fortran"),
                ((50_000, 100), "tied"),
                ((5 * 10**6,),),
            ]
        ],
        *[
            partial(quantiles, (0.25, 0.5, 0.75), *spec)
            for spec in [((500, 2000), "float32"), ((20_000, 100),)]
        ],
        *[partial(quantiles, FAN, shape) for shape in [(1000, 500), (30_000, 60), (3 * 10**6,)]],
    ],
    "Simultaneous bands": [
        *[partial(simultaneous, shape, "exact") for shape in [(200, 24), *_DESIGN]],
        partial(simultaneous, (30_000, 300), "Fortran"),
        partial(simultaneous, (200_000, 100), "float32"),
    ],
    "Counts": [
        *[partial(one_call, streamed) for streamed in (False, True)],
        *[partial(count, (size,), "exact") for size in (10**5, 10**7, 10**8)],
        partial(count, (3 * 10**7,), "float32"),
        *[
            partial(count, *spec)
            for spec in [((1000, 100),), ((100_000, 200),), ((20_000, 100), "Fortran")]
        ],
        *[partial(pooled_count, shape) for shape in [(1000, 100), (500, 200, 24)]],
        *[partial(grid, shape) for shape in [(2 * 10**7,), (10_000, 12)]],
    ],
    "Exact probabilities": [
        partial(exact, *spec)
        for spec in [("Normal", 0), ("Normal", 3000), ("Normal", 10**6), ("Discrete", 10**6)]
    ],
    "The rest of the method": recipes.ALL,
    "Backends": [
        *[partial(compat, function, (10,)) for function in ("quantile", "median")],
        *[partial(compat, "quantile", shape) for shape in [(1000, 100), (100_000,), (4000, 500)]],
        *[
            partial(compat, "nanquantile", shape, "1% NaN")
            for shape in [(1000, 100), (20_000, 200)]
        ],
        *[partial(labelled, function) for function in (db.pointwise_band, db.simultaneous_band)],
    ],
    **decisions.TABLES,
    **diagnostics.TABLES,
    **tables.TABLES,
    **backends.TABLES,
    "Scaling": [
        partial(scaling, "Two threads", (1000, 3000), FAN),
        partial(scaling, "Two threads", (2000, 1500), (0.025, 0.975)),
        partial(scaling, "Two Python threads", (1000, 3000), FAN),
        partial(scaling, "Ten times the input", (400_000, 200), (0.025, 0.975)),
    ],
}
