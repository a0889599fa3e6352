"""A band for the population median from simulated subjects, with its checks."""

import matplotlib.pyplot as plt
import numpy as np
from model import concentration, fit_subjects

import drawband as db

DOSE, DRAWS = 4.5, 1000  # mg/kg
TIMES = np.r_[0:2:0.125, 2:24.1:0.5]


def simulate(rng, fits, subjects):
    """For each bootstrap resample of the fitted subjects, the curves of new subjects."""
    for _ in range(DRAWS):
        resample = rng.choice(fits, len(fits))
        parameters = rng.multivariate_normal(resample.mean(axis=0), np.cov(resample.T), subjects)
        yield concentration(parameters, DOSE, TIMES)


def main():
    rng, (fits, _) = np.random.default_rng(3), fit_subjects()
    for count in (10, 300):
        subjects = np.array(list(simulate(rng, fits, count)))
        curves = db.population_curves(subjects, "median")
        report = db.check_band(curves, times=TIMES, subjects=subjects, summary="median")
        print(f"With {count} subjects in each draw\n{report}\n")

    # From an iterator, draws x subjects x times never exists, so subjects can be plentiful.
    curves = db.population_curves(simulate(rng, fits, 1000), "median")
    about = {"times": TIMES, "source": "bootstrap"}
    median = db.simultaneous_band(curves, log=True, label="the population median", **about)
    individuals = db.prediction_band(subjects, **about)
    print(median.interpretation, individuals.interpretation, sep="\n\n")

    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    median.plot(ax=individuals.plot(ax=left))
    median.plot_width(right)
    left.set(xlabel="Time (h)", ylabel="Concentration (mg/L)", title="Individuals and their median")
    right.set(xlabel="Time (h)", title="Width of the band for the median")
    figure.savefig("population.png", dpi=100)
    print("\nSaved population.png")


if __name__ == "__main__":
    main()
