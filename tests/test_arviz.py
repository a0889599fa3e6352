"""The backend gives ArviZ's own values, shapes and errors."""

import warnings

import arviz_base
import arviz_stats
import numpy as np
import pytest
import xarray as xr
from arviz_stats.base import array_stats as own
from chains import KINDS, chains_of
from hypothesis import given, settings
from hypothesis import strategies as st

from drawband import arviz

ours = arviz.backend.array_stats
POOLED = {"axis": (-2, -1)}
RHATS = ["rank", "folded", "z_scale", "split", "identity"]
ESS = [(method, None) for method in ["bulk", "folded", "mean", "identity", "sd", "median", "mad"]]
ESS += [("tail", 0.94), ("tail", (0.05, 0.95)), ("quantile", 0.3), ("local", (0.2, 0.5))]
MCSE = [("mean", None), ("sd", None), ("median", None), ("quantile", 0.9), ("quantile", 0.01)]
CALLS = [
    *[("rhat", {"method": method}) for method in RHATS],
    *[("rhat_nested", {"method": m, "superchain_ids": np.array([0, 1, 1, 0])}) for m in RHATS],
    *[("ess", {"method": m, "prob": p, "relative": r}) for m, p in ESS for r in (False, True)],
    *[("mcse", {"method": method, "prob": prob}) for method, prob in MCSE],
    *[("hdi", {"prob": prob, **POOLED}) for prob in (0.5, 0.94, 0.999)],
    *[(name, POOLED) for name in ("mean", "median", "std", "compute_ranks") if hasattr(own, name)],
    *[("psislw", {"r_eff": r_eff, **POOLED}) for r_eff in (1, 0.3)],
]


def outcome(backend, name, *args, **options):
    with warnings.catch_warnings(action="ignore"):
        try:
            found = getattr(backend, name)(*args, **options)
        except Exception as error:
            return repr(error)
    return found if isinstance(found, tuple) else (found,)


def assert_same(name, *args, tolerance=1e-9, **options):
    found, expected = (outcome(backend, name, *args, **options) for backend in (ours, own))
    if isinstance(found, str) or isinstance(expected, str):
        assert found == expected
        return
    near_zero = tolerance if name in ("mean", "std", "psislw") else 0
    for mine, theirs in zip(found, expected, strict=True):
        assert type(mine) is type(theirs)
        np.testing.assert_allclose(
            mine, theirs, tolerance, near_zero, err_msg=f"{name} {options}", strict=True
        )


def assert_all_same(chains, tolerance=1e-9):
    for name, options in CALLS:
        assert_same(name, np.moveaxis(chains, 2, 0), tolerance=tolerance, **options)


@settings(max_examples=40)
@given(
    st.sampled_from(list(KINDS)),
    st.integers(0, 2**32),
    st.sampled_from([1, 2, 4]),
    st.integers(3, 24) | st.integers(25, 300),
)
def test_every_statistic_is_arvizs(kind, seed, chains, draws):
    assert_all_same(chains_of(kind, seed, chains, draws))


@pytest.mark.parametrize("kind", ["wandering", "rejecting", "clustered"])
def test_long_chains_are_too(kind):
    assert_all_same(chains_of(kind, 0, 3, 2601, variables=1))


@pytest.mark.parametrize("draws", range(4, 16))
def test_short_antithetic_chains(draws):
    assert_same("ess", np.moveaxis(chains_of("antithetic", draws, 2, draws, 40), 2, 0))


def test_float32_agrees_to_its_own_precision():
    assert_all_same(chains_of("correlated", 0, 4, 501).astype("f4"), tolerance=1e-4)


