"""Long tables, exposures and the visual predictive check, from the user's object to the result."""

from functools import partial

import duckdb
import numpy as np
import polars as pl
from measure import Contest
from numpy.testing import assert_allclose

import drawband as db
from drawband import exposure

END = 24.0


def simulate(rng, shape, *layout):
    """A table of draws x times, or draws x subjects x times, and its name."""
    *ids, time = (it.ravel() for it in np.indices(shape))
    columns = dict(zip(("rep", "id"), ids, strict=False))
    columns |= {"t": time * END / (shape[-1] - 1), "c": rng.lognormal(size=time.size)}
    if "own times" in layout:
        # The same design in every draw, as a study's is.
        late = rng.uniform(0, 0.9 * END / shape[-1], shape[1:]).round(2)
        late[:, [0, -1]] = 0
        columns["t"] = columns["t"] + np.tile(late.ravel(), shape[0])
    if "new subjects" in layout:
        columns["id"] = columns["id"] + shape[1] * columns["rep"]
    frame = pl.DataFrame(columns)
    if "text keys" in layout:
        frame = frame.with_columns(pl.format("sim{}", "rep").alias("rep"))
    if "shuffled" in layout:
        frame = frame.sample(fraction=1, shuffle=True, seed=1)
    sizes = " x ".join(f"{size:,}" for size in shape)
    return frame, ", ".join([sizes, *layout])


def contest(name, frame, layout, ours, query, sql, check):
    """`query` is for a lazy Polars frame, and `sql` for DuckDB on its own copy of the table."""
    own = frame.to_pandas() if "pandas" in layout else frame
    database = duckdb.connect(config={"threads": db.get_num_threads()})
    database.register("given", frame.to_arrow())
    database.execute("create table rows as select * from given")
    peers = {
        "Polars": lambda: query(frame.lazy()).collect(),
        "Polars streaming": lambda: query(frame.lazy()).collect(engine="streaming"),
        "DuckDB": lambda: database.execute(sql).fetchnumpy(),
    }
    check(ours(own), peers["Polars"]())
    goal = 1 if len(frame) < 10**6 else 2 if {"shuffled", "text keys"} & set(layout) else 4
    return Contest(name, partial(ours, own), peers, frame["c"].to_numpy(), {"fastest": goal})


def table(frame, **more):
    subject = "id" if "id" in frame.columns else None
    return db.DrawTable(frame, value="c", draw="rep", subject=subject, time="t", **more)


def limits(rows):
    ends = {"lower": 0.025, "upper": 0.975}
    found = {name: pl.col("c").quantile(q, "equiprobable") for name, q in ends.items()}
    return rows.group_by("t").agg(**found).sort("t")


LIMITS = "select t, quantile_disc(c, [0.025, 0.975]) from {} group by t order by t"


def same_band(band, theirs):
    assert_allclose([band.lower, band.upper], theirs["lower", "upper"].to_numpy().T, 1e-12)


def band(shape, *layout, rng):
    frame, name = simulate(rng, shape, *layout)

    def ours(frame):
        return db.pointwise_band(table(frame))

    return contest(f"Band: {name}", frame, layout, ours, limits, LIMITS.format("rows"), same_band)


def medians(shape, *layout, rng):
    frame, name = simulate(rng, shape, *layout)
    bins = np.arange(0, END + 4, 3) if "own times" in layout else None

    def ours(frame):
        return db.pointwise_band(db.population_curves(table(frame, bins=bins), "median"))

    def query(rows):
        time = pl.col("t") if bins is None else pl.col("t") // 3
        return limits(rows.group_by("rep", time).agg(pl.col("c").median()))

    time = "t" if bins is None else "floor(t / 3)"
    inner = f"(select {time} as t, median(c) as c from rows group by rep, {time})"
    name = f"Band of medians: {name}"
    return contest(name, frame, layout, ours, query, LIMITS.format(inner), same_band)


def probability(shape, *layout, rng):
    frame, name = simulate(rng, shape, *layout)

    def ours(frame):
        return db.target_probability(table(frame), 0.5, 2)

    def query(rows):
        return rows.group_by("t").agg(pl.col("c").is_between(0.5, 2).mean()).sort("t")

    def check(found, theirs):
        assert_allclose(found.estimate, theirs["c"], 1e-12)

    sql = "select t, avg((c between 0.5 and 2)::int) from rows group by t order by t"
    return contest(f"Probability: {name}", frame, layout, ours, query, sql, check)


def areas(shape, *layout, rng):
    frame, name = simulate(rng, shape, *layout)

    def ours(frame):
        return exposure.auc(table(frame))

    def query(rows):
        # Rows in a simulator's order need no sort, and the peers are told so.
        rows = rows.sort("t") if "shuffled" in layout else rows
        area = (pl.col("c") + pl.col("c").shift()) * pl.col("t").diff() / 2
        step = pl.when(pl.col("t").diff() > 0).then(area)
        if "shuffled" in layout:
            return rows.group_by("rep", "id").agg(area.sum())
        return rows.with_columns(step).group_by("rep", "id").agg(pl.col("c").sum())

    def check(found, theirs):
        assert_allclose(np.sort(found.to_frame().auc), theirs["c"].sort(), 1e-12)

    sql = """select rep, id, sum(area) from (
        select rep, id, (c + lag(c) over w) * (t - lag(t) over w) / 2 as area
        from rows window w as (partition by rep, id order by t)) group by rep, id"""
    return contest(f"AUCs: {name}", frame, layout, ours, query, sql, check)


