"""A real posterior: a population model of the theophylline study, sampled by NumPyro's NUTS."""

from pathlib import Path

import arviz_base
import numpy as np

ROOT = Path(__file__).parent.parent
CACHE = ROOT / "target" / "theophylline_posterior.npz"


def sample():
    import jax
    import jax.numpy as jnp
    import numpyro
    from numpyro import distributions, infer

    numpyro.enable_x64()
    study = np.genfromtxt(ROOT / "examples" / "theophylline.csv", delimiter=",", names=True)
    study = study[study["Time"] > 0]
    subject = np.unique(study["Subject"], return_inverse=True)[1]

    def model():
        # The rates of absorption and elimination, and the volume, on the log scale.
        typical = numpyro.sample("typical", distributions.Normal(np.log([1.5, 0.08, 0.5]), 0.5))
        omega = numpyro.sample("omega", distributions.HalfNormal(0.5).expand([3]))
        eta = numpyro.sample("eta", distributions.Normal().expand([subject.max() + 1, 3]))
        sigma = numpyro.sample("sigma", distributions.HalfNormal(1))
        individual = numpyro.deterministic("individual", jnp.exp(typical + omega * eta))
        ka, ke, volume = individual[subject].T
        decay = jnp.exp(-ke * study["Time"]) - jnp.exp(-ka * study["Time"])
        fitted = numpyro.deterministic("fitted", study["Dose"] * ka / (volume * (ka - ke)) * decay)
        numpyro.sample("observed", distributions.Normal(fitted, sigma), obs=study["conc"])

    kernel = infer.NUTS(model, init_strategy=infer.init_to_median)
    sampler = infer.MCMC(
        kernel,
        num_warmup=500,
        num_samples=1000,
        num_chains=4,
        chain_method="vectorized",
        progress_bar=False,
    )
    sampler.run(jax.random.key(0))
    return sampler.get_samples(group_by_chain=True)


def posterior():
    """4 chains of 1,000 draws of 199 quantities in 6 variables. The first call samples them."""
    if not CACHE.exists():
        CACHE.parent.mkdir(exist_ok=True)
        np.savez(CACHE, **sample())
    return arviz_base.from_dict({"posterior": dict(np.load(CACHE))})
