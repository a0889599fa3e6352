"""Counts against the reference, all at once and in a stream."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import reference
import strategies
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import drawband as db

pytestmark = [
    pytest.mark.usefixtures("every_level"),
    pytest.mark.filterwarnings("ignore::drawband.MixingWarning"),
]


def tallies(result):
    return np.array([result.below, result.within, result.above, result.n_omitted])


@given(strategies.draws(specials=(np.nan, np.inf, -np.inf)), strategies.CLOSED, st.data())
def test_counts_equal_the_reference(case, closed, data):
    x, axis = case
    shape = reference.as_matrix(x, axis)[1]
    rng = np.random.default_rng(data.draw(st.integers(0, 99)))
    # Limits are taken from the draws, so that many draws lie on them.
    pool = np.append(x[x == x].ravel(), np.zeros(1, x.dtype))
    if data.draw(st.booleans()):
        pool = np.append(pool.astype(float) + data.draw(st.sampled_from([0, 0.5])), np.inf)
    mixed = tuple(1 if size > 1 and i % 2 else max(size, 2) for i, size in enumerate(shape))
    size = data.draw(st.sampled_from([(), shape, (2,) + (1,) * len(shape), mixed]))
    lower, upper = np.sort(rng.choice(pool, (2, *size)), axis=0)
    lower, upper = data.draw(st.sampled_from([(lower, upper), (None, upper), (lower, None)]))
    expected = reference.counts(x, lower, upper, closed, axis)

    def count(nan_policy):
        return db.target_probability(
            x, lower, upper, closed=closed, axis=axis, nan_policy=nan_policy
        )

    if expected[3].any():
        with pytest.raises(ValueError, match=f"^{np.isnan(x).sum()} values? (is|are) NaN"):
            count("raise")
    if not expected[:3].sum(axis=0).all():
        with pytest.raises(ValueError, match="every draw is NaN"):
            count("omit")
    else:
        assert_array_equal(tallies(count("omit")), expected, strict=True)


@pytest.mark.parametrize("shape", [(2_100_003,), (70_001, 31), (301, 7001)])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_large_counts_in_every_layout(shape, dtype, rng, threads):
    x = rng.normal(size=shape).astype(dtype)
    x[rng.random(shape) < 0.001] = np.nan
    expected = [side.sum(axis=0) for side in (x < -1, (x >= -1) & (x <= 0.5), x > 0.5, x != x)]
    for i, view in enumerate(strategies.layouts(x)[:4]):
        threads(i + 1)
        found = db.target_probability(view, -1, 0.5, nan_policy="omit")
        assert_array_equal(tallies(found), expected)


def test_one_dimension_gives_python_numbers():
    found = db.target_probability(np.arange(10.0), 2, 5)
    assert [type(value) for value in (found.estimate, found.se, *found.interval())] == [float] * 4
    assert [type(value) for value in (found.n, found.within, found.n_omitted)] == [int] * 3
    assert (found.estimate, found.se) == (0.4, pytest.approx((0.4 * 0.6 / 10) ** 0.5))


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_the_interval_is_wilsons(level):
    found = db.target_probability(np.arange(30), upper=np.arange(-1, 30)).interval(level)
    expected = [stats.binomtest(k, 30).proportion_ci(level, "wilson") for k in range(31)]
    assert_allclose(np.transpose(found), expected, rtol=1e-12)


@given(st.lists(st.integers(0, 300), max_size=6), st.sampled_from([(), (3,), (2, 9)]))
def test_any_chunking_and_merging_gives_the_same_counts(cuts, shape):
    x = np.random.default_rng(1).normal(size=(300, *shape))
    x[7] = np.nan
    lower = np.reshape([-1.0, 0.0], (2,) + (1,) * len(shape)) if len(cuts) % 2 else -1
    counters = [db.TargetCounter(lower, 1, nan_policy="omit") for _ in range(3)]
    for i, chunk in enumerate(np.split(x, sorted(cuts))):
        counters[i % 3].update(chunk)
    total = counters[0].merge(counters[1]).merge(pickle.loads(pickle.dumps(counters[2])))
    expected = db.target_probability(x, lower, 1, nan_policy="omit")
    assert_array_equal(tallies(total.result()), tallies(expected), strict=True)


def test_a_failed_call_leaves_a_counter_as_it_was():
    counter = db.TargetCounter(0, 1).update([[0.5, 2.0]])
    before = counter.result()
    for message, call in {
        "NaN": lambda: counter.update([[0.5, np.nan]]),
        "shape": lambda: counter.update([[0.5, 0.5, 0.5]]),
        "different targets": lambda: counter.merge(db.TargetCounter(0, 1, closed="left")),
        "these have shape": lambda: counter.merge(db.TargetCounter(0, 1).update([0.5])),
        "itself": lambda: counter.merge(counter),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
        assert counter.result() == before
    counter.update([[0.5, 0.5]])
    assert (before.within.tolist(), counter.result().within.tolist()) == ([1, 0], [2, 1])


def test_threads_can_share_a_counter():
    counter, chunk = db.TargetCounter(0, 9, dependence="independent"), np.arange(40_000.0)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(counter.update, [chunk] * 200))
    assert (counter.result().n, counter.result().within) == (8_000_000, 2000)


@given(strategies.draws(["f8", "f4", "i4"], (np.nan,)), st.booleans())
def test_whole_curves_equal_the_reference(case, grid):
    x, axis = case
    matrix, shape = reference.as_matrix(x, axis)
    assume(shape)
    curves, upper = matrix.reshape(-1, *shape), 2.0 + np.arange(shape[-1])
    lower = np.reshape([-3.0, -1], (2, *[1] * len(shape))) if grid else -2.0
    curves = curves[:, None] if grid else curves
    missing = np.isnan(curves).any(axis=-1)
    assume(not missing.all(axis=0).any())
    below = (curves < lower).any(axis=-1) & ~missing
    above = (curves > upper).any(axis=-1) & ~below & ~missing
    sides = np.broadcast_arrays(below, ~(below | above | missing), above, missing)
    found = db.curve_probability(x, lower, upper, axis=axis, nan_policy="omit")
    assert_array_equal(tallies(found), np.sum(sides, axis=1), strict=True)


def test_many_whole_curves(rng):
    x = rng.normal(size=(20_011, 5, 23))
    for view in strategies.layouts(x)[:2]:
        found = db.curve_probability(view, [[[-3.0]], [[-2.0]]])
        assert_array_equal(found.within, [(x.min(axis=-1) >= low).sum(axis=0) for low in (-3, -2)])
