"""A bad argument gets an error that names its cause."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

import drawband as db

CURVES = np.arange(200.0).reshape(50, 4) ** 1.5


def changed(index, value):
    curves = CURVES.copy()
    curves[index] = value
    return curves


NORMAL = db.Normal(0, sd=1)
BAND = db.pointwise_band(CURVES)
BAD_ARGUMENTS = {
    r"lower limit \(2\) is above the upper limit \(1\)": [
        lambda: db.target_probability(CURVES, 2, 1),
        lambda: db.target_probability(CURVES, [0, 0, 2, 0], 1),
        lambda: db.TargetCounter(2, 1),
        lambda: db.exact_probability(NORMAL, 2, 1),
        lambda: db.exact_probability(stats.norm(), 2, 1),
        lambda: BAND.within(2, 1),
    ],
    "limit is NaN": [
        lambda: db.target_probability(CURVES, np.nan),
        lambda: db.exact_probability(NORMAL, [None, 1]),
    ],
    "pass 0.95": [
        lambda: db.pointwise_band(CURVES, 95),
        lambda: db.pointwise_band(CURVES, 0),
        lambda: db.simultaneous_band(CURVES, [0.5, np.nan]),
        lambda: db.quantile(CURVES, 95),
        lambda: db.target_probability(CURVES, 1).interval(95),
    ],
    "no .*level was given": [
        lambda: db.pointwise_band(CURVES, []),
        lambda: db.quantile(CURVES, []),
    ],
    "do not broadcast": [
        lambda: db.target_probability(CURVES, [1, 2, 3]),
        lambda: db.TargetCounter([1, 2, 3], [4, 5]),
        lambda: db.Normal([1, 2, 3], sd=[1, 2]),
        lambda: db.exact_probability(db.Normal([1, 2, 3], sd=1), [1, 2]),
    ],
    "has shape": [
        lambda: db.simultaneous_band(CURVES, center=np.ones(50)),
        lambda: db.max_deviation(CURVES, 0, [1, 2]),
        lambda: db.pointwise_band(CURVES, times=range(50)),
        lambda: BAND.contains(CURVES),
        lambda: BAND.coverage(CURVES.T),
    ],
    "must be .*, not .(open|skip|mode|jackknife|propagate).": [
        lambda: db.target_probability(CURVES, 1, closed="open"),
        lambda: db.TargetCounter(nan_policy="skip"),
        lambda: db.pointwise_band(CURVES, nan_policy="propagate"),
        lambda: db.quantile(CURVES, 0.5, method="mode"),
        lambda: db.simultaneous_band(CURVES, center="mode"),
        lambda: db.simultaneous_band(CURVES, scale="mode"),
        lambda: db.simultaneous_band(CURVES, method="mode"),
        lambda: db.pointwise_band(CURVES, source="jackknife"),
    ],
    r"1 value is infinite, at index \(3, 1\)": [
        lambda: db.simultaneous_band(changed((3, 1), np.inf)),
        lambda: db.simultaneous_band(changed((3, 1), np.inf), nan_policy="omit"),
        lambda: db.max_deviation(changed((3, 1), -np.inf), 0, 1),
        lambda: db.pointwise_band(changed((3, 1), np.inf), center="mean"),
    ],
    "scale is 0 but draws differ from the center at index 2, time 4.5": [
        lambda: db.simultaneous_band(CURVES, scale=[1, 1, 0, 1], times=[0, 1, 4.5, 8]),
        lambda: db.simultaneous_band(changed((..., 2), 3), center=0, times=[0, 1, 4.5, 8]),
    ],
    "scale is 0": [lambda: db.max_deviation(CURVES, 0, [1, 0, 1, 1])],
    "scale is -1 at index 0": [lambda: db.max_deviation(CURVES, 0, -1)],
    "center is not finite": [lambda: db.simultaneous_band(CURVES, center=[0, np.nan, 0, 0])],
    "times must be finite": [lambda: db.pointwise_band(CURVES, times=[0, 1, np.nan, 3])],
    "overflows": [lambda: db.max_deviation([1e308], -1e308, 1)],
    "one draw has no spread": [lambda: db.simultaneous_band(CURVES[:1])],
    "every (draw is|curve has a) NaN": [
        lambda: db.pointwise_band(changed(..., np.nan), nan_policy="omit"),
        lambda: db.simultaneous_band(changed(..., np.nan), nan_policy="omit"),
        lambda: db.simultaneous_band(np.where(np.eye(4), np.nan, 1), nan_policy="omit"),
    ],
    "no draws": [lambda: db.TargetCounter().result()],
    "must sum to 1, not 0.9": [
        lambda: db.Discrete([1, 2], [0.4, 0.5]),
        lambda: db.Mixture([NORMAL], [0.9]),
    ],
    "must be finite": [
        lambda: db.Normal(np.nan, sd=1),
        lambda: db.Normal(0, sd=-1.0),
        lambda: db.LogNormal(0, log_sd=1),
        lambda: db.Discrete([1, 2], [-0.5, 1.5]),
        lambda: db.normal_predictive(0, posterior_variance=2, residual_variance=-1),
    ],
    "one length": [lambda: db.Discrete([1, 2, 3], [0.5, 0.5])],
    "NaN or a masked value at index 1": [lambda: db.Discrete([1, np.nan], [0.5, 0.5])],
    "2 components but 1 weights": [lambda: db.Mixture([NORMAL, NORMAL], [1])],
    "invalid parameters": [lambda: db.exact_probability(stats.norm(0, -1), 0, 1)],
    "number of threads": [lambda: db.set_num_threads(0), lambda: db.set_num_threads(-1)],
}


@pytest.mark.parametrize(
    ("message", "call"),
    [(message, call) for message, calls in BAD_ARGUMENTS.items() for call in calls],
)
def test_bad_arguments(message, call):
    with pytest.raises(ValueError, match=message):
        call()


def test_arguments_of_the_wrong_kind():
    for message, call in {
        "for draws use target_probability": lambda: db.exact_probability(CURVES, 0, 1),
        r"as in gamma\(a\)": lambda: db.exact_probability(stats.gamma, 0, 1),
        "univariate": lambda: db.Mixture([stats.multivariate_normal([0, 0])], [1]),
        "lower must be real numbers, not text": lambda: db.target_probability(CURVES, "1"),
        "label must be text": lambda: db.pointwise_band(CURVES, label=3),
        "only merge a TargetCounter": lambda: db.TargetCounter().merge([1]),
    }.items():
        with pytest.raises(TypeError, match=message):
            call()


@pytest.mark.parametrize(("make", "needed"), [(db.pointwise_band, 40), (db.simultaneous_band, 20)])
def test_too_few_draws_for_the_tail_warn(make, needed):
    with pytest.warns(db.FewDrawsWarning, match=f"use at least {needed},") as caught:
        make(CURVES[: needed - 1], [0.5, 0.95])
    assert caught[0].filename == __file__
    assert make(CURVES[:needed], [0.5, 0.95, 1]).n == needed


OPTIONS = {
    partial(
        db.target_probability, lower=1
    ): "closed dependence nan_policy chain_axis weights lower upper",
    db.TargetCounter: "closed dependence nan_policy",
    db.pointwise_band: "level center method side source label nan_policy weights times",
    db.simultaneous_band: "level center scale method side nan_policy",
    db.population_curves: "summary subject_axis nan_policy",
    db.prediction_band: "subject_axis",
    db.check_band: "summary subjects",
    partial(db.quantile, q=0.5): "q method nan_policy weights",
    partial(db.cumulative_response, thresholds=[1], frequencies=[1]): "thresholds frequencies",
    partial(db.exposure.time_above, times=range(4), threshold=1): "threshold start end method",
}


@pytest.mark.parametrize("value", [b"x", object(), 1j, "x" * 3, [["x"]]], ids=type)
def test_an_argument_of_any_wrong_kind_is_named(value):
    for function, names in OPTIONS.items():
        for name in names.split():
            if (name, type(value)) != ("label", str):
                with pytest.raises((TypeError, ValueError), match=name) as caught:
                    function(CURVES, **{name: value})
                assert not hasattr(caught.value, "__notes__")
