"""The visual predictive check."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import _core
from .._inputs.arguments import as_probabilities, require_label
from .._results.vpc import PredictiveCheck
from .._tables.study import of_arrays, of_tables
from .._tables.table import DrawTable, as_bins, listed
from .._types import QuantileMethod
from .declare import announced

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def vpc(
    observed: ArrayLike | DrawTable,
    simulated: ArrayLike | DrawTable,
    *,
    time: ArrayLike | None = None,
    bins: Literal["auto"] | int | ArrayLike = "auto",
    by: Any = None,
    percentiles: ArrayLike = (0.05, 0.5, 0.95),
    level: float = 0.95,
    prediction: ArrayLike | str | None = None,
    log: bool = False,
    lloq: ArrayLike | str | None = None,
    uloq: ArrayLike | str | None = None,
    method: QuantileMethod = "linear",
    label: str | None = None,
) -> PredictiveCheck:
    """Compare a study's observations with replicates of it that a model simulated.

    In each bin of time it takes percentiles of the observations and of each replicate, and bands
    those of the replicates. A correct model leaves some of those bands by chance, so it also gives
    one p-value and one envelope for the whole picture.

    Args:
        observed: The N observations, or a `DrawTable` of them with `time`.
        simulated: Replicates x N, with residual error, or a `DrawTable` with `draw` and `time`.
        time: The time of each observation. Tables have their own.
        bins: Their edges; or a number, for bins of about equal counts in each stratum; or "auto",
            which takes the protocol's times if each has ten observations, and otherwise cuts
            where the times have gaps. A bin includes its left edge, and the last its right too.
        by: The stratum of each observation, or a dict or table of such columns. For tables, the
            names of columns beyond their own `by`.
        percentiles: The percentiles, as probabilities.
        level: The share of the replicates that the bands and the envelope hold.
        prediction: The population prediction of each observation, or the name of that column, for
            prediction correction: each value is multiplied by its bin's median prediction over
            its own.
        log: Whether the values and predictions are logarithms, so that the correction adds.
        lloq: The lower limit of quantification: a number, one for each observation, or the name
            of a column. An observation under it is censored, and may be any value under it.
        uloq: The upper limit, likewise.
        method: The definition of a quantile, for the percentiles and for their bands.
        label: What the values are, for titles. A table's is the name of its column.

    >>> import numpy as np, drawband as db
    >>> time = np.tile([1.0, 4.0, 12.0], 40)
    >>> studies = np.random.default_rng(1).lognormal(2 - time / 6, 0.3, (1000, 120))
    >>> db.vpc(studies[0], studies[1:], time=time).p_value > 0.05
    True
    >>> db.vpc(1.5 * studies[0], studies[1:], time=time).p_value < 0.05
    True
    """
    require_label(label)
    extras, is_automatic = (
        {"prediction": prediction, "lloq": lloq, "uloq": uloq},
        isinstance(bins, str) and bins == "auto",
    )
    binning = None if is_automatic else as_bins(bins)
    if isinstance(observed, DrawTable) and isinstance(simulated, DrawTable):
        if time is not None and not (
            isinstance(time, str) and observed._keys.dim_of(time) == "time"
        ):
            raise TypeError("the tables have their own times, so leave out time")
        study = of_tables(observed, simulated, listed(by), extras)
        label = str(observed._name) if label is None else label
        if is_automatic:
            binning = simulated._bins if observed._bins is None else observed._bins
    elif isinstance(observed, DrawTable) or isinstance(simulated, DrawTable):
        raise TypeError("observed and simulated must both be DrawTables, or both be arrays")
    else:
        study = of_arrays(observed, simulated, time, by, extras)
    (wanted, shape), (levels, several) = (
        as_probabilities(percentiles, "percentiles"),
        as_probabilities(level, "level"),
    )
    if several or shape[1:]:
        raise ValueError("level must be one number, and percentiles a flat sequence")
    if not all(0 <= it <= 1 for it in wanted):
        raise ValueError(f"percentiles must be between 0 and 1, not {wanted}; for 95% pass 0.95")
    study, labels = study.stratified()
    fields = _core.predictive_check(study, binning, wanted, levels[0], bool(log), method)
    last_edge = binning[-1] if isinstance(binning, np.ndarray) else None
    check: PredictiveCheck = announced(
        PredictiveCheck._from_core(fields, study, labels, wanted, levels[0], last_edge, label)
    )
    return check
