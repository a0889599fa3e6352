"""The result of a visual predictive check."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._inputs.labels import text
from .._plots.vpc import Panel, Picture, Series, plot_vpc
from .._stored import Record, frozen, plain
from .._types import Array
from .._warnings import FewDrawsWarning, warn
from .frames import Backend, to_frame
from .report import Report, Table, percent
from .result import Answer

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BANDS = ("observed", "lower", "median", "upper")
_ENVELOPE = ("envelope_lower", "envelope_upper")


class _Binned(Answer):
    """Observed values beside those of the replicates. Each array of values is bins x series."""

    groups: dict[str, Array]
    """The stratum of each bin, by the name of its column."""
    bin: Array
    """Each bin as text, such as "[0,0.5)"."""
    left: Array
    """The left edge of each bin."""
    right: Array
    """The right edge of each bin."""
    time: Array
    """The median of each bin's times."""
    n: Array
    """The number of observations in each bin."""
    observed: Array
    """The observations' values. A percentile that touches a censored one is NaN."""
    lower: Array
    """The lower limit of the replicates' values, for each bin and series taken alone."""
    median: Array
    """The median of the replicates' values."""
    upper: Array
    """The upper limit, likewise."""
    envelope_lower: Array
    """The lower limit of the envelope that holds a whole replicate, over every bin and series."""
    envelope_upper: Array
    """The upper limit of the envelope."""
    level: float
    """The share of the replicates that the bands and the envelope hold."""

    def _series(self) -> dict[str, Array]:
        raise NotImplementedError

    def _keys(self) -> dict[str, Array]:
        keys = {
            name + "_" * (name in ("bin", "time", *self._series())): it
            for name, it in self.groups.items()
        }
        keys |= {"bin": self.bin, "time": self.time}
        return {name: values[:, None] for name, values in keys.items()} | self._series()

    def _columns(self) -> dict[str, Array]:
        sizes = {name: getattr(self, name)[:, None] for name in ("n", "left", "right")}
        return {name: getattr(self, name) for name in _BANDS + _ENVELOPE} | sizes

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table, one row for each bin and series."""
        return to_frame(self._keys(), self._columns(), self.observed.shape, backend)

    def __getitem__(self, name: str) -> Array:
        """One column of `to_frame`."""
        return np.broadcast_to(
            (self._keys() | self._columns())[name], self.observed.shape
        ).flatten()

    __iter__ = None

    def _table(self) -> Table:
        columns = {name: getattr(self, name) for name in _BANDS}
        return Table.of(self._keys(), columns, self.observed.shape)

    def _picture(self, bins: Array, names: Sequence[str]) -> list[Series]:
        fields = [getattr(self, name)[bins].T for name in _BANDS + _ENVELOPE]
        return [Series(*row) for row in zip(names, *fields, strict=True)]


class CensoredShares(_Binned):
    """The share of each bin that is under the lower limit of quantification, or over the upper."""

    limits: Array
    """What each series is about: "lloq" or "uloq"."""

    def _series(self) -> dict[str, Array]:
        return {"limit": self.limits}

    def _report(self) -> Report:
        return Report(f"Censored shares, with {percent(self.level)} bands", self._table())


class Observations(Record):
    """What is plotted of each observation that is not censored."""

    bin: Array
    time: Array
    value: Array
    """After any prediction correction."""


class PredictiveCheck(_Binned):
    """Percentiles of a study's observations in bins of time, beside those of its replicates."""

    percentiles: Array
    """What each series is, as a probability."""
    censored: CensoredShares | None
    """The shares beyond the limits of quantification, if any was given."""
    p_value: float
    """The chance that the model makes a study as extreme as this one, over the whole picture.

    It is at most 1 - `level` when the observations leave the envelope.
    """
    replicates: int
    """The number of simulated studies."""
    corrected: bool
    """Whether the values are prediction-corrected."""
    observations: Observations
    """The `bin`, `time` and `value` of each observation that is not censored."""
    limits: tuple[float, ...]
    """The limits of quantification that are the same for every observation."""
    label: str | None
    """What the values are, for titles."""
    time_unit: str | None
    """The unit "h" if the times were durations, and otherwise None."""

    @classmethod
    def _from_core(
        cls,
        fields: dict[str, Any],
        study: Any,
        labels: dict[str, Array],
        percentiles: list[float],
        level: float,
        last_edge: float | None,
        label: str | None,
    ) -> Self:
        strata, edges = (
            fields["stratum"],
            zip(fields["left"].tolist(), fields["right"].tolist(), strict=True),
        )
        is_last = (
            np.diff(strata, append=-1) != 0 if last_edge is None else fields["right"] == last_edge
        )
        names = [
            f"[{a:.10g},{b:.10g}{']' if last else ')'}"
            for (a, b), last in zip(edges, is_last, strict=True)
        ]
        shared = {name: fields[name] for name in ("left", "right", "time", "n")}
        shared |= {"bin": frozen(np.array(names, object)), "level": level}
        shared["groups"] = {name: frozen(values[strata]) for name, values in labels.items()}

        def series(rows: slice) -> dict[str, Any]:
            return shared | {name: fields[name][rows].T for name in _BANDS + _ENVELOPE}

        limits = {name: it for name in ("lloq", "uloq") if (it := getattr(study, name)) is not None}
        sides = frozen(np.array(list(limits), object))
        shown = np.isfinite(fields["values"])
        points = {"bin": fields["members"], "time": study.time, "value": fields["values"]}
        return cls._make(
            **series(slice(len(percentiles))),
            percentiles=frozen(np.array(percentiles)),
            censored=CensoredShares._make(**series(slice(len(percentiles), None)), limits=sides)
            if limits
            else None,
            p_value=fields["p_value"],
            replicates=len(study.simulated),
            corrected=study.prediction is not None,
            observations=Observations._make(
                **{name: frozen(it[shown]) for name, it in points.items()}
            ),
            limits=tuple([float(it[0]) for it in limits.values() if it.min() == it.max()]),
            label=label,
            time_unit=study.time_unit,
        )

    def plot(
        self,
        ax: Axes | Sequence[Axes] | None = None,
        *,
        observations: bool = True,
        envelope: bool = False,
        log: bool = False,
    ) -> Figure:
        """Draw a panel for each stratum, with any censored share below it, and return the figure.

        Args:
            ax: Axes to draw on: one for each stratum, and then one for each censored share. By
                default they are new.
            observations: Whether to show each observation.
            envelope: Whether to shade the simultaneous envelope in place of the pointwise bands.
            log: Whether the axis of values is logarithmic.
        """
        changes = np.any([it[1:] != it[:-1] for it in self.groups.values()], axis=0)
        panels, points = [], self.observations
        for bins in np.split(np.arange(len(self.time)), np.flatnonzero(changes) + 1):
            own = (points.bin >= bins[0]) & (points.bin <= bins[-1]) & observations
            censored = self.censored
            panels.append(
                Panel(
                    title=", ".join(
                        f"{name} = {text(it[bins[0]])}" for name, it in self.groups.items()
                    ),
                    time=self.time[bins],
                    edges=(self.left[bins], self.right[bins]),
                    percentiles=self._picture(bins, [percent(it) for it in self.percentiles]),
                    shares=censored._picture(bins, list(censored.limits)) if censored else [],
                    points=(points.time[own], points.value[own]),
                )
            )
        value = self.label or ("value" if self.corrected else "Value")
        picture = Picture(
            panels=panels,
            central=int(np.argmin(abs(self.percentiles - 0.5))),
            band=f"{percent(self.level)} {'envelope' if envelope else 'interval'}",
            envelope=envelope,
            limits=() if self.corrected else self.limits,
            x="Time" + " (h)" * bool(self.time_unit),
            y="Prediction-corrected " * self.corrected + value,
            log=log,
        )
        return plot_vpc(picture, ax)

    def to_dict(self) -> dict[str, Any]:
        """The columns of `to_frame` as lists, with the p-value and any censored shares."""

        def columns(part: _Binned) -> dict[str, Any]:
            return {name: plain(part[name]) for name in part._keys() | part._columns()}

        scalars = {
            name: getattr(self, name) for name in ("p_value", "level", "replicates", "corrected")
        }
        return columns(self) | scalars | {"censored": self.censored and columns(self.censored)}

    def _series(self) -> dict[str, Array]:
        return {"percentile": self.percentiles}

    def _warn(self) -> None:
        needed = math.ceil(round(2 / (1 - self.level), 9)) if self.level < 1 else 0
        if self.replicates < needed:
            warn(
                f"{self.replicates:,} replicates are too few to resolve the tail of a "
                f"{percent(self.level)} band; use at least {needed:,}, and many more for "
                "stable limits",
                FewDrawsWarning,
            )

    def _report(self) -> Report:
        outside = np.sum((self.observed < self.lower) | (self.observed > self.upper))
        title = (
            f"{'Prediction-corrected VPC' if self.corrected else 'VPC'} of {self.n.sum():,} "
            f"observations against {self.replicates:,} replicates: p = {self.p_value:.3g}"
        )
        note = (
            f"{outside:,} of {np.isfinite(self.observed).sum():,} observed percentiles are outside "
            f"their {percent(self.level)} band, as some will be by chance. The p-value is for the "
            "whole picture."
        )
        return Report(title, self._table(), [note])
