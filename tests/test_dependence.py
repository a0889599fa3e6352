"""Monte Carlo error for draws that are not independent."""

import pickle

import numpy as np
import pytest
import reference
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from strategies import autoregressive, layouts

import drawband as db

pytestmark = [
    pytest.mark.usefixtures("every_level"),
    pytest.mark.filterwarnings("ignore::drawband.MixingWarning"),
]
CHAINS = {"chain_axis": 0, "axis": 1}
GEYER = CHAINS | {"dependence": "geyer"}


@st.composite
def chains(draw, shortest=1, longest=700):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(1, 5)), draw(st.integers(shortest, longest))
    x = autoregressive(rng, draw(st.sampled_from([-0.9, 0, 0.5, 0.95, 0.999])), shape)
    return x + draw(st.sampled_from([0, 0, 2])) * rng.normal(size=(shape[0], 1))


@given(chains(), st.sampled_from([-1.5, 0, 9]), st.integers(0, 5))
def test_ess_and_rhat_equal_the_reference(x, lower, layout):
    expected = reference.mixing(x >= lower)
    assume(expected)
    found = db.target_probability(
        layouts(x.T)[layout], lower, chain_axis=1, axis=0, dependence="geyer"
    )
    assert_allclose([found.ess, found.rhat], expected, rtol=1e-9)
    if x.size > 1:
        assert_allclose(found.se, np.std(x >= lower, ddof=1) / np.sqrt(expected[0]), rtol=1e-9)


@given(chains(8, 1500))
def test_the_error_of_a_mean_probability_equals_the_reference(x):
    series = stats.norm.cdf(x - 0.5)
    expected = reference.mixing(series)
    assume(expected)
    found = db.integrated_probability(x, 0.5, additive_sd=1, **GEYER)
    se = series.std(ddof=1) / np.sqrt(expected[0])
    assert_allclose(
        [found.estimate, found.se, found.ess, found.rhat], [series.mean(), se, *expected], rtol=1e-8
    )


def test_long_chains_that_never_mix(rng):
    x = rng.normal(size=(3, 300_001)) + np.array([[0], [1], [2]])
    with pytest.warns(db.MixingWarning, match="mix poorly"):
        found = db.target_probability(x, 1, **GEYER)
    assert_allclose([found.ess, found.rhat], reference.mixing(x >= 1), rtol=1e-8)


@given(chains(8), st.sampled_from([0, 0.025, 0.5, 0.9]))
def test_quantile_errors_equal_the_reference(x, q):
    expected = reference.mixing(x <= np.quantile(x, q, method="lower"))
    assume(expected and expected[0] > 0)
    shapes = expected[0] * q + 1, expected[0] * (1 - q) + 1
    low, high = stats.beta.ppf([0.1586553, 0.8413447], *shapes) * x.size
    ordered = np.sort(x, axis=None)
    half = (ordered[min(int(np.ceil(high)), x.size) - 1] - ordered[max(int(low), 1) - 1]) / 2
    assert db.quantile_se(x, q, **GEYER) == half


def test_omitted_draws_are_closed_up(rng):
    x = autoregressive(rng, 0.8, (4, 900))
    holed = np.array([np.insert(chain, rng.integers(0, 900, 70), np.nan) for chain in x])
    for ask in (
        lambda x, **options: db.target_probability(x, 0, **options),
        lambda x, **options: db.integrated_probability(x, 0, additive_sd=1, **options),
    ):
        for axes in (CHAINS, GEYER, {"axis": (0, 1)}):
            assert ask(holed, nan_policy="omit", **axes).se == ask(x, **axes).se
    assert db.quantile_se(holed, 0.1, nan_policy="omit", **CHAINS) == db.quantile_se(
        x, 0.1, **CHAINS
    )


def streamed(x, lower, size=250):
    counter = db.TargetCounter(lower)
    for start in range(0, len(x), size):
        counter.update(x[start : start + size])
    return counter.result()


@pytest.mark.parametrize("ask", [db.target_probability, streamed])
def test_independent_draws_get_the_formula(ask, rng):
    x = rng.normal(size=(3000, 1500))
    for lower in (0, 2.9):
        found = ask(x, lower)
        assert np.mean(found.se_method == "independent") > 0.995
    for ordered in (np.sort(x[:, 0]), np.sort(x[:, 0])[::-1]):
        found = ask(ordered, 0)
        assert (found.se_method, found.ess) == ("independent", 3000)


@pytest.mark.parametrize("ask", [db.target_probability, streamed])
def test_flattened_chains_are_noticed(ask, theoph):
    for index, target in enumerate(theoph.target):
        x, lower = theoph.chains[:, :, index], np.median(theoph.chains[:, :, index])
        expected = db.target_probability(x, lower, **CHAINS).se
        inflation = expected / np.sqrt(0.25 / 4000)
        # Chains that take turns draw by draw show only in blocks, which takes more dependence.
        for flat, noticeable in ((x.ravel(), 1.2), (x.T.ravel(), 2)):
            if inflation > noticeable:
                found = ask(flat, lower)
                assert found.se_method == "mcmc", target["name"]
                assert found.se > 0.6 * expected or index == 7


def test_one_drift_is_not_mistaken_for_sorting(rng):
    x = rng.normal(size=2000) + np.repeat([-9, 9], 1000)
    assert db.target_probability(x, 0).ess < 10
    assert streamed(x, 0, size=1).ess < 10


def test_only_the_dependent_columns_are_read_again(rng, threads):
    x = rng.normal(size=(30_000, 41))
    x[:, [3, 30]] = autoregressive(rng, 0.9, (2, 30_000)).T
    lower, dependent = np.array([[0.0], [1.0]]), np.isin(np.arange(41), [3, 30])
    forced = db.target_probability(x, lower, dependence="mcmc")
    counted = db.TargetCounter(lower).update(x).result()
    for count, view in enumerate(layouts(x)[:3], 1):
        threads(count)
        found = db.target_probability(view, lower)
        assert_array_equal(found.se_method == "mcmc", [dependent] * 2)
        assert_array_equal(found.ess, np.where(dependent, forced.ess, 30_000))
        assert db.TargetCounter(lower).update(view).result() == counted
    assert_allclose(counted.ess, found.ess, rtol=0.6)


def test_a_counter_stays_small_and_honest_on_a_long_stream(rng):
    x = autoregressive(rng, 0.999, 400_000) + 3 * rng.normal(size=400_000)
    counter = db.TargetCounter(0)
    for chunk in np.array_split(x, 1234):
        counter.update(chunk)
    _, counts, *_ = counter._state()["counts"]
    assert counts[10] <= 96  # The number of batches.
    assert len(pickle.dumps(counter)) < 5000
    assert counter.result().se == pytest.approx(db.target_probability(x, 0).se, rel=0.4)
