"""Convergence diagnostics of Markov chains, with the values of R's posterior package.

They are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021). `drawband.summary` gives
the usual ones together, from one sort. These arguments are shared:

- `axis`, or `dim` for a DataArray: the axis or axes that hold the draws. The others are variables.
- `chain_axis`: the axis of chains. Without it, or a dimension named chain, there is one chain.
- `q`: for ``method="quantile"``, a probability, or several. Their axes come first in the result.

A variable that is constant, too short, or has a NaN or an infinity gets NaN, and a warning gives
the reason. The other variables are not affected.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._inputs.arguments import as_curve, as_probabilities, require_option, shaped
from ._inputs.draws import Draws
from ._inputs.roles import NewAxis, PerCell, PerChain
from ._inputs.wanted import EXPLANATIONS, REASONS, Wanted
from ._results.weights import SmoothedWeights
from ._statistics.chains import diagnose
from ._statistics.declare import statistic
from ._statistics.signatures import Numbers, Weights
from ._stored import frozen
from ._types import Array, Axis, Dim, Shape
from ._warnings import MixingWarning, warn

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["SmoothedWeights", "ess", "mcse", "psis", "rhat", "rhat_nested"]

_RhatMethod: TypeAlias = Literal["rank", "bulk", "folded", "basic"]
_RHAT = {
    "rank": Wanted("rank_rhat"),
    "bulk": Wanted("rhat", "ranked"),
    "folded": Wanted("rhat", "folded"),
    "basic": Wanted("rhat", "plain"),
}
_ESS = {
    "bulk": Wanted("ess", "ranked"),
    "tail": Wanted("tail_ess", at=(0.05, 0.95)),
    "mean": Wanted("ess", "plain"),
    "sd": Wanted("ess", "squared"),
    "median": Wanted("ess", "at_most", (0.5,)),
    "quantile": Wanted("ess", "at_most"),
}
_MCSE = {
    "mean": Wanted("mcse_mean"),
    "sd": Wanted("mcse_sd"),
    "median": Wanted("mcse_quantile", at=(0.5,)),
    "quantile": Wanted("mcse_quantile"),
}


@statistic(Numbers, roles={})
def rhat(
    draws: ArrayLike,
    method: _RhatMethod = "rank",
    *,
    split: bool = True,
    axis: Axis = 0,
    dim: Dim = None,
    chain_axis: int | None = None,
) -> Any:
    """Compute R-hat, which is over 1.01 where the chains do not agree.

    Args:
        draws: The draws of each chain, in the order in which they were made.
        method: "bulk" compares the normal scores of the ranks, "folded" those of the distances
            from the median, and "rank" is the greater of the two. "basic" compares the draws.
        split: Whether each chain counts as two halves, so that a drift within it shows.

    >>> import drawband as db, numpy as np
    >>> chains = np.random.default_rng(1).normal(size=(4, 1000))
    >>> chains[0] *= 3
    >>> round(db.diagnostics.rhat(chains, chain_axis=0, axis=1), 2)
    1.14
    >>> round(db.diagnostics.rhat(chains, "basic", chain_axis=0, axis=1), 2)
    1.0
    """
    return _values("R-hat", Draws(draws, axis, "draws", chain_axis), _wanted(_RHAT, method), split)


@statistic(Numbers, roles={"superchain_ids": PerChain()})
def rhat_nested(
    draws: ArrayLike,
    superchain_ids: ArrayLike,
    method: _RhatMethod = "basic",
    *,
    split: bool = False,
    axis: Axis = 0,
    dim: Dim = None,
    chain_axis: int | None = None,
) -> Any:
    """Compute the nested R-hat of Margossian et al. (2024), for many short chains.

    It compares superchains: groups of equally many chains that began at the same point.
    `superchain_ids` names the one that each chain belongs to. Without an axis of chains, each draw
    is a chain. `method` and `split` are as for `rhat`, with R's defaults.

    >>> import drawband as db
    >>> chains = [[1, 2], [2, 3], [4, 5], [5, 6]]
    >>> round(db.diagnostics.rhat_nested(chains, ["a", "a", "b", "b"], chain_axis=0, axis=1), 3)
    2.345
    """
    sample, ids = Draws(draws, axis, "draws", chain_axis), np.asarray(superchain_ids)
    if sample.chains is None and ids.shape == (sample.rows,):
        sample.chains = sample.rows
    if ids.shape != (sample.chains,):
        has = f"there are {sample.chains} chains" if sample.chains else "chain_axis is not given"
        raise ValueError(
            f"superchain_ids has shape {ids.shape}, but {has}; pass one for each chain"
        )
    superchains = np.unique(ids, return_inverse=True)[1].astype(np.uint64)
    return _values("nested R-hat", sample, _wanted(_RHAT, method), split, superchains)


@statistic(Numbers, roles={"q": NewAxis("quantile")})
def ess(
    draws: ArrayLike,
    method: Literal["bulk", "tail", "mean", "sd", "median", "quantile"] = "bulk",
    *,
    q: ArrayLike | None = None,
    axis: Axis = 0,
    dim: Dim = None,
    chain_axis: int | None = None,
) -> Any:
    """Compute the number of independent draws that would be as precise as the chains.

    `method` says for what: "bulk" is for the middle of any distribution, however heavy its tails,
    and "tail" is the lesser of those for the 5% and 95% quantiles.

    >>> import drawband as db, numpy as np
    >>> each_four_times = np.random.default_rng(1).normal(size=1000).repeat(4)
    >>> round(db.diagnostics.ess(each_four_times), -2)
    1000.0
    """
    return _values("ESS", Draws(draws, axis, "draws", chain_axis), _wanted(_ESS, method, q))


@statistic(Numbers, roles={"q": NewAxis("quantile")}, in_units=True)
def mcse(
    draws: ArrayLike,
    method: Literal["mean", "sd", "median", "quantile"] = "mean",
    *,
    q: ArrayLike | None = None,
    axis: Axis = 0,
    dim: Dim = None,
    chain_axis: int | None = None,
) -> Any:
    """Compute the Monte Carlo standard error of the statistic that `method` names.

    >>> import drawband as db, numpy as np
    >>> each_four_times = np.random.default_rng(1).normal(size=1000).repeat(4)
    >>> round(db.diagnostics.mcse(each_four_times), 2)
    0.03
    """
    return _values("MCSE", Draws(draws, axis, "draws", chain_axis), _wanted(_MCSE, method, q))


@statistic(Weights, roles={"r_eff": PerCell()})
def psis(
    log_weights: ArrayLike, *, r_eff: ArrayLike = 1.0, axis: Axis = 0, dim: Dim = None
) -> SmoothedWeights[Any]:
    """Smooth importance weights by fitting a Pareto tail, as R's ``loo::psis`` does.

    The method is that of Vehtari, Simpson, Gelman, Yao and Gabry (2024). It warns where the tail
    is too heavy for the weights to be trusted.

    Args:
        log_weights: The log of the target's density over the proposal's at each draw, up to a
            constant. For leave-one-out that is the negative log likelihood. -inf is a weight of 0.
        r_eff: The ESS of the draws over their number, for all sets of weights or for each.

    >>> import drawband as db, numpy as np
    >>> draws = np.random.default_rng(1).normal(size=4000)
    >>> shifted = db.diagnostics.psis(0.5 * draws)
    >>> shifted.reliable, round(db.quantile(draws, 0.5, weights=shifted.weights), 1)
    (True, 0.5)
    """
    sample = Draws(log_weights, axis, "log_weights")
    shares, count = as_curve(r_eff, sample.shape, "r_eff").ravel(), len(sample.axes)
    found = _core.smooth_log_weights(sample.values, sample.axes, shares, "posterior")
    smoothed = frozen(found["values"]).reshape(sample.shape + sample.draw_shape)
    fields = {"k": found["k"], "ess": found["ess"], "reason": REASONS[found["reason"]]}
    most = min(0.7, 1 - 1 / math.log10(max(sample.rows, 2)))
    fields["reliable"] = (found["k"] <= most) | (fields["reason"] == "constant")
    return SmoothedWeights._make(
        **{name: frozen(shaped(values, sample.shape)) for name, values in fields.items()},
        by_draw=np.moveaxis(smoothed, range(-count, 0), range(count)),
        draw_axes=sample.axes,
        n=sample.rows,
    )


def _wanted(
    methods: Mapping[str, Wanted], method: str, q: ArrayLike | None = None
) -> tuple[list[Wanted], Shape]:
    """What to ask the core for, and the axes that it adds to the result."""
    require_option("method", method, tuple(methods))
    if (q is None) == (method == "quantile"):
        raise ValueError('pass q with method="quantile", and with no other method')
    if q is None:
        return [methods[method]], ()
    probabilities, leading = as_probabilities(q, "q")
    return [methods[method]._replace(at=(p,)) for p in probabilities], leading


def _values(
    name: str,
    sample: Draws,
    request: tuple[list[Wanted], Shape],
    split: bool = True,
    superchains: Array | None = None,
) -> Any:
    rows, reasons = diagnose(sample, request[0], split, superchains)
    if reasons.any():
        for why in sorted(EXPLANATIONS[it] for it in REASONS[np.unique(reasons[reasons > 0])]):
            warn(f"the {name} is NaN where {why}", MixingWarning)
    return shaped(rows, request[1] + sample.shape)
