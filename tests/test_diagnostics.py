"""R-hat, ESS, MCSE, the HDI and Pareto smoothing, against R's values and their definitions."""

import json
from pathlib import Path

import dask.array as da
import numpy as np
import pytest
import reference_diagnostics as reference
import xarray as xr
from chains import KINDS, chains_of
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db
from drawband import diagnostics

DATA = Path(__file__).parent / "data" / "theoph"
CHAINS = np.load(DATA / "chains.npy")
AXES = {"chain_axis": 0, "axis": 1}
quietly = pytest.mark.filterwarnings(
    "ignore::drawband.MixingWarning", "ignore::drawband.FewDrawsWarning"
)
kinds, seeds = st.sampled_from(list(KINDS)), st.integers(0, 2**32)


def test_rs_values():
    expected = json.loads((DATA / "diagnostics.json").read_text())
    summary = db.summary(CHAINS, **AXES)
    for name in expected[0]:
        function, *method = name.split("_")
        found = getattr(diagnostics, function)(CHAINS, *method, **AXES)
        assert_allclose(found, [row[name] for row in expected], rtol=1e-12)
        assert_array_equal(getattr(summary, name, found), found)


@quietly
@pytest.mark.parametrize("case", json.loads((DATA / "more_diagnostics.json").read_text()))
def test_rs_values_on_odd_short_and_tied_chains(case):
    x = CHAINS[:, : case["draws"], case["quantity"]]
    x = np.floor(x) if case["floored"] else x
    summary, smoothed = db.summary(x, **AXES), diagnostics.psis(x.ravel() / 4, r_eff=0.5)
    found = {
        "rhat": diagnostics.rhat(x, **AXES),
        "rhat_basic": diagnostics.rhat(x, "basic", **AXES),
        "rhat_unsplit": diagnostics.rhat(x, "basic", split=False, **AXES),
        "rhat_nested": diagnostics.rhat_nested(x, [1, 2, 2, 1], **AXES),
        "ess_q10": diagnostics.ess(x, "quantile", q=0.1, **AXES),
        "mcse_q10": diagnostics.mcse(x, "quantile", q=0.1, **AXES),
        "quantiles": [summary.lower, summary.upper],
        "pareto_k": None if smoothed.k == np.inf else smoothed.k,
        "psis_ess": smoothed.ess,
        "top_log_weight": smoothed.log_weights.max(),
    }
    for name in case.keys() - found.keys() - {"quantity", "draws", "floored"}:
        function, method = name.split("_")
        found[name] = getattr(diagnostics, function)(x, method, **AXES)
    assert found == {name: case[name] and pytest.approx(case[name], rel=1e-11) for name in found}


def assert_as_defined(chains):
    x = chains[..., 0] * 1.0
    expected = [reference.rhat(x), *(reference.ess(x, it) for it in ("bulk", "tail", "mean"))]
    expected += [reference.mcse(x, "mean"), reference.mcse(x, "quantile", 0.3)]
    found = [diagnostics.rhat(chains, **AXES)]
    found += [diagnostics.ess(chains, it, **AXES) for it in ("bulk", "tail", "mean")]
    found += [diagnostics.mcse(chains, **AXES), diagnostics.mcse(chains, "quantile", q=0.3, **AXES)]
    # Squared distances that are all equal but for rounding have no ESS to compare.
    if np.ptp(abs(x - x.mean())) > 1e-6:
        expected += [reference.ess(x, "sd"), reference.mcse(x, "sd")]
        found += [diagnostics.ess(chains, "sd", **AXES), diagnostics.mcse(chains, "sd", **AXES)]
    assert_allclose(np.array(found)[:, 0], expected, rtol=1e-9)


@quietly
@settings(max_examples=150)
@given(kinds, seeds, st.integers(1, 5), st.integers(2, 30) | st.integers(30, 400))
def test_the_definitions(kind, seed, chains, draws):
    try:
        assert_as_defined(chains_of(kind, seed, chains, draws))
    except reference.Knife:
        reject()


@quietly
@pytest.mark.parametrize("kind", ["wandering", "apart", "rejecting", "clustered", "counts"])
@pytest.mark.parametrize(("chains", "draws"), [(3, 2601), (700, 13)])
def test_the_definitions_on_long_and_on_many_chains(kind, chains, draws):
    assert_as_defined(chains_of(kind, 1, chains, draws, variables=1))


