"""Labels are matched or refused, never paired by position, and results keep them."""

import pickle

import astropy.units as u
import numpy as np
import pandas as pd
import pint
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from astropy.table import MaskedColumn
from astropy.utils.masked import Masked
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import drawband as db
from drawband import exposure


def over(dim, labels, values):
    return xr.DataArray(values, {dim: labels}, dim)


def test_plain_weights_follow_the_axes_as_passed():
    x = xr.DataArray([[1, 0], [1, 0], [0, 0]], dims=("draw", "chain"))
    weights = np.array([1, 0, 1, 0, 0, 0])
    for given in (weights, weights.reshape(3, 2)):
        assert db.target_probability(x, 1, weights=given, dependence="independent").estimate == 1


def test_plain_arguments_of_methods_follow_the_axes_as_passed(rng):
    x = xr.DataArray(rng.normal(size=(50, 3, 3)), dims=("draw", "time", "regimen"))
    x += 10 * np.arange(9).reshape(3, 3)
    band, plain = db.pointwise_band(x, 1), db.pointwise_band(x.values, 1)
    assert band.lower.dims == ("regimen", "time")
    assert band.coverage(x.values) == band.coverage(x) == 1
    assert band.contains(x.values[0])
    assert band.within(upper=plain.upper)
    assert not band.within(upper=plain.upper.T)


@pytest.mark.parametrize("labelled", [False, True])
def test_a_bands_methods_match_labels(labelled):
    curves = np.array([[1.0, 10.0]] * 4)
    given = xr.DataArray(curves, {"time": [0, 1]}, ("draw", "time"))
    band = db.pointwise_band(given, 1) if labelled else db.pointwise_band(curves, 1, times=[0, 1])
    for make in (
        lambda values: over("time", [1, 0], values),
        lambda values: pd.Series(values, [1, 0]),
    ):
        assert not band.within(upper=make([5, 20]))
        assert band.within(upper=make([20, 5]))
        assert band.contains(make([10, 1]))
    assert band.coverage(given.isel(time=[1, 0]).T) == 1
    with pytest.raises(ValueError, match=r"upper's 'time' coordinate differs.*lacks 1"):
        band.within(upper=over("time", [0, 2], [5, 20]))


def test_labels_that_nothing_can_be_matched_with_are_refused():
    curves, limits = np.ones((4, 2)), over("time", [1, 0], [5, 20])
    for call in (
        lambda: db.pointwise_band(curves, 1).within(upper=limits),
        lambda: db.target_probability(curves, limits),
        lambda: db.quantile(curves, 0.5, weights=pd.Series([1, 2, 3, 4], [3, 2, 1, 0])),
        lambda: db.TargetCounter(limits).update(curves),
        lambda: db.exact_probability(db.Normal([1, 2], sd=1), limits),
        lambda: db.Mixture([db.Normal(0, sd=1)] * 2, pd.Series([0.3, 0.7], ["b", "a"])),
        lambda: db.cumulative_response([1, 2], [1, 2], pd.Series([1, 3], ["b", "a"])),
    ):
        with pytest.raises(ValueError, match=r"cannot be matched.*to_numpy"):
            call()
    assert db.quantile([1, 2, 3], 0.5, weights=pd.Series([0, 0, 1])) == 3
    with pytest.raises(ValueError, match="differ in their labels"):
        db.quantile([limits, limits[::-1]], 0.5)


def test_distributions_broadcast_by_name():
    means, mics = over("dose", [1, 2], [1.0, 2.0]), over("mic", [4, 8], [0.0, 3.0])
    grid = stats.norm.sf(mics.values[:, None], means.values, [1, 2])
    sds = over("dose", [2, 1], [2.0, 1.0])
    for law in (
        db.Normal(means, sd=sds),
        db.normal_predictive(means, posterior_variance=0, residual_variance=sds**2),
        stats.norm(means, sds),
        db.Mixture([db.Normal(means, sd=sds), db.Normal(means[::-1], sd=sds)], [0.5, 0.5]),
        pickle.loads(pickle.dumps(db.Normal(means, sd=sds))),
    ):
        found = db.exact_probability(law, mics)
        assert_allclose(found.sel(dose=[1, 2]).transpose("mic", "dose"), grid)
    atoms = db.Discrete(pd.Series({"a": 0, "b": 1}), pd.Series({"b": 0.9, "a": 0.1}))
    assert db.exact_probability(atoms, 1) == 0.9


