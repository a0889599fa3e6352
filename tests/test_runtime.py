"""Threads, fork, settings and imports."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

import drawband as db


def run(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )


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
        db.target_probability(draws, 1, 2, axis=(0, 1))
        assert seen == [True]
    finally:
        sys.setswitchinterval(before)
        other.join()


def test_the_environment_sets_threads_and_caps_the_vector_level():
    code = "import drawband; drawband.show_config()"
    shown = run(code, DRAWBAND_NUM_THREADS="7", DRAWBAND_SIMD="sse2").stdout
    assert "threads: 7" in shown
    assert "vector level: baseline" in shown or "vector level: neon" in shown
    assert "DRAWBAND_SIMD must be one of" in run(code, DRAWBAND_SIMD="fast").stderr
    assert "DRAWBAND_NUM_THREADS='many'" in run(code, DRAWBAND_NUM_THREADS="many").stderr


def test_importing_loads_no_optional_package():
    loaded = run("import drawband, sys; print(*sys.modules)").stdout.split()
    assert "drawband" in loaded
    assert not {"matplotlib", "scipy", "numpy.ma", "xarray", "dask", "narwhals", "tqdm"} & set(
        loaded
    )


def test_a_missing_extra_says_how_to_install_it():
    hide = (
        "import sys; sys.modules.update(dict.fromkeys(['narwhals', 'arviz_stats', 'matplotlib']))"
    )
    for package, use in {
        "narwhals": "db.from_long(None, draw='a', time='b', value='c')",
        "arviz-stats": "db.arviz",
        "matplotlib": "db.pointwise_band([[1, 2]], 1).plot()",
    }.items():
        message = run(f"{hide}; import drawband as db; {use}").stderr.splitlines()[-1]
        assert "pip install" in message
        assert package in message
