"""The summary's values in every container, its flags, and how it prints."""

import pickle
from pathlib import Path

import dask.array as da
import numpy as np
import pytest
import xarray as xr
from chains import chains_of
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db

DATA = Path(__file__).parent / "data"
CHAINS = np.load(DATA / "theoph" / "chains.npy")
AXES = {"chain_axis": 0, "axis": 1}
LABELLED = xr.DataArray(
    CHAINS, {"chain": range(4), "draw": range(1000)}, ("chain", "draw", "quantity")
)


def posterior():
    regimens = LABELLED[..., :2].rename(quantity="regimen").assign_coords(regimen=["low", "<high>"])
    return xr.Dataset({"trough": regimens, "auc": LABELLED[..., 7]})


def test_the_centre_spread_and_interval_are_numpys():
    found, pooled = db.summary(CHAINS, 0.9, **AXES), CHAINS.reshape(4000, -1)
    assert_allclose([found.mean, found.sd], [pooled.mean(0), pooled.std(0, ddof=1)], rtol=1e-13)
    ends = np.quantile(pooled, [0.05, 0.5, 0.95], axis=0)
    assert_allclose([found.lower, found.median, found.upper], ends, rtol=1e-15)
    nearest = db.summary(CHAINS, method="nearest_rank", **AXES)
    assert_array_equal(nearest.lower, db.pointwise_band(pooled).lower)
    assert found.converged.tolist() == [True] * 5 + [False, True, False]


def test_every_container_and_layout_gives_the_same_bits(rng):
    expected = db.summary(CHAINS, **AXES).to_dict()
    stacked = LABELLED.stack(sample=("draw", "chain")).isel(sample=rng.permutation(4000))
    for labelled in (LABELLED.T, stacked, LABELLED.chunk(chain=1, draw=300, quantity=3)):
        assert db.summary(labelled).to_dict() == expected
    assert db.summary(np.asfortranarray(CHAINS), **AXES).to_dict() == expected
    assert db.summary(da.from_array(CHAINS, (2, 400, 5)), **AXES).to_dict() == expected
    single = CHAINS.astype("f4")
    assert db.summary(single, **AXES) == db.summary(single.astype("f8"), **AXES)


def test_each_bad_variable_has_its_own_reason():
    chains = chains_of("independent", 0, 4, 500, variables=5)
    chains[1, 3, 0], chains[2, 9, 1], chains[..., 2] = np.nan, np.inf, 0.1
    chains[..., 3] = chains[..., 3] > 0.5
    found = db.summary(chains, **AXES)
    assert found.reason.tolist() == ["NaN", "infinite", "constant", "ties", ""]
    assert found.converged.tolist() == [False, False, False, True, True]
    assert_array_equal(found.mean[:3], [np.nan, np.inf, 0.1])
    assert_array_equal(found.sd[:3], [np.nan, np.nan, 0])
    assert_array_equal(found.median[:3], [np.nan, np.median(chains[..., 1]), 0.1])
    assert np.isnan([found.rhat[:3], found.ess_bulk[:3], found.mcse_mean[:3]]).all()
    assert found[4] == db.summary(chains[..., 4], **AXES)
    assert "constant: every draw is the same" in repr(found)
    assert "not converged" not in repr(found)


@pytest.mark.parametrize("draws", [1, 2, 3, 5])
def test_short_chains_keep_their_mean(draws):
    found = db.summary(CHAINS[:, :draws, 0], **AXES)
    assert (found.reason, found.converged) == ("too short", False)
    assert found.mean == pytest.approx(CHAINS[:, :draws, 0].mean())
    assert np.isnan([found.ess_bulk, found.mcse_mean, found.mcse_sd]).all()


def test_a_dataset_prints_as_one_table_rounded_to_its_errors():
    found = db.summary(posterior())
    title, *rows, note = repr(found).splitlines()
    assert title == "Summary of 4,000 draws in 4 chains, with 95% equal-tailed intervals"
    assert [" ".join(row.split()) for row in rows] == [
        "variable mean sd median lower upper mcse_mean mcse_sd ess_bulk ess_tail rhat",
        "trough[low] 4.02 0.84 3.93 2.68 6.0 0.027 0.035 1147 1111 1.002",
        "trough[<high>] 6.06 1.24 5.91 4.06 8.9 0.044 0.042 897 1160 1.004",
        "auc 231 17 227 210 273 8.1 5.8 5 11 2.101 not converged",
    ]
    assert note.startswith("  not converged (1 of 3): R-hat is over 1.01")
    assert "trough[&lt;high&gt;]" in found._repr_html_()
    frame = found.to_frame()
    assert frame.variable.tolist() == ["trough[low]", "trough[<high>]", "auc"]
    assert frame.rhat.tolist() == [*found["trough"].rhat.values, found["auc"].rhat]


def test_the_errors_of_the_printed_quantiles_are_near_the_exact_ones():
    found = db.summary(CHAINS[..., :5], **AXES)
    exact = db.diagnostics.mcse(CHAINS[..., :5], "quantile", q=[0.025, 0.5, 0.975], **AXES)
    rough = [found.rough_mcse_lower, found.rough_mcse_median, found.rough_mcse_upper]
    assert_allclose(np.log(rough), np.log(exact), atol=np.log(2.5))


def test_a_long_table_shows_what_has_not_converged():
    chains = chains_of("independent", 0, 4, 500, variables=300)
    chains[0, :, 217] += 1
    *rows, more, note = repr(db.summary(chains, **AXES)).splitlines()[2:]
    assert [row.split()[0] for row in rows if row.endswith("not converged")] == ["217"]
    assert (len(rows), more.split()[1], note.split(":")[0]) == (
        40,
        "260",
        "  not converged (1 of 300)",
    )


def stored():
    return {
        "summaries": db.summary(posterior()),
        "weights": db.diagnostics.psis(LABELLED[:, :50, :2] / 9),
    }


def test_stored_results_open_whole():
    opened = pickle.loads((DATA / "stored" / "format-2-diagnostics.pickle").read_bytes())
    assert opened == stored() == pickle.loads(pickle.dumps(stored()))
    assert repr(opened) == repr(stored())