def test_pandas_is_matched_by_its_labels():
    draws = pd.DataFrame({"auc": [300, 500], "cmax": [20, 30]})
    found = db.target_probability(draws, lower=pd.Series({"cmax": 25, "auc": 400}))
    assert found.estimate.tolist() == [0.5, 0.5]
    assert found.sel(column="cmax").lower == 25
    assert "cmax" in repr(found)
    weights = pd.Series([1, 0], [1, 0])
    assert db.quantile(draws, 0.5, weights=weights).tolist() == [500, 30]
    thresholds, shares = pd.Series({1: 400, 2: 800}), pd.Series({2: 1, 1: 3})
    assert db.cumulative_response([500, 500], thresholds, shares).estimate == 0.75
    assert db.cumulative_response([1, 1], [1, 2], shares).estimate == 0.75
    with pytest.raises(ValueError, match="lacks cmax"):
        db.target_probability(draws, pd.Series({"auc": 1, "tmax": 2}))


def test_streams_match_each_chunk_with_the_first(rng):
    coords = {"time": [0, 1, 4], "regimen": list("abc")}
    x = xr.DataArray(rng.normal(size=(40, 3, 3)), coords, ("draw", "time", "regimen"))
    later = x[20:].isel(time=[2, 0, 1], regimen=[1, 2, 0]).transpose("regimen", "draw", "time")
    limits = over("regimen", list("cba"), [1, 0, -1])
    for stream, whole in (
        (db.TargetCounter(limits), db.target_probability(x, limits)),
        (db.BandAccumulator(0.5, 40), db.pointwise_band(x, 0.5)),
    ):
        stream = pickle.loads(pickle.dumps(stream.update(x[:20])))
        with pytest.raises(ValueError, match="coordinate differs"):
            stream.update(later.assign_coords(time=[0, 1, 5]))
        assert stream.update(later).result() == whole
    with pytest.raises(ValueError, match="differ in their labels"):
        db.TargetCounter(0).update(x).merge(db.TargetCounter(0).update(later))
    subjects = [it.rename(draw="subject") for it in (x[20:], later)]
    first, second = db.population_curves(iter(subjects))
    assert_array_equal(first, second)


def test_time_is_found_by_name_or_by_elimination():
    ones = xr.DataArray(np.ones((3, 3)), {"TIME": [0, 1, 4]}, ("TIME", "draw"))
    for curves in (ones, ones.rename(TIME="hour")):
        assert exposure.auc(curves).to_series().to_dict() == {0: 4, 1: 4, 2: 4}
    doses = ones.rename(TIME="hour").expand_dims(dose=[1, 2, 3]).T
    with pytest.raises(ValueError, match=r"which dimension .* is time.*pass dim"):
        exposure.auc(doses)
    with pytest.raises(ValueError, match=r"which dimension .* is time"):
        db.curve_probability(doses, 0)
    assert exposure.auc(doses, dim="hour").dims == ("draw", "dose")


def test_a_prediction_band_of_one_draw_says_what_is_missing():
    subjects = xr.DataArray(np.ones((5, 3)), {"time": [0, 1, 4]}, ("subject", "time"))
    for call in (
        lambda: db.prediction_band(subjects),
        lambda: db.prediction_band(subjects.values, times=[0, 1, 4]),
    ):
        with pytest.raises(ValueError, match="the draw axis is missing"):
            call()


@pytest.mark.parametrize("keep", [1, 0.7])
@pytest.mark.parametrize("shuffle", [False, True])
def test_stacked_chains_are_put_back_in_order(shuffle, keep, rng):
    x = xr.DataArray(rng.normal([[-3], [3], [3], [3]], size=(4, 1000)), dims=("chain", "draw"))
    stacked = x.stack(sample=("draw", "chain"))
    picks = rng.permutation(4000)[: int(4000 * keep)]
    stacked = stacked[picks if shuffle else np.sort(picks)]
    with pytest.warns(db.MixingWarning):
        expected = db.target_probability(x, 0)
    for given in (stacked, stacked.reset_index("sample"), stacked.to_series()):
        with pytest.warns(db.MixingWarning):
            found = db.target_probability(given, 0)
        assert found.se > 0.2
        assert keep < 1 or found.to_dict() == expected.to_dict()


def test_places_in_stacked_draws_are_the_callers(rng):
    x = xr.DataArray(rng.normal(10, 1, (2, 500, 3)), dims=("chain", "draw", "time"))
    stacked = x.stack(sample=("draw", "chain")).T.copy()
    stacked[7] = 1000
    assert db.check_band(stacked).findings[-1].draws == (7,)
    stacked[7, 1] = np.nan
    with pytest.raises(ValueError, match=r"index \(7, 1\) \(draw=3, chain=1, time=1\)"):
        db.target_probability(stacked, 0)