@given(seeds, st.integers(2, 5), st.integers(1, 4), st.integers(1, 12))
def test_nested_rhat(seed, superchains, each, draws):
    draws += each == 1
    x = chains_of("apart", seed, superchains * each, draws)[..., 0]
    names = np.random.default_rng(seed).permutation(list("vwxyz"[:superchains]) * each)
    expected = reference.rhat_nested(x, np.unique(names, return_inverse=True)[1])
    assert diagnostics.rhat_nested(x, names, **AXES) == pytest.approx(expected, rel=1e-12)
    if draws == 1:
        assert diagnostics.rhat_nested(x[:, 0], names) == pytest.approx(expected, rel=1e-12)


@quietly
@given(kinds, seeds, st.integers(1, 40) | st.integers(500, 6000), st.integers(1, 99))
def test_the_hdi_is_the_shortest_interval(kind, seed, draws, percent):
    curves = chains_of(kind, seed, 1, draws, variables=2)[0]
    levels = [percent, 90 + percent % 10]
    band = db.pointwise_band(curves, np.divide(levels, 100), method="hdi")
    expected = [[reference.hdi(column, level) for column in curves.T] for level in levels]
    assert_array_equal(np.stack([band.lower, band.upper], axis=-1), expected, strict=True)
    summary = db.summary(curves, levels[1] / 100, interval="hdi")
    assert_array_equal([summary.lower, summary.upper], [band.lower[1], band.upper[1]])


@quietly
def test_the_hdi_of_odd_draws():
    curves = np.array([[0, np.nan], [1, np.nan], [np.nan, np.nan], [9, np.nan], [2, np.nan]], "f4")
    band = db.pointwise_band(curves, 0.5, method="hdi", nan_policy="omit", center="median")
    assert_array_equal(
        [band.lower, band.upper], np.array([[0, np.nan], [2, np.nan]], "f4"), strict=True
    )
    assert (band.n.tolist(), band.center[0]) == ([4, 0], 1.5)
    assert "densest 50%" in band.interpretation
    for draws, ends in [
        ([-np.inf, 1, 2, 4, np.inf], (1, 4)),
        ([1, 2, np.inf, np.inf, np.inf], (np.inf, np.inf)),
        ([-1.7e308, -1e308, 1.5e308, 1.6e308], (-1e308, 1.6e308)),
    ]:
        band = db.pointwise_band(draws, 0.5, method="hdi")
        assert (band.lower, band.upper) == ends


@quietly
@given(st.sampled_from(["correlated", "heavy", "rejecting"]), seeds, st.integers(200, 5000))
def test_pareto_smoothing(kind, seed, draws):
    log_weights = np.arcsinh(chains_of(kind, seed, 1, draws, variables=2)[0])
    found = diagnostics.psis(log_weights, r_eff=[1, 0.4])
    for column, r_eff in enumerate([1, 0.4]):
        if found.reason[column] != "ties":
            expected, k = reference.psis(log_weights[:, column], r_eff)
            assert_allclose(found.log_weights[:, column], expected, atol=1e-9)
            assert found.k[column] == pytest.approx(k, abs=1e-9)


def test_pareto_k_finds_the_tail_and_warns_of_a_heavy_one(rng):
    log_weights = rng.exponential([0.3, 1], (100_000, 2))
    with pytest.warns(db.FewDrawsWarning, match=r"1 of 2 sets .* k is [01]\.\d\d at index 1"):
        found = diagnostics.psis(log_weights)
    assert_allclose(found.k, [0.3, 1], atol=0.15)
    assert found.reliable.tolist() == [True, False]
    assert_allclose(found.weights.sum(axis=0), 1)


@quietly
def test_odd_weights(rng):
    log_weights = rng.normal(size=(6, 1000))
    log_weights[0, :500], log_weights[1, 0], log_weights[2, 0] = -np.inf, np.nan, np.inf
    log_weights[3], log_weights[4] = 7, log_weights[4] * 1e4
    found = diagnostics.psis(log_weights, axis=1)
    assert found.reason.tolist() == ["", "NaN", "infinite", "constant", "ties", ""]
    assert found.reliable.tolist() == [True, False, False, True, False, True]
    assert_allclose(found.weights.sum(axis=1), [1, np.nan, np.nan, 1, 1, 1])
    assert (found.weights[0, :500] == 0).all()
    assert diagnostics.psis(log_weights[5, :20]).reason == "too short"


