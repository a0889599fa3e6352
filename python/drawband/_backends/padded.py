"""Runs a statistic on DrawTables as whole arrays, with NaN where a table has no row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .._inputs.bind import Declaration
from .._inputs.dimensions import Dims
from .._results.joint import JointProbability
from .._stored import frozen
from .._tables.table import DrawTable, listed


def on_padded(
    run: Callable[..., Any],
    function: Callable[..., Any],
    declaration: Declaration,
    table: DrawTable,
    arguments: dict[str, Any],
) -> Any:
    """The padding is left out of the statistic. A table's own NaN are up to `nan_policy`."""
    tables = {next(iter(declaration.parameters)): table}
    tables |= {name: it for name, it in arguments.items() if isinstance(it, DrawTable)}
    if any(it._bins is not None for it in tables.values()):
        raise ValueError("this cannot pool times in bins; exposure.at puts curves on one grid")
    keys = table._keys
    pooled = keys.subject and Dims.SUBJECTS not in declaration.reduces
    draws = [
        dim for dim, own in (("chain", keys.chain), ("draw", keys.draw), ("subject", pooled)) if own
    ]
    given = arguments | {"dim": [*map(keys.dim_of, listed(arguments.get("dim")))] or draws}
    is_whole = all(it._grid is not None for it in tables.values())
    if is_whole or arguments.get("nan_policy", "raise") != "raise":
        return run(function, declaration, table._as_named(), given)
    for name, own in tables.items():
        if (missing := np.isnan(own._rows()[1].stored())).any():
            raise ValueError(
                f"{name} has NaN at {own._long.where(int(missing.argmax()))}; investigate, or pass "
                'nan_policy="omit"'
            )
    return _unpadded(run(function, declaration, table._as_named(), given | {"nan_policy": "omit"}))


def _unpadded(result: Any) -> Any:
    """The result of tables that have no NaN of their own, and so omit nothing."""
    if isinstance(result, JointProbability):
        if any(np.any(part._raw("n") != result._raw("n")) for part in result.criteria):
            raise ValueError("the draws do not line up: a row is in only some of the tables")
        result = result._with(criteria=tuple(map(_unpadded, result.criteria)))
    return result._with(n_omitted=frozen(0 * result._raw("n_omitted")))
