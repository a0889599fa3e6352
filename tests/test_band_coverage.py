"""What bands say of a new draw, and the bands that keep a promise about one or about the mean."""

import runpy
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db

STUDY = runpy.run_path(Path(__file__).parent.parent / "benches" / "band_calibration.py")
pytestmark = pytest.mark.filterwarnings("ignore::drawband.FewDrawsWarning")
conformal = partial(db.simultaneous_band, method="conformal")
few = settings(max_examples=settings().max_examples // 5)


@pytest.mark.parametrize("curves", ["Smooth, 40 x 48", "Heavy tails, 150 x 20", "Counts, 100 x 12"])
@pytest.mark.parametrize(
    "band", ["Pointwise", "HDI", "Maximum deviation", "Median and MAD", "Conformal", "Rank"]
)
def test_a_band_reports_how_often_it_holds_a_new_draw(band, curves):
    held, reported = STUDY["new_curves"](STUDY["BANDS"][band], *STUDY["CURVES"][curves], 200, 5)
    assert reported == pytest.approx(held, abs=0.02)
    assert band != "Conformal" or held >= 0.95


@pytest.mark.parametrize(
    "options",
    [
        {"method": "erl"},
        {"log": True, "side": "upper"},
        {"side": "lower", "method": "rank"},
        {"center": STUDY["smooth"](np.random.default_rng(0), 9999).mean(axis=0)},
        {"center": 5, "scale": 1},
        {"bounds": (None, 9.5)},
    ],
    ids=lambda options: ",".join(options),
)
def test_every_option_is_allowed_for(options):
    make = partial(db.simultaneous_band, **options)
    held, reported = STUDY["new_curves"](make, 60, STUDY["smooth"], 300, 6)
    assert reported == pytest.approx(held, abs=0.02)


def test_weights_and_clusters_are_allowed_for():
    for held, reported in (
        STUDY["weighted"](db.pointwise_band, 1.5, 150, 7),
        STUDY["weighted"](db.simultaneous_band, 1.5, 150, 7),
        STUDY["predicted"](10, 3, 300, 7),
    ):
        assert held < 0.93
        assert reported == pytest.approx(held, abs=0.02)


@few
@given(st.integers(8, 40), st.integers(1, 4), st.integers(0, 2**32))
def test_it_is_the_share_of_curves_inside_the_band_made_without_them(n, times, seed):
    x = np.random.default_rng(seed).lognormal(size=(n, times))
    band, rest = db.simultaneous_band(x, 0.8), [np.delete(x, row, 0) for row in range(n)]
    without = [
        np.max(abs(own - it.mean(0)) / it.std(0, ddof=1)) for own, it in zip(x, rest, strict=True)
    ]
    assert band.new_draw_coverage == pytest.approx(np.mean(np.less(without, band.critical_value)))


def test_a_pointwise_band_has_it_by_time():
    x = np.c_[np.arange(99), np.zeros(99), np.arange(99) > 1, np.full(99, np.nan)]
    band = db.pointwise_band(x, [0.9, 0.5], nan_policy="omit")
    assert_allclose(band.new_draw_coverage, [[0.9, 1, 0.97, np.nan], [0.5, 1, 0.97, np.nan]])
    assert "about 90% to 100%, 50% to 100% of new draws at each time" in repr(band)
    labelled = xr.DataArray(x[:, :1], dims=("draw", "time"))
    assert db.pointwise_band(labelled, [0.9, 0.5]).new_draw_coverage.dims == ("level", "time")
    streamed = db.BandAccumulator([0.9, 0.5], 99).update(x[:50, :3]).update(x[50:, :3]).result()
    assert_array_equal(streamed.new_draw_coverage, band.new_draw_coverage[:, :3])


def test_a_band_well_under_its_level_warns_with_the_remedy(rng):
    with pytest.warns(db.FewDrawsWarning, match=r'only about \d+\.\d% .* or method="conformal"'):
        db.simultaneous_band(rng.normal(size=(40, 2000)))
    with pytest.warns(db.FewDrawsWarning, match=r"only about 92\.7% of the time; use more draws$"):
        db.pointwise_band(np.arange(40))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        db.simultaneous_band(rng.normal(size=(2000, 40)))
        conformal(rng.normal(size=(40, 2000)))


def multiple(deviations, share):
    n = len(deviations)
    c = np.sort(deviations)[int(np.ceil(round((n + 1) * share, 9))) - 1]
    s = ((n + 1) * n * c**2 / (n - 1) + 1) / n
    return np.sqrt(s * (n**2 - 1) / (n * (n - s)))


@few
@given(st.integers(19, 200), st.integers(1, 9), st.booleans(), st.integers(0, 2**32))
def test_the_conformal_band_follows_its_definition(n, times, log, seed):
    x = np.random.default_rng(seed).lognormal(size=(n, times))
    y, band = np.log(x) if log else x, conformal(x, log=log)
    z = (y - y.mean(0)) / y.std(0, ddof=1)
    if n >= 39:
        below, above = multiple(np.max(-z, 1), 0.975), multiple(np.max(z, 1), 0.975)
    else:
        below = above = multiple(np.max(abs(z), 1), 0.95)
    limits = y.mean(0) + np.array([[-below], [above]]) * y.std(0, ddof=1)
    assert_allclose(
        [band.lower, band.upper], np.exp(limits) if log else limits, rtol=1e-7, atol=1e-9
    )
    assert band.multiples == pytest.approx((below, above))


def test_the_conformal_band_balances_skewed_tails(rng):
    draw = partial(STUDY["smooth"], rng, spread=3)
    band, fresh = conformal(draw(4000)), draw(20_000)
    misses = np.any(fresh < band.lower, 1).mean(), np.any(fresh > band.upper, 1).mean()
    assert misses == pytest.approx((0.025, 0.025), abs=0.01)


def test_what_a_conformal_band_cannot_promise_is_refused(rng):
    x = rng.normal(size=(50, 3))
    for message, call in {
        "at least 19 draws, not 18": lambda: conformal(x[:18]),
        "cannot take weights": lambda: conformal(x, weights=np.ones(50)),
        "only with the default center and scale": lambda: conformal(x, center="median"),
        "would be infinite": lambda: conformal(np.eye(50)),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
    assert conformal(x, center=0, scale=1).upper[0] == x.max()


def test_a_band_that_passes_below_zero_says_so(rng):
    x = rng.lognormal(size=(2000, 1)) * np.ones(5)
    band = db.simultaneous_band(x)
    assert "passes below zero where no draw does; pass log=True" in repr(band)
    assert "log=True" in {it.check: it for it in db.check_band(x).findings}["below_zero"].message
    cut = db.simultaneous_band(x, bounds=(0, None))
    assert_array_equal([cut.lower, cut.upper], [np.zeros(5), band.upper])
    assert cut.new_draw_coverage == band.new_draw_coverage
    for other in (cut, db.simultaneous_band(x, log=True), db.simultaneous_band(x - 0.5)):
        assert "zero" not in repr(other)
    assert db.simultaneous_band(x, side="lower", bounds=(0, 99)).upper[0] == 99
    with pytest.raises(ValueError, match="a lower and then a higher"):
        db.simultaneous_band(x, bounds=(1, 0))


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("simultaneous", [False, True])
def test_the_bootstrap_band_follows_its_definition(simultaneous, log, rng):
    x = np.c_[np.zeros(15), STUDY["smooth"](rng, 15, times=35, spread=2)]
    band = db.bootstrap_band(x, 0.9, simultaneous=simultaneous, log=log, n_resamples=40_000, rng=1)
    y = x[:, 1:]
    resamples, mean, se = (
        y[rng.integers(15, size=(20_000, 15))],
        y.mean(0),
        y.std(0, ddof=1) / 15**0.5,
    )
    means, errors = resamples.mean(1), resamples.std(1, ddof=1) / 15**0.5
    t = abs(np.log(means / mean) * means if log else means - mean) / errors
    reach = np.array([[-1], [1]]) * np.quantile(t.max(1) if simultaneous else t, 0.9, axis=0) * se
    found = np.array([band.lower, band.upper])[:, 1:]
    assert_allclose(np.log(found / mean) * mean if log else found - mean, reach, rtol=0.04)
    assert (band.lower[0], band.upper[0], band.n) == (0, 0, 15)


@pytest.mark.parametrize(("curves", "n"), [("Smooth", 12), ("Noisy", 30), ("Differences", 30)])
def test_the_bootstrap_band_holds_the_true_mean(curves, n):
    make = lambda x, rng: db.bootstrap_band(x, n_resamples=399, rng=rng)  # noqa: E731
    assert 0.925 <= STUDY["true_mean_held"](make, n, STUDY["SUBJECTS"][curves], 600, 8) <= 0.98


def test_the_bootstrap_band_reads_subjects_and_refuses_what_it_cannot_band(rng, threads):
    x = STUDY["smooth"](rng, 200, times=70)
    band = db.bootstrap_band(x, rng=3)
    assert (band.log, db.bootstrap_band(x - 5).log) == (True, False)
    threads(1)
    assert_array_equal(
        db.bootstrap_band(xr.DataArray(x.T, dims=("time", "Subject")), rng=3).upper, band.upper
    )
    for message, call in {
        "from 3": lambda: db.bootstrap_band(x[:2]),
        "negative": lambda: db.bootstrap_band(x - 5, log=True),
        "too few for that level": lambda: db.bootstrap_band(x, n_resamples=10),
        "too few subjects differ at index 1": lambda: db.bootstrap_band(
            np.c_[x[:12, 0], np.eye(12)[0]]
        ),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("make", [db.pointwise_band, db.simultaneous_band])
@pytest.mark.parametrize("dtype", ["f8", "f4", "i8", ">f8", "i2"])
def test_the_shortcut_for_small_arrays_changes_nothing(make, dtype, rng):
    for x in (rng.poisson(9, (200, 5)).astype(dtype), rng.poisson(9, 200).astype(dtype)):
        assert make(x, 0.9) == make(x, 0.9, axis=0)
