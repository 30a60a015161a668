"""Running kernels. Each is compiled once in a process, when it is first asked for."""

import ctypes
import os
import threading
from collections.abc import Hashable
from functools import cache
from itertools import count
from typing import Any

from sixmascan.errors import UsageError
from sixmascan.jit.arguments import Arguments, Writer
from sixmascan.jit.cpu import CPUS, Cpu
from sixmascan.jit.kernel import written

_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
_numbers = count()  # for the names of kernels, which must all differ

# LLVM is used only under this lock. A fork waits for it, because the child would otherwise
# inherit a lock, or a half-made module, whose thread it does not have.
_compiling = threading.Lock()
os.register_at_fork(
    before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
)


class Call:
    """The kernel that `write(k, *settings)` writes, with arguments to run it on."""

    def __init__(self, write: Writer, /, *settings: Hashable, **arguments: Any) -> None:
        self.arguments = Arguments(write, arguments)
        self.address = _compiled(current_cpu(), write, settings)


def run(write: Writer, /, *settings: Hashable, **arguments: Any) -> int:
    """Run a kernel, without Python's lock, and give the integer that it returns."""
    packed = Arguments(write, arguments)
    return _FUNCTION(_compiled(current_cpu(), write, settings))(packed.address, None)


def current_cpu() -> Cpu:
    """The fastest path that this machine can run, unless SIXMASCAN_CPU names another."""
    return _cpu_named(os.environ.get("SIXMASCAN_CPU", ""))


@cache
def _cpu_named(name: str) -> Cpu:
    with _compiling:
        from sixmascan.jit.backend import usable_cpus

        usable = usable_cpus()
    if name and name not in usable:
        raise UsageError(f"SIXMASCAN_CPU is {name!r}; here it can be {', '.join(usable)}")
    return CPUS[name or usable[0]]


@cache
def _compiled(cpu: Cpu, write: Writer, settings: tuple[Hashable, ...]) -> int:
    """The kernel's address. Two threads that ask at once may each compile it, which is harmless."""
    with _compiling:
        from sixmascan.jit.backend import load

        return load(written(f"{write.__name__}_{next(_numbers)}", cpu, write, settings), cpu)
