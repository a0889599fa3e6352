"""Importance weights."""

import numpy as np
import pytest
import reference
import strategies
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db

pytestmark = [
    pytest.mark.usefixtures("every_level"),
    pytest.mark.filterwarnings("ignore::drawband.FewDrawsWarning"),
]


@given(
    strategies.draws(specials=(np.nan, np.inf), sizes=(1, 2, 3, 9, 40)),
    strategies.PROBABILITIES,
    st.sampled_from([1, 0.1, 1e-300, 1e300]),
)
def test_weighted_quantiles_equal_exact_arithmetic(case, q, unit):
    x, axis = case
    matrix, shape = reference.as_matrix(x, axis)
    weights = np.random.default_rng(x.size).integers(0, 4, len(matrix)) * unit
    assume(((matrix == matrix) & (weights > 0)[:, None]).any(axis=0).all())
    expected = [reference.weighted_quantile(column, weights, q) for column in matrix.T.tolist()]
    found = db.quantile(x, q, axis=axis, weights=weights, nan_policy="omit")
    assert (np.shape(found), np.ravel(found).tolist()) == (shape, expected)


def test_whole_weights_are_repeats(rng):
    x, weights = rng.lognormal(size=(3001, 19)), rng.integers(0, 4, 3001)
    x[np.flatnonzero(weights == 0)[0]] = 1e300
    repeated = np.repeat(x, weights, axis=0)
    found = db.pointwise_band(x, [0.5, 0.95], weights=weights, center="mean")
    expected = db.pointwise_band(repeated, [0.5, 0.95], center="mean")
    assert_array_equal([found.lower, found.upper], [expected.lower, expected.upper])
    assert_allclose(found.center, expected.center, rtol=1e-13)
    for log in (False, True):
        found = db.simultaneous_band(x, weights=weights, log=log)
        assert_allclose(found.upper, db.simultaneous_band(repeated, log=log).upper, rtol=1e-11)
    spread = np.cov(x[weights > 0].T, aweights=weights[weights > 0]).diagonal() ** 0.5
    assert_allclose(db.simultaneous_band(x, weights=weights).scale, spread, rtol=1e-12)
    pooled = db.prediction_band(x, weights=weights)
    assert pooled.upper == db.prediction_band(repeated).upper


def test_weighted_probabilities_have_the_delta_method_error(rng):
    x, weights = rng.normal(size=(4, 333, 3)), rng.lognormal(size=(4, 333))
    x[0, 5, 1] = np.nan
    w = np.where(np.isnan(x), 0, weights[..., None])
    w /= w.sum(axis=(0, 1))
    p = (w * (x >= 0.5)).sum(axis=(0, 1))
    se = np.sqrt(((w * ((x >= 0.5) - p)) ** 2).sum(axis=(0, 1)))
    for ask in (db.target_probability, db.integrated_probability):
        found = ask(x, 0.5, axis=(0, 1), weights=weights, nan_policy="omit")
        assert_allclose([found.estimate, found.se], [p, se], rtol=1e-12)
        assert found.se_method == "weighted"
        swapped = ask(x.swapaxes(0, 1), 0.5, chain_axis=1, weights=weights.T, nan_policy="omit")
        assert_allclose(swapped.estimate, p, rtol=1e-12)


def test_equal_weights_change_nothing(rng):
    x = strategies.autoregressive(rng, 0.8, 4000)
    for draws in (x, rng.permutation(x), x - 99):
        plain, weighted = (
            db.target_probability(draws, 0),
            db.target_probability(draws, 0, weights=np.full(4000, 0.3)),
        )
        assert_allclose(weighted.interval(), plain.interval(), rtol=1e-12)
        assert weighted.se == pytest.approx(plain.se, rel=1e-3)


def test_importance_sampling_intervals_cover_a_rare_truth(rng):
    def covered():
        x = rng.normal(1, 1, 2000)
        low, high = db.target_probability(x, 3, weights=np.exp(-x)).interval()
        return low <= 0.0013498980316301 <= high

    assert 0.92 < np.mean([covered() for _ in range(600)]) < 0.98


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("cannot take weights", lambda x, w: db.quantile(x, 0.5, method="linear", weights=w)),
        ("cannot take weights", lambda x, w: db.simultaneous_band(x, method="erl", weights=w)),
        ("cannot take weights", lambda x, w: db.simultaneous_band(x, scale="mad", weights=w)),
        ("index 0 is not", lambda x, w: db.target_probability(x, 0, weights=-w)),
        ("index 0 is not", lambda x, w: db.pointwise_band(x, weights=w * np.nan)),
        ("one for each draw", lambda x, w: db.target_probability(x, 0, weights=w[1:])),
    ],
)
def test_bad_weights(message, call, rng):
    with pytest.raises(ValueError, match=message):
        call(rng.normal(size=(50, 3)), np.ones(50))
