"""Choosing a regimen for one individual from MCMC draws.

The regimens and the target are illustrations, not clinical guidance.
"""

import matplotlib.pyplot as plt
import numpy as np
from model import DATA, concentration, fit_subjects

import drawband as db

SUBJECT, INTERVAL, TARGET = 6, 8, (10, 20)
DOSES = np.arange(250, 551, 50)  # mg


def sample_posterior(rng, rows, chains=4, draws=4000, warm_up=1000):
    """Random-walk Metropolis on the log parameters and the log of the residual SD on log scale."""
    fits, _ = fit_subjects()
    mean, sd = np.r_[fits.mean(axis=0), np.log(0.15)], np.r_[fits.std(axis=0, ddof=1), 0.5]

    def log_density(theta):
        predicted = concentration(theta[:, :3], rows["Dose"], rows["Time"])
        z = np.log(rows["conc"] / predicted) / np.exp(theta[:, 3:])
        prior = (((theta - mean) / sd) ** 2).sum(axis=1)
        return -(prior + (z**2).sum(axis=1)) / 2 - len(rows) * theta[:, 3]

    theta, step = mean + sd * rng.normal(size=(chains, 4)) / 2, np.diag(sd) / 5
    density, history = log_density(theta), []
    for iteration in range(warm_up + draws):
        if iteration == warm_up:
            step = np.linalg.cholesky(np.cov(np.concatenate(history[warm_up // 2 :]).T)).T
        proposal = theta + rng.normal(size=theta.shape) @ step
        proposed = log_density(proposal)
        accept = np.log(rng.random(chains)) < proposed - density
        theta, density = (
            np.where(accept[:, None], proposal, theta),
            np.where(accept, proposed, density),
        )
        history.append(theta)
    return np.stack(history[warm_up:], axis=1)


def main():
    rows = DATA[(DATA["Subject"] == SUBJECT) & (DATA["Time"] > 0)]
    theta = sample_posterior(np.random.default_rng(2), rows)
    times = np.linspace(0, INTERVAL, 49)
    doses = DOSES[:, None] / rows["Wt"][0]
    curves = concentration(theta[:, :, None, :3], doses, times, INTERVAL)  # chain, draw, dose, time
    chains = {"chain_axis": 0, "axis": 1}

    # A measured trough has residual error too, which is integrated out rather than simulated.
    troughs, log_sd = db.exposure.cmin(curves, times), np.exp(theta[..., 3])
    measured = db.integrated_probability(troughs, *TARGET, log_sd=log_sd, **chains)
    throughout = db.curve_probability(curves, *TARGET, **chains)
    print(f"Subject {SUBJECT} at steady state, with {DOSES} mg every {INTERVAL} h\n")
    print(f"A measured trough:\n{measured}\n\nThe true concentration:\n{throughout}\n")
    best = throughout.estimate.argmax()
    print(f"Best: {DOSES[best]} mg, with probability {throughout.estimate[best]:.3f}")

    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    measured.plot(DOSES, left)
    throughout.plot(DOSES, left)
    left.legend(left.lines, ["measured trough", "whole curve"], frameon=False)
    left.set(xlabel=f"Dose (mg every {INTERVAL} h)", title="Attainment of 10 to 20 mg/L")
    chosen = curves[:, :, best].reshape(-1, len(times))
    fan = db.pointwise_band(chosen, [0.5, 0.8, 0.95], center="median", times=times)
    fan.plot(chosen, right, target=TARGET)
    right.set(
        xlabel="Time after dose (h)", ylabel="Concentration (mg/L)", title=f"{DOSES[best]} mg"
    )
    figure.savefig("regimens.png", dpi=100)
    print("Saved regimens.png")


if __name__ == "__main__":
    main()
