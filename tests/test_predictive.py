"""Integrated probabilities, responses over a distribution, simulation and populations."""

import numpy as np
import pytest
import strategies
from hypothesis import assume, given
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import drawband as db

pytestmark = pytest.mark.usefixtures("every_level")


def mean_and_se(series):
    return series.mean(axis=0), series.std(axis=0, ddof=1) / np.sqrt(len(series))


@pytest.mark.parametrize("rows", [3, 701, 30_001])
def test_integrated_probability_is_the_mean_of_exact_ones(rows, rng):
    f, sd = rng.lognormal(2.5, 0.3, (rows, 3)), rng.uniform(0.1, 0.3, rows)
    lower, options = np.array([[5.0], [10.0]]), {"dependence": "independent"}
    by_draw, column = f[:, None], sd[:, None, None]
    for given_sds, law in [
        (
            {"additive_sd": 1, "proportional_sd": sd},
            stats.norm(by_draw, np.hypot(1, column * by_draw)),
        ),
        ({"log_sd": sd}, stats.lognorm(column, scale=by_draw)),
    ]:
        for view in strategies.layouts(f)[:2]:
            found = db.integrated_probability(view, lower, 20, **given_sds, **options)
            assert_allclose(
                [found.estimate, found.se], mean_and_se(law.cdf(20) - law.cdf(lower)), 1e-11
            )


def test_no_residual_is_a_count():
    assert db.integrated_probability([0, 1, 2, 3], 1, 3, closed="left").estimate == 0.5
    assert db.integrated_probability([0, 0, 5, 5], upper=5, log_sd=1).estimate == 0.75
    assert db.integrated_probability(np.zeros(400), 1, 2).interval()[1] == pytest.approx(
        0.0095, 0.01
    )


@pytest.mark.parametrize(
    ("message", "predictions", "options"),
    [
        ("either log_sd", [1, 2], {"log_sd": 1, "additive_sd": 1}),
        ("negative, at index 1", [1, -2], {"log_sd": 1}),
        ("infinite, at index 1", [1, np.inf], {"additive_sd": 1}),
        ("NaN or masked, at index 0", [np.nan, 1], {}),
        ("additive_sd must be finite", [1, 2], {"additive_sd": -1}),
        ("one value for each draw", [[1, 2, 3]] * 2, {"additive_sd": [1, 2, 3]}),
    ],
)
def test_bad_residuals(message, predictions, options):
    with pytest.raises(ValueError, match=message):
        db.integrated_probability(predictions, 0, 1, **options)


def test_cumulative_response(rng):
    x, cuts, counts = rng.integers(0, 10, (900, 2)), np.array([8, 2, 4.5]), np.array([1, 6, 3])
    for direction, attains in {"above": np.greater_equal, "below": np.less_equal}.items():
        found = db.cumulative_response(x, cuts, counts, direction=direction)
        assert_allclose(
            [found.estimate, found.se], mean_and_se(attains(x[..., None], cuts) @ counts / 10)
        )


def normal(rng, n):
    return rng.normal(size=n)


def test_simulation_stops_soon_after_the_interval_is_narrow_enough():
    found = db.simulate_until(normal, 0, half_width=0.005, rng=1)
    assert found.converged
    assert 38_000 < found.n < 40_000
    assert found == db.simulate_until(normal, 0, half_width=0.005, rng=1, progress=True)


def test_simulation_does_not_stop_on_an_se_of_zero():
    found = db.simulate_until(normal, 99, half_width=1e-4, rng=1)
    assert (found.se, found.converged) == (0, True)
    assert found.n >= 19_204


def test_simulation_says_when_it_ran_out():
    with pytest.warns(db.FewDrawsWarning, match="raise max_draws"):
        found = db.simulate_until(normal, 0, half_width=0.001, max_draws=2500, rng=1)
    assert (found.n, found.converged) == (2500, False)
    assert "ran out" in repr(found)
    with pytest.raises(ValueError, match="asked for 1000 draws"):
        db.simulate_until(lambda rng, n: np.ones(5), 0, half_width=0.1)


@given(strategies.draws(["f8", "f4", "u2"], (np.nan,)))
def test_population_summaries_equal_numpy(case):
    x = abs(case[0])
    assume(x.ndim > 1 and not np.isnan(x).all(axis=0).any())
    wide = x.astype(float)
    with np.errstate(divide="ignore"):
        geometric = np.exp(np.nanmean(np.log(wide), axis=0))
    expected = [
        np.nanmean(wide, axis=0),
        geometric,
        np.nanmedian(wide, axis=0),
        np.nanmax(wide, axis=0),
    ]
    summaries = ["mean", "geometric_mean", "median", 1.0]
    found = db.population_curves(x, summaries, axis=-1, subject_axis=0, nan_policy="omit")
    assert_allclose(found, np.moveaxis(expected, -1, 1), rtol=1e-12)
    draws = iter(np.moveaxis(x, -1, 0))
    assert_array_equal(db.population_curves(draws, summaries, nan_policy="omit"), found)


def test_an_iterator_names_the_draw_that_is_wrong():
    good = np.ones((5, 3))
    for message, bad in {
        "in draw 1: .*NaN": good * np.nan,
        "draw 1 has shape": good[:, :2],
    }.items():
        with pytest.raises(ValueError, match=message):
            db.population_curves(iter([good, bad]))
    assert db.population_curves([good, 3 * good[:2]]).tolist() == [[1] * 3, [3] * 3]
