"""Odd input gives the usual answer or names its fault, through every function."""

import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from calls import CALLS, CURVES, ON_DRAWS, answer, plain
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from strategies import autoregressive, layouts

import drawband as db

every_call = pytest.mark.parametrize("name", CALLS)
# These give NaN and a reason to a variable that has a NaN.
DIAGNOSTICS = ("summary", "rhat", "rhat_nested", "ess", "mcse", "psis")


def calls_but(*statistics):
    return [name for name in CALLS if name.split()[0] not in statistics]


def figures(found):
    return [found.estimate, found.se, found.ess, found.rhat, found.trials, found.dependent]


def with_nan():
    curves = CURVES.copy()
    curves[7:10, 2] = np.nan
    return curves


BAD = [
    (np.empty((0, 4)), ValueError, "empty|has 0 so far"),
    (np.empty((50, 0)), ValueError, "empty|shape|has 0 so far"),
    (3.0, ValueError, "not one number"),
    (np.array(3.0), ValueError, "not one number"),
    (None, ValueError, "not one number"),
    (CURVES + 0j, TypeError, "complex"),
    (CURVES.astype(str), TypeError, "text"),
    (CURVES.astype(bytes), TypeError, "text"),
    ([["1", "2"]], TypeError, "text"),
    (np.array([[1, "2"]], object), TypeError, "not str"),
    (CURVES.astype(int).astype("M8[D]"), TypeError, "datetime64"),
    (CURVES.astype(int).astype("m8[s]"), TypeError, "timedelta64"),
    (np.zeros((50, 4), "f8,f8"), TypeError, "values of type"),
    ({"a": 1}, TypeError, "not dict"),
    ([[2**64 + 1, 1]], TypeError, "exactly"),
    ([[10**400, 1]], TypeError, "exactly"),
    ([[2**53 + 1, 0.5]], TypeError, "exactly"),
    ([[2**63 + 1, -1]], TypeError, "exactly"),
    (with_nan(), ValueError, r"[13] values? .* NaN .* index \(7, 2\)"),
    (np.ma.masked_invalid(with_nan()), ValueError, r"masked, .*at index \(7, 2\)"),
]
BAD_AXES = [
    (2, ValueError, "out of bounds"),
    ((0, -2), ValueError, "twice"),
    (0.0, TypeError, "axis must be"),
    (False, TypeError, "axis must be"),
    (None, TypeError, "axis must be"),
    ((), TypeError, "axis must be"),
    (np.zeros(2, int), TypeError, "axis must be"),
]


@every_call
def test_bad_draws_are_refused_with_the_reason(name):
    for draws, error, message in BAD if name in calls_but(*DIAGNOSTICS) else BAD[:-2]:
        with pytest.raises(error, match=message):
            answer(name, draws)


@pytest.mark.parametrize("name", calls_but("population_curves"))
def test_ragged_draws_are_refused(name):
    with pytest.raises(ValueError, match="rectangular"):
        answer(name, [[1, 2], [3]])


@pytest.mark.parametrize("name", ON_DRAWS)
def test_bad_axes_are_refused(name):
    for axis, error, message in BAD_AXES:
        with pytest.raises(error, match=message):
            answer(name, CURVES, axis=axis)


@pytest.mark.parametrize("name", [name for name in ON_DRAWS if name in calls_but(*DIAGNOSTICS)])
def test_every_nan_is_counted(name):
    with pytest.raises(ValueError, match=r"3 values are NaN .* index \(7, 2\)"):
        answer(name, with_nan())


@pytest.fixture
def forms(tmp_path):
    np.save(tmp_path / "curves.npy", CURVES)
    return [
        *layouts(CURVES),
        CURVES.tolist(),
        list(CURVES),
        np.ma.array(CURVES),
        np.ma.array(CURVES, mask=False),
        CURVES.view(np.matrix),
        memoryview(CURVES),
        np.load(tmp_path / "curves.npy", mmap_mode="r"),
        np.frombuffer(b"\0" + CURVES.tobytes(), offset=1).reshape(CURVES.shape),
        np.frompyfunc(Decimal, 1, 1)(CURVES),
        np.frompyfunc(Fraction, 1, 1)(CURVES),
    ]


def test_coverage_reads_curves_as_the_functions_do(forms):
    coverage = db.pointwise_band(CURVES, 0.8).coverage
    for draws, error, message in [
        *BAD,
        ([[1, 2], [3]], ValueError, "rectangular"),
        (np.broadcast_to(1.0, (10**12, 4)), ValueError, "limit"),
    ]:
        with pytest.raises(error, match=message):
            coverage(draws)
    for axis, error, message in BAD_AXES:
        with pytest.raises(error, match=message):
            coverage(CURVES, axis=axis)
    for form in [*forms, *map(CURVES.astype, [">f8", np.longdouble, object])]:
        assert coverage(form) == coverage(CURVES)


