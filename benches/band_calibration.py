"""How often bands hold a known truth, beside what they report. Seeded; prints Markdown tables."""

import warnings
from functools import partial

import numpy as np

import drawband as db


def smooth(rng, n, times=48, spread=1.0, noise=0.02):
    """One-compartment curves with log-normal parameters, and noise at each time."""
    grid = np.linspace(0.5, 24, times)
    sds = spread * np.array([0.15, 0.3, 0.1])
    ke, ka, scale = np.exp(rng.normal(np.log([0.09, 1.5, 10]), sds, (n, 3)).T[..., None])
    curves = scale * ka / (ka - ke) * (np.exp(-ke * grid) - np.exp(-ka * grid))
    return curves * rng.lognormal(0, noise, curves.shape)


def white(rng, n, times):
    return rng.normal(size=(n, times))


CURVES = {
    "Smooth, 40 x 48": (40, smooth),
    "Smooth, 1,000 x 48": (1000, smooth),
    "Skewed, 300 x 30": (300, partial(smooth, times=30, spread=3)),
    "Noisy, 200 x 200": (200, partial(smooth, times=200, noise=0.2)),
    "White, 60 x 500": (60, partial(white, times=500)),
    "Heavy tails, 150 x 20": (150, lambda rng, n: rng.standard_t(3, (n, 20))),
    "Counts, 100 x 12": (100, lambda rng, n: rng.poisson(np.linspace(2, 9, 12), (n, 12))),
}
BANDS = {
    "Pointwise": db.pointwise_band,
    "Maximum deviation": db.simultaneous_band,
    "HDI": partial(db.pointwise_band, method="hdi"),
    "Median and MAD": partial(db.simultaneous_band, center="median", scale="mad"),
    "Conformal": partial(db.simultaneous_band, method="conformal"),
    "Rank": partial(db.simultaneous_band, method="rank"),
    "Extreme rank length": partial(db.simultaneous_band, method="erl"),
}


def held_and_reported(band, fresh):
    inside = (fresh >= band.lower) & (fresh <= band.upper)
    held = inside.all(axis=1) if band.kind == "simultaneous" else inside
    return held.mean(), np.mean(band.new_draw_coverage)


def new_curves(make, n, draw, runs, seed):
    """The mean share of fresh curves that a band holds, and the mean share that it reports."""
    rng = np.random.default_rng(seed)
    fresh = draw(rng, 2000)
    found = [
        held_and_reported(make(draw(rng, n)), fresh if run % 10 else (fresh := draw(rng, 2000)))
        for run in range(runs)
    ]
    return np.mean(found, axis=0)


def weighted(make, shift, runs, seed):
    """The same for 400 normal draws that are weighted to stand for those `shift` SDs higher."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(runs):
        level, fresh = rng.normal(size=(400, 1)), rng.normal(shift, 1, (1000, 1))
        band = make(level + rng.normal(size=(400, 8)), weights=np.exp(shift * level[:, 0]))
        found.append(held_and_reported(band, fresh + rng.normal(size=(1000, 8))))
    return np.mean(found, axis=0)


def predicted(draws, between, runs, seed):
    """The same for individuals, 50 to a draw, whose draws differ by `between` of their SD."""
    rng = np.random.default_rng(seed)

    def subjects(draws, each):
        return rng.normal(0, between, (draws, 1, 4)) + rng.normal(size=(draws, each, 4))

    found = [
        held_and_reported(db.prediction_band(subjects(draws, 50)), subjects(1000, 1)[:, 0])
        for _ in range(runs)
    ]
    return np.mean(found, axis=0)


SUBJECTS = {
    "Smooth": smooth,
    "Skewed": partial(smooth, spread=2.5),
    "Noisy": partial(smooth, times=12, spread=1.5, noise=0.15),
    "Differences": lambda rng, n: smooth(rng, n, 24) - smooth(rng, n, 24),
    "White": partial(white, times=24),
}


def true_mean_held(make, n, draw, runs, seed):
    """The share of studies of `n` subjects whose band holds the true mean curve."""
    rng = np.random.default_rng(seed)
    truth = draw(rng, 200_000).mean(axis=0)
    bands = (make(draw(rng, n), rng) for _ in range(runs))
    return np.mean([held_and_reported(band, truth[None])[0] for band in bands])


def plain_bootstrap(subjects, rng):
    counts = rng.multinomial(len(subjects), np.full(len(subjects), 1 / len(subjects)), 1000)
    return db.simultaneous_band(counts @ subjects / len(subjects), center=subjects.mean(axis=0))


STUDIES = {
    "`bootstrap_band`": lambda x, rng: db.bootstrap_band(x, rng=rng),
    "Pointwise": lambda x, rng: db.bootstrap_band(x, simultaneous=False, n_resamples=499, rng=rng),
    "Plain resampled means": plain_bootstrap,
}


def show(corner, rows):
    columns = next(iter(rows.values()))
    print(f"\n| {corner} | {' | '.join(columns)} |\n{'| --- ' * (1 + len(columns))}|")
    for name, row in rows.items():
        cells = [" / ".join(f"{100 * x:.1f}" for x in np.ravel(cell)) for cell in row.values()]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(seed=2027):
    warnings.simplefilter("ignore", db.FewDrawsWarning)
    show(
        "Curves",
        {
            name: {band: new_curves(make, *spec, 300, seed) for band, make in BANDS.items()}
            for name, spec in CURVES.items()
        },
    )
    bands = dict(list(BANDS.items())[:2])
    show(
        "Weighted",
        {
            f"Shift of {shift} SD": {
                band: weighted(make, shift, 300, seed) for band, make in bands.items()
            }
            for shift in (0.5, 1.5)
        },
    )
    show(
        "Prediction band",
        {
            f"{draws} draws": {
                f"Between draws {it} SD": predicted(draws, it, 300, seed) for it in (0.3, 1, 3)
            }
            for draws in (10, 30, 100)
        },
    )
    show(
        "12 / 30 / 100 subjects",
        {
            name: {
                study: [true_mean_held(make, n, draw, 1000, seed) for n in (12, 30, 100)]
                for study, make in STUDIES.items()
            }
            for name, draw in SUBJECTS.items()
        },
    )


if __name__ == "__main__":
    main()
