"""A backend for arviz-stats: ``arviz_base.rcParams["stats.module"] = drawband.arviz.backend``."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import compat
from ._extras import require
from ._statistics.counts import target_probability
from ._warnings import held

__all__ = ["backend"]

_PACKAGE = "arviz-stats[xarray]"
_Array: Any = require("arviz_stats.base.array", _PACKAGE).BaseArray
_DataArray: Any = require("arviz_stats.base.dataarray", _PACKAGE).BaseDataArray


class _ArrayStats(_Array):  # type: ignore[misc]
    def quantile(
        self,
        ary: Any,
        quantile: Any,
        axis: Any = -1,
        method: Any = "linear",
        skipna: bool = False,
        weights: Any = None,
    ) -> Any:
        axis = tuple(axis.tolist()) if isinstance(axis, np.ndarray) else axis
        function = compat.nanquantile if skipna else compat.quantile
        found = function(ary, quantile, axis=axis, method=method, weights=weights)
        return np.moveaxis(found, 0, -1) if np.ndim(quantile) else found

    def ess(
        self,
        ary: Any,
        chain_axis: Any = -2,
        draw_axis: Any = -1,
        method: str = "bulk",
        relative: bool = False,
        prob: Any = None,
    ) -> Any:
        """Quantile and tail ESS come from packed bits wherever the two definitions agree."""
        ary = np.asarray(ary)
        tails = method == "tail" and prob is not None
        wanted = np.ravel((prob, 1 - prob) if tails and np.ndim(prob) == 0 else prob).tolist()
        # ArviZ reads one lag further than R's posterior when a half chain has an odd length.
        even = (
            chain_axis is not None and ary.shape[draw_axis] % 4 < 2 and ary.shape[draw_axis] >= 16
        )
        if (tails or (method == "quantile" and np.isscalar(prob))) and even and not relative:
            axes = (chain_axis, draw_axis)
            cuts = np.array([compat.quantile(ary, p, axis=axes) for p in wanted])
            if np.isfinite(cuts).all():
                with held():
                    found = target_probability(
                        ary, upper=cuts, chain_axis=chain_axis, axis=draw_axis
                    )
                if not np.isnan(found.ess).any():
                    return found.ess.min(axis=0)
        return super().ess(ary, chain_axis, draw_axis, method, relative, prob)


class _DataArrayStats(_DataArray):  # type: ignore[misc]
    array_stats = _ArrayStats()


backend = _DataArrayStats(array_class=_DataArrayStats.array_stats)
