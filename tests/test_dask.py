"""Dask arrays, chunked along any axis, against the same arrays in memory."""

import os

import dask
import dask.array as da
import numpy as np
import pytest
import strategies
from astropy import units
from child import output
from dask.callbacks import Callback
from dask.sizeof import sizeof
from distributed import Client, LocalCluster
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db

pytestmark = pytest.mark.filterwarnings(
    "ignore::drawband.FewDrawsWarning", "ignore::drawband.MixingWarning"
)
fewer = settings(max_examples=settings().max_examples // 3)


@pytest.fixture(autouse=True, scope="module")
def _in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


@st.composite
def chunked(draw, dtypes=("f8", "f4", "i8", "u1"), specials=(np.nan, np.inf)):
    x, axis = draw(
        strategies.draws(list(dtypes), specials, (1, 2, 5, 9, 40)).filter(
            lambda it: it[0].size < 1500
        )
    )
    sizes = [-(-size // draw(st.integers(1, 3))) for size in x.shape]
    assume(not np.isnan(x).all(axis=axis).any())
    return x, da.from_array(x, sizes), axis


def test_chunking_does_not_change_the_answer():
    assert (
        db.quantile(da.from_array(np.array([1, 2, 3, 4, 100, 200]), 2), 0.75, method="linear") == 76
    )


@fewer
@given(
    chunked(), strategies.LEVELS, st.sampled_from(["nearest_rank", "linear", "higher", "midpoint"])
)
def test_counts_and_order_statistics_are_exact(case, level, method):
    x, array, axis = case
    options = {"axis": axis, "nan_policy": "omit"}
    lower = np.reshape([0, 1], (2, *[1] * (x.ndim - np.size(axis))))
    assert db.target_probability(array, lower, 2, **options) == db.target_probability(
        x, lower, 2, **options
    )
    for policy in ("omit", "propagate"):
        found, expected = (
            db.quantile(it, [0, level], axis=axis, method=method, nan_policy=policy)
            for it in (array, x)
        )
        assert_array_equal(found, expected, strict=True)
    assert db.pointwise_band(array, level, method=method, **options) == db.pointwise_band(
        x, level, method=method, **options
    )


@fewer
@given(
    chunked(("f8", "f4"), (np.nan,)),
    strategies.LEVELS,
    st.sampled_from([{}, {"center": "median", "scale": "mad"}]),
)
def test_simultaneous_bands_agree(case, level, options):
    x, array, axis = case
    options = options | {"axis": axis, "nan_policy": "omit"}
    try:
        expected = db.simultaneous_band(x, level, **options)
    except ValueError:
        assume(False)
    found = db.simultaneous_band(array, level, **options)
    for name in ("lower", "upper", "center", "scale", "max_deviations", "n_omitted"):
        assert_allclose(getattr(found, name), getattr(expected, name), rtol=1e-10, atol=1e-10)
    assert found.coverage(x.astype(float), axis=axis, nan_policy="omit") >= level - 1e-12


def test_one_pass_for_mixed_draws_and_a_sure_way_for_sorted_ones(rng):
    x, reads = rng.normal(size=(30_000, 3)), []

    def counted(block):
        reads.append(block.size)
        return block

    for values, passes in ((x, 1.2), (np.sort(x, axis=0), 3.2)):
        array = da.from_array(values, (3000, 2)).map_blocks(counted, meta=x[:0])
        reads.clear()
        assert db.pointwise_band(array, [0.5, 0.95]) == db.pointwise_band(values, [0.5, 0.95])
        assert sum(reads) <= passes * x.size
    assert_allclose(db.pointwise_band(array, center="mean").center, x.mean(axis=0), atol=1e-15)


def test_population_summaries_with_every_axis_chunked(rng):
    x, summaries = rng.lognormal(size=(30, 41, 5)), ["mean", "geometric_mean", "median", 0.9]
    array = da.from_array(x, (7, 10, 2))
    assert_array_equal(db.population_curves(array, summaries), db.population_curves(x, summaries))
    assert db.prediction_band(array) == db.prediction_band(x)


@pytest.mark.parametrize("dtype", [int, float, object])
def test_masks_and_none_are_missing_draws(dtype):
    x = np.arange(120.0).reshape(40, 3) % 17
    x[7, 1] = np.nan
    given = np.ma.array(np.nan_to_num(x).astype(dtype), mask=np.isnan(x))
    array = da.from_array(np.where(given.mask, None, x) if dtype is object else given, (13, 2))
    for call in (
        lambda x: db.simultaneous_band(x, nan_policy="omit").upper,
        lambda x: db.pointwise_band(x, nan_policy="omit").n,
        lambda x: db.quantile_se(x, 0.5, nan_policy="omit"),
    ):
        assert_allclose(call(array), call(x))


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
def test_a_cluster_that_loses_a_worker(tmp_path):
    marker = tmp_path / "died"
    array = da.random.default_rng(1).lognormal(size=(400_000, 24), chunks=(50_000, 24))
    x = array.compute()

    def die_once(block, block_id=None):
        if block_id[0] == 4 and not marker.exists():
            marker.touch()
            os._exit(1)
        return block

    def own_threads():
        tasks = "/proc/self/task"
        names = [open(f"{tasks}/{task}/comm").read() for task in os.listdir(tasks)]  # noqa: SIM115
        return sum(name.startswith("drawband") for name in names)

    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        with dask.config.set(scheduler="distributed"):
            assert db.pointwise_band(array.map_blocks(die_once, meta=x[:0])) == db.pointwise_band(x)
            assert marker.exists()
            assert db.target_probability(array, 1, 2) == db.target_probability(x, 1, 2)
            assert_allclose(
                db.simultaneous_band(array).upper, db.simultaneous_band(x).upper, rtol=1e-12
            )
        if os.path.exists("/proc/self/task"):
            assert set(client.run(own_threads).values()) == {0}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: db.simultaneous_band(x[:1]), "one draw has no spread"),
        (lambda x: db.simultaneous_band(x, center=[1, np.nan]), "center is not finite at index 1"),
        (lambda x: db.pointwise_band(x, center=[1, np.nan]), "center is not finite at index 1"),
        (lambda x: db.simultaneous_band(x, scale=-1), "scale is -1"),
    ],
)
def test_bad_arguments_are_refused_as_in_memory(call, message, rng):
    with pytest.raises(ValueError, match=message):
        call(da.from_array(rng.normal(size=(100, 2)), (30, 1)))


