"""Quantiles and deviations, as plain arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from .. import _core
from .._inputs.arguments import as_curve, as_probabilities, shaped
from .._inputs.bind import Chunked
from .._inputs.dimensions import Dims
from .._inputs.draws import FIRST_AXIS, Design, Draws
from .._inputs.roles import NewAxis, Parents, PerCell, PerDraw
from .._types import Array, Axis, Dependence, Dim, NanPolicy, QuantileMethod
from .declare import statistic
from .signatures import Arrays, Numbers

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@statistic(
    Numbers,
    roles={"q": NewAxis("quantile"), "weights": PerDraw()},
    chunked=Chunked.IN_CORE,
    in_units=True,
)
def quantile(
    draws: ArrayLike,
    q: ArrayLike,
    *,
    axis: Axis = 0,
    dim: Dim = None,
    method: QuantileMethod = "nearest_rank",
    nan_policy: NanPolicy | Literal["propagate"] = "raise",
    weights: ArrayLike | None = None,
) -> Any:
    """Compute quantiles of the draws, in linear time.

    Args:
        draws: The draws. Infinities are ordinary values.
        q: A probability between 0 and 1, or several. Their axes come first in the result.
        axis: The axis or axes that hold the draws. The others are kept.
        dim: For a DataArray, the names of those axes instead.
        method: The draw of rank ceil(n q), or any of NumPy's 13 methods. A method that picks a
            draw keeps its type; one that interpolates gives float64.
        nan_policy: Whether NaN and masked draws are an error, are left out, or give NaN.
        weights: An importance weight for each draw. Only the nearest rank takes them.

    >>> import drawband as db
    >>> db.quantile(range(1, 26), 0.28)
    7
    >>> db.quantile([[1, 10], [2, 20], [4, 40]], [0.25, 0.5], method="linear")
    array([[ 1.5, 15. ],
           [ 2. , 20. ]])
    """
    sample = Draws(draws, axis)
    probabilities, leading = as_probabilities(q, "q")
    found = _core.quantiles(sample, probabilities, method, sample.weights(weights), nan_policy)
    return shaped(sample.narrowed(found), leading + sample.shape)


@statistic(
    Numbers,
    roles={"q": NewAxis("quantile"), "groups": Parents()},
    chunked=Chunked.IN_CORE,
    in_units=True,
)
def quantile_se(
    draws: ArrayLike,
    q: ArrayLike,
    *,
    axis: Axis = FIRST_AXIS,
    dim: Dim = None,
    chain_axis: int | None = None,
    dependence: Dependence = "auto",
    groups: ArrayLike | None = None,
    nan_policy: NanPolicy = "raise",
) -> Any:
    """Compute the Monte Carlo standard error of quantiles.

    It is half the distance between the draws that bound a 68% interval for the quantile. For
    dependent draws it is widened for the uncertainty of their ESS, so 1.96 errors either side still
    make a 95% interval. ``dependence="geyer"`` gives R posterior's ``mcse_quantile``, which is NaN
    where no draw is over the quantile. The arguments are those of `quantile` and
    `target_probability`.

    >>> import drawband as db
    >>> db.quantile_se(range(1000), 0.5, dependence="independent")
    16.0
    """
    sample = Draws(draws, axis, "draws", chain_axis)
    probabilities, leading = as_probabilities(q, "q")
    design = Design(sample, dependence, None, nan_policy, groups)
    found = _core.quantile_se(sample, probabilities, design)
    return shaped(found, leading + sample.shape)


@statistic(
    Arrays,
    reduces=Dims.OTHERS,
    keeps=Dims.DRAWS,
    roles={"center": PerCell(), "scale": PerCell()},
    chunked=Chunked.IN_CORE,
    joint=True,
)
def max_deviation(
    curves: ArrayLike, center: ArrayLike, scale: ArrayLike, *, axis: Axis = 0, dim: Dim = None
) -> Array:
    """Compute each curve's largest value of ``abs(curve - center) / scale``.

    The maximum runs over every axis that does not hold draws. A time with scale 0 is left out
    if every draw equals the center there, and is an error otherwise. So are NaN and infinities.

    >>> import drawband as db
    >>> db.max_deviation([[0, 9, 6.5], [0, 10, 5]], center=[0, 10, 6], scale=[0, 1, 0.25])
    array([2., 4.])
    """
    draws = Draws(curves, axis, "curves")
    center, scale = as_curve(center, draws.shape, "center"), as_curve(scale, draws.shape, "scale")
    return _core.max_deviation(draws, center, scale).reshape(draws.draw_shape)
