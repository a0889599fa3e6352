"""Where the two limits of a band lie against a range."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _core
from .._inputs.arguments import shaped
from .._inputs.draws import Design, Draws
from .._inputs.target import Target
from .._stored import frozen
from .result import Result


def where_both(band: Result, target: Target, *sides: str) -> Any:
    """Where both limits are on one of these sides: "below", "within" or "above"."""
    # Counting them as two draws compares them exactly as every other range is compared.
    pair = Draws(np.array([band._raw("lower"), band._raw("upper")]), 0)
    limits, design = (
        target.laid_out(pair.shape, pair.dtype),
        Design(pair, "independent", None, "omit"),
    )
    counts = _core.curve_probability(pair, limits, pair.shape, 1, design)
    found = frozen(shaped(np.any([np.ravel(counts[it]) == 2 for it in sides], 0), pair.shape))
    return found if band.labels is None else band.labels.wrap(found)
