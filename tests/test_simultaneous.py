"""Deviations and simultaneous bands against the reference."""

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
curves = strategies.draws([*strategies.FLOATS, "i4", "u1"])


@given(curves, st.integers(0, 99))
def test_max_deviation_has_numpys_bits(case, seed):
    x, axis = case
    matrix, shape = reference.as_matrix(x.astype(float), axis)
    rng = np.random.default_rng(seed)
    center, scale = rng.normal(size=shape), rng.lognormal(size=shape)
    expected = (abs(matrix - center.ravel()) / scale.ravel()).max(axis=1)
    found = db.max_deviation(x, center, scale, axis=axis)
    assert_array_equal(found.ravel(), expected)
    assert found.shape == tuple(x.shape[a] for a in sorted(np.atleast_1d(axis) % x.ndim))


@given(
    curves, strategies.LEVELS, st.sampled_from(["mean", "median"]), st.sampled_from(["sd", "mad"])
)
def test_the_band_equals_the_reference_and_holds_its_share(case, level, center, scale):
    x, axis = case
    matrix, _ = reference.as_matrix(x, axis)
    assume(len(matrix) > 1)
    expected = reference.simultaneous(matrix, level, center, scale)
    if expected is None:
        with pytest.raises(ValueError, match="scale is 0 but draws differ"):
            db.simultaneous_band(x, level, axis=axis, center=center, scale=scale)
        return
    band = db.simultaneous_band(x, level, axis=axis, center=center, scale=scale)
    found = band.center, band.scale, band.max_deviations, band.critical_value
    for one, other in zip(found, expected, strict=True):
        assert_allclose(np.ravel(one), np.ravel(other), rtol=1e-10, atol=1e-12)
    assert_allclose(band.upper, band.center + band.critical_value * band.scale, atol=1e-11)
    assert_allclose(band.lower, band.center - band.critical_value * band.scale, atol=1e-11)
    wide = matrix.astype(float)
    inside = ((wide >= np.ravel(band.lower)) & (wide <= np.ravel(band.upper))).all(axis=1)
    assert inside.sum() >= reference.rank(level, len(matrix))
    assert band.coverage(x.astype(float), axis=axis) == inside.mean()


def test_rounding_never_leaves_out_the_curve_that_sets_the_band(rng):
    for _ in range(300):
        x = rng.lognormal(size=(20, 1)) * rng.lognormal(size=7) + rng.choice([0, 1e3])
        band = db.simultaneous_band(x, [0.5, 0.9])
        assert np.all(band.coverage(x) >= [0.5, 0.9])


@pytest.mark.parametrize("shape", [(40_001, 33), (700, 2001), (600_000, 2)])
def test_the_same_bits_in_any_layout_on_any_threads(shape, rng, threads):
    x = rng.lognormal(size=shape)
    threads(1)
    first = db.simultaneous_band(x)
    assert_allclose(first.max_deviations, reference.simultaneous(x, 0.95)[2], atol=1e-11)
    for i, view in enumerate(strategies.layouts(x)[:4]):
        threads(i + 2)
        assert db.simultaneous_band(view) == first


@pytest.mark.parametrize("options", [{}, {"center": "median", "scale": "mad"}])
def test_omitting_curves_equals_never_having_them(options, rng):
    x = rng.normal(size=(3000, 21))
    x[rng.random(x.shape) < 0.01] = np.nan
    x[5, :2] = np.nan, np.inf
    complete = x[~np.isnan(x).any(axis=1)]
    expected = db.simultaneous_band(complete, **options).to_dict()
    for view in strategies.layouts(x):
        found = db.simultaneous_band(view, nan_policy="omit", **options)
        assert found.to_dict() == expected | {"n_omitted": len(x) - len(complete)}


@pytest.mark.parametrize("unit", [2.0**-1000, 2.0**-500, 2.0**-30, 2.0**500, 2.0**1015])
def test_a_change_of_units_only_scales_the_band(unit, rng):
    x = 10 + rng.normal(size=(700, 5))
    plain, scaled = db.simultaneous_band(x), db.simultaneous_band(x * unit)
    assert scaled.critical_value == plain.critical_value
    assert_array_equal(scaled.upper, plain.upper * unit)


def test_a_large_offset_or_a_wild_first_draw_costs_no_precision(rng):
    x = rng.normal(size=(50_000, 2)) + np.array([1e12, 0])
    x[0, 1] = 1e9
    expected = (x - [1e12, 0]).astype(np.longdouble).std(axis=0, ddof=1)
    assert_allclose(db.simultaneous_band(x).scale, expected.astype(float), rtol=1e-12)


def test_a_time_on_the_center_has_no_width_whatever_the_scale():
    band = db.simultaneous_band([(0, 1), (0, 2), (0, 3)], 1, scale=[5, 2])
    assert (band.lower.tolist(), band.upper.tolist()) == ([0, 1], [0, 3])
