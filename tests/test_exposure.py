"""Exposures against the same curves on a very fine grid."""

import numpy as np
import pytest
import reference
import strategies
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
        ("must increase, but index 2", [1, 2, 3], [0, 1, 1], {}),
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