def test_a_subclass_is_read_as_a_data_array():
    class Mine(xr.DataArray):
        __slots__ = ()

    assert db.quantile(Mine([[1, 2, 3], [4, 5, 6]], dims=("time", "draw")), 1).values.tolist() == [
        3,
        6,
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda values, dtype: pd.Series(values, dtype=dtype),
        lambda values, dtype: pd.array(values, dtype=dtype),
        lambda values, dtype: pd.DataFrame({"a": values}, dtype=dtype),
        lambda values, dtype: pl.from_pandas(pd.Series(values, dtype=dtype)),
        lambda values, dtype: pl.from_pandas(pd.DataFrame({"a": values}, dtype=dtype)),
        lambda values, dtype: pa.chunked_array([pa.array(pd.array(values, dtype=dtype))]),
        lambda values, dtype: pd.Series(values, dtype=dtype).convert_dtypes(
            dtype_backend="pyarrow"
        ),
        lambda values, dtype: Masked(*with_mask(values, dtype)),
        lambda values, dtype: MaskedColumn(
            with_mask(values, dtype)[0], mask=with_mask(values, dtype)[1]
        ),
    ],
)
def test_nullable_containers_keep_their_gaps_and_their_precision(make):
    omit = {"nan_policy": "omit"}
    found = db.target_probability(make([0.3, None, 0.4], "Float32"), upper=0.3, **omit)
    assert np.ravel([found.within, found.n_omitted]).tolist() == [1, 1]
    assert db.target_probability(make([True, None, False], "boolean"), **omit).estimate == 0.5
    assert db.quantile(make([2**53 + 1, 0], "Int64"), 1) == 2**53 + 1
    with pytest.raises(TypeError, match="exactly"):
        db.quantile(make([2**53 + 1, None], "Int64"), 1, **omit)
    with pytest.raises(ValueError, match="NaN or masked"):
        db.quantile(make([1, None], "Int64"), 1)


def with_mask(values, dtype):
    return np.array([it or 0 for it in values], dtype.lower().replace("boolean", "bool")), [
        it is None for it in values
    ]


def test_columns_of_different_types_each_keep_their_values():
    table = pd.DataFrame({"single": np.float32([0.3, 0.4]), "double": [0.3, 0.4]})
    assert db.target_probability(table, upper=0.3).within.tolist() == [1, 1]
    with pytest.raises(TypeError, match="exactly"):
        db.quantile(table.assign(single=[2**53 + 1, 0]), 1)


@pytest.mark.parametrize("unit", [pint.UnitRegistry()("mg/L"), u.mg / u.L], ids=["pint", "astropy"])
def test_units_are_refused(unit):
    draws = np.array([12.0, 15.0]) * unit
    for call in (
        lambda: db.target_probability(draws, 10_000, 20_000),
        lambda: db.target_probability([12, 15], 10 * unit),
        lambda: db.target_probability(list(draws), 10),
        lambda: db.quantile(xr.DataArray(draws, dims="draw"), 0.5),
        lambda: db.TargetCounter(10).update(draws),
        lambda: db.Normal(10 * unit, sd=1),
        lambda: db.pointwise_band([1, 2], 1).within(upper=10 * unit),
        lambda: exposure.auc([1, 2], draws),
    ):
        with pytest.raises(TypeError, match=r"has units.*bare numbers"):
            call()


def test_booleans_count_true_and_other_draws_need_a_limit():
    flags = [True, False, False, False]
    assert db.target_probability(flags).estimate == 0.25
    assert db.TargetCounter().update(np.array(flags)).result().estimate == 0.25
    assert db.curve_probability([[True, True], [True, False]]).estimate == 0.5
    for call in (
        db.target_probability,
        db.curve_probability,
        db.integrated_probability,
        db.TargetCounter().update,
    ):
        with pytest.raises(ValueError, match="no limit was given"):
            call(np.ones((4, 2)))


