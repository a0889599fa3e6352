from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray

_Result = TypeVar("_Result")
_Array: TypeAlias = NDArray[Any]
_Shape: TypeAlias = Sequence[int]
_Numbers: TypeAlias = float | _Array
# The fields of a result, by name.
_Fields: TypeAlias = dict[str, Any]

class _Draws(Protocol):
    values: Any
    axes: tuple[int, ...]

class _Limits(Protocol):
    lower: Any
    upper: Any
    closed: Any

class _Design(Protocol):
    dependence: Any
    chains: int
    chain_lengths: list[int] | None
    weights: _Array | None
    groups: _Array | None
    nan_policy: Any

class _BandRequest(Protocol):
    levels: list[float]
    has_level_axis: bool
    side: Any
    weights: _Array | None
    nan_policy: str
    times: _Array | None
    cluster_size: int

class DrawsError(ValueError):
    problem: str
    index: list[int]
    advice: str
    count: int
    """How many values are of the `kind` that is wrong, or 0 if it is a whole column that is."""
    kind: str

MAX_THREADS: int
VERSION: str
MAX_VALUES: int

def num_threads() -> int: ...
def follow_cores(limit: int) -> None: ...
def set_num_threads(threads: int) -> None: ...
def simd_level() -> str: ...
def simd_levels() -> list[str]: ...
def cap_simd_level(name: str) -> None: ...
def describe_values(count: int, kind: str) -> str: ...
def partial(task: bytes, chunk: _Array) -> bytes: ...
def merge(task: bytes, dtype: np.dtype[Any], parts: list[bytes]) -> bytes: ...
def alone(task: Callable[[], _Result]) -> _Result: ...
def check_target(limits: _Limits, cells: int) -> None: ...
def normal_probability(
    log: bool, location: _Numbers, sd: _Numbers, limits: _Limits, cells: int
) -> _Numbers: ...

@final
class Masses:
    def __new__(cls, masses: _Array) -> Masses: ...
    def probability(self, values: _Array, limits: _Limits, cells: int) -> _Numbers: ...

def curve_probability(
    draws: _Draws, limits: _Limits, shape: _Shape, times: int, design: _Design
) -> _Fields: ...
def share_within(draws: _Draws, limits: _Limits, columns: _Array, nan_policy: str) -> float: ...
def plain_probability(
    values: object, lower: object, upper: object, closed: str
) -> _Fields | None: ...
def integrated_probability(
    predictions: _Draws,
    sd: _Array,
    proportional_sd: _Array | None,
    limits: _Limits,
    shape: _Shape,
    design: _Design,
) -> _Fields: ...
def cumulative_response(
    exposures: _Draws, thresholds: _Numbers, frequencies: _Array, above: bool, design: _Design
) -> _Fields: ...
def cumulative_response_along(
    exposures: _Draws, limits: _Limits, axis: int, frequencies: _Array, design: _Design
) -> _Fields: ...
def joint_probability(
    criteria: Sequence[object], shape: _Shape, design: _Design
) -> tuple[_Fields, list[_Fields]]: ...
def compare_probabilities(
    draws: _Draws,
    limits: _Limits,
    shape: _Shape,
    axis: int,
    reference: int | None,
    level: float,
    design: _Design,
) -> tuple[_Fields, _Fields]: ...
def difference_interval(
    difference: _Numbers, se: _Numbers, trials: _Numbers, df: _Numbers, shape: _Shape, level: float
) -> tuple[Any, Any]: ...
def interval(
    estimate: _Numbers, trials: _Numbers, df: _Numbers, shape: _Shape, level: float
) -> tuple[Any, Any]: ...

@final
class Counter:
    def __new__(cls, state: tuple[list[int], _Array, _Array, _Array] | None = None) -> Counter: ...
    def update(self, draws: _Draws, limits: _Limits, cells: int, nan_policy: str) -> None: ...
    def update_plain(
        self, values: object, lower: object, upper: object, closed: str, nan_policy: str
    ) -> bool: ...
    def merge(self, other: Counter) -> None: ...
    def draws(self) -> int: ...
    def shape(self) -> list[int]: ...
    def probabilities(self, dependence: str, shape: _Shape) -> _Fields: ...
    def state(self) -> tuple[list[int], _Array, _Array, _Array]: ...

def quantiles(
    draws: _Draws, q: Sequence[float], method: str, weights: _Array | None, nan_policy: str
) -> _Array: ...
def quantile_se(draws: _Draws, q: Sequence[float], design: _Design) -> _Array: ...
def column_statistics(
    draws: _Draws, statistics: Sequence[str | float], method: str, nan_policy: str
) -> _Array: ...
def exposure(curves: _Array, times: _Array, request: object) -> _Array: ...
def values_at(
    curves: _Array, times: _Array, wanted: _Array, method: str, nan_policy: str
) -> _Array: ...
def plain_exposure(
    measure: str, curves: object, times: object, threshold: object, options: dict[str, Any]
) -> _Numbers | None: ...
def plain_values_at(
    curves: object, times: object, time: object, options: dict[str, Any]
) -> _Numbers | None: ...
def predictive_check(
    arrays: object,
    bins: int | _Array | None,
    percentiles: Sequence[float],
    level: float,
    log: bool,
    method: str,
) -> _Fields: ...

