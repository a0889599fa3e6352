"""What is said when draws cannot support an error."""

from typing import NamedTuple

from .._warnings import FewDrawsWarning, MixingWarning


class Doubt(NamedTuple):
    name: str
    cause: str
    advice: str
    category: type[UserWarning]


# In the order of the core's `Doubt`, whose numbers start at 1.
DOUBTS = (
    Doubt(
        "mixing",
        "the draws mix poorly",
        "neither the estimate nor its error can be trusted; run the sampler for longer",
        MixingWarning,
    ),
    Doubt(
        "few_parents",
        "the draws repeat a few parents, such as subjects, parameter draws or stuck walkers",
        "more of the same will not narrow the interval; use more parents",
        MixingWarning,
    ),
    Doubt(
        "few_events",
        "the rarer outcome came in under five independent runs",
        "its error is only a guess; use more draws, or importance sampling",
        FewDrawsWarning,
    ),
    Doubt(
        "bursts",
        "a few stretches of the draws differ from the rest, as visits to another mode do",
        "the interval may be too narrow; run more chains for longer",
        MixingWarning,
    ),
    Doubt(
        "heavy_weights",
        "a few weights dominate",
        "the interval may be too narrow; use a wider proposal or more draws",
        FewDrawsWarning,
    ),
    Doubt(
        "skewed_terms",
        "a few draws hold nearly all of the probability",
        "its error is only a guess; use more draws",
        FewDrawsWarning,
    ),
)
