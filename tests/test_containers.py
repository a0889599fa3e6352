"""Every case in the table of calls gives the same values, errors and warnings in every container.

The answer to match is NumPy's, with the arguments laid out by xarray. No case is left out because
it is refused: the refusals must agree too.
"""

import itertools
import re
import warnings
import zlib

import dask
import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from calls import CASES, Dims, roles
from numpy.testing import assert_allclose, assert_equal

import drawband as db
from drawband._results.result import Answer, Result

every_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)
COORDS = {
    "chain": [0, 1, 2, 3],
    "draw": [10, 11, 12, 13],
    "subject": [7, 5, 9, 8],
    "regimen": ["b", "a", "d", "c"],
    "time": [0.0, 1.0, 2.0, 4.0],
}
DRAWS = ("chain", "draw")
ORDER = ("level", "quantile", "summary", "mic", "axis_0", *COORDS)


@pytest.fixture(autouse=True, scope="module")
def _in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.fixture
def rng(case):
    return np.random.default_rng(zlib.crc32(case.name.encode()))


def cube(rng, dims, low, high):
    """Every side is 4 long, so an axis that is taken for another goes unnoticed by shapes."""
    coords = {dim: COORDS.get(dim, [1, 2, 4, 8]) for dim in dims}
    return xr.DataArray(rng.uniform(low, high, (4,) * len(dims)), coords, dims)


def samples(case, rng, *dims):
    """Clean draws, and those that may bring errors, warnings or empty cells."""
    if Dims.SUBJECTS in case.dims:
        dims = (*dims, "subject")
    clean = cube(rng, [dim for dim in COORDS if dim in dims], 1, 100)
    first = clean[clean.dims[0]]
    yield clean
    yield clean.where(rng.random(clean.shape) > 0.04)
    yield clean.where(clean[clean.dims[-1]] != clean[clean.dims[-1]][2])
    yield clean.where(rng.random(clean.shape) > 0.04, -np.inf)
    yield (clean / 20 + 94 * (first == first[0])).astype(int)
    yield clean.isel({dim: [0] for dim in DRAWS if dim in dims})


def varied(case, data, rng):
    """The case's varied argument as a DataArray, and the dimensions that it may run over."""
    draws = [dim for dim in data.dims if dim in DRAWS]
    cells = [dim for dim in data.dims if dim not in (*DRAWS, "subject")]
    if Dims.DRAWS not in case.dims:
        cells = [dim for dim in data.dims if dim != "time"]
    match case.role:
        case roles.Limit():
            over = ["mic", *cells]
        case roles.PerCell():
            over = cells
        case roles.PerDraw():
            return cube(rng, draws, 1, 4).astype(int).sel({dim: data[dim] for dim in draws})
        case roles.PerChain() if data.sizes[draws[0]] > 1:
            return xr.DataArray([0, 1, 1, 0], {draws[0]: data[draws[0]]}, draws[0])
        case roles.PerValue():
            over = data.dims
        case roles.Subjects():
            return (data + cube(rng, ["subject"], 0, 0.01)).transpose(..., "subject", "time")
        case _:
            return None
    values = cube(rng, over, 0.9, 1.1) * case.sample(case.varied)
    return values.sel({dim: data[dim] for dim in over if dim in data.dims})


def positions(case, data):
    """The arguments that tell NumPy's axes apart."""
    given, dims = {}, data.dims
    if Dims.DRAWS in case.dims:
        given["axis"] = tuple(dims.index(dim) for dim in DRAWS if dim in dims)
    if "chain_axis" in case.parameters and "chain" in dims:
        given["chain_axis"] = dims.index("chain")
    if Dims.SUBJECTS in case.dims:
        given["subject_axis"] = dims.index("subject")
    if "times" in case.parameters and "time" in dims:
        given["times"] = data.time.values
    return given


def outcome(case, data, *, places=True, **given):
    """What a call gives, raises and warns of, as plain values in one order of the dimensions."""

    def words(message):
        message = re.sub(r" \(\w+=[^)]*\)|, time [\d.]+| \(without labels.*", "", str(message))
        message = re.sub(r" at (index \([^)]*\)|[^(]*?) \((?=R-hat|ESS)", " (", message)
        message = re.sub(r"; k is .*", "", message)
        return (
            message
            if places
            else re.sub(r"at index [^;]*|\(R-hat[^)]*\)|\(ESS[^)]*\)", "", message)
        )

    if "along" in case.constants() and hasattr(data, "dims"):
        given["along"] = "time"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            found = figures(case.function(data, **case.constants() | given), data, given)
        except (ValueError, TypeError) as error:
            found = {"error": words(error)}
    return found | {"warnings": [(it.category, words(it.message)) for it in caught]}


