"""Draws whose true probability is known, in the forms that people have them.

Every family makes standard normal values unless it says otherwise. None has the sizes, correlations
or probabilities that the estimator's constants were chosen on.
"""

import functools
from dataclasses import dataclass, field

import numpy as np
from scipy import signal, special

import drawband as db

SHARE = 0.2
CHAINS = {"chain_axis": 0, "axis": 1}


@dataclass
class Run:
    """One sample, and what its owner knows about it. The target is at or over `lower`."""

    draws: np.ndarray
    options: dict = field(default_factory=dict)
    truth: float = SHARE
    lower: float | None = None

    def __post_init__(self):
        if self.lower is None:
            self.lower = -special.ndtri(self.truth)


def autoregressive(rng, rho, *shape):
    noise = rng.normal(size=shape)
    noise[..., 1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], noise)


def with_noise(rng, values, share):
    return np.sqrt(1 - share) * values + np.sqrt(share) * rng.normal(size=values.shape)


def chain(rng, rho, length=5000, noise=0.0, truth=SHARE):
    return Run(with_noise(rng, autoregressive(rng, rho, length), noise), truth=truth)


def chains(rng, rho, count=4, length=1200, noise=0.0, truth=SHARE):
    return Run(with_noise(rng, autoregressive(rng, rho, count, length), noise), CHAINS, truth)


def step_by_step(rng, *arguments, **options):
    return Run(chains(rng, *arguments, **options).draws.T.ravel())


def tiled(rng, parents, tiles, noise, truth=SHARE):
    return Run(with_noise(rng, np.tile(rng.normal(size=parents), tiles), noise), truth=truth)


def population(rng, draws, subjects, same):
    """Draws x subjects. A fifth of the variance is the draw's, and `same` the subject's."""
    parts = (
        rng.normal(size=(draws, 1)),
        rng.normal(size=subjects),
        rng.normal(size=(draws, subjects)),
    )
    return Run(sum(map(np.multiply, parts, np.sqrt([0.2, same, 0.8 - same]))), {"axis": (0, 1)})


def flattened(run):
    return Run(run.draws.ravel(), truth=run.truth)


def cut(run, start):
    return Run(run.draws[start:], truth=run.truth)


def resampled(rng, parents, size, named):
    picks = rng.integers(parents, size=size)
    return Run(rng.normal(size=parents)[picks], {"groups": picks} if named else {})


def weighted(rng, shape, size=5000):
    """A normal proposal that is too narrow, which gives weights this Pareto shape."""
    standard = rng.normal(size=size)
    return Run(standard * np.sqrt(1 - shape), {"weights": np.exp(shape * standard**2 / 2)})


def aimed(rng, truth, size=5000):
    """A good importance sampler for a rare event: half of its draws are centred on the limit."""
    limit = -special.ndtri(truth)
    draws = rng.normal(size=size) + limit * rng.integers(2, size=size)
    return Run(draws, {"weights": 1 / (1 + np.exp(limit * draws - limit**2 / 2))}, truth)


