"""How often bands hold a known truth. Seeded; prints Markdown tables."""

import numpy as np

import drawband as db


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
    show("Curves", {f"{n:,}": band_coverage(n, 100) for n in (200, 1000, 4000, 20_000)})
