"""The table that users hold."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from .. import _core
from .._inputs.arguments import as_hours
from .._inputs.convert import as_floats
from .._inputs.labels import Named
from .._results.frames import Backend, to_frame
from .._results.report import Report, Table
from .._stored import Stored
from .._types import Array, DataArray
from . import frames
from .columns import Column, Keys
from .dense import padded
from .grid import Grid
from .long import Long

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

Names: TypeAlias = "str | Sequence[str] | None"


class DrawTable(Stored):
    """Draws in a long table, with one value on each row. It goes wherever an array of draws does.

    The rows may be in any order, and ids of any type. Groups may differ in their subjects and
    times, and subjects in their times. Numeric columns are read in place.

    Args:
        frame: A pandas, Polars or Arrow table, lazy or not, or a dict of columns.
        value: The column of values. Nulls are NaN.
        draw: The column or columns that name the draw, such as a replicate. Without it each
            subject is a draw, and without that or `time` each row is.
        time: The column of times. Durations are read as hours.
        subject: The column or columns that name the subject within a draw.
        by: Columns of groups, which are summarised apart and become labelled axes of a result.
        chain: The column that names the MCMC chain.
        bins: Edges, or a number of bins of about equal counts, that pool irregular times. A bin
            includes its left edge, and the last its right edge too. Its time is the median of
            those in it. Exposures use the actual times.

    >>> import drawband as db
    >>> rows = {"rep": [1, 1, 2, 2], "t": [0, 4, 0, 4], "conc": [8, 2, 6, 1]}
    >>> table = db.DrawTable(rows, value="conc", draw="rep", time="t")
    >>> db.exposure.auc(table)
    DrawTable of auc: 2 rows; draw: rep
      rep  auc
        1   20
        2   14
    """

    _frame: frames.Frame | None = None
    _columns: tuple[Keys, Column] | None = None
    """None for a table that was made as a grid."""
    _bins: int | Array | None = None
    _subjects_are_draws = False
    _time_unit: str | None = None

    def __init__(
        self,
        frame: Any,
        *,
        value: str,
        draw: Names = None,
        time: str | None = None,
        subject: Names = None,
        by: Names = (),
        chain: str | None = None,
        bins: int | ArrayLike | None = None,
    ) -> None:
        if bins is not None and time is None:
            raise ValueError("bins pool times, so pass time too")
        if chain is not None and draw is None:
            raise ValueError("chain needs draw, the column that orders the draws of a chain")
        self._subjects_are_draws = not listed(draw)
        draw, subject = (subject, None) if self._subjects_are_draws else (draw, subject)
        self._frame = frame if isinstance(frame, frames.Frame) else frames.Frame(frame)
        ids = [listed(names) for names in (by, chain, draw, subject)]
        used = [name for names in ids for name in names] + listed(time)
        if twice := [name for name in used if used.count(name) > 1]:
            raise ValueError(f"column {twice[0]!r} is given twice; each key has one role")
        series, natural = self._frame.series([*used, value]), self._frame.natural
        keys = Keys(*[tuple([frames.key(it, series[it], natural) for it in own]) for own in ids])
        keys = keys._replace(time=tuple([frames.times(it, series[it]) for it in listed(time)]))
        if time is not None and frames.holds_durations(series[time]):
            self._time_unit = "h"
        values = frames.numbers(value, series[value])
        if not keys.draw and not keys.time:
            keys = keys._replace(draw=(Column("row", [np.arange(values.rows, dtype=np.uint32)]),))
        self._name, self._columns, self._bins = value, (keys, values), as_bins(bins)
        # The rows are arranged when they are first used. Nested ones have shown any null by now.
        if not self._nesting:
            for key in keys.all:
                frames.require_present(key)

    @classmethod
    def _of(
        cls, name: Any, data: Grid | tuple[Keys, Column], like: DrawTable | None = None
    ) -> Self:
        table = object.__new__(cls)
        table._name = name
        if isinstance(data, Grid):
            vars(table).update(_grid=data, _nesting=None)
        else:
            table._columns = data
        if like is not None:
            table._subjects_are_draws = like._subjects_are_draws
            table._time_unit = like._time_unit if table._keys.time else None
        return table

    @property
    def _keys(self) -> Keys:
        """The keys, for their names and roles."""
        return self._columns[0] if self._columns else vars(self)["_grid"].levels

    @cached_property
    def _nesting(self) -> list[_core.Nested] | None:
        return _core.nesting(self._keys.all)

    @cached_property
    def _grid(self) -> Grid | None:
        keys, value = self._rows()
        return (
            Grid.nested(keys, value, self._nesting)
            if self._nesting
            else Grid.scattered(keys, value)
        )

    @property
    def _is_chunked(self) -> bool:
        """Whether the grid would be a copy made only to join the chunks of the values."""
        return bool(self._nesting and self._columns and len(self._columns[1].chunks) > 1)

    @cached_property
    def _long(self) -> Long:
        return Long(*self._rows())

    @cached_property
    def _binned(self) -> _core.Bins | None:
        if self._bins is None:
            return None
        keys, value = self._rows()
        (times,) = keys.time
        # If every draw has the same times, those of one give the same bins.
        draws, groups = self._long.starts(keys.draw_depth), self._long.starts(len(keys.by))
        period, rest = divmod(
            value.rows, int(np.searchsorted(draws, [*groups[1:2], value.rows][0]))
        )
        if not rest and _core.repeats_every(times.chunks, period):
            times = times.take(slice(period))
        return _core.Bins(times.chunks, self._bins)

    def _rows(self) -> tuple[Keys, Column]:
        grid: Grid = vars(self).get("_grid")  # type: ignore[assignment]
        return self._columns or grid.columns(self._name)

    def _column(self, name: Any) -> Column:
        return frames.numbers(name, self._series(name), durations=True)

    def _ids(self, name: Any) -> Column:
        own = [key for key in self._rows()[0].all if key.name == name]
        return own[0] if own else frames.complete_key(name, self._series(name))

    def _series(self, name: Any) -> Any:
        """Another column of the user's frame."""
        if self._frame is None:
            raise ValueError(
                f"this table is a result, so it has no column {name!r}; pass the values with "
                "labels, such as a pandas Series indexed by draw"
            )
        if self._frame.lazy is not None:
            raise ValueError(
                f"the table was lazy, and its rows may not come in the same order again; to use "
                f"column {name!r}, collect it first"
            )
        return self._frame.series([name])[name]

    def _changed(self, keys: Keys, value: Column) -> Self:
        table = self._of(self._name, (keys, value), self)
        table._bins = None if self._binned is None else self._binned.edges()
        return table

    def _as_named(self) -> Named:
        """The table as one labelled array, with NaN where it has no row."""
        named = padded(self._long) if self._grid is None else self._grid.sorted().named()
        if self._time_unit is None:
            return named
        return named._with(labels=named.labels._with(time_unit=self._time_unit))

    def sel(self, labels: dict[str, Any] | None = None, /, **more: Any) -> Self:
        """The rows that have a label, or one of a list of labels, in some key columns.

        >>> import drawband as db
        >>> rows = {"id": [1, 2, 3], "arm": ["low", "low", "high"], "auc": [300, 420, 510]}
        >>> db.DrawTable(rows, value="auc", subject="id", by="arm").sel(arm="low").to_numpy()
        array([300, 420])
        """
        keys, value = self._rows()
        columns, wanted = {it.name: it for it in keys.all}, (labels or {}) | more
        keep = np.ones(value.rows, bool)
        for name, label in wanted.items():
            if name not in columns:
                raise KeyError(f"there is no key {name!r} among {list(columns)}")
            levels, places = columns[name].factorized()
            chosen, known = np.ravel(np.array(label, object)).tolist(), levels.labels().tolist()
            if unknown := [it for it in chosen if it not in known]:
                raise KeyError(f"{unknown[0]!r} is not among the labels of {name!r}")
            keep &= np.array([it in chosen for it in known])[places]
        if not len(rows := np.flatnonzero(keep)):
            raise KeyError(f"no row has all of {wanted}")
        by = tuple([it for it in keys.by if it.name not in wanted or np.ndim(wanted[it.name])])
        keys = keys._replace(by=by) if len(keys.all) > len(keys.by) or by else keys
        return self._changed(keys.each(lambda it: it.take(rows)), value.take(rows))

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """A "pandas", "polars" or "pyarrow" table of the keys and values, in order."""
        keys, values = self._sorted()
        return to_frame(keys, {self._name: values}, values.shape, backend)

    def to_numpy(self) -> Array:
        """A new array of chains x draws x subjects x groups x times, as far as the table has those.

        It has NaN where the table has no row.
        """
        return np.array(self._as_named().values, order="C")

    def to_xarray(self) -> DataArray:
        """As `to_numpy`, with dimensions "chain", "draw", "subject", each of `by`, and "time"."""
        named = self._as_named()
        labels = named.labels.only(named.labels.dims, as_xarray=True, name=self._name)
        array: DataArray = labels.wrap(np.array(named.values))
        return array

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a DrawTable cannot be an array without a copy")
        return np.asarray(self.to_numpy(), dtype)

    def _sorted(self, part: slice | Array = slice(None)) -> tuple[dict[str, Array], Array]:
        keys, value = self._rows()
        rows = part if self._columns is None else self._long.rows()[part]
        return {it.name: it.take(rows).labels() for it in keys.all}, value.take(rows).labels()

    def _report(self) -> Report:
        roles = self._keys._asdict()
        if self._subjects_are_draws and roles["draw"]:
            roles["subject"] = roles.pop("draw")
        named = [
            f"{role}: {', '.join(str(it.name) for it in own)}" for role, own in roles.items() if own
        ]
        rows = self._columns[1].rows if self._columns else vars(self)["_grid"].values.size
        # Only the rows at each end are printed.
        keys, values = self._sorted(np.arange(rows) if rows <= 14 else np.r_[:7, rows - 7 : rows])
        table = Table.of(
            {str(k): v for k, v in keys.items()}, {str(self._name): values}, values.shape
        )
        table.skipped += (rows - len(values)) * bool(table.skipped)
        return Report("; ".join([f"DrawTable of {self._name}: {rows:,} rows", *named]), table)

    def __repr__(self) -> str:
        return self._report().as_text()

    def _repr_html_(self) -> str:
        return self._report().as_html()

    def _state(self) -> dict[str, Any]:
        keys, value = self._rows()
        return {
            "keys": {role: [it._asdict() for it in own] for role, own in keys._asdict().items()},
            "value": value._asdict(),
            "bins": self._bins,
            "subjects_are_draws": self._subjects_are_draws,
            "time_unit": self._time_unit,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        keys = {role: tuple([Column(**it) for it in own]) for role, own in state["keys"].items()}
        table = cls._of(state["value"]["name"], (Keys(**keys), Column(**state["value"])))
        table._bins, table._time_unit = state["bins"], state["time_unit"]
        table._subjects_are_draws = state["subjects_are_draws"]
        return table


def listed(names: Any) -> list[Any]:
    """One name or several as a list."""
    if names is None:
        return []
    return [names] if isinstance(names, str | numbers.Integral) else list(names)


def as_bins(bins: Any) -> int | Array | None:
    """A number of bins, or their edges."""
    if bins is None:
        return None
    if isinstance(bins, numbers.Integral) and not isinstance(bins, bool):
        if not 0 < int(bins) < 2**32:
            raise ValueError(f"the number of bins must be at least 1 and under 2^32, not {bins}")
        return int(bins)
    if isinstance(bins, str) or (edges := as_floats(as_hours(bins), "bins")).ndim != 1:
        raise TypeError(f"bins must be a whole number or a flat sequence of edges, not {bins!r}")
    return edges
