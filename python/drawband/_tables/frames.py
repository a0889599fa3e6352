"""Takes columns from pandas, Polars and Arrow, in place wherever they hold plain numbers."""

from __future__ import annotations

import difflib
import importlib.util
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._extras import require
from .._inputs.containers import is_a
from .._inputs.convert import as_real, widened
from .._inputs.foreign import refuse_units
from .._types import Array
from .columns import Column


class Frame:
    """The user's table. Of a lazy one, only the columns that are asked for are computed."""

    def __init__(self, frame: Any, *, natural: bool = True) -> None:
        """With `natural`, numbers within text sort as numbers."""
        self.natural = natural
        self.lazy: Any = None
        self.held: list[Any] = []
        if is_a(frame, "polars", "DataFrame"):
            self.names = frame.columns
        elif is_a(frame, "pandas", "DataFrame"):
            levels = [name for name in frame.index.names if name is not None]
            self.names = [*frame.columns, *(name for name in levels if name not in frame.columns)]
        elif is_a(frame, "pyarrow", "Table", "RecordBatch"):
            self.names = frame.column_names
        elif isinstance(frame, Mapping):
            self.names = list(frame)
        elif isinstance(frame, np.ndarray) and frame.dtype.names:
            self.names = list(frame.dtype.names)
        elif is_a(frame, "polars", "LazyFrame"):
            self.lazy, self.names = frame, frame.collect_schema().names()
        else:
            self.lazy = _other_library(frame)
            self.names = self.lazy.collect_schema().names()
        self.frame = frame

    def series(self, names: Sequence[Any]) -> dict[Any, Any]:
        """The library's own object for each column."""
        for name in names:
            if (found := self.names.count(name)) != 1:
                raise ValueError(
                    self._missing(name)
                    if not found
                    else f"{found} columns are named {name!r}; rename them"
                )
        frame = self.frame
        if self.lazy is not None:
            frame = self.lazy.select(list(dict.fromkeys(names))).collect()
            frame = frame.to_native() if hasattr(frame, "to_native") else frame
        in_index = is_a(frame, "pandas", "DataFrame") and frame.index.names != [None]
        series = {
            name: frame.index.get_level_values(name)
            if in_index and name not in frame.columns
            else frame[name]
            for name in names
        }
        # While a Series lives, pandas copies its memory before anyone changes it.
        self.held += series.values()
        if len(lens := set(map(len, series.values()))) > 1:
            raise ValueError(f"the columns {list(series)} differ in length: {sorted(lens)}")
        if 0 in lens:
            raise ValueError("there are no draws: the table is empty")
        return series

    def _missing(self, name: object) -> str:
        plain = {str(it).strip().lower(): it for it in self.names}
        near = difflib.get_close_matches(str(name).strip().lower(), plain, 1)
        hint = f"did you mean {plain[near[0]]!r}? The" if near else "the"
        return f"there is no column {name!r}; {hint} table has {self.names}"


def _other_library(frame: object) -> Any:
    if isinstance(frame, str | np.ndarray | list) or hasattr(frame, "__fspath__"):
        raise TypeError(
            f"expected a pandas, Polars or Arrow table, not {type(frame).__name__}; read a file "
            "with one of those first"
        )
    return require("narwhals").from_native(frame).lazy()


def _arrow(series: Any) -> Any:
    """The column as an Arrow ChunkedArray, if it is held as one."""
    if is_a(series, "pyarrow", "ChunkedArray"):
        return series
    if is_a(series, "pyarrow", "Array"):
        return require("pyarrow").chunked_array([series])
    is_backed = is_a(getattr(series, "array", None), "pandas.arrays", "ArrowExtensionArray")
    return series.array.__arrow_array__() if is_backed else None


