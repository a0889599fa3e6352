"""Runs a statistic on each variable of a Dataset."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .._extras import require
from .._inputs.containers import is_a
from .._results.result import Answer
from .._warnings import held, warn


def as_dataset(data: Any) -> Any:
    """The data if it is a Dataset or one group of a tree, and otherwise None."""
    if is_a(data, "xarray", "DataTree"):
        if not data.children:
            return data.to_dataset()
        groups = [path.lstrip("/") for path in data.groups if path != data.path]
    elif any(kind.__name__ == "InferenceData" for kind in type(data).__mro__):
        groups = data.groups()
    else:
        return data if is_a(data, "xarray", "Dataset") else None
    raise TypeError(
        f"this tree has the groups {groups}; pass one of them, as in tree[{(*groups, '')[0]!r}]"
    )


def by_variable(
    run: Callable[[Any, dict[str, Any]], Any], dataset: Any, arguments: dict[str, Any]
) -> Any:
    """A Dataset of arrays, or a dict of other results. An argument may be one for each variable."""
    if not dataset.data_vars:
        raise ValueError("there are no draws: the Dataset has no variables")
    found = {}
    for variable, array in dataset.data_vars.items():
        try:
            own = {name: _for_variable(value, name, variable) for name, value in arguments.items()}
            with held() as cautions:
                found[variable] = run(array, own)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"in variable {variable!r}: {error}") from None
        for message, category in cautions:
            warn(f"in variable {variable!r}: {message}", category)
    if isinstance(first := next(iter(found.values())), Answer):
        return first._by_variable(found)
    return require("xarray").Dataset(found, attrs=dataset.attrs)


def _for_variable(value: Any, name: str, variable: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    if variable not in value:
        raise ValueError(f"{name} has a value for {list(value)}, but none for it")
    return value[variable]
