"""Bands from ranks, on the log scale, on one side, and from a stream."""

import pickle

import numpy as np
import pytest
import reference
import strategies
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db

pytestmark = [
    pytest.mark.usefixtures("every_level"),
    pytest.mark.filterwarnings("ignore::drawband.FewDrawsWarning"),
]
SIDES = st.sampled_from(["both", "both", "lower", "upper"])
REFERENCES = {"rank": reference.calibrated_band, "erl": reference.rank_length_band}


@st.composite
def curves(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(1, 150)), draw(st.sampled_from([1, 2, 7, 70]))
    x = rng.normal(size=shape) + draw(st.sampled_from([0, 3])) * rng.normal(size=(shape[0], 1))
    x = np.round(x * draw(st.sampled_from([0.4, 3, 1e4])))
    x[:, 0] *= draw(st.sampled_from([0, 1]))
    return draw(st.sampled_from(strategies.layouts(x.astype(draw(st.sampled_from("dfl"))))))


@given(curves(), strategies.LEVELS, SIDES, st.sampled_from(list(REFERENCES)))
def test_ranked_bands_equal_the_reference(x, level, side, method):
    band = db.simultaneous_band(x, [level, 0.9], method=method, side=side)
    lower, upper = REFERENCES[method](x, level, side)
    assert_array_equal(band.lower[0], lower)
    assert_array_equal(band.upper[0], upper)
    assert band.coverage(x)[0] >= reference.rank(level, len(x)) / len(x)


@pytest.mark.parametrize("method", REFERENCES)
def test_ranked_bands_on_threads_omit_whole_curves(method, rng):
    x = rng.lognormal(size=(400, 300)) * rng.lognormal(0, 2, (400, 1))
    expected = REFERENCES[method](x, 0.9, "both")
    holed = np.insert(x, [7, 99], np.nan, axis=0)
    band = db.simultaneous_band(holed, 0.9, method=method, nan_policy="omit")
    assert_array_equal([band.lower, band.upper], expected)
    assert (band.n, band.n_omitted) == (400, 2)


@pytest.mark.parametrize("options", [{}, {"center": "median", "scale": "mad"}])
@pytest.mark.parametrize("side", ["both", "lower", "upper"])
@pytest.mark.parametrize("shape", [(300, 9), (20_000, 40), (50, 2)])
def test_the_log_band_is_the_band_of_the_logarithms(options, side, shape, rng):
    logs = rng.normal(size=shape) * 3
    x = np.c_[np.zeros(len(logs)), np.full(len(logs), 0.1), np.exp(logs)]
    expected = db.simultaneous_band(logs, 0.9, side=side, **options)
    for view in strategies.layouts(x)[:2]:
        band = db.simultaneous_band(view, 0.9, side=side, log=True, **options)
        for name in ("lower", "upper", "center"):
            assert_allclose(getattr(band, name)[2:], np.exp(getattr(expected, name)), rtol=1e-11)
        assert band.center[:2].tolist() == [0, 0.1]
        assert band.coverage(x) >= 0.9


def test_the_log_scale_names_what_it_cannot_take():
    x = np.ones((30, 2)) + np.arange(30)[:, None]
    for value, message in {
        0: "some draws are 0.*time 4",
        -1: r"negative, at index \(3, 1\)",
    }.items():
        x[3, 1] = value
        with pytest.raises(ValueError, match=message):
            db.simultaneous_band(x, log=True, times=[0, 4])


@given(curves().filter(lambda x: np.ptp(x, axis=0).any()), strategies.LEVELS)
def test_one_sided_bands(x, level):
    upper, lower = (db.pointwise_band(x, level, side=side) for side in ("upper", "lower"))
    assert_array_equal([upper.upper, lower.lower], reference.quantile(x, [level, 1 - level]))
    assert np.all((upper.lower == -np.inf) & (lower.upper == np.inf))
    varying = x[:, np.ptp(x, axis=0) > 0].astype(float)
    scores = (varying - varying.mean(axis=0)) / varying.std(axis=0, ddof=1)
    for side, sign in {"upper": 1, "lower": -1}.items():
        band = db.simultaneous_band(x, level, side=side)
        assert_allclose(band.max_deviations, (sign * scores).max(axis=1), atol=1e-11)
        assert band.coverage(x.astype(float)) >= reference.rank(level, len(x)) / len(x)


@given(curves(), st.lists(strategies.LEVELS, min_size=1, max_size=2), SIDES, st.integers(1, 150))
def test_an_accumulator_gives_the_band_of_all_its_curves(x, levels, side, chunks):
    parts = [db.BandAccumulator(levels, len(x), side=side) for _ in range(2)]
    for i, chunk in enumerate(np.array_split(x, chunks)):
        parts[i % 2].update(chunk)
    total = parts[0].merge(pickle.loads(pickle.dumps(parts[1])))
    found, expected = total.result(), db.pointwise_band(x, levels, side=side)
    if min(np.ravel(levels)) <= 0.5 + 1 / len(x):
        # A limit past the middle is found from the far end, where ties beyond it cannot be counted.
        found = found._with(new_draw_coverage=expected._raw("new_draw_coverage"))
    assert found == expected


def test_an_accumulator_holds_only_the_tails_and_survives_bad_calls(rng):
    x, accumulator = rng.normal(size=(20_000, 6)), db.BandAccumulator(0.95, 20_000)
    for chunk in np.array_split(x[1:], 300):
        assert len(pickle.dumps(accumulator.update(chunk))) < 0.11 * x.nbytes
    for message, call in {
        "needs all 20,000": accumulator.result,
        "makes 20,001": lambda: accumulator.update(x[:2]),
        "NaN": lambda: accumulator.update(x[:1] * np.nan),
        "shape": lambda: accumulator.update(x[:1, :3]),
        "differ in level": lambda: accumulator.merge(db.BandAccumulator(0.9, 20_000)),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
    assert accumulator.update(x[:1]).result() == db.pointwise_band(x)
