"""Simulating until a probability is precise enough."""

from __future__ import annotations

import contextlib
import importlib.util
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._extras import require
from .._results.probability import TargetProbability
from .._types import Array, Closed, Dependence, NanPolicy
from .._warnings import FewDrawsWarning, held, warn
from .counter import TargetCounter

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_FIRST_BATCH = 1000
# A dependent stream that is stopped as soon as it looks precise is stopped when its error is too
# low by chance. With this many draws and effective events, the error is known well enough.
_FEWEST_DEPENDENT = 4000
_FEWEST_EVENTS = 50
_VALUES_IN_A_BATCH = 4_000_000


def simulate_until(
    sampler: Callable[[np.random.Generator, int], ArrayLike],
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    *,
    half_width: float,
    level: float = 0.95,
    max_draws: int = 10_000_000,
    rng: np.random.Generator | int | None = None,
    progress: bool | None = None,
    closed: Closed = "both",
    nan_policy: NanPolicy = "raise",
    dependence: Dependence = "auto",
    label: str | None = None,
) -> TargetProbability[float | Array]:
    """Draw until the interval for a target probability is narrow enough.

    It stops on the width of the Wilson interval, so a run with no draw inside does not stop on
    an SE of 0. A dependent stream also needs 4,000 draws and 50 effective events of the rarer
    outcome, unless its interval is under a tenth of the width that was asked for. If the draws
    run out first, it warns and `converged` is False.

    Args:
        sampler: ``sampler(rng, n)`` returns `n` new draws along its first axis.
        lower: The lower limit, as for `target_probability`.
        upper: The upper limit.
        half_width: The largest half-width to accept, for every result.
        level: The level of the interval.
        max_draws: The most draws to make.
        rng: A generator or a seed.
        progress: Whether a run that lasts over two seconds shows a bar. By default it does if
            tqdm is installed.

    >>> import drawband as db
    >>> found = db.simulate_until(
    ...     lambda rng, n: rng.normal(15, 3, n), 10, 20, half_width=0.005, rng=1
    ... )
    >>> found.converged, round(found.estimate, 1)
    (True, 0.9)
    """
    if not 0 < half_width < 1:
        raise ValueError(f"half_width must be between 0 and 1, not {half_width}")
    if max_draws < 1 or max_draws % 1 != 0:
        raise ValueError(f"max_draws must be a whole number of at least 1, not {max_draws}")
    max_draws = int(max_draws)
    generator = np.random.default_rng(rng)
    counter = TargetCounter(
        lower, upper, closed=closed, nan_policy=nan_policy, dependence=dependence, label=label
    )
    made, batch = 0, min(_FIRST_BATCH, max_draws)
    with _progress_bar(progress) as bar:
        while batch:
            draws = sampler(generator, batch)
            if np.shape(draws)[:1] != (batch,):
                raise ValueError(
                    f"asked for {batch} draws, the sampler gave shape {np.shape(draws)}"
                )
            made += batch
            with held():
                found = counter.update(draws).result()
            low, high = found._interval(level)
            reached = float(np.nanmax(high - low)) / 2
            growth = _growth(found, np.subtract(high, low) / 2 / half_width)
            # An early guess is rough, so the next batch at most doubles the draws.
            needed = int(min(max_draws, made * growth + 1))
            if bar is not None:
                bar.total = max(needed, made)
                bar.update(batch)
            room = max(1, _VALUES_IN_A_BATCH * batch // np.size(draws))
            batch = min(max(needed - made, made // 50 + 1), made, room, max_draws - made)
            batch *= growth > 1
    if growth > 1:
        short = f"the half-width is still {reached:.3g}, not {half_width:.3g}"
        if reached <= half_width:
            short = "they are too dependent for their error to be known yet"
        warn(f"all {made:,} draws are used and {short}; raise max_draws", FewDrawsWarning)
    return counter.result()._with(converged=growth <= 1)


def _growth(found: TargetProbability[Any], widths: Any) -> float:
    """How many times the draws so far are needed. `widths` are multiples of the one wanted."""
    growth = widths**2
    if np.any(dependent := found._raw("dependent")):
        share, trials, n = (found._raw(name) for name in ("estimate", "trials", "n"))
        events = np.maximum(trials * np.minimum(share, 1 - share), 1e-9)
        for_events = np.minimum(_FEWEST_EVENTS / events, 100 * growth)
        enough = np.maximum(for_events, _FEWEST_DEPENDENT / np.maximum(n, 1))
        growth = np.maximum(growth, dependent * enough)
    return float(np.nanmax(growth))


def _progress_bar(progress: bool | None) -> Any:
    if progress or (progress is None and importlib.util.find_spec("tqdm")):
        return require("tqdm.auto").tqdm(unit=" draws", unit_scale=True, delay=2)
    return contextlib.nullcontext()
