"""Each check fires on a planted fault and stays quiet on clean data."""

import numpy as np
import pytest
import xarray as xr
from strategies import autoregressive

import drawband as db

TIMES = np.linspace(0, 24, 97)


def model(z, times=TIMES, spread=0.2):
    ke, ka, scale = np.moveaxis(np.array([0.09, 1.2, 10]) * np.exp(spread * z), -1, 0)[..., None]
    return scale * (np.exp(-ke * times) - np.exp(-ka * times))


def findings(curves, **options):
    return {it.check: it for it in db.check_band(curves, **{"times": TIMES} | options).findings}


@pytest.mark.parametrize("spread", [0.05, 0.2, 0.4])
@pytest.mark.parametrize("draws", [1000, 4000])
def test_clean_curves_are_quiet(spread, draws, rng):
    for _ in range(10):
        curves = model(rng.normal(size=(draws, 3)), spread=spread)
        negative = db.simultaneous_band(curves).lower.min() < 0 <= curves.min()
        assert list(findings(curves)) == ["below_zero"] * bool(negative)


def test_the_reference_curves_are_quiet(theoph):
    assert db.check_band(theoph.curves, times=theoph.times).findings == ()


def test_too_few_draws(rng):
    found = findings(model(rng.normal(size=(100, 3))))
    assert "Use at least 400" in found["few_draws"].message


def test_correlated_draws_make_the_limits_and_the_critical_value_unsure(rng):
    found = findings(model(autoregressive(rng, 0.995, (3, 1000)).T))
    assert {"limit_error", "critical_value_error"} <= found.keys()
    assert len(found["limit_error"].times) > 48


def test_a_coarse_grid(rng):
    times = np.array([0, 2, 8, 12, 24.0])
    found = findings(model(rng.normal(size=(2000, 3)), times), times=times)
    assert found["coarse_grid"].times == (2,)


def test_a_width_spike(rng):
    curves = model(rng.normal(size=(2000, 3)))
    curves[:, 40] += rng.normal(0, 3, 2000)
    assert findings(curves)["width_spike"].times == (10,)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_extreme_draws(unit, rng):
    curves = model(rng.normal(size=(2000, 3))) * unit
    curves[5] *= 20
    curves[77, 20] *= 1000
    found = findings(curves)["extreme_draws"]
    assert (found.draws, found.times) == ((77, 5), (5,))


def test_subject_noise(rng):
    def check(count):
        subjects = model(0.3 * rng.normal(size=(500, 1, 3)) + rng.normal(size=(500, count, 3)))
        return db.check_band(db.population_curves(subjects), subjects=subjects)

    few = check(10)
    assert few.measures["subject_noise"] == pytest.approx(1 - np.sqrt(0.09 / 0.19), abs=0.06)
    assert "only 10 subjects" in repr(few.findings[-1])
    assert check(200).ok


def test_curves_that_sit_on_a_floor(rng):
    curves = rng.lognormal(0, 1, (2000, 1)) * np.exp(-np.linspace(0, 4.63, 12))
    curves = np.maximum(curves, 0.1)
    assert np.mean(curves[:, -1] == 0.1) > 0.98
    assert db.check_band(curves).n == 2000


def test_subjects_of_chains(rng):
    dims = ("chain", "draw", "subject", "time")
    subjects = xr.DataArray(model(rng.normal(size=(2, 200, 8, 3))), {"time": TIMES}, dims)
    curves = db.population_curves(subjects)
    expected = db.check_band(curves.values, axis=(0, 1), subjects=subjects.values, times=TIMES)
    assert expected.findings[-1].check == "subject_noise"
    assert db.check_band(curves, subjects=subjects.T) == expected
    assert db.check_band(
        curves.chunk(), subjects=subjects.chunk(draw=50)
    ).measures == pytest.approx(expected.measures)


def test_curves_that_are_another_summary_of_the_subjects(rng):
    subjects = model(0.3 * rng.normal(size=(500, 1, 3)) + rng.normal(size=(500, 200, 3)))
    curves = db.population_curves(subjects, 0.95)
    assert "do not match" in findings(curves, subjects=subjects)["subject_mismatch"].message
    assert "subject_mismatch" not in findings(curves, subjects=subjects, summary=0.95)
