"""How diagnostics are asked of the core, and how it says why one is lacking."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Wanted(NamedTuple):
    """One number for each variable: a statistic, of a series or by a method, at probabilities."""

    statistic: str
    of: str = ""
    at: tuple[float, ...] = ()


EXPLANATIONS = {
    "NaN": "a draw is NaN or masked",
    "infinite": "a draw is infinite",
    "constant": "every draw is the same",
    "too short": "the chains are too short or too few; check axis and chain_axis",
    "ties": "so many draws are equal that a tail or the spread shows nothing",
}
REASONS = np.array(["", *EXPLANATIONS, "rounding"])
"""The name of each reason, by the number that the core gives it."""
