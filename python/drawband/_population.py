"""Simulated subjects: their summary within each draw, and the band that holds individuals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

import numpy as np

from . import _core
from ._band import Band
from ._bands import pointwise_band
from ._draws import Draws, normal_axes, normal_axis
from ._input import as_probabilities, require_option
from ._types import Array, Axis, Dim, NanPolicy, QuantileMethod, Shape, Side, Source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_Named: TypeAlias = Literal["mean", "geometric_mean", "median", "sd"]
Summary: TypeAlias = _Named | float


def population_curves(
    subjects: ArrayLike | Iterable[ArrayLike],
    summary: Summary | Sequence[Summary] = "mean",
    *,
    axis: Axis = 0,
    dim: Dim = None,
    subject_axis: int | str = 1,
    nan_policy: NanPolicy = "raise",
) -> Array:
    """Summarise the subjects within each parameter draw, giving draws x times.

    A band of these curves is about the population summary. Pooling the subjects instead answers
    another question; see `prediction_band`.

    Args:
        subjects: Draws x subjects x times. It may be an iterator or list of the draws, which may
            then differ in their number of subjects.
        summary: "mean", "geometric_mean", "median" (the mean of the middle two), "sd", or a
            probability for its nearest rank. A sequence of them adds a leading axis. The SD of
            one subject is NaN.
        axis: The axis or axes that hold the draws. They come first in the result.
        dim: For a DataArray, the names of those axes instead.
        subject_axis: The axis of subjects, counted as if the draws were in one array. For a
            DataArray it may be a name, and is "subject" by default.
        nan_policy: Whether NaN and masked values are an error or are left out.

    >>> import drawband as db
    >>> db.population_curves([(8, 10, 12), (9, 11, 13), (7, 8, 9)])
    array([10., 11.,  8.])
    >>> db.population_curves(iter([(8, 10), (9, 11, 16)]), ["median", 1.0])
    array([[ 9., 11.],
           [10., 16.]])
    """
    single = isinstance(summary, str) or not isinstance(summary, Iterable)
    given: Any = [summary] if single else summary
    wanted = [as_summary(it) for it in given]
    if not wanted:
        raise ValueError("no summary was given")
    if isinstance(subjects, Iterator) or (isinstance(subjects, list | tuple) and axis == 0):
        found = _of_each_draw(subjects, wanted, axis, subject_axis, nan_policy)
    else:
        sample, draw_axes = _by_subject(subjects, axis, subject_axis)
        kept = [1 + other - (other > sample.axes[0]) for other in draw_axes]
        found = np.moveaxis(_summarise(sample, wanted, nan_policy), kept, range(1, 1 + len(kept)))
    return found[0] if single else found


def as_summary(summary: object) -> str | float:
    if isinstance(summary, str):
        require_option("summary", summary, get_args(_Named))
        return summary
    probabilities, shape = as_probabilities(summary, "summary")
    if shape or not 0 <= probabilities[0] <= 1:
        raise ValueError(
            f"a summary is a name or a probability between 0 and 1, not {summary!r}; "
            "for 95% pass 0.95"
        )
    return probabilities[0]


def subject_axes(ndim: int, axis: Axis, subject_axis: object) -> tuple[Shape, int]:
    """The axes of draws and the axis of subjects."""
    subject, axes = normal_axis(subject_axis, ndim, "subject_axis"), normal_axes(axis, ndim)
    if subject in axes:
        raise ValueError(f"axis and subject_axis are both {subject}")
    return axes, subject


def _by_subject(subjects: object, axis: Axis, subject_axis: object) -> tuple[Draws, Shape]:
    """The array with its subjects as the draws, and the axes of the parameter draws."""
    values = Draws(subjects, axis, "subjects").values
    axes, subject = subject_axes(values.ndim, axis, subject_axis)
    return Draws(values, subject), axes


def _summarise(subjects: Draws, wanted: list[str | float], nan_policy: NanPolicy) -> Array:
    found = _core.column_statistics(subjects.values, subjects.axes, wanted, nan_policy)
    return found.reshape(len(wanted), *subjects.shape)


def _of_each_draw(
    draws: Iterable[object],
    wanted: list[str | float],
    axis: Axis,
    subject_axis: object,
    nan_policy: NanPolicy,
) -> Array:
    if axis != 0:
        raise ValueError("an iterator runs over the draws, so axis must be 0")
    curves: list[Array] = []
    for draw in draws:
        try:
            values = Draws(draw, 0, "subjects").values
            subjects = Draws(values, subject_axes(values.ndim + 1, 0, subject_axis)[1] - 1)
            curves.append(_summarise(subjects, wanted, nan_policy))
        except ValueError as error:
            raise ValueError(f"in draw {len(curves)}: {error}") from None
        if curves[-1].shape != curves[0].shape:
            raise ValueError(
                f"each subject of draw {len(curves) - 1} has shape {subjects.shape}, "
                f"but those of the first have shape {curves[0].shape[1:]}"
            )
    if not curves:
        raise ValueError("there are no draws: subjects is empty")
    return np.stack(curves, axis=1)


def prediction_band(
    subjects: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    axis: Axis = 0,
    dim: Dim = None,
    subject_axis: int | str = 1,
    center: Literal["mean", "median"] | ArrayLike | None = None,
    method: QuantileMethod = "nearest_rank",
    side: Side = "both",
    weights: ArrayLike | None = None,
    times: ArrayLike | None = None,
    source: Source | None = None,
    label: str | None = None,
    nan_policy: NanPolicy = "raise",
) -> Band:
    """Compute the band that holds individuals, by pooling every subject of every draw.

    It is not the uncertainty of a population summary, which comes from `population_curves`.
    `weights` has one value for each draw. The other arguments are those of `pointwise_band`.

    >>> import drawband as db
    >>> band = db.prediction_band([(8, 10, 12), (9, 11, 13), (7, 8, 9)], 0.5)
    >>> band.kind, band.lower, band.upper
    ('prediction', 8, 11)
    """
    sample, draw_axes = _by_subject(subjects, axis, subject_axis)
    pooled = tuple(sorted(draw_axes + sample.axes))
    if weights is not None:
        by_draw = Draws(sample.values, axis)
        weights = np.reshape(np.asarray(by_draw.weights(weights)), by_draw.draw_shape)
        at = pooled.index(sample.axes[0])
        weights = np.repeat(np.expand_dims(weights, at), sample.rows, axis=at)
    band = pointwise_band(
        subjects,
        level,
        center=center,
        method=method,
        axis=pooled,
        side=side,
        weights=weights,
        times=times,
        source=source,
        label=label,
        nan_policy=nan_policy,
    )
    return Band._make(**band._state() | {"kind": "prediction"})
