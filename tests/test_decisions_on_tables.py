"""Decisions from long tables are those from arrays, whether or not the groups share their rows."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import drawband as db


@pytest.fixture
def cube(rng):
    coords = {"rep": np.arange(200), "arm": ["a", "b", "c"]}
    return xr.DataArray(rng.normal(size=(200, 3)), coords, tuple(coords))


def table(rows, value="x", **keys):
    return db.DrawTable(rows, value=value, draw="rep", by="arm", **keys)


@pytest.mark.parametrize("ragged", [False, True])
def test_a_joint_target(cube, rng, ragged):
    rows = cube.to_dataframe("x").reset_index().assign(y=rng.normal(size=600))
    rows = rows[(rows.arm != "b") | (rows.rep >= 50 * ragged)]

    def joint(first, second):
        return db.joint_probability(
            {"x": (table(first), 0, None), "y": (table(second, "y"), -1, 1)}
        )

    found = joint(rows, rows.sample(frac=1, random_state=0)).sel(arm=["a", "b", "c"])
    met = ((rows.x >= 0) & (rows.y.abs() <= 1)).groupby(rows.arm)
    assert_allclose([found.estimate, found.n], [met.mean(), met.size()])
    assert not np.any([found.n_omitted, found.parts["y"].n_omitted])
    with pytest.raises(ValueError, match="do not line up"):
        joint(rows, rows.iloc[1:])
    with pytest.raises(ValueError, match=r"criterion 'y'.*NaN"):
        joint(rows, rows.assign(y=rows.y.where(rows.rep != 70)))


def test_groups_are_compared_and_weighted_on_their_draws(cube):
    rows = cube.to_dataframe("x").reset_index().sample(frac=1, random_state=0)
    found = db.compare_probabilities(table(rows), 0, along="arm", reference="b")
    expected = db.compare_probabilities(cube, 0, along="arm", reference="b", dim="rep")
    pd.testing.assert_frame_equal(found.sel(arm=["a", "b", "c"]).to_frame(), expected.to_frame())
    response = db.cumulative_response(
        table(rows), 0, pd.Series({"c": 1, "a": 3, "b": 0}), along="arm"
    )
    assert response.estimate == pytest.approx((cube.values >= 0).mean(0) @ [0.75, 0, 0.25])
    with pytest.raises(ValueError, match="paired on their draws"):
        db.compare_probabilities(table(rows.iloc[1:]), 0, along="arm")


@pytest.mark.parametrize("share_kept", [1, 0.8])
def test_a_band_of_attainment(cube, rng, share_kept):
    subjects = cube + xr.DataArray(rng.normal(size=40), {"id": np.arange(40)})
    rows = subjects.to_dataframe("x").reset_index().sample(frac=share_kept, random_state=0)
    band = db.attainment_band(table(rows, subject="id"), 0, level=0.9).sel(arm=["a", "b", "c"])
    shares = (rows.x >= 0).groupby([rows.rep, rows.arm]).mean().unstack()
    assert_allclose([band.lower, band.upper], np.sort(shares, 0)[[9, 189]])
    with pytest.raises(ValueError, match="needs subjects within draws"):
        db.attainment_band(table(cube.to_dataframe("x").reset_index()), 0)
