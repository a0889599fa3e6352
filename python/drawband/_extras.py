"""Optional packages."""

import importlib
from typing import Any


def require(module: str, package: str | None = None) -> Any:
    """Imports an optional module, or says how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = package or module.partition(".")[0]
        raise ImportError(
            f'this needs {package}; install it with: pip install "{package}"'
        ) from error
