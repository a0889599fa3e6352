"""Exact probabilities against mpmath and exact fractions."""

from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import drawband as db

mp.mp.dps = 80


def normal_mass(a, b):
    return float(mp.ncdf(-a) - mp.ncdf(-b) if a > 0 else mp.ncdf(b) - mp.ncdf(a))


def ranges(rng, size=1500):
    """Starts and widths in SDs, from the far tails to the centre and from wide to hair-thin."""
    start = rng.uniform(-37, 37, size) * rng.choice([1, 1, 0.1, 1e-3], size)
    return start, 10 ** rng.uniform(rng.choice([-15, -2], size), 1)


def assert_accurate(found, expected):
    assert_allclose(found, expected, rtol=1e-12, atol=1e-305)


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (15.3, 2.7), (-1e6, 0.013), (1e-200, 3e-201)])
@pytest.mark.parametrize("make", [lambda m, s: db.Normal(m, sd=s), stats.norm])
def test_normal(mean, sd, make, rng):
    start, width = ranges(rng)
    lower, upper = mean + sd * start, mean + sd * (start + width)
    z = np.frompyfunc(lambda x: (mp.mpf(x) - mean) / sd, 1, 1)
    expected = list(map(normal_mass, z(lower), z(upper)))
    assert_accurate(db.exact_probability(make(mean, sd), lower, upper), expected)


@pytest.mark.parametrize(("median", "log_sd"), [(1, 1), (15.3, 0.3), (1e9, 1e-4), (1e-100, 9)])
def test_log_normal(median, log_sd, rng):
    start, width = ranges(rng)
    lower, upper = median * np.exp(log_sd * start), median * np.exp(log_sd * (start + width))
    z = np.frompyfunc(lambda x: mp.log(mp.mpf(x) / median) / log_sd, 1, 1)
    expected = list(map(normal_mass, z(lower), z(upper)))
    found = db.exact_probability(db.LogNormal(median, log_sd=log_sd), lower, upper)
    assert_accurate(found, expected)


def test_limits_at_and_beyond_the_ends():
    log_normal, normal = db.LogNormal(2, log_sd=1), db.Normal(-1e308, sd=1e308)
    found = db.exact_probability(log_normal, [-5, -5, 0, 2, np.inf], [-1, 0, 2, np.inf, np.inf])
    assert found.tolist() == [0, 0, 0.5, 0.5, 0]
    assert db.exact_probability(log_normal) == db.exact_probability(normal) == 1
    assert_accurate(db.exact_probability(normal, lower=1e308), normal_mass(2, mp.inf))


@pytest.mark.parametrize("atom", [db.Normal(2, sd=0), db.LogNormal(2, log_sd=0)])
def test_no_spread_is_an_atom(atom):
    expected = {"both": [1, 1, 1], "left": [1, 0, 0], "right": [0, 1, 0], "neither": [0, 0, 0]}
    for closed, masses in expected.items():
        assert db.exact_probability(atom, [2, 1, 2], [3, 2, 2], closed=closed).tolist() == masses


def test_the_predictive_adds_both_variances():
    predictive = db.normal_predictive([12, 15], posterior_variance=4, residual_variance=[[5], [0]])
    expected = [[normal_mass((10 - m) / sd, (20 - m) / sd) for m in (12, 15)] for sd in (3, 2)]
    assert_accurate(db.exact_probability(predictive, 10, 20), expected)


def test_a_large_batch_is_shared_between_threads(rng):
    means = rng.normal(size=50_001)
    found = db.exact_probability(db.Normal(means, sd=2), upper=1)
    assert_accurate(found, stats.norm.cdf((1 - means) / 2))