def test_odd_variables_get_arvizs_special_answers():
    chains = chains_of("correlated", 1, 4, 60, variables=11)
    chains[0, 0, 0], chains[1, 2, 1] = np.nan, np.inf
    chains[..., 2:4], chains[..., 4] = 0.1, 0
    chains[..., 5] = chains[:, :1, 5]
    chains[..., 6] *= 1e-20
    chains[..., 7] += 1e9
    chains[..., 8] = np.arange(60) % 2
    chains[..., 9] = np.nan
    assert_all_same(chains)
    for variable in (0, 2, 8):
        for name, options in CALLS:
            assert_same(name, chains[..., variable], **options)
    for name, args in [("mean", ()), ("median", ()), ("hdi", (0.9,))]:
        assert_same(name, chains, *args, axis=(0, 1), skipna=True)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ess", {"chain_axis": 0, "draw_axis": 1, "method": "BULK"}),
        ("ess", {"chain_axis": None, "draw_axis": 1}),
        ("ess", {"method": "tail"}),
        ("ess", {"method": "quantile", "prob": 1.5}),
        ("ess", {"method": "bulk", "prob": 0.5}),
        ("rhat", {"chain_axis": 2, "draw_axis": 1}),
        ("rhat", {"method": "unknown"}),
        ("rhat_nested", {"superchain_ids": [0, 0, 1, 1], "chain_axis": 0, "draw_axis": 1}),
        ("rhat_nested", {"superchain_ids": [0, 0, 0, 1], "chain_axis": 0, "draw_axis": 1}),
        ("rhat_nested", {"superchain_ids": [1, 1, 2, 2], "chain_axis": 0, "draw_axis": 1}),
        ("mcse", {"chain_axis": 0, "draw_axis": 1, "circular": True}),
        ("hdi", {"prob": 0.8, "axis": None}),
        ("hdi", {"prob": 0.8, "axis": 1, "circular": True}),
        ("hdi", {"prob": 1.0}),
        ("hdi", {"prob": 0.8, "unknown": 1}),
        ("mean", {"round_to": "2g", "axis": 1}),
        ("mean", {}),
        ("compute_ranks", {"axis": 1, "relative": True}),
        ("psislw", {"axis": 1}),
        ("psislw", {"axis": 0}),
    ],
)
def test_other_axes_options_and_mistakes(name, options):
    assert_same(name, chains_of("correlated", 2, 4, 50, variables=5), **options)


def test_ordinary_variables_never_reach_arvizs_own_code(monkeypatch):
    for name in ("_ess", "_rhat", "_rhat_nested", "_hdi_nearest", "_psislw", "_mean", "_median"):
        monkeypatch.setattr(arviz._BASE, name, None)
    chains = np.moveaxis(chains_of("correlated", 3, 4, 500), 2, 0)
    for name, options in CALLS:
        assert not isinstance(outcome(ours, name, chains, **options), str), (name, options)


@pytest.mark.parametrize("kind", ["all", "all_median", "mc_diagnostics"])
def test_one_line_switches_the_summary(kind):
    chains = chains_of("correlated", 4, 4, 200, variables=4)
    posterior = {"mu": (("chain", "draw"), chains[..., 0])}
    posterior["theta"] = (("chain", "draw", "school"), chains[..., 1:])
    tree = xr.DataTree.from_dict({"posterior": xr.Dataset(posterior)})
    expected = arviz_stats.summary(tree, kind=kind, round_to="none")
    with arviz_base.rc_context({"stats.module": arviz.backend}):
        found = arviz_stats.summary(tree, kind=kind, round_to="none")
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected, rtol=1e-9)


@pytest.mark.parametrize("options", [{}, {"dim": "draw", "prob": 0.5, "skipna": True}])
def test_the_hdi_has_arvizs_labels(options):
    chains = chains_of("correlated", 5, 4, 50, variables=4)
    coords = {"chain": range(4), "site": ("cell", list("aabb")), "dose": ("cell", [1, 2, 1, 2])}
    draws = xr.DataArray(chains, coords, ("chain", "draw", "cell"), "auc", {"units": "mg h/L"})
    for labelled in (draws, draws.set_index(cell=["site", "dose"]), draws.isel(cell=0)):
        expected = arviz_stats.hdi(labelled, **options)
        with arviz_base.rc_context({"stats.module": arviz.backend}):
            xr.testing.assert_identical(arviz_stats.hdi(labelled, **options), expected)
