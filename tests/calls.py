"""One table of calls, built from the declarations, for the tests and benchmarks that must hold
for every statistic.

Each statistic has a case with its defaults, one for each value of each option, and one for each
argument that has a role. `CALLS` is those that reach different code, as functions of draws x times.
"""

import inspect
import typing
import warnings
from dataclasses import dataclass, field

import numpy as np

import drawband as db
from drawband._inputs import roles
from drawband._inputs.dimensions import Dims
from drawband._results.result import Answer
from drawband._statistics.declare import STATISTICS

CURVES = 1 + np.arange(200.0).reshape(50, 4) * 37 % 101

# Values that suit draws between 1 and 100, by the name of the argument and otherwise by its role.
ALWAYS = {"lower": 5, "upper": 90, "level": 0.5, "additive_sd": 3, "threshold": 30, "time": 2}
ALWAYS |= {"rng": 1, "n_resamples": 99}
BY_NAME = {"thresholds": [5, 50], "frequencies": [1, 2], "center": 40, "start": 1, "end": 2}
BY_NAME |= {"along": -1}
BY_NAME |= {"proportional_sd": 0.2, "log_sd": 0.2, "superchain_ids": [0, 1, 1, 0]}
BY_ROLE = {roles.Limit: 30, roles.PerCell: 2, roles.PerValue: 2, roles.NewAxis: 0.3}
# Options whose values all take the same path through the code.
ALIKE = {"closed", "source", "side", "nan_policy", "direction", "fraction"}

QUANTILE_METHODS = typing.get_args(db._types.QuantileMethod)


@dataclass
class Case:
    """A statistic with some options set, and perhaps an argument that varies as its role allows."""

    statistic: str
    options: dict = field(default_factory=dict)
    varied: str | None = None

    def __post_init__(self):
        self.function, self.declaration = STATISTICS[self.statistic]
        self.parameters = self.declaration.parameters
        self.role = self.declaration.roles.get(self.varied)
        self.dims = self.declaration.reduces | self.declaration.keeps

    @property
    def name(self):
        parts = [f"{name}={value}" for name, value in self.options.items()]
        return " ".join([self.statistic, *parts, *filter(None, [self.varied])])

    def sample(self, name):
        values = ALWAYS | BY_NAME
        return values[name] if name in values else BY_ROLE[type(self.declaration.roles[name])]

    def constants(self):
        """The arguments that do not depend on the shape of the data."""
        _, *names = self.parameters
        required = [it for it in names if self.parameters[it].default is inspect.Parameter.empty]
        given = {name: self.sample(name) for name in names if name in ALWAYS or name in required}
        if self.varied == "log_sd":
            del given["additive_sd"]
        if isinstance(self.role, roles.NewAxis):
            given[self.varied] = [0.3, 0.6]
        elif isinstance(self.role, roles.PerValue):
            given[self.varied] = self.sample(self.varied)
        if self.statistic in ("ess", "mcse") and (
            self.varied or "quantile" in self.options.values()
        ):
            given = {"method": "quantile", "q": 0.3} | given
        return given | self.options

    def __call__(self, x, **more):
        """The call on plain draws x times."""
        given = self.constants()
        if isinstance(self.role, roles.PerDraw):
            given[self.varied] = np.broadcast_to(1, size(x, 0))
        if isinstance(self.role, roles.Parents):
            given[self.varied] = np.arange(size(x, 0))
        if "superchain_ids" in given:
            chains = size(x, 0)
            given["superchain_ids"] = np.arange(chains) % (chains if chains % 2 else 2)
        if Dims.DRAWS not in self.dims:
            given["times"] = np.arange(max(1, size(x, -1)))
            if "time" in given:
                given["time"] = np.minimum(given["time"], given["times"][-1])
        return self.function(x, **given | more)


def size(x, axis):
    """The length of an axis, for input that may have none."""
    try:
        return np.shape(x)[axis]
    except (IndexError, ValueError):
        return 1


def choices(hint):
    """The names or flags that a parameter can take."""
    if typing.get_origin(hint) is typing.Literal:
        return list(typing.get_args(hint))
    if hint is bool:
        return [False, True]
    return [it for part in typing.get_args(hint) for it in choices(part)]


def cases_of(statistic):
    yield (default := Case(statistic))
    function = inspect.unwrap(default.function)
    for name, parameter in list(default.parameters.items())[1:]:
        scope = vars(inspect.getmodule(function)) | {"ArrayLike": object}
        for value in dict.fromkeys(choices(eval(parameter.annotation, scope))):
            if value != parameter.default:
                yield Case(statistic, {name: value})
    yield from (Case(statistic, varied=name) for name in default.declaration.roles)


COMBINED = [
    Case("simultaneous_band", {"bounds": (10, None), "side": "upper"}),
    Case("simultaneous_band", {"log": True, "side": "upper"}),
    Case("simultaneous_band", {"log": True, "nan_policy": "omit"}, "weights"),
    Case("simultaneous_band", {"method": "erl", "nan_policy": "omit"}),
    Case("pointwise_band", {"center": "mean", "nan_policy": "omit"}, "weights"),
    Case("quantile", {"q": (0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9), "method": "linear"}),
]
CASES = {case.name: case for name in STATISTICS for case in cases_of(name)}
CASES |= {case.name: case for case in COMBINED}


def reaches_its_own_code(case):
    if case.varied:
        return case.varied == "weights" and not case.options
    names = set(case.options)
    if "nan_policy" in names or (
        names == {"method"} and case.options["method"] in QUANTILE_METHODS
    ):
        return False
    return not names or not names <= ALIKE


def accumulated(x, **kw):
    return db.BandAccumulator(0.5, max(1, size(x, 0)), **kw).update(x).result()


CALLS = {name: case for name, case in CASES.items() if reaches_its_own_code(case)}
ON_DRAWS = {
    name: case
    for name, case in CALLS.items()
    if case.dims & ~Dims.TIME & ~Dims.OTHERS == Dims.DRAWS
}
ON_DRAWS |= {
    "TargetCounter": lambda x, **kw: db.TargetCounter(5, 90, **kw).update(x).result(),
    "BandAccumulator": accumulated,
}
CALLS |= ON_DRAWS


def answer(name, x, **options):
    """What a call gives, as plain values and without its warnings."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", db.MixingWarning)
        warnings.simplefilter("ignore", db.FewDrawsWarning)
        return plain(CALLS[name](x, **options))


def plain(found):
    return found.to_dict() if isinstance(found, Answer) else np.asarray(found).tolist()
