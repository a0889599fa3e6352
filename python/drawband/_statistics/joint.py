"""Several targets at once."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .. import _core
from .._inputs.arguments import broadcast_shapes
from .._inputs.bind import Chunked, Declaration
from .._inputs.containers import PLAIN, read
from .._inputs.criteria import Given, SameDraws, as_criteria
from .._inputs.dimensions import Dims
from .._inputs.draws import FIRST_AXIS, Design, Draws
from .._inputs.roles import DESIGN, Limit, Role
from .._inputs.target import Grid, Target
from .._results.joint import JointProbability
from .._results.probability import TargetProbability
from .._tables.table import DrawTable
from .._types import Array, Axis, Closed, Dependence, Dim, NanPolicy, Shape
from .declare import announced, run

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_NO_TARGET = Target(None, None, "both")


def joint_probability(
    criteria: Mapping[str, Any],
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
) -> JointProbability[Any]:
    """Estimate the probability that a draw meets every criterion, and each of them alone.

    The criteria must come from the same draws. Labelled ones are matched by their labels, and
    their other dimensions broadcast. The other arguments are those of `target_probability`.

    Args:
        criteria: For each name, a tuple of draws, a lower and an upper limit, and perhaps a
            `closed` of its own. Booleans may stand alone.

    >>> import drawband as db
    >>> auc, trough = [450, 380, 520, 590, 560], [12, 9, 17, 23, 21]
    >>> db.joint_probability({"AUC24": (auc, 400, 600), "trough": (trough, None, 20)})
    P(AUC24 and trough) = 0.4, SE 0.22, 95% interval 0.1176 to 0.7693
                criterion  estimate  below  above
      400 <= AUC24 <= 600       0.8      1      0
             trough <= 20       0.6      0      2
      5 draws: 1 below, 2 within, 2 above
    """
    given = as_criteria(criteria, closed)
    options: dict[str, Any] = {"chain_axis": chain_axis, "weights": weights, "groups": groups}
    arrays = [*options.values(), *(part for it in given.values() for part in it)]
    options |= {"nan_policy": nan_policy, "dependence": dependence, "label": label}
    options |= {} if axis is FIRST_AXIS else {"axis": axis}
    if dim is None and PLAIN.issuperset(map(type, arrays)):
        announced(found := _of_arrays(given, **options))
        return found
    return cast("JointProbability[Any]", _bind_and_run(given, options | {"dim": dim}))


def _argument_names(name: str) -> tuple[str, str, str]:
    return f"criterion {name!r}", f"the lower limit of {name!r}", f"the upper limit of {name!r}"


def _bind_and_run(criteria: dict[str, Given], options: dict[str, Any]) -> Any:
    """The criterion with the most labels stands as the data, and the others as its arguments."""

    def labelled_dims(name: str) -> int:
        draws = criteria[name].draws
        if isinstance(draws, DrawTable):
            return 200 + len(draws._keys.dims())
        if type(draws) in PLAIN or not hasattr(draws, "dims"):
            return len(named.shape) if (named := read(draws)) else 0
        return 100 + len(draws.dims)

    first, arguments = max(criteria, key=labelled_dims), dict(options)
    of_draws: dict[str, Role] = {}
    of_limits: dict[str, Role] = {}
    for name, given in criteria.items():
        draws, *limits = _argument_names(name)
        arguments |= zip((draws, *limits), given, strict=False)
        of_draws |= {} if name == first else {draws: SameDraws(tuple(limits))}
        of_limits |= dict.fromkeys(limits, Limit(tuple(limits)))
    data = _argument_names(first)[0]
    declaration = Declaration(
        Dims.DRAWS,
        Dims.NONE,
        {**of_draws, **of_limits, **DESIGN},
        Chunked.IN_CORE,
        padded=True,
        parameters=(data, "axis", "chain_axis", *DESIGN),
    )
    closed = {name: given.closed for name, given in criteria.items()}
    function = functools.partial(_of_arguments, closed, data)
    return run(function, declaration, arguments.pop(data), arguments)


def _of_arguments(
    closed: dict[str, Closed], data: str, values: Any, /, **arguments: Any
) -> JointProbability[Any]:
    arguments[data] = values
    arguments.pop("dim", None)
    criteria = {}
    for name, own in closed.items():
        draws, lower, upper = map(arguments.pop, _argument_names(name))
        criteria[name] = Given(draws, lower, upper, own)
    return _of_arrays(criteria, **arguments)


class Criterion:
    """One criterion, as the core reads it."""

    __slots__ = ("cells", "draws", "grid", "limits", "size", "target")

    def __init__(self, given: Given, axis: Axis, chain_axis: object) -> None:
        self.draws = draws = Draws(given.draws, axis, "draws", chain_axis)
        self.target = Target.for_draws(given.lower, given.upper, given.closed, draws.dtype)
        self.grid = grid = Grid(draws.shape, self.target.shape)
        self.limits = self.target.laid_out(grid.shape, draws.dtype, grid.order)
        self.size = math.prod(grid.shape)
        self.cells: Array | None = None

    def spread_over(self, shape: Shape) -> None:
        if (grid := self.grid).shape != shape or grid.order:
            own = grid.arranged(np.arange(self.size).reshape(grid.core_shape))
            self.cells = np.broadcast_to(own, shape).ravel()


def _of_arrays(
    given: dict[str, Given],
    *,
    axis: Axis = FIRST_AXIS,
    nan_policy: NanPolicy,
    chain_axis: object = None,
    dependence: Dependence,
    weights: object,
    groups: object,
    label: str | None,
) -> JointProbability[Any]:
    names, criteria = list(given), []
    for name in names:
        try:
            criteria.append(Criterion(given[name], axis, chain_axis))
        except (TypeError, ValueError) as error:
            raise _naming(error, name) from None
    first, shape = criteria[0].draws, criteria[0].grid.shape
    for name, other in zip(names, criteria, strict=True):
        if (other.draws.draw_shape, other.draws.chains) != (first.draw_shape, first.chains):
            raise ValueError(
                f"the draws do not line up: {names[0]!r} has {first.draw_shape} of them and "
                f"{name!r} has {other.draws.draw_shape}; the criteria must share their draws"
            )
        if other.grid.shape != shape:
            shape = broadcast_shapes(**{"the criteria before": shape, repr(name): other.grid.shape})
    for criterion in criteria:
        criterion.spread_over(shape)
    try:
        design = Design(first, dependence, weights, nan_policy, groups)
        fields, parts = _core.joint_probability(criteria, shape, design)
    except ValueError as error:
        at = getattr(error, "criterion", None)
        raise error if at is None else _naming(error, names[at]) from None
    grid, weighted = Grid(shape, ()), weights is not None
    each: list[TargetProbability[Any]] = [
        TargetProbability._from_core(part, grid, criterion.target, name, weighted=weighted)
        for name, criterion, part in zip(names, criteria, parts, strict=True)
    ]
    label = " and ".join(names) if label is None else label
    return JointProbability._from_core(
        fields, grid, _NO_TARGET, label, weighted=weighted, event="Y", criteria=tuple(each)
    )


def _naming(error: Exception, name: str) -> Exception:
    prefix = f"in criterion {name!r}: "
    if isinstance(error, _core.DrawsError):
        error.problem, error.args = prefix + error.problem, (prefix + str(error),)
        return error
    return (TypeError if isinstance(error, TypeError) else ValueError)(prefix + str(error))
