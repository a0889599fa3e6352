"""The visual predictive check, against tidyvpc's values and against its definition."""

import json
import pickle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import drawband as db

FOLDER = Path(__file__).parent / "data" / "theoph" / "vpc"
SEEN, SIMULATED = pd.read_csv(FOLDER / "observed.csv"), np.load(FOLDER / "simulated.npy")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
MADE = pd.concat(
    [SEEN.assign(REP=rep, DV=row) for rep, row in enumerate(SIMULATED)], ignore_index=True
)
VARIANTS = {
    "plain": {},
    "stratified": {"by": "GROUP"},
    "corrected": {"prediction": "PRED"},
    "stratified_corrected": {"by": "GROUP", "prediction": "PRED"},
    "censored": {"lloq": EXPECTED["lloq"]},
}


def from_arrays(seen=SEEN, **options):
    given = {name: SEEN[it] if name in ("by", "prediction") else it for name, it in options.items()}
    return db.vpc(seen.DV, SIMULATED[:, seen.index], time=SEEN.TIME, **given)


def from_tables(seen=SEEN, made=MADE, subject="ID", **options):
    names = {"value": "DV", "time": "TIME", "subject": subject}
    return db.vpc(db.DrawTable(seen, **names), db.DrawTable(made, draw="REP", **names), **options)


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "check",
    [
        from_arrays,
        lambda **options: from_arrays(shuffled(SEEN), **options),
        from_tables,
        lambda **options: from_tables(shuffled(SEEN), pl.from_pandas(shuffled(MADE)), **options),
        lambda **options: from_tables(shuffled(SEEN), MADE.drop(columns="PRED"), **options),
        lambda **options: from_tables(SEEN.drop(columns="PRED"), subject=None, **options),
        lambda **options: from_tables(
            made=MADE.assign(TIME=MADE.TIME * (1 + MADE.REP % 3 * 2e-16)), **options
        ),
    ],
)
def test_every_value_of_tidyvpc(variant, check):
    found = check(bins=EXPECTED["breaks"], **VARIANTS[variant])
    for part, rows in zip((found, found.censored), EXPECTED[variant].values(), strict=False):
        wanted = pd.DataFrame(rows)
        ours = part.to_frame().rename(columns={"GROUP": "group"})[wanted.columns]
        pd.testing.assert_frame_equal(ours, wanted, check_dtype=False, rtol=1e-12, atol=1e-13)


def definition(studies, time, edges, lloq, uloq):
    """The p-value and the envelope, with the observations as the first study."""
    bins = np.minimum(np.searchsorted(edges, time, "right"), len(edges) - 1)
    censored = np.where(studies < lloq, -1e300, np.where(studies > uloq, 1e300, studies))
    cells = [bins == it for it in np.unique(bins)]
    parts = [np.quantile(censored[:, cell], q, axis=1) for q in (0.1, 0.5) for cell in cells]
    parts = [np.where(abs(it) > 1e200, np.copysign(np.inf, it), it) for it in parts]
    beyond = [
        it for it, limit in ((studies < lloq, lloq), (studies > uloq, uloq)) if np.isfinite(limit)
    ]
    curves = np.transpose(parts + [it[:, cell].mean(axis=1) for it in beyond for cell in cells])
    ranks = stats.rankdata(curves, axis=0)
    vectors = list(map(tuple, np.sort(np.minimum(ranks, len(curves) + 1 - ranks), axis=1)))
    p = np.array([np.mean([other <= mine for other in vectors]) for mine in vectors])
    return p[0], curves[p > 0.2 + 1e-9].min(axis=0), curves[p > 0.2 + 1e-9].max(axis=0)


@settings(max_examples=60)
@given(
    st.integers(0, 2**32), st.sampled_from([None, 0.5]), st.sampled_from([None, 9]), st.booleans()
)
def test_the_p_value_and_the_envelope_are_the_definition(seed, lloq, uloq, tied):
    rng = np.random.default_rng(seed)
    time, edges = rng.uniform(0, 3, 50), [0, 1, 2, 3]
    studies = rng.lognormal(size=(rng.integers(12, 70), 50)).round(1 if tied else 12)
    studies[0] *= rng.choice([1, 2])
    options = {"bins": edges, "percentiles": [0.1, 0.5], "level": 0.8, "lloq": lloq, "uloq": uloq}
    found = db.vpc(studies[0], studies[1:], time=time, **options)
    p, lower, upper = definition(studies, time, edges, lloq or -np.inf, uloq or np.inf)
    assert found.p_value == pytest.approx(p, 1e-12)
    for name, wanted in (("envelope_lower", lower), ("envelope_upper", upper)):
        ours = [getattr(part, name).T.ravel() for part in (found, found.censored) if part]
        assert_allclose(np.concatenate(ours), wanted, 1e-12)


@pytest.mark.parametrize("options", [{}, {"lloq": 0.8, "prediction": True, "by": True}])
def test_a_correct_model_is_rejected_at_the_stated_rate(options, rng):
    time, arm = rng.uniform(0, 12, 90), np.repeat([1.0, 2.0], 45)
    typical = 3 * arm * np.exp(-time / 6)
    given = options | ({"prediction": typical, "by": arm} if options else {})
    rejected = []
    for _ in range(500):
        studies = (
            typical
            * rng.lognormal(0, 0.4, (100, 15)).repeat(6, axis=1)
            * rng.lognormal(0, 0.2, (100, 90))
        )
        rejected.append(
            db.vpc(studies[0], studies[1:], time=time, level=0.9, **given).p_value <= 0.1
        )
    assert 0.06 < np.mean(rejected) < 0.14


