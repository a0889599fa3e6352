"""The columns of a table as NumPy arrays, and what each is to the table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._inputs.labels import text
from .._types import Array


class Column(NamedTuple):
    """Numbers in flat chunks, which may be the frame's own memory."""

    name: Any
    chunks: list[Array]
    categories: Array | None = None
    """What the numbers stand for, if they are codes."""
    ranks: Array | None = None
    """The place of each category in order, unless they come in order."""
    dtype: np.dtype[Any] | None = None
    """The type that the numbers are a view of, such as dates or booleans."""

    @classmethod
    def listing(cls, name: Any, labels: Array) -> Column:
        """A row for each label, in the order given."""
        return cls(name, [np.arange(len(labels), dtype=np.uint32)], labels)

    @property
    def rows(self) -> int:
        return sum(map(len, self.chunks))

    def stored(self) -> Array:
        """The numbers in one array."""
        return self.chunks[0] if len(self.chunks) == 1 else np.concatenate(self.chunks)

    def holding(self, stored: Array) -> Column:
        return Column(self.name, [stored], self.categories, self.ranks, self.dtype)

    def take(self, rows: Array | slice) -> Column:
        if len(self.chunks) == 1:
            return self.holding(np.ascontiguousarray(self.chunks[0][rows]))
        rows = np.arange(*rows.indices(self.rows)) if isinstance(rows, slice) else rows
        ends, order = np.cumsum(list(map(len, self.chunks))), np.argsort(rows, kind="stable")
        taken = np.empty(len(rows), self.chunks[0].dtype)
        parts = np.split(order, np.searchsorted(rows[order], ends[:-1]))
        for chunk, end, part in zip(self.chunks, ends, parts, strict=True):
            taken[part] = chunk[rows[part] - (end - len(chunk))]
        return self.holding(taken)

    def labels(self) -> Array:
        """The values as the user knows them."""
        if self.categories is not None:
            return self.categories[self.stored()]
        return self.stored() if self.dtype is None else self.stored().view(self.dtype)

    def sortable(self) -> Array:
        return self.stored() if self.ranks is None else self.ranks[self.stored()]

    def factorized(self) -> tuple[Column, Array]:
        """The distinct values in order, and each row's place among them."""
        _, first, places = np.unique(self.sortable(), return_index=True, return_inverse=True)
        return self.take(first), places


class Keys(NamedTuple):
    """The columns that say what each row is, in the order in which they sort the rows."""

    by: tuple[Column, ...] = ()
    chain: tuple[Column, ...] = ()
    draw: tuple[Column, ...] = ()
    subject: tuple[Column, ...] = ()
    time: tuple[Column, ...] = ()

    @property
    def all(self) -> list[Column]:
        return [*self.by, *self.chain, *self.draw, *self.subject, *self.time]

    @property
    def draw_depth(self) -> int:
        """How many of the keys it takes to name one draw of one group."""
        return len(self.by) + len(self.chain) + len(self.draw)

    def replaced(self, columns: Iterable[Column]) -> Keys:
        """The same roles for other columns, which come in the order of `all`."""
        rest = iter(columns)
        return Keys(*[tuple([next(rest) for _ in role]) for role in self])

    def each(self, change: Callable[[Column], Column]) -> Keys:
        return self.replaced(map(change, self.all))

    def dims(self) -> dict[str, tuple[Column, ...]]:
        """The dimensions of the table as an array, in order, each with its columns."""
        ids = {"chain": self.chain, "draw": self.draw, "subject": self.subject}
        dims = {dim: columns for dim, columns in ids.items() if columns}
        for column in self.by:
            name = str(column.name)
            dims[name + "_" * (name in dims or (name == "time" and bool(self.time)))] = (column,)
        return dims | ({"time": self.time} if self.time else {})

    def dim_of(self, name: Any) -> str:
        """The dimension that a column belongs to. Any other name stands for itself."""
        owners = (dim for dim, own in self.dims().items() if name in [it.name for it in own])
        return next(owners, str(name))


def describe(columns: Sequence[Column], row: int) -> str:
    """One row's values, such as "rep=1, id='a'"."""
    values = [column.take(np.array([row])).labels()[0] for column in columns]
    shown = [repr(it.item()) if isinstance(it, np.number) else _quoted(it) for it in values]
    return ", ".join(f"{it.name}={value}" for it, value in zip(columns, shown, strict=True))


def _quoted(label: object) -> str:
    return repr(str(label)) if isinstance(label, str) else text(label)
