"""Runs a statistic on a DrawTable."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from .._inputs.bind import Bound, Declaration
from .._inputs.dimensions import Dims
from .._tables.table import DrawTable, listed
from .blockwise import BlockCall, as_table
from .padded import on_padded
from .per_draw import by_curve, by_draw

Run: TypeAlias = Callable[[Callable[..., Any], Declaration, Any, dict[str, Any]], Any]
_SAID_BY_COLUMNS = ("axis", "chain_axis", "subject_axis", "times")


def on_table(
    run: Run,
    function: Callable[..., Any],
    declaration: Declaration,
    table: DrawTable,
    arguments: dict[str, Any],
) -> Any:
    """`run` runs a statistic on one labelled array."""
    for name in _SAID_BY_COLUMNS:
        if arguments.pop(name, None) is not None:
            raise TypeError(f"a DrawTable's columns say what each row is, so leave out {name}")
    keys, wanted = table._keys, declaration.reduces | declaration.keeps
    if Dims.TIME in declaration.reduces and not keys.time:
        raise ValueError("this needs curves, but the table has no times; pass time to DrawTable")
    if Dims.DRAWS not in wanted:
        return by_curve(function, declaration, table, arguments)
    if not keys.draw:
        raise ValueError("the table has no draws; name their column in draw or subject")
    if Dims.SUBJECTS in wanted and not keys.subject:
        raise ValueError(
            "this needs subjects within draws; pass both draw and subject to DrawTable. With one "
            "of them, use pointwise_band or quantile on the table itself"
        )
    if declaration.padded:
        return on_padded(run, function, declaration, table, arguments)
    if declaration.reduces == Dims.SUBJECTS:
        return by_draw(function, declaration, table, arguments)
    table = _with_draws_chosen(table, declaration, arguments.pop("dim", None))
    if Dims.TIME in declaration.keeps and not keys.time:
        # The binder would take a column of groups for time.
        declaration = dataclasses.replace(declaration, keeps=declaration.keeps & ~Dims.TIME)
    call = BlockCall(function, declaration, table, arguments)
    if not call.is_one_array:
        return call.in_blocks()
    named, given = table._as_named(), arguments | {"dim": call.draw_dims}
    result = run(function, declaration, named, given)
    if not isinstance(result, np.ndarray):
        return result
    return as_table(table, result, Bound(declaration, named, given))


def _with_draws_chosen(table: DrawTable, declaration: Declaration, dim: Any) -> DrawTable:
    """Subjects are pooled with the draws, unless `dim` leaves them out and so makes them groups."""
    keys = table._keys
    is_apart = Dims.SUBJECTS in declaration.reduces | declaration.keeps
    ids = {"chain", "draw"} | ({"subject"} if table._subjects_are_draws else set())
    if dim is None:
        if keys.subject and not is_apart and (Dims.TIME in declaration.keeps or declaration.joint):
            raise ValueError(
                "the table has subjects within its draws; summarise them first with "
                'population_curves, pool them with prediction_band, or pass dim="draw" for a '
                "result for each subject"
            )
        return table
    chosen = {keys.dim_of(name) for name in listed(dim)}
    if not chosen & ids or not chosen <= ids | {"subject"}:
        raise ValueError(f'on a DrawTable, dim is "draw" or ["draw", "subject"], not {dim!r}')
    if not keys.subject or "subject" in chosen or is_apart:
        return table
    keys, value = table._rows()
    return table._changed(keys._replace(by=keys.subject + keys.by, subject=()), value)
