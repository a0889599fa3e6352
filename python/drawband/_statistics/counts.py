"""Counting draws against a target."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .. import _core
from .._inputs.bind import Chunked
from .._inputs.dimensions import Dims
from .._inputs.draws import FIRST_AXIS, Design, Draws
from .._inputs.roles import DESIGN, LIMITS
from .._inputs.target import Grid, Target
from .._results.probability import EVERY_TIME, TargetProbability
from .._types import Axis, Closed, Dependence, Dim, NanPolicy
from .declare import STATISTICS, statistic
from .signatures import Counts

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_Function = TypeVar("_Function", bound=Callable[..., Any])
_ROLES = {**LIMITS, **DESIGN}


def _with_shortcut(function: _Function) -> _Function:
    """Sends flat draws with plain limits straight to the core, which halves a small call."""
    new, assign, count = object.__new__, object.__setattr__, _core.plain_probability

    @functools.wraps(function)
    def public(
        draws: Any, lower: Any = None, upper: Any = None, *, closed: Any = "both", **options: Any
    ) -> Any:
        if options or not (fields := count(draws, lower, upper, closed)):
            return function(draws, lower, upper, closed=closed, **options)
        assign(result := new(TargetProbability), "__dict__", fields)
        if "dependent" in fields:
            result._warn()
        return result

    STATISTICS[function.__name__] = public, STATISTICS[function.__name__][1]
    return cast("_Function", public)


@_with_shortcut
@statistic(Counts, roles=_ROLES, chunked=Chunked.IN_CORE)
def target_probability(
    draws: ArrayLike,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    *,
    closed: Closed = "both",
    axis: Axis = FIRST_AXIS,
    dim: Dim = None,
    nan_policy: NanPolicy = "raise",
    chain_axis: int | None = None,
    dependence: Dependence = "auto",
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    label: str | None = None,
) -> TargetProbability[Any]:
    """Estimate the probability that a draw lies between `lower` and `upper`.

    Args:
        draws: Predictive draws, which include residual variability. Booleans need no limits, and
            then count True.
        lower: The lower limit, or None for none. Limits broadcast against the result.
        upper: The upper limit, or None for none.
        closed: Which limits are inside the target.
        axis: The axis or axes that hold the draws. The others are kept.
        dim: For a DataArray, the names of those axes instead.
        nan_policy: Whether NaN and masked draws are an error or are left out.
        chain_axis: The axis of MCMC chains, as in ``chain_axis=0, axis=1``.
        dependence: "auto" allows for dependence if there are chains or the draws show it;
            "mcmc" always does, and "independent" never. "geyer" gives the error of R's posterior,
            which is too small for slow chains under noise and for flattened or tiled draws.
        weights: An importance weight for each draw.
        groups: A label for each draw's parent, such as its parameter draw or its index before
            resampling. The error is clustered on it.
        label: What the draws are of, such as "trough", to print in place of "Y".

    >>> import drawband as db
    >>> db.target_probability([8, 10, 12, 15, 19, 20, 22, 25], 10, 20)
    P(10 <= Y <= 20) = 0.625, SE 0.17, 95% interval 0.3057 to 0.8632
      8 draws: 1 below, 5 within, 2 above

    A column of limits gives a grid from one read of the draws:

    >>> regimens = [[1.0, 2.0], [2.0, 4.0], [3.0, 6.0], [4.0, 8.0]]
    >>> db.target_probability(regimens, lower=[[2], [4]]).estimate
    array([[0.75, 1.  ],
           [0.25, 0.75]])
    """
    sample = Draws(draws, axis, "draws", chain_axis)
    target = Target.for_draws(lower, upper, closed, sample.dtype)
    grid = Grid(sample.shape, target.shape)
    design = Design(sample, dependence, weights, nan_policy, groups)
    limits = target.laid_out(grid.shape, sample.dtype, grid.order)
    fields = _core.curve_probability(sample, limits, grid.core_shape, 1, design)
    return TargetProbability._from_core(fields, grid, target, label, weighted=weights is not None)


@statistic(Counts, reduces=Dims.DRAWS | Dims.TIME, roles=_ROLES, chunked=Chunked.IN_CORE)
def curve_probability(
    curves: ArrayLike,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    *,
    closed: Closed = "both",
    axis: Axis = 0,
    dim: Dim = None,
    nan_policy: NanPolicy = "raise",
    chain_axis: int | None = None,
    dependence: Dependence = "auto",
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    label: str | None = None,
) -> TargetProbability[Any]:
    """Estimate the probability that a curve is between `lower` and `upper` at every time.

    Time is the last axis that does not hold draws, and any others are kept. Limits broadcast
    against one draw, so they may vary with time. A curve counts as below if it ever is, and
    otherwise as above if it ever is. The other arguments are those of `target_probability`.

    >>> import drawband as db
    >>> db.curve_probability([[12, 11], [19, 9], [22, 15], [15, 10]], 10, 20)
    P(10 <= Y <= 20 at every time) = 0.5, SE 0.25, 95% interval 0.15 to 0.85
      4 draws: 1 below, 2 within, 1 above
    """
    sample = Draws(curves, axis, "curves", chain_axis)
    target = Target.for_draws(lower, upper, closed, sample.dtype)
    grid = Grid(sample.shape, target.shape)
    design = Design(sample, dependence, weights, nan_policy, groups)
    if not sample.shape or grid.shape[-1] != sample.shape[-1]:
        raise ValueError(
            f"each curve has shape {sample.shape}, whose last axis must be time, and the limits "
            f"{target.shape}; for one value a draw use target_probability"
        )
    times, grid = sample.shape[-1], Grid(sample.shape[:-1], target.shape[:-1])
    order = grid.order and (*grid.order, len(grid.order))
    limits = target.laid_out((*grid.shape, times), sample.dtype, order)
    fields = _core.curve_probability(sample, limits, grid.core_shape, times, design)
    return TargetProbability._from_core(
        fields, grid, target, label, weighted=weights is not None, event=EVERY_TIME
    )
