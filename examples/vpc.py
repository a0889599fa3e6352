"""A prediction-corrected visual predictive check of the theophylline data, from two tables."""

import numpy as np
import pandas as pd
from model import DATA, concentration, fit_subjects

import drawband as db

REPLICATES = 1000


def main():
    rng = np.random.default_rng(1)
    parameters, residual_sd = fit_subjects()
    typical, covariance = parameters.mean(axis=0), np.cov(parameters.T)

    # The samples before the dose have a prediction of 0, which nothing can be corrected by.
    observed = pd.DataFrame(DATA).query("Time > 0")
    dose, time = observed[["Dose"]].to_numpy(), observed[["Time"]].to_numpy()
    observed["pred"] = concentration(typical, dose, time).ravel()

    # Each replicate is the same study again, with new subjects and new residual errors.
    subject = observed["Subject"].factorize()[0]
    people = rng.multivariate_normal(typical, covariance, (REPLICATES, len(parameters)))
    values = concentration(people[:, subject], dose, time).ravel()
    simulated = pd.concat([observed.assign(rep=rep) for rep in range(REPLICATES)])
    simulated["conc"] = values + rng.normal(0, residual_sd, len(values))

    columns = {"value": "conc", "time": "Time", "subject": "Subject"}
    check = db.vpc(
        db.DrawTable(observed, **columns),
        db.DrawTable(simulated, draw="rep", **columns),
        prediction="pred",
        label="concentration (mg/L)",
    )
    print(check)

    figure = check.plot()
    figure.axes[0].set(xlabel="Time (h)", title="Theophylline after one oral dose")
    figure.savefig("vpc.png", dpi=110)
    print("\nSaved vpc.png")


if __name__ == "__main__":
    main()
