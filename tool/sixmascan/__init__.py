"""Scan a genome for DNA N6-methyladenine (6mA)."""

import os
import threading
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sixmascan.errors import SixmascanError
    from sixmascan.evaluation.evaluate import evaluate
    from sixmascan.model.store import load_model
    from sixmascan.scanning.classify import classify
    from sixmascan.scanning.scan import scan
    from sixmascan.scanning.windows import score_windows
    from sixmascan.training.train import train

__version__ = "0.2.0"
__all__ = ["SixmascanError", "classify", "evaluate", "load_model", "scan", "score_windows", "train"]

_HOMES = {
    "SixmascanError": "errors",
    "classify": "scanning.classify",
    "evaluate": "evaluation.evaluate",
    "load_model": "model.store",
    "scan": "scanning.scan",
    "score_windows": "scanning.windows",
    "train": "training.train",
}

# A child that was forked halfway through an import would wait for that import for ever.
_importing = threading.RLock()
os.register_at_fork(
    before=_importing.acquire, after_in_parent=_importing.release, after_in_child=_importing.release
)


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command can limit numpy's threads before numpy loads.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with _importing:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
