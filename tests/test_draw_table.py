"""A DrawTable gives what the arrays of its groups give, however its rows are laid out."""

import itertools
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from calls import CASES, Dims, roles
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db
from drawband import exposure
from drawband._results.result import Answer, Result

pytestmark = pytest.mark.filterwarnings(
    "ignore::drawband.FewDrawsWarning", "ignore::drawband.MixingWarning"
)
NAMES = {"value": "c", "draw": "rep", "subject": "id", "time": "t", "by": "arm"}


def study(rng, design, draws=4, subjects=5):
    """The rows of two arms, in the order in which a simulator writes them."""
    rows, number = [], itertools.count(1)
    for rep, arm in itertools.product(range(1, draws + 1), ("low", "high")):
        fewer = (design != "grid" and arm == "high") + (design == "unequal") * (rep % 2)
        for subject in range(1, subjects + 1 - fewer):
            times = [0, 0.3, 1, 2.5, 4] if design == "grid" or arm == "low" else [0, 1, 3, 4]
            if design == "irregular":
                times = [0, *(time + subject / 16 for time in times[1 : -1 - subject % 2]), 4]
            own = next(number) if design == "unique" else subject
            rows += [(arm, rep, own, time, rng.lognormal()) for time in times]
    return pd.DataFrame(rows, columns=["arm", "rep", "id", "t", "c"])


def chunked(frame):
    return pa.concat_tables(
        [pa.table(frame[at : at + 37].reset_index(drop=True)) for at in range(0, len(frame), 37)]
    )


ORDERS = {
    "as written": lambda frame: frame,
    "shuffled": lambda frame: frame.sample(frac=1, random_state=1),
    "by time": lambda frame: frame.sort_values(["t", "id"], kind="stable"),
    "reversed": lambda frame: frame[::-1],
    "curves reversed": lambda frame: frame.sort_values(
        ["id", "rep", "arm", "t"], ascending=[False, False, True, True]
    ),
}
IDS = {
    "whole": lambda ids: ids,
    "narrow": lambda ids: ids.astype(np.int16) - 3,
    "float": lambda ids: ids * 110.0,
    "text": lambda ids: ids.map("sim{}".format),
    "long text": lambda ids: ids.map("simulation number {}".format),
    "objects": lambda ids: ids.map("sim{}".format).astype(object),
    "category": lambda ids: ids.map("sim{}".format).astype("category"),
    "dates": lambda ids: pd.to_datetime(ids, unit="D"),
}
LIBRARIES = {
    "pandas": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "indexed": lambda frame: frame.set_index(["rep", "t"]),
    "polars": pl.from_pandas,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "arrow chunks": chunked,
    "polars chunks": lambda frame: pl.from_arrow(chunked(frame), rechunk=False),
}


def answers(table):
    auc = exposure.auc(table, start=0.2, end=3.5)
    curves = db.population_curves(table, ["mean", "median", 0.3], method="linear")
    return {
        "auc": auc.to_frame().auc,
        "at": exposure.at(table, time=[0.5, 4]).to_frame().c,
        "curves": curves.to_frame().c,
        "band": db.pointwise_band(curves, 0.5).to_frame().upper,
        "pooled": db.prediction_band(table, 0.5).to_frame().lower,
        "probability": db.target_probability(auc, 4).to_frame().estimate,
    }


def expected(frame):
    def area(curve):
        times = np.unique([0.2, 3.5, *curve.t[curve.t.between(0.2, 3.5)]])
        return np.trapezoid(np.interp(times, curve.t, curve.c), times)

    def ranked(q):
        return lambda values: np.quantile(values, q, method="inverted_cdf")

    each, cells = (
        frame.groupby(["arm", "rep", "id"])[["t", "c"]],
        frame.groupby(["arm", "rep", "t"]).c,
    )
    auc = each.apply(area)
    curves = pd.concat([cells.mean(), cells.median(), cells.quantile(0.3)], keys=range(3))
    return {
        "auc": auc,
        "at": np.concatenate(each.apply(lambda it: np.interp([0.5, 4], it.t, it.c)).tolist()),
        "curves": curves,
        "band": curves.groupby(level=[0, 1, 3]).apply(ranked(0.75)),
        "pooled": frame.groupby(["arm", "t"]).c.apply(ranked(0.25)),
        "probability": (auc >= 4).groupby("arm").mean(),
    }