class _Key(Protocol):
    @property
    def name(self) -> object: ...
    @property
    def chunks(self) -> list[_Array]: ...
    @property
    def ranks(self) -> _Array | None: ...

class RowError(ValueError): ...

@final
class Nested:
    len: int
    stride: int
    order: _Array | None

@final
class Summaries:
    lens: _Array
    times: _Array
    values: _Array

def encode_text(chunks: list[list[_Array]], natural: bool) -> tuple[_Array, list[str]]: ...
def text_order(texts: list[str], natural: bool) -> _Array: ...
def nesting(columns: Sequence[_Key]) -> list[Nested] | None: ...
def repeats_every(chunks: list[_Array], period: int) -> bool: ...
def scatter(
    columns: Sequence[_Key], values: list[_Array]
) -> tuple[_Array, list[_Array]] | None: ...
def distinct_times(times: list[_Array]) -> tuple[_Array, _Array]: ...

@final
class Bins:
    def __new__(cls, times: list[_Array], bins: int | _Array | None) -> Bins: ...
    def edges(self) -> _Array: ...
    def medians(self) -> _Array: ...
    def of(self, times: _Array) -> _Array: ...

@final
class Lines:
    def __new__(cls, outer: Sequence[_Key], inner: _Key | None, is_time: bool) -> Lines: ...
    def __len__(self) -> int: ...
    def is_in_place(self) -> bool: ...
    def is_in_runs(self) -> bool: ...
    def lens(self) -> _Array: ...
    def depths(self) -> _Array: ...
    def first_rows(self) -> _Array: ...
    def rows_of(self, lines: _Array) -> _Array: ...
    def gather(self, chunks: list[_Array]) -> _Array: ...
    def differences(self, times: list[_Array]) -> tuple[_Array, bool]: ...
    def first_repeat(self, inner: _Key) -> int | None: ...
    def exposure(self, times: list[_Array], values: list[_Array], request: object) -> _Array: ...
    def values_at(
        self,
        times: list[_Array],
        values: list[_Array],
        wanted: _Array,
        method: str,
        nan_policy: str,
    ) -> _Array: ...
    def population(
        self,
        depth: int,
        times: list[_Array] | None,
        bins: Bins | None,
        values: list[_Array],
        statistics: Sequence[str | float],
        method: str,
        nan_policy: str,
    ) -> Summaries: ...

def max_deviation(draws: _Draws, center: _Array, scale: _Array) -> _Array: ...
def pointwise_band(
    draws: _Draws, request: _BandRequest, center: str | _Array | None, method: str
) -> _Fields: ...
def simultaneous_band(
    draws: _Draws,
    request: _BandRequest,
    center: str | _Array,
    scale: str | _Array,
    log: bool,
    bounds: tuple[float, float] | None,
    conformal: bool,
) -> _Fields: ...
def ranked_band(
    draws: _Draws,
    request: _BandRequest,
    center: str | _Array,
    method: str,
    log: bool,
    bounds: tuple[float, float] | None,
) -> _Fields: ...
def bootstrap_band(
    subjects: _Draws,
    request: _BandRequest,
    simultaneous: bool,
    log: bool | None,
    resamples: int,
    seed: int,
) -> _Fields: ...
def plain_band(curves: object, level: object, simultaneous: bool) -> _Fields | None: ...
def tail_rows(request: _BandRequest, n: int) -> int: ...
def keep_tails(draws: _Draws, request: _BandRequest, n: int) -> _Array: ...
def band_of_tails(draws: _Draws, request: _BandRequest, n: int) -> _Fields: ...
def check_band(
    curves: _Draws, level: float, times: _Array, subjects: _Draws | None, summary: str | float
) -> _Fields: ...
def numpy_weighted_quantiles(
    values: _Array, axes: _Shape, q: Sequence[float], weights: _Array, margin: float, omit: bool
) -> _Array | None: ...
def numpy_quantiles(
    values: _Array, axes: _Shape, q: Sequence[float], method: str | None, omit: bool, scalar: bool
) -> tuple[_Array, int]: ...
def diagnose(
    values: _Array,
    axes: _Shape,
    wanted: Sequence[object],
    *,
    lengths: _Array,
    split: bool,
    superchains: _Array | None,
    convention: str,
) -> dict[str, _Array]: ...
def ranks(values: _Array, axes: _Shape) -> dict[str, _Array]: ...
def smooth_log_weights(
    values: _Array, axes: _Shape, relative_ess: _Array, convention: str
) -> dict[str, _Array]: ...