@every_call
def test_any_layout_or_container_gives_the_same_answer(name, forms):
    for form in forms:
        assert_equal(answer(name, form), answer(name, CURVES))
        assert_array_equal(np.asarray(form), CURVES)
    repeated = np.broadcast_to(CURVES[:, :1], CURVES.shape)
    assert_equal(answer(name, repeated), answer(name, repeated.copy()))


@every_call
def test_any_real_type_gives_the_same_answer(name):
    for dtype in [*"bhilqBHILQefgO", ">f8", ">f4", ">f2", ">i2", ">u8"]:
        assert_equal(answer(name, CURVES.astype(dtype)), answer(name, CURVES), err_msg=dtype)


def outcome(name, x):
    try:
        return answer(name, x)
    except ValueError as error:
        return str(error)


@every_call
def test_booleans_are_zeros_and_ones(name):
    assert_equal(outcome(name, CURVES > 40), outcome(name, (CURVES > 40) * 1.0))


def test_one_draw():
    one, refused = CURVES[:1], {}
    for name in CALLS:
        if isinstance(found := outcome(name, one), str):
            refused[name] = found
    from_ranks = ("simultaneous_band method=rank", "simultaneous_band method=erl")
    need_spread = {name for name in CALLS if name.startswith(("simultaneous_band", "check_band"))}
    for name in [name for name in refused if name.startswith("bootstrap_band")]:
        assert "from 3" in refused.pop(name)
    assert refused.keys() == need_spread - set(from_ranks)
    assert all("one draw has no spread" in message for message in refused.values())
    for name in ("pointwise_band", *from_ranks, "BandAccumulator"):
        assert answer(name, one)["lower"] == answer(name, one)["upper"] == one[0].tolist()
    assert db.target_probability([3.0], 0).interval()[0] == pytest.approx(0.2065, abs=1e-4)
    assert db.integrated_probability([3.0], 0, additive_sd=1).interval() == (0, 1)


def flat(found):
    if isinstance(found, dict):
        return {key: flat(value) for key, value in found.items()}
    return np.ravel(found).tolist()


@pytest.mark.parametrize("name", calls_but("check_band", "population_curves"))
@pytest.mark.parametrize("axes", [40, 62])
def test_many_axes(name, axes):
    x = CURVES.reshape(50, *[1] * axes, 4)
    if name.startswith(("prediction_band", "attainment_band")):
        x = x.swapaxes(1, -1)
    assert_equal(flat(answer(name, x)), flat(answer(name, CURVES)))


@pytest.mark.filterwarnings("ignore::drawband.MixingWarning")
@pytest.mark.parametrize("unit", [2.0**-1060, 2.0**-500, 2.0**500, 2.0**1015])
def test_a_change_of_units_scales_bands_and_leaves_the_rest(rng, unit):
    # Few enough bits that even the subnormal unit is exact.
    x = np.round(256 * np.exp(autoregressive(rng, 0.6, (5, 400)).T / 2)) / 256
    y, near = x * unit, {"rtol": 1e-3 if unit < 1e-308 else 1e-12}
    for options in [{}, {"log": True}, {"scale": "mad"}, {"method": "rank"}, {"method": "erl"}]:
        plain, scaled = db.simultaneous_band(x, **options), db.simultaneous_band(y, **options)
        assert_allclose(
            [scaled.lower / unit, scaled.upper / unit],
            [plain.lower, plain.upper],
            atol=near["rtol"],
        )
        assert_allclose(scaled.critical_value or 0, plain.critical_value or 0, **near)
        assert scaled.coverage(y) >= 0.95
    for call in [
        lambda x: db.pointwise_band(x, method="linear").upper,
        lambda x: db.pointwise_band(x, center="mean").center,
        lambda x: db.quantile_se(x, 0.2),
        lambda x: db.population_curves(x, ["mean", "geometric_mean", "sd", "median"]),
        lambda x: db.exposure.auc(x, range(5), method="log_down"),
        lambda x: db.exposure.at(x, range(5), 1.5, method="log_down"),
    ]:
        assert_allclose(call(y) / unit, call(x), atol=10 * near["rtol"])
    for call in [
        lambda x, u: figures(db.target_probability(x, u, 2 * u)),
        lambda x, u: figures(db.curve_probability(x, u / 2, dependence="mcmc")),
        lambda x, u: figures(db.cumulative_response(x, [u, 2 * u], [1, 2])),
        lambda x, u: figures(db.integrated_probability(x, u, 2 * u, additive_sd=u / 2)),
        lambda x, u: figures(db.integrated_probability(x, u, 2 * u, proportional_sd=0.25)),
        lambda x, u: figures(db.integrated_probability(x, u, 2 * u, log_sd=0.25)),
        lambda x, u: db.exposure.time_above(x, range(5), u, method="log_down"),
        lambda x, u: db.exact_probability(db.Normal(x, sd=u), u, 2 * u),
        lambda x, u: list(db.check_band(x).measures.values()),
    ]:
        assert_allclose(call(y, unit), call(x, 1), rtol=20 * near["rtol"], atol=near["rtol"])


