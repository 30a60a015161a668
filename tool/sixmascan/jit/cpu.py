"""The CPU paths, and the few operations that are written differently for each."""

from collections.abc import Sequence
from typing import NamedTuple

from sixmascan.jit.values import BIT, I8, I32, I64, Pointer, Type, Value

_AVX2 = ("avx2", "bmi", "bmi2", "popcnt")
_AVX512 = (*_AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl")
LARGEST_BATCH = 512  # of any path
_PART = 16  # the bytes that every CPU can shuffle


class Cpu(NamedTuple):
    name: str
    width: int  # bytes in a vector
    features: tuple[str, ...] = ()
    architecture: str = ""  # any, if empty

    @property
    def vector(self) -> Type:
        return I32.times(self.width // 4)

    @property
    def batch(self) -> int:
        """Windows scored at once: one for each bit of a vector."""
        return 8 * self.width

    @property
    def word_table(self) -> int:
        """The 32-bit entries that `look_up_words` takes; 0 where bytes are the quicker way."""
        return 32 if "avx512f" in self.features else 0

    @property
    def indexes_wrap(self) -> bool:
        """Whether `look_up_bytes` reads a whole vector, and ignores an index's bits beyond it."""
        return "avx512vbmi" in self.features

    @property
    def smallest_table(self) -> int:
        """In bytes, for `look_up_bytes`."""
        return self.width if self.indexes_wrap else _PART

    @property
    def selects_in_one(self) -> bool:
        """Whether `select` is a single instruction."""
        return "avx512f" in self.features or "neon" in self.features

    @property
    def index_bits(self) -> int:
        """The bits that `look_up_bytes` takes in its index. It takes any others one by one."""
        return 4 if "avx2" in self.features and not self.indexes_wrap else 6

    def select(self, mask: Value, ones: Value, zeros: Value) -> Value:
        """Bit by bit: `ones` where the mask is set, and `zeros` where it is not."""
        if "avx512f" in self.features:
            name = "x86.avx512.pternlog.d.512"
            return mask.code.intrinsic(name, mask.type, zeros, mask, ones, "i32 184")
        return (mask & ones) | (~mask & zeros)

    def look_up_words(self, table: Pointer, index: Value) -> Value:
        """table[index % word_table] for each 32-bit lane of `index`."""
        halves, name = table.of(self.vector), "x86.avx512.vpermi2var.d.512"
        return index.code.intrinsic(name, index.type, halves[0], index, halves[1])

    def look_up_bytes(
        self, table: Pointer, size: int, index: Value, upper_bits: Sequence[Value] = ()
    ) -> Value:
        """table[index] for each byte of `index`, in a table of 16, 32 or 64 bytes.

        The index's bits beyond `index_bits` come as a condition for each byte, lowest first.
        """
        if upper_bits:
            *lower, top = upper_bits
            half = size // 2
            no, yes = (self.look_up_bytes(table + at, half, index, lower) for at in (0, half))
            return top.choose(yes, no)
        code, result = index.code, index.type
        if self.indexes_wrap:
            return code.intrinsic("x86.avx512.permvar.qi.512", result, table.of(result).now, index)
        parts, count = table.of(I8.times(_PART)), size // _PART
        if "avx2" in self.features:
            name = "x86.avx2.pshuf.b" if self.width == 32 else "x86.avx512.pshuf.b.512"
            repeated = parts.now.pick([i % _PART for i in range(self.width)])
            return code.intrinsic(name, result, repeated, index)
        if "neon" in self.features:
            name = f"aarch64.neon.tbl{count}.v16i8"
            return code.intrinsic(name, result, *(parts[i] for i in range(count)), index)
        addresses = code.emit(f"getelementptr i8, {table}, {index.to(I64)}")
        every_lane = code.constant(BIT.times(self.width), 1)
        arguments = f"<16 x ptr> {addresses}", "i32 1", every_lane, f"{result} poison"
        return code.intrinsic("masked.gather.v16i8.v16p0", result, *arguments)


# Fastest first.
CPUS = {
    cpu.name: cpu
    for cpu in (
        Cpu("avx512", 64, (*_AVX512, "avx512vbmi"), "x86_64"),
        Cpu("avx512bw", 64, _AVX512, "x86_64"),
        Cpu("avx2", 32, _AVX2, "x86_64"),
        Cpu("neon", 16, ("neon",), "aarch64"),
        Cpu("portable", 16),
    )
}
