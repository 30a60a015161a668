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
        self._four_digits = four_digits.of(I32)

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
        self._trimmed(self._four_digits[number].to(I64) << 32 | _ZEROS >> 32)

    def number(self, number: Value) -> None:
        with self.k.when(number < 10**8):
            self._trimmed(self._eight_digits(number))
        with self.k.when(number >= 10**8):
            high = number // 10**8
            self._trimmed(self._eight_digits(high))
            self.put(self._eight_digits(number - high * 10**8), 8)

    def fraction(self, number: Value, decimals: int) -> None:
        """number / 10**decimals, which is below 10."""
        digits = self._eight_digits(number) >> 8 * (7 - decimals)
        self.put(digits & 0xFF | ord(".") << 8, 2)
        self.put(digits >> 8, decimals)

    def _eight_digits(self, number: Value) -> Value:
        high = number * 109_951_163 >> 40  # // 10,000
        first, last = self._four_digits[high], self._four_digits[number - high * 10_000]
        return first.to(I64) | last.to(I64) << 32

    def _trimmed(self, digits: Value) -> None:
        zeros = (digits ^ _ZEROS | 1 << 56).trailing_zeros() & 56
        self.put(digits >> zeros, zeros.like(8) - (zeros >> 3))