@given(
    st.lists(st.tuples(st.integers(-8, 8), st.sampled_from([1, 3, 0, 1e-30])), max_size=40),
    st.lists(st.integers(-18, 18).map(lambda k: k / 2), min_size=2, max_size=2).map(sorted),
    strategies.CLOSED,
)
def test_discrete(atoms, limits, closed):
    values, masses = np.array([*atoms, (0, 1)], float).T
    masses /= masses.sum()
    lower, upper = limits
    inside = (values >= lower if closed in ("both", "left") else values > lower) & (
        values <= upper if closed in ("both", "right") else values < upper
    )
    expected = float(sum(map(Fraction, masses[inside])))
    merged = [np.unique(values), [masses[values == value].sum() for value in np.unique(values)]]
    for distribution in (db.Discrete(values, masses), stats.rv_discrete(values=merged)):
        assert_accurate(db.exact_probability(distribution, lower, upper, closed=closed), expected)


@pytest.mark.parametrize("loc", [0, 0.1, -3])
@pytest.mark.parametrize("closed", ["both", "left", "right", "neither"])
def test_scipy_atoms_with_every_boundary_rule(loc, closed):
    atoms = np.arange(8) + loc
    same = db.Discrete(atoms, stats.binom.pmf(np.arange(8), 7, 0.3))
    limits = np.concatenate([atoms, atoms + 0.5, [-np.inf, -20, 20, np.inf]])
    lower, upper = np.minimum.outer(limits, limits), np.maximum.outer(limits, limits)
    expected = db.exact_probability(same, lower, upper, closed=closed)
    for binomial in [stats.binom(7, 0.3, loc=loc)] + [stats.Binomial(n=7, p=0.3)] * (loc == 0):
        assert_accurate(db.exact_probability(binomial, lower, upper, closed=closed), expected)


def test_scipy_tails_and_narrow_ranges():
    poisson = mp.exp(-3) * mp.nsum(lambda k: 3**k / mp.factorial(k), [60, 62])
    assert_accurate(db.exact_probability(stats.poisson(3), 60, 62), float(poisson))
    assert_accurate(db.exact_probability(stats.randint(0, 10**9), 10**8, 10**8 + 2), 3e-9)
    for lower, upper in [(200, 201), (4, 4 + 1e-11), (-1, 1e-9)]:
        expected = mp.gammainc(2.5, max(lower, 0) / mp.mpf(2), upper / mp.mpf(2), regularized=True)
        new_style = 2 * stats.make_distribution(stats.gamma)(a=2.5)
        for gamma in (stats.gamma(2.5, scale=2), stats.gamma(a=2.5, loc=0, scale=2), new_style):
            assert_accurate(db.exact_probability(gamma, lower, upper), float(expected))
    assert_accurate(db.exact_probability(stats.laplace, -1e-9, 2e-9), 1.5e-9 - 1.25e-18)


def test_scipy_parameters_broadcast():
    found = db.exact_probability(stats.poisson([[1], [2]]), [0, 1, 2], [0, 1, 2])
    assert_accurate(found, stats.poisson.pmf([0, 1, 2], [[1], [2]]))
    found = db.exact_probability(stats.expon(scale=[1, 2]), 1, [[1 + 2**-40], [np.inf]])
    assert_accurate(found, np.exp([-1, -0.5]) * -np.expm1([[-(2**-40), -(2**-41)], [-np.inf] * 2]))


def test_mixtures_of_atoms_and_continuous_parts():
    inner = stats.Mixture([stats.Normal(), stats.Uniform(a=0, b=4)], weights=[0.5, 0.5])
    parts = [db.Discrete([0], [1]), stats.poisson(2), db.Mixture([inner], [1])]
    mixture = db.Mixture(parts, [0.1, 0.2, 0.7])
    continuous = 0.7 * (normal_mass(0, 1) + 0.25) / 2
    assert_accurate(db.exact_probability(mixture, 0, 1), 0.1 + 0.6 * np.exp(-2) + continuous)
    assert_accurate(db.exact_probability(mixture, 0, 1, closed="neither"), continuous)
    assert db.exact_probability(mixture) == 1
    by_subject = db.Mixture([parts[0], db.Normal(9, sd=1)], [[0.1, 0.5], [0.9, 0.5]])
    assert_accurate(db.exact_probability(by_subject, 0, 0), [0.1, 0.5])
