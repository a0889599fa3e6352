"""The table of cases. Each builds its input, checks drawband's answer, and names its peers."""

from functools import partial

import numpy as np
import peers
import recipes
from measure import Contest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

import drawband as db


def pointwise(rng, shape):
    x = rng.lognormal(size=shape)
    ranks = [-(-len(x) // 40) - 1, -(-len(x) * 39 // 40) - 1]
    others = peers.quantiles(x, [0.025, 0.975], ranks)
    band = db.pointwise_band(x)
    assert_array_equal([band.lower, band.upper], others["partition"]())
    return Contest(lambda: db.pointwise_band(x), others, x)


def simultaneous(rng, shape):
    x = rng.lognormal(size=shape)
    recipe = partial(peers.simultaneous_numpy, x, -(-len(x) * 19 // 20) - 1)
    band = db.simultaneous_band(x)
    assert_allclose([band.lower, band.upper], recipe(), rtol=1e-9)
    return Contest(lambda: db.simultaneous_band(x), {"NumPy": recipe}, x)


def count(rng, shape):
    x = rng.lognormal(size=shape)
    others = {
        "NumPy": lambda: np.count_nonzero((x >= 0.5) & (x <= 2.0)),
        "Numba": lambda: peers.count_numba(x, 0.5, 2.0),
    }
    assert db.target_probability(x, 0.5, 2.0).within == others["NumPy"]()
    return Contest(lambda: db.target_probability(x, 0.5, 2.0), others, x)


def exact(rng, shape):
    means = rng.normal(15, 3, shape)

    def ours():
        return db.exact_probability(db.Normal(means, sd=3.0), 10.0, 20.0)

    def ndtr():
        return special.ndtr((20 - means) / 3) - special.ndtr((10 - means) / 3)

    assert_allclose(ours(), ndtr(), atol=1e-15)
    return Contest(ours, {"ndtr": ndtr}, means)


_BANDS = [(200, 24), (1000, 100), (4000, 500), (100_000, 200), (1000, 20_000)]
CASES = {
    "95% pointwise band": [(pointwise, shape) for shape in [*_BANDS, (10_000_000, 1)]],
    "95% simultaneous band": [(simultaneous, shape) for shape in _BANDS],
    "Count": [(count, (size,)) for size in (1000, 100_000, 10_000_000, 100_000_000)],
    "Exact normal probabilities": [(exact, (1000,)), (exact, (1_000_000,))],
    "Everything else": [(build, shape) for build, shapes in recipes.ALL for shape in shapes],
}
