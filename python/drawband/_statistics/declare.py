"""The `statistic` decorator, which gives a function of plain arrays every way in."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from .. import _core
from .._backends.dask import by_columns
from .._backends.datasets import as_dataset, by_variable
from .._backends.tables import on_table
from .._inputs.bind import Bound, Chunked, Declaration
from .._inputs.containers import PLAIN, is_bare, is_chunked, read
from .._inputs.convert import as_array
from .._inputs.dimensions import Dims
from .._inputs.labels import Labels, Named
from .._inputs.roles import Role
from .._results.result import Answer
from .._tables.table import DrawTable
from .signatures import Gives, Statistic

_P = ParamSpec("_P")
_One = TypeVar("_One")
_Plain = TypeVar("_Plain")
_Named = TypeVar("_Named")
_Many = TypeVar("_Many")

# Every declared function, for the tests and benchmarks that must hold for all of them.
STATISTICS: dict[str, tuple[Callable[..., Any], Declaration]] = {}


def statistic(
    gives: type[Gives[_One, _Plain, _Named, _Many]],
    *,
    reduces: Dims = Dims.DRAWS,
    keeps: Dims = Dims.NONE,
    roles: Mapping[str, Role],
    chunked: Chunked = Chunked.BY_COLUMNS,
    ordered: bool = False,
    in_units: bool = False,
    draws_are: str | None = None,
    joint: bool = False,
    padded: bool = False,
) -> Callable[[Callable[Concatenate[Any, _P], Any]], Statistic[_P, _One, _Plain, _Named, _Many]]:
    """Declares a function whose first parameter is the data. See `Declaration` for the arguments.

    The function never sees labels. It finds its dimensions through `axis`, `chain_axis` and
    `subject_axis`, with time last. It takes `dim` only so that its signature shows it.
    """
    declaration = Declaration(
        reduces, keeps, roles, chunked, ordered, in_units, draws_are, joint, padded
    )

    def declare(function: Callable[..., Any]) -> Statistic[_P, _One, _Plain, _Named, _Many]:
        signature = inspect.signature(function)
        own = dataclasses.replace(declaration, parameters=signature.parameters)
        names, are_plain = list(signature.parameters), PLAIN.issuperset
        by_position = sum(it.kind is not it.KEYWORD_ONLY for it in signature.parameters.values())
        required = {name for name, it in signature.parameters.items() if it.default is it.empty}

        @functools.wraps(function)
        def public(*args: Any, **kwargs: Any) -> Any:
            if are_plain(map(type, args)) and (
                not kwargs or (are_plain(map(type, kwargs.values())) and "dim" not in kwargs)
            ):
                return announced(function(*args, **kwargs))
            arguments = dict(zip(names[:by_position], args, strict=False), **kwargs)
            if len(arguments) < len(args) + len(kwargs) or not required <= arguments.keys() <= set(
                names
            ):
                signature.bind(*args, **kwargs)
            return run(function, own, arguments.pop(names[0]), arguments)

        if function.__module__.startswith("drawband._"):
            public.__module__ = "drawband"
        STATISTICS[function.__name__] = public, own
        return cast("Statistic[_P, _One, _Plain, _Named, _Many]", public)

    return declare


def announced(result: Any) -> Any:
    """Gives the warnings that a finished result calls for."""
    if isinstance(result, Answer):
        result._warn()
    return result


def run(
    function: Callable[..., Any], declaration: Declaration, data: Any, arguments: dict[str, Any]
) -> Any:
    """Binds a call, has the right backend run it, and labels the result."""
    if isinstance(data, DrawTable):
        return on_table(run, function, declaration, data, arguments)
    named, parameters = read(data), declaration.parameters
    if (
        named
        and named.values is data
        and all(is_bare(named.labels, it) for it in named.labels.dims)
    ):
        # A pandas object with only its default numbering needs no binding on its own account.
        named = named if any(map(read, arguments.values())) else None
    if named is None:
        if (dataset := as_dataset(data)) is not None:
            return by_variable(functools.partial(run, function, declaration), dataset, arguments)
        if (
            hasattr(data, "bootstrap_distribution")
            and "subject_axis" not in parameters
            and "axis" in parameters
        ):
            source = {"source": "bootstrap"} if "source" in parameters else {}
            data, arguments = data.bootstrap_distribution, {"axis": -1} | source | arguments
        has_labels = arguments.get("dim") is not None or any(map(read, arguments.values()))
        if not has_labels and (not is_chunked(data) or declaration.chunked is Chunked.IN_CORE):
            return announced(function(data, **arguments))
        values = as_array(data, next(iter(parameters)))
        named = Named._make(values=values, labels=Labels.none(values.ndim))
    bound = Bound(declaration, named, arguments)
    try:
        if is_chunked(bound.data.values) and declaration.chunked is Chunked.BY_COLUMNS:
            result = by_columns(function, bound)
        else:
            result = function(bound.values, **bound.plain_arguments())
    except _core.DrawsError as error:
        raise bound.restated(error) from None
    if isinstance(result, Answer):
        return announced(result._bound_to(bound))
    labels = bound.labels()
    return result if labels is None else labels.wrap(result, declaration.in_units)