def _parts(name: Any, series: Any) -> list[Array]:
    """The chunks of a column that is not text or categories, with NaN or None for nulls."""
    if is_a(series, "polars", "Series"):
        parts = series.get_chunks() if series.n_chunks() > 1 else [series]
        return [part.to_numpy() for part in parts]
    if is_a(series, "pandas", "Series", "Index") and isinstance(series.dtype, np.dtype):
        return [series.to_numpy()]
    if (arrow := _arrow(series)) is not None:
        return [part.to_numpy(zero_copy_only=False) for part in arrow.chunks]
    refuse_units(series, f"column {name!r}")
    if (
        isinstance(series, np.ma.MaskedArray)
        or getattr(series, "dtype", np.dtype(object)).kind in "biuf"
    ):
        return [as_real(series, f"column {name!r}")]
    return [np.asarray(series)]


def _column(name: Any, parts: list[Array]) -> Column:
    """Chunks of numbers, booleans or dates, in one type that the core reads."""
    if len(parts) > 1:
        # Nulls turn only their own chunk of integers into floats.
        dtype = np.result_type(*{part.dtype for part in parts})
        parts = [part.astype(dtype, copy=False) for part in parts if len(part)]
    dtype = parts[0].dtype
    if parts[0].ndim != 1:
        raise ValueError(f"column {name!r} must have one value on each row")
    if dtype.kind in "bmM":
        stored = np.uint8 if dtype.kind == "b" else np.int64
        return Column(
            name, [np.require(it, None, ["C", "A"]).view(stored) for it in parts], dtype=dtype
        )
    if not dtype.isnative or (dtype.kind == "f" and dtype.itemsize not in (4, 8)):
        parts = [widened(part, f"column {name!r}") for part in parts]
    return Column(
        name, [it if it.flags.c_contiguous and it.flags.aligned else it.copy() for it in parts]
    )


def numbers(name: Any, series: Any, *, durations: bool = False) -> Column:
    """A column of values, with NaN for nulls. Any `durations` become hours."""
    parts = _parts(name, series)
    if durations and parts[0].dtype.kind == "m":
        return Column(name, [part / np.timedelta64(1, "h") for part in parts if len(part)])
    if any(part.dtype.kind not in "biuf" for part in parts):
        whole = np.concatenate(parts)
        if whole.dtype.kind == "M":
            raise TypeError(f"column {name!r} holds dates; subtract the time of the dose from it")
        _refuse_text(name, whole)
        parts = [as_real(whole, f"column {name!r}")]
    return _column(name, parts)


def _refuse_text(name: Any, values: Array) -> None:
    texts = [(row, it) for row, it in enumerate(values.tolist()) if isinstance(it, str)]
    for row, item in texts:
        try:
            float(item)
        except ValueError:
            raise TypeError(
                f"column {name!r} must be real numbers, but row {row} has the text {item!r}; have "
                "the file's reader take such marks as missing, or skip such lines"
            ) from None
    if texts:
        raise TypeError(f"column {name!r} must be real numbers, not text; cast it to float")


def holds_durations(series: Any) -> bool:
    kind = str(getattr(series, "dtype", getattr(series, "type", "")))
    return kind.lower().startswith(("timedelta", "duration"))


def times(name: Any, series: Any) -> Column:
    column = numbers(name, series, durations=True)
    if column.dtype is not None:
        raise TypeError(f"column {name!r} must hold times, not booleans")
    return column


def key(name: Any, series: Any, natural: bool) -> Column:
    """A column of ids of any type."""
    if is_a(series, "polars", "Series") and not series.dtype.is_numeric():
        return _polars_key(name, series, natural)
    if is_a(getattr(series, "dtype", None), "pandas", "CategoricalDtype"):
        held = series.array
        return _categories(name, [held.codes], held.categories.to_numpy(), held.ordered, natural)
    if (arrow := _arrow(series)) is not None:
        return _arrow_key(name, arrow, natural)
    return _plain_key(name, _parts(name, series), natural)


def _polars_key(name: Any, series: Any, natural: bool) -> Column:
    polars = require("polars")
    if series.null_count():
        raise null_error(name, series.is_null().arg_max())
    if series.dtype == polars.String:
        if importlib.util.find_spec("pyarrow"):
            # Polars shows its text in place only through pyarrow. Its own codes take longer.
            newest = polars.CompatLevel.newest()
            return _text(
                name, [it.to_arrow(compat_level=newest) for it in series.get_chunks()], natural
            )
        series = series.cast(polars.Categorical(polars.Categories.random()))
    if series.dtype == polars.Enum:
        codes = _parts(name, series.to_physical())
        return _categories(name, codes, series.dtype.categories.to_numpy(), True, natural)
    if series.dtype == polars.Categorical:
        codes = _parts(name, series.to_physical())
        is_old = not hasattr(series.dtype.categories, "to_series")
        known = series.cat.get_categories() if is_old else series.dtype.categories.to_series()
        return _categories(name, codes, known.fill_null("").to_numpy(), False, natural)
    return _plain_key(name, _parts(name, series), natural)


