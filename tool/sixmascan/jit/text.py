"""Writing text and numbers in a kernel."""

import numpy as np

from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I8, I32, I64, Pointer, Value

COPY_STEP = 16  # `Text.copy` may read and write so many bytes too far
FOUR_DIGITS = np.indices([10] * 4, np.uint8).reshape(4, -1).T.copy() + ord("0")  # 0000 to 9999
_ZEROS = int.from_bytes(b"00000000", "little")


class Text:
    """Text that grows at its end. `four_digits` is the array FOUR_DIGITS.

    Each part is stored as whole words, which the next part overwrites, so leave room past the end.
    """

    def __init__(self, k: Kernel, text: Pointer, four_digits: Pointer) -> None:
        self.k, self.text, self.length = k, text, k.variable(I64, 0)
        self.four_digits = four_digits.of(I32)

    def put(self, value: Value, size: Value | int) -> None:
        (self.text + self.length.now).of(value.type).now = value
        self.length.now += size

    def literal(self, text: bytes) -> None:
        self.put(self.k.constant(I32, int.from_bytes(text, "little")), len(text))

    def copy(self, source: Pointer, size: Value) -> None:
        step, target = I8.times(COPY_STEP), self.text + self.length.now
        target.of(step).now = source.of(step).now
        with self.k.loop(COPY_STEP, size, COPY_STEP) as i:
            (target + i).of(step).now = (source + i).of(step).now
        self.length.now += size

    def small_number(self, number: Value) -> None:
        """A number below 10,000."""
        self.put(*self.trimmed(self.four_digits[number]))

    def fraction(self, number: Value, decimals: int) -> None:
        """number / 10**decimals, which is below 10, with five to seven decimals."""
        first, last = self._halves(number)
        first >>= 8 * (7 - decimals)
        self.put(first << 8 & ~0xFFFF | first & 0xFF | ord(".") << 8, decimals - 2)
        self.put(last, 4)

    def eight_digits(self, number: Value) -> Value:
        first, last = self._halves(number)
        return first | last.to(I64) << 32

    def _halves(self, number: Value) -> tuple[Value, Value]:
        """The first four of a number's eight digits, and the last four."""
        high = number * 109_951_163 >> 40  # // 10,000
        return self.four_digits[high].to(I64), self.four_digits[number - high * 10_000]

    def trimmed(self, digits: Value) -> tuple[Value, Value]:
        """Four or eight digits without their leading zeros, and how many are left."""
        bits = digits.type.bits
        zeros = (digits ^ _ZEROS | 1 << bits - 8).trailing_zeros() & 56
        return digits >> zeros, (zeros.like(bits) - zeros >> 3).to(I64)


class Coordinates:
    """Writes numbers below 10**12, each of which tends to be near the one before.

    All digits but the last four are kept from one number to the next.
    """

    def __init__(self, text: Text) -> None:
        self._text, k = text, text.k
        self._floor = k.variable(I64, -10_000)  # the number with 0000 after the kept digits
        self._digits, self._size = k.variable(I64, 0), k.variable(I64, 0)

    def write(self, number: Value) -> None:
        text, k = self._text, self._text.k
        rest = number - self._floor.now
        with k.either(rest.is_within(10_000)) as otherwise:
            self._write_with_kept(rest)
            otherwise()
            with k.either(number < 10_000) as otherwise:
                text.small_number(number)
                otherwise()
                high = number // 10_000
                self._floor.now = high * 10_000
                self._digits.now, self._size.now = text.trimmed(text.eight_digits(high))
                self._write_with_kept(number - self._floor.now)

    def _write_with_kept(self, rest: Value) -> None:
        self._text.put(self._digits.now, self._size.now)
        self._text.put(self._text.four_digits[rest], 4)
