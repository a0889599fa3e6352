"""Turn Monte Carlo draws into answers: target probabilities, quantiles and bands."""

from . import _config, _core
from ._band import Band
from ._bands import FewDrawsWarning, pointwise_band, simultaneous_band
from ._config import get_num_threads, set_num_threads, show_config
from ._counting import TargetCounter, target_probability
from ._distributions import Discrete, LogNormal, Normal, normal_predictive
from ._exact import Mixture, exact_probability
from ._probability import TargetProbability
from ._quantile import max_deviation, quantile

__version__: str = _core.VERSION

__all__ = [
    "Band",
    "Discrete",
    "FewDrawsWarning",
    "LogNormal",
    "Mixture",
    "Normal",
    "TargetCounter",
    "TargetProbability",
    "exact_probability",
    "get_num_threads",
    "max_deviation",
    "normal_predictive",
    "pointwise_band",
    "quantile",
    "set_num_threads",
    "show_config",
    "simultaneous_band",
    "target_probability",
]

_config.read_environment()
