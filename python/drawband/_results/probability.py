"""Probabilities that were estimated from draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Literal, Self

import numpy as np

from .. import _core
from .._inputs.arguments import as_probabilities, require_label
from .._inputs.target import Grid, Limit, Target
from .._plots.sheet import Kind, Request
from .._stored import frozen, plain
from .._types import Array, Closed
from .._warnings import Caution, warn
from .breakpoint import Breakpoint
from .doubts import DOUBTS
from .frames import Backend, to_frame
from .pictures import plot_probability
from .report import Report, count
from .result import Count, Field, Result, Value

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

EVERY_TIME = "{} at every time"


class ProbabilityEstimate(Result, Generic[Value]):
    """A probability with its Monte Carlo error.

    Its values are Python numbers for 1-D draws and arrays otherwise.
    """

    _SHAPED_LIKE = "estimate"

    estimate: Field[Value] = Field()
    """The probability."""
    se: Field[Value] = Field()
    """Its Monte Carlo standard error."""
    ess: Field[Value] = Field()
    """The number of independent draws that would be as precise."""
    rhat: Field[Value] = Field(np.nan)
    """Split R-hat where the draws were taken as chains, and NaN elsewhere."""
    trials: Field[Value] = Field()
    """The number of trials that the interval is based on."""
    dependent: Field[bool | Value] = Field(False)
    """Whether the error allows for dependence among the draws."""
    df: Field[Value] = Field(np.inf)
    """The degrees of freedom of the error. They are infinite where a formula gives it."""
    doubt_code: Count[Value] = Count(0)
    """`doubt` as a number, which is 0 where there is none."""
    n: Count[Value] = Count()
    """The number of draws that were used."""
    n_omitted: Count[Value] = Count(0)
    """The number that were NaN or masked, and were left out."""
    weighted: bool = False
    """Whether the draws had weights."""
    lower: Field[Limit] = Field(None, labelled=False)
    """The lower limit of the target, or None."""
    upper: Field[Limit] = Field(None, labelled=False)
    """The upper limit of the target, or None."""
    closed: Closed = "both"
    """Which limits are inside the target."""
    event: str = "{}"
    """What it is the probability of, with braces for the target."""
    label: str | None = None
    """What the draws are of, which is printed in place of "Y"."""

    @classmethod
    def _from_core(
        cls, fields: dict[str, Any], grid: Grid, target: Target, label: str | None, **more: Any
    ) -> Self:
        require_label(label)
        if grid.order is not None:
            fields = {name: grid.arranged(values) for name, values in fields.items()}
        lower, upper = frozen(target.lower), frozen(target.upper)
        fields.update(more, lower=lower, upper=upper, closed=target.closed, label=label)
        return cls._of(fields)

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        if version == 1:
            state = dict(state)
            counts = ("n", "n_omitted", "below", "within", "above")
            estimates = ("estimate", "se", "ess", "rhat", "trials", "dependent")
            state |= zip(counts, state.pop("counts"), strict=False)
            state |= zip(estimates, state.pop("estimates"), strict=True)
            dependent = state["dependent"] = state["dependent"] != 0
            few = (state["ess"] < state["n"] / 20) & (state["ess"] < 50)
            state["doubt_code"] = 1 * (dependent & ((state["rhat"] > 1.05) | few))
        return super()._from_state(state, version)

    @property
    def se_method(self) -> str | Array:
        """One of "independent", "mcmc" and "weighted", or an array of them if results differ."""
        if self.weighted:
            return "weighted"
        methods = np.where(self._raw("dependent"), "mcmc", "independent")
        first: str = methods.item(0)
        return first if np.all(methods == first) else methods

    @property
    def doubt(self) -> str | Array:
        """Why the error may still be too small, or "" if nothing suggests that it is.

        It is one of "mixing", "few_parents", "few_events", "bursts", "heavy_weights" and
        "skewed_terms", or an array of them for an array of results.
        """
        names: Array = np.array(["", *(it.name for it in DOUBTS)])[self._raw("doubt_code")]
        return names if self._shape else str(names)

    @property
    def mixes_poorly(self) -> bool | Value:
        """Whether the chains disagree, or are worth too little for the error to be trusted."""
        poor: Any = self._raw("doubt_code") == 1
        labelled: bool | Value = poor if self.labels is None else self.labels.wrap(poor)
        return labelled

    def interval(self, level: float = 0.95) -> tuple[Value, Value]:
        """Wilson's interval on the effective sample size, with Student's t on `df`.

        It keeps a width at 0% and 100%.

        >>> import drawband as db
        >>> low, high = db.target_probability([1.0] * 400, lower=2).interval()
        >>> low, round(high, 4)
        (0.0, 0.0095)
        """
        low, high = self._interval(level)
        return (
            (low, high) if self.labels is None else (self.labels.wrap(low), self.labels.wrap(high))
        )

    def _interval(self, level: float) -> tuple[Any, Any]:
        levels, shape = as_probabilities(level, "level")
        if shape:
            raise ValueError(f"level must be one number between 0 and 1, not {level}")
        fields, shape = vars(self), self._shape
        estimate, trials, df = fields["estimate"], fields["trials"], fields.get("df", np.inf)
        if shape:
            estimate, trials = estimate.ravel(), trials.ravel()
            df = df.ravel() if "df" in fields else df
        return _core.interval(estimate, trials, df, shape, levels[0])

    def breakpoint(
        self,
        probability: float = 0.9,
        *,
        along: int | str = 0,
        end: Literal["highest", "lowest"] = "highest",
        level: float = 0.95,
    ) -> Breakpoint[Any]:
        """Find the highest MIC, or the lowest dose, at which `probability` is reached.

        Args:
            probability: The attainment that is wanted.
            along: An axis of this result, or the name of a dimension.
            end: Whether to look for the highest or the lowest value along it.
            level: The level of the interval.

        >>> import drawband as db
        >>> found = db.target_probability(range(1, 101), lower=[4, 8, 16, 32]).breakpoint(0.9)
        >>> found.value, found.low, found.high
        (8.0, 4.0, 16.0)
        """
        settings = {"probability": probability, "level": level, "end": end}
        shares = self._raw("estimate"), *self._interval(level)
        return Breakpoint._along(self, self._cell_limits(), shares, along, **settings)

    def plot(
        self,
        x: ArrayLike | str | None = None,
        ax: Axes | Sequence[Axes] | Array | None = None,
        *,
        level: float = 0.95,
        goal: float | None = None,
        frequencies: ArrayLike | Mapping[Any, float] | None = None,
        kind: Kind = "auto",
        hue: str | None = None,
        labels: Sequence[str] | None = None,
        **style: Any,
    ) -> Any:
        """Draw attainment with its interval, and return the axes, or an array of them for panels.

        Of a labelled result's other dimensions, one gives the series and the rest give panels.

        Args:
            x: The dimension to draw along, or the values along the first axis. By default it is
                MIC, dose or the limit that varies. Doubling steps get a logarithmic axis.
            ax: The axes to draw every series on, or one for each panel. By default they are new.
            level: The level of the interval.
            goal: A probability to mark, usually 0.9.
            frequencies: How common each MIC is, to draw as a histogram.
            kind: "auto" draws a forest plot over categories, and otherwise lines.
            hue: The dimension that gives the series, or the rows of a heat map.
            labels: A name for each series, in place of its coordinate.
            **style: As for `Band.plot`, and `cmap` for a heat map.
        """
        request, limits = Request(ax, kind, hue, labels, style), self._cell_limits()
        return plot_probability(
            self, limits, self._interval(level), level, x, request, goal, frequencies
        )

    def _cell_limits(self) -> list[Any]:
        """The limits that belong to single cells, as those of curves do if time is not in them."""
        if self.event != EVERY_TIME:
            return list(self._limits().values())
        limits = map(np.asarray, (self.lower, self.upper))
        return [limit[..., 0] for limit in limits if limit.shape[-1:] == (1,)]

    def to_dict(self) -> dict[str, Any]:
        """The result as numbers, text and lists."""
        more = {
            name: getattr(self, name) for name in ("event", "lower", "upper", "closed", "label")
        }
        return {name: plain(value) for name, value in (self._columns() | more).items()}

    def to_frame(self, backend: Backend = "pandas", *, level: float = 0.95) -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table with the interval, one row a result."""
        columns = self._limits() | self._columns()
        columns["interval_low"], columns["interval_high"] = self._interval(level)
        return to_frame(self._keys(), columns, self._shape, backend)

    def _span(self, name: str, ndim: int) -> range:
        # The limits of whole curves also run along time, which the result does not have.
        along_time = name in ("lower", "upper") and self.event == EVERY_TIME
        return super()._span(name, ndim - along_time)

    def _limits(self) -> dict[str, Any]:
        """The limits, if they belong to single cells."""
        return {"lower": self.lower, "upper": self.upper} if self.event == "{}" else {}

    def _columns(self) -> dict[str, Any]:
        columns = {name: self._raw(name) for name in ("estimate", "se", "ess", "df", "rhat")}
        counts = {name: self._raw(name) for name in ("n", "n_omitted")}
        return columns | {"se_method": self.se_method} | counts | self._tally()

    def _tally(self) -> dict[str, Any]:
        return {}

    def _doubts(self) -> list[Caution]:
        """What to say of each kind of doubt, at the first cell that has it."""
        if "doubt_code" not in vars(self):
            return []
        codes, cautions = self._raw("doubt_code"), []
        for code, doubt in enumerate(DOUBTS, 1):
            for cell in np.argwhere(codes == code)[:1].tolist():
                ess, rhat = (np.asarray(self._raw(name))[tuple(cell)] for name in ("ess", "rhat"))
                found = f"R-hat {rhat:.3g}, " * bool(code == 1 and rhat > 0) + f"ESS {ess:.3g}"
                place = f"{self._place(cell)} ({found})"
                cautions.append((f"{doubt.cause}{place}, so {doubt.advice}", doubt.category))
        return cautions

    def _notes(self) -> list[str]:
        notes = [message[0].upper() + message[1:] for message, _ in self._doubts()]
        if np.any(np.isnan(self._raw("ess")) & self._raw("dependent")):
            why = "the interval uses the ESS of the draws' median"
            if not np.all(self._raw("trials")):
                why = "with draws this few or this stuck, the interval is 0 to 1"
            notes.append(
                f"SE and ESS are NaN where every draw agrees, which shows nothing of mixing; {why}"
            )
        return notes

    def _warn(self) -> None:
        for message, category in self._doubts():
            warn(message, category)

    def _report(self) -> Report:
        fields, name = self._state(), self.label or "Y"
        event = self.event.format(describe(self.lower, self.upper, self.closed, name))
        target = (
            f"P({event if '{}' in self.event else event.replace('Y', name, 1)}){self._selection()}"
        )
        draws = f"{count(fields['n'])} {'weighted ' * self.weighted}draws"
        if np.any(fields["n_omitted"]):
            draws += f" ({count(fields['n_omitted'])} omitted)"
        errors = {"ESS": fields["ess"]} if self.weighted or np.any(fields["dependent"]) else {}
        errors |= {} if np.isnan(fields["rhat"]).all() else {"R-hat": fields["rhat"]}
        if self._shape:
            columns = {name: it for name, it in self._limits().items() if np.ndim(it)}
            columns |= {"estimate": fields["estimate"], "SE": fields["se"]} | self._tally() | errors
            return Report(f"{target} from {draws}", self._table(columns), self._notes())
        low, high = self._interval(0.95)
        parts = [f"{number:,} {name}" for name, number in self._tally().items()]
        parts += [f"{name} {value:.4g}" for name, value in errors.items()]
        return Report(
            f"{target} = {fields['estimate']:.4g}, SE {fields['se']:.2g}, "
            f"95% interval {low:.4g} to {high:.4g}",
            notes=[f"{draws}{': ' * bool(parts)}{', '.join(parts)}", *self._notes()],
        )


