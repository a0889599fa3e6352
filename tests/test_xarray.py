"""Named dimensions in, labelled results out, and the ArviZ backend."""

import pickle

import arviz_base
import arviz_stats
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from strategies import autoregressive

import drawband as db

TIMES = [0.0, 1, 2, 4, 8]


@pytest.fixture
def plain(rng):
    return np.exp(rng.normal(size=(4, 200, 3, 5)) / 3)


@pytest.fixture(params=["numpy", "dask"])
def labelled(plain, request):
    coords = {"regimen": list("abc"), "time": TIMES, "mg": ("regimen", [1, 2, 3])}
    array = xr.DataArray(plain, coords, ("chain", "draw", "regimen", "time"))
    array = array.transpose("time", "draw", "regimen", "chain")
    return array.chunk({"draw": 70, "time": 3}) if request.param == "dask" else array


def test_chains_are_recognised_and_limits_broadcast_by_name(plain, labelled):
    mics = xr.DataArray([0.8, 1.2], {"mic": [1, 2]}, "mic")
    found = db.target_probability(labelled.isel(time=1), lower=mics)
    expected = db.target_probability(plain[..., 1], [[0.8], [1.2]], chain_axis=0, axis=1)
    assert (found.se.dims, found.se_method) == (("mic", "regimen"), "mcmc")
    assert_array_equal(found.se, expected.se)
    assert found.interval()[0].sel(mic=2, regimen="b") == expected.interval()[0][1, 1]
    assert found.estimate.mg.values.tolist() == [1, 2, 3]
    assert found.to_frame().iloc[4][["mic", "regimen", "within"]].tolist() == [
        2,
        "b",
        expected.within[1, 1],
    ]
    assert pickle.loads(pickle.dumps(found)) == found
    assert found.to_dict()["within"] == expected.within.tolist()
    assert repr(found).splitlines()[3].split()[:3] == ["1", "b", "0.8"]


@pytest.mark.parametrize("make", [db.pointwise_band, db.simultaneous_band])
def test_bands_take_their_times_from_the_coordinate(make, plain, labelled):
    center = labelled.mean(("chain", "draw")).compute()
    found = make(labelled, [0.5, 0.9], center=center)
    expected = make(plain, [0.5, 0.9], axis=(0, 1), center=center.values.T, times=TIMES)
    assert (found.upper.dims, found.times.tolist()) == (("level", "regimen", "time"), TIMES)
    assert_allclose(found.upper.sel(level=0.9), expected.upper[1], rtol=1e-13)
    assert_array_equal(found.coverage(labelled), expected.coverage(plain, axis=(0, 1)))
    assert list(found.to_frame()) == ["level", "regimen", "time", "center", "lower", "upper"]
    assert repr(found).splitlines()[2].split()[:2] == ["a", "0"]


def test_the_other_functions(plain, labelled):
    chains, weights = (
        {"chain_axis": 0, "axis": 1},
        labelled.isel(time=0, regimen=0, drop=True).compute(),
    )
    for found, dims, expected in [
        (
            db.quantile(labelled, [0.1], weights=weights),
            "quantile time regimen",
            db.quantile(plain, [0.1], axis=(0, 1), weights=plain[..., 0, 0]).mT,
        ),
        (
            db.quantile(labelled, 0.5, dim="time"),
            "draw regimen chain",
            db.quantile(plain, 0.5, axis=3).transpose(1, 2, 0),
        ),
        (db.quantile_se(labelled, 0.5), "time regimen", db.quantile_se(plain, 0.5, **chains).T),
        (
            db.max_deviation(labelled, 1, 2),
            "chain draw",
            db.max_deviation(plain, 1, 2, axis=(0, 1)),
        ),
        (
            db.curve_probability(labelled, 0.6).se,
            "regimen",
            db.curve_probability(plain, 0.6, **chains).se,
        ),
        (
            db.integrated_probability(labelled, 1, log_sd=weights).se,
            "time regimen",
            db.integrated_probability(plain, 1, log_sd=plain[..., 0, 0], **chains).se.T,
        ),
        (
            db.cumulative_response(labelled, [1], [1]).se,
            "time regimen",
            db.cumulative_response(plain, [1], [1], **chains).se.T,
        ),
        (
            db.exposure.auc(labelled),
            "draw regimen chain",
            db.exposure.auc(plain, TIMES).transpose(1, 2, 0),
        ),
        (
            db.exposure.at(labelled, time=[3]),
            "draw regimen chain time",
            db.exposure.at(plain, TIMES, [3]).transpose(1, 2, 0, 3),
        ),
        (
            db.population_curves(labelled.rename(regimen="subject")),
            "chain draw time",
            db.population_curves(plain, axis=(0, 1), subject_axis=2),
        ),
        (
            db.prediction_band(labelled, subject_axis="regimen").upper,
            "time",
            db.prediction_band(plain, axis=(0, 1), subject_axis=2).upper,
        ),
    ]:
        assert found.dims == tuple(dims.split())
        assert_array_equal(found, expected)
    assert db.check_band(labelled.isel(regimen=0)).n == 800


def test_what_is_ambiguous_is_an_error(plain, labelled):
    shifted = xr.DataArray(np.ones(5), {"time": [0, 1, 2, 3, 4]}, "time")
    for message, call in {
        "pass dim": lambda: db.quantile(labelled.rename(chain="a", draw="b"), 0.5),
        "no dimension 'rep'": lambda: db.quantile(labelled, 0.5, dim="rep"),
        "time": lambda: db.target_probability(labelled, shifted),
        "coordinate differs": lambda: db.pointwise_band(labelled.isel(regimen=0)).contains(shifted),
        "cannot vary over 'draw'": lambda: db.target_probability(labelled, labelled),
        "for other arrays pass axis": lambda: db.quantile(plain, 0.5, dim="draw"),
    }.items():
        with pytest.raises((ValueError, TypeError), match=message):
            call()


@pytest.mark.parametrize("draws", [500, 502, 9])
def test_the_arviz_backend_gives_arvizs_own_answers(draws, rng):
    slow = autoregressive(rng, 0.999, (3, 4, draws)).transpose(1, 2, 0)
    variables = {"a": autoregressive(rng, 0.7, (4, draws)), "b": slow, "c": np.ones((4, draws))}
    variables["d"] = rng.poisson(2, (4, draws, 2))
    data = arviz_base.from_dict({"posterior": variables})

    def answers():
        with np.errstate(all="ignore"):
            return [
                arviz_stats.eti(data, prob=0.9).dataset,
                arviz_stats.ess(data, method="tail", prob=(0.05, 0.95)).dataset,
                arviz_stats.ess(data, method="tail").dataset,
                arviz_stats.ess(data, method="quantile", prob=0.3).dataset,
                arviz_stats.summary(data, round_to="none").to_xarray(),
            ]

    expected = answers()
    with arviz_base.rc_context({"stats.module": db.arviz.backend}):
        for ours, theirs in zip(answers(), expected, strict=True):
            xr.testing.assert_allclose(ours, theirs, rtol=1e-10)