def vpc(size, replicates, *layout, rng):
    time, edges = rng.uniform(0, END, size).round(2), np.arange(0, END + 1, 2)
    observed, simulated = rng.lognormal(size=size), rng.lognormal(size=(replicates, size))
    levels, bins = np.array([0.05, 0.5, 0.95]), np.minimum(time // 2, 11)
    rep = np.repeat(np.arange(replicates), size)
    made = pl.DataFrame({"rep": rep, "t": np.tile(time, replicates), "c": simulated.ravel()})
    seen = pl.DataFrame({"t": time, "c": observed})

    def by_sorting():
        found = []
        for cell in range(12):
            rows = np.sort(simulated[:, bins == cell], axis=1)
            share, low = np.modf(levels * (rows.shape[1] - 1))
            low = low.astype(int)
            found.append(rows[:, low] * (1 - share) + rows[:, low + 1] * share)
        return np.quantile(found, [0.025, 0.5, 0.975], axis=1)

    def by_polars():
        each = {f"{q}": pl.col("c").quantile(q, "linear") for q in levels}
        cells = made.group_by("rep", (pl.col("t") // 2).clip(0, 11)).agg(**each)
        ends = [
            pl.col(*each).quantile(q, "linear").name.suffix(f" {q}") for q in (0.025, 0.5, 0.975)
        ]
        return cells.group_by("t").agg(ends)

    def ours():
        if not layout:
            return db.vpc(observed, simulated, time=time, bins=edges)
        study = db.DrawTable(seen, value="c", time="t")
        return db.vpc(study, db.DrawTable(made, value="c", draw="rep", time="t"), bins=edges)

    assert_allclose([ours().lower, ours().median, ours().upper], by_sorting(), 1e-12)
    name = ", ".join([f"VPC: {size:,} observations x {replicates:,} replicates", *layout])
    peers = {"Polars": by_polars} | ({} if layout else {"np.sort": by_sorting})
    goals = {"Polars": 10, "np.sort": 4} if size >= 5000 else {"Polars": 1, "np.sort": 1}
    return Contest(name, ours, peers, simulated, {peer: goals[peer] for peer in peers})


def measure(name, shape, *layout, rng):
    x, times = rng.lognormal(size=shape), np.linspace(0, END, shape[-1])
    if "own times" in layout:
        times = times * rng.uniform(0.9, 1, (shape[0], 1))
    wanted = [0.7, 5.1, 11.3, 23.2] if "4 times" in layout else 5.1

    def between():
        if x.ndim == 1:
            return np.interp(wanted, times, x)
        after = np.searchsorted(times, wanted)
        share = (wanted - times[after - 1]) / (times[after] - times[after - 1])
        return x[:, after - 1] * (1 - share) + x[:, after] * share

    recipe = {
        "auc": lambda: np.trapezoid(x, times),
        "cmax": lambda: x.max(axis=-1),
        "tmax": lambda: times[x.argmax(axis=-1)],
        "at": between,
    }[name]
    ours = partial(getattr(exposure, name), x, times, *[wanted] * (name == "at"))
    assert_allclose(ours(), recipe(), 1e-12)
    title = ", ".join([f"`{name}`: " + " x ".join(f"{size:,}" for size in shape), *layout])
    return Contest(title, ours, {"NumPy": recipe}, x, {"NumPy": 1})


STUDY = (100, 250, 48)
TABLES = {
    "Long tables": [
        partial(band, (100, 10)),
        partial(band, (100, 10), "pandas"),
        partial(band, (1000, 100)),
        partial(band, (20_000, 100)),
        partial(band, (20_000, 100), "shuffled"),
        partial(band, (20_000, 100), "text keys"),
        partial(probability, (20_000, 100)),
        partial(probability, (20_000, 100), "shuffled"),
        partial(medians, (40, 20, 12)),
        partial(medians, STUDY),
        partial(medians, STUDY, "pandas"),
        partial(medians, STUDY, "new subjects"),
        partial(medians, STUDY, "own times"),
        partial(medians, STUDY, "text keys"),
        partial(medians, STUDY, "shuffled"),
        partial(medians, STUDY, "own times", "shuffled"),
        partial(areas, (40, 20, 12)),
        partial(areas, STUDY),
        partial(areas, STUDY, "own times"),
        partial(areas, STUDY, "shuffled"),
        partial(areas, STUDY, "own times", "shuffled"),
    ],
    "Visual predictive checks": [
        partial(vpc, 240, 200),
        partial(vpc, 5000, 1000),
        partial(vpc, 5000, 1000, "from tables"),
    ],
    "Exposures": [
        *(
            partial(measure, name, shape)
            for name in ("auc", "cmax", "tmax", "at")
            for shape in [(100,), (100, 24), (50_000, 49), (500_000,)]
        ),
        partial(measure, "at", (50_000, 49), "4 times"),
        partial(measure, "auc", (50_000, 49), "own times"),
    ],
}
