"""Turn Monte Carlo draws into answers: target probabilities, quantiles and bands."""

import importlib

from . import _config, _core, _threadpoolctl, compat, diagnostics, exposure
from ._config import get_num_threads, set_num_threads, show_config
from ._results.attainment import AttainmentBand
from ._results.band import Band
from ._results.breakpoint import Breakpoint
from ._results.check import BandCheck, Finding
from ._results.comparison import Comparison
from ._results.joint import JointProbability
from ._results.probability import ProbabilityEstimate, TargetProbability
from ._results.summary import Summaries, Summary
from ._results.vpc import CensoredShares, PredictiveCheck
from ._statistics.accumulator import BandAccumulator
from ._statistics.attainment import attainment_band
from ._statistics.bands import pointwise_band, simultaneous_band
from ._statistics.bootstrap import bootstrap_band
from ._statistics.checks import check_band
from ._statistics.compare import compare_probabilities
from ._statistics.counter import TargetCounter
from ._statistics.counts import curve_probability, target_probability
from ._statistics.distributions import Discrete, LogNormal, Normal, normal_predictive
from ._statistics.exact import Mixture, exact_probability
from ._statistics.expected import integrated_probability
from ._statistics.joint import joint_probability
from ._statistics.population import population_curves, prediction_band
from ._statistics.quantiles import max_deviation, quantile, quantile_se
from ._statistics.response import cumulative_response
from ._statistics.simulate import simulate_until
from ._statistics.summary import summary
from ._statistics.vpc import vpc
from ._tables.from_long import from_long
from ._tables.table import DrawTable
from ._warnings import FewDrawsWarning, MixingWarning

__version__: str = _core.VERSION

__all__ = [
    "AttainmentBand",
    "Band",
    "BandAccumulator",
    "BandCheck",
    "Breakpoint",
    "CensoredShares",
    "Comparison",
    "Discrete",
    "DrawTable",
    "FewDrawsWarning",
    "Finding",
    "JointProbability",
    "LogNormal",
    "MixingWarning",
    "Mixture",
    "Normal",
    "PredictiveCheck",
    "ProbabilityEstimate",
    "Summaries",
    "Summary",
    "TargetCounter",
    "TargetProbability",
    "attainment_band",
    "bootstrap_band",
    "check_band",
    "compare_probabilities",
    "compat",
    "cumulative_response",
    "curve_probability",
    "diagnostics",
    "exact_probability",
    "exposure",
    "from_long",
    "get_num_threads",
    "integrated_probability",
    "joint_probability",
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
    "summary",
    "target_probability",
    "vpc",
]

_config.read_environment()
_threadpoolctl.register_on_import()


def __getattr__(name: str) -> object:
    """`drawband.arviz` imports ArviZ, so it waits until it is asked for."""
    if name == "arviz":
        return importlib.import_module("drawband.arviz")
    raise AttributeError(f"module 'drawband' has no attribute {name!r}")
