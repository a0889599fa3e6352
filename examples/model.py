"""The theophylline data and a one-compartment model, shared by the examples.

The data are `Theoph` from R's datasets package (GPL-2 | GPL-3): a study by Dr. Robert Upton,
reported in Boeckmann, Sheiner and Beal (1994), NONMEM Users Guide: Part V.
"""

from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

DATA = np.genfromtxt(Path(__file__).with_name("theophylline.csv"), delimiter=",", names=True)


def concentration(log_parameters, dose, times, interval=np.inf):
    """After a dose in mg/kg, or at steady state if it is repeated every `interval` hours.

    The parameters are the elimination rate, the absorption rate and the clearance.
    """
    ke, ka, clearance = np.exp(np.moveaxis(log_parameters, -1, 0))[..., None]
    eliminated, absorbed = (np.exp(-k * times) / -np.expm1(-k * interval) for k in (ke, ka))
    return dose * ke * ka / (clearance * (ka - ke)) * (eliminated - absorbed)


def fit_subjects():
    """Each subject's log parameters by least squares, and the residual SD."""

    def residuals(log_parameters, rows):
        return concentration(log_parameters, rows["Dose"], rows["Time"]) - rows["conc"]

    subjects = [DATA[DATA["Subject"] == subject] for subject in np.unique(DATA["Subject"])]
    fits = [least_squares(residuals, np.log([0.1, 1.5, 0.04]), args=(rows,)) for rows in subjects]
    variance = sum(2 * fit.cost for fit in fits) / (len(DATA) - 3 * len(fits))
    return np.array([fit.x for fit in fits]), np.sqrt(variance)
