"""Settings and imports."""

from child import run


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
    optional = "matplotlib scipy numpy.ma xarray dask narwhals tqdm threadpoolctl"
    assert not set(optional.split()) & set(loaded)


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
