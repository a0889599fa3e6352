"""From theophylline measurements to a target probability and two bands.

The data are `Theoph` from R's datasets package (GPL-2 | GPL-3): a study by Dr. Robert Upton,
reported in Boeckmann, Sheiner and Beal (1994), NONMEM Users Guide: Part V. The dose and the
target below are illustrations, not clinical guidance.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import least_squares

import drawband as db

DOSE = 4.5  # mg/kg
DRAWS = 4000


def concentration(log_parameters, dose, times):
    """One compartment with first-order absorption; the parameters are ke, ka and clearance."""
    ke, ka, clearance = np.exp(np.moveaxis(log_parameters, -1, 0))[..., None]
    return dose * ke * ka / (clearance * (ka - ke)) * (np.exp(-ke * times) - np.exp(-ka * times))


def fit_subjects():
    """Each subject's log parameters by least squares, and the residual SD."""
    data = np.genfromtxt(Path(__file__).with_name("theophylline.csv"), delimiter=",", names=True)

    def residuals(log_parameters, rows):
        return concentration(log_parameters, rows["Dose"], rows["Time"]) - rows["conc"]

    subjects = [data[data["Subject"] == subject] for subject in np.unique(data["Subject"])]
    fits = [least_squares(residuals, np.log([0.1, 1.5, 0.04]), args=(rows,)) for rows in subjects]
    variance = sum(2 * fit.cost for fit in fits) / (len(data) - 3 * len(fits))
    return np.array([fit.x for fit in fits]), np.sqrt(variance)


def main():
    rng = np.random.default_rng(1)
    parameters, residual_sd = fit_subjects()
    times = np.linspace(0, 24, 97)
    individuals = concentration(parameters, DOSE, times)

    # The mean is taken within each resample first, so the bands are about the population mean.
    resamples = rng.integers(len(individuals), size=(DRAWS, len(individuals)))
    curves = individuals[resamples].mean(axis=1)
    about = {"times": times, "source": "bootstrap", "center": individuals.mean(axis=0)}
    label = f"mean theophylline concentration after {DOSE} mg/kg"
    pointwise = db.pointwise_band(curves, 0.95, label=label, **about)
    simultaneous = db.simultaneous_band(curves, 0.95, label=label, **about)
    for band in (pointwise, simultaneous):
        print(f"{band.interpretation}\n  Whole curves inside: {band.coverage(curves):.1%}\n")

    # A future measurement varies by subject and by residual error, so its draws need both.
    measured = concentration(parameters, DOSE, 6.0)[resamples[:, 0], 0]
    measured += rng.normal(0, residual_sd, DRAWS)
    print("Concentration Y (mg/L) measured 6 h after the dose, in a subject like these:")
    print(db.target_probability(measured, 5, 15))

    ax = simultaneous.plot()
    pointwise.plot(ax=ax)
    ax.set(xlabel="Time (h)", ylabel="Concentration (mg/L)", title=label.capitalize())
    ax.figure.set_size_inches(8, 4)
    ax.figure.savefig("theophylline.png", dpi=110)
    plt.close(ax.figure)
    print("\nSaved theophylline.png")


if __name__ == "__main__":
    main()