def figures(found, data, given):
    """A result's fields, and the answers of its methods."""
    if not isinstance(found, Answer):
        return {"value": in_order(found)}
    if not isinstance(found, Result):
        check = found.to_dict()
        return check.pop("measures") | {"checks": [it.check for it in found.findings]}
    fields = {name: getattr(found, name) for name in found._cell_fields()}
    if isinstance(found, db.ProbabilityEstimate):
        del fields["lower"], fields["upper"]
        fields["low"], fields["high"] = found.interval(0.9)
    if isinstance(found, db.Band):
        fields["ranks"] = [it for it in found.ranks or () if it is not None]
        axis = given.get("axis", 0)
        if found.kind == "prediction" and not hasattr(data, "dims"):
            axis = (*axis, given["subject_axis"])
        if not isinstance(found, db.AttainmentBand):
            fields["coverage"] = found.coverage(data, axis=axis, nan_policy="omit")
        fields["within"] = found.within(10, 90)
        del fields["times"]
    if isinstance(found, db.diagnostics.SmoothedWeights):
        fields["by_draw"] = found.log_weights
    fields["rows"] = len(found.to_frame())
    return {name: in_order(values) for name, values in fields.items() if values is not None}


def in_order(values):
    if isinstance(values, xr.DataArray):
        values = values.transpose(*sorted(values.dims, key=ORDER.index))
    return np.asarray(values)


def assert_same(found, expected, rtol=0):
    assert found.keys() == expected.keys(), (found.get("error"), expected.get("error"))
    for name, values in expected.items():
        if np.asarray(values).dtype.kind == "f" and name not in ("warnings", "checks"):
            assert_allclose(found[name], values, rtol=rtol, atol=rtol, strict=True, err_msg=name)
        else:
            assert_equal(found[name], values, err_msg=name)


def on_numpy(case, data, argument, values=None, **options):
    given = positions(case, data) | ({} if argument is None else {case.varied: argument.values})
    return outcome(case, data.values if values is None else values, **options, **given)


def shuffled(array, rng):
    """The same array with its dimensions and its labels in another order."""
    order = {dim: rng.permutation(size) for dim, size in array.sizes.items() if dim != "mic"}
    return array.isel(order).transpose(*rng.permutation(array.dims).tolist())


def chunked(values, rng):
    """Chunks of any sizes, some of them empty."""
    cuts = [np.sort(rng.integers(0, size + 1, rng.integers(3))) for size in values.shape]
    sizes = [np.diff([0, *at, size]).tolist() for at, size in zip(cuts, values.shape, strict=True)]
    return da.from_array(values, tuple(map(tuple, sizes)))


def dims_for(case):
    return (*DRAWS, "time") if case.statistic == "check_band" else (*DRAWS, "regimen", "time")


@every_case
def test_xarray_in_every_order_of_dimensions(case, rng):
    for index, data in enumerate(samples(case, rng, *dims_for(case))):
        argument = varied(case, data, rng)
        expected = on_numpy(case, data, argument, places=False)
        orders = list(itertools.permutations(data.dims))
        # The order matters most to the arguments, and options only need to arrive.
        count = 24 if index == 0 and not case.options else 1
        for order in [orders[at] for at in rng.permutation(len(orders))[:count]]:
            moved, forms = data.transpose(*order), [{}]
            if argument is not None:
                as_passed = argument.transpose(..., *(it for it in order if it in argument.dims))
                plain = argument if isinstance(case.role, roles.Subjects) else as_passed
                forms = [{case.varied: it} for it in (shuffled(argument, rng), plain.values)]
            for form in forms:
                found = outcome(case, moved, places=False, **form)
                assert_same(found, expected)


@every_case
def test_errors_and_warnings_give_the_same_place_in_xarray(case, rng):
    for data in samples(case, rng, *dims_for(case)):
        argument = varied(case, data, rng)
        given = {} if argument is None else {case.varied: argument}
        assert_same(outcome(case, data, **given), on_numpy(case, data, argument))


@every_case
def test_dask_in_any_chunks(case, rng):
    for index, data in enumerate(samples(case, rng, *dims_for(case))):
        argument, values = varied(case, data, rng), chunked(data.values, rng)
        expected = on_numpy(case, data, argument)
        assert_same(on_numpy(case, data, argument, values), expected, rtol=1e-9)
        if index < 2:
            given = {} if argument is None else {case.varied: shuffled(argument, rng)}
            assert_same(outcome(case, data.copy(data=values), **given), expected, rtol=1e-9)


@every_case
def test_pandas_with_its_labels_in_another_order(case, rng):
    for data in samples(case, rng, "draw", *["time"] * (Dims.SUBJECTS not in case.dims)):
        argument = varied(case, data, rng)
        if argument is not None and "mic" in argument.dims:
            argument = argument.isel(mic=0, drop=True)
        given = {}
        if argument is not None:
            given[case.varied] = argument.values
            if 0 < argument.ndim < 3:
                given[case.varied] = unnamed(shuffled(argument, rng).to_pandas())
        found = outcome(case, unnamed(data.to_pandas()), **given | positions(case, data))
        assert_same(found, on_numpy(case, data, argument))


def unnamed(table):
    table = table.rename_axis(index=None)
    return table.rename_axis(columns=None) if isinstance(table, pd.DataFrame) else table


@every_case
def test_a_dataset_is_done_variable_by_variable(case, rng):
    data = next(samples(case, rng, *dims_for(case)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = case.function(xr.Dataset({"a": data, "b": data + 1}), **case.constants())
        expected = case.function((data + 1).rename("b"), **case.constants())
    if isinstance(expected, xr.DataArray):
        xr.testing.assert_identical(found.b, expected)
    else:
        assert (list(found), found["b"]) == (["a", "b"], expected)
