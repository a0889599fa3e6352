"""How often intervals and bands hold a known truth. Seeded; prints Markdown tables."""

import warnings

import numpy as np
from scipy import signal, special

import drawband as db

DRAWS = 4000
TARGETS = {"0.5": (0.0, np.inf), "0.1": (1.2815515655446004, np.inf), "0.68": (-1.0, 1.0)}


def chains(rng, rho, shape):
    """Standard normal AR(1) draws along the last axis."""
    noise = rng.normal(size=shape)
    noise[..., 1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], noise)


def streamed(x, *limits):
    counter = db.TargetCounter(*limits, axis=1)
    for chunk in np.split(x, 8, axis=1):
        counter.update(chunk)
    return counter.result()


def interval_coverage(rho, runs):
    """For each way to ask, the share of 95% intervals that hold each target's true probability."""
    rng = np.random.default_rng([1, int(100 * rho)])
    single, four = chains(rng, rho, (runs, DRAWS)), chains(rng, rho, (runs, 4, DRAWS // 4))
    ways = {
        "One chain": lambda *limits: db.target_probability(single, *limits, axis=1),
        "4 chains": lambda *limits: db.target_probability(four, *limits, chain_axis=1, axis=2),
        "4 flattened": lambda *limits: db.target_probability(four, *limits, axis=(1, 2)),
        "Counter": lambda *limits: streamed(single, *limits),
        "Integrated": lambda *limits: db.integrated_probability(
            0.8 * single, *limits, additive_sd=0.6, axis=1
        ),
        "Formula forced": lambda *limits: db.target_probability(
            single, *limits, axis=1, dependence="independent"
        ),
    }

    def covered(ask, lower, upper):
        low, high = ask(lower, upper).interval()
        truth = special.ndtr(upper) - special.ndtr(lower)
        return np.mean((low <= truth) & (truth <= high))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", db.MixingWarning)
        return {name: [covered(ask, *it) for it in TARGETS.values()] for name, ask in ways.items()}


def curves(rng, n):
    """One-compartment curves with log-normal parameters and a little noise at each time."""
    times = np.linspace(0.5, 24, 48)
    ke, ka, scale = np.exp(
        rng.normal(np.log([0.09, 1.5, 10]), [0.15, 0.3, 0.1], (n, 3)).T[..., None]
    )
    return scale * (np.exp(-ke * times) - np.exp(-ka * times)) * rng.lognormal(0, 0.02, (n, 48))


BANDS = {
    "Pointwise": db.pointwise_band,
    "Maximum deviation": db.simultaneous_band,
    "Maximum deviation, log": lambda x: db.simultaneous_band(x, log=True),
    "Calibrated rank": lambda x: db.simultaneous_band(x, method="rank"),
    "Extreme rank length": lambda x: db.simultaneous_band(x, method="erl"),
}


def band_coverage(n, runs):
    """For each 95% band from `n` curves, the mean share of fresh curves that it holds whole."""
    rng = np.random.default_rng([2, n])
    samples = ((curves(rng, n), curves(rng, 5000)) for _ in range(runs))
    shares = [[make(x).coverage(fresh) for make in BANDS.values()] for x, fresh in samples]
    return dict(zip(BANDS, np.mean(shares, axis=0), strict=True))


def show(corner, rows):
    columns = next(iter(rows.values()))
    print(f"\n| {corner} | {' | '.join(columns)} |\n{'| --- ' * (1 + len(columns))}|")
    for name, row in rows.items():
        cells = [" / ".join(f"{100 * x:.1f}" for x in np.ravel(cell)) for cell in row.values()]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    show("Correlation", {rho: interval_coverage(rho, 5000) for rho in (0, 0.1, 0.3, 0.5, 0.7, 0.9)})
    show("Curves", {f"{n:,}": band_coverage(n, 100) for n in (200, 1000, 4000, 20_000)})