def test_logarithms_are_corrected_by_a_difference():
    options = {"time": SEEN.TIME, "bins": 5, "method": "lower"}
    values, predictions = np.abs(SIMULATED), SEEN.PRED.to_numpy()
    logs = db.vpc(
        np.log(SEEN.DV), np.log(values), prediction=np.log(predictions), log=True, **options
    )
    bins = logs.observations.bin
    shifted = np.log(SEEN.DV / predictions) + np.log(SEEN.PRED).groupby(bins).transform("median")
    assert_allclose(logs.observed[:, 1], shifted.groupby(bins).quantile(0.5, "lower"), 1e-13)


def test_automatic_bins_follow_the_protocol(rng):
    nominal = np.tile([0.5, 1, 2, 4, 8, 12, 24], 14)
    for time in (nominal, nominal * rng.uniform(0.93, 1.07, 98)):
        found = db.vpc(np.ones(98), np.ones((40, 98)), time=time)
        assert pd.Series(nominal).groupby(found.observations.bin).nunique().max() == 1
    assert (
        db.vpc(np.ones(98), np.ones((40, 98)), time=rng.random(98), bins=7).n.tolist() == [14] * 7
    )
    assert db.vpc(np.ones(98), np.ones((40, 98)), time=nominal, bins=50).n.tolist() == [14] * 7


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("replicates x the 120", lambda: db.vpc(SEEN.DV.values, SIMULATED.T, time=SEEN.TIME)),
        ("time has 119 values", lambda: db.vpc(SEEN.DV, SIMULATED, time=SEEN.TIME.values[1:])),
        (
            "observation 3 is NaN",
            lambda: from_arrays(SEEN.assign(DV=SEEN.DV.mask(SEEN.index == 3))),
        ),
        (
            r"NaN or masked, the first at index \(0, 0\)",
            lambda: db.vpc(SEEN.DV, SIMULATED * np.nan, time=SEEN.TIME),
        ),
        ("values are infinite", lambda: db.vpc(SEEN.DV, SIMULATED * np.inf, time=SEEN.TIME)),
        ("outside the bins", lambda: from_arrays(bins=[0, 12, 24])),
        ("for 95% pass 0.95", lambda: from_arrays(percentiles=[5, 50, 95])),
        ("lloq must be under uloq", lambda: from_arrays(lloq=3, uloq=2)),
        (
            "prediction must be positive",
            lambda: from_tables(SEEN.assign(PRED=SEEN.PRED - 3), prediction="PRED"),
        ),
        ("REP=0 has 119 rows", lambda: from_tables(made=MADE[1:])),
        ("119 rows, but each replicate has 120", lambda: from_tables(SEEN[1:])),
        ("fewer rows at TIME=1.25", lambda: from_tables(SEEN.assign(TIME=SEEN.TIME + 1))),
        (
            "'TIME' differs between replicates",
            lambda: from_tables(made=MADE.assign(TIME=MADE.TIME + MADE.REP)),
        ),
        (
            "pass subject to both",
            lambda: from_tables(shuffled(SEEN), MADE.drop(columns="PRED"), None, prediction="PRED"),
        ),
        ("both be DrawTables", lambda: db.vpc(db.DrawTable(SEEN, value="DV"), SIMULATED)),
    ],
)
def test_bad_input(message, call):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_few_replicates_warn():
    with pytest.warns(db.FewDrawsWarning, match="at least 40"):
        db.vpc(SEEN.DV, SIMULATED[:20], time=SEEN.TIME)


def test_the_result_prints_pickles_and_plots():
    arms = {"arm": SEEN.GROUP.map({"low": "$5 <b>", "high": "$x^$"}), "odd": SEEN.ID % 2}
    found = db.vpc(SEEN.DV, SIMULATED, time=SEEN.TIME, by=arms, lloq=2, label="$^$")
    assert pickle.loads(pickle.dumps(found)) == found
    assert f"p = {found.p_value:.3g}" in repr(found)
    assert "&lt;b&gt;" in found._repr_html_()
    assert found.to_dict()["censored"]["observed"] == found.censored["observed"].tolist()
    figure = found.plot()
    figure.canvas.draw()
    assert [ax.get_title() for ax in figure.axes[:3]] == [
        "arm = $5 <b>, odd = 0",
        "",
        "arm = $5 <b>, odd = 1",
    ]
    first = (found.groups["arm"] == "$5 <b>") & (found.groups["odd"] == 0)
    assert_array_equal(figure.axes[0].lines[4].get_ydata(), found.observed[first, 1])
    assert_array_equal(figure.axes[1].lines[1].get_ydata(), found.censored.observed[first, 0])
    own, ax = plt.subplots()
    ax.set_title("Mine")
    assert (from_arrays().plot(ax, envelope=True, log=True), ax.get_title()) == (own, "Mine")
    plt.close("all")


def stored_examples():
    rows = {"rep": ["b", "b", "a", "a"], "t": [0, 1, 0, 2], "c": [1.0, 2, 3, 4], "arm": [7] * 4}
    table = db.DrawTable(rows, value="c", draw="rep", time="t", by="arm", bins=2)
    seen = SEEN[:8]
    return table, db.vpc(seen.DV, SIMULATED[:, :8], time=seen.TIME, by=seen.GROUP, bins=2, lloq=3)


def test_stored_tables_and_checks_open_whole():
    table, check = pickle.loads((FOLDER.parents[1] / "stored/format-2-tables.pickle").read_bytes())
    made = stored_examples()
    assert table.to_frame().equals(made[0].to_frame())
    assert db.quantile(table, 1.0).to_numpy().tolist() == [[3, 4]]
    assert check == made[1]
