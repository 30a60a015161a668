"""Types and values. Using an operator on a value adds an instruction to its function.

The IR is written as text, which is several times quicker than llvmlite's builder objects, and
kernels are compiled at every start.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Type(NamedTuple):
    """An integer ("i") or floating-point ("f") type; with lanes, a vector of them."""

    kind: str
    bits: int
    lanes: int = 0

    def __str__(self) -> str:
        scalar = f"i{self.bits}" if self.kind == "i" else {32: "float", 64: "double"}[self.bits]
        return f"<{self.lanes} x {scalar}>" if self.lanes else scalar

    def times(self, lanes: int) -> Type:
        return Type(self.kind, self.bits, lanes)

    def filling(self, other: Type) -> Type:
        """A vector of this type that is as large as `other`."""
        return self.times(other.bits * other.lanes // self.bits)

    def literal(self, number: float) -> str:
        if self.lanes:
            return f"splat ({self.times(0)} {self.times(0).literal(number)})"
        if self.kind == "i":
            half = 1 << self.bits - 1
            return str((int(number) + half) % (2 * half) - half)
        if self.bits == 32:
            (number,) = struct.unpack("f", struct.pack("f", number))
        return "0x" + struct.pack(">d", number).hex()


BIT, I8, I16, I32, I64, I128 = (Type("i", bits) for bits in (1, 8, 16, 32, 64, 128))
F32, F64 = Type("f", 32), Type("f", 64)


class Code:
    """The lines of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def emit(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def value(self, type_: Type, instruction: str) -> Value:
        return Value(self, type_, self.emit(instruction))

    def constant(self, type_: Type, number: Operand) -> Value:
        return number if isinstance(number, Value) else Value(self, type_, type_.literal(number))

    def vector(self, element: Type, numbers: Sequence[int]) -> Value:
        lanes = ", ".join(f"{element} {element.literal(number)}" for number in numbers)
        return Value(self, element.times(len(numbers)), f"<{lanes}>")

    def intrinsic(self, name: str, returns: Type, *arguments: object) -> Value:
        return self.value(returns, f"call {returns} @llvm.{name}({', '.join(map(str, arguments))})")


def _operator(integer: str, floating: str = "") -> Callable[[Value, Operand], Value]:
    def apply(self: Value, other: Operand) -> Value:
        name = integer if self.type.kind == "i" else floating
        type_ = BIT.times(self.type.lanes) if "cmp" in name else self.type
        return self.code.value(type_, f"{name} {self}, {self.like(other).name}")

    return apply


class Value:
    """A number or a vector. Comparisons are signed; `>>`, `//` and widening are unsigned."""

    __slots__ = ("code", "name", "type")

    def __init__(self, code: Code, type_: Type, name: str) -> None:
        self.code, self.type, self.name = code, type_, name

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    def __bool__(self) -> bool:
        raise TypeError("a value is not known while its kernel is written; use `when`")

    __add__ = _operator("add", "fadd")
    __sub__ = _operator("sub", "fsub")
    __mul__ = _operator("mul", "fmul")
    __floordiv__ = _operator("udiv")
    __truediv__ = _operator("", "fdiv")
    __and__ = _operator("and")
    __or__ = _operator("or")
    __xor__ = _operator("xor")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")
    __lt__ = _operator("icmp slt", "fcmp olt")
    __gt__ = _operator("icmp sgt", "fcmp ogt")
    __ge__ = _operator("icmp sge", "fcmp oge")
    equals = _operator("icmp eq")
    differs = _operator("icmp ne")
    is_within = _operator("icmp ult")  # at least 0, and less than the other

    def __invert__(self) -> Value:
        return self ^ -1

    def like(self, other: Operand) -> Value:
        """`other` in this value's type: a constant, or a scalar repeated in every lane."""
        value = self.code.constant(self.type, other)
        if value.type.lanes == self.type.lanes:
            return value
        first = self.code.value(self.type, f"insertelement {self.type} poison, {value}, i32 0")
        lanes = I32.times(self.type.lanes)
        return self.code.value(
            self.type, f"shufflevector {first}, {self.type} poison, {lanes} zeroinitializer"
        )

    def to(self, element: Type) -> Value:
        """Convert each lane."""
        source, target = self.type, element.times(self.type.lanes)
        if source == target:
            return self
        narrow, widen = ("trunc", "zext") if target.kind == "i" else ("fptrunc", "fpext")
        if source.kind != target.kind:
            name = "sitofp" if target.kind == "f" else "fptosi"
        else:
            name = narrow if source.bits > target.bits else widen
        return self.code.value(target, f"{name} {self} to {target}")

    def view(self, element: Type) -> Value:
        """The same bits, read as lanes of another type."""
        target = element.filling(self.type) if self.type.lanes and not element.lanes else element
        return self.code.value(target, f"bitcast {self} to {target}")

    def bits(self) -> Value:
        """A vector of conditions as one integer, the first lane in the lowest bit."""
        target = Type("i", self.type.lanes)
        return self.code.value(target, f"bitcast {self} to {target}")

    def pick(self, lanes: Sequence[int]) -> Value:
        order = self.code.vector(I32, lanes)
        return self.code.value(
            self.type.times(len(lanes)), f"shufflevector {self}, {self.type} poison, {order}"
        )

    def choose(self, yes: Value, no: Operand) -> Value:
        """`yes` where this condition holds, and `no` elsewhere."""
        return self.code.value(yes.type, f"select {self}, {yes}, {yes.like(no)}")

    def at_most(self, limit: Operand) -> Value:
        return (self < limit).choose(self, limit)

    def at_least(self, limit: Operand) -> Value:
        return (self > limit).choose(self, limit)

    def count_ones(self) -> Value:
        return self.code.intrinsic(f"ctpop.{self.type}", self.type, self)

    def trailing_zeros(self) -> Value:
        return self.code.intrinsic(f"cttz.{self.type}", self.type, self, "i1 false")

    def reversed_bits(self) -> Value:
        return self.code.intrinsic(f"bitreverse.{self.type}", self.type, self)


Operand = Value | float


class Pointer:
    """An array in memory: `array[i]` loads, `array[i] = x` stores, `array + i` moves along."""

    __slots__ = ("code", "element", "name")

    def __init__(self, code: Code, element: Type, name: str) -> None:
        self.code, self.element, self.name = code, element, name

    def __str__(self) -> str:
        return f"ptr {self.name}"

    def __add__(self, index: Operand) -> Pointer:
        if isinstance(index, int) and index == 0:
            return self
        step = self.code.constant(I64, index).to(I64)
        name = self.code.emit(f"getelementptr {self.element}, {self}, {step}")
        return Pointer(self.code, self.element, name)

    def __getitem__(self, index: Operand) -> Value:
        return self.code.value(self.element, f"load {self.element}, {self + index}, align 1")

    def __setitem__(self, index: Operand, value: Operand) -> None:
        stored = self.code.constant(self.element, value)
        if stored.type != self.element:
            raise TypeError(f"cannot store {stored.type} in an array of {self.element}")
        self.code.lines.append(f"store {stored}, {self + index}, align 1")

    def of(self, element: Type) -> Pointer:
        """The same memory, as an array of another type."""
        return Pointer(self.code, element, self.name)

    @property
    def address(self) -> Value:
        return self.code.value(I64, f"ptrtoint {self} to i64")

    @property
    def now(self) -> Value:
        """The first element, which for a variable is its value."""
        return self[0]

    @now.setter
    def now(self, value: Operand) -> None:
        self[0] = value


class Pointers:
    """A list of arrays, stored as their addresses: `arrays[i]` is one of them."""

    def __init__(self, addresses: Pointer, element: Type) -> None:
        self._addresses, self._element = addresses.of(I64), element

    def __getitem__(self, index: Operand) -> Pointer:
        code = self._addresses.code
        return Pointer(code, self._element, code.emit(f"load ptr, {self._addresses + index}"))
