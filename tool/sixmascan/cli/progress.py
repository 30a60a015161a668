"""Showing the library's notes and progress on standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sixmascan.progress import LOGGER, Progress

SECONDS_BEFORE_BAR = 0.5
SECONDS_BETWEEN_LINES = 30.0


class _Display(logging.Handler):
    """Progress is a bar on a terminal, and elsewhere a line now and then. Short runs show none."""

    def __init__(self) -> None:
        super().__init__()
        self.shows_progress = True
        self._on_terminal = sys.stderr.isatty()
        self._last_shown = time.monotonic()
        self._bar: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        progress: Progress | None = getattr(record, "progress", None)
        if progress is None:
            self.erase_bar()
            print("sixmascan:", record.getMessage(), file=sys.stderr)
        elif not self.shows_progress:
            return
        elif self._on_terminal:
            self._move_bar(progress)
        elif self._is_due(SECONDS_BETWEEN_LINES):
            print("sixmascan:", _as_line(progress), file=sys.stderr)

    def erase_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _is_due(self, seconds: float) -> bool:
        now = time.monotonic()
        if now - self._last_shown < seconds:
            return False
        self._last_shown = now
        return True

    def _move_bar(self, progress: Progress) -> None:
        if self._bar is not None and self._bar.desc == progress.task:
            self._bar.update(progress.done - self._bar.n)
        # Tasks that run side by side take turns, so that the bar does not flicker.
        elif self._is_due(SECONDS_BEFORE_BAR):
            from tqdm import tqdm

            self.erase_bar()
            tqdm.monitor_interval = 0  # or it starts a thread
            in_bytes = progress.unit == "bytes"
            self._bar = tqdm(
                desc=progress.task,
                initial=progress.done,
                total=progress.total,
                unit="B" if in_bytes else f" {progress.unit}",
                unit_scale=in_bytes,
                leave=False,
            )


def _as_line(progress: Progress) -> str:
    task, done, total, unit = progress
    size, unit = (10**6, "MB") if unit == "bytes" else (1, unit)
    of_total = f" of {total // size:,}" if total else ""
    return f"{task}: {done // size:,}{of_total} {unit}"


@contextmanager
def showing_progress() -> Iterator[None]:
    display, level, propagate = _Display(), LOGGER.level, LOGGER.propagate
    LOGGER.addHandler(display)
    LOGGER.setLevel(logging.DEBUG)
    LOGGER.propagate = False
    try:
        yield
    finally:
        display.erase_bar()
        LOGGER.removeHandler(display)
        LOGGER.setLevel(level)
        LOGGER.propagate = propagate


def end_progress() -> None:
    """Show no more of it. Call this before printing results, which a bar would run into."""
    for handler in LOGGER.handlers:
        if isinstance(handler, _Display):
            handler.erase_bar()
            handler.shows_progress = False
