"""Probabilities that are a mean over draws of something smoother than a count."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._inputs.arguments import per_value
from .._inputs.draws import FIRST_AXIS, Design, Draws
from .._inputs.roles import DESIGN, LIMITS, PerValue
from .._inputs.target import Grid, Target
from .._results.probability import ProbabilityEstimate
from .._types import Array, Axis, Closed, Dependence, Dim, NanPolicy
from .declare import statistic
from .distributions import parameter
from .signatures import Averages

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_SDS = dict.fromkeys(("additive_sd", "proportional_sd", "log_sd"), PerValue())


@statistic(Averages, roles={**LIMITS, **_SDS, **DESIGN})
def integrated_probability(
    predictions: ArrayLike,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    *,
    additive_sd: ArrayLike = 0,
    proportional_sd: ArrayLike = 0,
    log_sd: ArrayLike | None = None,
    closed: Closed = "both",
    axis: Axis = FIRST_AXIS,
    dim: Dim = None,
    nan_policy: NanPolicy = "raise",
    chain_axis: int | None = None,
    dependence: Dependence = "auto",
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    label: str | None = None,
) -> ProbabilityEstimate[Any]:
    """Average the exact probability of the target over posterior draws of the prediction.

    This integrates the residual out instead of simulating it, so the same draws give a smaller
    error. Each SD is a number, one value for each draw, or an array with the axes of
    `predictions`. The other arguments are those of `target_probability`.

    Args:
        predictions: Draws of the prediction f, without residual error.
        additive_sd: The residual is normal with SD ``hypot(additive_sd, proportional_sd * f)``.
        proportional_sd: The part of that SD that is a share of f.
        log_sd: Instead of those two, the SD of a normal residual on log f.

    >>> import drawband as db
    >>> found = db.integrated_probability([14, 16, 15, 13, 17], 10, 20, proportional_sd=0.2)
    >>> round(found.estimate, 3), round(found.se, 3)
    (0.868, 0.021)
    """
    draws = Draws(predictions, axis, "predictions", chain_axis)
    target = Target.for_draws(lower, upper, closed, draws.dtype)
    sds: tuple[Array, Array | None]
    if log_sd is None:
        sds = _sd(additive_sd, draws, "additive_sd"), _sd(proportional_sd, draws, "proportional_sd")
    elif np.any(additive_sd) or np.any(proportional_sd):
        raise ValueError("pass either log_sd, or additive_sd and proportional_sd")
    else:
        sds = _sd(log_sd, draws, "log_sd"), None
    grid = Grid(draws.shape, target.shape)
    design = Design(draws, dependence, weights, nan_policy, groups)
    limits = target.laid_out(grid.shape, None, grid.order)
    fields = _core.integrated_probability(draws, sds[0], sds[1], limits, grid.core_shape, design)
    return ProbabilityEstimate._from_core(fields, grid, target, label, weighted=weights is not None)


def _sd(value: ArrayLike, draws: Draws, name: str) -> Array:
    """A view of the SD with the shape of the predictions."""
    shape = draws.values.shape
    return np.broadcast_to(
        per_value(parameter(value, name, minimum=0), shape, draws.axes, name), shape
    )
