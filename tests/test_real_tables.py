"""Tables as simulators write them: dose rows, gaps, irregular times, and mistakes."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db
from drawband import exposure

pytestmark = pytest.mark.filterwarnings("ignore::drawband.FewDrawsWarning")
NAMES = {"value": "c", "draw": "rep", "time": "t"}


def curves(*rows, columns=("rep", "t", "c")):
    return pd.DataFrame(rows, columns=columns)


BOLUS = curves(
    *[(rep, t, rep * c) for rep in (1, 2) for t, c in [(0, 8), (12, 2), (12, 10), (24, 2.5)]]
)
PLAIN = BOLUS.drop_duplicates(["rep", "t"], ignore_index=True)


def test_dose_rows_give_an_auc_but_no_band():
    for frame in (BOLUS, BOLUS.sort_values("t", kind="stable")):
        assert exposure.auc(db.DrawTable(frame, **NAMES)).to_numpy().tolist() == [135, 270]
    with pytest.raises(ValueError, match=r"row 2 repeats rep=1, t=12; .*keep only the sample rows"):
        db.pointwise_band(db.DrawTable(BOLUS, **NAMES))
    with pytest.raises(
        ValueError, match=r"row 2 \(rep=1, id=7, t=12\); .*keep only the sample rows"
    ):
        db.population_curves(db.DrawTable(BOLUS.assign(id=7), subject="id", **NAMES))


def test_a_jump_whose_direction_is_lost_is_refused():
    with pytest.raises(ValueError, match="not known which of two values at one time comes first"):
        exposure.auc(db.DrawTable(BOLUS[::-1], **NAMES))
    empty = BOLUS.assign(c=BOLUS.c.mask(BOLUS.duplicated(["rep", "t"])))[::-1]
    assert exposure.auc(db.DrawTable(empty, **NAMES), nan_policy="omit").to_numpy()[0] == 87


@pytest.mark.parametrize("order", [[], ["rep", "t"]])
def test_a_forgotten_group_is_not_taken_for_jumps(order):
    both = pd.concat([PLAIN, PLAIN.assign(c=PLAIN.c * 2)]).sort_values(order, kind="stable")
    with pytest.raises(ValueError, match="name the column that tells those rows apart"):
        exposure.auc(db.DrawTable(both, **NAMES))


@pytest.mark.parametrize(
    ("message", "frame", "names"),
    [
        (
            "no column 'time'; did you mean 'TIME'",
            PLAIN.rename(columns={"t": "TIME"}),
            {"time": "time"},
        ),
        ("2 columns are named 'c'", pd.concat([PLAIN, PLAIN.c], axis=1), {}),
        ("'rep' is given twice", PLAIN, {"by": "rep"}),
        ("the table is empty", PLAIN[:0], {}),
        ("'rep' is null or NaN at row 3", PLAIN.assign(rep=[1, 1, 1, None, 2, 2]), {}),
        ("'rep' is null or NaN at row 1", PLAIN.assign(rep=pd.Categorical(["a", None] * 3)), {}),
        ("'rep' is null or NaN at row 1", PLAIN.assign(rep=["a", None] * 3), {}),
        ("'t' is null or NaN at row 5", PLAIN.assign(t=[0, 1, 2, 0, 1, None]), {}),
        ("times must be finite", PLAIN.assign(t=[0, 1, np.inf] * 2), {}),
        ("row 2 has the text 'BLQ'", PLAIN.assign(c=["1", "2", "BLQ"] * 2), {}),
        ("row 0 has the text '.'", pl.DataFrame({"rep": [1], "t": ["."], "c": [1]}), {}),
        ("subtract the time of the dose", PLAIN.assign(t=pd.to_datetime(PLAIN.t, unit="h")), {}),
        (
            "no row for rep=2, t=12, a time that only 1 of 2 draws have; pass bins",
            PLAIN.drop(4),
            {},
        ),
        ("time 24 is outside the bins", PLAIN, {"bins": [0, 6, 20]}),
        ("they must increase", PLAIN, {"bins": [0, 30, 20]}),
        ("bins must be a whole number", PLAIN, {"bins": 2.5}),
        ("read a file with one of those first", "sim.csv", {}),
        (r"NaN or masked, at .*=2, t(ime)?=12", PLAIN.assign(c=[1, 1, 1, 1, None, 1]), {}),
        ("summarise them first with population_curves", PLAIN.assign(id=1), {"subject": "id"}),
        ("the table has no draws", PLAIN[:3], {"draw": None}),
    ],
)
def test_a_fault_is_named(message, frame, names):
    with pytest.raises((TypeError, ValueError), match=message):
        db.pointwise_band(db.DrawTable(frame, **NAMES | names))


def test_an_error_about_a_curve_names_it():
    frame = PLAIN.drop(5)
    with pytest.raises(ValueError, match=r"runs from 0 to 12, .* row 3 \(rep=2, t=0\)"):
        exposure.auc(db.DrawTable(frame, **NAMES), end=24)
    for part in (frame, PLAIN):
        with pytest.raises(ValueError, match=r"NaN or masked, at .*rep=2, t=12"):
            exposure.auc(db.DrawTable(part.assign(c=part.c.mask(part.index == 4)), **NAMES))


@pytest.mark.parametrize("make", [pd.DataFrame, pl.from_pandas, pa.table])
def test_ordered_categories_keep_their_order(make):
    ids = pd.Categorical(["sim10", "sim1", "sim2"], ["sim2", "sim1", "sim10"], ordered=True)
    frame = make(pd.DataFrame({"rep": ids, "t": 0, "c": [10, 1, 2]}))
    if isinstance(frame, pl.DataFrame):
        frame = frame.cast({"rep": pl.String}).cast({"rep": pl.Enum(list(ids.categories))})
    assert db.from_long(frame, **NAMES)[0].ravel().tolist() == [2, 1, 10]
    assert db.DrawTable(frame, **NAMES).to_frame().rep.tolist() == ["sim2", "sim1", "sim10"]


def test_nulls_are_nan_and_the_policy_decides():
    frame = pl.DataFrame(
        {
            "rep": [1] * 4 + [2] * 3,
            "id": [1, 1, 2, 2, 1, 1, 2],
            "t": [0, 1, 0, 1, 0, 1, 1],
            "c": [None, 2, None, 4, None, None, 8],
        }
    )
    table = db.DrawTable(frame, subject="id", **NAMES)
    with pytest.raises(ValueError, match=r"4 values are NaN or masked, the first at row 0 \(rep=1"):
        db.population_curves(table)
    means = db.population_curves(table, nan_policy="omit")
    assert_array_equal(means.to_numpy(), [[np.nan, 3], [np.nan, 8]])
    assert_array_equal(db.pointwise_band(means, 1.0, nan_policy="omit").upper, [np.nan, 8])
    assert_array_equal(db.prediction_band(table, 1.0, nan_policy="omit").lower, [np.nan, 2])


def test_bins_pool_irregular_times(rng):
    frame = pd.DataFrame(
        {"rep": np.repeat(range(30), 60), "id": np.tile(np.repeat(range(10), 6), 30)}
    )
    frame["t"], frame["c"] = rng.uniform(0, 9, 1800).round(9), rng.lognormal(size=1800)
    frame.loc[:2, "t"] = 0, 3 - 4e-16, 9
    cut = np.minimum(frame.t.round(9) // 3, 2)
    table = db.DrawTable(frame, subject="id", bins=[0, 3, 6, 9], **NAMES)
    medians = db.population_curves(table, "median")
    assert_allclose(medians.to_numpy(), frame.groupby(["rep", cut]).c.median().unstack(), 1e-14)
    assert_allclose(db.pointwise_band(medians).times, frame.groupby(cut).t.median(), 1e-14)
    assert_array_equal(db.prediction_band(table, 1.0).upper, frame.groupby(cut).c.max())
    assert_allclose(db.target_probability(table, 1).estimate, (frame.c >= 1).groupby(cut).mean())
    assert db.prediction_band(db.DrawTable(frame, subject="id", bins=4, **NAMES)).n == 450
    with pytest.raises(ValueError, match=r"only 1 of 30 draws have; pass bins"):
        db.pointwise_band(db.population_curves(db.DrawTable(frame, subject="id", **NAMES)))


def test_subjects_or_rows_are_draws_where_none_are_named():
    frame = pd.DataFrame({"id": range(7), "arm": [*"aaabbbb"], "auc": [1, 5, 9, 2, 3, 4, 8]})
    for names in ({"subject": "id"}, {}):
        found = db.target_probability(db.DrawTable(frame, value="auc", by="arm", **names), 4)
        assert (found.within.tolist(), found.sel(arm="b").n) == ([2, 2], 4)


def test_arguments_may_name_columns_or_add_them():
    frame = PLAIN.assign(last=np.repeat([12, 24], 3), weight=np.repeat([3, 1], 3))
    table = db.DrawTable(frame, **NAMES)
    assert exposure.auc(table, end="last").to_numpy().tolist() == [60, 174]
    assert exposure.auc(table, end=pd.Series({2: 24, 1: 12})).to_numpy().tolist() == [60, 174]
    assert db.target_probability(table, 9, weights="weight").estimate.tolist() == [0.25, 0, 0]
    for mics in (
        [5, 1],
        np.array([5, 1])[:, None],
        pd.Series([5, 1], pd.Index([5, 1], name="mic")),
    ):
        share = exposure.time_above(table, threshold=mics, fraction=True)
        assert db.target_probability(share, 0.3).estimate.tolist() == [0.5, 1]
    assert list(share.to_frame()) == ["mic", "rep", "time_above"]
    with pytest.raises(ValueError, match=r"'c' must have one value for each curve, .* row 1"):
        exposure.auc(table, end="c")


def test_chains_of_any_length_keep_their_order(rng):
    walk = np.cumsum(rng.normal(size=(3, 300)), axis=1) % 4
    chain, draw = (it.ravel() for it in np.indices(walk.shape))
    frame = pd.DataFrame({"chain": chain, "rep": draw, "c": walk.ravel()}).sample(
        frac=1, random_state=0
    )
    for part in (frame, frame[(frame.chain < 2) | (frame.rep < 250)]):
        found = db.target_probability(db.DrawTable(part, value="c", draw="rep", chain="chain"), 2)
        stacked = part.rename(columns={"rep": "draw"}).set_index(["chain", "draw"]).c
        assert (found.se, found.rhat) == ((it := db.target_probability(stacked, 2)).se, it.rhat)


def test_groups_with_their_own_times_have_only_their_own_rows():
    frame = pd.concat([PLAIN.assign(arm="a"), PLAIN.assign(arm="b", t=PLAIN.t / 2)])
    table = db.DrawTable(frame, by="arm", **NAMES)
    band = db.pointwise_band(table, 1.0)
    assert band.to_frame().time.tolist() == [0, 12, 24, 0, 6, 12]
    assert_array_equal(band.sel(arm="b").upper, [16, 4, 5, np.nan])
    assert "nan" not in repr(band)
    assert db.quantile(table, 1.0).to_frame().c.tolist() == [16, 4, 5] * 2
    assert table.to_xarray().dims == ("draw", "arm", "time")


def test_durations_are_hours():
    table = db.DrawTable(
        pl.from_pandas(PLAIN.assign(t=pd.to_timedelta(PLAIN.t * 60, "min"))), **NAMES
    )
    assert exposure.auc(table, end=pd.Timedelta("12h")).to_numpy().tolist() == [60, 120]
    assert db.pointwise_band(table).time_unit == "h"


@pytest.mark.parametrize("dtype", [np.int64, np.float32, np.uint8, bool])
def test_values_keep_their_type(dtype):
    values = (
        np.array([2**62 + 1, 3, 0, 5]) if dtype is np.int64 else np.array([7, 3, 0, 5])
    ).astype(dtype)
    frame = {"rep": [2, 1, 1, 2], "t": [1, 0, 1, 0], "c": values}
    array = db.from_long(frame, **NAMES)[0]
    assert (array.dtype, array.ravel().tolist()) == (values.dtype, values[[1, 2, 3, 0]].tolist())


def test_a_lazy_frame_computes_only_the_columns_that_are_used():
    lazy = (
        pl.from_pandas(PLAIN)
        .lazy()
        .with_columns(pl.lit("x").str.to_integer().alias("bad") + pl.col("t"))
    )
    assert db.DrawTable(lazy, **NAMES).to_numpy().shape == (2, 3)


def test_an_ordered_grid_is_read_in_place():
    rep, time = (it.ravel() for it in np.indices((20_000, 50)))
    frame = pd.DataFrame({"rep": rep, "t": time, "c": np.ones(rep.size)})
    tracemalloc.start()
    db.pointwise_band(db.DrawTable(frame, **NAMES))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(frame)


@pytest.mark.skipif(pd.__version__.startswith("2."), reason="pandas 2 does not copy on write")
def test_a_table_is_apart_from_later_changes_and_pickles():
    frame = BOLUS.assign(arm="<b>")
    table = db.DrawTable(frame, by="arm", **NAMES)
    frame.loc[0, "c"] = 1e6
    for each in (table, pickle.loads(pickle.dumps(table))):
        assert exposure.auc(each).to_frame("polars")["auc"].to_list() == [135, 270]
    assert "&lt;b&gt;" in table._repr_html_()


def test_the_error_allows_for_subjects_that_share_a_draw(rng):
    rep = np.repeat(np.arange(60), rng.integers(20, 40, 60))
    values = rng.normal(size=60)[rep] + rng.normal(size=len(rep))
    frame = pd.DataFrame({"rep": rep, "id": range(len(rep)), "c": values, "run": rep.astype(str)})
    clustered = db.target_probability(values, 0, groups=rep).se
    assert clustered > 2 * db.target_probability(values, 0, dependence="independent").se
    assert (
        db.target_probability(db.DrawTable(frame, value="c", draw="rep", subject="id"), 0).se
        == clustered
    )
    found = db.target_probability(db.DrawTable(frame, value="c", subject="id"), 0, groups="run")
    assert found.se == pytest.approx(clustered)
