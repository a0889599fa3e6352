"""What type checkers are told of a statistic: the type of its result follows that of the data."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Generic, ParamSpec, Protocol, TypeAlias, TypeVar, overload

from .._results.band import Band
from .._results.check import BandCheck
from .._results.probability import ProbabilityEstimate, TargetProbability
from .._results.summary import Summaries, Summary
from .._results.weights import SmoothedWeights
from .._tables.table import DrawTable
from .._types import Array, DataArray, Dataset

_P = ParamSpec("_P")
_One = TypeVar("_One", covariant=True)
_Plain = TypeVar("_Plain", covariant=True)
_Named = TypeVar("_Named", covariant=True)
_Many = TypeVar("_Many", covariant=True)


class Gives(Generic[_One, _Plain, _Named, _Many]):
    """The result for a flat list with only numbers beside it, for any other array, for a
    DataArray, and for a Dataset.
    """


# This describes xarray's class without naming it, since it may not be installed.
class AnyDataArray(Protocol):
    def get_axis_num(self, dim: Any, /) -> Any: ...


class Statistic(Protocol[_P, _One, _Plain, _Named, _Many]):
    __name__: str

    @overload
    def __call__(
        self, data: Sequence[float], /, *args: float | None, **kwargs: float | None
    ) -> _One: ...
    @overload
    def __call__(
        self, data: Mapping[Any, Any], /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _Many: ...
    @overload
    def __call__(self, data: AnyDataArray, /, *args: _P.args, **kwargs: _P.kwargs) -> _Named: ...
    @overload
    def __call__(
        self: Statistic[_P, object, Array, object, object],
        data: DrawTable,
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> DrawTable: ...
    @overload
    def __call__(self, data: object, /, *args: _P.args, **kwargs: _P.kwargs) -> _Plain: ...
    @overload
    def __call__(
        self, *, draws: object = ..., curves: object = ..., **kwargs: object
    ) -> _Plain: ...


Numbers: TypeAlias = Gives[float, "float | Array", DataArray, Dataset]
Arrays: TypeAlias = Gives[Array, Array, DataArray, Dataset]
Exposures: TypeAlias = Gives[float, Array, DataArray, Dataset]
Bands: TypeAlias = Gives[Band[float], Band[Array], Band[DataArray], dict[Hashable, Band[DataArray]]]
Checks: TypeAlias = Gives[BandCheck, BandCheck, BandCheck, dict[Hashable, BandCheck]]
Counts: TypeAlias = Gives[
    TargetProbability[float],
    TargetProbability["float | Array"],
    TargetProbability[DataArray],
    dict[Hashable, TargetProbability[DataArray]],
]
Averages: TypeAlias = Gives[
    ProbabilityEstimate[float],
    ProbabilityEstimate["float | Array"],
    ProbabilityEstimate[DataArray],
    dict[Hashable, ProbabilityEstimate[DataArray]],
]
Tables: TypeAlias = Gives[Summary[float], Summary["float | Array"], Summary[DataArray], Summaries]
Weights: TypeAlias = Gives[
    SmoothedWeights[float],
    SmoothedWeights["float | Array"],
    SmoothedWeights[DataArray],
    dict[Hashable, SmoothedWeights[DataArray]],
]
