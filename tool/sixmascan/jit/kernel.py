"""A kernel that is being written: its variables and its control flow."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sixmascan.jit.arguments import Writer, received
from sixmascan.jit.cpu import Cpu
from sixmascan.jit.values import I8, I64, Code, Operand, Pointer, Type, Value

MANY = 20_000  # sites in one call, from which a kernel that does little for each is optimised


class Kernel(Code):
    def __init__(self, cpu: Cpu) -> None:
        super().__init__()
        self.cpu = cpu
        # Without this, a kernel compiles in a quarter of the time, and runs four times as long.
        self.optimised = True
        self.shared = Pointer(self, I8, "%shared")  # memory of the kernel that calls this one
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

    def call(self, function: Pointer, arguments: Pointer, shared: Pointer) -> None:
        """Call another kernel, which finds the last pointer as its `shared`."""
        self.emit(f"call i64 {function.name}({arguments}, {shared})")

    def give(self, result: Value) -> None:
        """Return early."""
        self.lines += [f"ret {result}", f"unreached{len(self.lines)}:"]

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self._block(condition, None):
            yield

    @contextmanager
    def either(self, condition: Value) -> Iterator[Callable[[], None]]:
        """An `if` with an `else`, which begins where the yielded function is called."""
        label = f"either{len(self.lines)}"
        self.lines += [f"br {condition}, label %{label}, label %{label}.else", f"{label}:"]
        yield lambda: self.lines.extend([f"br label %{label}.end", f"{label}.else:"])
        self.lines += [f"br label %{label}.end", f"{label}.end:"]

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
        """The place of each 1, from the lowest."""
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

    def text(self, name: str, result: Value) -> str:
        body = "\n".join([*self._allocations, *self.lines, f"ret {result}"])
        return f"define i64 @{name}(ptr %arguments, ptr %shared) nounwind {{\n{body}\n}}\n"


class Source(NamedTuple):
    """A kernel as LLVM IR."""

    name: str
    text: str
    optimised: bool


def written(name: str, cpu: Cpu, write: Writer, settings: Sequence[Hashable]) -> Source:
    k = Kernel(cpu)
    result = write(k, *settings, **received(write, Pointer(k, I64, "%arguments")))
    return Source(name, k.text(name, k.constant(I64, 0 if result is None else result)), k.optimised)
