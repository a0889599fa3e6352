"""Joint targets, comparisons and attainment studies agree with their definitions in plain NumPy."""

import pickle
import warnings
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_equal
from scipy import optimize, signal, stats

import drawband as db

SEEDS, ROWS = st.integers(0, 2**32), st.sampled_from([1, 2, 63, 64, 65, 200, 1000, 4200])
INDEPENDENT = {"dependence": "independent", "axis": 0}


def values(rng, shape, gaps=False):
    """Few distinct values, in any type and layout, with gaps in a short stretch if asked."""
    found = rng.integers(0, 10, shape).astype(rng.choice(["f8", "f4"] + ["i8", "u1"] * (not gaps)))
    if gaps:
        stretch = found[1:][rng.integers(shape[0]) :][:70]
        stretch[rng.random(stretch.shape) < 0.2] = np.nan
    return np.asarray(found, order=rng.choice(["C", "F"]))


def chains(rng, shape, memory=0.9):
    """Chains x draws x anything, of standard normal values."""
    noise = rng.normal(size=shape) * np.sqrt(1 - memory**2)
    noise[:, 0] = rng.normal(size=noise[:, 0].shape)
    return signal.lfilter([1], [1, -memory], noise, axis=1)


def designs(rng):
    """Draws x 3 regimens that share most of their noise, with the arguments that describe them."""
    x = chains(rng, (4, 600, 1)) + 0.3 * rng.normal(size=(4, 600, 3)) + [0, 0.1, 0.4]
    flat, parents = x.reshape(-1, 3), rng.integers(0, 300, 2400)
    yield rng.permutation(flat), {}
    yield flat, {}
    yield x, {"chain_axis": 0, "axis": 1}
    yield x, {"chain_axis": 0, "axis": 1, "dependence": "geyer"}
    yield rng.permutation(flat), {"weights": rng.lognormal(0, 0.5, 2400)}
    yield flat[::8][parents], {"groups": parents}


@given(SEEDS, ROWS, st.booleans())
def test_joint_counts(seed, rows, gaps):
    rng = np.random.default_rng(seed)
    a, b, c = values(rng, (rows, 3), gaps), values(rng, (rows,), gaps), values(rng, (rows, 2, 1))
    lower = rng.integers(0, 5, (4, 1, 1))
    criteria = {"a": (a, lower, 8), "b": (b, 1, 9, "neither"), "c": c > 0}
    found = db.joint_probability(criteria, nan_policy="omit", **INDEPENDENT)
    a, b, c = a[:, None, None], b[:, None, None, None], c[:, None]
    valid = np.broadcast_to(~np.isnan(a) & ~np.isnan(b), (rows, 4, 2, 3))
    below = valid & ((a < lower) | (b <= 1) | (c == 0))
    above = valid & ~below & ((a > 8) | (b >= 9))
    n, within = valid.sum(0), (valid & ~below & ~above).sum(0)
    assert_equal(
        [found.below, found.within, found.above, found.n], [below.sum(0), within, above.sum(0), n]
    )
    assert_allclose(found.se, np.sqrt(within / n * (1 - within / n) / n))
    own = np.broadcast_to((a >= lower) & (a <= 8), valid.shape).sum(0)
    assert_equal(found.parts["a"].within, own)
    assert found[1, :, 2].parts["a"].lower.ravel()[0] == lower[1].item()


def test_a_joint_target_has_the_error_of_its_indicator_and_its_parts_their_own(rng):
    for x, design in designs(rng):
        a, b = x[..., 0], x[..., 1]
        found = db.joint_probability({"a": (a, -1, 1), "b": (b, None, 0.5)}, **design)
        expected = db.target_probability((abs(a) <= 1) & (b <= 0.5), **design)
        assert (found.estimate, found.se, found.df) == (expected.estimate, expected.se, expected.df)
        assert found.parts["a"] == db.target_probability(a, -1, 1, label="a", **design)


def test_a_joint_target_that_no_draw_meets_takes_the_memory_of_its_parts(rng):
    x = chains(rng, (1, 20_000), 0.98)[0]
    found = db.joint_probability({"a": (x, 0.1, None), "b": (x, None, 0)})
    assert found.estimate == 0
    assert found.interval()[1] > 20 * db.target_probability([False] * 20_000).interval()[1]


def test_sorted_draws_are_not_taken_for_a_chain(rng):
    x = np.sort(rng.normal(size=2000))
    assert db.joint_probability({"a": (x, -1, None), "b": (x, None, 1)}).ess == 2000
    assert db.compare_probabilities(x[:, None] + [0, 0.2], 0, along=1).ess.tolist() == [2000] * 2
    assert db.cumulative_response(x[:, None] + [0, 1], 0, [1, 1], along=1).ess == 2000


