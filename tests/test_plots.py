"""Results plot themselves with the right numbers, names and scales, and respect the user's axes."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.colors import to_hex

import drawband as db

CURVES = np.arange(160.0).reshape(40, 4) % 23
MICS = [0.03, 0.06, 0.125, 0.25, 0.5, 1]


@pytest.fixture(autouse=True)
def drawn_and_closed():
    yield
    for number in plt.get_fignums():
        plt.figure(number).draw_without_rendering()
    plt.close("all")


def draws(**coords):
    shape = (200, *map(len, coords.values()))
    return xr.DataArray(np.random.default_rng(0).lognormal(size=shape), coords, ("draw", *coords))


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def ticks(axis):
    return [text.get_text() for text in axis.get_ticklabels()]


def test_a_plot_shows_the_limits_in_time_order_and_keeps_text_as_text():
    label = r"cost in $ per $\bad <b>"
    band = db.simultaneous_band(CURVES, [0.5, 0.9], times=[4, 0, 1, 2], label=label)
    ax = band.plot(CURVES)
    ax.figure.canvas.draw()
    outline = ax.collections[0].get_paths()[0].vertices
    assert outline[1:5].tolist() == np.c_[[0, 1, 2, 4], band.lower[1, [1, 2, 3, 0]]].tolist()
    assert (ax.get_title(), len(ax.lines)) == (label, 41)
    assert db.pointwise_band(CURVES.reshape(40, 2, 2)).plot(ax=ax) is ax
    assert len({tuple(area.get_facecolor()[0, :3]) for area in ax.collections}) == 3


def test_widths_targets_and_attainment_are_drawn():
    band = db.pointwise_band(CURVES, 0.9)
    assert band.plot_width().lines[0].get_ydata().tolist() == (band.upper - band.lower).tolist()
    assert [line.get_ydata()[0] for line in band.plot(target=(3, None)).lines[1:]] == [3]
    found = db.target_probability(CURVES[:, :2], [[2], [4], [8]])
    ax = found.plot(labels=["_low $x", r"$\bad$"])
    ax.figure.canvas.draw()
    assert ax.lines[1].get_xydata().tolist() == np.c_[[2, 4, 8], found.estimate[:, 1]].tolist()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_low $x", r"$\bad$"]
    assert ax.get_xscale() == "log"


@pytest.mark.parametrize("order", [("dose", "regimen"), ("regimen", "dose")])
def test_attainment_has_doses_on_x_a_legend_and_titles(order):
    data = draws(dose=[900, 100, 400], regimen=["a", "b"]).transpose("draw", *order)
    data.dose.attrs["units"] = "mg"
    found = db.target_probability(data, 1)
    ax = found.plot()
    expected = found.estimate.sel(regimen="b").sortby("dose")
    assert ax.lines[1].get_xydata().tolist() == np.c_[expected.dose, expected].tolist()
    assert (ax.get_xlabel(), legend(ax)) == ("Dose (mg)", ["a", "b"])
    assert ax.get_ylabel().startswith("Probability")
    first, second = ax.lines
    assert first.get_linestyle() != second.get_linestyle()
    assert first.get_marker() != second.get_marker()


def test_a_band_over_mics_doubles_and_one_over_time_does_not():
    ax = db.pointwise_band(draws(mic=MICS)).plot()
    assert (ax.get_xlabel(), ax.get_xscale()) == ("MIC", "log")
    assert ticks(ax.xaxis) == list(map(str, MICS))
    assert db.pointwise_band(draws(time=[1, 2, 4, 8])).plot().get_xscale() == "linear"


@pytest.mark.parametrize("as_table", [False, True])
def test_categories_make_a_forest_plot(as_table):
    data = draws(covariate=["renal $", "_age", "sex"])
    band = db.pointwise_band(data.to_pandas() if as_table else data, center="median")
    ax = band.plot(reference=1)
    assert ticks(ax.yaxis) == ["renal $", "_age", "sex"]
    assert ax.yaxis_inverted()
    assert ax.lines[0].get_xydata().tolist() == np.c_[band.center, range(3)].tolist()
    ends = np.reshape(ax.lines[1].get_xdata(), (3, 3))[:, :2]
    assert ends.tolist() == np.c_[band.lower, band.upper].tolist()


def test_a_second_forest_finds_its_rows_by_name():
    band = db.pointwise_band(draws(covariate=["a", "b", "c"]), center="median", side="lower")
    ax = band[[2, 0]].plot(ax=band[:2].plot())
    assert ticks(ax.yaxis) == ["a", "b", "c"]
    assert np.round(ax.lines[2].get_ydata()).tolist() == [2, 0]
    assert not np.isinf(ax.lines[3].get_xdata()).any()


def test_two_groups_share_a_legend_and_the_users_title_is_kept():
    band = db.pointwise_band(draws(group=["a", "b"], time=[0, 1, 3]))
    ax = plt.subplots()[1]
    ax.set(title="Mine", xlabel="Hours", yscale="log", ylim=(0.1, 50))
    ax.plot([0, 3], [1, 1], label="my line")
    band.sel(group="a").plot(ax=ax)
    band.sel(group="b").plot(ax=ax)
    assert legend(ax) == ["my line", "Group = a", "Group = b"]
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylim()) == ("Mine", "Hours", (0.1, 50))
    ax.legend()
    assert legend(ax) == ["my line", "Group = a", "Group = b"]


def test_entries_never_repeat_and_a_title_never_names_one_of_two():
    ax = db.pointwise_band(CURVES + 1).plot(ax=db.pointwise_band(CURVES).plot())
    assert legend(ax) == ["95% pointwise (1)", "95% pointwise (2)"]
    ax = db.pointwise_band(CURVES, label="a").plot()
    db.pointwise_band(CURVES, label="b").plot(ax=ax)
    assert (legend(ax), ax.get_title()) == (["a", "b"], "")
    ax.clear()
    assert legend(db.pointwise_band(CURVES).plot(ax=ax)) == ["95% pointwise"]


def test_a_second_call_with_labels_keeps_the_first_entries_and_the_users():
    found, ax = db.target_probability(CURVES[:, :2], [[2], [4], [8]]), plt.subplots()[1]
    ax.legend([plt.Line2D([], [])], ["by hand"], title="Mine", loc="lower left")
    found.plot(ax=ax, labels=["_a", "b"])
    found.plot(ax=ax, labels=["c", "d"])
    assert legend(ax) == ["by hand", "_a", "b", "c", "d"]
    assert ax.get_legend().get_title().get_text() == "Mine"


def test_percentiles_are_named():
    curves = db.population_curves(draws(subject=range(9), time=[0, 1]), [0.025, 0.5, 0.91])
    names = ["2.5th percentile", "50th percentile", "91st percentile"]
    assert legend(db.pointwise_band(curves).plot()) == names
    assert legend(db.pointwise_band(curves.values, axis=1).plot(labels=names)) == names


def test_further_dimensions_make_panels():
    found = db.target_probability(draws(regimen=["a", "b"], renal=list("vwxyz"), mic=MICS), 1)
    panels = found.plot(goal=0.9)
    assert [ax.get_title() for ax in panels] == [f"Renal = {it}" for it in "vwxyz"]
    expected = found.estimate.sel(regimen="b", renal="x").values.tolist()
    assert panels[2].lines[1].get_ydata().tolist() == expected
    own = plt.subplots(1, 2)[1]
    assert found.plot(ax=own, hue="renal")[1] is own[1]
    assert own[1].lines[2].get_ydata().tolist() == expected
    assert len(found.plot(ax=plt.subplots()[1]).lines) == 10
    with pytest.raises(ValueError, match="ax has 2 axes, but 'renal' needs 5"):
        found.plot(ax=own)


def test_the_attainment_figure_has_its_goal_and_histogram():
    found = db.target_probability(draws(mic=MICS), 1)
    ax = found.plot(goal=0.9, frequencies=pd.Series({2: 1, 0.25: 3}))
    assert ax.lines[-1].get_ydata() == [0.9, 0.9]
    middles = [np.sqrt(bar.get_x() * (bar.get_x() + bar.get_width())) for bar in ax.patches]
    assert middles == pytest.approx([0.25, 2])
    assert [bar.get_height() for bar in ax.patches] == [0.75, 0.25]
    assert legend(ax) == ["Share of isolates", "90% goal"]


def test_a_heat_map_frames_what_reaches_the_goal_and_never_rounds_up_to_it():
    shares = xr.DataArray([[0.897, 0.2], [1, 0.9]], {"interval": [12, 8], "dose": [500, 250]})
    found = db.target_probability(xr.DataArray(np.arange(1000) / 1000, dims="draw") < shares)
    ax = found.plot(kind="heatmap", goal=0.9)
    assert ax.images[0].get_array().tolist() == [[0.9, 1], [0.2, 0.897]]
    assert (ticks(ax.xaxis), ticks(ax.yaxis)) == (["250", "500"], ["8", "12"])
    assert [text.get_text() for text in ax.texts] == ["90%", "100%", "20%", "89.7%"]
    assert len(ax.patches) == 2


def test_observations_go_to_their_own_panel():
    band = db.pointwise_band(draws(dose=[1, 3], sex=["f", "m"], time=[0, 1, 3]))
    rows = pd.DataFrame({"sex": ["m", "f", "m"], "time": [0.5, 1, 2], "y": [7, 8, 9]})
    panels = band.plot(observed=rows.set_index(["sex", "time"]).y)
    assert [ax.lines[-1].get_xydata().tolist() for ax in panels] == [[[1, 8]], [[0.5, 7], [2, 9]]]
    ax = band[0, 0].plot(observed=(rows.time, rows.y[::-1]))
    assert sorted(ax.lines[-1].get_xydata().tolist()) == [[0.5, 7], [1, 8], [2, 9]]


def test_style_arguments_and_the_users_colours_are_used():
    band = db.pointwise_band(draws(group=["a", "b"], time=[0, 1]), center="median")
    ax = band.plot(c=["red", "black"], lw=3, ls=":", alpha=0.5, ylabel="$y", figsize=(3, 2))
    assert [(it.get_color(), it.get_lw(), it.get_ls()) for it in ax.lines] == [
        ("red", 3, ":"),
        ("black", 3, ":"),
    ]
    assert ax.collections[0].get_facecolor().tolist() == [[1, 0, 0, 0.5]]
    assert (ax.get_ylabel(), ax.figure.get_figwidth()) == ("$y", 3)
    assert legend(band[0].plot(label="mine")) == ["mine"]
    with plt.rc_context({"axes.prop_cycle": plt.cycler(color=["#123456"])}):
        assert to_hex(band.plot().lines[0].get_color()) == "#123456"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "dose"}, "no dimension 'dose'"),
        ({"x": [1, 2]}, "x has 2 values"),
        ({"hue": "mic"}, "already along"),
        ({"kind": "pie"}, "kind must be"),
        ({"kind": "heatmap"}, "two axes"),
        ({"goal": 90}, "pass 0.9"),
        ({"frequencies": [1, 2]}, "frequencies has shape"),
        ({"labels": ["a", "b"]}, "2 labels for 1 series"),
    ],
)
def test_bad_arguments_leave_no_figure(options, message):
    with pytest.raises(ValueError, match=message):
        db.target_probability(draws(mic=MICS), 1).plot(**options)
    assert not plt.get_fignums()


def test_a_comparison_opens_the_markers_of_those_that_are_worse():
    data = draws(regimen=["a", "b", "c"]) * [1, 1, 9]
    found = db.compare_probabilities(data, upper=1, along="regimen")
    ax = found.plot()
    assert ax.lines[0].get_xdata().tolist() == (100 * found.difference).values.tolist()
    assert ax.lines[1].get_ydata().tolist() == [2]
    assert ticks(ax.yaxis) == ["a", "b", "c"]