@pytest.mark.parametrize("dims", [("chain", "draw", "point"), ("point", "draw", "chain")])
def test_smoothed_weights_keep_the_axes_of_the_input(dims):
    given = chains_of("independent", 0, 4, 300) / 4
    given = xr.DataArray(
        given, {"point": list("abc"), "chain": range(4)}, ("chain", "draw", "point")
    )
    given, axis = given.transpose(*dims), (dims.index("chain"), dims.index("draw"))
    labelled, plain = diagnostics.psis(given), diagnostics.psis(given.values, axis=axis)
    chunked = diagnostics.psis(da.from_array(given.values, 2), axis=axis)
    assert_allclose(
        plain.log_weights, given - np.log(np.exp(given).sum(["chain", "draw"])), atol=0.3
    )
    xr.testing.assert_allclose(labelled.log_weights, given.copy(data=plain.log_weights))
    assert_allclose(chunked.log_weights, plain.log_weights)
    xr.testing.assert_identical(
        labelled.sel(point="b").log_weights, labelled.log_weights.sel(point="b")
    )
    assert_array_equal(plain[1].log_weights, plain.log_weights.take(1, dims.index("point")))
    assert_array_equal(plain[1:].log_weights, plain.log_weights.take([1, 2], dims.index("point")))


@pytest.mark.parametrize("function", [diagnostics.rhat, diagnostics.ess, diagnostics.mcse])
@pytest.mark.parametrize(
    ("value", "reason"),
    [(np.nan, "is NaN or masked"), (np.inf, "is infinite"), (None, "is the same")],
)
def test_a_bad_variable_gets_nan_and_a_reason_and_spares_the_rest(function, value, reason):
    chains = CHAINS[..., :3].copy()
    chains[..., 1] = 0.1 if value is None else np.where(np.arange(1000) == 5, value, chains[..., 1])
    with pytest.warns(db.MixingWarning, match=f"is NaN where .*{reason}"):
        found = function(chains, **AXES)
    assert_array_equal(found, function(CHAINS[..., :3], **AXES) * [1, np.nan, 1])


@pytest.mark.parametrize(("scale", "offset"), [(2.0**-900, 0), (2.0**900, 0), (1, 2.0**30)])
def test_the_size_of_the_draws_does_not_matter(scale, offset):
    chains = np.round(CHAINS * 1024) / 1024
    found, expected = db.summary(chains * scale + offset, **AXES), db.summary(chains, **AXES)
    for name in ("rhat", "ess_bulk", "ess_tail"):
        assert_array_equal(getattr(found, name), getattr(expected, name))
    for name in ("sd", "mcse_mean", "mcse_sd"):
        assert_allclose(getattr(found, name) / scale, getattr(expected, name), rtol=1e-6)


def test_unequal_chains_are_compared_over_the_shortest():
    lengths = [1000, 900, 801, 1000]
    draws = np.concatenate(
        [chain[:length, 0] for chain, length in zip(CHAINS, lengths, strict=True)]
    )
    stacked = xr.DataArray(draws, {"chain": ("sample", np.repeat(range(4), lengths))}, "sample")
    ends = np.array(
        [np.append(it[:400], it[-400:]) for it in np.split(draws, np.cumsum(lengths)[:-1])]
    )
    assert diagnostics.rhat(stacked, "bulk") == pytest.approx(
        diagnostics.rhat(ends, "bulk", **AXES)
    )
    assert diagnostics.ess(stacked) == pytest.approx(reference.ess(ends, "bulk") * 3700 / 3200)
    assert db.summary(stacked).mean == pytest.approx(draws.mean())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: diagnostics.ess(CHAINS, "quantile"), "pass q with"),
        (lambda: diagnostics.mcse(CHAINS, q=0.5), "pass q with"),
        (lambda: diagnostics.ess(CHAINS, "quantile", q=95), "between 0 and 1"),
        (lambda: diagnostics.rhat(CHAINS, "split"), "method must be one of"),
        (lambda: diagnostics.rhat_nested(CHAINS, [0, 1], **AXES), "there are 4 chains"),
        (lambda: diagnostics.rhat_nested(CHAINS, [0, 1, 1, 1], **AXES), "same number of chains"),
        (lambda: diagnostics.psis(CHAINS, r_eff=0), "r_eff must be positive"),
        (lambda: diagnostics.rhat(CHAINS[:, :0], **AXES), "there are no draws"),
        (lambda: diagnostics.rhat(CHAINS[:0], **AXES), "there are no draws"),
        (lambda: db.summary(CHAINS, 95), "for 95% pass 0.95"),
        (lambda: db.summary(CHAINS, interval="eti"), "interval must be one of"),
        (lambda: db.pointwise_band(CHAINS[0], method="hdi", side="upper"), "has two sides"),
        (lambda: db.pointwise_band([1, 2], method="hdi", weights=[1, 2]), "cannot take weights"),
        (lambda: db.pointwise_band([2**60, 2**60 + 1], method="hdi"), "integers under 2\\^53"),
        (lambda: db.pointwise_band([1, np.nan], method="hdi"), "1 value is NaN"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
