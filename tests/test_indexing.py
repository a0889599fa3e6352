"""Results are indexed, selected, tabulated and shown with their labels."""

import html.parser

import pytest
import xarray as xr
from child import output

import drawband as db

NAMES = ["<b>low</b>", "$mid$", "high & <script>"]


@pytest.fixture
def curves(rng):
    coords = {"regimen": NAMES, "time": [0, 1, 4, 8]}
    return xr.DataArray(rng.lognormal(size=(200, 3, 4)), coords, ("draw", "regimen", "time"))


def test_a_part_of_a_result_is_the_result_of_that_part(curves):
    mics = xr.DataArray([0.5, 1], {"mic": [1, 2]}, "mic")
    for make in (
        lambda x: db.pointwise_band(x, [0.5, 0.9], center="mean", nan_policy="omit"),
        lambda x: db.target_probability(x, 0.5),
        lambda x: db.target_probability(x, mics),
        lambda x: db.curve_probability(x, x.time / 50),
    ):
        for wanted in (NAMES[1], NAMES[::-1], slice(NAMES[0], None)):
            part = make(curves).sel(regimen=wanted)
            picked = (
                [it for it in NAMES if it >= wanted.start] if isinstance(wanted, slice) else wanted
            )
            expected = make(curves.sel(regimen=picked))
            assert repr(part) == repr(expected)
            assert part.to_frame().equals(expected.to_frame())


def test_plain_results_are_indexed_as_their_arrays_are(curves):
    x = curves.values
    grid = db.target_probability(x, [[[0.5]], [[1.0]]])
    assert grid[1, 2, 3] == db.target_probability(x[:, 2, 3], 1.0)
    assert grid[..., ::2].estimate.tolist() == grid.estimate[..., ::2].tolist()
    band = db.simultaneous_band(x, [0.5, 0.9], times=[0, 1, 4, 8])
    assert band[1] == band.sel(level=0.9) == db.simultaneous_band(x, 0.9, times=[0, 1, 4, 8])
    assert band.sel(time=4).times is None
    assert band.sel(time=slice(1, 4)).times.tolist() == [1, 4]
    for key in (2, (0, 0, 0, 0), slice(0)):
        with pytest.raises(IndexError):
            band[key]
    with pytest.raises(KeyError, match="not among the labels of 'time': 0, 1, 4, 8"):
        band.sel(time=2)
    with pytest.raises(KeyError, match="no dimension 'dose'"):
        band.sel(dose=2)


def test_reports_have_labels_and_users_text_stays_text(curves):
    class Reader(html.parser.HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)

        def handle_data(self, data):
            texts.append(data)

    for result in (
        db.pointwise_band(curves, label="<i>"),
        db.target_probability(curves, 1, label="<i>"),
        db.target_probability(curves, 1, label="<i>").sel(regimen=NAMES[0], time=4),
    ):
        tags, texts = set(), []
        Reader().feed(result._repr_html_())
        assert tags <= {"div", "p", "table", "thead", "tbody", "tr", "th", "td"}
        for shown in ("".join(texts), repr(result)):
            assert NAMES[0] in shown
            assert "<i>" in shown
    assert "<table>" in db.check_band(curves[:50, 0])._repr_html_()
    assert repr(db.target_probability([1, 2], 2, label="trough")).startswith("P(trough >= 2)")
    assert "predictive band" in db.pointwise_band(curves, source="predictive").title


def test_a_warning_names_the_cell_by_its_labels(curves):
    stuck = curves.expand_dims(chain=2) + xr.DataArray([0, 50], dims="chain") * (curves.time == 4)
    with pytest.warns(db.MixingWarning, match="at regimen=<b>low</b>, time=4"):
        db.target_probability(stuck, 1)


@pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])
def test_a_frame_needs_only_its_own_library(backend):
    others = {"narwhals", "xarray", "pandas", "polars", "pyarrow"} - {backend}
    code = f"""
import sys
class Absent:
    def find_spec(self, name, *_):
        if name in {others}:
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
import drawband as db
print(len(db.pointwise_band([[1, 2]], 1, times=[0, 4]).to_frame("{backend}")))
"""
    assert output(code) == "2\n"
