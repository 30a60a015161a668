"""Keeping the user informed, through the `sixmascan` logger.

The library prints nothing itself. The command shows these records, and a Python program sees them
after `logging.basicConfig(level="INFO")`.
"""

import logging
from typing import NamedTuple

LOGGER = logging.getLogger("sixmascan")


class Progress(NamedTuple):
    task: str  # such as "reading pileup.bed"
    done: int
    total: int | None
    unit: str  # "bytes", or what is counted, such as "models"


def tell(note: str) -> None:
    """Say what an input held, or what was left out."""
    LOGGER.info("%s", note)


def advance(task: str, done: int, total: int | None, unit: str = "bytes") -> None:
    """Say how far a long task has come. Call it often: the listener decides what to show."""
    progress = Progress(task, done, total, unit)
    LOGGER.debug("%s: %d %s done", task, done, unit, extra={"progress": progress})
