"""The rest of the library, each beside the plain NumPy or SciPy recipe for the same answer."""

from functools import partial

import numpy as np
from arviz_stats.base import array_stats
from measure import Contest
from numpy.testing import assert_allclose
from scipy import signal, special, stats

import drawband as db

ALL = []
CURVES = [(1000, 97), (20_011, 193)]
SUBJECTS = [(100, 203, 25), (500, 1000, 48)]


def case(*shapes, goals=None, rtol=1e-6):
    """Registers a function that gives the data, drawband's call and the recipe."""

    def register(function):
        def build(shape, rng):
            data, ours, recipe = function(rng, shape)
            assert_allclose(ours(), recipe(), rtol=rtol, atol=1e-12)
            name = f"{function.__name__}: {' x '.join(f'{size:,}' for size in shape)}"
            (peer, *_), wanted = goals or ["recipe"], goals or {"recipe": 3, "reads": 1.25}
            return Contest(name, ours, {peer: recipe}, data, wanted, one_goal_is_enough=True)

        ALL.extend(partial(build, shape) for shape in shapes)
        return function

    return register


def chains(rng, shape):
    return signal.lfilter([1], [1, -0.7], rng.normal(size=shape), axis=1).copy()


def curves(rng, shape):
    times = np.linspace(0.25, 24, shape[-1])
    ke, scale = rng.lognormal(np.log([0.1, 10]), 0.2, (*shape[:-1], 2)).T
    noise = rng.lognormal(0, 0.02, shape)
    return scale.T[..., None] * (np.exp(-ke.T[..., None] * times) - np.exp(-times)) * noise, times


def limits(band):
    return band.lower, band.upper


# The two estimators differ, so these errors agree only roughly.
@case((4, 1000, 500), goals={"ArviZ": 100}, rtol=1.5)
def indicator_mcse(rng, shape):
    x = chains(rng, shape)
    return (
        x,
        lambda: db.target_probability(x, -1, 1, chain_axis=0, axis=1).se,
        lambda: array_stats.mcse(((x >= -1) & (x <= 1)) * 1.0, chain_axis=0, draw_axis=1),
    )


@case((4000,), (4000, 500), (20_011, 193), (10_000_019,), goals={"no screen": 0.87}, rtol=1)
def screened_probability(rng, shape):
    """What looking for dependence costs draws that have none."""
    x = rng.normal(size=shape)
    return (
        x,
        lambda: db.target_probability(x, -1, 1, axis=0).se,
        lambda: db.target_probability(x, -1, 1, dependence="independent").se,
    )


@case((4, 1000, 100), goals={"ArviZ": 3}, rtol=3)
def quantile_se(rng, shape):
    x = chains(rng, shape)
    return (
        x,
        lambda: db.quantile_se(x, 0.05, chain_axis=0, axis=1),
        lambda: array_stats.mcse(x, chain_axis=0, draw_axis=1, method="quantile", prob=0.05),
    )


@case(*CURVES)
def weighted_probability(rng, shape):
    x, weights = rng.normal(size=shape), rng.lognormal(size=shape[0])

    def ours():
        found = db.target_probability(x, -1, 1, weights=weights, dependence="independent")
        return found.estimate, found.se

    def recipe():
        w, inside = weights / weights.sum(), (x >= -1) & (x <= 1)
        p = w @ inside
        return p, np.sqrt(w**2 @ (inside - p) ** 2)

    return x, ours, recipe


@case(*CURVES)
def weighted_band(rng, shape):
    x, w = rng.normal(size=shape), rng.lognormal(size=shape[0])
    return (
        x,
        lambda: limits(db.pointwise_band(x, weights=w)),
        lambda: np.quantile(x, [0.025, 0.975], axis=0, weights=w, method="inverted_cdf"),
    )


