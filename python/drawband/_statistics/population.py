"""Simulated subjects: their summary within each draw, and the band that holds individuals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

import numpy as np

from .. import _core
from .._inputs.arguments import as_probabilities, per_draw, require_option
from .._inputs.bind import Chunked
from .._inputs.cells import next_chunk
from .._inputs.containers import read
from .._inputs.convert import as_array
from .._inputs.dimensions import Dims, called
from .._inputs.draws import Draws, normal_axes, normal_axis
from .._inputs.roles import NewAxis
from .._results.band import Band
from .._tables.ragged import Population
from .._types import Array, Axis, Dim, NanPolicy, QuantileMethod, Shape, Side, Source
from .bands import BAND_ROLES, BandRequest, name_or_curve
from .declare import statistic
from .signatures import Arrays, Bands

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_Named: TypeAlias = Literal["mean", "geometric_mean", "median", "sd"]
Summary: TypeAlias = _Named | float


@statistic(
    Arrays,
    reduces=Dims.SUBJECTS,
    keeps=Dims.DRAWS,
    roles={"summary": NewAxis("summary")},
    in_units=True,
)
def population_curves(
    subjects: ArrayLike | Iterable[ArrayLike],
    summary: Summary | Sequence[Summary] = "mean",
    *,
    axis: Axis = 0,
    dim: Dim = None,
    subject_axis: int | str = 1,
    method: QuantileMethod = "nearest_rank",
    nan_policy: NanPolicy = "raise",
) -> Array:
    """Summarise the subjects within each parameter draw, giving draws x times.

    A band of these curves is about the population summary. Pooling the subjects instead answers
    another question; see `prediction_band`.

    Args:
        subjects: Draws x subjects x times. It may be an iterator or list of the draws, which may
            then differ in their number of subjects. A `DrawTable` gives a `DrawTable`, in which
            each time or bin summarises the subjects that have it.
        summary: "mean", "geometric_mean", "median" (the mean of the middle two), "sd", or a
            probability for its quantile. A sequence of them adds a leading axis. The SD of
            one subject is NaN.
        axis: The axis or axes that hold the draws. They come first in the result.
        dim: For a DataArray, the names of those axes instead.
        subject_axis: The axis of subjects, counted as if the draws were in one array. For a
            DataArray it may be a name, and is "subject" by default.
        method: The definition of those quantiles, as in `quantile`.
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

    def summarise(sample: Draws) -> Array:
        found = _core.column_statistics(sample, wanted, method, nan_policy)
        return found.reshape(len(wanted), *sample.shape)

    if isinstance(subjects, Population):
        found = subjects.statistics(wanted, method, nan_policy)
    elif isinstance(subjects, Iterator) or (isinstance(subjects, list | tuple) and axis == 0):
        found = _of_each_draw(subjects, summarise, axis, subject_axis)
    else:
        sample, draw_axes = _by_subject(subjects, axis, subject_axis)
        kept = [1 + other - (other > sample.axes[0]) for other in draw_axes]
        found = np.moveaxis(summarise(sample), kept, range(1, 1 + len(kept)))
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


def _of_each_draw(
    draws: Iterable[Any], summarise: Callable[[Draws], Array], axis: Axis, subject_axis: object
) -> Array:
    if axis != 0:
        raise ValueError("an iterator runs over the draws, so axis must be 0")
    curves: list[Array] = []
    labels = None
    for draw in draws:
        try:
            named = read(draw)
            if named and (found := called(named.labels, "subject")):
                own = named.labels.dims.index(found[0])
            else:
                draw = draw if named else Draws(draw, 0, "subjects").values
                own = subject_axes(np.ndim(draw) + 1, 0, subject_axis)[1] - 1
            # Each draw's times are matched with those of the first.
            draw, axes, labels = next_chunk(
                draw, (own,), labels, curves[0].shape[1:] if curves else None, "subjects"
            )
            subjects = Draws(draw, axes, "subjects")
            curves.append(summarise(subjects))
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


@statistic(
    Bands,
    reduces=Dims.DRAWS | Dims.SUBJECTS,
    keeps=Dims.TIME,
    roles=BAND_ROLES,
    chunked=Chunked.IN_CORE,
)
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
) -> Band[Any]:
    """Compute the band that holds individuals, by pooling every subject of every draw.

    It is not the uncertainty of a population summary, which comes from `population_curves`.
    `weights` has one value for each draw. The other arguments are those of `pointwise_band`.

    >>> import drawband as db
    >>> band = db.prediction_band([(8, 10, 12), (9, 11, 13), (7, 8, 9)], 0.5)
    >>> band.kind, band.lower, band.upper
    ('prediction', 8, 11)
    """
    values = as_array(subjects, "subjects")
    if not values.ndim:
        raise ValueError("subjects must be an array with one entry per draw, not one number")
    draw_axes, subject = subject_axes(values.ndim, axis, subject_axis)
    pooled = Draws(values, (*draw_axes, subject), "subjects")
    # The subjects of one draw are a cluster, which the core takes to be neighbours.
    pooled.axes = (*draw_axes, subject)
    if times is not None and not pooled.shape:
        raise ValueError(
            f"the draw axis is missing: subjects has shape {values.shape}, but with times "
            "it must be draws x subjects x times; for one draw of subjects use pointwise_band"
        )
    if weights is not None:
        each = np.expand_dims(
            per_draw(weights, tuple([pooled.values.shape[at] for at in draw_axes]), "weights"),
            sorted(pooled.axes).index(subject),
        )
        weights = np.broadcast_to(each, pooled.draw_shape)
    request = BandRequest(level, side, times, source, label).on(pooled, weights, nan_policy)
    request.cluster_size = values.shape[subject]
    middle = None if center is None else name_or_curve(center, pooled, "center")
    return request.band(
        _core.pointwise_band(pooled, request, middle, method), "prediction", method, pooled
    )
