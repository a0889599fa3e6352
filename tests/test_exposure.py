"""Exposures against the same curves on a very fine grid."""

import numpy as np
import pytest
import reference
import strategies
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from drawband import exposure

pytestmark = pytest.mark.usefixtures("every_level")


@given(st.integers(0, 2**32), st.sampled_from([2, 3, 9, 140]), st.booleans(), st.booleans())
def test_every_measure_equals_the_fine_grid(seed, points, log_down, whole):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.1, 2, points)) / points
    curves = rng.lognormal(size=(rng.choice([1, 5]), points)) * (rng.random(points) > 0.2)
    start, end = times[[0, -1]] if whole else np.sort(rng.uniform(times[0], times[-1], 2))
    method = "log_down" if log_down else "linear"
    window = {"start": start, "end": end, "method": method}
    found = [
        exposure.auc(curves, times, **window),
        exposure.cmax(curves, times, **window),
        exposure.cmin(curves, times, **window),
        exposure.at(curves, times, end, method=method),
        exposure.time_above(curves, times, 1.1, **window),
        exposure.first_crossing(curves, times, 1.1, **window),
        exposure.first_crossing(curves, times, 1.1, direction="down", **window),
    ]
    for curve, ours in zip(curves, np.transpose(found), strict=True):
        t, y = reference.between(times, curve, log_down, start, end)
        over = y >= 1.1
        firsts = [np.append(t[at], np.inf)[0] for at in (over, np.r_[False, over[:-1] & ~over[1:]])]
        assert_allclose(
            ours[:4], [np.trapezoid(y, t), y.max(), y.min(), y[-1]], rtol=1e-4, atol=1e-12
        )
        assert_allclose(ours[4:], [np.trapezoid(over * 1.0, t), *firsts], atol=4e-4)


def test_exponential_decay_is_exact():
    times = np.array([0, 1, 5, 24.0])
    curve, options = 8 * 0.5 ** (times / 4), {"method": "log_down"}
    assert exposure.auc(curve, times, start=4, end=8, **options) == pytest.approx(
        8 / np.log(2), 1e-14
    )
    assert exposure.time_above(curve, times, 1, **options) == pytest.approx(12, 1e-14)
    assert_allclose(exposure.at([curve], times, [8, 24, 0], **options), [[2, 0.125, 8]], 1e-14)


def test_regimens_by_thresholds_in_every_layout(rng):
    curves, times = rng.lognormal(size=(3001, 3, 49)), np.linspace(0, 24, 49) ** 1.3
    mics = np.array([0.001, 0.5, 2])
    expected = [exposure.time_above(curves, times, mic, fraction=True) for mic in mics]
    assert np.all(expected[0] == 1)
    for view in strategies.layouts(curves):
        found = exposure.time_above(view, times, mics[:, None, None], fraction=True)
        assert_array_equal(found, expected)
        assert_allclose(exposure.auc(view, times), np.trapezoid(curves, times), rtol=1e-13)
        assert_array_equal(exposure.cmax(view, times), curves.max(axis=-1))


def test_a_threshold_is_rounded_to_the_precision_of_the_curves():
    assert exposure.time_above(np.float32([0.3, 0.3]), [0, 1], 0.3) == 0
    assert exposure.first_crossing(np.float32([0, 0.7]), [0, 1], 0.7) == 1


def test_nan_matters_only_inside_the_window():
    curves = [[1, 2, np.nan], [1, 1, 1]]
    assert exposure.auc(curves, [0, 1, 2], end=1).tolist() == [1.5, 1]
    assert_array_equal(exposure.cmax(curves, [0, 1, 2], nan_policy="propagate"), [np.nan, 1])


@pytest.mark.parametrize(
    ("message", "curve", "times", "options"),
    [
        ("NaN or masked, at index 1", [1, np.nan], [0, 1], {}),
        ("infinite, at index 1", [1, np.inf], [0, 1], {"nan_policy": "propagate"}),
        ("but 1 follows 2 at index 2", [1, 2, 3], [0, 2, 1], {}),
        ("must be finite", [1, 2], [0, np.nan], {}),
        ("time is their last axis", [1, 2, 3], [0, 1], {}),
        ("outside the grid", [1, 2], [0, 1], {"end": 24}),
        ("is after end", [1, 2], [0, 1], {"start": 0.8, "end": 0.2}),
        ("method must be", [1, 2], [0, 1], {"method": "spline"}),
        ("empty", [], [], {}),
    ],
)
def test_bad_input(message, curve, times, options):
    with pytest.raises(ValueError, match=message):
        exposure.auc(curve, times, **options)


MEASURES = [
    exposure.auc,
    exposure.cmax,
    exposure.cmin,
    exposure.tmax,
    lambda *given, **options: exposure.time_above(*given, 1.1, **options),
    lambda *given, **options: exposure.time_above(*given, 1.1, fraction=True, **options),
    lambda *given, **options: exposure.first_crossing(*given, 1.1, **options),
    lambda *given, **options: exposure.first_crossing(*given, 1.1, direction="down", **options),
]


