"""The kernel that writes sites as rows of text."""

from collections.abc import Callable

from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import BIT, I8, I32, I64, Pointer, Value
from sixmascan.jit.window import on_minus, own_strand
from sixmascan.terms import BASE_OF_BITS, WIDTH

NAME_STEP = 16
_ZEROS = 0x3030303030303030


class _Text:
    """The text being written. Each column is stored as whole words, over what follows it."""

    def __init__(self, k: Kernel, text: Pointer, four_digits: Pointer) -> None:
        self.k, self.text, self.length = k, text, k.variable(I64, 0)
        self._four_digits = four_digits

    def put(self, value: Value, size: Value | int) -> None:
        (self.text + self.length.now).of(value.type).now = value
        self.length.now += size

    def literal(self, text: bytes) -> None:
        self.put(self.k.constant(I32, int.from_bytes(text, "little")), len(text))

    def copy(self, source: Pointer, size: Value) -> None:
        step, target = I8.times(NAME_STEP), self.text + self.length.now
        target.of(step).now = source.of(step).now
        with self.k.loop(NAME_STEP, size, NAME_STEP) as i:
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


def _letters(k: Kernel, strong: Value, keto: Value) -> Value:
    is_strong, is_keto = (bits.view(BIT.times(64)) for bits in own_strand(strong, keto))
    letter = [k.constant(I8.times(64), ord(base)) for base in BASE_OF_BITS]
    return is_keto.choose(
        is_strong.choose(letter[3], letter[2]), is_strong.choose(letter[1], letter[0])
    )


def write_rows(k: Kernel, columns: tuple[str, ...], text_columns: int = 0) -> None:
    given = k.arguments
    written, text, pieces = (
        given.slot(),
        _Text(k, given.array(I8), given.array(I32)),
        given.integer(),
    )
    names, name_starts, firsts, shifts = (given.array(type_) for type_ in (I8, I64, I64, I64))
    centres, scores, strong, keto = (given.array(type_) for type_ in (I32, I32, I64, I64))
    cut, fpr = given.integer(), given.array(I32)
    texts = [[given.array(type_) for type_ in (I8, I64, I32)] for _ in range(text_columns)]

    with k.loop(0, pieces) as piece:
        name, name_size = names + name_starts[piece], name_starts[piece + 1] - name_starts[piece]
        shift = shifts[piece]
        with k.loop(firsts[piece], firsts[piece + 1]) as site:
            start, score = centres[site].to(I64) + shift, scores[site].to(I64)
            plus = start.like(ord("+"))
            cells: dict[str, Callable[[], None]] = {
                "chrom": lambda: text.copy(name, name_size),
                "start": lambda: text.number(start),
                "end": lambda: text.number(start + 1),
                "strand": lambda: text.put(on_minus(keto[site]).choose(plus + 2, plus), 1),
                "score": lambda: text.fraction(score, 6),
                "thousandths": lambda: text.small_number((score.to(I32) + 500) // 1000),
                "fpr": lambda: text.fraction(fpr[score].to(I64), 7),
                "no_fpr": lambda: text.literal(b"NA"),
                "call": lambda: text.put((score >= cut).to(I8) + ord("0"), 1),
                "window": lambda: text.put(_letters(k, strong[site], keto[site]), WIDTH),
            }
            for number, column in enumerate(columns):
                if number:
                    text.literal(b"\t")
                cells[column]()
            for letters, starts, index in texts:
                text.literal(b"\t")
                cell = starts + index[site]
                text.copy(letters + cell[0], cell[1] - cell[0])
            text.literal(b"\n")
    written.now = text.length.now
