"""What the summary and the diagnostics share: asking the core about chains."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._inputs.draws import Draws
from .._inputs.wanted import Wanted
from .._types import Array


def diagnose(
    sample: Draws,
    wanted: Sequence[Wanted],
    split: bool = True,
    superchains: Array | None = None,
) -> tuple[Array, Array]:
    """A row of the flattened variables for each diagnostic, and the `Reason` for any NaN."""
    chains = sample.chains or 1
    found = _core.diagnose(
        sample.values,
        sample.axes,
        wanted,
        lengths=np.full(chains, sample.chain_lengths or sample.rows // chains, np.uint64),
        split=split,
        superchains=superchains,
        convention="posterior",
    )
    return found["values"].reshape(len(wanted), -1), found["reason"]
