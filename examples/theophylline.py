"""From theophylline measurements to a target probability and two bands.

The dose and the target are illustrations, not clinical guidance.
"""

import matplotlib.pyplot as plt
import numpy as np
from model import concentration, fit_subjects

import drawband as db

DOSE = 4.5  # mg/kg
DRAWS = 4000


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