@settings(max_examples=120)
@given(
    st.sampled_from(["grid", "groups", "unique", "unequal", "irregular"]),
    st.sampled_from(list(ORDERS)),
    st.sampled_from(list(IDS)),
    st.sampled_from(list(LIBRARIES)),
    st.booleans(),
)
def test_no_layout_changes_an_answer(design, order, ids, library, rounded):
    rng = np.random.default_rng(5)
    frame = study(rng, design, draws=11)
    clean = answers(db.DrawTable(frame, **NAMES))
    changed = ORDERS[order](frame).assign(
        rep=lambda it: IDS[ids](it.rep), id=lambda it: IDS[ids](it.id)
    )
    if rounded:
        changed["t"] *= 1 + rng.integers(-2, 3, len(frame)) * 2e-16
    found = answers(db.DrawTable(LIBRARIES[library](changed), **NAMES))
    for name, values in clean.items():
        assert_allclose(found[name], values, rtol=1e-13 * rounded, err_msg=name)


@pytest.mark.parametrize("design", ["grid", "groups", "unique", "unequal", "irregular"])
@pytest.mark.parametrize(("draws", "subjects"), [(3, 5), (19, 90)])
def test_the_answers_are_those_of_pandas(design, draws, subjects, rng):
    frame = study(rng, design, draws, min(subjects, 14) if design == "irregular" else subjects)
    found = answers(db.DrawTable(frame, **NAMES))
    for name, values in expected(frame).items():
        assert_allclose(found[name], values, rtol=1e-12, err_msg=name)


@pytest.mark.parametrize("unique", [False, True])
def test_a_large_table_on_threads(unique, rng, threads):
    values = rng.lognormal(size=(70, 300, 12))
    rep, subject, time = (it.ravel() for it in np.indices(values.shape))
    columns = {"rep": rep, "id": subject + unique * 300 * rep, "t": time / 3, "c": values.ravel()}
    for count, order in itertools.product([1, 3], [slice(None), rng.permutation(values.size)]):
        threads(count)
        frame = pl.DataFrame(columns)[order].with_columns(pl.format("s{}", "id").alias("id"))
        table = db.DrawTable(frame, value="c", draw="rep", subject="id", time="t")
        assert_array_equal(table.to_numpy(), values)
        assert_array_equal(exposure.auc(table).to_numpy(), exposure.auc(values, np.arange(12) / 3))
        assert_array_equal(
            db.population_curves(table, "sd").to_numpy(), db.population_curves(values, "sd")
        )


def outcome(call):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return call()
    except (TypeError, ValueError) as error:
        return error


@pytest.mark.parametrize("ragged", [False, True])
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_statistic_gives_what_it_does_for_each_group(case, ragged, rng):
    if case.statistic == "compare_probabilities" or (ragged and case.declaration.padded):
        pytest.skip("test_decisions_on_tables has these")
    groups = {}
    for arm, draws, times in [
        ("low", 9, [0.0, 1, 2, 4]),
        ("high", 9 - 2 * ragged, [0.0, 1, 2, 4 + ragged]),
    ]:
        coords = {"draw": np.arange(draws) + 10, "subject": [5, 7, 8], "time": times}
        if Dims.SUBJECTS not in case.dims:
            del coords["subject"]
        groups[arm] = xr.DataArray(rng.uniform(1, 100, [len(it) for it in coords.values()]), coords)
    frame = pd.concat([it.to_dataframe("c").assign(arm=arm) for arm, it in groups.items()])
    names = {dim: dim for dim in coords}
    table, whole, own = (
        db.DrawTable(frame, value="c", by="arm", **names),
        {},
        {arm: {} for arm in groups},
    )
    if isinstance(case.role, roles.PerDraw):
        whole[case.varied] = each = xr.DataArray(np.arange(9) % 3 + 1, {"draw": np.arange(9) + 10})
        own = {arm: {case.varied: each.sel(draw=it.draw)} for arm, it in groups.items()}
    elif isinstance(case.role, roles.Limit | roles.PerCell):
        each = case.sample(case.varied) * xr.DataArray([1, 0.9], {"arm": list(groups)})
        whole, own = (
            {case.varied: each},
            {arm: {case.varied: float(each.sel(arm=arm))} for arm in groups},
        )
    found = outcome(lambda: case.function(table, **case.constants() | whole))
    if ragged and case.statistic == "psis":
        assert "take them one at a time" in str(found)
        return
    for arm, array in groups.items():
        wanted = outcome(lambda: case.function(array, **case.constants() | own[arm]))  # noqa: B023
        if isinstance(wanted, Exception) or isinstance(found, Exception):
            assert type(found) is type(wanted), (found, wanted)
        elif isinstance(wanted, Result):
            ours, theirs = found.to_frame(), wanted.to_frame()
            ours = ours[ours.arm == arm][theirs.columns].reset_index(drop=True)
            pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=1e-12)
            assert arm in repr(found.sel(arm=arm))
        elif isinstance(wanted, Answer):
            assert found[arm] == wanted
        else:
            ours = found.sel(arm=arm).to_xarray()
            assert_allclose(ours.transpose(*wanted.dims), wanted, rtol=1e-12)
