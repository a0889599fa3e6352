"""Turn Monte Carlo draws into answers: target probabilities, quantiles and bands."""

from . import _config, _core, exposure
from ._accumulator import BandAccumulator
from ._band import Band
from ._bands import pointwise_band, simultaneous_band
from ._checks import check_band
from ._config import get_num_threads, set_num_threads, show_config
from ._counter import TargetCounter
from ._counting import curve_probability, target_probability
from ._distributions import Discrete, LogNormal, Normal, normal_predictive
from ._exact import Mixture, exact_probability
from ._expected import cumulative_response, integrated_probability
from ._findings import BandCheck, Finding
from ._population import population_curves, prediction_band
from ._probability import ProbabilityEstimate, TargetProbability
from ._quantile import max_deviation, quantile, quantile_se
from ._simulate import simulate_until
from ._warnings import FewDrawsWarning, MixingWarning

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
    "cumulative_response",
    "curve_probability",
    "exact_probability",
    "exposure",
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
