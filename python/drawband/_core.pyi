from collections.abc import Sequence
from typing import Any, TypeAlias, final

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Axes: TypeAlias = Sequence[int]
_Numbers: TypeAlias = float | _Array
# Lower limits, upper limits, the boundary rule and the number of cells.
_Limits: TypeAlias = tuple[_Numbers | None, _Numbers | None, str, int]
# The dependence, the number of chains, the weights and the NaN policy.
_Design: TypeAlias = tuple[str, int, _Array | None, str]
# The levels, the side, the weights, the NaN policy and the times.
_BandArguments: TypeAlias = tuple[Sequence[float], str, _Array | None, str, _Array | None]
# Counts, estimates, and a cell that mixes poorly. One cell gives tuples, and more give arrays.
_Tables: TypeAlias = tuple[Any, Any, int | None]
# A level whose tail the draws cannot resolve, and what the draws are worth.
_Unresolved: TypeAlias = tuple[float, int] | None

VERSION: str

def num_threads() -> int: ...
def set_num_threads(threads: int) -> None: ...
def simd_level() -> str: ...
def simd_levels() -> list[str]: ...
def cap_simd_level(name: str) -> None: ...
def check_target(limits: _Limits) -> None: ...
def normal_probability(
    log: bool, location: _Numbers, sd: _Numbers, limits: _Limits
) -> _Numbers: ...
def mass_tree(masses: _Array) -> _Array: ...
def atom_probability(values: _Array, tree: _Array, limits: _Limits) -> _Numbers: ...
def curve_probability(
    values: _Array, axes: _Axes, limits: _Limits, times: int, design: _Design
) -> _Tables: ...
def plain_probability(
    values: object, lower: object, upper: object, closed: str
) -> _Tables | None: ...
def integrated_probability(
    values: _Array, axes: _Axes, sds: tuple[_Array, _Array | None], limits: _Limits, design: _Design
) -> _Tables: ...
def cumulative_response(
    values: _Array,
    axes: _Axes,
    thresholds: _Numbers,
    frequencies: _Array,
    above: bool,
    design: _Design,
) -> _Tables: ...

@final
class Counter:
    def __new__(cls, state: Any = None) -> Counter: ...
    @staticmethod
    def of(values: _Array, axes: _Axes, limits: _Limits, nan_policy: str) -> Counter: ...
    def update_plain(
        self, values: object, limits: tuple[object, object, str], nan_policy: str
    ) -> bool: ...
    def merge(self, other: Counter) -> None: ...
    def draws(self) -> int: ...
    def probabilities(self, dependence: str) -> _Tables: ...
    def state(self) -> Any: ...

def quantiles(
    values: _Array,
    axes: _Axes,
    q: Sequence[float],
    method: str,
    weights: _Array | None,
    nan_policy: str,
) -> _Array: ...
def quantile_se(values: _Array, axes: _Axes, q: Sequence[float], design: _Design) -> _Array: ...
def extremes(values: _Array, axes: _Axes, low: int, high: int) -> _Array: ...
def column_statistics(
    values: _Array, axes: _Axes, statistics: Sequence[str | float], nan_policy: str
) -> _Array: ...
def exposure(
    values: _Array,
    time_axis: int,
    window: tuple[_Array, float | None, float | None, str],
    measure: str,
    thresholds: tuple[_Numbers, int],
    nan_policy: str,
) -> _Array: ...
def max_deviation(values: _Array, axes: _Axes, center: _Array, scale: _Array) -> _Array: ...
def band_ranks(arguments: _BandArguments, n: int) -> tuple[list[int], _Unresolved]: ...
def pointwise_band(
    values: _Array, axes: _Axes, arguments: _BandArguments, center: str | _Array | None, method: str
) -> tuple[_Array, _Array, _Array | None, _Array | None, _Unresolved]: ...
def simultaneous_band(
    values: _Array,
    axes: _Axes,
    arguments: _BandArguments,
    center: str | _Array,
    scale: str | _Array,
    log: bool,
) -> tuple[list[_Array], int, _Unresolved]: ...
def ranked_band(
    values: _Array,
    axes: _Axes,
    arguments: _BandArguments,
    center: str | _Array,
    calibrated: bool,
    log: bool,
) -> tuple[_Array, _Array, _Array, int, _Unresolved]: ...
