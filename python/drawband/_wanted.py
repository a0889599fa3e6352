"""The diagnostics that the core can be asked for, by the names that users know."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple


class Wanted(NamedTuple):
    """One number for each variable: a statistic, of a series or by a method, at probabilities."""

    statistic: str
    of: str = ""
    at: tuple[float, ...] = ()


class Reason(IntEnum):
    """Why a variable lacks a diagnostic, as the core numbers it."""

    NONE = 0
    MISSING = 1
    INFINITE = 2
    CONSTANT = 3
    TOO_SHORT = 4
    TIED = 5