@case((4000,), (4000, 50), (1_000_003,))
def integrated_probability(rng, shape):
    f = rng.normal(15, 2, shape)

    def ours():
        options = {"additive_sd": 1.0, "proportional_sd": 0.1, "dependence": "independent"}
        found = db.integrated_probability(f, 10, 20, **options)
        return found.estimate, found.se

    def recipe():
        sd = np.sqrt(1 + (0.1 * f) ** 2)
        p = special.ndtr((20 - f) / sd) - special.ndtr((10 - f) / sd)
        return p.mean(axis=0), p.std(axis=0, ddof=1) / np.sqrt(len(f))

    return f, ours, recipe


@case((10_000, 6), (1_000_003, 2))
def cumulative_response(rng, shape):
    x, cuts, shares = rng.lognormal(size=shape), 2.0 ** np.arange(-4, 4), np.full(8, 0.125)

    def ours():
        found = db.cumulative_response(x, cuts, shares, dependence="independent")
        return found.estimate, found.se

    def recipe():
        p = np.r_[0, shares.cumsum()][np.searchsorted(cuts, x, "right")]
        return p.mean(axis=0), p.std(axis=0, ddof=1) / np.sqrt(len(x))

    return x, ours, recipe


@case(*CURVES)
def curve_probability(rng, shape):
    x, _ = curves(rng, shape)
    return (
        x,
        lambda: db.curve_probability(x, 0.7, 8).estimate,
        lambda: ((x >= 0.7) & (x <= 8)).all(axis=1).mean(),
    )


