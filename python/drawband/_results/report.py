"""The text and the HTML that results print as."""

from __future__ import annotations

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._inputs.labels import PRESENT, text
from .._types import Shape

_EDGE_ROWS = 5


def percent(level: float) -> str:
    return f"{100 * level:.10g}%"


def count(values: Any) -> str:
    """A count, or the range of several."""
    low, high = int(np.min(values)), int(np.max(values))
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


@dataclass
class Table:
    """A header and rows of text, with `skipped` rows left out of the middle."""

    rows: list[list[str]]
    skipped: int = 0

    @classmethod
    def of(
        cls,
        keys: Mapping[str, Any],
        columns: Mapping[str, Any],
        shape: Shape,
        unnamed: Sequence[int] = (),
    ) -> Table:
        """One row for each cell of `shape`, led by its index along any `unnamed` axes."""
        keys = dict(keys)
        cells: Any = range(math.prod(shape))
        if PRESENT in keys:
            cells = np.flatnonzero(np.broadcast_to(keys.pop(PRESENT), shape))
        size = len(cells)
        cut = size > 2 * _EDGE_ROWS + 2
        rows = [["index"] * bool(unnamed) + [*keys, *columns]]
        for cell in [*cells[:_EDGE_ROWS], *cells[-_EDGE_ROWS:]] if cut else cells:
            at = np.unravel_index(cell, shape)
            row = [",".join(str(at[axis]) for axis in unnamed)] * bool(unnamed)
            row += [text(np.broadcast_to(it, shape)[at]) for it in keys.values()]
            rows.append(row + [_number(np.broadcast_to(it, shape)[at]) for it in columns.values()])
        return cls(rows, size - 2 * _EDGE_ROWS if cut else 0)

    def _with_gap(self, lines: list[str], gap: str) -> list[str]:
        more = [gap.format(f"... {self.skipped:,} more rows")] * bool(self.skipped)
        return lines[: 1 + _EDGE_ROWS] + more + lines[1 + _EDGE_ROWS :]

    def as_text(self) -> list[str]:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        return self._with_gap(
            ["  " + "  ".join(map(str.rjust, row, widths)).rstrip() for row in self.rows], "  {}"
        )

    def as_html(self) -> str:
        lines = [
            "<tr>" + "".join(_element("td" if at else "th", cell) for cell in row) + "</tr>"
            for at, row in enumerate(self.rows)
        ]
        head, *body = self._with_gap(lines, f'<tr><td colspan="{len(self.rows[0])}">{{}}</td></tr>')
        return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"


@dataclass
class Report:
    title: str
    table: Table | None = None
    notes: Sequence[str] = ()

    def as_text(self) -> str:
        table = self.table.as_text() if self.table else []
        return "\n".join([self.title, *table, *(f"  {note}" for note in self.notes)])

    def as_html(self) -> str:
        table = self.table.as_html() if self.table else ""
        notes = "".join(_element("p", note) for note in self.notes)
        # The classes stop notebooks from reading users' dollar signs as mathematics.
        content = _element("p", self.title) + table + notes
        return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def _element(tag: str, content: str) -> str:
    return f"<{tag}>{html.escape(content)}</{tag}>"


def _number(value: object) -> str:
    return f"{value:.5g}" if isinstance(value, np.floating) else text(value)
