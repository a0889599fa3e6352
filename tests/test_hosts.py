"""Life inside someone else's process: threads, children, signals and long runs."""

import contextlib
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from calls import CALLS, CURVES, answer, plain
from child import output, run
from numpy.testing import assert_equal

import drawband as db

needs_timers = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_the_pool_survives_fork():
    code = """
import os, signal, numpy as np, drawband as db
x = np.random.default_rng(0).normal(size=(20_000, 100))
def answers():
    return db.pointwise_band(x), db.simultaneous_band(x), db.target_probability(x, 0)
first = answers()
for generation in range(2):
    if child := os.fork():
        raise SystemExit(os.waitpid(child, 0)[1] != 0 or answers() != first)
    signal.alarm(60)
    assert answers() == first
print("same")
"""
    finished = run(code, DRAWBAND_NUM_THREADS="3")
    assert (finished.returncode, finished.stdout) == (0, "same\n")


def test_other_threads_run_during_a_large_call():
    draws, seen, go = np.broadcast_to(np.arange(4096.0), (50_000, 4096)), [], threading.Event()
    other = threading.Thread(target=lambda: seen.append(go.wait()))
    other.start()
    before = sys.getswitchinterval()
    # With no forced switches, the other thread runs only if the call lets go of the GIL.
    sys.setswitchinterval(1000)
    try:
        go.set()
        db.target_probability(draws, 1, 2, axis=(0, 1), dependence="independent")
        assert seen == [True]
    finally:
        sys.setswitchinterval(before)
        other.join()


def test_spawned_processes_send_back_counters_and_bands(rng):
    x = rng.normal(size=(4, 3000, 50))
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        bands = pool.map(db.pointwise_band, x)
        counters = pool.starmap(db.TargetCounter.update, [(db.TargetCounter(0), it) for it in x])
    assert bands == [db.pointwise_band(part) for part in x]
    for counter in counters[1:]:
        counters[0].merge(counter)
    assert_equal(counters[0].result().within, (x >= 0).sum(axis=(0, 1)))


@pytest.mark.filterwarnings("ignore::drawband.MixingWarning", "ignore::drawband.FewDrawsWarning")
def test_many_threads_get_the_answers_that_one_does(rng):
    x = rng.lognormal(3, 1, size=(3000, 60))
    expected = {name: answer(name, x) for name in CALLS}
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda name: CALLS[name](x), names := [*CALLS] * 3)
        for name, result in zip(names, found, strict=True):
            assert_equal(plain(result), expected[name])


def test_threads_that_share_accumulators_lose_no_draw(rng):
    x = rng.normal(size=1_000_000)
    chunks = np.split(x, np.sort(np.r_[rng.integers(0, 200_000, 600), 400_000, 700_000]))
    counter, accumulator = db.TargetCounter(0, 1), db.BandAccumulator(0.95, len(x))

    def add(i):
        if i % 3:
            counter.merge(db.TargetCounter(0, 1).update(chunks[i]))
        else:
            counter.update(chunks[i])
        accumulator.update(chunks[i])
        pickle.loads(pickle.dumps(counter))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(len(chunks))))
    assert (counter.result().n, counter.result().within) == (len(x), np.sum((x >= 0) & (x <= 1)))
    assert accumulator.result() == db.pointwise_band(x)


def test_a_thread_that_writes_to_the_draws_cannot_crash_a_call():
    code = """
import sys, threading, numpy as np
from calls import CALLS, answer
sys.setswitchinterval(1e-4)
rng, finished = np.random.default_rng(0), 0
for shape in [(30_000, 3), (900, 130), (40, 3000)]:
    clean = rng.lognormal(3, 1, shape)
    x, stop = clean.copy(), threading.Event()
    others = [clean[::-1] * 9, np.ones(shape), -clean, clean * np.nan]
    others += [np.where(clean > 400, odd, clean) for odd in (np.nan, np.inf)]
    def scribble():
        while not stop.is_set():
            for other in others:
                np.copyto(x, other), np.copyto(x, clean)
    (writer := threading.Thread(target=scribble, daemon=True)).start()
    for name in [*CALLS] * ROUNDS:
        try:
            answer(name, x)
            finished += 1
        except ValueError:
            pass
    stop.set(), writer.join()
print(finished)
"""
    assert int(output(code.replace("ROUNDS", os.environ.get("DRAWBAND_TEST_ROUNDS", "20")))) > 0


class Interrupt(Exception):
    pass


@pytest.fixture
def interrupt_soon():
    def handler(*_):
        raise Interrupt

    before = signal.signal(signal.SIGALRM, handler)
    yield lambda: signal.setitimer(signal.ITIMER_REAL, 0.05)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


@needs_timers
@pytest.mark.parametrize("count", [1, 3])
def test_a_signal_stops_an_update_and_leaves_it_undone(interrupt_soon, threads, count):
    threads(count)
    rows = 2**36
    counter, accumulator = db.TargetCounter(5), db.BandAccumulator(1, rows + len(CURVES))
    for held in (counter, accumulator):
        before = pickle.dumps(held.update(CURVES))
        interrupt_soon()
        # A handler that had to wait for the end of the call would find the draws already added.
        with pytest.raises(Interrupt):
            held.update(np.broadcast_to(CURVES[0], (rows, 4)))
        assert pickle.dumps(held) == before


@pytest.mark.parametrize("name", CALLS)
def test_calls_keep_no_python_object(name):
    def call_often():
        for _ in range(60):
            answer(name, CURVES)
            # Most calls refuse these, but the diagnostics give NaN.
            with contextlib.suppress(ValueError):
                answer(name, CURVES * np.nan)
        gc.collect()
        return sys.getallocatedblocks(), sys.getrefcount(CURVES)

    blocks, references = np.diff([call_often() for _ in range(5)], axis=0).T
    assert not references.any()
    # Caches grow now and then, but a leak shows in every round.
    assert blocks.min() < 30
