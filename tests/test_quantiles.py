"""Quantiles and pointwise bands against a sort and against NumPy."""

import typing

import numpy as np
import pytest
import reference
import strategies
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db
from drawband._types import QuantileMethod

NUMPY_METHODS = typing.get_args(QuantileMethod)[1:]
pytestmark = [
    pytest.mark.usefixtures("every_level"),
    pytest.mark.filterwarnings("ignore::drawband.FewDrawsWarning"),
]
several = st.lists(strategies.PROBABILITIES, min_size=1, max_size=5)


@given(strategies.draws(specials=(np.nan, np.inf, -np.inf)), strategies.PROBABILITIES | several)
def test_nearest_rank_equals_a_sort(case, q):
    x, axis = case
    before, expected = x.copy(), reference.quantile(x, q, axis)
    missing = np.isnan(x).any(axis=axis)
    if missing.any():
        with pytest.raises(ValueError, match="NaN"):
            db.quantile(x, q, axis=axis)
        found = db.quantile(x, q, axis=axis, nan_policy="propagate")
        assert_array_equal(found, np.where(missing, np.nan, expected))
    if np.isnan(x).all():
        with pytest.raises(ValueError, match="every draw is NaN"):
            db.quantile(x, q, axis=axis, nan_policy="omit")
        return
    found = db.quantile(x, q, axis=axis, nan_policy="omit")
    np.testing.assert_equal(np.array(found).tolist(), expected.tolist())
    assert found.dtype == x.dtype.newbyteorder("=") if expected.ndim else np.isscalar(found)
    assert_array_equal(x, before)


@given(strategies.draws(["f8", "f4", "i4"], (np.nan,)), several, st.sampled_from(NUMPY_METHODS))
def test_numpys_methods_give_numpys_bits(case, q, method):
    x, axis = case
    assume(not np.isnan(x).all(axis=axis).any())
    matrix, shape = reference.as_matrix(x.astype(float), axis)
    expected = np.nanquantile(matrix, q, axis=0, method=method).reshape(len(q), *shape)
    assert_array_equal(db.quantile(x, q, axis=axis, method=method, nan_policy="omit"), expected)


@pytest.mark.parametrize("method", NUMPY_METHODS)
def test_numpys_methods_round_as_numpy_does(method):
    q = np.arange(401) / 400
    for n in [*range(1, 30), 100, 1000]:
        x = np.arange(n, dtype=float) ** 2
        assert_array_equal(db.quantile(x, q, method=method), np.quantile(x, q, method=method))


@given(
    strategies.draws(["f8", "f4", "i2"], (np.nan,)),
    st.lists(strategies.LEVELS, min_size=1, max_size=3),
)
def test_a_pointwise_band_is_two_quantiles_and_a_center(case, levels):
    x, axis = case
    assume(not np.isnan(x).all(axis=axis).any())
    tails, wide = np.array(levels), x.astype(float)
    for center, expected in {"mean": np.nanmean, "median": np.nanmedian}.items():
        band = db.pointwise_band(x, levels, axis=axis, center=center, nan_policy="omit")
        assert_array_equal(band.lower, reference.quantile(x, (1 - tails) / 2, axis))
        assert_array_equal(band.upper, reference.quantile(x, (1 + tails) / 2, axis))
        assert_allclose(band.center, expected(wide, axis=axis), atol=1e-12)
    assert_array_equal(band.n_omitted, np.isnan(x).sum(axis=axis))
    ranks = [reference.rank((1 + levels[0]) / 2, int(n)) for n in np.ravel(band.n)]
    assert np.ravel(band.ranks[1][0]).tolist() == ranks


def patterned(rng, rows, columns):
    """Columns that take turns at every pattern that can trouble a selection."""
    noise, ramp = rng.normal(size=rows), np.arange(rows, dtype=float)
    patterns = [
        lambda: rng.lognormal(size=rows),
        lambda: np.sort(noise),
        lambda: np.where(rng.random(rows) < 0.01, np.nan, noise),
        lambda: -ramp,
        lambda: ramp % 64,
        lambda: np.zeros(rows),
        lambda: np.round(noise),
        lambda: np.where(noise < 0.3, 0, noise),
        lambda: np.where(noise > 1.5, np.inf, noise),
        lambda: np.where(rng.random(rows) < 0.9, np.nan, noise),
        lambda: np.cumsum(noise),
    ]
    return np.column_stack([patterns[j % len(patterns)]() for j in range(columns)])


@pytest.mark.parametrize("shape", [(1000, 301), (4096, 64), (30_011, 23), (400_009, 3)])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_large_patterned_columns(shape, dtype, rng, threads):
    x = patterned(rng, *shape).astype(dtype)
    views = strategies.layouts(x)[:4]
    for q in ([0.025, 0.975], [0.5], [0.25, 0.75], np.arange(1, 20) / 20):
        expected = reference.quantile(x, q)
        for i, view in enumerate(views):
            threads(i + 1)
            assert_array_equal(db.quantile(view, q, nan_policy="omit"), expected, strict=True)


def test_the_sign_of_a_zero_does_not_depend_on_the_order_of_work(rng):
    zeros = rng.choice([0.0, -0.0], (5000, 9))
    assert not np.signbit(db.quantile(zeros, [0.1, 0.5, 0.9])).any()


def test_interpolated_ranks_are_fractions():
    assert db.pointwise_band([1, 2, 3, 4], 0.5, method="linear").ranks == (1.75, 3.25)
