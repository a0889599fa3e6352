"""Each variable's centre, spread and interval, with how far to trust them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Generic, Literal, Self

import numpy as np

from .._inputs.labels import text
from .._inputs.wanted import EXPLANATIONS
from .._stored import Stored, plain
from .._types import Array
from .frames import Backend, to_frame
from .report import Report, Table, count, percent
from .result import Count, Field, Result, Value

_ESTIMATES = {
    "mean": "mcse_mean",
    "sd": "mcse_sd",
    "median": "rough_mcse_median",
    "lower": "rough_mcse_lower",
    "upper": "rough_mcse_upper",
}
_ERRORS = ("mcse_mean", "mcse_sd")
_DIAGNOSTICS = {"ess_bulk": ".0f", "ess_tail": ".0f", "rhat": ".3f"}
_COLUMNS = (*_ESTIMATES, *_ERRORS, *_DIAGNOSTICS, "converged", "reason")
_MOST_ROWS = 40


class Summary(Result, Generic[Value]):
    """The summary of each variable. It prints rounded to its Monte Carlo error; the fields are not.

    Its values are Python numbers for one variable and arrays otherwise.
    """

    _SHAPED_LIKE = "mean"

    mean: Field[Value] = Field(in_units=True)
    """The mean over all chains."""
    sd: Field[Value] = Field(in_units=True)
    """The standard deviation, with divisor n - 1."""
    median: Field[Value] = Field(in_units=True)
    """The median over all chains."""
    lower: Field[Value] = Field(in_units=True)
    """The lower end of the interval."""
    upper: Field[Value] = Field(in_units=True)
    """Its upper end."""
    mcse_mean: Field[Value] = Field(in_units=True)
    """The Monte Carlo standard error of the mean."""
    mcse_sd: Field[Value] = Field(in_units=True)
    """That of the SD."""
    ess_bulk: Field[Value] = Field()
    """The effective sample size for the middle of the distribution."""
    ess_tail: Field[Value] = Field()
    """The lesser of those for its 5% and 95% quantiles."""
    rhat: Field[Value] = Field()
    """The greater of the rank-normalised and the folded split R-hat."""
    converged: Field[bool | Value] = Field()
    """Whether R-hat is at most 1.01, and each ESS at least 100 a chain or 400 in all."""
    reason: Field[str | Value] = Field()
    """Why some values are NaN: "NaN", "infinite", "constant", "too short", "ties" or ""."""
    rough_mcse_median: Field[Value] = Field(in_units=True)
    """The error to which the median is printed. `diagnostics.mcse` gives the exact one."""
    rough_mcse_lower: Field[Value] = Field(in_units=True)
    """The error to which `lower` is printed."""
    rough_mcse_upper: Field[Value] = Field(in_units=True)
    """The error to which `upper` is printed."""
    n: Count[int | Value] = Count()
    """The number of draws, over all chains."""
    chains: Count[int | Value] = Count()
    """The number of chains."""
    level: float
    """The share of the draws between `lower` and `upper`."""
    interval: Literal["quantile", "hdi"]
    """Whether that interval has equal tails or is the shortest."""

    def to_dict(self) -> dict[str, Any]:
        """The summary as numbers, text and lists."""
        return {name: plain(value) for name, value in self._state().items() if name != "labels"}

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table, one row for each variable, not rounded."""
        columns = {name: self._raw(name) for name in _COLUMNS}
        return to_frame(self._keys(), columns, self._shape, backend)

    @classmethod
    def _by_variable(cls, results: dict[Hashable, Any]) -> Summaries:
        return Summaries(results)

    def _flat(self, name: str) -> Array:
        return np.broadcast_to(self._raw(name), self._shape).reshape(-1)

    def _flat_keys(self) -> dict[str, Array]:
        return {name: np.broadcast_to(it, self._shape).ravel() for name, it in self._keys().items()}

    def _report(self) -> Report:
        axes, keys = self._axes(), self._flat_keys()
        if len(axes.unnamed) == len(axes.dims) > 0 and not axes.coords:
            keys = {"index": np.array([",".join(map(str, at)) for at in np.ndindex(self._shape)])}
        return _report([self], keys, self._selection())


