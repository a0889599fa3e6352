"""Attainment among simulated subjects, and its uncertainty over parameter draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import _core
from .._inputs.bind import Chunked
from .._inputs.convert import as_array
from .._inputs.dimensions import Dims
from .._inputs.draws import Design, Draws
from .._inputs.roles import LIMITS, NewAxis, PerDraw
from .._inputs.target import Grid, Target
from .._results.attainment import AttainmentBand
from .._stored import frozen
from .._types import Array, Axis, Closed, Dim, NanPolicy, QuantileMethod, Side, Source
from .bands import BandRequest
from .declare import statistic
from .population import subject_axes
from .signatures import Bands

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@statistic(
    Bands,
    reduces=Dims.DRAWS | Dims.SUBJECTS,
    keeps=Dims.TIME,
    roles={"level": NewAxis("level"), **LIMITS, "weights": PerDraw()},
    chunked=Chunked.IN_CORE,
    padded=True,
)
def attainment_band(
    subjects: ArrayLike,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    level: ArrayLike = 0.95,
    *,
    closed: Closed = "both",
    axis: Axis = 0,
    dim: Dim = None,
    subject_axis: int | str = 1,
    center: Literal["mean", "median"] = "median",
    method: QuantileMethod = "nearest_rank",
    side: Side = "both",
    weights: ArrayLike | None = None,
    source: Source | None = None,
    label: str | None = None,
    nan_policy: NanPolicy = "raise",
) -> AttainmentBand[Any]:
    """Compute the pointwise band, over parameter draws, of the share of subjects that attain.

    It shows how uncertain the parameters leave attainment, which more simulation does not shrink.
    `subjects` is draws x subjects x anything else, and limits broadcast against one subject. The
    other arguments are those of `target_probability`, `population_curves` and `pointwise_band`.

    >>> import drawband as db
    >>> subjects = [[draw + subject for subject in range(100)] for draw in range(40)]
    >>> band = db.attainment_band(subjects, lower=50, level=0.9)
    >>> band.lower, band.center, band.upper
    (0.51, 0.695, 0.87)
    """
    values = as_array(subjects, "subjects")
    if not values.ndim:
        raise ValueError("subjects must be an array with one entry per draw, not one number")
    draw_axes, subject = subject_axes(values.ndim, axis, subject_axis)
    sample = Draws(values, subject, "subjects")
    target = Target.for_draws(lower, upper, closed, sample.dtype)
    # The parameter draws are cells here, over which the limits do not vary.
    own = [at - (at > subject) for at in draw_axes]
    cells = Grid(tuple(np.delete(sample.shape, own).tolist()), target.shape).shape
    added = len(cells) + len(own) - len(sample.shape)
    axes = tuple([at + added for at in own])
    limits = [
        np.expand_dims(np.broadcast_to(it, cells), axes) if np.ndim(it) else it
        for it in (target.lower, target.upper)
    ]
    counts = _count(sample, Target(limits[0], limits[1], target.closed), nan_policy)
    shares = Draws(counts["estimate"], axes, "subjects")
    request = BandRequest(level, side, None, source, label).on(shares, weights, nan_policy)
    band = request.band(
        _core.pointwise_band(shares, request, center, method), "pointwise", method, None
    )
    noise = _subject_noise(counts["estimate"], counts["se"], axes)
    return AttainmentBand._of(
        vars(band) | {"subject_noise": frozen(noise) if cells else float(noise)}
    )


def _count(subjects: Draws, target: Target, nan_policy: NanPolicy) -> dict[str, Array]:
    grid, design = (
        Grid(subjects.shape, target.shape),
        Design(subjects, "independent", None, nan_policy),
    )
    limits = target.laid_out(grid.shape, subjects.dtype, grid.order)
    fields = _core.curve_probability(subjects, limits, grid.core_shape, 1, design)
    return {name: grid.arranged(fields[name]) for name in ("estimate", "se")}


def _subject_noise(shares: Array, errors: Array, axes: tuple[int, ...]) -> Array:
    """The binomial variance of the shares, over their whole variance."""
    counts = np.sum(~np.isnan(shares), axes, keepdims=True)
    deviations = shares - np.nansum(shares, axes, keepdims=True) / np.maximum(counts, 1)
    total, noise = (np.nansum(it * it, axes) for it in (deviations, errors))
    return np.asarray(noise / np.where(noise > 0, np.maximum(total, noise), 1))
