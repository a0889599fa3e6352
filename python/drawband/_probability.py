"""The result of counting draws against a target."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _report
from ._input import as_probabilities
from ._stored import Record, plain
from ._target import Limit, describe
from ._types import Closed, Value


class TargetProbability(Record):
    """The probability of meeting a target, with its Monte Carlo error.

    Counts and estimates are Python numbers for 1-D draws and arrays otherwise.
    """

    below: Value
    """Draws under the lower limit, or on it if it is excluded."""
    within: Value
    """Draws inside the target."""
    above: Value
    """Draws over the upper limit, or on it if it is excluded."""
    n_omitted: Value
    """Draws that were NaN or masked, and were left out."""
    lower: Limit
    upper: Limit
    closed: Closed

    @property
    def n(self) -> Value:
        """The number of draws that were counted."""
        return self.below + self.within + self.above

    @property
    def estimate(self) -> Value:
        """The share of the draws inside the target."""
        return self.within / self.n

    @property
    def se(self) -> Value:
        """The standard error of the estimate for independent draws: sqrt(p (1 - p) / n)."""
        n = self.n
        return (self.within / n * ((n - self.within) / n) / n) ** 0.5

    def interval(self, level: float = 0.95) -> tuple[Value, Value]:
        """The Wilson interval for the probability, which keeps a width at 0% and 100%.

        >>> import drawband as db
        >>> low, high = db.target_probability([1.0] * 400, lower=2).interval()
        >>> low, round(high, 4)
        (0.0, 0.0095)
        """
        from statistics import NormalDist

        levels, shape = as_probabilities(level, "level")
        if shape or not 0 < levels[0] < 1:
            raise ValueError(
                f"level must be one number between 0 and 1, not {level}; for 95% pass 0.95"
            )
        p = self.estimate
        weight = NormalDist().inv_cdf((1 - levels[0]) / 2) ** 2 / self.n
        root = p + weight / 2 + (weight * p * (1 - p) + weight**2 / 4) ** 0.5
        # The limits multiply to p^2 / (1 + weight), which gives the lower without cancellation.
        low = p * p / np.maximum(root, np.finfo(float).tiny)
        high = np.where(p == 1, 1.0, root / (1 + weight))
        return (low, high) if high.ndim else (float(low), float(high))

    def to_dict(self) -> dict[str, Any]:
        """The result as numbers, text and lists."""
        derived = {"estimate": self.estimate, "se": self.se, "n": self.n}
        return {name: plain(value) for name, value in (derived | self._state()).items()}

    def __repr__(self) -> str:
        target = f"P({describe(self.lower, self.upper, self.closed)})"
        draws = f"{_report.count(self.n)} draws"
        if np.any(self.n_omitted):
            draws += f" ({_report.count(self.n_omitted)} omitted)"
        low, high = self.interval()
        if np.ndim(self.within) == 0:
            return (
                f"{target} = {self.estimate:.4g}, SE {self.se:.2g}, "
                f"95% interval {low:.4g} to {high:.4g}\n"
                f"  {draws}: {self.below:,} below, {self.within:,} within, {self.above:,} above"
            )
        limits = {"lower": self.lower, "upper": self.upper}
        columns: dict[str, Value] = {
            name: limit for name, limit in limits.items() if isinstance(limit, np.ndarray)
        }
        columns |= {"estimate": self.estimate, "SE": self.se}
        columns |= {"below": self.below, "within": self.within, "above": self.above}
        return f"{target} from {draws}\n{_report.table(columns, self.within.shape)}"
