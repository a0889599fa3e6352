"""The binder, which turns a call on labelled data into one on plain arrays."""

from __future__ import annotations

import enum
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._types import Array
from .align import Fitted, Space
from .convert import as_array
from .dimensions import Dims, called, chosen, find_draws, find_subjects, find_time, stacked_chains
from .draws import StackedChains, normal_axes
from .labels import Labels, Named
from .roles import Call, Role, Times


class Chunked(enum.Enum):
    """How a statistic runs on an array that is held in chunks."""

    BY_COLUMNS = enum.auto()
    """It is called on strips that have the whole of each reduced dimension, and the results are
    joined. This suits any statistic whose cells do not depend on one another."""
    IN_CORE = enum.auto()
    """It is given the chunks, since its function in the core takes any `Source`."""


@dataclass(frozen=True)
class Declaration:
    """All that the binder and the backends know of a statistic."""

    reduces: Dims
    """The dimensions that the result does not have."""
    keeps: Dims
    """Those that it has, and that the statistic must be able to tell from the others."""
    roles: Mapping[str, Role]
    chunked: Chunked = Chunked.BY_COLUMNS
    ordered: bool = False
    """Whether the order of the draws matters. It does for any statistic that takes `chain_axis`."""
    in_units: bool = False
    """Whether an array that it returns has the units of the data."""
    draws_are: str | None = None
    """A name for the dimension of draws that comes before the usual ones."""
    joint: bool = False
    """Whether its cells depend on one another, so that each group of a table must go on its own."""
    padded: bool = False
    """Whether it needs a table as one array, even if its groups differ in their rows."""
    parameters: Collection[str] = ()
    """The names of its parameters, the data first."""


