"""Tables in and out, and other containers that go straight in."""

import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

import drawband as db

VALUES = np.arange(24.0).reshape(2, 3, 4)
NAMES = {"draw": "rep", "time": "t", "value": "c", "subject": "id"}
MAKERS = [
    pd.DataFrame,
    pl.DataFrame,
    pl.LazyFrame,
    pa.table,
    lambda it: pd.DataFrame(it).convert_dtypes(),
]


def rows(ids=lambda rep, subject: (rep, subject)):
    cells = [
        (*ids(b, s), [0.0, 0.5, 2.0, 10.0][t], VALUES[b, s, t]) for b, s, t in np.ndindex(2, 3, 4)
    ]
    return [cells[i] for i in np.random.default_rng(0).permutation(24)]


def columns(cells):
    return dict(zip(["rep", "id", "t", "c"], map(list, zip(*cells, strict=True)), strict=True))


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    "ids",
    [lambda b, s: (b, s), lambda b, s: (f"run {b}", f"s{b}{s}"), lambda b, s: (b / 2, 10 * b + s)],
)
def test_any_row_order_and_any_ids(make, ids):
    array, times = db.from_long(make(columns(rows(ids))), **NAMES)
    assert (array.tolist(), times.tolist()) == (VALUES.tolist(), [0, 0.5, 2, 10])
    flat, _ = db.from_long(make(columns(rows(ids))), draw=["rep", "id"], time="t", value="c")
    assert flat.tolist() == VALUES.reshape(6, 4).tolist()


def test_categories_and_objects_as_ids():
    table = pd.DataFrame(columns(rows(lambda b, s: ("ab"[b], uuid.UUID(int=s)))))
    assert_array_equal(db.from_long(table.astype({"rep": "category"}), **NAMES)[0], VALUES)
    table = pl.DataFrame(columns(rows(lambda b, s: ("ab"[b], s)))).cast({"rep": pl.Categorical})
    assert_array_equal(db.from_long(table, **NAMES)[0], VALUES)


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("no row for rep=1, id=2, t=0.5", lambda it: [row for row in it if row[:3] != (1, 2, 0.5)]),
        ("row 24 repeats rep=0, id=1, t=2.0", lambda it: [*it, (0, 1, 2.0, 9.0)]),
        ("no row for rep=0, id=0, t=3.0", lambda it: [*it, (1, 1, 3.0, 9.0)]),
        ("column 'c' is null or NaN at row 24", lambda it: [*it, (0, 1, 3.0, None)]),
        ("column 'id' is null or NaN at row 0", lambda it: [(0, None, 3.0, 1.0), *it]),
        (r"rep=1 has 2 subjects \(id=0 is", lambda it: [row for row in it if row[:2] != (1, 0)]),
    ],
)
def test_the_first_fault_is_named(make, message, change):
    with pytest.raises(ValueError, match=message):
        db.from_long(make(columns(change(rows()))), **NAMES)


@pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])
def test_results_as_tidy_tables(backend):
    def listed(result):
        return pa.table(result.to_frame(backend)).to_pydict()

    curves = np.arange(1, 101)[:, None] * [1, 2]
    assert listed(db.pointwise_band(curves, [0.5, 0.9], times=[0, 4])) == {
        "level": [0.5, 0.5, 0.9, 0.9],
        "time": [0, 4, 0, 4],
        "lower": [25, 50, 5, 10],
        "upper": [75, 150, 95, 190],
    }
    table = listed(db.target_probability(curves, [[51], [91]]))
    assert (table["lower"], table["within"]) == ([51, 51, 91, 91], [50, 75, 10, 55])
    assert listed(db.target_probability(curves[:, 0], 51))["estimate"] == [0.5]
    assert "few_draws" in listed(db.check_band(curves))["check"]


class Tensor:
    """Speaks only DLPack."""

    def __init__(self, array):
        self.array, self.__dlpack_device__ = array, array.__dlpack_device__

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


def test_series_tensors_and_memory_maps(tmp_path, rng):
    x = rng.normal(size=500)
    np.save(tmp_path / "x.npy", x)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    for container in (pd.Series(x), pl.Series(x), pa.chunked_array([x]), Tensor(x), mapped):
        assert db.pointwise_band(container) == db.pointwise_band(x)
    holed = [1, None, 3]
    for container in (pd.Series(holed, dtype="Int64"), pl.Series(holed), pa.array(holed)):
        assert db.target_probability(container, 2, nan_policy="omit").n == 2


def test_a_scipy_bootstrap_result(rng):
    result = stats.bootstrap((rng.normal(size=(3, 30)),), np.mean, axis=1, n_resamples=200, rng=rng)
    band = db.simultaneous_band(result)
    assert band == db.simultaneous_band(result.bootstrap_distribution.T, source="bootstrap")
