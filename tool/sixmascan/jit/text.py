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
        self.put(*self.trimmed(self.four_digits[number].to(I64) << 32 | _ZEROS >> 32))

    def fraction(self, number: Value, decimals: int) -> None:
        """number / 10**decimals, which is below 10."""
        digits = self.eight_digits(number) >> 8 * (7 - decimals)
        self.put(digits & 0xFF | ord(".") << 8, 2)
        self.put(digits >> 8, decimals)

    def eight_digits(self, number: Value) -> Value:
        high = number * 109_951_163 >> 40  # // 10,000
        first, last = self.four_digits[high], self.four_digits[number - high * 10_000]
        return first.to(I64) | last.to(I64) << 32

    def trimmed(self, digits: Value) -> tuple[Value, Value]:
        """Eight digits without their leading zeros, and how many are left."""
        zeros = (digits ^ _ZEROS | 1 << 56).trailing_zeros() & 56
        return digits >> zeros, zeros.like(8) - (zeros >> 3)


class Coordinates:
    """Writes numbers below 10**12, each of which tends to be near the one before.

    All digits but the last four are kept from one number to the next.
    """

    def __init__(self, text: Text) -> None:
        self._text = text
        self._floor, self._digits, self._size = (text.k.variable(I64, 0) for _ in range(3))

    def write(self, number: Value) -> None:
        text, k = self._text, self._text.k
        with k.when(number < 10_000):
            text.small_number(number)
        with k.when(number >= 10_000):
            with k.when(~(number - self._floor.now).is_within(10_000)):
                high = number // 10_000
                self._floor.now = high * 10_000
                self._digits.now, self._size.now = text.trimmed(text.eight_digits(high))
            text.put(self._digits.now, self._size.now)
            text.put(text.four_digits[number - self._floor.now], 4)
