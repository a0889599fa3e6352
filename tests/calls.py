"""Every public way to hand over draws x times, for the tests that must hold for all of them."""

import warnings

import numpy as np

import drawband as db
from drawband import exposure

CURVES = 1 + np.arange(200.0).reshape(50, 4) * 37 % 101


def size(x, axis):
    """The length of an axis, for input that may have none."""
    try:
        return np.shape(x)[axis]
    except (IndexError, ValueError):
        return 1


def grid(x):
    return np.arange(max(1, size(x, -1)))


def ones(x):
    return np.broadcast_to(1.0, size(x, 0))


def accumulated(x, **kw):
    return db.BandAccumulator(0.5, max(1, size(x, 0)), **kw).update(x).result()


ON_DRAWS = {
    "target_probability": lambda x, **kw: db.target_probability(x, 5, 90, **kw),
    "mcmc": lambda x, **kw: db.target_probability(x, 5, 90, dependence="mcmc", **kw),
    "weighted_probability": lambda x, **kw: db.target_probability(x, 5, weights=ones(x), **kw),
    "curve_probability": lambda x, **kw: db.curve_probability(x, 5, 90, **kw),
    "integrated": lambda x, **kw: db.integrated_probability(x, 5, 90, additive_sd=3, **kw),
    "cumulative_response": lambda x, **kw: db.cumulative_response(x, [5, 50], [1, 2], **kw),
    "TargetCounter": lambda x, **kw: db.TargetCounter(5, 90, **kw).update(x).result(),
    "quantile": lambda x, **kw: db.quantile(x, 0.3, **kw),
    "fan": lambda x, **kw: db.quantile(x, np.arange(1, 20) / 20, method="linear", **kw),
    "weighted_quantile": lambda x, **kw: db.quantile(x, 0.3, weights=ones(x), **kw),
    "quantile_se": lambda x, **kw: db.quantile_se(x, 0.3, **kw),
    "max_deviation": lambda x, **kw: db.max_deviation(x, 1, 2, **kw),
    "pointwise_band": lambda x, **kw: db.pointwise_band(x, 0.9, center="mean", **kw),
    "simultaneous_band": lambda x, **kw: db.simultaneous_band(x, 0.5, **kw),
    "log_band": lambda x, **kw: db.simultaneous_band(x, 0.5, log=True, side="upper", **kw),
    "mad_band": lambda x, **kw: db.simultaneous_band(x, 0.5, scale="mad", **kw),
    "rank_band": lambda x, **kw: db.simultaneous_band(x, 0.5, method="rank", **kw),
    "erl_band": lambda x, **kw: db.simultaneous_band(x, 0.5, method="erl", **kw),
    "BandAccumulator": accumulated,
    "check_band": lambda x, **kw: db.check_band(x, 0.5, **kw),
}
CALLS = ON_DRAWS | {
    "population_curves": lambda x: db.population_curves(x, ["geometric_mean", "sd", "median"]),
    "prediction_band": lambda x: db.prediction_band(x, 0.5),
    "auc": lambda x: exposure.auc(x, grid(x), method="log_down"),
    "cmax": lambda x: exposure.cmax(x, grid(x)),
    "cmin": lambda x: exposure.cmin(x, grid(x)),
    "at": lambda x: exposure.at(x, grid(x), grid(x)[-2:]),
    "time_above": lambda x: exposure.time_above(x, grid(x), 30),
    "first_crossing": lambda x: exposure.first_crossing(x, grid(x), 30),
}


def answer(name, x, **options):
    """What a call gives, as plain values and without its warnings."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", db.MixingWarning)
        warnings.simplefilter("ignore", db.FewDrawsWarning)
        return plain(CALLS[name](x, **options))


def plain(found):
    is_result = isinstance(found, db.Band | db.BandCheck | db.ProbabilityEstimate)
    return found.to_dict() if is_result else np.asarray(found).tolist()