@pytest.fixture
def cube(rng):
    coords = {"chain": [0, 1], "draw": np.arange(300), "dose": [500, 750, 1000]}
    return xr.DataArray(rng.normal(size=(2, 300, 3)), coords, tuple(coords), name="x")


def test_joint_criteria_are_matched_by_their_labels(cube, rng):
    other = (cube + rng.normal(size=cube.shape)).rename("y")
    mic = xr.DataArray([-1, 0], {"mic": [1, 2]})

    def joint(a, b):
        return db.joint_probability({"a": (a, mic, None), "b": (b, None, 1)})

    found = joint(cube, other)
    expected = ((cube >= mic) & (other <= 1)).mean(["chain", "draw"]).T
    xr.testing.assert_allclose(found.estimate, expected)
    shuffled = other.isel(draw=rng.permutation(300), dose=[2, 0, 1]).T
    assert joint(cube, shuffled) == joint(cube.chunk(draw=77), shuffled.chunk(dose=2)) == found
    stacked = [it.stack(sample=["draw", "chain"]) for it in (cube, other)]
    assert joint(stacked[0], stacked[1][:, ::-1]) == found
    assert joint(cube.to_dataset(), other.to_dataset(name="x"))["x"] == found
    one = found.sel(mic=2, dose=750)
    assert (one.parts["a"].estimate, one.fails_most) == ((cube[..., 1] >= 0).mean(), "a")
    assert found.fails_most.dims == ("mic", "dose")
    assert {"mic", "dose", "P(a)", "P(b)"} < set(found.to_frame().columns)
    assert pickle.loads(pickle.dumps(found)) == found
    fewer = joint(other.isel(dose=0, drop=True), cube)
    assert fewer.parts["a"].estimate.std("dose").max() < 1e-12


def test_joint_criteria_from_pandas_are_matched_by_their_index():
    table = pd.DataFrame({"auc": [450, 700, 500, 300], "trough": [25, 10, 12, 30]})
    criteria = {"auc": (table.auc, 400, 600), "trough": (table.trough[::-1], None, 20)}
    assert db.joint_probability(criteria).estimate == 0.25


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda it: (it.isel(draw=slice(299)), 0, 1), "criterion 'b'.*'draw'"),
        (lambda it: (it.assign_coords(draw=it.draw + 1), 0, 1), "criterion 'b'.*lacks 0"),
        (lambda it: (it.isel(chain=0), 0, 1), "do not line up: it lacks 'chain'"),
        (lambda it: (it.values[:, 1:], 0, 1), "do not line up"),
        (lambda it: (it[..., ::-1], [0, 1, 2], None), "limits need labels"),
        (lambda it: (it, None, None), "in criterion 'b': no limit"),
        (lambda it: (it, 2, 1), "in criterion 'b'"),
        (lambda it: (it.where(it.draw != 7), 0, 1), r"in criterion 'b'.*NaN.*draw=7"),
    ],
)
def test_criteria_that_do_not_fit_are_named(cube, change, message):
    with pytest.raises(ValueError, match=message):
        db.joint_probability({"a": (cube, 0, 1), "b": change(cube)})


def test_plain_criteria_that_do_not_fit():
    with pytest.raises(ValueError, match="draws do not line up"):
        db.joint_probability({"a": ([1, 2, 3], 0, 1), "b": ([1, 2], 0, 1)})
    with pytest.raises(ValueError, match="do not broadcast"):
        db.joint_probability({"a": (np.ones((5, 2)), 0, 1), "b": (np.ones((5, 3)), 0, 1)})
    with pytest.raises(TypeError, match=r"\(draws, lower, upper\)"):
        db.joint_probability({"a": ([1, 2], 0)})
    with pytest.raises(ValueError, match="no criterion"):
        db.joint_probability({})


@given(SEEDS, ROWS, st.booleans(), st.sampled_from([1, 2]), st.sampled_from(["best", 0, -1]))
def test_comparisons(seed, rows, gaps, along, reference):
    rng = np.random.default_rng(seed)
    x, lower = values(rng, (rows, 3, 5), gaps), rng.integers(0, 5, (2, 3, 5))
    found = db.compare_probabilities(
        x, lower, along=along, reference=reference, nan_policy="omit", **INDEPENDENT
    )
    inside = np.where(np.isnan(x[:, None]), np.nan, x[:, None] >= lower)
    best = np.nanmean(inside, 0).argmax(along, keepdims=True)

    def less(position):
        return inside - np.take_along_axis(inside, position[None], along + 1)

    pairs = less(best if reference == "best" else np.full_like(best, reference))
    assert_equal(found.best, best.squeeze(along))
    assert_allclose(found.difference, np.nanmean(pairs, 0), atol=1e-15)
    assert_allclose(found.se, np.nanstd(pairs, 0) / np.sqrt((~np.isnan(pairs)).sum(0)), atol=1e-15)
    critical = stats.norm.isf(0.05 / (x.shape[along] - 1))
    behind, disagreements = -np.nansum(less(best), 0), np.nansum(abs(less(best)), 0)
    assert_equal(found.tied, behind <= critical * np.sqrt(disagreements))


