"""Lets threadpoolctl see and limit drawband's threads, whichever of the two is imported first.

Importing threadpoolctl takes about as long as importing drawband, and sets a variable in the
environment. So drawband waits for someone else to import it.
"""

from __future__ import annotations

import importlib.util
import sys
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

_NAME = "threadpoolctl"


def register_on_import() -> None:
    if (module := sys.modules.get(_NAME)) is not None:
        _register(module)
    else:
        sys.meta_path.insert(0, _Watcher())


def _register(threadpoolctl: Any) -> None:
    # Versions before 3.2 take no other libraries.
    if not hasattr(threadpoolctl, "register"):
        return

    class Controller(threadpoolctl.LibController):  # type: ignore[misc]
        user_api = internal_api = "drawband"
        filename_prefixes = ("_core.",)
        check_symbols = ("drawband_num_threads",)

        def get_num_threads(self) -> int:
            return _core.num_threads()

        def set_num_threads(self, num_threads: int) -> None:
            # Every `with threadpool_limits` ends by setting the number that it found. That must
            # not stop a child from following its own affinity later.
            _core.follow_cores(max(num_threads, 1))
            if _core.num_threads() < num_threads <= _core.MAX_THREADS:
                _core.set_num_threads(num_threads)

        def get_version(self) -> str:
            return _core.VERSION

    threadpoolctl.register(Controller)


class _Watcher:
    """Lets the other finders find threadpoolctl, and registers with it once it has run."""

    _searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != _NAME or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec is not None and spec.loader is not None:
            spec.loader = _Registering(spec.loader)  # type: ignore[assignment]
        return spec


class _Registering:
    """A loader with one more step. The original is left alone, as it may serve other modules."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register(module)
