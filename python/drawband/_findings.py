"""What `check_band` reports."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _report
from ._labels import to_frame
from ._stored import Record, plain

_LISTED = 8


class Finding(Record):
    """One reason not to trust a band."""

    check: str
    """few_draws, limit_error, critical_value_error, coarse_grid, width_spike, extreme_draws or
    subject_noise."""
    message: str
    times: tuple[float, ...]
    """The times concerned, or their indices if no times were given."""
    draws: tuple[int, ...]
    """The indices of the draws concerned, the worst first."""

    def to_dict(self) -> dict[str, Any]:
        """The finding as numbers, text and lists."""
        return {name: plain(value) for name, value in self._state().items()}

    def __repr__(self) -> str:
        return self.message + _listing("Draws", self.draws) + _listing("Times", self.times)


def _listing(name: str, values: Sequence[float]) -> str:
    shown = ", ".join(f"{value:.10g}" for value in values[:_LISTED])
    more = f" and {len(values) - _LISTED:,} more" if len(values) > _LISTED else ""
    return f" {name}: {shown}{more}." if values else ""


class BandCheck(Record):
    """The outcome of `check_band`."""

    level: float
    n: int
    findings: tuple[Finding, ...]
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

    def to_frame(self, backend: str = "pandas") -> Any:
        """A "pandas", "polars" or "pyarrow" table of the findings, one on each row."""
        columns = {
            name: np.array([getattr(it, name) for it in self.findings], str)
            for name in ("check", "message")
        }
        return to_frame(
            columns,
            (len(self.findings),),
            None,
            {0: ("finding", range(len(self.findings)))},
            backend,
        )

    def __repr__(self) -> str:
        count = {0: "no findings", 1: "1 finding"}.get(len(self.findings))
        head = f"Checks of a {_report.percent(self.level)} band from {self.n:,} draws: "
        lines = [head + (count or f"{len(self.findings)} findings")]
        for finding in self.findings:
            lines += textwrap.wrap(repr(finding), 96, initial_indent="- ", subsequent_indent="  ")
        measures = ", ".join(f"{name}={value:.3g}" for name, value in self.measures.items())
        return "\n".join(lines + textwrap.wrap(f"Measured: {measures}", 96, subsequent_indent="  "))
