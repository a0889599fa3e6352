"""The criteria of a joint target, and how their draws are lined up."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._stored import same
from .._types import Closed
from .align import Fitted
from .convert import as_array
from .dimensions import Dims
from .roles import Call, Role


class Given(NamedTuple):
    """One criterion as the caller wrote it."""

    draws: Any
    lower: Any
    upper: Any
    closed: Closed


def as_criteria(criteria: Any, closed: Closed) -> dict[str, Given]:
    if not (type(criteria) is dict or isinstance(criteria, Mapping)):
        raise TypeError('criteria must be a dict such as {"AUC": (auc, 400, 600)}')
    if not criteria:
        raise ValueError("no criterion was given")
    found = {}
    for name, given in criteria.items():
        if not isinstance(name, str):
            raise TypeError(f"the name of a criterion must be text, not {name!r}")
        if not isinstance(given, tuple):
            given = (given, None, None)
        if len(given) not in (3, 4):
            raise TypeError(f"criterion {name!r} must be (draws, lower, upper), or booleans")
        found[name] = Given(*(*given, closed)[:4])
    return found


@dataclass(frozen=True)
class SameDraws(Role):
    """More values for the data's draws, with `limits` of their own. It may add dimensions."""

    limits: tuple[str, ...]

    def bind(self, call: Call, name: str) -> None:
        space, value, draws = call.space, call.arguments[name], call.dims[Dims.DRAWS]
        if not (given := space.labelled(value, call.order)):
            values = as_array(value, name)
            options = [space.as_passed(dims) for dims in (call.order, draws)]
            fits = [dims for dims in options if space.shape(dims) == values.shape]
            if not fits:
                raise ValueError(
                    f"{name} has shape {values.shape} and no labels, so its draws do not line up "
                    f"with those of shape {space.shape(options[0])}"
                )
            call.fitted[name] = Fitted(values, tuple(fits[0]))
            return
        named = [it for it in draws if it not in (*space.labels.unnamed, *given.labels.dims)]
        if named and not given.labels.unnamed:
            raise ValueError(f"the draws of {name} do not line up: it lacks {named[0]!r}")
        fitted = call.fitted[name] = space.match(
            name, given, call.order, adds=given.labels.as_xarray
        )
        if missing := [dim for dim in draws if dim not in fitted.dims]:
            raise ValueError(f"the draws of {name} do not line up: it lacks {missing[0]!r}")
        cells = {
            dim: own
            for dim, own in zip(fitted.dims, given.labels.dims, strict=True)
            if dim not in draws
        }
        in_step = list(cells) == space.as_passed(call.cells) and all(
            same(given.labels.keys(own), space.labels.keys(dim)) for dim, own in cells.items()
        )
        for limit in [call.arguments[it] for it in self.limits if not in_step]:
            if np.ndim(limit) and not space.labelled(limit, call.cells):
                raise ValueError(
                    f"{name} is laid out unlike the other criteria, so its limits need labels"
                )

    def lay_out(self, call: Call, fitted: Fitted) -> Any:
        dims = call.dims[Dims.DRAWS] + call.space.added + call.cells
        return fitted.laid_out(dims, every_axis=True)
