"""The warnings that drawband gives."""

import contextlib
import contextvars
import sys
import warnings
from collections.abc import Iterator
from types import FrameType

_QUIET = contextvars.ContextVar("quiet", default=False)


class FewDrawsWarning(UserWarning):
    """There are too few draws for the level or the precision that was asked for."""


class MixingWarning(UserWarning):
    """The chains mix poorly, or their axes look swapped."""


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Silences `warn` in this thread alone, for steps whose faults are reported another way."""
    token = _QUIET.set(True)
    try:
        yield
    finally:
        _QUIET.reset(token)


def warn(message: str, category: type[UserWarning]) -> None:
    """Warns at the line that called into drawband."""
    if _QUIET.get():
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("drawband."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
