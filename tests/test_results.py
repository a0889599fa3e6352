"""Results are immutable, readable and storable."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import drawband as db

CURVES = np.arange(160.0).reshape(40, 4) % 23
STORED = Path(__file__).parent / "data" / "stored"


def examples():
    return {
        "probability": db.target_probability(CURVES[:, 0], 5, 15, closed="left"),
        "grid": db.target_probability(CURVES, [[5], [10]]),
        "pointwise": db.pointwise_band(CURVES, [0.5, 0.9], center="median", times=[0, 1, 2, 4]),
        "scalar_band": db.pointwise_band(CURVES[:, 0], nan_policy="omit"),
        "simultaneous": db.simultaneous_band(CURVES, source="posterior", label="mean level"),
        "weighted": db.target_probability(CURVES, 5, weights=CURVES[:, 0]),
        "integrated": db.integrated_probability(CURVES[:, 0], 5, additive_sd=1),
        "ranked": db.simultaneous_band(CURVES, 0.8, method="rank", side="upper"),
        "prediction": db.prediction_band(CURVES.reshape(20, 2, 4)),
        "labelled": db.pointwise_band(
            xr.DataArray(CURVES, {"time": [0, 1, 2, 4]}, ("draw", "time"))
        ),
        "simulated": db.simulate_until(lambda rng, n: np.zeros(n), 1, half_width=0.1),
        "check": db.check_band(CURVES),
        "mixture": db.Mixture(
            [db.Normal([0, 1], sd=1), db.LogNormal(1, log_sd=2), db.Discrete([2, 1], [0.1, 0.9])],
            [0.2, 0.3, 0.5],
        ),
    }


@pytest.mark.parametrize("name", examples())
def test_results_cannot_be_changed_even_after_a_round_trip(name):
    made = examples()[name]
    for result in (made, pickle.loads(pickle.dumps(made)), copy.deepcopy(made)):
        assert result == made
        assert repr(result) == repr(made)
        with pytest.raises(AttributeError, match="cannot be changed"):
            result.lower = 0
        assert not any(np.ndim(it) and it.flags.writeable for it in _arrays(result))
    if hasattr(made, "to_dict"):
        assert json.loads(json.dumps(made.to_dict())).keys() == made.to_dict().keys()


def _arrays(result):
    return [it for name, it in vars(result).items() if name[0] != "_" and type(it) is np.ndarray]


def test_pickles_of_format_1_open_whole():
    stored = pickle.loads((STORED / "format-1.pickle").read_bytes())
    counter = stored.pop("counter").update(CURVES[20:])
    assert counter.result().within.tolist() == examples()["grid"].within.tolist()
    assert stored.pop("accumulator").update(CURVES[20:]).result() == db.pointwise_band(CURVES, 0.8)
    # These two had no degrees of freedom, so their intervals stay as they were.
    now, means = examples(), ("weighted", "integrated")
    for name in means:
        assert np.all(stored[name].df == np.inf)
        for field in ("estimate", "se", "ess", "n"):
            assert getattr(stored[name], field) == pytest.approx(getattr(now[name], field))
    # Format 1 did not have these, and they cannot be found without the draws.
    later = {"new_draw_coverage": None, "passes_below_zero": False}
    for name, made in now.items():
        if name in means:
            continue
        if isinstance(made, db.BandCheck):
            made = made._with(
                findings=tuple(it for it in made.findings if it.check != "below_zero")
            )
        assert stored[name] == (made._with(**later) if isinstance(made, db.Band) else made), name
    assert len(stored) == 13


def labelled_examples():
    """What `format-2-labelled.pickle` holds."""
    coords = {"time": ("time", [0.0, 1, 2, 4], {"units": "h"})}
    curves = xr.DataArray(CURVES, coords, ("draw", "time"), name="conc")
    return {
        "band": db.pointwise_band(curves, [0.5, 0.8]),
        "probability": db.target_probability(curves, xr.DataArray([5, 6], {"mic": [1, 2]})),
        "counter": db.TargetCounter(5).update(curves),
        "accumulator": db.BandAccumulator(0.8, n=80).update(curves),
    }, curves


def test_labelled_pickles_of_format_2_open_whole():
    stored = pickle.loads((STORED / "format-2-labelled.pickle").read_bytes())
    now, curves = labelled_examples()
    for name in ("band", "probability"):
        assert stored[name] == now[name]
    for name in ("counter", "accumulator"):
        assert stored[name].update(curves.T).result() == now[name].update(curves).result()
    assert stored["band"].lower.time.attrs == {"units": "h"}


def test_every_class_that_pickles_has_a_stored_sample():
    stored, bases = (
        b"".join(path.read_bytes() for path in STORED.glob("*.pickle")),
        {"Record", "Distribution", "Answer", "Result", "Named"},
    )
    assert {name for name in db._stored._CLASSES if name.encode() not in stored} == bases


def test_a_damaged_counter_is_refused():
    restore, (name, version, state) = db.TargetCounter(5).update(CURVES).__reduce__()
    shape, counts, trends, heads = state["counts"]
    for damaged in [
        ([3], counts, trends),
        (shape, counts[:-1], trends),
        (shape, counts, trends[:0]),
        (shape, counts, trends, heads[:-1]),
    ]:
        with pytest.raises(ValueError, match="not the state of a counter"):
            restore(name, version, state | {"counts": damaged})


def test_a_pickle_from_a_newer_release_is_refused():
    restore, (name, _, state) = examples()["grid"].__reduce__()
    with pytest.raises(ValueError, match="newer drawband"):
        restore(name, 99, state)


def test_results_do_not_share_memory_with_arguments():
    limits, times = np.array([5.0, 6, 7, 8]), np.arange(4.0)
    probability = db.target_probability(CURVES, limits)
    band = db.simultaneous_band(CURVES, center=limits, times=times)
    limits[0] = times[0] = -1
    assert (probability.lower[0], band.center[0], band.times[0]) == (5, 5, 0)


def test_reports():
    assert repr(examples()["grid"]).splitlines()[:3] == [
        "P(Y >= lower) from 40 draws",
        "  index  lower  estimate        SE  below  within  above",
        "    0,0      5     0.775  0.066026      9      31      0",
    ]
    assert "... 30 more rows" in repr(db.pointwise_band(CURVES, 0.5, axis=1))
    assert "credible band for mean level" in examples()["simultaneous"].interpretation
    assert "not cover the whole curve" in examples()["pointwise"].interpretation
    assert repr(db.TargetCounter(upper=3).update([1, 2])) == "TargetCounter(Y <= 3, 2 draws)"


def test_questions_to_a_band_with_several_levels():
    band = db.pointwise_band(np.arange(1, 101)[:, None] * [1, 2], [0.5, 0.9])
    assert band.contains([10, 100]).tolist() == [False, True]
    assert band.within([20, 0], 150).tolist() == [True, False]
    assert band.coverage([[50, 100], [10, 100], [0, np.nan]], nan_policy="omit").tolist() == [
        0.5,
        1,
    ]
