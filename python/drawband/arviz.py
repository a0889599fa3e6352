"""A backend for ArviZ: ``arviz.rcParams["stats.module"] = drawband.arviz.backend``.

It gives ArviZ's own answers, sooner. The core takes every ordinary variable. An option that it
lacks, and a variable on which ArviZ's answer is a special case or a rounding error, go to ArviZ's
own code, and so keep their values, warnings and errors in every version.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from . import _core, compat
from ._backends.arviz_variables import PACKAGE, Variables
from ._extras import require
from ._inputs.convert import widened
from ._inputs.wanted import Wanted
from ._types import Array

__all__ = ["backend"]

_Array: Any = require("arviz_stats.base.array", PACKAGE).BaseArray
_BASE = _Array()
_DataArray: Any = require("arviz_stats.base.dataarray", PACKAGE).BaseDataArray
_validate: Any = require("arviz_stats.validate", PACKAGE)
_xr: Any = require("xarray", PACKAGE)
_Version: Any = require("packaging.version", PACKAGE).Version

# Before 1.3.2, the error of the SD was based on the ESS of the mean.
_OLD_MCSE_SD = _Version(require("arviz_stats", PACKAGE).__version__) < _Version("1.3.2")

_RHAT = {
    "rank": Wanted("rank_rhat"),
    "folded": Wanted("rhat", "folded"),
    "z_scale": Wanted("rhat", "ranked"),
    "split": Wanted("rhat", "plain"),
    "identity": Wanted("rhat", "plain"),
}
_ESS = {
    "bulk": Wanted("ess", "ranked"),
    "z_scale": Wanted("ess", "ranked"),
    "folded": Wanted("ess", "folded"),
    "mean": Wanted("ess", "plain"),
    "identity": Wanted("ess", "plain"),
    "sd": Wanted("ess", "squared"),
    "median": Wanted("ess", "at_most", (0.5,)),
    "mad": Wanted("ess", "near_median"),
}
_MCSE = {
    "mean": Wanted("mcse_mean"),
    "sd": Wanted("mcse_sd"),
    "median": Wanted("mcse_quantile", at=(0.5,)),
}


def _is_probability(value: Any, ary: Any) -> bool:
    # NumPy's own floats change the precision in which it interpolates float32 draws.
    is_float = type(value) is float or (type(value) is np.float64 and ary.dtype.char != "f")
    return (is_float and 0 <= value <= 1) or (type(value) is int and value in (0, 1))


def _wanted_ess(method: str, prob: Any, ary: Any) -> Wanted | None:
    if prob is None:
        return _ESS.get(method)
    if _is_probability(prob, ary):
        if method == "quantile":
            return Wanted("ess", "at_most", (prob,))
        return Wanted("tail_ess", at=(prob, 1 - prob)) if method == "tail" else None
    if isinstance(prob, Sequence) and [_is_probability(p, ary) for p in prob] == [True, True]:
        if method == "local":
            return Wanted("ess", "between", tuple(prob))
        return Wanted("tail_ess", at=tuple(prob)) if method == "tail" else None
    return None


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

    def _plain(
        self, name: str, wanted: str, ary: Any, round_to: Any, skipna: Any, axis: Any
    ) -> Any:
        own = getattr(_BASE, name)
        variables = Variables.of(ary, axis) if round_to in (None, "None", "none") else None
        if variables is None:
            return own(ary, round_to, skipna, axis)
        last = list(range(-len(variables.axes), 0))
        found = variables.diagnose(Wanted(wanted))[..., 0]
        return variables.complete(found, lambda draws: own(draws, None, skipna, last))

    def mean(self, ary: Any, round_to: Any = None, skipna: bool = False, axis: Any = None) -> Any:
        return self._plain("mean", "mean", ary, round_to, skipna, axis)

    def median(self, ary: Any, round_to: Any = None, skipna: bool = False, axis: Any = None) -> Any:
        return self._plain("median", "median", ary, round_to, skipna, axis)

    def std(self, ary: Any, round_to: Any = None, skipna: bool = False, axis: Any = None) -> Any:
        return self._plain("std", "sd", ary, round_to, skipna, axis)

    def hdi(
        self,
        ary: Any,
        prob: Any,
        axis: Any = -1,
        method: str = "nearest",
        circular: bool = False,
        max_modes: int = 10,
        skipna: bool = False,
        **kwargs: Any,
    ) -> Any:
        own = _BASE.hdi
        is_usual = method == "nearest" and not circular and not kwargs
        is_usual = is_usual and isinstance(prob, float) and 0 < prob < 1
        if not is_usual or (variables := Variables.of(ary, axis)) is None:
            return own(ary, prob, axis, method, circular, max_modes, skipna, **kwargs)
        last = list(range(-len(variables.axes), 0))
        ends = Wanted("shortest_lower", at=(prob,)), Wanted("shortest_upper", at=(prob,))
        found = variables.diagnose(*ends)
        return variables.complete(found, lambda draws: own(draws, prob, last, skipna=skipna))

    def ess(
        self,
        ary: Any,
        chain_axis: Any = -2,
        draw_axis: Any = -1,
        method: str = "bulk",
        relative: bool = False,
        prob: Any = None,
    ) -> Any:
        own, method = _BASE.ess, method.lower()
        variables = Variables.in_chains(ary, chain_axis, draw_axis, least=1)
        if variables is None or (wanted := _wanted_ess(method, prob, ary)) is None:
            return own(ary, chain_axis, draw_axis, method, relative, prob)
        found = variables.diagnose(wanted, method=method)[..., 0]
        if relative:
            chains, draws = variables.values.shape[-2:]
            counted = chains * (draws if method == "identity" else draws // 2 * 2)
            # A constant indicator is worth all of its draws, which ArviZ leaves undivided.
            found = np.where(found == counted, np.nan, found / counted)
        return variables.complete(found, lambda draws: own(draws, -2, -1, method, relative, prob))

    def rhat(
        self, ary: Any, chain_axis: Any = -2, draw_axis: Any = -1, method: str = "rank"
    ) -> Any:
        own, method = _BASE.rhat, method.lower()
        variables = Variables.in_chains(ary, chain_axis, draw_axis, least=2)
        if variables is None or method not in _RHAT:
            return own(ary, chain_axis, draw_axis, method)
        found = variables.diagnose(_RHAT[method], method=method)[..., 0]
        return variables.complete(found, lambda draws: own(draws, -2, -1, method))

    def rhat_nested(
        self,
        ary: Any,
        superchain_ids: Any,
        method: str = "rank",
        chain_axis: Any = -2,
        draw_axis: Any = -1,
    ) -> Any:
        own, method, ids = _BASE.rhat_nested, method.lower(), superchain_ids
        variables = Variables.in_chains(ary, chain_axis, draw_axis, least=2)
        # ArviZ picks chains by comparing the ids, which finds none in a list unless it splits them.
        given = np.asarray(ids if method != "identity" or type(ids) is np.ndarray else ())
        if variables is None or method not in _RHAT or not _is_even(given, variables):
            return own(ary, ids, method, chain_axis, draw_axis)
        found = variables.diagnose(_RHAT[method], method=method, superchains=given.astype("u8"))
        return variables.complete(found[..., 0], lambda draws: own(draws, ids, method))

    def mcse(
        self,
        ary: Any,
        chain_axis: Any = -2,
        draw_axis: Any = -1,
        method: str = "mean",
        prob: Any = None,
        *circular: Any,
        **options: Any,
    ) -> Any:
        own, method = _BASE.mcse, method.lower()
        variables = Variables.in_chains(ary, chain_axis, draw_axis, least=1)
        wanted = _MCSE.get(method) if prob is None else None
        if variables and method == "quantile" and _is_probability(prob, ary):
            wanted = Wanted("mcse_quantile", at=(prob,))
        # Only later versions take `circular`.
        if variables is None or not wanted or circular or options not in ({}, {"circular": False}):
            return own(ary, chain_axis, draw_axis, method, prob, *circular, **options)
        if method == "sd" and _OLD_MCSE_SD:
            parts = variables.diagnose(wanted, _ESS["sd"], _ESS["mean"], method=method)
            found = np.asarray(parts[..., 0] * np.sqrt(parts[..., 1] / parts[..., 2]))
        else:
            found = variables.diagnose(wanted, method=method)[..., 0]
        return variables.complete(found, lambda draws: own(draws, -2, -1, method, prob))

    def compute_ranks(self, ary: Any, axis: Any = -1, relative: bool = False) -> Any:
        own = _BASE.compute_ranks
        # ArviZ jitters integers first.
        if (variables := Variables.of(ary, axis)) is None or ary.dtype.kind != "f":
            return own(ary, axis, relative)
        found = _core.ranks(widened(variables.values, "ary"), variables.axes)
        ranks = found["values"].reshape(variables.values.shape)
        for index, draws in variables.each(~found["distinct"].reshape(variables.shape)):
            ranks[index] = _BASE._compute_ranks(draws)
        return np.divide(ranks, variables.draws, out=ranks) if relative else ranks

    def psislw(self, ary: Any, r_eff: Any = 1, axis: Any = -1) -> Any:
        own, variables = _BASE.psislw, Variables.of(ary, axis)
        share = np.asarray(r_eff)
        is_usual = share.ndim == 0 and share.dtype.char in "dlq" and 0 < share < math.inf
        if variables is None or not is_usual or ary.dtype.kind != "f":
            return own(ary, r_eff, axis)
        values = widened(variables.values, "ary")
        found = _core.smooth_log_weights(values, variables.axes, share.astype(float), "arviz")
        weights, k = found["values"].reshape(values.shape), found["k"].reshape(variables.shape)
        for index, draws in variables.each(~np.isfinite(k)):
            weights[index], k[index] = _BASE._psislw(draws, r_eff)
        if tied := list(variables.each(found["broke_ties"].reshape(variables.shape))):
            tail = int(_BASE._get_ps_tails(variables.draws, r_eff, "right"))
            with ThreadPoolExecutor(_core.num_threads()) as pool:
                shares = [tied[at :: _core.num_threads()] for at in range(_core.num_threads())]
                list(pool.map(functools.partial(_deal_as_arviz_does, weights, tail), shares))
        return weights, k


def _deal_as_arviz_does(
    weights: Array, tail: int, variables: Sequence[tuple[tuple[int, ...], Array]]
) -> None:
    """Gives equal draws their smoothed weights in whatever order NumPy's argsort leaves them."""
    for index, draws in variables:
        ratios, smoothed = np.negative(draws, order="C").ravel(), weights[index].ravel()
        ratios -= ratios.max()
        order = np.argsort(ratios)
        largest = order[-np.count_nonzero(ratios >= ratios[order[-tail]]) :]
        smoothed[largest] = np.sort(smoothed[largest])


