"""Attainment over a distribution of MICs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import _core
from .._inputs.along import Along, PerPlace, cell_axis
from .._inputs.arguments import require_option
from .._inputs.draws import FIRST_AXIS, Design, Draws
from .._inputs.roles import DESIGN, Paired, Role
from .._inputs.target import Grid, Target, as_limit
from .._results.probability import ProbabilityEstimate
from .._types import Array, Axis, Dependence, Dim, NanPolicy
from .declare import statistic
from .distributions import parameter
from .signatures import Averages

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@statistic(
    Averages,
    roles={
        "along": Along(reduces=True),
        "thresholds": PerPlace(Role()),
        "frequencies": PerPlace(Paired("thresholds")),
        **DESIGN,
    },
)
def cumulative_response(
    draws: ArrayLike,
    thresholds: ArrayLike | None,
    frequencies: ArrayLike,
    *,
    along: int | str | None = None,
    direction: Literal["above", "below"] = "above",
    axis: Axis = FIRST_AXIS,
    dim: Dim = None,
    nan_policy: NanPolicy = "raise",
    chain_axis: int | None = None,
    dependence: Dependence = "auto",
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    label: str | None = None,
) -> ProbabilityEstimate[Any]:
    """Estimate attainment over a distribution of thresholds, such as the MICs of a pathogen.

    The error allows for all the thresholds sharing one set of draws. The other arguments are
    those of `target_probability`.

    Args:
        draws: Draws of the exposure.
        thresholds: The exposure that each MIC needs, such as 400 times the MIC for an AUC.
        frequencies: How common each MIC is. They are divided by their sum.
        along: The axis of MICs, or its name, if the draws differ by MIC as %fT>MIC does. Then
            `thresholds` may be one number for all of them, or None for booleans.
        direction: Whether a draw attains at or above its threshold, or at or below it.

    >>> import drawband as db
    >>> db.cumulative_response([500, 300, 900, 450], [200, 400, 800], [5, 4, 1]).estimate
    0.825
    >>> share_above_mic = [[1.0, 0.6, 0.2], [0.9, 0.3, 0.0]]
    >>> db.cumulative_response(share_above_mic, 0.5, [5, 4, 1], along=1).estimate
    0.7
    """
    require_option("direction", direction, ("above", "below"))
    sample, above = Draws(draws, axis, "draws", chain_axis), direction == "above"
    shares = parameter(frequencies, "frequencies", minimum=0)
    design = Design(sample, dependence, weights, nan_policy, groups)
    if shares.size and not shares.any():
        raise ValueError("the frequencies are all 0")
    if along is None:
        fields = _at_thresholds(sample, thresholds, shares, above, design)
    else:
        fields = _along(sample, cell_axis(sample, along), thresholds, shares, above, design)
    return ProbabilityEstimate._from_core(
        fields,
        Grid((), ()),
        Target(None, None, "both"),
        label,
        weighted=weights is not None,
        event=f"Y {'>=' if above else '<='} its threshold",
    )


def _at_thresholds(
    sample: Draws, thresholds: object, shares: Array, above: bool, design: Design
) -> dict[str, Any]:
    cuts = Target.at_least(thresholds, "thresholds")
    if len(cuts.shape) != 1 or np.shape(shares) != cuts.shape:
        raise ValueError(
            "thresholds and frequencies must be flat and of one length, "
            f"not of shapes {cuts.shape} and {np.shape(shares)}; for draws that differ by MIC "
            "pass along"
        )
    limits = np.asarray(cuts.laid_out(cuts.shape, sample.dtype).lower)
    return _core.cumulative_response(sample, limits, shares, above, design)


def _along(
    sample: Draws, axis: int, thresholds: object, shares: Array, above: bool, design: Design
) -> dict[str, Any]:
    cuts, wanted = as_limit(thresholds, "thresholds"), (sample.shape[axis],)
    if np.shape(shares) != wanted or np.shape(cuts) not in ((), wanted):
        raise ValueError(
            f"there are {wanted[0]} MICs along that axis, but frequencies has shape "
            f"{np.shape(shares)} and thresholds {np.shape(cuts)}"
        )
    if np.ndim(cuts):
        cuts = cuts.reshape(-1, *[1] * (len(sample.shape) - axis - 1))
    target = Target.for_draws(
        cuts if above else None, None if above else cuts, "both", sample.dtype
    )
    limits = target.laid_out(sample.shape, sample.dtype)
    return _core.cumulative_response_along(sample, limits, axis, shares, design)
