"""Regimens compared on their shared draws."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, TypeAlias

from .. import _core
from .._inputs.along import Along, Place, cell_axis
from .._inputs.arguments import as_number
from .._inputs.bind import Chunked
from .._inputs.draws import FIRST_AXIS, Design, Draws
from .._inputs.roles import DESIGN, LIMITS
from .._inputs.target import Grid, Target
from .._results.comparison import Comparison
from .._results.probability import TargetProbability
from .._types import Array, Axis, Closed, DataArray, Dependence, Dim, NanPolicy
from .declare import statistic
from .signatures import Gives

if TYPE_CHECKING:
    from collections.abc import Hashable

    from numpy.typing import ArrayLike

_Comparisons: TypeAlias = Gives[
    Comparison[Array],
    Comparison[Array],
    Comparison[DataArray],
    "dict[Hashable, Comparison[DataArray]]",
]


@statistic(
    _Comparisons,
    roles={"along": Along(), "reference": Place("best"), **LIMITS, **DESIGN},
    chunked=Chunked.IN_CORE,
)
def compare_probabilities(
    draws: ArrayLike,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    *,
    along: int | str,
    reference: Any = "best",
    level: float = 0.95,
    closed: Closed = "both",
    axis: Axis = FIRST_AXIS,
    dim: Dim = None,
    nan_policy: NanPolicy = "raise",
    chain_axis: int | None = None,
    dependence: Dependence = "auto",
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    label: str | None = None,
) -> Comparison[Any]:
    """Compare the probability of a target among regimens that were simulated on the same draws.

    The differences are paired, so they are often far more precise than the overlap of the
    regimens' own intervals suggests. The other arguments are those of `target_probability`.

    Args:
        along: The axis of `draws` that holds the regimens, or its name. Each cell of the other
            axes gets a comparison of its own.
        reference: The regimen to measure from: "best", a label, or failing that a position.
        level: The least chance that the true best is among the tied.

    >>> import drawband as db
    >>> exposures = [[draw, draw + 1, draw + 12] for draw in range(100)]
    >>> found = db.compare_probabilities(exposures, upper=79, along=1, dependence="independent")
    >>> found.best, found.difference.tolist(), found.tied.tolist()
    (0, [0.0, -0.01, -0.12], [True, True, False])
    """
    sample = Draws(draws, axis, "draws", chain_axis)
    own, target = cell_axis(sample, along), Target.for_draws(lower, upper, closed, sample.dtype)
    grid, from_end = Grid(sample.shape, target.shape), own - len(sample.shape)
    design = Design(sample, dependence, weights, nan_policy, groups)
    place, at = _position(reference, grid.shape[from_end]), len(grid.shape) + from_end
    differences, probabilities = _core.compare_probabilities(
        sample,
        target.laid_out(grid.shape, sample.dtype, grid.order),
        grid.core_shape,
        at if grid.order is None else grid.order.index(at),
        place,
        level := as_number(level, "level"),
        design,
    )
    fields = {name: grid.arranged(values) for name, values in differences.items()}
    fields["difference"] = fields.pop("estimate")
    fields["probability"] = TargetProbability._from_core(
        probabilities, grid, target, label, weighted=weights is not None
    )
    return Comparison._make(**fields, along=from_end, reference=place, level=level)


def _position(reference: Any, count: int) -> int | None:
    if isinstance(reference, str) and reference == "best":
        return None
    if isinstance(reference, bool) or not hasattr(reference, "__index__"):
        raise ValueError(f'without labels, reference is "best" or a position, not {reference!r}')
    if not -count <= reference < count:
        raise ValueError(f"reference {reference} is not a position among {count} regimens")
    return operator.index(reference) % count
