"""A Dask array as the core schedules work on it. This only moves tasks and their results."""

from __future__ import annotations

import functools
import math
import uuid
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._types import Array, Shape
from .containers import is_a
from .convert import MISSING_BOOLEANS, as_exact_floats, as_real, widened

Step = tuple[Sequence[int], Callable[[Array], Any]]


class Chunks:
    def __init__(self, array: Any, name: str) -> None:
        if any(math.isnan(size) for size in array.shape):
            array = array[...].compute_chunk_sizes()
        meta = array._meta
        if array.dtype == object or is_a(meta, "numpy.ma", "MaskedArray"):
            # Each chunk would otherwise choose its own type, by whether it has a missing value.
            dtype = {"f": array.dtype, "b": MISSING_BOOLEANS}.get(array.dtype.kind, np.dtype(float))
            meta = np.empty((0,) * array.ndim, dtype)
            array = array.map_blocks(functools.partial(_as_floats, dtype, name), meta=meta)
        self.array, self.name, self.shape, self.size = array, name, array.shape, array.size
        self.dtype = widened(as_real(meta, name), name).dtype
        self.axes: Shape = ()
        """The axes that a chunk of whole columns is not cut along."""

    @functools.cached_property
    def _whole_columns(self) -> Any:
        array = self.array
        if all(array.numblocks[axis] == 1 for axis in self.axes):
            return array
        limit = math.prod(map(max, array.chunks)) * array.dtype.itemsize
        wanted = {axis: -1 if axis in self.axes else "auto" for axis in range(array.ndim)}
        return array.rechunk(wanted, block_size_limit=limit)

    def sizes(self, whole_columns: bool) -> tuple[Shape, ...]:
        return tuple((self._whole_columns if whole_columns else self.array).chunks)

    def compute(
        self, whole_columns: bool, jobs: Sequence[tuple[Callable[[list[Any]], Any], Sequence[Step]]]
    ) -> list[Any]:
        """Each job calls its steps on their chunks, and then its own function on what they gave."""
        from dask.base import get_scheduler
        from dask.core import flatten

        array = self._whole_columns if whole_columns else self.array
        keys = {key[1:]: key for key in flatten(array.__dask_keys__())}
        used = [keys[tuple(chunk)] for _, steps in jobs for chunk, _ in steps]
        graph, token = dict(array.__dask_optimize__(array.__dask_graph__(), used)), uuid.uuid4().hex
        for job, (finish, steps) in enumerate(jobs):
            parts = [(f"partial-{token}", job, at) for at in range(len(steps))]
            for key, (chunk, step) in zip(parts, steps, strict=True):
                shape = tuple([sizes[at] for sizes, at in zip(array.chunks, chunk, strict=True)])
                graph[key] = (functools.partial(_checked, step, shape), keys[tuple(chunk)])
            graph[f"merge-{token}", job] = (finish, parts)
        wanted = [(f"merge-{token}", job) for job in range(len(jobs))]
        return list(get_scheduler(collections=[array])(graph, wanted))

    def run(
        self, whole_columns: bool, jobs: list[tuple[bytes, list[tuple[list[int], bytes]]]]
    ) -> list[bytes]:
        """The core's `Scheduler::run`."""

        def step(chunk: list[int], task: bytes) -> Step:
            return chunk, functools.partial(_partial, task, self.dtype, self.name)

        merges = [
            (functools.partial(_core.merge, task, self.dtype), [step(*it) for it in steps])
            for task, steps in jobs
        ]
        return self.compute(whole_columns, merges)


def _as_floats(dtype: np.dtype[Any], name: str, block: Array) -> Array:
    return as_exact_floats(block, name).astype(dtype, copy=False).view(dtype)


def _checked(step: Callable[[Array], Any], shape: Shape, block: Array) -> Any:
    if block.shape != shape:
        raise ValueError(f"a chunk has shape {block.shape}, but its Dask array says {shape}")
    return step(block)


def _partial(task: bytes, dtype: np.dtype[Any], name: str, block: Array) -> bytes:
    return _core.partial(
        task, widened(as_real(block, name), name).astype(dtype, casting="safe", copy=False)
    )
