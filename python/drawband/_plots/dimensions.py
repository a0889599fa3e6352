"""The axes of a result, as a reader sees them: titles, tick texts and positions."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._inputs.arguments import as_hours
from .._inputs.labels import Labels, text
from .._types import Array

_ACRONYMS = {"auc", "bmi", "mic"}


@dataclass
class Dimension:
    name: str
    title: str | None
    """None if the dimension has no name."""
    texts: list[str]
    positions: Array | None
    """Where its values lie on a scale, or None for categories."""
    labelled: bool = True
    """Whether the texts are more than a count from 0."""

    @classmethod
    def of(cls, labels: Labels, dim: str, size: int) -> Dimension:
        keys, attrs = labels.keys(dim), labels.coord_attrs.get(dim, {})
        title = None if dim in labels.unnamed else title_of(dim, attrs)
        if not keys:
            return cls(dim, title, list(map(str, range(size))), np.arange(size), labelled=False)
        if dim in labels.levels:
            texts = [", ".join(map(text, row)) for row in zip(*keys.values(), strict=True)]
            return cls(dim, ", ".join(map(title_of, keys)), texts, None)
        values = keys[dim]
        if values.dtype.kind == "m":
            return cls.numeric(dim, title_of(dim, {**attrs, "units": "h"}), as_hours(values))
        if dim == "summary":
            return cls(dim, title, list(map(_summary_name, values)), None)
        on_scale = values.dtype.kind in "iufM" or dim in labels.zones
        return cls(dim, title, list(map(text, values)), values if on_scale else None)

    @classmethod
    def numeric(cls, name: str, title: str | None, values: Array) -> Dimension:
        return cls(name, title, [f"{value:g}" for value in values], values)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def order(self) -> Array:
        """The order in which its values are drawn."""
        if self.positions is None:
            return np.arange(len(self))
        return np.argsort(self.positions, kind="stable")

    @property
    def places(self) -> Array:
        """Where they are drawn, in that order."""
        return self.order if self.positions is None else self.positions[self.order]

    def is_called(self, *words: str) -> bool:
        return not set(words).isdisjoint(self.name.lower().replace("_", " ").split())

    @property
    def doubles(self) -> bool:
        """Whether it is a dilution series. Those are rounded, as in 0.03, 0.06, 0.125."""
        steps = self.places
        if steps.dtype.kind not in "iuf" or steps[0] <= 0 or self.is_called("time"):
            return False
        is_series = len(steps) > 2 and np.allclose(steps[1:] / steps[:-1], 2, rtol=0.1)
        return is_series or self.is_called("mic", "mics")

    def entry(self, at: int) -> str:
        """One value, in words that need no title."""
        if self.labelled and self.title is None:
            return self.texts[at]
        return f"{self.title or 'Index'} = {self.texts[at]}"


def _summary_name(summary: object) -> str:
    """`population_curves` takes a probability for a percentile."""
    if not re.fullmatch(r"0(\.\d+)?|1(\.0)?", words := text(summary)):
        return words
    number = f"{100 * float(words):.10g}"
    is_teen = number[-2:-1] in ("1", ".")
    ending = "th" if is_teen else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")
    return f"{number}{ending} percentile"


@dataclass
class Caption:
    """What a result is of."""

    dims: list[Dimension]
    subject: str
    """What tells it from other results of its kind. It may be empty."""
    quantity: str
    """The title for its values."""


def dimensions(labels: Labels, shape: Sequence[int]) -> list[Dimension]:
    return [Dimension.of(labels, dim, size) for dim, size in zip(labels.dims, shape, strict=True)]


def subject_of(labels: Labels | None, label: str | None) -> str:
    """A result's label, and the coordinates that were selected to make it."""
    labels = labels or Labels.none(0)
    chosen = [
        f"{title_of(name, labels.coord_attrs.get(name))} = "
        + (_summary_name if name == "summary" else text)(labels.values(name)[()])
        for name, (over, _) in labels.coords.items()
        if not over
    ]
    return ", ".join(filter(None, [label, *chosen]))


def title_of(name: object, attrs: Mapping[Any, Any] | None = None) -> str:
    """An axis title, from the attributes that xarray's own plots read."""
    attrs, title = attrs or {}, str(name)
    if title in _ACRONYMS:
        title = title.upper()
    elif title.islower():
        title = title[0].upper() + title[1:]
    title = str(attrs.get("long_name", title))
    return f"{title} ({attrs['units']})" if attrs.get("units") else title


def find(dims: Sequence[Dimension], wanted: object, argument: str) -> int:
    """The axis that an argument names."""
    names = [dim.name for dim in dims]
    if wanted not in names:
        raise ValueError(f"there is no dimension {wanted!r} among {tuple(names)}; check {argument}")
    return names.index(str(wanted))


def best_for_x(dims: Sequence[Dimension], default: int) -> int:
    """Time, MIC or dose if there is one, or else the longest scale."""
    scales = [at for at, dim in enumerate(dims) if dim.labelled and dim.positions is not None]
    scales = [at for at in scales if len(dims[at]) > 1] or scales
    for words in (("time",), ("mic", "mics"), ("dose",)):
        if found := [at for at in scales if dims[at].is_called(*words)]:
            return found[0]
    if not dims[default].labelled:
        return default
    return max(scales, key=lambda at: (len(dims[at]), at == default), default=default)