@given(st.integers(0, 2**32), st.sampled_from([2, 5, 9, 10, 17, 40, 600]), st.booleans())
def test_one_grid_and_each_curves_own_times_give_the_same_bits(seed, points, log_down):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.1, 2, points) * np.r_[1, 1, rng.random(points - 2) > 0.2])
    curves = rng.lognormal(size=(11, points)).round(1)
    start, end = np.sort(rng.uniform(times[0], times[-1], 2))
    own = np.tile(times, (11, 1))
    for window in ({}, {"start": start, "end": end}):
        options = window | {"method": "log_down" if log_down else "linear"}
        each = {name: np.full(11, time) for name, time in window.items()}
        for measure in MEASURES:
            expected = measure(curves, times, **options)
            assert_array_equal(measure(curves, own, **options), expected)
            assert_array_equal(measure(curves, times, **options | each), expected)
            assert measure(curves[3], times, **options) == expected[3]
    wanted, method = rng.uniform(times[0], times[-1], rng.choice([1, 3, 70])), options["method"]
    found = exposure.at(curves, times, wanted, method=method)
    assert_array_equal(exposure.at(curves, own, wanted, method=method), found)
    if not log_down:
        assert_allclose(found, [np.interp(wanted, times, it) for it in curves], atol=1e-13)
    assert_array_equal(exposure.tmax(curves, times), times[curves.argmax(axis=1)])


@given(st.integers(0, 2**32), st.sampled_from([1, 20]))
def test_omitted_points_are_as_if_they_were_never_there(seed, count):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.1, 2, 12))
    curves = np.where(rng.random((count, 12)) < 0.25, np.nan, rng.lognormal(size=(count, 12)))
    curves[:, [2, 9]] = 1.5
    for window in ({}, {"start": times[2] + 0.05, "end": times[8]}):
        for measure in MEASURES:
            kept = ~np.isnan(curves)
            expected = [
                measure(y[at], times[at], **window) for y, at in zip(curves, kept, strict=True)
            ]
            for own in (times, np.where(kept, times, np.nan)):
                assert_array_equal(measure(curves, own, nan_policy="omit", **window), expected)


def test_a_repeated_time_is_a_jump():
    curve, times = [8, 2, 10, 2.5], [0, 12, 12, 24]
    assert exposure.auc(curve, times) == 135
    assert exposure.auc(curve, [0, 12 + 2e-15, 12, 24]) == pytest.approx(135, 1e-14)
    assert (exposure.cmax(curve, times, end=12), exposure.cmin(curve, times, end=12)) == (8, 2)
    assert (exposure.cmin(curve, times, start=12), exposure.tmax(curve, times)) == (2.5, 12)
    assert exposure.at(curve, times, [6, 12, 18]).tolist() == [5, 10, 6.25]
    assert exposure.time_above(curve, times, 5) == 6 + 8
    assert exposure.first_crossing(curve, times, 9) == 12


def test_each_curve_has_its_own_times_and_window():
    curves, times = [[0, 4, 2], [0, 3, 1]], [[0, 1, 3], [0, 1.5, 4]]
    assert exposure.auc(curves, times).tolist() == [8, 7.25]
    assert exposure.auc(curves, times, start=[1, 0], end=[3, 1.5]).tolist() == [6, 2.25]
    assert exposure.auc(curves, times[0], end=[[1], [3]]).tolist() == [[2, 1.5], [8, 5.5]]
    with pytest.raises(ValueError, match="runs from 0 to 3, for the curve at index 0"):
        exposure.auc(curves, times, end=4)


def test_own_times_and_windows_are_matched_by_their_labels():
    curves = xr.DataArray([[0, 0], [4, 3], [2, 1]], {"subject": ["a", "b"]}, ("time", "subject"))
    times = xr.DataArray([[0, 1.5, 4], [0, 1, 3]], {"subject": ["b", "a"]}, ("subject", "time"))
    assert exposure.auc(curves, times).values.tolist() == [8, 7.25]
    assert exposure.auc(curves, times.values[::-1].T).values.tolist() == [8, 7.25]
    ends = xr.DataArray(np.array([90, 60], "m8[m]"), {"subject": ["b", "a"]})
    assert exposure.auc(curves, times, end=ends).values.tolist() == [2, 2.25]


def test_a_missing_sample_is_joined_across():
    omit = {"nan_policy": "omit"}
    assert exposure.auc([0, np.nan, 4, 2], [0, 0.5, 1, 3], **omit) == 8
    assert exposure.at([0, np.nan, 4, 2], [0, 0.5, 1, 3], 0.5, **omit) == 2
    assert exposure.auc([0, 4, np.nan], [0, 1, 3], **omit) == 2
    assert np.isnan(exposure.auc([0, 4, np.nan], [0, 1, 3], end=2, **omit))
    assert np.isnan(exposure.cmax([np.nan, np.nan], [0, 1], **omit))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_window_that_passes_the_grid_by_rounding_is_on_it(dtype):
    times = np.arange(0, 3.7, 0.3).astype(dtype)
    assert exposure.auc(np.ones(13), times, end=3.6) == pytest.approx(
        3.6, 4 * float(np.finfo(dtype).eps)
    )
    assert exposure.at(np.arange(13), times, 3.6) == 12
    with pytest.raises(ValueError, match="outside the grid"):
        exposure.auc(np.ones(13), times, end=3.6001)
