"""ArviZ with drawband as its backend, beside ArviZ's own two backends."""

from functools import partial

import arviz_base
import arviz_stats as az
import numpy as np
import xarray as xr
from measure import Contest
from scipy import signal

import drawband as db

SHAPE = (4, 1000, 500)
CALLS = {
    "summary": az.summary,
    "rhat": az.rhat,
    "ess": az.ess,
    "mcse": az.mcse,
    "hdi": az.hdi,
    "psislw": lambda tree: [draws.azstats.psislw() for draws in tree.posterior.values()],
}
GOALS = {"summary": 15, "rhat": 20, "ess": 20, "mcse": 20, "hdi": 4, "psislw": 10, "db.summary": 40}


def correlated(rng, shape, correlation=0.5):
    chains = np.empty(shape)
    for chain in chains:
        chain[:] = signal.lfilter([1], [1, -correlation], rng.normal(size=shape[1:]), axis=0)
    return chains


def as_tree(chains):
    return xr.DataTree.from_dict({"posterior": xr.Dataset({"x": (("chain", "draw", "i"), chains)})})


def through(backend, call, tree):
    arviz_base.rcParams["stats.module"] = backend
    try:
        return call(tree)
    finally:
        arviz_base.rcParams["stats.module"] = "base"


def check(tree):
    summary = partial(az.summary, round_to="none")
    tolerance = 1e-3 if any(it.dtype == "f4" for it in tree.posterior.values()) else 1e-9
    found = through(db.arviz.backend, summary, tree)
    np.testing.assert_allclose(found, summary(tree), tolerance, tolerance)


def ours(name, tree):
    if name == "db.summary":
        return partial(db.summary, tree.posterior)
    return partial(through, db.arviz.backend, CALLS[name], tree)


def theirs(name, tree):
    """ArviZ's backends. Numba's has its own quantiles, and otherwise runs the same code."""
    call = CALLS[name.removeprefix("db.")]
    peers = {"ArviZ": partial(call, tree)}
    # In 0.8.0 it cannot make a summary.
    if call is az.summary and not az.__version__.startswith("0."):
        through("numba", call, as_tree(correlated(np.random.default_rng(0), (4, 50, 1))))
        peers["ArviZ on Numba"] = partial(through, "numba", call, tree)
    return peers


def contest(name, rng):
    chains = correlated(rng, SHAPE)
    check(as_tree(chains[..., :10]))
    tree, title = as_tree(chains), name if "." in name else f"az.{name}"
    peers = theirs(name, tree)
    goals = dict.fromkeys(peers, GOALS[name])
    return Contest(f"{title}: 4 x 1,000 x 500", ours(name, tree), peers, chains, goals)


TABLES = {"Summaries and diagnostics": [partial(contest, name) for name in GOALS]}