def _arrow_key(name: Any, arrow: Any, natural: bool) -> Column:
    if arrow.null_count:
        raise null_error(name, arrow.is_null().index(True).as_py())
    if str(arrow.type) in ("string", "large_string", "string_view"):
        return _text(name, arrow.chunks, natural)
    if not is_a(arrow.type, "pyarrow", "DictionaryType"):
        return _plain_key(name, _parts(name, arrow), natural)
    chunks = arrow.unify_dictionaries().chunks
    codes, known = [it.indices.to_numpy() for it in chunks], chunks[0].dictionary
    return _categories(
        name, codes, known.to_numpy(zero_copy_only=False), arrow.type.ordered, natural
    )


def _text(name: Any, chunks: Sequence[Any], natural: bool) -> Column:
    def buffers(chunk: Any) -> list[Array]:
        _, index, *data = (np.frombuffer(it or b"", np.uint8) for it in chunk.buffers())
        start, end = chunk.offset, chunk.offset + len(chunk)
        if (kind := str(chunk.type)) == "string_view":
            return [index[16 * start : 16 * end], *data]
        dtype = np.dtype(np.int32 if kind == "string" else np.int64)
        return [index[dtype.itemsize * start : dtype.itemsize * (end + 1)].view(dtype), *data]

    codes, texts = _core.encode_text([buffers(it) for it in chunks if len(it)], natural)
    return Column(name, [codes], np.array(texts, object))


def _plain_key(name: Any, parts: list[Array], natural: bool) -> Column:
    if all(part.dtype.kind in "biuf" for part in parts):
        return _column(name, parts)
    whole = np.concatenate(parts)
    if whole.dtype.kind in "mM":
        if (missing := np.isnat(whole)).any():
            raise null_error(name, missing.argmax())
        return _column(name, [whole])
    items = whole.tolist()
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    codes = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
    for item, place in places.items():
        if item is None or type(item).__name__ in ("NAType", "NaTType") or item != item:
            raise null_error(name, np.argmax(codes == place))
    return _categories(name, [codes], np.fromiter(places, object, len(places)), False, natural)


def _categories(
    name: Any, codes: list[Array], known: Array, ordered: bool, natural: bool
) -> Column:
    """Unless they are `ordered`, categories sort as their values would."""
    items = known.tolist()
    if ordered:
        order: Any = slice(None)
    elif all(isinstance(item, str) for item in items):
        order = _core.text_order(items, natural)
    else:
        # Ids of different types do not compare, so they are grouped by type first.
        kinds = ["" if isinstance(it, int | float) else type(it).__name__ for it in items]
        order = sorted(range(len(items)), key=lambda at: (kinds[at], items[at]))
    ranks = np.empty(len(items), np.uint32)
    ranks[order] = np.arange(len(items))
    return _column(name, codes)._replace(categories=known, ranks=ranks)


def complete_key(name: Any, series: Any) -> Column:
    column = key(name, series, natural=True)
    require_present(column)
    return column


def require_present(key: Column) -> None:
    """Refuses the nulls that are held as NaN, or as a negative code."""
    is_code = key.categories is not None
    if key.chunks[0].dtype.kind == ("i" if is_code else "f"):
        least = np.min([chunk.min() for chunk in key.chunks])
        if least < 0 if is_code else np.isnan(least):
            stored = key.stored()
            raise null_error(key.name, np.argmax(stored < 0 if is_code else np.isnan(stored)))


def null_error(name: Any, row: Any) -> ValueError:
    return ValueError(
        f"column {name!r} is null or NaN at row {row}; every row needs one, so fill it in or drop "
        "the row"
    )
