"""Ending a run in order when the system stops it: by a signal, or by refusing it memory."""

import errno
import os
import signal
from contextlib import suppress
from typing import NoReturn

from sixmascan.formats.writers.output import Outputs

OUT_OF_MEMORY = "out of memory; give the job more memory, or use fewer threads"

# Those that end a process unless it catches them. The signals of a crash, such as SIGSEGV, are
# left out: Python cannot run after one. Python itself turns SIGPIPE and SIGXFSZ into errors.
_ENDING_SIGNALS = (
    *("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGABRT", "SIGXCPU", "SIGUSR1", "SIGUSR2"),
    *("SIGALRM", "SIGVTALRM", "SIGPROF", "SIGPOLL", "SIGPWR", "SIGSTKFLT", "SIGSYS", "SIGTRAP"),
)
# Whoever sends one of these knows why the run ended.
_ASKED_FOR = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# How the loader of shared libraries says it, since it sets no error number.
_NO_ROOM_FOR_LIBRARY = ("failed to map segment", "cannot map zero-fill", "cannot allocate memory")


def is_out_of_memory(error: BaseException | None) -> bool:
    """Libraries that fail to load wrap the error in their own, so its causes count too."""
    if error is None:
        return False
    return (
        isinstance(error, MemoryError)
        or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
        or (
            isinstance(error, ImportError | OSError)
            and any(words in str(error).lower() for words in _NO_ROOM_FOR_LIBRARY)
        )
        or is_out_of_memory(error.__cause__ or error.__context__)
    )


def end_cleanly_on_signals() -> None:
    """A signal that the parent process set to be ignored, as `nohup` does, stays ignored."""
    numbers = [getattr(signal, name) for name in _ENDING_SIGNALS if hasattr(signal, name)]
    if hasattr(signal, "SIGRTMIN"):
        numbers += range(signal.SIGRTMIN, signal.SIGRTMAX + 1)
    for number in numbers:
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
            signal.signal(number, _stop)


def _stop(number: int, _frame: object) -> NoReturn:
    """Not by an exception, which a finaliser would swallow and an import may turn into another."""
    try:
        Outputs.discard_all()
        with suppress(OSError):
            if os.isatty(2):
                os.write(2, b"\r\x1b[K")  # erases a progress bar
            if number not in _ASKED_FOR:
                line = (
                    f"sixmascan: error: stopped by signal {number} ({signal.strsignal(number)}); "
                    "if a scheduler sent it, ask for more time or memory\n"
                )
                os.write(2, line.encode())
    finally:
        os._exit(128 + number)