class Summaries(Stored, dict[Hashable, Summary[Any]]):
    """The `Summary` of each variable of a Dataset, by name. They print as one table."""

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """One "pandas", "polars" or "pyarrow" table, whose rows have names such as "theta[2]"."""
        parts, names = list(self.values()), self._names()
        columns = {name: _joined(parts, name) for name in _COLUMNS}
        return to_frame({"variable": names}, columns, names.shape, backend)

    def _names(self) -> Array:
        names = []
        for name, part in self.items():
            keys = zip(*(map(text, it) for it in part._flat_keys().values()), strict=True)
            names += [f"{name}[{', '.join(labels)}]" for labels in keys] or [str(name)]
        return np.array(names)

    def _report(self) -> Report:
        parts = list(self.values())
        return _report(parts, {"variable": self._names()}) if parts else Report("No variables")

    def __repr__(self) -> str:
        return self._report().as_text()

    def _repr_html_(self) -> str:
        return self._report().as_html()

    def _state(self) -> dict[str, Any]:
        return {"variables": dict(self)}

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        return cls(state["variables"])


def _joined(parts: Sequence[Summary[Any]], name: str) -> Array:
    return np.concatenate([part._flat(name) for part in parts])


def _report(parts: Sequence[Summary[Any]], keys: Mapping[str, Array], which: str = "") -> Report:
    fields = {name: _joined(parts, name) for name in {*_COLUMNS, *_ESTIMATES.values()}}
    reasons, rhat = fields["reason"], fields["rhat"]
    failed = ~fields["converged"] & ~np.isnan(rhat + fields["ess_bulk"])
    # A long table keeps the rows that need a look, the worst first.
    kinds = [np.isin(reasons, ["NaN", "infinite"]), failed, ~fields["converged"]]
    shown = np.sort(
        np.argsort(-np.select(kinds, [np.inf, 1 + rhat, 1]), kind="stable")[:_MOST_ROWS]
    )
    rows = [[*keys, *_ESTIMATES, *_ERRORS, *_DIAGNOSTICS, ""]]
    for at in shown:
        row = [text(labels[at]) for labels in keys.values()]
        row += [_rounded(fields[name][at], fields[error][at]) for name, error in _ESTIMATES.items()]
        row += [_rounded(fields[name][at], fields[name][at] / 10) for name in _ERRORS]
        row += [format(fields[name][at], style) for name, style in _DIAGNOSTICS.items()]
        flags = ["not converged"] * bool(failed[at]) + [str(reasons[at])]
        rows.append([*row, ", ".join(filter(None, flags))])
    notes = []
    if hidden := len(reasons) - len(shown):
        notes += [f"... {hidden:,} more rows, which to_frame() has; flagged ones are kept first"]
    if failed.any():
        rule = "R-hat is over 1.01, or an ESS is too low (100 a chain or 400 in all is enough)"
        notes += [f"not converged ({failed.sum():,} of {len(reasons):,}): {rule}"]
    notes += [f"{it}: {why}" for it, why in EXPLANATIONS.items() if (reasons == it).any()]
    chains, first = _joined(parts, "chains"), parts[0]
    kind = "equal-tailed" if first.interval == "quantile" else "highest-density"
    title = (
        f"Summary{which} of {count(_joined(parts, 'n'))} draws in {count(chains)} "
        f"chain{'s' * bool(chains.max() > 1)}, with {percent(first.level)} {kind} intervals"
    )
    return Report(title, Table(rows), notes)


def _rounded(value: float, error: float) -> str:
    """The value down to the first digit of its error, or to 5 digits if that is unknown or 0."""
    if not (0 < error < math.inf and math.isfinite(value)):
        return f"{value:.5g}"
    place = math.floor(math.log10(float(f"{error:.2g}")))
    # Adding 0 drops the sign of a value that rounds to nothing.
    value = round(float(value), -place) + 0.0
    if -7 < place < 7:
        return f"{value:.{max(-place, 0)}f}"
    return f"{value:.{math.floor(math.log10(abs(value))) - place}e}" if value else "0"
