"""How many threads a call takes when other tools have a say."""

import sys

import joblib
import pytest
from child import output
from threadpoolctl import threadpool_info, threadpool_limits

import drawband as db

UNSET = {"DRAWBAND_NUM_THREADS": "", "OMP_NUM_THREADS": ""}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses CPU affinity and /proc")

# The setting, and the helper threads that a large call really starts.
MEASURE = """
import os, time, numpy as np, drawband as db
def measure():
    before = len(os.listdir("/proc/self/task"))
    db.quantile(np.ones((2000, 500)), 0.5)
    print(db.get_num_threads(), len(os.listdir("/proc/self/task")) - before, flush=True)
def pin():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
"""


def starting_threads(**environment):
    return int(output("import drawband; print(drawband.get_num_threads())", **UNSET | environment))


@pytest.fixture(scope="module")
def cores():
    if (count := starting_threads()) < 2:
        pytest.skip("one core cannot show a limit")
    return count


@pytest.mark.parametrize("value", ["1", " 1 ", "1,4"])
def test_omp_num_threads_is_a_limit(value, cores):
    assert starting_threads(OMP_NUM_THREADS=value) == 1


@pytest.mark.parametrize("value", ["all", "0", "-3", "1.5", ",1", "9999", "9" * 30])
def test_an_omp_num_threads_that_limits_nothing_is_ignored(value, cores):
    assert starting_threads(OMP_NUM_THREADS=value) == cores


def test_our_own_variable_wins():
    assert starting_threads(OMP_NUM_THREADS="1", DRAWBAND_NUM_THREADS="5") == 5


def test_joblib_workers_share_the_cores(cores, monkeypatch):
    for name in UNSET:
        monkeypatch.delenv(name, raising=False)
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        assert joblib.Parallel(2)([joblib.delayed(db.get_num_threads)()] * 2) == [1, 1]


@pytest.mark.parametrize(
    "imports",
    [
        "import drawband, threadpoolctl",
        "import threadpoolctl; threadpoolctl.threadpool_info(); import drawband",
        "import drawband, importlib.util as u; u.find_spec('threadpoolctl'); import threadpoolctl",
    ],
)
def test_threadpoolctl_sees_drawband_in_any_order_of_imports(imports):
    code = f"""{imports}
import scipy.optimize  # It loads another library named _core.
print([it["num_threads"] for it in threadpoolctl.threadpool_info() if it["user_api"] == "drawband"])
"""
    assert output(code, DRAWBAND_NUM_THREADS="3").strip() == "[3]"


def test_a_missing_threadpoolctl_is_still_an_import_error():
    code = """import sys, drawband
sys.path.clear()
try:
    import threadpoolctl
except ModuleNotFoundError as error:
    print(error.name)
"""
    assert output(code).strip() == "threadpoolctl"


def test_threadpool_limits_sets_and_restores(threads):
    threads(999)
    for limit in ({"limits": 1}, {"limits": 3, "user_api": "drawband"}):
        with threadpool_limits(**limit):
            assert db.get_num_threads() == limit["limits"]
        assert db.get_num_threads() == 999
    with threadpool_limits(1, user_api="blas"):
        assert db.get_num_threads() == 999
    (ours,) = (it for it in threadpool_info() if it["user_api"] == "drawband")
    assert (ours["version"], ours["num_threads"]) == (db.__version__, 999)


@on_linux
def test_a_limit_starts_no_helper_thread(cores):
    code = MEASURE + "import threadpoolctl\nwith threadpoolctl.threadpool_limits(1): measure()\n"
    assert output(code + "measure()", **UNSET).splitlines() == ["1 0", f"{cores} {cores - 1}"]


@on_linux
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_child_follows_its_own_affinity(start, cores, tmp_path):
    script = tmp_path / "parent.py"
    script.write_text(f"""{MEASURE}
if __name__ == "__main__":
    import multiprocessing, threadpoolctl
    with threadpoolctl.threadpool_limits(1):
        pass
    measure()
    with multiprocessing.get_context("{start}").Pool(1, pin) as pool:
        pool.apply(measure)
""")
    code = f"import runpy; runpy.run_path({str(script)!r}, run_name='__main__')"
    assert output(code, **UNSET).splitlines() == [f"{cores} {cores - 1}", "1 0"]


@on_linux
def test_a_process_that_is_pinned_later_follows_within_a_second(cores):
    code = MEASURE + "db.get_num_threads(); pin(); time.sleep(1.1); measure()"
    assert output(code, **UNSET).strip() == "1 0"