def _is_even(superchains: Array, variables: Variables) -> bool:
    """Whether each chain has a superchain, and those from 0 up have equally many."""
    if superchains.dtype.kind != "i" or superchains.shape != variables.values.shape[-2:-1]:
        return False
    return bool(superchains.min() == 0 and np.ptp(np.bincount(superchains)) == 0)


class _DataArrayStats(_DataArray):  # type: ignore[misc]
    array_stats = _ArrayStats()

    def hdi(
        self, da: Any, prob: Any = None, dim: Any = None, method: str = "nearest", **kwargs: Any
    ) -> Any:
        """As ArviZ's, which spends longer aligning the labels of the two ends than finding them."""
        if method != "nearest" or not isinstance(da, _xr.DataArray) or "ci_bound" in da.coords:
            return super().hdi(da, prob, dim, method, **kwargs)
        dims, prob = _validate.validate_dims(dim), _validate.validate_ci_prob(prob)
        found = _xr.apply_ufunc(
            functools.partial(self.array_stats.hdi, prob=prob, axis=range(-len(dims), 0), **kwargs),
            da,
            input_core_dims=[dims],
            output_core_dims=[["ci_bound"]],
        )
        ends = _hdi_ends(float(prob))
        labels = {**found.coords.variables, **ends.variables}
        coords = _xr.Coordinates(labels, {**found.xindexes, **ends.xindexes})
        return _xr.DataArray(found.variable, coords, name=found.name, attrs=found.attrs)


@functools.lru_cache
def _hdi_ends(prob: float) -> Any:
    attrs = {"ci_kind": "hdi", "ci_prob": prob}
    return _xr.Coordinates({"ci_bound": ("ci_bound", ["lower", "upper"], attrs)})


backend = _DataArrayStats(array_class=_DataArrayStats.array_stats)
