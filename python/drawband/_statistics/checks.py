"""The checks that a careful analyst makes on a band."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._inputs.arguments import as_probabilities
from .._inputs.bind import Chunked
from .._inputs.convert import as_array, as_floats
from .._inputs.dimensions import Dims
from .._inputs.draws import Draws
from .._inputs.roles import Subjects, Times
from .._results.check import BandCheck, Finding
from .._types import Array, Axis, Dim
from .bands import require_times
from .declare import statistic
from .population import Summary, as_summary
from .signatures import Checks

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Each is filled in from the measures, and from the figures of its finding.
_MESSAGES = {
    "few_draws": "Each limit rests on about {tail_draws:.2g} of the {n:,} draws. Use at least "
    "{needed:,} for this level.",
    "limit_error": "The draws are worth about {ess:,.0f} independent ones, and the Monte Carlo "
    "error of the limits is typically {limit_error:.0%} of the width. Another run would give a "
    "visibly different band. Use more draws, or less correlated ones.",
    "critical_value_error": "The simultaneous critical value, {value:.3g}, has a Monte Carlo error "
    "of {se:.2g} ({critical_value_error:.0%}), from draws worth about {ess:,.0f} independent ones. "
    "Use more draws, or less correlated ones.",
    "coarse_grid": "On every second time the critical value falls by {grid_critical_change:.1%} "
    "and the limits move by up to {grid_shift:.0%} of the width, so a finer grid may move the band "
    "too. Refine the grid until it stops moving.",
    "width_spike": "The band is over twice as wide at some times as it is beside them. Look there "
    "for solver trouble, or a dose that is not at the same time in every draw.",
    "below_zero": "The default simultaneous band passes below zero, though no draw does, so it is "
    "too wide below and too narrow above. Pass log=True, or "
    'method="conformal" with bounds=(0, None).',
    "extreme_draws": "{count:,} of the draws lie over {fence:.0f} robust SDs from the median, the "
    "worst {extreme_deviation:.3g}. They may be failed fits. Investigate before dropping any.",
    "subject_mismatch": "The curves do not match summary={summary!r} of the subjects: their mean "
    "or SD is typically {distance:.2g} SDs from it. Pass the summary that made the curves.",
    "subject_noise": "About {subject_noise:.0%} of the width is noise from simulating only "
    "{subjects:,} subjects in each draw. Simulate more.",
}


@statistic(
    Checks,
    reduces=Dims.DRAWS | Dims.TIME,
    roles={"times": Times(), "subjects": Subjects()},
    chunked=Chunked.IN_CORE,
    ordered=True,
    joint=True,
)
def check_band(
    curves: ArrayLike,
    level: float = 0.95,
    *,
    times: ArrayLike | None = None,
    subjects: ArrayLike | None = None,
    summary: Summary = "mean",
    axis: Axis = 0,
    dim: Dim = None,
) -> BandCheck:
    """Look for reasons not to trust a band, and report them in plain words.

    Args:
        curves: The draws x times that the band is made from.
        level: Its level.
        times: The time grid.
        subjects: The draws x subjects x times that the curves summarise, to check how much of the
            width is noise from simulating too few subjects. The draws may be on several axes.
        summary: The summary that gave the curves from the subjects.
        axis: The axis or axes of `curves` that hold the draws.
        dim: For a DataArray, the names of those axes instead.

    >>> import numpy as np, drawband as db
    >>> rng = np.random.default_rng(1)
    >>> curves = rng.normal(10, 1, (2000, 1)) * np.exp(-0.1 * np.arange(24))
    >>> curves[7] *= 3
    >>> [(finding.check, finding.draws) for finding in db.check_band(curves).findings]
    [('extreme_draws', (7,))]
    """
    draws = Draws(curves, axis, "curves")
    if len(draws.shape) != 1 or np.ndim(level):
        raise ValueError("check_band takes one level and one band's curves, as draws x times")
    (level,), _ = as_probabilities(level, "level")
    grid = np.arange(draws.shape[0], dtype=float) if times is None else as_floats(times, "times")
    require_times(grid, draws.shape)
    by_subject = None if subjects is None else _by_subject(subjects, draws)
    found = _core.check_band(draws, level, grid, by_subject, as_summary(summary))
    figures = found["measures"] | {"n": draws.rows, "summary": summary}
    findings = tuple([_finding(it, figures, grid) for it in found["findings"]])
    return BandCheck._make(level=level, n=draws.rows, findings=findings, measures=found["measures"])


def _by_subject(subjects: ArrayLike, curves: Draws) -> Draws:
    values = as_array(subjects, "subjects")
    shape = tuple(values.shape)
    if (
        shape[:-2] not in (curves.draw_shape, (curves.rows,))
        or shape[-1:] != curves.shape
        or shape[-2] < 2
    ):
        raise ValueError(
            f"subjects has shape {shape}, but must be {curves.rows} draws x at least 2 subjects x "
            f"{curves.shape[0]} times"
        )
    return Draws(values, -2, "subjects")


def _finding(found: dict[str, Any], figures: dict[str, Any], times: Array) -> Finding:
    draws = tuple(found.get("draws", ()))
    message = _MESSAGES[found["check"]].format_map(figures | found | {"count": len(draws)})
    where = tuple(times[found["columns"]].tolist())
    return Finding._make(check=found["check"], message=message, times=where, draws=draws)
