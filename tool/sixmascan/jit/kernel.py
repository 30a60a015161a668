"""Kernels: control flow and arguments.

A kernel takes one pointer, to a record of 8-byte arguments. `Arguments` fills a record from Python
values, and `Kernel.arguments` reads them back in the same order.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from sixmascan.jit.cpu import Cpu
from sixmascan.jit.values import F64, I64, Code, Operand, Pointer, Type, Value

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Arguments:
    """Integers, floats and arrays, packed for a kernel. It keeps the arrays alive."""

    def __init__(self, *values: float | NDArray[Any]) -> None:
        self._values = values
        self.array = (ctypes.c_int64 * len(values))(*map(self._pack, values))
        self.address = ctypes.addressof(self.array)

    @staticmethod
    def _pack(value: float | NDArray[Any]) -> int:
        if isinstance(value, float):
            return struct.unpack("q", struct.pack("d", value))[0]
        if isinstance(value, int):
            return value
        if not value.flags.c_contiguous:
            raise ValueError("a kernel's arrays must be contiguous")
        return value.ctypes.data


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


class Source(NamedTuple):
    """Kernels that are compiled together."""

    text: str
    cold: list[str]  # the names of those that are not `hot`
