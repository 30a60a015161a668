"""A process that imports LLVM and compiles while this one imports numpy. A thread could not.

It only saves time: whatever it fails to give, this process works out for itself.
"""

import fcntl
import marshal
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from sixmascan.jit import elf
from sixmascan.jit.cpu import CPUS, Cpu
from sixmascan.jit.kernel import Source


def can_help() -> bool:
    system = os.uname()
    loadable = (system.sysname, system.machine) == ("Linux", "x86_64")
    return loadable and "llvmlite.binding" not in sys.modules


def _pipe() -> list[int]:
    """Under numbers that no shell gives out, or a stray /dev/fd/4 would name one of its ends."""
    ends = os.pipe()
    try:
        return [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 128) for end in ends]
    finally:
        for end in ends:
            os.close(end)


class _Line:
    """Carries values between two processes. Once the other has ended, it gives None."""

    # By hand, since importing `multiprocessing` would take much of the time that is saved.
    def __init__(self, reading: int, writing: int) -> None:
        self._in, self._out = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")

    def send(self, value: Any) -> None:
        with suppress(BrokenPipeError):
            marshal.dump(value, self._out)
            self._out.flush()

    def receive(self) -> Any:
        with suppress(EOFError):
            return marshal.load(self._in)
        return None

    def close(self) -> None:
        with suppress(BrokenPipeError), self._in:
            self._out.close()


class Helper:
    """The process calls `choose_cpu`, and compiles `first()` and then each source that is sent."""

    def __init__(self, choose_cpu: Callable[[], Cpu], first: Callable[[], Source]) -> None:
        (its_input, our_output), (our_input, its_output) = _pipe(), _pipe()
        self._line, its_line = _Line(our_input, our_output), _Line(its_input, its_output)
        self._process = os.fork()
        if not self._process:
            try:
                self._line.close()
                _serve(its_line, choose_cpu(), first())
            finally:
                os._exit(0)
        its_line.close()

    @cached_property
    def cpu(self) -> Cpu | None:
        return CPUS.get(self._line.receive())

    def send(self, source: Source) -> None:
        self._line.send(tuple(source))

    def finish(self) -> dict[str, int]:
        """Load all that it has compiled, which ends it. Gives the kernels' addresses."""
        addresses: dict[str, int] = {}
        if self.cpu:
            self._line.send(None)
            with suppress(ValueError, OSError):
                for file in self._line.receive() or []:
                    addresses |= elf.load(file)
        return addresses

    def close(self) -> None:
        self._line.close()
        with suppress(ChildProcessError):  # where SIGCHLD is ignored
            os.waitpid(self._process, 0)


def _serve(line: _Line, cpu: Cpu, first: Source) -> None:
    from sixmascan.jit.backend import object_file

    line.send(cpu.name)
    files = [object_file(first, cpu)]
    files += (object_file(Source(*source), cpu) for source in iter(line.receive, None))
    line.send(files)
