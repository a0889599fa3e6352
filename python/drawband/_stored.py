"""Immutable records, and the versioned form in which they are pickled.

A pickle names `restore` in this module and a class by its bare name. Those names stay; the
classes are free to move.
"""

from __future__ import annotations

import inspect
from typing import Any, ClassVar, Self

import numpy as np

_CLASSES: dict[str, type[Stored]] = {}


class Stored:
    """Pickles as its class name, a format version and a dictionary of plain values."""

    _FORMAT: ClassVar[int] = 2

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith("drawband.") and not cls.__name__.startswith("_"):
            _CLASSES[cls.__name__] = cls

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        """Rebuilds an object from the state of any format up to the current one."""
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (type(self).__name__, self._FORMAT, self._state())


def restore(name: str, version: int, state: dict[str, Any]) -> Stored:
    if name not in _CLASSES or version > _CLASSES[name]._FORMAT:
        raise ValueError(
            f"this {name} was stored in format {version} by a newer drawband; upgrade to open it"
        )
    return _CLASSES[name]._from_state(state, version)


class Record(Stored):
    """An immutable object whose annotated fields are its whole state.

    A field with a value in the class may be left out, which is also how a new one is migrated.
    """

    _FIELDS: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = [name for name in inspect.get_annotations(cls) if not name.startswith("_")]
        cls._FIELDS = tuple(dict.fromkeys([*cls._FIELDS, *own]))

    @classmethod
    def _make(cls, **fields: Any) -> Self:
        """Builds a record from values that nothing else can change."""
        return cls._of(fields)

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Self:
        record = object.__new__(cls)
        object.__setattr__(record, "__dict__", fields)
        return record

    def _with(self, **changes: Any) -> Self:
        return self._of(vars(self) | changes)

    def _raw(self, name: str) -> Any:
        """A field as it is stored."""
        return getattr(self, name)

    def _state(self) -> dict[str, Any]:
        return {name: self._raw(name) for name in self._FIELDS}

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        return cls._make(**{name: frozen(value) for name, value in state.items()})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return same(self._state(), other._state())


def frozen(value: Any) -> Any:
    """Makes an array, or the arrays of a tuple, read-only."""
    if type(value) is np.ndarray:
        value.setflags(False)  # type: ignore[call-arg]
    elif type(value) is tuple:
        for part in value:
            frozen(part)
    return value


def same(a: Any, b: Any) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return np.array_equal(a, b, equal_nan=a.dtype.kind == b.dtype.kind in "fmM")
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return False
    return bool(a == b or (a != a and b != b))


def plain(value: Any) -> Any:
    """The value as numbers, text and lists."""
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    return [plain(part) for part in value] if isinstance(value, tuple) else value