@pytest.mark.parametrize(("gains", "losses"), [(0, 0), (3, 0), (1, 7), (20, 30), (50, 0)])
def test_the_interval_inverts_the_score_test(gains, losses):
    x = np.zeros((50, 2), bool)
    x[:gains, 1], x[gains : gains + losses, 0] = True, True
    found = db.compare_probabilities(x, along=1, reference=0, **INDEPENDENT)

    def score(truth):
        def misfit(q):
            chances = [q + truth, q, 1 - 2 * q - truth]
            return -np.dot([gains, losses, 50 - gains - losses], np.log(chances))

        limits = (max(0, -truth), (1 - truth) / 2)
        q = optimize.minimize_scalar(misfit, bounds=limits, options={"xatol": 1e-12}).x
        return (gains - losses - 50 * truth) / np.sqrt(50 * (2 * q + truth * (1 - truth)))

    low, high = found[1].interval(0.9)
    assert score(low) == pytest.approx(1.644854, 1e-5)
    assert high == 1 if gains == 50 else score(high) == pytest.approx(-1.644854, 1e-5)
    assert found[0].interval() == (0, 0)


def test_a_difference_from_nothing_has_the_error_of_a_probability(rng):
    for x, design in designs(rng):
        x = np.stack([x[..., 0], x[..., 0] + 99], -1)
        with warnings.catch_warnings(action="ignore"):
            found = db.compare_probabilities(x, -1, 1, along=-1, reference=1, **design)
            expected = db.target_probability(x, -1, 1, **design)
        assert found.probability == expected
        assert_allclose(
            [found.difference[0], found.se[0]], [expected.estimate[0], expected.se[0]], 0.01
        )


def test_pairing_tells_apart_regimens_whose_intervals_overlap(rng):
    x = rng.normal(size=(1000, 1)) + np.array([0, 0.1])
    found = db.compare_probabilities(x, upper=0.85, along=1)
    low, high = found.probability.interval()
    assert high[1] > low[0]
    assert found.tied.tolist() == [True, False]


def test_collapsed_weights_decide_nothing():
    x = np.array([[1, 0]] + [[0, 1]] * 99, bool)
    with pytest.warns(db.FewDrawsWarning):
        found = db.compare_probabilities(x, along=1, weights=[1] + [1e-9] * 99, **INDEPENDENT)
    assert found.tied.all()


@pytest.mark.parametrize("regimens", [2, 3, 20, 200])
@pytest.mark.parametrize("memory", [0, 0.9])
def test_the_tied_hold_the_true_best(rng, regimens, memory):
    """Regimen 0 is best by a hair, which is the hardest case."""
    runs = 400 if regimens < 200 else 40
    x = chains(rng, (4, 250, runs, 1), memory) + chains(rng, (4, 250, runs, regimens), memory)
    with warnings.catch_warnings(action="ignore"):
        found = db.compare_probabilities(x, -1, along=-1, chain_axis=0, axis=1)
    assert found.tied[:, 0].sum() >= stats.binom.ppf(0.01, runs, 0.95)


def test_a_labelled_comparison(cube):
    data = cube + xr.DataArray([[0, 1, 0], [0, 0, 1]], dims=("renal", "dose"))
    data = data.assign_coords(renal=["poor", "good"])
    found = db.compare_probabilities(data, 0, along="dose", reference=500)
    assert (found.best.dims, found.best_label.values.tolist()) == (("renal",), [750, 1000])
    assert found == db.compare_probabilities(data, 0, along=2, reference=0)
    assert not found.difference.sel(dose=500).any()
    good = found.sel(renal="good")
    assert (good.best, good.best_label, good.probability.estimate.dims) == (2, 1000, ("dose",))
    assert repr(good).splitlines()[4].split()[::7] == ["1000"]
    assert repr(good.sel(dose=1000)).splitlines()[2].endswith("best")
    for part in (found.sel(dose=750), found.sel(dose=[500, 750])):
        with pytest.raises(ValueError, match="may not be in this selection"):
            _ = part.best
    with pytest.raises(ValueError, match="not one of the labels of 'dose': 500, 750, 1000"):
        db.compare_probabilities(data, 0, along="dose", reference=600)


