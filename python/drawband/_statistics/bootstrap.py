"""A confidence band for the mean curve of a few subjects."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._inputs.bind import Chunked
from .._inputs.convert import as_real
from .._inputs.dimensions import Dims
from .._inputs.draws import Draws
from .._inputs.roles import NewAxis, Times
from .._results.band import Band
from .._types import Axis, Dim
from .bands import BandRequest
from .declare import statistic
from .signatures import Bands

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@statistic(
    Bands,
    keeps=Dims.TIME,
    roles={"level": NewAxis("level"), "times": Times()},
    chunked=Chunked.IN_CORE,
    draws_are="subject",
    joint=True,
)
def bootstrap_band(
    subject_curves: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    simultaneous: bool = True,
    log: bool | None = None,
    n_resamples: int = 2000,
    rng: np.random.Generator | int | None = None,
    times: ArrayLike | None = None,
    axis: Axis = 0,
    dim: Dim = None,
    label: str | None = None,
) -> Band[Any]:
    """Compute a confidence band for the mean of some subjects' curves.

    Each resample's deviation is divided by its own standard error. That keeps the level with as
    few as 12 subjects, where a band of plain resampled means is too narrow.

    Args:
        subject_curves: One curve for each subject, as subjects x times.
        level: The chance that the band holds the true mean, or a sequence of them.
        simultaneous: Whether that is at every time at once, or at each time taken alone.
        log: Whether to work on the logarithm of the mean, which follows skew and stays positive.
            By default it does if the curves are positive, apart from times at which all are 0.
        n_resamples: How many times the subjects are resampled.
        rng: A generator or a seed.
        times: The time of each value along the last of the other axes.
        axis: The axis or axes that hold the subjects.
        dim: For a DataArray, their names instead. The default is "subject".
        label: What the curve is, such as "mean concentration after 300 mg".

    >>> import numpy as np, drawband as db
    >>> subjects = np.random.default_rng(1).lognormal(2, 0.3, (12, 1)) * [1, 0.5, 0.25]
    >>> band = db.bootstrap_band(subjects, times=[1, 4, 7], rng=1)
    >>> band.title, band.contains(np.exp(2.045) * np.array([1, 0.5, 0.25]))
    ('95% simultaneous confidence band', True)
    """
    # Every resample needs every subject, so an array in chunks is computed.
    subjects = Draws(as_real(subject_curves, "subject_curves"), axis, "subject_curves")
    request = BandRequest(level, "both", times, "bootstrap", label).on(subjects)
    if not isinstance(n_resamples, int | np.integer) or not 0 < n_resamples < 2**32:
        raise ValueError(f"n_resamples must be a whole number from 1 to 2^32, not {n_resamples!r}")
    seed = int(np.random.default_rng(rng).integers(2**63))
    fields = _core.bootstrap_band(
        subjects,
        request,
        bool(simultaneous),
        None if log is None else bool(log),
        operator.index(n_resamples),
        seed,
    )
    return request.band(
        fields, "simultaneous" if simultaneous else "pointwise", "bootstrap_t", None
    )
