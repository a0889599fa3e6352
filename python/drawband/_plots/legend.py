"""One legend for everything on some axes: earlier calls, this one, and the user's own lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .axes import Drawn, plain_legend
from .style import PLAIN_TEXT

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROWS_INSIDE, _ROWS_OF_COLUMN = 7, 16


@dataclass
class Key:
    """One entry. The words that all entries share go to the legend's title."""

    artists: tuple[Any, ...]
    what: str
    """Such as "95% pointwise"."""
    subject: str = ""
    series: str = ""
    series_title: str = ""
    is_mark: bool = False
    """Whether it is an aid such as a target's line, which is listed last and once."""


def add_mark(ax: Axes, artists: Sequence[Any], text: str) -> None:
    keys = Drawn.on(ax).keys
    if artists and not any(key.is_mark and key.what == text for key in keys):
        keys.append(Key((artists[0],), text, is_mark=True))


def _words(keys: Sequence[Key], title: str) -> tuple[list[str], str]:
    """The text of each entry, and the title of the legend."""
    if not keys:
        return [], ""
    one_kind = len({key.what for key in keys}) == 1
    one_title = len({key.series_title for key in keys}) == 1
    in_title = {key.subject for key in keys} == {title}
    names = []
    for key in keys:
        titled = key.series_title and not one_title
        series = f"{key.series_title} = {key.series}" if titled else key.series
        names.append(", ".join(filter(None, ["" if in_title else key.subject, series])))
    share_what = one_kind and all(names) and len(keys) > 1
    texts = [
        ": ".join(filter(None, [name, "" if share_what else key.what]))
        for name, key in zip(names, keys, strict=True)
    ]
    total, seen = Counter(texts), Counter[str]()
    for at, text in enumerate(texts):
        seen[text] += 1
        if total[text] > 1:
            texts[at] = f"{text} ({seen[text]})" if text else f"Series {seen[text]}"
    heading = [keys[0].what * share_what, keys[0].series_title * one_title]
    return texts, "\n".join(filter(None, heading))


def draw_legend(ax: Axes, *, shown: bool = True, outside: bool = False) -> None:
    """Labels the artists, so that the user's own `legend()` finds them, and draws the legend."""
    drawn, present = Drawn.on(ax), set(map(id, ax.get_children()))
    keys = [key for key in drawn.keys if id(key.artists[0]) in present]
    series, marks = ([key for key in keys if key.is_mark is it] for it in (False, True))
    texts, title = _words(series, ax.get_title())
    entries = {
        text: key.artists
        for text, key in zip(texts + [it.what for it in marks], series + marks, strict=True)
        if text
    }
    for text, artists in entries.items():
        artists[0].set_label(text)
    if ax.get_legend() not in (None, drawn.legend):
        drawn.users_legend = ax.get_legend()
    ours = {id(artist) for key in keys for artist in key.artists}
    handles, labels = ax.get_legend_handles_labels()
    theirs = {text: it for it, text in zip(handles, labels, strict=True) if id(it) not in ours}
    options: dict[str, Any] = {"fontsize": "small", "title_fontsize": "small", "handlelength": 2.6}
    rows = len(theirs) + len(entries)
    if old := drawn.users_legend:
        listed = zip(old.get_texts(), old.legend_handles, strict=False)
        stale = set(entries) | {key.what for key in keys}
        theirs = {
            it.get_text(): handle for it, handle in listed if it.get_text() not in stale
        } | theirs
        title, options = old.get_title().get_text() or title, {"loc": old._loc}
        options["bbox_to_anchor"] = old.get_bbox_to_anchor().transformed(ax.transAxes.inverted())
    elif outside or rows > _ROWS_INSIDE:
        options |= {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0}
        options["ncols"] = 1 + (rows - 1) // _ROWS_OF_COLUMN
    if not shown or not entries:
        return
    all_handles = [*theirs.values(), *entries.values()]
    legend = plain_legend(ax, all_handles, [*theirs, *entries], alignment="left", **options)
    for own in legend.get_texts()[: len(theirs)]:
        own.set_parse_math(True)
    legend.set_title(title)
    legend.get_title().set(**PLAIN_TEXT)
    drawn.legend = legend
