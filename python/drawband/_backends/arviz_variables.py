"""Sends the variables of an array to the core, and those that it declines back to ArviZ."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .. import _core
from .._extras import require
from .._inputs.convert import widened
from .._inputs.wanted import REASONS, Wanted
from .._types import Array

PACKAGE = "arviz-stats[xarray]"
_arrays: Any = require("arviz_stats.base.array", PACKAGE)
_LEAST_DRAWS = 4


class Variables:
    """An array whose last axes hold the draws of one variable, as ArviZ arranges it."""

    def __init__(self, ary: Array, axes: Any) -> None:
        self.values, last = _arrays.process_ary_axes(ary, axes)
        self.shape = self.values.shape[: ary.ndim - len(last)]
        self.axes = list(range(len(self.shape), ary.ndim))
        self.draws = math.prod(self.values.shape[len(self.shape) :])
        self.reasons = np.zeros(self.shape, np.uint8)

    @classmethod
    def of(cls, ary: Any, axes: Any) -> Variables | None:
        """The variables of an array that the core reads."""
        return cls(ary, axes) if _is_plain(ary) else None

    @classmethod
    def in_chains(cls, ary: Any, chain_axis: Any, draw_axis: Any, least: int) -> Variables | None:
        """The same, if there are `least` chains and ArviZ finds them long enough."""
        if not _is_plain(ary):
            return None
        ary, *axes = _arrays.process_chain_none(ary, chain_axis, draw_axis)
        found = cls(ary, axes)
        chains, draws = found.values.shape[-2:]
        return found if chains >= least and draws >= _LEAST_DRAWS else None

    def diagnose(
        self, *wanted: Wanted, method: str = "", superchains: Array | None = None
    ) -> Array:
        """The diagnostics along a last axis, with NaN wherever ArviZ has to be asked.

        With no `method`, the draws are pooled. Any of ArviZ's but "identity" splits the chains.
        """
        chains = self.values.shape[-2] if method else 1
        found = _core.diagnose(
            widened(self.values, "ary"),
            self.axes,
            wanted,
            lengths=np.full(chains, self.draws // chains, np.uint64),
            split=method not in ("", "identity"),
            superchains=superchains,
            convention="arviz",
        )
        self.reasons = found["reason"].reshape(self.shape)
        return found["values"].reshape(len(wanted), -1).T.copy().reshape(*self.shape, len(wanted))

    def each(self, chosen: Array) -> Iterator[tuple[tuple[int, ...], Array]]:
        """The index and the draws of each chosen variable."""
        for index in map(tuple, np.argwhere(chosen).tolist()):
            yield index, self.values[index]

    def complete(self, found: Array, own: Callable[[Array], Any]) -> Array:
        """Replaces each NaN by ArviZ's `own` answer, which it gives once for equal constants."""
        lacking = np.isnan(found).reshape(*self.shape, -1).any(-1)
        if not lacking.any():
            return found
        is_constant = np.asarray(REASONS[self.reasons] == "constant")
        if lacking.all() and not is_constant.any():
            return np.asarray(own(self.values))
        for index, draws in self.each(lacking & ~is_constant):
            found[index] = own(draws)
        known: dict[float, Any] = {}
        for index, draws in self.each(lacking & is_constant):
            if (value := draws.item(0)) not in known:
                known[value] = own(draws)
            found[index] = known[value]
        return found


def _is_plain(ary: Any) -> bool:
    return type(ary) is np.ndarray and ary.dtype.char in "fdilqILQ" and ary.size * ary.ndim > 0