class Bound(Call):
    """A call with the data's dimensions in the order of `Dims`, and its arguments aligned."""

    def __init__(self, declaration: Declaration, data: Named, arguments: dict[str, Any]) -> None:
        self.declaration, self.name = declaration, next(iter(declaration.parameters), "draws")
        values, labels = as_array(data.values, self.name), data.labels
        if not values.ndim:
            raise ValueError(
                f"{self.name} must be an array with one entry per draw, not one number"
            )
        given, self._labels = dict(arguments), labels
        super().__init__(Space(labels, values.shape), self._find(labels, given), given)
        # Times go first, since they give an unlabelled axis labels that others can be matched with.
        for name, role in sorted(
            declaration.roles.items(), key=lambda it: not isinstance(it[1], Times)
        ):
            if name in given or isinstance(role, Times):
                role.bind(self, name)
        self.data = Fitted(values, labels.dims)
        self.reordered: tuple[str, Array] | None = None
        self._point_at_axes(labels)
        kept = [
            dim
            for kind, dims in self.dims.items()
            if kind not in declaration.reduces
            for dim in dims
        ]
        kept = [dim for dim in kept if dim not in self.also_reduced]
        self.result_dims = self.leading + self.space.added + kept + self.trailing

    def _find(self, labels: Labels, given: dict[str, Any]) -> dict[Dims, list[str]]:
        declaration, dim = self.declaration, given.pop("dim", None)
        wanted = declaration.reduces | declaration.keeps
        draws, subjects, time = [], [], None
        if "axis" in given:
            normal_axes(given["axis"], len(labels.dims))
        if declaration.draws_are and dim is None and "axis" not in given:
            dim = called(labels, declaration.draws_are) or None
        if Dims.DRAWS in wanted:
            draws = find_draws(labels, dim, given.get("axis"), given.get("chain_axis"))
        if Dims.SUBJECTS in wanted:
            subjects = [find_subjects(labels, draws, given.get("subject_axis"))]
        left = [dim for dim in labels.dims if dim not in draws + subjects]
        if not draws and dim is None:
            time = find_time(labels, left, "pass dim")
        elif not draws:
            time, *more = chosen(labels, dim)
            if more:
                raise ValueError(f"dim names the one dimension of time, not {dim!r}")
        elif Dims.TIME in wanted and left:
            must = Dims.TIME in declaration.reduces and len(left) > 1
            time = find_time(labels, left, 'rename that dim to "time"' if must else None)
            if time is None and (len(left) == 1 or given.get("times") is not None):
                time = left[-1]
        others = [dim for dim in left if dim != time]
        return {
            Dims.DRAWS: draws,
            Dims.SUBJECTS: subjects,
            Dims.OTHERS: others,
            Dims.TIME: [time] if time else [],
        }

    def _point_at_axes(self, labels: Labels) -> None:
        """Sets the arguments that say where the draws, chains and subjects now are."""
        draws, arguments, declaration = self.dims[Dims.DRAWS], self.arguments, self.declaration
        if draws:
            arguments["axis"] = tuple(range(len(draws))) if draws[1:] else 0
        if self.dims[Dims.SUBJECTS]:
            arguments["subject_axis"] = len(draws)
        takes_chains = "chain_axis" in declaration.parameters
        named = bool(draws[1:]) and draws[0] in called(labels, "chain")
        if arguments.get("chain_axis") is not None or (takes_chains and named):
            arguments["chain_axis"] = 0
        elif (takes_chains or declaration.ordered) and (found := stacked_chains(labels, draws[0])):
            order, lengths = found
            if takes_chains:
                each = math.prod(self.space.shape(draws[1:]))
                arguments["chain_axis"] = StackedChains([length * each for length in lengths])
            if order is not None:
                self.reordered, self.data = (draws[0], order), self.data.taken(draws[0], order)
                self.fitted = {name: it.taken(draws[0], order) for name, it in self.fitted.items()}

    @property
    def values(self) -> Any:
        return self.data.laid_out(self.order)

    @property
    def reduced(self) -> list[str]:
        return [
            dim for kind in self.declaration.reduces for dim in self.dims[kind]
        ] + self.also_reduced

    def plain_arguments(self, part: Mapping[str, slice] | None = None) -> dict[str, Any]:
        """The arguments for `values`, or for a part of it."""
        arguments = dict(self.arguments)
        for name, fitted in self.fitted.items():
            for dim, positions in (part or {}).items():
                fitted = fitted.taken(dim, positions)
            arguments[name] = self.declaration.roles[name].lay_out(self, fitted)
        return arguments

    def labels(self) -> Labels | None:
        """The labels of the result."""
        made_up = self.leading + self.trailing + self.dims[Dims.TIME]
        if not self._labels.as_xarray and not self._labels.coords:
            # Plain data gives a plain result, unless an argument brought labels of its own.
            given = [dim for dim in self.result_dims if dim not in made_up]
            if self.space.result_labels(given) is None:
                return None
        return self.space.result_labels(self.result_dims)

    def rows_as_passed(self, rows: Sequence[int]) -> list[int]:
        """Where some draws of `values` are among the caller's, counted in C order."""
        draws = self.dims[Dims.DRAWS]
        place = dict(
            zip(draws, np.unravel_index(np.array(rows, int), self.space.shape(draws)), strict=True)
        )
        if self.reordered:
            place[self.reordered[0]] = self.reordered[1][place[self.reordered[0]]]
        passed = self.space.as_passed(draws)
        return list(
            map(int, np.ravel_multi_index([place[dim] for dim in passed], self.space.shape(passed)))
        )

    def indexed(self, error: _core.DrawsError) -> list[str]:
        """The dimensions that an error's index runs over."""
        if error.count:
            return self.order
        if self.declaration.reduces == Dims.SUBJECTS:
            return self.dims[Dims.DRAWS] + self.cells
        return self.cells

    def restated(self, error: _core.DrawsError) -> ValueError:
        """The error with its place as the caller would index it, and with its labels."""
        dims = self.indexed(error)
        if len(dims) != len(error.index):
            return error
        place = dict(zip(dims, error.index, strict=True))
        if self.reordered and (dim := self.reordered[0]) in place:
            place[dim] = int(self.reordered[1][place[dim]])
        dims = self.space.as_passed(dims)
        index = [place[dim] for dim in dims]
        times = self.arguments.get("times") if self.dims[Dims.DRAWS] else None
        where = self._labels.where(dims, index)
        note = f" ({where})" if where else ""
        if times is not None and not where:
            note = f", time {times[place[self.order[-1]]]:.15g}"
        position = tuple(index) if index[1:] else (*index, 0)[0]
        return ValueError(f"{error.problem} at index {position}{note}; {error.advice}")