@case(*SUBJECTS)
def population_percentiles(rng, shape):
    x, ranks = rng.lognormal(size=shape), [-(-shape[1] * k // 20) - 1 for k in (1, 10, 19)]
    return (
        x,
        lambda: db.population_curves(x, [0.05, 0.5, 0.95]),
        lambda: np.sort(x, axis=1)[:, ranks].swapaxes(0, 1),
    )


@case(*SUBJECTS)
def population_mean(rng, shape):
    x = rng.lognormal(size=shape)
    return x, lambda: db.population_curves(x), lambda: x.mean(axis=1)


@case(*SUBJECTS)
def population_geometric_mean(rng, shape):
    x = rng.lognormal(size=shape)
    return x, lambda: db.population_curves(x, "geometric_mean"), lambda: stats.gmean(x, axis=1)


@case(*SUBJECTS)
def prediction_band(rng, shape):
    x, ranks = rng.lognormal(size=shape), [-(-shape[0] * shape[1] * k // 40) - 1 for k in (1, 39)]
    return (
        x,
        lambda: limits(db.prediction_band(x)),
        lambda: np.sort(x.reshape(-1, shape[2]), axis=0)[ranks],
    )


@case(*CURVES)
def band_accumulator(rng, shape):
    x, ranks = rng.normal(size=shape), [-(-shape[0] * k // 40) - 1 for k in (1, 39)]
    chunks = np.array_split(x, 4)

    def ours():
        accumulator = db.BandAccumulator(0.95, len(x))
        for chunk in chunks:
            accumulator.update(chunk)
        return limits(accumulator.result())

    return x, ours, lambda: np.sort(np.concatenate(chunks), axis=0)[ranks]


@case(*CURVES)
def log_band(rng, shape):
    x, rank = curves(rng, shape)[0], -(-shape[0] * 19 // 20) - 1

    def recipe():
        logs = np.log(x)
        center, scale = logs.mean(axis=0), logs.std(axis=0, ddof=1)
        critical = np.partition((abs(logs - center) / scale).max(axis=1), rank)[rank]
        return np.exp([center - critical * scale, center + critical * scale])

    return x, lambda: limits(db.simultaneous_band(x, log=True)), recipe


@case(*CURVES)
def conformal_band(rng, shape):
    x, n = curves(rng, shape)[0], shape[0]

    def recipe():
        center, scale, rank = x.mean(axis=0), x.std(axis=0, ddof=1), -(-(n + 1) * 39 // 40) - 1
        z = (x - center) / scale
        c = np.partition([-z.min(axis=1), z.max(axis=1)], rank)[:, rank]
        s = ((n + 1) * n * c**2 / (n - 1) + 1) / n
        return center + np.outer([-1, 1] * np.sqrt(s * (n**2 - 1) / (n * (n - s))), scale)

    return x, lambda: limits(db.simultaneous_band(x, method="conformal")), recipe


@case((12, 97), (300, 48), rtol=0.15)
def bootstrap_band(rng, shape):
    x, n = curves(rng, shape)[0], shape[0]

    def recipe():
        picks = rng.integers(n, size=(2000, n)) + n * np.arange(2000)[:, None]
        shares = np.bincount(picks.ravel(), minlength=2000 * n).reshape(2000, n) / n
        mean, means = x.mean(axis=0), shares @ x
        errors = np.sqrt((shares @ x**2 - means**2) / (n - 1))
        c = np.quantile((abs(np.log(means / mean)) * means / errors).max(axis=1), 0.95)
        return mean * np.exp(np.outer([-c, c], x.std(axis=0, ddof=1) / n**0.5 / mean))

    return x, lambda: limits(db.bootstrap_band(x, rng=rng)), recipe


@case(*CURVES)
def rank_band(rng, shape):
    x, n = curves(rng, shape)[0], shape[0]

    def recipe():
        order, ranks = x.argsort(axis=0), np.empty(shape, int)
        np.put_along_axis(ranks, order, np.arange(n)[:, None], axis=0)
        k = np.sort(np.minimum(ranks, n - 1 - ranks).min(axis=1))[n // 20]
        return np.take_along_axis(x, order[[k, n - 1 - k]], axis=0)

    return x, lambda: limits(db.simultaneous_band(x, method="rank")), recipe


@case(*CURVES)
def erl_band(rng, shape):
    x, n = curves(rng, shape)[0], shape[0]

    def recipe():
        ranks = stats.rankdata(x, axis=0)
        vectors = np.sort(np.minimum(ranks, n + 1 - ranks), axis=1)
        kept = x[np.lexsort(vectors.T[::-1])[n // 20 :]]
        return kept.min(axis=0), kept.max(axis=0)

    return x, lambda: limits(db.simultaneous_band(x, method="erl")), recipe


@case(*CURVES)
def auc(rng, shape):
    x, times = curves(rng, shape)
    return x, lambda: db.exposure.auc(x, times), lambda: np.trapezoid(x, times)


@case(*CURVES)
def cmax(rng, shape):
    x, times = curves(rng, shape)
    return x, lambda: db.exposure.cmax(x, times), lambda: x.max(axis=-1)


@case(*CURVES)
def value_at(rng, shape):
    x, times = curves(rng, shape)

    def recipe():
        i = np.searchsorted(times, 7.3)
        return x[:, i - 1] + (x[:, i] - x[:, i - 1]) * (
            (7.3 - times[i - 1]) / (times[i] - times[i - 1])
        )

    return x, lambda: db.exposure.at(x, times, 7.3), recipe


@case(*CURVES)
def time_above(rng, shape):
    x, times = curves(rng, shape)

    def recipe():
        low, high = np.minimum(x[:, :-1], x[:, 1:]), np.maximum(x[:, :-1], x[:, 1:])
        return np.clip((high - 4) / (high - low), 0, 1) @ np.diff(times)

    return x, lambda: db.exposure.time_above(x, times, 4), recipe


@case(*CURVES)
def first_crossing(rng, shape):
    x, times = curves(rng, shape)

    def recipe():
        rows, over = np.arange(len(x)), x >= 4.2
        i = over.argmax(axis=1)
        share = (4.2 - x[rows, i - 1]) / (x[rows, i] - x[rows, i - 1])
        found = np.where(i > 0, times[i - 1] + share * (times[i] - times[i - 1]), times[0])
        return np.where(over[rows, i], found, np.inf)

    return x, lambda: db.exposure.first_crossing(x, times, 4.2), recipe
