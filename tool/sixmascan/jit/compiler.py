"""Asking for kernels. Each is compiled once in a process, by the time that it is first needed."""

import ctypes
import os
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, cached_property, partial
from itertools import count

from sixmascan.errors import UsageError
from sixmascan.jit.cpu import CPUS, Cpu
from sixmascan.jit.helper import Helper, can_help
from sixmascan.jit.kernel import Arguments, Kernel, Source

_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)

Blueprint = tuple[Callable[..., None], tuple[Hashable, ...]]  # a kernel's writer, and its settings


class Compiled:
    """A kernel's machine code. Calling it releases the GIL."""

    def __init__(self, locate: Callable[[], int]) -> None:
        self._locate = locate

    @cached_property
    def address(self) -> int:
        return self._locate()

    def __call__(self, arguments: Arguments) -> None:
        _FUNCTION(self.address)(arguments.address, None)


class _Compiler:
    def __init__(self, cpu_name: str) -> None:
        self._cpu_name = cpu_name
        self._compiled: dict[Blueprint, Compiled] = {}
        self._blueprints: dict[str, Blueprint] = {}  # by the kernel's name
        self._addresses: dict[str, int] = {}
        self._helper: Helper | None = None

    @cached_property
    def cpu(self) -> Cpu:
        if self._helper and self._helper.cpu:
            return self._helper.cpu
        from sixmascan.jit.backend import usable_cpus

        usable = usable_cpus()
        name = self._cpu_name or usable[0]
        if name not in usable:
            raise UsageError(f"SIXMASCAN_CPU is {name!r}; here it can be {', '.join(usable)}")
        return CPUS[name]

    def compile(self, blueprint: Blueprint) -> Compiled:
        if blueprint not in self._compiled:
            name = f"{blueprint[0].__name__}_{next(_numbers)}"
            self._blueprints[name] = blueprint
            self._compiled[blueprint] = Compiled(partial(self._locate, name))
            if self._helper:
                self._helper.send(self._write([name]))
        return self._compiled[blueprint]

    @contextmanager
    def helped(self) -> Iterator[None]:
        helper = None
        if can_help():
            with suppress(OSError):  # such as a limit on processes
                helper = Helper(lambda: self.cpu, lambda: self._write(self._blueprints))
        self._helper = helper
        try:
            yield
        finally:
            self._helper = None
            if helper:
                helper.close()

    def _locate(self, name: str) -> int:
        with _compiling:
            cpu = self.cpu  # while the helper can still say, or LLVM would be imported for it
            if self._helper:
                self._addresses |= self._helper.finish()
                self._helper = None
            if name not in self._addresses:
                from sixmascan.jit.backend import load

                # All together, since LLVM takes a millisecond or two to start on each module.
                waiting = [x for x in self._blueprints if x not in self._addresses]
                address = load(self._write(waiting), cpu)
                self._addresses |= {x: address(x) for x in waiting}
            return self._addresses[name]

    def _write(self, names: Iterable[str]) -> Source:
        texts, cold = [], []
        for name in names:
            kernel, (write, settings) = Kernel(self.cpu), self._blueprints[name]
            write(kernel, *settings)
            texts.append(kernel.text(name))
            if not kernel.hot:
                cold.append(name)
        return Source("".join(texts), cold)


_compiler_for = cache(_Compiler)
_compiling = threading.Lock()
_numbers = count()  # no name may repeat, since two settings can mean the same CPU


def _compiler() -> _Compiler:
    return _compiler_for(os.environ.get("SIXMASCAN_CPU", ""))


def current_cpu() -> Cpu:
    """The fastest path that this machine can run, unless SIXMASCAN_CPU names another."""
    with _compiling:
        return _compiler().cpu


def compiled(write: Callable[..., None], *settings: Hashable) -> Compiled:
    """The machine code of `write(kernel, *settings)`."""
    with _compiling:
        return _compiler().compile((write, settings))


def compiling_aside() -> AbstractContextManager[None]:
    """Within this, a helper compiles the kernels that are asked for, until the first is run."""
    return _compiler().helped()
