"""Finding the sites in a run of bases, 64 centres at a time."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.bits import SPARE, set_bits, window_bits
from sixmascan.jit.arguments import Bytes, Int32s, Int64s, Integer
from sixmascan.jit.compiler import run
from sixmascan.jit.cpu import LARGEST_BATCH
from sixmascan.jit.kernel import MANY, Kernel
from sixmascan.jit.values import I8, I64, I128, Pointer, Value
from sixmascan.packed import Packed
from sixmascan.terms import BORDER, FLANK, KETO_BIT, STRANDS, STRONG_BIT, UNKNOWN, WIDTH

# Of shape (2, words): the strong bit and the keto bit of each base in a run, 64 to a word.
BaseBits = NDArray[np.uint64]


class Search:
    """The sites whose centres lie in spans: pairs of [start, end) indexes into `bases`, in order.

    `bases` holds A, C, G, T, UNKNOWN and BORDER, and reaches FLANK beyond each span.
    """

    def __init__(
        self, bases: NDArray[np.uint8], spans: NDArray[np.int64], strand: str = "both"
    ) -> None:
        # Kernels read whole batches, and a window further.
        words = (len(bases) + LARGEST_BATCH) // 64 + 2
        marks, skipped = np.zeros((5, words), np.uint64), np.zeros(2, np.int64)
        self.count = run(
            _find_sites,
            bases=np.ascontiguousarray(bases),
            size=len(bases),
            spans=np.ascontiguousarray(spans),
            span_count=len(spans),
            plus="+" in STRANDS[strand],
            minus="-" in STRANDS[strand],
            marks=marks,
            words=words,
            skipped=skipped,
        )
        if self.count < 0:
            raise ValueError("the spans are out of order, or one lacks its flanks")
        self.size = len(bases)
        self.bits: BaseBits = marks[:2]
        self.starts = marks[-1]  # a bit for each base: does a site's window start here?
        # The adenines that are no sites, by the reason.
        self.skipped = dict(zip(("near_end", "near_unknown"), skipped.tolist(), strict=True))
        self._centres: NDArray[np.int32] | None = None

    @property
    def centres(self) -> NDArray[np.int32]:
        if self._centres is None:
            self._centres = self.list_centres(np.empty(self.count + SPARE, np.int32))
        return self._centres

    @property
    def windows(self) -> Packed:
        return windows_at(self.bits, self.centres)

    def list_centres(self, room: NDArray[np.int32]) -> NDArray[np.int32]:
        return set_bits(self.starts.view(np.uint8), room, first=FLANK)


def windows_at(bits: BaseBits, centres: NDArray[np.int32]) -> Packed:
    windows = np.empty((2, len(centres)), np.uint64)
    run(
        _cut_windows,
        len(centres) >= MANY,
        bits=bits,
        words=bits.shape[1],
        centres=centres,
        count=len(centres),
        windows=windows,
    )
    return windows


def _mark_bases(k: Kernel, bases: Pointer, size: Value, marks: list[Pointer]) -> None:
    """Give each base a bit in each of four arrays."""
    strong, keto, border, unknown = marks

    def mark(word: Value, letters: Value) -> None:
        strong[word] = (letters & 1 << STRONG_BIT).differs(0).bits()
        keto[word] = (letters & 1 << KETO_BIT).differs(0).bits()
        unknown[word], border[word] = letters.equals(UNKNOWN).bits(), letters.equals(BORDER).bits()

    whole, sixty_four = size >> 6, I8.times(64)
    last = k.variable(sixty_four, 0)
    with k.loop(whole << 6, size) as i:
        last.of(I8)[i & 63] = bases[i]
    with k.loop(0, whole) as word:
        mark(word, bases.of(sixty_four)[word])
    mark(whole, last.now)


def _find_sites(
    k: Kernel,
    *,
    bases: Bytes,
    size: Integer,
    spans: Int64s,
    span_count: Integer,
    plus: Integer,
    minus: Integer,
    marks: Int64s,
    words: Integer,
    skipped: Int64s,
) -> Value:
    """Set a bit where each site's window starts. Gives their number, or -1 for a bad span."""
    strong, keto, border, unknown, starts = (marks + words * i for i in range(5))
    _mark_bases(k, bases, size, [strong, keto, border, unknown])
    sites, reached, ones = k.variable(I64, 0), k.variable(I64, 0), k.constant(I64, -1)
    wanted_a, wanted_t = plus * ones, minus * ones

    def from_word(bits: Pointer, word: Value) -> Value:
        return (bits + word).of(I128).now

    with k.loop(0, span_count) as span:
        first, end = spans[span * 2] - FLANK, spans[span * 2 + 1] - FLANK
        with k.when((first < reached.now) | (end < first) | (end > size - 2 * FLANK)):
            k.give(ones)
        reached.now = end
        in_span = k.variable(I64, ones << (first & 63))
        with k.loop(first >> 6, (end + 63) >> 6) as word:
            with k.when(end < word * 64 + 64):
                in_span.now &= ~(ones << (end & 63))
            not_base = from_word(unknown, word) | from_word(border, word)
            is_t = (from_word(keto, word) >> FLANK).to(I64)
            adenines = (~(from_word(strong, word) | not_base) >> FLANK).to(I64) & in_span.now
            adenines &= (is_t & wanted_t) | (~is_t & wanted_a)
            found = k.variable(I64, adenines)
            with k.when(not_base.differs(0)), k.loop(0, 2) as reason:
                bits = from_word(border, word + words * reason)  # and then from `unknown`
                near = found.now & _anywhere_in_window(bits)
                skipped[reason] += near.count_ones()
                found.now ^= near
            starts[word] |= found.now
            sites.now += found.now.count_ones()
            in_span.now = ones
    return sites.now


def _anywhere_in_window(mask: Value) -> Value:
    """Bit i: is any of the mask's bits i to i + WIDTH - 1 set?"""
    covered = 1
    while covered < WIDTH:
        step = min(covered, WIDTH - covered)
        mask |= mask >> step
        covered += step
    return mask.to(I64)


def _cut_windows(
    k: Kernel,
    many: bool,
    *,
    bits: Int64s,
    words: Integer,
    centres: Int32s,
    count: Integer,
    windows: Int64s,
) -> None:
    k.optimised = many
    with k.loop(0, count) as i:
        centre = centres[i]
        windows[i], windows[count + i] = (
            window_bits(bits, centre),
            window_bits(bits + words, centre),
        )
