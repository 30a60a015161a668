"""Scan a genome for DNA N6-methyladenine (6mA)."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sixmascan.errors import SixmascanError
    from sixmascan.model.store import load_model
    from sixmascan.scanning.scan import scan
    from sixmascan.scanning.windows import score_windows

__version__ = "0.2.0"
__all__ = ["SixmascanError", "load_model", "scan", "score_windows"]

_HOMES = {
    "SixmascanError": "errors",
    "load_model": "model.store",
    "scan": "scanning.scan",
    "score_windows": "scanning.windows",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command can limit numpy's threads before numpy loads.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
