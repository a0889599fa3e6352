"""The warnings that drawband gives."""

import contextlib
import contextvars
import sys
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import TypeAlias

Caution: TypeAlias = tuple[str, type[UserWarning]]
_HELD: contextvars.ContextVar[list[Caution] | None] = contextvars.ContextVar("held", default=None)


class FewDrawsWarning(UserWarning):
    """There are too few draws for the level or the precision that was asked for."""


class MixingWarning(UserWarning):
    """The chains mix poorly or cannot be diagnosed, or their axes look swapped."""


@contextlib.contextmanager
def held() -> Iterator[list[Caution]]:
    """Collects what this thread would `warn` of, to be given later or not at all."""
    cautions: list[Caution] = []
    token = _HELD.set(cautions)
    try:
        yield cautions
    finally:
        _HELD.reset(token)


def warn(message: str, category: type[UserWarning]) -> None:
    """Warns at the line that called into drawband."""
    if (cautions := _HELD.get()) is not None:
        cautions.append((message, category))
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("drawband."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
