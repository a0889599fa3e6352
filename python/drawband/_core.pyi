from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Numbers: TypeAlias = float | _Array
# Lower limits, upper limits, the boundary rule and the number of cells.
_Limits: TypeAlias = tuple[_Numbers | None, _Numbers | None, str, int]

VERSION: str

def num_threads() -> int: ...
def set_num_threads(threads: int) -> None: ...
def simd_level() -> str: ...
def simd_levels() -> list[str]: ...
def cap_simd_level(name: str) -> None: ...
def check_target(limits: _Limits) -> None: ...
def count(
    values: _Array, axes: Sequence[int], limits: _Limits, nan_policy: str
) -> tuple[int, int, int, int] | _Array: ...
def curves_within(
    values: _Array, axes: Sequence[int], limits: _Limits, nan_policy: str
) -> tuple[int, int]: ...
def normal_probability(
    log: bool, location: _Numbers, sd: _Numbers, limits: _Limits
) -> _Numbers: ...
def mass_tree(masses: _Array) -> _Array: ...
def atom_probability(values: _Array, tree: _Array, limits: _Limits) -> _Numbers: ...
def quantiles(
    values: _Array, axes: Sequence[int], q: Sequence[float], method: str, nan_policy: str
) -> _Array: ...
def max_deviation(values: _Array, axes: Sequence[int], center: _Array, scale: _Array) -> _Array: ...
def pointwise_band(
    values: _Array,
    axes: Sequence[int],
    levels: Sequence[float],
    times: _Array | None,
    nan_policy: str,
    center: str | _Array | None,
    method: str,
) -> tuple[_Array, _Array, _Array | None, _Array | None, float | None]: ...
def simultaneous_band(
    values: _Array,
    axes: Sequence[int],
    levels: Sequence[float],
    times: _Array | None,
    nan_policy: str,
    center: str | _Array,
    scale: str | _Array,
) -> tuple[list[_Array], float | None]: ...
