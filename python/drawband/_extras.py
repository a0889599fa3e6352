"""Optional packages."""

import importlib
from typing import Any


def require(module: str) -> Any:
    """Imports an optional module, or says how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("_", "-")
        raise ImportError(
            f"this needs {package}; install it with: pip install {package}"
        ) from error
