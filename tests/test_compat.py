"""drawband.compat against the installed NumPy, and against NumPy's own tests."""

import inspect
import re
import subprocess
import sys
import typing
import warnings
from pathlib import Path

import numpy as np
import pytest
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from drawband import compat
from drawband._types import QuantileMethod

METHODS = typing.get_args(QuantileMethod)[1:]
SHARES = strategies.PROBABILITIES
Q = (
    SHARES
    | st.sampled_from([0, 1, [0, 1], np.float32(0.3), np.float64(0.7), 1.5, np.nan, [[0.1], [0.9]]])
    | st.lists(SHARES, min_size=1, max_size=4)
)
new_numpy = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="compat gives the answers of NumPy 2.4"
)


def outcome(function, *args, **kwargs):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return function(*args, **kwargs), any("All-NaN" in str(it.message) for it in caught)
        except Exception as error:
            return type(error), None


@new_numpy
@settings(max_examples=settings().max_examples * 10)
@given(
    strategies.draws([*strategies.FLOATS, "i8", "u8", "i4", "u1", "?"], (np.nan,), (1, 2, 5, 40)),
    st.sampled_from(compat.__all__),
    Q,
    st.sampled_from(METHODS),
    st.sampled_from(["given", "given", None, 9]),
    st.booleans(),
)
def test_the_same_bits_types_shapes_and_errors(case, name, q, method, which, keepdims):
    x, axis = case
    options = {"axis": axis if which == "given" else which, "keepdims": keepdims}
    if "median" not in name:
        whole = 100 if "percentile" in name else 1
        options |= {"q": q * whole if np.isscalar(q) else np.multiply(q, whole), "method": method}
    assume(not (name.startswith("nan") and np.ndim(q) == 2 and np.size(options["axis"]) > 1))
    before = x.copy()
    expected, all_nan = outcome(getattr(np, name), x, **options)
    found, warned = outcome(getattr(compat, name), x, **options)
    assert_array_equal(x, before)
    assert warned == all_nan
    if all_nan is None:
        assert found is expected
        return
    assert (type(found), np.shape(found)) == (type(expected), np.shape(expected)) or np.isnan(
        found
    ).all()
    # NumPy's type for a NaN result depends on which slice has it.
    if not np.isnan(expected).any():
        assert found.dtype == expected.dtype.newbyteorder("=") or found.dtype == expected.dtype
    assert_array_equal(np.asarray(found).astype(expected.dtype), expected)
    out = np.empty_like(found)
    if outcome(getattr(compat, name), x, out=out, **options)[0] is out:
        assert_array_equal(out, found)


@pytest.mark.parametrize("name", compat.__all__)
def test_signatures_are_numpys(name):
    ours, theirs = (inspect.signature(getattr(it, name)).parameters for it in (compat, np))
    assert [(it.name, it.kind) for it in ours.values()] == [
        (it.name, it.kind) for it in theirs.values() if it.name != "interpolation"
    ]


def test_the_documented_differences():
    assert compat.quantile([1, 2, np.inf], 0.5) == 2
    assert compat.quantile(np.int8([-100, 100]), 0.5) == 0
    assert compat.median([1.5e308, 1.7e308]) == 1.6e308
    assert compat.nanquantile(np.ones((3, 4, 5)), [[0.1], [0.9]], (0, 1)).shape == (2, 1, 5)
    masked = np.ma.array([[1, 2, 3, 1000], [1, np.nan, 3, 1000]], mask=[[0, 0, 0, 1]] * 2)
    assert_array_equal(compat.median(masked, axis=1), [2, np.nan])
    assert_array_equal(compat.nanpercentile(masked, [50], axis=1), [[2, 2]])
    assert compat.quantile(masked[0].astype(int), 0.5) == 2


def test_weights_and_overwriting(rng):
    x, weights = rng.normal(size=(30, 4)), rng.random(30)
    options = {"axis": 0, "method": "inverted_cdf", "weights": weights}
    assert_array_equal(compat.quantile(x, 0.3, **options), np.quantile(x, 0.3, **options))
    assert compat.median(x.copy(), overwrite_input=True) == np.median(x)


def test_numpys_own_tests_pass(tmp_path):
    """Each installed test module is read with its calls pointed at drawband, and run from there."""
    folder, names = Path(np.__file__).parent / "lib" / "tests", compat.__all__
    for module in ("test_function_base", "test_nanfunctions"):
        source = (folder / f"{module}.py").read_text(encoding="utf-8")
        source = re.sub(rf"\bnp\.({'|'.join(names)})\b", r"compat.\1", source)
        (tmp_path / f"{module}.py").write_text(f"from drawband import compat\n{source}", "utf-8")
    # all_masked expects NumPy's warning that it ignores the mask.
    wanted = "(Quantile or Percentile or Median) and not signature and not all_masked"
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-k", wanted]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout[-6000:]
    assert int(finished.stdout.rpartition(" passed")[0].split()[-1]) > 900


@new_numpy
@given(
    st.integers(0, 2**32),
    st.sampled_from(["whole", "equal", "spread", "tiny"]),
    st.sampled_from(["quantile", "nanquantile"]),
    st.sampled_from([0.0, 0.25, 0.3, (1 - 0.95) / 2, 1.0, [0.1, 0.5]]),
)
def test_weights_give_numpys_answer(seed, kind, name, q):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(40, 3)).round(rng.integers(3))
    x[3, 1] = rng.choice([np.nan, np.inf, 0])
    weights = {
        "whole": rng.integers(4, size=40),
        "equal": np.full(40, 0.1),
        "spread": rng.lognormal(size=40),
        "tiny": rng.lognormal(0, 40, size=40),
    }[kind]
    forms = [(x[:, 0].astype("f4"), None), (x[:, 1], 0), (x, 0), (x.T, -1)]
    # NumPy's nanquantile fails on weights that several columns share.
    for a, axis in forms[: 2 if name == "nanquantile" else None]:
        options = {"axis": axis, "weights": weights, "method": "inverted_cdf"}
        found, expected = (getattr(it, name)(a, q, **options) for it in (compat, np))
        np.testing.assert_array_equal(found, expected, strict=True)
