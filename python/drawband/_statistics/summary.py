"""The table that follows every fit."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .._inputs.arguments import as_probabilities, require_option, shaped
from .._inputs.draws import Draws
from .._inputs.wanted import REASONS, Wanted
from .._results.summary import Summary
from .._stored import frozen
from .._types import Axis, Dim, QuantileMethod
from .chains import diagnose
from .declare import statistic
from .signatures import Tables

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Those that concern the same series are neighbours, so that the core makes it once.
_WANTED = {
    "mean": Wanted("mean"),
    "sd": Wanted("sd"),
    "median": Wanted("median"),
    "mcse_mean": Wanted("mcse_mean"),
    "mcse_sd": Wanted("mcse_sd"),
    "ess_bulk": Wanted("ess", "ranked"),
    "rhat": Wanted("rank_rhat"),
    "ess_tail": Wanted("tail_ess", at=(0.05, 0.95)),
}


@statistic(Tables, roles={})
def summary(
    draws: ArrayLike,
    level: float = 0.95,
    *,
    interval: Literal["quantile", "hdi"] = "quantile",
    method: QuantileMethod = "linear",
    axis: Axis = 0,
    dim: Dim = None,
    chain_axis: int | None = None,
) -> Summary[Any]:
    """Summarise each variable, with the Monte Carlo errors and diagnostics of R's posterior.

    A variable that is constant, too short, or has a NaN or an infinity gets NaN where it has no
    value, and a `reason`. The others are not affected.

    Args:
        draws: The draws of each chain, in the order in which they were made.
        level: The share of the draws that the interval holds.
        interval: Equal tails, or the shortest interval as for `pointwise_band`.
        method: The quantile definition for equal tails, as for `quantile`. The default is R's.
        axis: The axis or axes that hold the draws. The others are variables.
        dim: For a DataArray, the names of those axes instead.
        chain_axis: The axis of chains. Without it, or a dimension named chain, there is one.

    >>> import drawband as db, numpy as np
    >>> chains = np.random.default_rng(1).normal([5, 80], [1, 20], (4, 1000, 2))
    >>> chains[0, :, 1] += 30
    >>> found = db.summary(chains, chain_axis=0, axis=1)
    >>> found.rhat.round(2), found.converged
    (array([1.  , 1.21]), array([ True, False]))
    """
    require_option("interval", interval, ("quantile", "hdi"))
    levels, shape = as_probabilities(level, "level")
    if shape or not 0 < (level := levels[0]) <= 1:
        raise ValueError(
            f"level must be one number above 0 and at most 1, not {level}; for 95% pass 0.95"
        )
    sample = Draws(draws, axis, "draws", chain_axis)
    places = {"lower": (1 - level) / 2, "median": 0.5, "upper": (1 + level) / 2}
    wanted = dict(_WANTED)
    for end in ("lower", "upper"):
        shortest = Wanted(f"shortest_{end}", at=(level,))
        wanted[end] = shortest if interval == "hdi" else Wanted("quantile", method, (places[end],))
    around = [_one_sd_away(p, sign, sample.rows) for p in places.values() for sign in (-1, 1)]
    rows, reasons = diagnose(sample, [*wanted.values(), *around])
    fields = dict(zip(wanted, rows, strict=False))
    sizes = fields["ess_tail"], fields["ess_bulk"], fields["ess_tail"]
    with np.errstate(all="ignore"):
        for name, (low, high), size in zip(
            places, rows[len(wanted) :].reshape(3, 2, -1), sizes, strict=True
        ):
            fields[f"rough_mcse_{name}"] = (high / 2 - low / 2) * np.sqrt(sample.rows / size)
    chains = sample.chains or 1
    fields["reason"], enough = REASONS[reasons], min(100 * chains, 400)
    # A variable with few distinct values may have no tail ESS, and still have converged.
    is_ample = (fields["ess_bulk"] >= enough) & ~(fields["ess_tail"] < enough)
    fields["converged"] = (fields["rhat"] <= 1.01) & is_ample
    cells = {name: frozen(shaped(values, sample.shape)) for name, values in fields.items()}
    return Summary._make(**cells, n=sample.rows, chains=chains, level=level, interval=interval)


def _one_sd_away(p: float, sign: int, n: int) -> Wanted:
    """The quantile one standard error from that at `p`, for `n` independent draws."""
    away = p + sign * math.sqrt(p * (1 - p) / max(n, 1))
    return Wanted("quantile", "linear", (min(max(away, 0), 1),))
