"""Sizes past 32 bits, past the stated limits and past the memory."""

import sys

import numpy as np
import pytest
from calls import CALLS
from child import output

import drawband as db


def test_more_draws_than_32_bits_can_count():
    rows = 2**20 + 1
    draws = np.broadcast_to(np.arange(4096, dtype=np.float32), (rows, 4096))
    found = db.target_probability(draws, 1, axis=(0, 1), dependence="independent")
    assert (found.n, found.below, found.within) == (4096 * rows, rows, 4095 * rows)
    counter = db.TargetCounter(0, axis=(0, 1), dependence="independent").update(draws)
    twice = db.TargetCounter(0, dependence="independent").merge(counter).merge(counter)
    assert twice.result().within == 2 * 4096 * rows


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("dtype", [float, np.int8])
def test_a_view_of_a_trillion_values_is_refused(name, dtype):
    with pytest.raises(ValueError, match=r"limit of 2\^38 values"):
        CALLS[name](np.broadcast_to(np.ones(1, dtype), (10**6, 10**6)))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
@pytest.mark.parametrize("shape", [(300_000, 2), (3, 200_000), (800, 800)])
def test_running_out_of_memory_at_any_point_is_an_exception(shape):
    code = f"""
import resource, warnings, numpy as np
from calls import CALLS
warnings.simplefilter("ignore")
x = np.exp(np.random.default_rng(0).normal(0, 0.01, {shape}).cumsum(axis=0) / 9 + 3)
refused, (_, hard) = set(), resource.getrlimit(resource.RLIMIT_AS)
for name, call in CALLS.items():
    if "conformal" in name and len(x) < 20:
        continue  # It refuses so few draws.
    call(x)
    room = 1 << 20
    while True:
        with open("/proc/self/statm") as file:
            used = int(file.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + room, hard))
        try:
            call(x)
            break
        except MemoryError:
            refused.add(name)
            room += room // 2
        finally:
            resource.setrlimit(resource.RLIMIT_AS, (hard, hard))
print(len(refused))
"""
    # With these, glibc gives freed memory back and holds none in reserve for other threads.
    assert int(output(code, MALLOC_MMAP_THRESHOLD_="65536", MALLOC_ARENA_MAX="1")) > 0
