"""Joint targets, comparisons and attainment studies, each beside the NumPy recipe."""

from functools import partial

import numpy as np
import xarray as xr
from measure import Contest
from numpy.testing import assert_allclose

import drawband as db


def contest(kind, data, ours, recipe, peer="NumPy"):
    # Only the estimates must agree, since about one error in a thousand allows for dependence.
    assert_allclose(ours()[0], recipe()[0], atol=1e-12)
    name = f"{kind}: {' x '.join(f'{size:,}' for size in data.shape)}"
    return Contest(name, ours, {peer: recipe}, data, {peer: 5})


def exposures(rng, shape):
    """Regimens on the same subjects."""
    subjects = rng.lognormal(np.log(500), 0.25, (shape[0], *[1] * (len(shape) - 1)))
    return subjects * rng.lognormal(0, 0.05, shape) * rng.uniform(0.8, 1.2, shape[1:])


def joint(*shape, rng, labelled=False):
    auc = exposures(rng, shape)
    data = np.stack([auc, auc / 30 * rng.lognormal(0, 0.1, shape)])
    auc, trough = xr.DataArray(data, dims=("part", "draw", "regimen")) if labelled else data

    def ours():
        found = db.joint_probability({"AUC": (auc, 400, 600), "trough": (trough, None, 20)})
        return [found.estimate, *(it.estimate for it in found.parts.values())], found.se

    def recipe():
        parts = (auc >= 400) & (auc <= 600), trough <= 20
        axis = "draw" if labelled else 0
        shares = [it.mean(axis) for it in (parts[0] & parts[1], *parts)]
        return shares, np.sqrt(shares[0] * (1 - shares[0]) / shape[0])

    kind, peer = ("Joint, DataArrays", "xarray") if labelled else ("Joint", "NumPy")
    return contest(kind, data, ours, recipe, peer)


def comparison(*shape, rng):
    x = exposures(rng, shape)

    def ours():
        found = db.compare_probabilities(x, 400, 600, along=1)
        return found.difference, found.se

    def recipe():
        inside = ((x >= 400) & (x <= 600)).view(np.int8)
        paired = inside - inside[:, [inside.mean(0).argmax()]]
        return paired.mean(0), paired.std(0) / np.sqrt(len(x))

    return contest("Comparison", x, ours, recipe)


def response(*shape, rng):
    x, frequencies = exposures(rng, shape), rng.dirichlet(np.ones(shape[-1]))

    def ours():
        found = db.cumulative_response(x, 500, frequencies, along=-1)
        return found.estimate, found.se

    def recipe():
        each = (x >= 500) @ frequencies
        return each.mean(0), each.std(0, ddof=1) / np.sqrt(len(x))

    return contest("Cumulative response along MIC", x, ours, recipe)


def band(*shape, rng):
    x = exposures(rng, shape)

    def ours():
        found = db.attainment_band(x, 500)
        return found.lower, found.upper

    def recipe():
        return np.quantile((x >= 500).mean(1), [0.025, 0.975], 0, method="inverted_cdf")

    return contest("Band of attainment", x, ours, recipe)


TABLES = {
    "Decisions": [
        partial(joint, 50_000),
        partial(joint, 5_000, 10),
        partial(joint, 1_000_000),
        partial(joint, 20_000, 200),
        partial(joint, 10_000, 12, labelled=True),
        partial(comparison, 50_000, 2),
        partial(comparison, 10_000, 10),
        partial(comparison, 500, 200),
        partial(comparison, 1_000_000, 2),
        partial(comparison, 50_000, 200),
        partial(response, 20_000, 6, 10),
        partial(band, 500, 1_000, 10),
    ]
}
