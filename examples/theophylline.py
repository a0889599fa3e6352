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

    # With only 12 subjects, a band of plain resampled means would be too narrow.
    label = f"mean theophylline concentration after {DOSE} mg/kg"
    about = {"times": times, "label": label, "rng": rng}
    pointwise = db.bootstrap_band(individuals, 0.95, simultaneous=False, **about)
    simultaneous = db.bootstrap_band(individuals, 0.95, **about)
    for band in (pointwise, simultaneous):
        print(f"{band.interpretation}\n")

    # A future measurement varies by subject and by residual error, so its draws need both.
    measured = concentration(parameters, DOSE, 6.0)[rng.integers(len(individuals), size=DRAWS), 0]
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
