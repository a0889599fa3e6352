"""Small inputs that other tools get wrong."""

import numpy as np
import pytest
from scipy import stats

import drawband as db

inf, nan = np.inf, np.nan
pytestmark = pytest.mark.usefixtures("every_level")


@pytest.mark.parametrize("kind", [float, np.float32, np.float64])
def test_rounding_does_not_move_a_rank(kind):
    band = db.pointwise_band(np.arange(1, 1001), kind(0.95))
    assert (band.lower, band.upper) == (25, 975)
    assert db.quantile(np.arange(1, 26), kind(0.28)) == 7
    assert db.quantile(np.arange(1, 1001), (1 - 0.95) / 2) == 25


def test_infinities_are_ordinary_values():
    assert db.quantile([1, 2, inf], 0.5, method="linear") == 2
    assert db.quantile([1, 2, inf, inf], 0.5) == 2
    assert db.quantile([-inf, -inf, 1, inf], [0.1, 0.5, 0.9], method="linear").tolist() == [
        -inf,
        -inf,
        inf,
    ]
    assert db.target_probability([1, inf, -inf], lower=0, closed="neither").within == 2
    assert db.target_probability([1, inf, -inf], 0, inf, closed="neither").above == 1
    assert db.target_probability(np.float32([1, inf, -inf]), -1e300, 1e300).within == 1
    assert db.target_probability(np.float16([1, inf, -inf]), -1e6, 1e6).within == 1


def test_interpolation_does_not_overflow():
    assert db.quantile(np.int8([-100, 100]), 0.5, method="linear") == 0
    assert db.quantile([-(2**63), 2**63 - 1], 0.5, method="midpoint") == 0
    assert db.quantile([-1.7e308, 1.7e308], 0.5, method="linear") == 0
    assert db.quantile(np.float32([-3e38, 3e38]), 0.5, method="linear") == 0


def test_large_integers_are_exact():
    draws = np.array([2**60, 2**60 + 1, 2**60 + 2])
    assert db.quantile(draws, 0.5) == 2**60 + 1
    assert db.target_probability(draws, 2**60 + 1, 2**60 + 1).within == 1
    assert db.target_probability(draws, upper=float(2**60)).within == 1
    assert db.target_probability(draws, -(2**70), 2**70).within == 3


@pytest.mark.parametrize("dtype", [float, np.float32, int])
def test_a_mask_is_respected(dtype):
    draws = np.ma.array([1, 2, 3, 1000], mask=[0, 0, 0, 1], dtype=dtype)
    assert db.quantile(draws, 0.5, method="linear", nan_policy="omit") == 2
    assert db.target_probability(draws, 0, 5, nan_policy="omit").n_omitted == 1
    assert db.quantile([draws, draws], 1, axis=(0, 1), nan_policy="omit") == 3
    with pytest.raises(ValueError, match="masked, at index 3"):
        db.pointwise_band(draws, 0.5)


@pytest.mark.parametrize("upper", [0.3, np.float64(0.3), np.float32(0.3), [0.3]])
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_a_limit_is_rounded_to_the_precision_of_the_draws(upper, dtype):
    draws = np.array([0.1, 0.2, 0.3], dtype)
    assert db.target_probability(draws, upper=upper).within == 3
    assert db.target_probability(draws, upper=upper, closed="left").within == 2
    assert db.exact_probability(db.Discrete(draws, [0.5, 0.25, 0.25]), upper=upper) == 1


def test_constant_float32_has_no_spread():
    curves = np.full((10_000, 2), 100.1, np.float32)
    assert db.simultaneous_band(curves).scale.tolist() == [0, 0]
    assert db.simultaneous_band(curves, center=[100.1, 100.1]).coverage(curves) == 1


def test_constant_times_are_left_out_of_the_maximum(rng):
    band = db.simultaneous_band([(0, 1), (0, 2), (0, 3)], 1)
    assert band.max_deviations.tolist() == [1, 0, 1]
    assert (band.lower[0], band.upper[0]) == (0, 0)
    varying = rng.normal(size=1000)
    band = db.simultaneous_band(np.column_stack([np.full(1000, 0.1), varying]))
    assert band.max_deviations.tolist() == db.simultaneous_band(varying).max_deviations.tolist()
    assert (band.lower[0], band.upper[0]) == (0.1, 0.1)


@pytest.mark.parametrize(
    "binomial",
    [stats.binom(2, 0.5), stats.Binomial(n=2, p=0.5), db.Discrete([0, 1, 2], [0.25, 0.5, 0.25])],
)
def test_an_atom_on_the_lower_limit_is_kept(binomial):
    assert db.exact_probability(binomial, 1, 2) == pytest.approx(0.75, rel=1e-14)


@pytest.mark.parametrize("normal", [db.Normal(0, sd=1), stats.norm(), stats.Normal()])
def test_nothing_cancels(normal):
    found = db.exact_probability(normal, [10, 0], [11, 1e-18])
    np.testing.assert_allclose(found, [7.619661958203076e-24, 3.989422804014327e-19], rtol=1e-13)


def test_nan_is_not_a_miss():
    with pytest.raises(ValueError, match="1 value is NaN or masked, at index 1;"):
        db.target_probability([1, nan, 3], 0, 5)
    found = db.target_probability([1, nan, 3], 0, 5, nan_policy="omit")
    assert (found.estimate, found.n, found.n_omitted) == (1.0, 2, 1)


def test_an_interval_keeps_its_width_at_the_ends():
    assert db.target_probability(np.zeros(400), 1, 2).interval() == (0, pytest.approx(0.00951229))
    assert db.target_probability(np.ones(400), 1, 2).interval() == (pytest.approx(0.99048771), 1)


def test_fortran_order_is_read_as_such():
    assert db.quantile(np.asfortranarray([[1.0, 2], [3, 4]]), 1).tolist() == [3, 4]


def test_weights_do_not_move_a_rank():
    assert db.quantile(np.arange(1, 21), 0.5, weights=np.full(20, 0.05)) == 10
    assert db.quantile([1, 2, 3], [0.1, 0.3], weights=[0.1, 0.2, 0.7]).tolist() == [1, 2]
    band = db.pointwise_band(np.arange(1, 1001), weights=np.full(1000, 0.001))
    assert (band.lower, band.upper) == (25, 975)


def test_a_draw_of_no_weight_is_never_chosen():
    assert db.quantile([1, 5, 9], 0, weights=[0, 1, 1]) == 5
    with pytest.raises(ValueError, match="weights are all 0"):
        db.quantile([1, 5, 9], 0, weights=[0, 0, 0])


def test_stuck_chains_have_no_ess_by_geyer():
    found = db.target_probability(
        np.zeros((4, 100)), 1, 2, chain_axis=0, axis=1, dependence="geyer"
    )
    assert np.isnan([found.ess, found.se, found.rhat]).all()
    assert found.interval() == (0, 1)
    assert "every draw agrees" in repr(found)


def test_swapped_axes_warn(rng):
    with pytest.warns(db.MixingWarning, match="swapped"):
        db.target_probability(rng.normal(size=(1000, 4)), 0, chain_axis=0, axis=1)


def test_time_above_uses_the_grid_that_it_is_given():
    assert db.exposure.time_above([4, 0], [0, 8], 1) == 6
    assert db.exposure.time_above([4, 0], [0, 8], 1, fraction=True) == 0.75
