"""What `check_band` reports."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._inputs.dimensions import Dims
from .._stored import Record, plain
from .frames import Backend, to_frame
from .report import Report, Table, percent
from .result import Answer

if TYPE_CHECKING:
    from .._inputs.bind import Bound

_LISTED = 8


class Finding(Record):
    """One reason not to trust a band."""

    check: str
    """few_draws, limit_error, critical_value_error, coarse_grid, width_spike, below_zero,
    extreme_draws, subject_mismatch or subject_noise."""
    message: str
    """The fault in words."""
    times: tuple[float, ...]
    """The times concerned, or their indices if no times were given."""
    draws: tuple[int, ...]
    """The indices of the draws concerned, the worst first."""
    dim: str = "time"
    """What the times are values of."""

    def to_dict(self) -> dict[str, Any]:
        """The finding as numbers, text and lists."""
        return {name: plain(value) for name, value in self._state().items()}

    def __repr__(self) -> str:
        return (
            self.message
            + _listing("Draws", self.draws)
            + _listing("Times" if self.dim == "time" else self.dim, self.times)
        )


def _listing(name: str, values: Sequence[float]) -> str:
    shown = ", ".join(f"{value:.10g}" for value in values[:_LISTED])
    more = f" and {len(values) - _LISTED:,} more" if len(values) > _LISTED else ""
    return f" {name}: {shown}{more}." if values else ""


class BandCheck(Answer):
    """The outcome of `check_band`."""

    level: float
    """The level of the band that was checked."""
    n: int
    """The number of draws."""
    findings: tuple[Finding, ...]
    """The faults that were found."""
    measures: dict[str, float]
    """What each check measured, whether or not it found a fault."""

    @property
    def ok(self) -> bool:
        """Whether there are no findings."""
        return not self.findings

    def to_dict(self) -> dict[str, Any]:
        """The report as numbers, text and lists."""
        findings = [finding.to_dict() for finding in self.findings]
        return self._state() | {"findings": findings, "measures": dict(self.measures)}

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """A "pandas", "polars" or "pyarrow" table of the findings, one on each row."""
        columns = {
            name: np.array([getattr(it, name) for it in self.findings], str)
            for name in ("check", "message")
        }
        count = len(self.findings)
        return to_frame({"finding": np.arange(count)}, columns, (count,), backend)

    def _bound_to(self, bound: Bound) -> Self:
        labels, (dim,) = bound.space.labels, bound.dims[Dims.TIME]
        dim = "time" if dim in labels.unnamed else dim + " (h)" * bool(labels.time_unit)

        def restated(finding: Finding) -> Finding:
            return finding._with(dim=dim, draws=tuple(bound.rows_as_passed(finding.draws)))

        return self._with(findings=tuple(map(restated, self.findings)))

    def _report(self) -> Report:
        count = {0: "no findings", 1: "1 finding"}.get(
            len(self.findings), f"{len(self.findings)} findings"
        )
        measures = ", ".join(f"{name}={value:.3g}" for name, value in self.measures.items())
        table = Table([["check", "finding"], *([it.check, repr(it)] for it in self.findings)])
        return Report(
            f"Checks of a {percent(self.level)} band from {self.n:,} draws: {count}",
            table if self.findings else None,
            [f"Measured: {measures}"],
        )

    def __repr__(self) -> str:
        report = self._report()
        lines = [report.title]
        for finding in self.findings:
            lines += textwrap.wrap(repr(finding), 96, initial_indent="- ", subsequent_indent="  ")
        return "\n".join(lines + textwrap.wrap(report.notes[0], 96, subsequent_indent="  "))
