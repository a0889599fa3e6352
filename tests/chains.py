"""Markov chains of many kinds, as chains x draws x variables."""

import numpy as np


def autoregressive(rng, shape, correlation):
    values = rng.normal(size=shape)
    for draw in range(1, shape[1]):
        values[:, draw] += correlation * values[:, draw - 1]
    return values


def rejecting(rng, shape):
    """Draws that repeat, as when Metropolis rejects a move."""
    moves = np.maximum.accumulate((rng.random(shape) < 0.3) * np.arange(shape[1])[:, None], axis=1)
    return np.take_along_axis(autoregressive(rng, shape, 0.5), moves, axis=1)


KINDS = {
    "independent": lambda rng, shape: rng.normal(size=shape),
    "correlated": lambda rng, shape: 5 + autoregressive(rng, shape, 0.8),
    "antithetic": lambda rng, shape: autoregressive(rng, shape, -0.9),
    "wandering": lambda rng, shape: autoregressive(rng, shape, 1),
    "apart": lambda rng, shape: rng.normal(size=shape) + 3 * np.arange(shape[0])[:, None, None],
    "heavy": lambda rng, shape: rng.standard_cauchy(shape),
    "skewed": lambda rng, shape: np.exp(3 * rng.normal(size=shape)),
    "rejecting": rejecting,
    "rounded": lambda rng, shape: rng.normal(size=shape).round(1),
    "counts": lambda rng, shape: rng.poisson(3, shape),
    "binary": lambda rng, shape: (rng.random(shape) < 0.3).astype(float),
    # Values that differ only in their last bits, far from the rest.
    "clustered": lambda rng, shape: rng.integers(3, size=shape) + 1e-14 * rng.normal(size=shape),
}


def chains_of(kind, seed, chains, draws, variables=3):
    return KINDS[kind](np.random.default_rng(seed), (chains, draws, variables))
