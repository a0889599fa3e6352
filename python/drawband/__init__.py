"""Turn Monte Carlo draws into answers: target probabilities, quantiles and bands."""

import importlib

from . import (
    _bands,
    _checks,
    _config,
    _core,
    _counting,
    _expected,
    _population,
    _quantile,
    compat,
    exposure,
)
from ._accumulator import BandAccumulator
from ._adapters import adapted
from ._adapters._frames import from_long
from ._band import Band
from ._config import get_num_threads, set_num_threads, show_config
from ._counter import TargetCounter
from ._distributions import Discrete, LogNormal, Normal, normal_predictive
from ._exact import Mixture, exact_probability
from ._findings import BandCheck, Finding
from ._probability import ProbabilityEstimate, TargetProbability
from ._simulate import simulate_until
from ._warnings import FewDrawsWarning, MixingWarning

target_probability = _counting.with_shortcut(adapted(_counting.target_probability))
curve_probability = adapted(_counting.curve_probability)
integrated_probability = adapted(_expected.integrated_probability)
cumulative_response = adapted(_expected.cumulative_response)
quantile = adapted(_quantile.quantile)
quantile_se = adapted(_quantile.quantile_se)
max_deviation = adapted(_quantile.max_deviation)
pointwise_band = adapted(_bands.pointwise_band)
simultaneous_band = adapted(_bands.simultaneous_band)
population_curves = adapted(_population.population_curves)
prediction_band = adapted(_population.prediction_band)
check_band = adapted(_checks.check_band)

__version__: str = _core.VERSION

__all__ = [
    "Band",
    "BandAccumulator",
    "BandCheck",
    "Discrete",
    "FewDrawsWarning",
    "Finding",
    "LogNormal",
    "MixingWarning",
    "Mixture",
    "Normal",
    "ProbabilityEstimate",
    "TargetCounter",
    "TargetProbability",
    "check_band",
    "compat",
    "cumulative_response",
    "curve_probability",
    "exact_probability",
    "exposure",
    "from_long",
    "get_num_threads",
    "integrated_probability",
    "max_deviation",
    "normal_predictive",
    "pointwise_band",
    "population_curves",
    "prediction_band",
    "quantile",
    "quantile_se",
    "set_num_threads",
    "show_config",
    "simulate_until",
    "simultaneous_band",
    "target_probability",
]

_config.read_environment()


def __getattr__(name: str) -> object:
    """`drawband.arviz` imports ArviZ, so it waits until it is asked for."""
    if name == "arviz":
        return importlib.import_module("drawband.arviz")
    raise AttributeError(f"module 'drawband' has no attribute {name!r}")
