"""Breakpoints, and where a band lies against a range."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import drawband as db


def with_shares(shares, n=100):
    """Booleans whose share of True along the first axis is `shares`."""
    return np.add.outer(np.arange(n), -n * np.asarray(shares)) < -0.5


@given(
    st.lists(st.integers(80, 100), min_size=1, max_size=6),
    st.randoms(),
    st.sampled_from([max, min]),
)
def test_breakpoints_follow_the_definition(counts, random, last):
    mics = random.sample([0.25, 0.5, 1, 2, 4, 8], len(counts))
    data = xr.DataArray(with_shares(np.divide(counts, 100)), {"mic": mics}, ("draw", "mic"))
    result = db.target_probability(data, dependence="independent")
    found = result.breakpoint(along="mic", end="highest" if last is max else "lowest", level=0.8)
    value, *ends = (
        last((mic for mic, it in zip(mics, shares, strict=True) if it >= 0.9), default=np.nan)
        for shares in (np.divide(counts, 100), *result.interval(0.8))
    )
    np.testing.assert_equal(
        [found.value, found.low, found.high], [value, *ends[:: 1 if last is max else -1]]
    )
    assert found.at_edge == (value == last(mics))


def test_a_breakpoint_is_a_coordinate_a_limit_or_an_index():
    values = np.arange(1.0, 101)[:, None] * [1, 4, 0.01]
    result = db.target_probability(values, [[2], [8], [32], [64]])
    np.testing.assert_equal(result.breakpoint().value, [8, 32, np.nan])
    np.testing.assert_equal(result.breakpoint(along=-1, end="lowest").value, [0, 0, 1, np.nan])
    curves = db.curve_probability(values[:, :2], [[2], [8], [32]])
    assert curves.breakpoint().value == 8
    named = xr.DataArray(values, {"dose": ["low", "high", "none"]}, ("draw", "dose"))
    found = db.target_probability(named, xr.DataArray([2, 32], {"mic": [1, 16]}))
    assert found.breakpoint(along="dose", end="lowest").value.values.tolist() == ["low", "high"]
    by_mic = found.breakpoint(along="mic")
    assert (by_mic.sel(dose="high").value, by_mic.to_frame().columns[0]) == (16, "dose")
    assert "may lie beyond" in repr(by_mic)


def test_equal_weights_reach_what_no_weights_reach():
    data = with_shares([0.9, 0.5], 70)
    result = db.target_probability(data, weights=np.full(70, 0.1), dependence="independent")
    assert result.breakpoint().value == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [({"probability": 90}, "pass 0.9"), ({"end": "top"}, "end must"), ({"along": 1}, "along")],
)
def test_bad_breakpoints_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        db.target_probability([1, 2], [1, 2]).breakpoint(**options)


@pytest.mark.parametrize("side", ["both", "lower", "upper"])
def test_where_a_band_is(rng, side):
    curves = rng.integers(0, 4, (200, 2, 9)) + np.arange(9)
    band = db.pointwise_band(curves, [0.3, 0.8], side=side)
    upper = np.linspace(9, 5, 9)
    assert np.array_equal(band.where_within(2, upper), (band.lower >= 2) & (band.upper <= upper))
    assert np.array_equal(band.where_within(3), band.lower >= 3)
    assert np.array_equal(band.where_clear_of(5), (band.lower > 5) | (band.upper < 5))


def test_where_a_ratio_is_keeps_labels_and_says_no_at_a_missing_time():
    ratio = xr.DataArray([[np.nan, 1, 2]] * 50, {"time": [0, 1, 2]}, ("draw", "time"))
    band = db.pointwise_band(ratio, nan_policy="omit")
    inside = band.where_within(upper=xr.DataArray([1, 9, 9], {"time": [2, 1, 0]}))
    assert inside.time[inside].values.tolist() == [1]
    assert band.where_clear_of(1).values.tolist() == [False, False, True]
    assert db.pointwise_band([2.0] * 50).where_clear_of(1) is True
