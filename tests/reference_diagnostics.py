"""The diagnostics of one variable, as chains x draws, straight from their definitions."""

import numpy as np
from scipy import special, stats


def halves(x):
    half = x.shape[1] // 2
    return np.concatenate([x[:, :half], x[:, x.shape[1] - half :]])


def scores(x):
    return special.ndtri((stats.rankdata(x).reshape(x.shape) - 3 / 8) / (x.size + 1 / 4))


def variances(x):
    """The mean variance within a chain, and the estimate of the variance over all of them."""
    n, within = x.shape[1], (x - x[:, :1]).var(axis=1, ddof=1).mean()
    return within, (n - 1) / n * within + x.mean(axis=1).var(ddof=1)


def basic_rhat(x):
    if x.shape[1] < 2 or np.ptp(x) == 0:
        return np.nan
    within, pooled = variances(x)
    return np.sqrt(pooled / within) if within else np.inf


def rhat(x):
    folded = abs(x - np.median(x))
    return np.max([basic_rhat(scores(halves(x))), basic_rhat(scores(halves(folded)))])


class Knife(Exception):
    """Geyer's sum would end or go on according to a rounding error."""


def basic_ess(x):
    n = x.shape[1]
    if n < 3 or np.ptp(x) == 0:
        return np.nan
    (within, pooled), centred = variances(x), x - x.mean(axis=1, keepdims=True)
    covariances = np.mean([np.correlate(c, c, "full")[n - 1 :] / n for c in centred], axis=0)
    correlations = np.append(1, 1 - (within - covariances[1:]) / pooled)
    pairs = correlations[: n // 2 * 2].reshape(-1, 2).sum(axis=1)[: max(0, (n - 4) // 2) + 1]
    summed = np.argmax(np.append(pairs[:-1], 0) <= 0)
    if abs(pairs[: summed + 1]).min() < 1e-11:
        raise Knife
    last = correlations[2 * summed] if pairs[summed] >= 0 else max(correlations[2 * summed], 0)
    time = 2 * np.minimum.accumulate(pairs[:summed]).sum() - 1 + last if summed else 2
    return x.size / max(time, 1 / np.log10(x.size))


def ess(x, method, q=0.5):
    if method == "tail":
        return np.min([ess(x, "quantile", 0.05), ess(x, "quantile", 0.95)])
    if method == "bulk":
        return basic_ess(scores(halves(x)))
    series = {"mean": x, "sd": (x - x.mean()) ** 2, "quantile": x <= np.quantile(x, q)}[method]
    return basic_ess(halves(series * 1.0))


def mcse(x, method, q=0.5):
    size = ess(x, method, q)
    if np.isnan(size):
        return np.nan
    if method == "mean":
        return x.std(ddof=1) / np.sqrt(size)
    if method == "sd":
        return np.sqrt(np.var((x - x.mean()) ** 2) / size / x.var()) / 2
    low, high = x.size * stats.beta.ppf([0.1586553, 0.8413447], size * q + 1, size * (1 - q) + 1)
    ordered = np.sort(x, axis=None)
    return (ordered[int(np.ceil(high)) - 1] - ordered[max(int(low), 1) - 1]) / 2


def rhat_nested(x, superchains):
    groups = np.array([x[np.equal(superchains, name)] for name in set(superchains)])
    among = groups.mean(axis=2).var(axis=1, ddof=1).mean() if groups.shape[1] > 1 else 0
    within = x.var(axis=1, ddof=1).mean() if x.shape[1] > 1 else 0
    return np.sqrt(1 + groups.mean(axis=(1, 2)).var(ddof=1) / (within + among))


def hdi(x, percent):
    ordered = np.sort(x, axis=None)
    span = ordered.size * percent // 100
    return min(zip(ordered, ordered[span:], strict=False), key=lambda ends: ends[1] - ends[0])


def psis(log_weights, r_eff=1):
    """The smoothed and normalised log weights, and k."""
    logs, n = log_weights - log_weights.max(), log_weights.size
    size = int(np.ceil(min(0.2 * n, 3 * np.sqrt(n / r_eff))))
    cut, *tail = np.argsort(logs, kind="stable")[-size - 1 :]
    excess = np.exp(logs[tail]) - np.exp(logs[cut])
    points = 30 + int(np.sqrt(size))
    grid = 1 - np.sqrt(points / (np.arange(points) + 0.5))
    grid = 1 / excess[-1] + grid / (3 * excess[int(size / 4 + 0.5) - 1])
    shapes = np.log1p(-np.outer(grid, excess)).mean(axis=1)
    ratio = special.softmax(size * (np.log(-grid / shapes) - shapes - 1)) @ grid
    shape = np.log1p(-ratio * excess).mean()
    k = (size * shape + 5) / (size + 10)
    fitted = stats.genpareto(k, np.exp(logs[cut]), -shape / ratio)
    logs[tail] = np.minimum(np.log(fitted.ppf((np.arange(size) + 0.5) / size)), 0)
    return special.log_softmax(logs), k