def test_warnings_are_those_of_memory(rng):
    array = da.from_array(rng.normal(size=(100, 4)), (30, 1))
    with pytest.warns(db.FewDrawsWarning, match="1 draws are too few"):
        db.pointwise_band(array, weights=np.r_[1, np.full(99, 1e-9)])
    for call in (db.target_probability, db.integrated_probability):
        with pytest.warns(db.MixingWarning) as caught:
            call(array, 0, chain_axis=0, axis=1)
        assert any("swapped" in str(it.message) for it in caught)


def test_an_empty_chunk(rng):
    x = rng.normal(size=(100, 2))
    array = da.from_array(x, ((50, 0, 50), (0, 2)))
    assert_allclose(db.simultaneous_band(array).upper, db.simultaneous_band(x).upper)


def test_no_task_holds_more_than_a_few_chunks(rng):
    """`Callback` sees every value that the scheduler keeps."""
    x, sizes = rng.lognormal(size=(40_000, 8)), []
    array = da.from_array(x, (4000, 4))
    with Callback(posttask=lambda key, value, *_: sizes.append(sizeof(value))):
        assert db.curve_probability(array, 0.1) == db.curve_probability(x, 0.1)
        assert db.check_band(array).measures == pytest.approx(db.check_band(x).measures)
        db.simultaneous_band(array, log=True, side="upper", weights=x[:, 0])
    assert 0 < max(sizes) < x.nbytes / 4


@pytest.mark.skipif(dask.__version__.startswith("2025.1."), reason="it cannot plan array queries")
def test_query_planning():
    code = """
import dask.array as da, numpy as np, drawband as db
x = np.random.default_rng(1).lognormal(size=(4, 100, 6))
array = da.from_array(x, (2, 30, 4)) + 0
assert "expr" in type(array).__module__
for call in (db.pointwise_band, lambda x, axis: db.integrated_probability(x, 1, axis=axis)):
    assert call(array, axis=(0, 1)) == call(x, axis=(0, 1))
assert np.allclose(db.simultaneous_band(array, scale="mad", axis=1).upper,
                   db.simultaneous_band(x, scale="mad", axis=1).upper)
assert np.array_equal(db.population_curves(array, axis=1, subject_axis=0),
                      db.population_curves(x, axis=1, subject_axis=0))
"""
    assert output(code, DASK_ARRAY__QUERY_PLANNING="True") == ""


def test_compat_passes_on_only_what_it_was_given():
    array = da.from_array(np.arange(6.0).reshape(3, 2), 2)
    assert db.compat.median(array, axis=0).compute().tolist() == [2, 3]
    assert db.compat.quantile([1, 2, 3] * units.m, 0.5) == 2 * units.m