def second_mode(rng, stay, mass=0.08, count=4, length=1200):
    """Chains that stay about `stay` draws in a second mode, all of which is in the target."""
    away = np.empty((count, length), bool)
    for row in away:
        spells = rng.geometric([1 / stay, mass / (1 - mass) / stay], (length // 4, 2)).ravel()
        first = int(rng.random() > mass)
        row[:] = (
            first + np.searchsorted(spells[first:].cumsum(), np.arange(length), "right")
        ) % 2 == 0
    draws = rng.normal(size=away.shape) + 20 * away
    return Run(draws, CHAINS, mass + (1 - mass) * SHARE, -special.ndtri(SHARE))


def sobol(rng, dimensions=5, size=2048):
    from scipy.stats import qmc

    return Run(special.ndtri(qmc.Sobol(dimensions, rng=rng).random(size)).sum(1) / dimensions**0.5)


def sampler(make):
    """A family whose runs come several at a time, since real samplers are slow. The runs of one
    generator are made once, and shared by the rows that have the same settings."""
    made = {}

    def family(rng, *settings):
        state = settings, rng.bit_generator.seed_seq.entropy
        if state[1][-1] not in (runs := made.setdefault(settings, {})):
            runs.update(enumerate(make(rng, *settings), state[1][-1]))
        return runs[state[1][-1]]

    return family


@sampler
def _ensembles(rng, walkers, steps):
    """Steps x walkers, for each coordinate of a five-dimensional normal."""
    import emcee

    found = emcee.EnsembleSampler(walkers, 5, lambda x: -(x * x).sum(1) / 2, vectorize=True)
    found.random_state = np.random.RandomState(rng.integers(2**32)).get_state()
    found.run_mcmc(rng.normal(size=(walkers, 5)), steps)
    return np.moveaxis(found.get_chain().astype(np.float32), 2, 0)


def ensemble(rng, walkers, steps, noise=0.0):
    return Run(
        with_noise(
            np.random.default_rng(rng.spawn(1)[0]), _ensembles(rng, walkers, steps).ravel(), noise
        )
    )


@sampler
def _trajectories(rng):
    """4 chains x 1,000 draws of two coordinates of a normal whose neighbours correlate 0.8."""
    import jax
    from numpyro.infer import MCMC, NUTS

    def potential(x):
        return (x[0] ** 2 + ((x[1:] - 0.8 * x[:-1]) ** 2).sum() / 0.36) / 2

    count = 4 * 125
    found = MCMC(
        NUTS(potential_fn=potential),
        num_warmup=300,
        num_samples=1000,
        num_chains=count,
        chain_method="vectorized",
        progress_bar=False,
    )
    found.run(jax.random.key(rng.integers(2**31)), init_params=rng.uniform(-2, 2, (count, 12)))
    draws = np.asarray(found.get_samples(group_by_chain=True))[..., [1, 10]]
    return np.moveaxis(draws, 2, 0).reshape(-1, 4, 1000)


def nuts(rng, flat=False):
    draws = _trajectories(rng)
    return Run(draws.T.ravel()) if flat else Run(draws, CHAINS)


# The ways to ask. Each takes a run and gives an interval for its truth.


def counted(run):
    return db.target_probability(run.draws, run.lower, **run.options).interval()


def whole_curve(run):
    curves = run.draws[..., None] + [0.0, 1.0, 2.0]
    return db.curve_probability(curves, run.lower, **run.options).interval()


def in_chunks(run):
    import dask.array as da

    draws = da.from_array(run.draws, chunks=-(-len(run.draws) // 3))
    return db.target_probability(draws, run.lower, **run.options).interval()


def streamed(run):
    counter = db.TargetCounter(run.lower)
    for chunk in np.array_split(run.draws, 7):
        counter.update(chunk)
    return counter.result().interval()


def integrated(run, sd=0.5):
    predictions = np.sqrt(1 - sd**2) * run.draws
    return db.integrated_probability(
        predictions, run.lower, additive_sd=sd, **run.options
    ).interval()


def cumulative(run):
    thresholds = -special.ndtri(run.truth * np.array([0.5, 1, 1.5]))
    return db.cumulative_response(run.draws, thresholds, [1, 2, 1], **run.options).interval()


def quantile(run):
    """The quantile that the limit is, with 1.96 errors either side, as a range of probability."""
    reach = 1.96 * db.quantile_se(run.draws, 1 - run.truth, **run.options)
    return special.ndtr(np.array([-reach, reach]) - np.quantile(run.draws, 1 - run.truth))


def until(run, half_width):
    left = run.draws

    def take(_, count):
        nonlocal left
        taken, left = left[:count], left[count:]
        return taken

    found = db.simulate_until(take, run.lower, half_width=half_width, max_draws=len(left))
    return found.interval()


def row(family, *settings, ask=counted, then=lambda run: run, **options):
    return (lambda rng: then(family(rng, *settings, **options))), ask


_cut = functools.partial(cut, start=1237)

SAMPLERS = {
    "emcee's flat chain, 24 walkers x 1,200 steps": row(ensemble, 24, 1200),
    "The same with 80% noise": row(ensemble, 24, 1200, 0.8),
    "The same with its first 1,237 draws cut off": row(ensemble, 24, 1200, then=_cut),
    "The same through `TargetCounter`": row(ensemble, 24, 1200, ask=streamed),
    "The same through `integrated_probability`": row(ensemble, 24, 1200, ask=integrated),
    "emcee's flat chain, 80 walkers x 500 steps": row(ensemble, 80, 500),
    "That through `TargetCounter`": row(ensemble, 80, 500, ask=streamed),
    "NumPyro's NUTS, 4 chains x 1,000": row(nuts),
    "Those chains flattened step by step": row(nuts, True),
}
FAMILIES = {
    "Independent": row(chain, 0),
    "One chain, rho = 0.4": row(chain, 0.4),
    "One chain, rho = 0.85": row(chain, 0.85),
    "One antithetic chain, rho = -0.4": row(chain, -0.4),
    "4 chains, rho = 0.6": row(chains, 0.6),
    "4 chains, rho = 0.97": row(chains, 0.97),
    "One chain, rho = 0.96, 88% noise": row(chain, 0.96, noise=0.88),
    "One chain, rho = 0.992, 88% noise": row(chain, 0.992, noise=0.88),
    "One chain, rho = 0.996, 88% noise": row(chain, 0.996, noise=0.88),
    "4 chains, rho = 0.996, 88% noise": row(chains, 0.996, noise=0.88),
    "3 chains step by step, rho = 0.85": row(step_by_step, 0.85, 3, 1500),
    "24 chains step by step": row(step_by_step, 0.85, 24, 200),
    "150 chains step by step": row(step_by_step, 0.85, 150, 30),
    "900 draws tiled 6 times, 40% noise": row(tiled, 900, 6, 0.4),
    "60 draws tiled 120 times": row(tiled, 60, 120, 0.4),
    "30 draws tiled 900 times": row(tiled, 30, 900, 0.4),
    "60 draws tiled, with the start cut off": row(tiled, 60, 120, 0.4, then=_cut),
    "300 draws x 30 new subjects, pooled": row(population, 300, 30, 0),
    "The same subjects in every draw": row(population, 300, 30, 0.4),
    "The same subjects, flattened": row(population, 300, 30, 0.4, then=flattened),
    "96 chains of 10": row(chains, 0.85, 96, 10),
    "1,200 chains of 3": row(chains, 0.85, 1200, 3),
    "5,000 resampled from 800, with `groups`": row(resampled, 800, 5000, True),
    "Weights of Pareto shape 0.4": row(weighted, 0.4),
    "Weights of Pareto shape 0.6": row(weighted, 0.6),
    "Weights aimed at p = 0.00001": row(aimed, 1e-5),
    "A second mode, visited about 10 times": row(second_mode, 40),
}
OTHER_CALLS = {
    "`curve_probability`, 24 chains step by step": row(
        step_by_step, 0.85, 24, 200, ask=whole_curve
    ),
    "Dask, 24 chains step by step": row(step_by_step, 0.85, 24, 200, ask=in_chunks),
    "`integrated_probability`, independent": row(chain, 0, ask=integrated),
    "`integrated_probability`, step by step": row(step_by_step, 0.85, 24, 200, ask=integrated),
    "`integrated_probability`, tiled": row(tiled, 60, 120, 0.4, ask=integrated),
    "`cumulative_response`, rho = 0.992, 88% noise": row(chain, 0.992, noise=0.88, ask=cumulative),
    "`cumulative_response`, tiled": row(tiled, 60, 120, 0.4, ask=cumulative),
    "`quantile_se`, 4 chains, rho = 0.6": row(chains, 0.6, ask=quantile),
    "`quantile_se`, step by step": row(step_by_step, 0.85, 24, 200, ask=quantile),
    "`quantile_se`, tiled": row(tiled, 900, 6, 0.4, ask=quantile),
    "`TargetCounter`, 50,000 at rho = 0.998, 88% noise": row(
        chain, 0.998, 50_000, 0.88, ask=streamed
    ),
    "`TargetCounter`, 60 draws tiled 900 times": row(tiled, 60, 900, 0.4, ask=streamed),
    "`TargetCounter`, 3,000 draws tiled 20 times": row(tiled, 3000, 20, 0.4, ask=streamed),
    "`simulate_until`, independent": row(chain, 0, ask=functools.partial(until, half_width=0.015)),
    "`simulate_until`, rho = 0.985": row(
        chain, 0.985, 100_000, ask=functools.partial(until, half_width=0.06)
    ),
    "`simulate_until`, rho = 0.95, p = 0.004": row(
        chain, 0.95, 200_000, truth=0.004, ask=functools.partial(until, half_width=0.004)
    ),
}
CONSERVATIVE = {
    "p = 0.004 in 4 chains, rho = 0.97": row(chains, 0.97, truth=0.004),
    "p = 0.0008 in one chain, rho = 0.97": row(chain, 0.97, truth=0.0008),
    "p = 0.002 in 60 tiled draws": row(tiled, 60, 120, 0.2, truth=0.002),
    "`integrated_probability`, independent, p = 0.0002": row(chain, 0, truth=2e-4, ask=integrated),
    "Scrambled Sobol points": row(sobol),
}
HARD = {
    "A second mode, visited about twice": row(second_mode, 200),
    "Weights of Pareto shape 0.78": row(weighted, 0.78),
    "Weights of Pareto shape 0.92": row(weighted, 0.92),
    "One chain, rho = 0.994, 97% noise": row(chain, 0.994, noise=0.97),
    "4 chains of the same": row(chains, 0.994, noise=0.97),
    "60 draws tiled 120 times, 95% noise": row(tiled, 60, 120, 0.95),
    "The same with 98.5% noise": row(tiled, 60, 120, 0.985),
    "900 draws tiled 6 times, 93% noise": row(tiled, 900, 6, 0.93),
    "6 draws tiled 900 times": row(tiled, 6, 900, 0.6),
    "`TargetCounter`, 30,000 draws tiled 3 times": row(tiled, 30_000, 3, 0.4, ask=streamed),
    "5,000 resampled from 800, without `groups`": row(resampled, 800, 5000, False),
}