@pytest.mark.parametrize(
    "call",
    [
        lambda x, **options: db.compare_probabilities(x, 0, **options),
        lambda x, **options: db.cumulative_response(x, 0, [1, 1], **options),
    ],
)
def test_an_along_that_holds_draws_is_refused(cube, call):
    plain = {"chain_axis": 0, "axis": 1}
    for data, options in [(cube, {"along": "chain"}), (cube.values, {"along": -3} | plain)]:
        with pytest.raises(ValueError, match="along names an axis that holds draws"):
            call(data, **options)
    with pytest.raises(TypeError, match="names a dimension"):
        call(cube.values, along="dose", **plain)


@given(SEEDS, ROWS.filter(lambda it: it > 2), st.booleans(), st.sampled_from([1, 2]), st.booleans())
def test_cumulative_response_along(seed, rows, gaps, along, above):
    rng = np.random.default_rng(seed)
    x = values(rng, (rows, 4, 4), gaps)
    thresholds, frequencies = rng.integers(2, 8, 4), rng.random(4)
    options = {"along": along, "direction": "above" if above else "below", "nan_policy": "omit"}
    with warnings.catch_warnings(action="ignore"):
        found = db.cumulative_response(x, thresholds, frequencies, **options, **INDEPENDENT)
    x = np.moveaxis(x, along, -1)
    attained = np.where(np.isnan(x), np.nan, x >= thresholds if above else x <= thresholds)
    each = attained @ frequencies / frequencies.sum()
    assert_allclose(found.estimate, np.nanmean(each, 0))
    assert_allclose(found.se, stats.sem(each, nan_policy="omit"))


def test_along_gives_what_thresholds_give_for_an_exposure_over_the_mic(rng):
    mics, frequencies = np.array([0.25, 0.5, 1, 2]), [1, 4, 3, 2]
    for x, design in designs(rng):
        found = db.cumulative_response(
            np.exp(x)[..., None] / mics, 1, frequencies, along=-1, **design
        )
        expected = db.cumulative_response(np.exp(x), mics, frequencies, **design)
        assert_allclose([found.estimate, found.se], [expected.estimate, expected.se])


def test_frequencies_are_matched_with_the_mics(cube):
    data = (cube + xr.DataArray([1, 0, -1], {"mic": [1, 2, 4]})).transpose("mic", ...)
    frequencies = pd.Series({4: 1, 1: 7, 2: 2})
    expected = (
        (data >= 0).weighted(xr.DataArray([7, 2, 1], dims="mic")).mean(["mic", "chain", "draw"])
    )
    for form, threshold in [(data, 0), (data >= 0, None), (data.chunk(mic=1, dose=2), [0, 0, 0])]:
        found = db.cumulative_response(form, threshold, frequencies, along="mic")
        xr.testing.assert_allclose(found.estimate, expected)
    with pytest.raises(ValueError, match="it lacks 4"):
        db.cumulative_response(data, 0, frequencies[1:], along="mic")
    with pytest.raises(ValueError, match="3 MICs along that axis"):
        db.cumulative_response(data, 0, [1, 2], along="mic")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_a_band_of_attainment(rng, order):
    x, lower = rng.normal(size=(80, 1, 1)) + rng.normal(size=(80, 90, 3)), np.c_[[-1, 0]]
    shares = np.sort((x[:, :, None] >= lower).mean(1), 0)
    axes = {"axis": order.index(0), "subject_axis": order.index(1)}
    for form in (x.transpose(order), da.from_array(x.transpose(order), 37)):
        band = db.attainment_band(form, lower, level=0.9, **axes)
        assert_equal([band.lower, band.upper], shares[[3, 75]])
        assert_allclose(band.center, np.median(shares, 0))
        assert_allclose(band.subject_noise, (shares * (1 - shares) / 90).mean(0) / shares.var(0))


def test_a_band_of_attainment_has_a_breakpoint_and_says_when_subjects_are_too_few(rng):
    mic = xr.DataArray([0.25, 0.5, 1, 2], {"mic": [0.25, 0.5, 1, 2]})
    x = xr.DataArray(rng.lognormal(0, 0.1, (200, 100)), dims=("draw", "subject"))
    found = db.attainment_band(x * np.geomspace(0.5, 2, 200)[:, None], mic).breakpoint()
    assert (found.low, found.value, found.high) == (0.25, 0.5, 1)
    with pytest.warns(db.FewDrawsWarning, match="simulate more subjects"):
        db.attainment_band(x, mic)


def test_stored_results_open_whole():
    stored = pickle.loads(
        (Path(__file__).parent / "data/stored/format-2-decisions.pickle").read_bytes()
    )
    assert (stored["breakpoint"].value, stored["band"].lower) == (8, 0.51)
    assert (stored["joint"].estimate, stored["joint"].parts["b"].estimate) == (0.41, 0.6)
    assert (stored["comparison"].best, stored["comparison"][1].difference) == (0, -0.12)
    assert all(repr(result) and result.to_dict() for result in stored.values())
