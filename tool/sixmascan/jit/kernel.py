"""Kernels: control flow, arguments, and compiling to machine code in memory.

A kernel takes one pointer, to a record of 8-byte arguments. `Arguments` fills a record from Python
values, and `Kernel.argument` reads them back in the same order.
"""

from __future__ import annotations

import ctypes
import struct
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numpy.typing import NDArray

from sixmascan.jit.cpu import Cpu, current_cpu, host_architecture
from sixmascan.jit.values import F64, I64, Code, Operand, Pointer, Type, Value

_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)


class Arguments:
    """Integers, floats and arrays, packed for a kernel. It keeps the arrays alive."""

    def __init__(self, *values: float | NDArray[Any]) -> None:
        self._values = values
        self.array = np.array([self._pack(value) for value in values], np.int64)
        self.address = self.array.ctypes.data

    @staticmethod
    def _pack(value: float | NDArray[Any]) -> int:
        if isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise ValueError("a kernel's arrays must be contiguous")
            return value.ctypes.data
        if isinstance(value, float):
            return struct.unpack("q", struct.pack("d", value))[0]
        return value


class Record:
    """A kernel's view of `Arguments`. Each call takes the next one."""

    def __init__(self, slots: Pointer) -> None:
        self._slots, self._taken = slots, 0

    def slot(self) -> Pointer:
        """The argument itself, for a result that Python reads back."""
        self._taken += 1
        return self._slots + (self._taken - 1)

    def integer(self) -> Value:
        return self.slot().now

    def real(self, type_: Type) -> Value:
        return self.slot().of(F64).now.to(type_)

    def array(self, element: Type) -> Pointer:
        code = self._slots.code
        return Pointer(code, element, code.emit(f"load ptr, {self.slot()}"))


class Kernel(Code):
    """A function being written. It has its own arguments, and those of the kernel that calls it."""

    def __init__(self, cpu: Cpu) -> None:
        super().__init__()
        self.cpu = cpu
        self.hot = False  # if set, it compiles for twice as long, and runs up to a tenth faster
        self.arguments = Record(Pointer(self, I64, "%own"))
        self.callers_arguments = Record(Pointer(self, I64, "%callers"))
        self._allocations: list[str] = []

    def array(self, element: Type, length: int) -> Pointer:
        """Uninitialised memory on the stack."""
        name = f"%a{len(self._allocations)}"
        self._allocations.append(f"{name} = alloca [{length} x {element}], align 64")
        return Pointer(self, element, name)

    def variable(self, type_: Type, first: Operand) -> Pointer:
        variable = self.array(type_, 1)
        variable.now = first
        return variable

    def call(self, function: Pointer, arguments: Pointer) -> None:
        self.lines.append(f"call void {function.name}({arguments}, ptr %own)")

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self._block(condition, None):
            yield

    @contextmanager
    def repeat(self, condition: Callable[[], Value]) -> Iterator[None]:
        """A `while` loop."""
        top = f"top{len(self.lines)}"
        self.lines += [f"br label %{top}", f"{top}:"]
        with self._block(condition(), top):
            yield

    @contextmanager
    def loop(self, start: Operand, stop: Operand, step: Operand = 1) -> Iterator[Value]:
        """`for i in range(start, stop, step)`, with a positive step."""
        # Tested at the bottom, which saves a jump a turn.
        counter = self.variable(I64, start)
        with self.when(counter.now < stop):
            top = f"top{len(self.lines)}"
            self.lines += [f"br label %{top}", f"{top}:"]
            yield (i := counter.now)
            counter.now = following = i + step
            self.lines += [f"br {following < stop}, label %{top}, label %{top}.end", f"{top}.end:"]

    @contextmanager
    def each_set_bit(self, bits: Value) -> Iterator[Value]:
        left = self.variable(bits.type, bits)
        with self.repeat(lambda: left.now.differs(0)):
            yield left.now.trailing_zeros()
            left.now &= left.now - 1

    @contextmanager
    def _block(self, condition: Value, afterwards: str | None) -> Iterator[None]:
        body = f"body{len(self.lines)}"
        self.lines += [f"br {condition}, label %{body}, label %{body}.end", f"{body}:"]
        yield
        self.lines += [f"br label %{afterwards or body + '.end'}", f"{body}.end:"]

    def text(self, name: str) -> str:
        body = "\n".join([*self._allocations, *self.lines])
        return f"define void @{name}(ptr %own, ptr %callers) nounwind {{\n{body}\nret void\n}}\n"


class Compiled:
    """Machine code, made when it is first needed. Calling it releases the GIL."""

    def __init__(self, locate: Callable[[], int]) -> None:
        self._locate = locate

    @cached_property
    def address(self) -> int:
        return self._locate()

    def __call__(self, arguments: Arguments) -> None:
        _FUNCTION(self.address)(arguments.address, None)


def target_machine(cpu: Cpu) -> llvm.TargetMachine:
    if cpu.architecture in ("", host_architecture()):
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        triple = llvm.get_process_triple()
    else:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        triple = f"{cpu.architecture}-unknown-linux-gnu"
    features = ",".join(f"+{feature}" for feature in cpu.features)
    return llvm.Target.from_triple(triple).create_target_machine(features=features, opt=1, jit=True)


def write_module(kernel: Kernel, name: str, machine: llvm.TargetMachine) -> llvm.ModuleRef:
    module = llvm.parse_assembly(kernel.text(name))
    # Kernels are written as they should run. All they need is their variables put in registers.
    passes = llvm.create_new_function_pass_manager()
    passes.add_sroa_pass()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options())
    function = module.get_function(name)
    passes.run(function, builder)
    if not kernel.hot:
        function.add_function_attribute("noinline")  # which LLVM requires beside the next
        function.add_function_attribute("optnone")
    return module


class _Compiler:
    def __init__(self, cpu: Cpu) -> None:
        self._cpu, self._machine = cpu, target_machine(cpu)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), self._machine)
        self._compiled: dict[Hashable, Compiled] = {}
        self._waiting: list[llvm.ModuleRef] = []

    def compile(self, write: Callable[..., None], settings: tuple[Hashable, ...]) -> Compiled:
        if (write, settings) not in self._compiled:
            kernel, name = Kernel(self._cpu), f"{write.__name__}{len(self._compiled)}"
            write(kernel, *settings)
            self._waiting.append(write_module(kernel, name, self._machine))
            self._compiled[write, settings] = Compiled(partial(self._locate, name))
        return self._compiled[write, settings]

    def _locate(self, name: str) -> int:
        with _compiling:
            # As one module, since LLVM takes a millisecond or two to start on each.
            if self._waiting:
                module = self._waiting.pop()
                while self._waiting:
                    module.link_in(self._waiting.pop())
                self._engine.add_module(module)
            return self._engine.get_function_address(name)


_compiler = cache(_Compiler)
_compiling = threading.Lock()


def compiled(write: Callable[..., None], *settings: Hashable) -> Compiled:
    """The machine code of `write(kernel, *settings)`, compiled once in a process."""
    with _compiling:
        return _compiler(current_cpu()).compile(write, settings)


def aligned_empty(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector in it straddles two."""
    size = np.dtype(dtype).itemsize
    for length in shape:
        size *= length
    raw = np.empty(size + 64, np.uint8)
    skip = -raw.ctypes.data % 64
    return raw[skip : skip + size].view(dtype).reshape(shape)
