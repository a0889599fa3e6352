"""The probability of several targets at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .probability import TargetProbability, describe
from .report import Report, Table
from .result import Value

if TYPE_CHECKING:
    from .._inputs.bind import Bound


class JointProbability(TargetProbability[Value]):
    """The share of draws that meet every criterion.

    A draw is below if it is so in any criterion, and otherwise above if it is so in any.
    """

    criteria: tuple[TargetProbability[Value], ...]
    """Each criterion's own probability, in order. `parts` has them by name."""

    @property
    def parts(self) -> dict[str, TargetProbability[Value]]:
        """Each criterion's own probability by name, over the same cells as this result."""
        return {str(part.label): part for part in self.criteria}

    @property
    def fails_most(self) -> Any:
        """The name of the criterion that is met least often, or an array of such names."""
        lowest = np.argmin([part._raw("estimate") for part in self.criteria], axis=0)
        names = np.array(list(self.parts))[lowest]
        return self._axes().wrap(names) if self._shape else str(names)

    def to_dict(self) -> dict[str, Any]:
        """The result as numbers, text and lists."""
        return super().to_dict() | {
            "parts": {name: it.to_dict() for name, it in self.parts.items()}
        }

    def __getitem__(self, key: Any) -> Self:
        return super().__getitem__(key)._with(criteria=tuple([it[key] for it in self.criteria]))

    def _bound_to(self, bound: Bound) -> Self:
        # The data's name is that of one criterion.
        labels = (found := bound.labels()) and found._with(name=None, attrs={})
        criteria = tuple([part._with(labels=labels) for part in self.criteria])
        return self._with(labels=labels, criteria=criteria)

    def _cell_limits(self) -> list[Any]:
        return [limit for part in self.criteria for limit in part._cell_limits()]

    def _of_parts(self) -> dict[str, Any]:
        return {f"P({name})": part._raw("estimate") for name, part in self.parts.items()}

    def _columns(self) -> dict[str, Any]:
        return super()._columns() | self._of_parts()

    def _warn(self) -> None:
        for result in (self, *self.criteria):
            if "doubt_code" in vars(result):
                return TargetProbability._warn(result)
        return None

    def _report(self) -> Report:
        report = super()._report()
        targets = [describe(it.lower, it.upper, it.closed, name) for name, it in self.parts.items()]
        if self._shape:
            columns = {"estimate": self._raw("estimate"), "SE": self._raw("se")} | self._of_parts()
            return Report(report.title, self._table(columns), ["; ".join(targets), *report.notes])
        columns = {
            name: np.array([part._raw(name) for part in self.criteria])
            for name in ("estimate", "below", "above")
        }
        table = Table.of({"criterion": np.array(targets)}, columns, (len(targets),))
        return Report(report.title, table, report.notes)
