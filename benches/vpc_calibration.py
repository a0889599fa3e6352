"""How often a visual predictive check rejects a correct model, and a wrong one, as Markdown."""

import numpy as np

import drawband as db

STUDIES, REPLICATES, SUBJECTS = 2000, 199, 24
TIMES = np.array([0.5, 1, 2, 4, 8, 12])
DOSE = np.repeat([1.0, 2.0], SUBJECTS // 2 * len(TIMES))


def simulate(rng, time, count, rate=0.2):
    """Studies in which each subject has a volume and a rate, so their samples are correlated."""
    volume, spread = rng.lognormal(0, 0.3, (2, count, SUBJECTS)).repeat(len(TIMES), axis=-1)
    return 10 * DOSE / volume * np.exp(-rate * spread * time + rng.normal(0, 0.15, volume.shape))


def main():
    rng = np.random.default_rng(1)
    time = np.tile(TIMES, SUBJECTS) * rng.uniform(0.9, 1.1, len(DOSE))
    prediction = 10 * DOSE * np.exp(-0.2 * time)
    settings = {
        "Plain": {},
        "Two strata": {"by": DOSE},
        "Prediction-corrected": {"prediction": prediction},
        "Censored": {"lloq": 2.5},
        "All three": {"by": DOSE, "prediction": prediction, "lloq": 2.5},
    }
    counts = np.zeros((len(settings), 3))
    for _ in range(STUDIES):
        right, *replicates = simulate(rng, time, 1 + REPLICATES)
        (wrong,), replicates = simulate(rng, time, 1, rate=0.28), np.array(replicates)
        for row, options in zip(counts, settings.values(), strict=True):
            check, other = (db.vpc(it, replicates, time=time, **options) for it in (right, wrong))
            outside = (check.observed < check.lower) | (check.observed > check.upper)
            row += check.p_value <= 0.05, outside.any(), other.p_value <= 0.05
    print(
        "| Check | Right model: p <= 0.05 | Right model: leaves a band | Wrong model: p <= 0.05 |"
    )
    print("| --- | --- | --- | --- |")
    for name, row in zip(settings, counts / STUDIES, strict=True):
        print(f"| {name} | {row[0]:.1%} | {row[1]:.0%} | {row[2]:.0%} |")


if __name__ == "__main__":
    main()