def test_values_at_the_edge_of_overflow():
    top = np.finfo(float).max
    x = np.array([[top, -top], [top / 2, top], [top, top / 2], [-top, top]])
    assert db.quantile([-top, top], 0.5, method="linear") == 0
    assert_allclose(db.population_curves(x.T), [top * 0.375] * 2)
    assert db.quantile_se([-top, top] * 50, 0.5, dependence="independent") == top
    half = top / 2
    assert db.exposure.auc([half, half], [0, 2]) == top
    assert db.exposure.at([-half, half], [0, 2], 1) == 0
    assert db.exposure.time_above([-half, half], [0, 2], 0) == 1
    assert db.exposure.first_crossing([-half, half], [0, 2], 0) == 1
    for call in [
        lambda: db.exposure.auc([half, half], [0, 3]),
        lambda: db.exposure.auc([half, half, -half, -half], [0, 9, 10, 19], nan_policy="propagate"),
        lambda: db.exposure.auc([1, 1], [-top, top]),
        lambda: db.exposure.at([-top, top], [0, 2], 1),
        lambda: db.exposure.time_above([0, -top, top], [0, 1, 2], 0),
        lambda: db.simultaneous_band([top] * 19 + [0, 0]),
        lambda: db.simultaneous_band([-top, top] * 20),
    ]:
        with pytest.raises(ValueError, match=r"(overflows|scale is inf).*(rescale|finite)"):
            call()


def test_a_large_offset_costs_a_tiny_spread_nothing(rng):
    x = np.round(rng.normal(size=(3000, 9)) * 64) / 64
    plain, moved = db.simultaneous_band(x), db.simultaneous_band(x + 2**40)
    assert_allclose(moved.scale, plain.scale, rtol=1e-13)
    # The center itself has a last place of 2^-12.
    assert_allclose(moved.upper - 2**40, plain.upper, atol=2**-10)
    assert moved.coverage(x + 2**40) >= 0.95
    assert_array_equal(db.quantile_se(x + 2**40, 0.1), db.quantile_se(x, 0.1))
    found = db.integrated_probability(x + 2**40, 2**40, 2**40 + 1, additive_sd=0.5)
    assert_array_equal(figures(found), figures(db.integrated_probability(x, 0, 1, additive_sd=0.5)))


def test_integers_past_the_reach_of_floats_are_not_rounded_into_a_band():
    x = 2**60 + np.arange(40)
    assert db.pointwise_band(x).upper == db.simultaneous_band(x, method="rank").upper == 2**60 + 38
    band = db.simultaneous_band(x * 1 + 1000 * np.arange(40))
    assert band.coverage(x + 1000 * np.arange(40)) >= 0.95


@pytest.mark.parametrize("times", [[0, 1, 1, 2], [0, 2, 1, 3]])
def test_repeated_or_unsorted_times(times):
    assert db.pointwise_band(CURVES, times=times).times.tolist() == times
    with pytest.raises(ValueError, match="times must increase, but index 2"):
        db.check_band(CURVES, times=times)


def test_none_and_na_are_missing_draws():
    for draws in ([1, None, 3], [1, pd.NA, 3], pd.Series([True, None, False], dtype="boolean")):
        assert db.target_probability(draws, 0, 5, nan_policy="omit").n_omitted == 1


@pytest.mark.filterwarnings("ignore::drawband.MixingWarning", "ignore::drawband.FewDrawsWarning")
@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", "i2", "u4", "i4"])
@pytest.mark.parametrize("shape", [(70_001,), (9000, 5), (700, 131), (3, 20, 7)])
def test_narrow_integers_give_what_wide_ones_do(dtype, shape, rng, every_level):
    low, high = (0, 1) if dtype == "?" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    x, middle = rng.integers(low, high, shape, endpoint=True).astype(dtype), (low + high) / 2
    for form in (x, np.asfortranarray(x), x[::-1, ...][..., ::2]):
        for call in (
            lambda x: db.target_probability(x, middle),
            lambda x: db.target_probability(
                x, np.reshape([-300, low, high, 2.0**33], (4, 1, 1)), closed="right"
            ),
            lambda x: db.target_probability(x, upper=-1),
            lambda x: db.pointwise_band(x, [0.2, 0.9], center="mean"),
            lambda x: db.compat.quantile(x + 0, [0.01, 0.99], axis=0),
        ):
            assert_equal(plain(call(form)), plain(call(form.astype("i8"))))


@pytest.mark.parametrize("dtype", ["?", "i1", "i4"])
def test_narrow_integers_are_not_widened_whole(dtype):
    x = np.ones((20_000, 50), dtype)
    tracemalloc.start()
    for call in (db.target_probability, db.pointwise_band, db.simultaneous_band, db.quantile):
        call(x, 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.size