def test_durations_are_hours_and_say_so():
    times = pd.to_timedelta([0, 1, 24], "h")
    curves = xr.DataArray(np.ones((40, 3)), {"time": times}, ("draw", "time"))
    band = db.pointwise_band(curves)
    assert (band.times.tolist(), band.time_unit) == ([0, 1, 24], "h")
    assert band.lower.indexes["time"].equals(times)
    assert "24 h" in repr(band)
    ax = band.plot()
    assert (ax.get_xlabel(), ax.lines[0].get_xdata().tolist()) == ("Time (h)", [0, 1, 24])
    area = exposure.auc(curves, end=pd.Timedelta(12, "h"))
    assert (area[0], area.attrs) == (12, {"time_unit": "h"})
    with pytest.raises(TypeError, match="neither numbers nor durations"):
        exposure.auc(curves.assign_coords(time=pd.Timestamp("2027") + times))


def test_coordinates_names_and_attributes_are_kept(rng):
    moments = pd.date_range("2027-03-27", periods=3, tz="Europe/Paris")
    x = xr.DataArray(rng.normal(size=(40, 2, 2, 3)), dims=("draw", "arm", "site", "time"))
    x = x.assign_coords(arm=["a", "b"], site=[1, 2], time=moments).stack(group=("arm", "site"))
    x = x.rename("conc").assign_attrs(units="mg/L").transpose("draw", "group", "time")
    x.time.attrs["long_name"] = "clock"
    band = pickle.loads(pickle.dumps(db.pointwise_band(x, 1)))
    xr.testing.assert_identical(band.upper, x.max("draw", keep_attrs=True))
    xr.testing.assert_identical(db.quantile(x, 1), band.upper)
    assert db.target_probability(x, 0).estimate.attrs == {}
    assert band.to_frame().iloc[4][["arm", "site", "time"]].tolist() == ["a", 2, moments[1]]
    assert band.sel(arm="b", site=1, time=moments[2]).upper == band.upper[2, 2]
    assert band.coverage(x.isel(group=[3, 1, 0, 2], time=[2, 1, 0])) == 1


def test_dimensions_may_have_any_name(rng):
    x = xr.DataArray(rng.normal(size=(40, 2)), {"level": [5, 6]}, ("draw", "level"))
    band = db.pointwise_band(x, [0.5, 0.9])
    assert band.lower.dims == ("level_", "level")
    assert list(band.to_frame()) == ["level_", "level", "lower", "upper"]
    assert list(band[0].to_frame())[:2] == ["level_", "level"]
    band = db.pointwise_band(x.rename(level="dose"))
    assert "dose" in repr(band)
    assert "time" not in repr(band) + band.interpretation


def test_trees_and_datasets(rng):
    data = xr.Dataset({name: (("chain", "draw"), rng.normal(size=(2, 50))) for name in "ab"})
    tree = xr.DataTree.from_dict({"posterior": data, "prior": data})
    assert db.quantile(tree["posterior"], 1).b == data.b.max()
    found = db.target_probability(data, {"a": -9, "b": 0}, dependence="independent")
    assert (found["a"].estimate, found["b"].within) == (1, (data.b >= 0).sum())
    with pytest.raises(TypeError, match=r"groups \['posterior', 'prior'\]"):
        db.quantile(tree, 1)
    with pytest.raises(ValueError, match="in variable 'c': 1 value is NaN"):
        db.quantile(data.assign(c=("draw", [np.nan, *range(49)])), 1)


@pytest.mark.parametrize(
    "make",
    [
        db.pointwise_band,
        db.simultaneous_band,
        lambda x, *more, **options: db.simultaneous_band(x, *more, method="erl", **options),
    ],
)
def test_a_time_at_which_every_draw_is_missing_costs_no_curve(make, rng):
    ratios = rng.lognormal(size=(40, 3))
    ratios[:, 0] = np.nan
    band = make(ratios, 0.9, center=[np.nan, 1, 1], nan_policy="omit")
    rest = make(ratios[:, 1:], 0.9, center=1)
    assert_array_equal([band.lower, band.upper], np.c_[[np.nan] * 2, [rest.lower, rest.upper]])
    assert band.coverage(ratios) == rest.coverage(ratios[:, 1:])
    assert band.within(upper=rest.upper.max())
    found = db.curve_probability(ratios, 0.5, nan_policy="omit")
    assert found == db.curve_probability(ratios[:, 1:], 0.5)


def test_a_scipy_distribution_that_contradicts_itself_is_refused():
    with pytest.raises(ValueError, match="contradict"):
        db.exact_probability(stats.norminvgauss(1, 0), upper=50)
    assert db.exact_probability(stats.norminvgauss(1, 0), upper=0) == pytest.approx(0.5)

    class Narrow(stats.rv_continuous):
        def _pdf(self, x):
            return stats.norm.pdf(x)

    with pytest.raises(ValueError, match="contradict"):
        db.exact_probability(Narrow()(), upper=1e4)
