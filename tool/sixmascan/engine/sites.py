"""Finding the sites in a run of bases, and cutting out their windows."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.steps import Batch, Step
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I8, I32, I64, I128, Value
from sixmascan.terms import BORDER, FLANK, KETO_BIT, STRANDS, STRONG_BIT, UNKNOWN, WIDTH

_STEP = 64  # centres looked at together
_ROUND = 8192  # the most sites found in one call: whole batches, which fit the second-level cache
_SPAN, _DONE, _SITES, _ADENINES, _NEAR_END = _STATE = range(5)


class Search(Step):
    """A search for the sites whose centres lie in spans: rows of [start, end) indexes into `bases`.

    `bases` holds A, C, G, T, UNKNOWN and BORDER, and reaches FLANK beyond each span. A scorer runs
    the search, once. Its results can be read after that.
    """

    def __init__(
        self, bases: NDArray[np.uint8], spans: NDArray[np.int64], strand: str = "both"
    ) -> None:
        sizes, last = spans[:, 1] - spans[:, 0], len(bases) - FLANK
        if len(spans) and (sizes.min() < 0 or spans.min() < FLANK or spans.max() > last):
            raise ValueError("a span lacks its flanks")
        self.most = int(sizes.sum())
        self._centres, self._state = np.empty(self.most, np.int32), np.zeros(len(_STATE), np.int64)
        padded = np.concatenate([bases, np.zeros(2 * _STEP, np.uint8)])
        plus, minus = (-(sign in STRANDS[strand]) for sign in "+-")
        super().__init__(
            _find_sites, (), padded, spans, len(spans), plus, minus, self._centres, self._state
        )

    @property
    def centres(self) -> NDArray[np.int32]:
        return self._centres[: self._state[_SITES]]

    @property
    def skipped(self) -> dict[str, int]:
        """The adenines that are no sites, by the reason."""
        sites, adenines, near_end = self._state[_SITES:].tolist()
        return {"near_end": near_end, "near_unknown": adenines - sites - near_end}


def whole_windows(windows: NDArray[np.uint8]) -> Search:
    """For the sites at the centres of ready-made windows, one to a row."""
    centres = np.arange(FLANK, windows.size, WIDTH)
    return Search(windows.ravel(), np.column_stack([centres, centres + 1]))


def _find_sites(k: Kernel) -> None:
    """Go on from where the last call stopped, and add a round of sites to those in hand."""
    k.hot = True
    given, batch = k.arguments, Batch(k)
    bases, spans, span_count = given.array(I8), given.array(I64), given.integer()
    plus, minus = given.integer(), given.integer()
    all_centres, state = given.array(I32), given.array(I64)
    before = batch.count.now
    sites, all_centres = k.variable(I64, before), all_centres + (state[_SITES] - before)

    with k.repeat(lambda: (state[_SPAN] < span_count) & (sites.now - before < _ROUND - _STEP)):
        span = spans + state[_SPAN] * 2
        first, end = span[0] + state[_DONE], span[1]
        finished = first + _STEP >= end
        state[_SPAN] += finished.to(I64)
        state[_DONE] = (~finished).choose(state[_DONE] + _STEP, 0)
        with k.when(first < end):
            # Bit i of each mask below is about the base at which the window of `first + i` starts.
            text = (bases + (first - FLANK)).of(I8.times(2 * _STEP)).now
            strong, keto = ((text & 1 << bit).differs(0).bits() for bit in (STRONG_BIT, KETO_BIT))
            unknown, border = (text.equals(byte).bits() for byte in (UNKNOWN, BORDER))

            in_span = k.constant(I64, -1) >> (first + _STEP - end).at_least(0)
            is_t = (keto >> FLANK).to(I64)
            adenines = (~(strong | unknown | border) >> FLANK).to(I64) & in_span
            adenines &= (is_t & minus) | (~is_t & plus)
            found = k.variable(I64, adenines)
            state[_ADENINES] += adenines.count_ones()
            with k.when((unknown | border).differs(0)):
                near_end = adenines & _anywhere_in_window(border)
                state[_NEAR_END] += near_end.count_ones()
                found.now &= ~(near_end | _anywhere_in_window(unknown))

            halves = [(x.to(I64), (x >> _STEP).to(I64) << 1) for x in (strong, keto)]
            with k.each_set_bit(found.now) as i:
                for bits, (low, high) in zip((batch.strong, batch.keto), halves, strict=True):
                    bits[sites.now] = low >> i | high << (~i & 63)
                batch.centres[sites.now] = all_centres[sites.now] = (first + i).to(I32)
                sites.now += 1
    state[_SITES] += sites.now - before
    batch.count.now = sites.now


def _anywhere_in_window(mask: Value) -> Value:
    """Bit i: is any of the mask's bits i to i + WIDTH - 1 set?"""
    assert mask.type == I128
    covered = 1
    while covered < WIDTH:
        step = min(covered, WIDTH - covered)
        mask |= mask >> step
        covered += step
    return mask.to(I64)
