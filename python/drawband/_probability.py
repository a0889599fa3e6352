"""Probabilities that were estimated from draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import _report
from ._input import as_probabilities
from ._labels import Labels, to_frame
from ._stored import Record, frozen, plain
from ._target import Grid, Limit, Target, describe
from ._types import Closed, Value
from ._warnings import MixingWarning, warn

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


class ProbabilityEstimate(Record):
    """A probability with its Monte Carlo error.

    Its values are Python numbers for 1-D draws and arrays otherwise.
    """

    counts: Any
    estimates: Any
    weighted: bool
    lower: Limit
    upper: Limit
    closed: Closed
    event: str
    """What it is the probability of."""
    labels: Labels | None = None

    @classmethod
    def _from_core(
        cls,
        tables: tuple[Any, Any, int | None],
        grid: Grid,
        target: Target,
        weighted: bool,
        event: str,
    ) -> Self:
        counts, estimates, poor = tables
        result = cls._make(
            counts=grid.table(counts),
            estimates=grid.table(estimates),
            weighted=weighted,
            lower=frozen(target.lower),
            upper=frozen(target.upper),
            closed=target.closed,
            event=event,
        )
        if poor is not None:
            _, _, ess, rhat, *_ = np.reshape(estimates, (6, -1))[:, poor]
            found = f"ESS {ess:.3g}" if np.isnan(rhat) else f"R-hat {rhat:.3g}, ESS {ess:.3g}"
            warn(
                f"the draws mix poorly{grid.place(poor)} ({found}), so neither the estimate nor "
                "its error can be trusted; run the sampler for longer",
                MixingWarning,
            )
        return result

    @property
    def estimate(self) -> Value:
        """The probability."""
        return self._labelled(self.estimates[0])

    @property
    def se(self) -> Value:
        """Its Monte Carlo standard error."""
        return self._labelled(self.estimates[1])

    @property
    def ess(self) -> Value:
        """The number of independent draws that would be as precise."""
        return self._labelled(self.estimates[2])

    @property
    def rhat(self) -> Value:
        """Split R-hat where the draws were taken as chains, and NaN elsewhere."""
        return self._labelled(self.estimates[3])

    @property
    def se_method(self) -> Value:
        """One of "independent", "mcmc" and "weighted", or an array of them if results differ."""
        if self.weighted:
            return "weighted"
        methods = np.where(self.estimates[5], "mcmc", "independent")
        first = methods.item(0)
        return first if np.all(methods == first) else methods

    @property
    def n(self) -> Value:
        """The number of draws that were used."""
        return self._labelled(self.counts[0])

    @property
    def n_omitted(self) -> Value:
        """The number that were NaN or masked, and were left out."""
        return self._labelled(self.counts[1])

    def interval(self, level: float = 0.95) -> tuple[Value, Value]:
        """The Wilson interval on the effective sample size. It keeps a width at 0% and 100%.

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
        p, trials = self.estimates[0], np.maximum(self.estimates[4], 1e-100)
        weight = NormalDist().inv_cdf((1 - levels[0]) / 2) ** 2 / trials
        root = p + weight / 2 + (weight * p * (1 - p) + weight**2 / 4) ** 0.5
        # The limits multiply to p^2 / (1 + weight), which gives the lower without cancellation.
        low = np.where(trials > 1e-100, p * p / np.maximum(root, np.finfo(float).tiny), 0.0)
        high = np.where(p == 1, 1.0, np.minimum(root / (1 + weight), 1.0))
        return (
            (self._labelled(low), self._labelled(high)) if high.ndim else (float(low), float(high))
        )

    def plot(
        self,
        x: ArrayLike | None = None,
        ax: Axes | None = None,
        *,
        level: float = 0.95,
        labels: Sequence[str] | None = None,
    ) -> Axes:
        """Draw attainment against dose or MIC, with its interval, and return the axes.

        Args:
            x: The dose or MIC along the first axis of the result. By default it is the limit
                that varies there. Doubling steps get a logarithmic axis.
            ax: The axes to draw on. By default they are new.
            level: The level of the interval.
            labels: A name for each line, if the result has a second axis.
        """
        from ._plot import plot_attainment

        return plot_attainment(self, x, ax, level, labels)

    def to_dict(self) -> dict[str, Any]:
        """The result as numbers, text and lists."""
        names = [*self._columns(), "event", "lower", "upper", "closed"]
        return {name: plain(getattr(self, name)) for name in names}

    def to_frame(self, backend: str = "pandas", *, level: float = 0.95) -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table with the interval, one row a result."""
        limits = {"lower": self.lower, "upper": self.upper} if self.event == "{}" else {}
        columns = limits | {name: getattr(self, name) for name in self._columns()}
        columns["interval_low"], columns["interval_high"] = self.interval(level)
        return to_frame(columns, np.shape(self.counts[0]), self.labels, {}, backend)

    def _labelled(self, values: Value) -> Value:
        return values if self.labels is None else self.labels.wrap(values)

    def _columns(self) -> list[str]:
        return ["estimate", "se", "ess", "rhat", "se_method", "n", "n_omitted"]

    def _tally(self) -> dict[str, Value]:
        return {}

    def _notes(self) -> list[str]:
        if not np.isnan(self.ess).any():
            return []
        if np.all(self.estimates[4]):
            why = "the interval uses the ESS of the draws' median"
        else:
            why = "with draws this few or this stuck, the interval is 0 to 1"
        return [f"SE and ESS are NaN where every draw agrees, which shows nothing of mixing; {why}"]

    def __repr__(self) -> str:
        target = f"P({self.event.format(describe(self.lower, self.upper, self.closed))})"
        draws = f"{_report.count(self.n)} {'weighted ' * self.weighted}draws"
        if np.any(self.n_omitted):
            draws += f" ({_report.count(self.n_omitted)} omitted)"
        errors = {"ESS": self.ess} if self.weighted or np.any(self.estimates[5]) else {}
        errors |= {} if np.isnan(self.rhat).all() else {"R-hat": self.rhat}
        if np.ndim(self.n) == 0:
            low, high = self.interval()
            parts = [f"{count:,} {name}" for name, count in self._tally().items()]
            parts += [f"{name} {value:.4g}" for name, value in errors.items()]
            lines = [
                f"{target} = {self.estimate:.4g}, SE {self.se:.2g}, "
                f"95% interval {low:.4g} to {high:.4g}",
                f"  {draws}{': ' * bool(parts)}{', '.join(parts)}",
            ]
        else:
            limits = {"lower": self.lower, "upper": self.upper}
            # The limits of whole curves run along time, which the result does not have.
            columns: dict[str, Value] = {
                name: it
                for name, it in limits.items()
                if isinstance(it, np.ndarray) and self.event == "{}"
            }
            columns |= {"estimate": self.estimate, "SE": self.se} | self._tally() | errors
            lines = [f"{target} from {draws}", _report.table(columns, self.n.shape)]
        return "\n".join(lines + [f"  {note}" for note in self._notes()])


class TargetProbability(ProbabilityEstimate):
    """The share of draws inside a target, with its Monte Carlo error and the counts behind it."""

    converged: bool | None = None
    """From `simulate_until`: whether the precision was reached before the draws ran out."""

    @property
    def below(self) -> Value:
        """Draws under the lower limit, or on it if it is excluded."""
        return self._labelled(self.counts[2])

    @property
    def within(self) -> Value:
        """Draws inside the target."""
        return self._labelled(self.counts[3])

    @property
    def above(self) -> Value:
        """Draws over the upper limit, or on it if it is excluded."""
        return self._labelled(self.counts[4])

    def _columns(self) -> list[str]:
        return [*super()._columns(), *self._tally(), *["converged"] * (self.converged is not None)]

    def _tally(self) -> dict[str, Value]:
        return {"below": self.below, "within": self.within, "above": self.above}

    def _notes(self) -> list[str]:
        ran_out = ["The draws ran out before the precision was reached"] * (self.converged is False)
        return super()._notes() + ran_out