class TargetProbability(ProbabilityEstimate[Value]):
    """The share of draws inside a target, with its Monte Carlo error and the counts behind it."""

    below: Count[Value] = Count()
    """Draws under the lower limit, or on it if it is excluded."""
    within: Count[Value] = Count()
    """Draws inside the target."""
    above: Count[Value] = Count()
    """Draws over the upper limit, or on it if it is excluded."""
    converged: bool | None = None
    """From `simulate_until`: whether the precision was reached before the draws ran out."""

    def _columns(self) -> dict[str, Any]:
        return super()._columns() | (
            {} if self.converged is None else {"converged": self.converged}
        )

    def _tally(self) -> dict[str, Any]:
        return {name: self._raw(name) for name in ("below", "within", "above")}

    def _notes(self) -> list[str]:
        ran_out = ["The draws ran out before the precision was reached"] * (self.converged is False)
        return super()._notes() + ran_out


def describe(lower: object, upper: object, closed: Closed, name: str) -> str:
    """The target as an inequality."""

    def limit(value: object, word: str) -> str:
        return f"{value:.12g}" if isinstance(value, int | float) else word

    left = "<=" if closed in ("both", "left") else "<"
    right = "<=" if closed in ("both", "right") else "<"
    if upper is None:
        return name if lower is None else f"{name} {left.replace('<', '>')} {limit(lower, 'lower')}"
    below = f"{name} {right} {limit(upper, 'upper')}"
    return below if lower is None else f"{limit(lower, 'lower')} {left} {below}"
