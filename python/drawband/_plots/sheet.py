"""Shares a result's dimensions among the x axis, series and panels, and makes the figure."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from .._extras import require
from .._inputs.containers import read
from .axes import Drawn, suggest
from .dimensions import Caption, Dimension, find
from .legend import Key, draw_legend
from .style import PLAIN_TEXT, Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Kind: TypeAlias = Literal["auto", "line", "forest", "heatmap"]
_MOST_PANELS, _PANELS_ACROSS = 64, 3


@dataclass
class Request:
    """The arguments that every `plot` method takes."""

    ax: Any = None
    kind: Kind = "auto"
    hue: str | None = None
    labels: Sequence[object] | None = None
    style: Mapping[str, Any] | None = None


@dataclass
class Series:
    place: dict[int, int]
    """Its position on every axis but that of x."""
    name: str

    def of(self, values: Any) -> Any:
        """Its own part of an array whose last axes are the result's."""
        return values[
            (..., *(self.place.get(at, slice(None)) for at in range(len(self.place) + 1)))
        ]


@dataclass
class Panel:
    ax: Axes
    series: list[Series]
    is_blank: bool
    """Whether nothing had been drawn on it before."""


class Sheet:
    """A figure in the making. One `ax` from the caller takes every series, with no panels."""

    def __init__(self, caption: Caption, x: int, request: Request) -> None:
        self.caption, self.style, self._request = caption, Style(request.style or {}), request
        self.x, dims = caption.dims[x], caption.dims
        rest = [at for at in range(len(dims)) if at != x]
        self._hue = self._choose_hue(rest)
        self.hues: list[Dimension] = [dims[at] for at in self._hue]
        self._split = [at for at in rest if at not in self._hue]
        self._names = self._name_series()
        self.panels: list[Panel] = []

    def _choose_hue(self, rest: list[int]) -> list[int]:
        dims, request = self.caption.dims, self._request
        if request.hue is not None and find(dims, request.hue, "hue") not in rest:
            raise ValueError(f"{request.hue!r} is already along the axis; pass another as x")
        is_plain = not any(dims[at].title or dims[at].labelled for at in rest)
        if request.kind != "heatmap" and (
            hasattr(request.ax, "plot") or (is_plain and request.ax is None)
        ):
            return rest
        if request.hue is not None:
            return [find(dims, request.hue, "hue")]
        return ([at for at in rest if len(dims[at]) > 1] or rest)[:1]

    def _name_series(self) -> list[str]:
        cells, labels = list(np.ndindex(*map(len, self.hues))), self._request.labels
        if (
            labels is None
            and self.hues[1:]
            and not any(it.title or it.labelled for it in self.hues)
        ):
            return [f"Index {cell}" for cell in cells]
        if labels is None:
            return [
                ", ".join(
                    dim.texts[at] if self._series_title else dim.entry(at)
                    for dim, at in zip(self.hues, cell, strict=True)
                )
                for cell in cells
            ]
        if isinstance(labels, Mapping) or read(labels) or isinstance(labels, str):
            raise TypeError("labels must be a list, in the order of the series")
        if len(labels) != len(cells):
            raise ValueError(f"there are {len(labels)} labels for {len(cells)} series")
        return list(map(str, labels))

    @property
    def _series_title(self) -> str:
        one = len(self.hues) == 1 and self._request.labels is None
        return (self.hues[0].title or "Index" * (not self.hues[0].labelled)) if one else ""

    def open(self, width: float, height: float) -> list[Panel]:
        """Makes the panels. A single one has this size in inches, and several are smaller."""
        split = [self.caption.dims[at] for at in self._split]
        cells = list(np.ndindex(*map(len, split)))
        for ax, cell in zip(self._make_axes(split, width, height), cells, strict=True):
            place = dict(zip(self._split, cell, strict=True))
            series = [
                Series(place | dict(zip(self._hue, own, strict=True)), name)
                for own, name in zip(np.ndindex(*map(len, self.hues)), self._names, strict=True)
            ]
            self.panels.append(Panel(ax, series, not ax.has_data()))
            words = [dim.entry(at) for dim, at in zip(split, cell, strict=True)]
            title = ", ".join(words + [self.caption.subject] * (len(cells) == 1)).strip(", ")
            suggest(ax, "title", title, shared="" if len(cells) == 1 else None)
        return self.panels

    def _make_axes(self, split: list[Dimension], width: float, height: float) -> list[Axes]:
        count, given = math.prod(map(len, split)), self._request.ax
        if given is not None:
            self._axes = np.asarray(given, object)
            if self._axes.size != count:
                names = " and ".join(repr(dim.name) for dim in split) or "this result"
                raise ValueError(f"ax has {self._axes.size} axes, but {names} needs {count}")
            return list(self._axes.flat)
        if count > _MOST_PANELS:
            raise ValueError(f"this would take {count:,} panels; select some with .sel() first")
        across = len(split[-1]) if len(split) > 1 or 0 < count - 1 < _PANELS_ACROSS else 1
        if len(split) == 1 and count > _PANELS_ACROSS:
            across = math.ceil(math.sqrt(count))
        down, shrink = math.ceil(count / across), (0.6, 0.8) if count > 1 else (1, 1)
        size = (width * shrink[0] * across + 1.2 * (count > 1), height * shrink[1] * down)
        figure = require("matplotlib.pyplot").figure(
            figsize=self.style.figsize or size, layout="constrained"
        )
        grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False)
        for spare in grid.flat[count:]:
            spare.remove()
        for ax in grid.flat[count - across : count]:
            ax.tick_params(labelbottom=True)
        self._across, self._axes = across, grid.flat[:count].reshape(list(map(len, split)))
        return list(self._axes.flat)

    def draw(self, panel: Panel, x: Any, y: Any, **defaults: Any) -> Any:
        """Draws the line of the next series on a panel."""
        series = Drawn.on(panel.ax).series
        series.append(self.style.draw(panel.ax, x, y, len(series), **defaults))
        return series[-1]

    def add_key(self, panel: Panel, series: Series, what: str, *artists: Any) -> None:
        own = self.style.label
        subject = self.caption.subject * (len(self.panels) == 1) if own is None else str(own)
        key = Key(artists, what * (own is None), subject, series.name, self._series_title)
        if own is not None and any(
            it.subject == subject and it.series == key.series for it in Drawn.on(panel.ax).keys
        ):
            key.what = what
        Drawn.on(panel.ax).keys.append(key)

    def close(self, *, outside: bool = False) -> Any:
        """Adds the legend and the caller's titles, and returns the axes or an array of them."""
        titles, count = dict(self.style.titles), len(self.panels)
        is_grid = count > 1 and self._request.ax is None
        title = titles.pop("title", self.caption.subject) if count > 1 else None
        if title and (is_grid or "title" in self.style.titles):
            self.panels[0].ax.figure.suptitle(title, **PLAIN_TEXT)
        for at, panel in enumerate(self.panels):
            for part, text in titles.items():
                getattr(panel.ax, f"set_{part}")(text, **PLAIN_TEXT)
            if is_grid:
                panel.ax.title.set_fontsize("medium")
                panel.ax.xaxis.label.set_visible(at >= count - self._across)
                panel.ax.yaxis.label.set_visible(at % self._across == 0)
            shown = at == (self._across if is_grid else count) - 1
            draw_legend(panel.ax, shown=shown, outside=is_grid or outside)
        return self.panels[0].ax if count == 1 else self._axes
