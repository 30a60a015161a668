"""The kernel that finds sites, 64 centres at a time, and cuts out their windows."""

from sixmascan.engine.steps import Batch
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I8, I32, I64, I128, Value
from sixmascan.terms import BORDER, FLANK, KETO_BIT, STRONG_BIT, UNKNOWN, WIDTH

STEP = 64  # centres looked at together
SPAN, DONE, SITES, ADENINES, NEAR_END = STATE = range(5)
_ROUND = 8192  # the most sites found in one call: whole batches, which fit the second-level cache


def find_sites(k: Kernel) -> None:
    """Go on from where the last call stopped, and add a round of sites to those in hand."""
    k.hot = True
    given, batch = k.arguments, Batch(k)
    bases, spans, span_count = given.array(I8), given.array(I64), given.integer()
    plus, minus = given.integer(), given.integer()
    state, listed, all_centres = given.array(I64), given.integer(), given.array(I32)
    before = batch.count.now
    sites = k.variable(I64, before)

    with k.repeat(lambda: (state[SPAN] < span_count) & (sites.now - before < _ROUND - STEP)):
        span = spans + state[SPAN] * 2
        first, end = span[0] + state[DONE], span[1]
        finished = first + STEP >= end
        state[SPAN] += finished.to(I64)
        state[DONE] = (~finished).choose(state[DONE] + STEP, 0)
        with k.when(first < end):
            # Bit i of each mask below is about the base at which the window of `first + i` starts.
            text = (bases + (first - FLANK)).of(I8.times(2 * STEP)).now
            strong, keto = ((text & 1 << bit).differs(0).bits() for bit in (STRONG_BIT, KETO_BIT))
            unknown, border = (text.equals(byte).bits() for byte in (UNKNOWN, BORDER))

            in_span = k.constant(I64, -1) >> (first + STEP - end).at_least(0)
            is_t = (keto >> FLANK).to(I64)
            adenines = (~(strong | unknown | border) >> FLANK).to(I64) & in_span
            adenines &= (is_t & minus) | (~is_t & plus)
            found = k.variable(I64, adenines)
            state[ADENINES] += adenines.count_ones()
            with k.when((unknown | border).differs(0)):
                near_end = adenines & _anywhere_in_window(border)
                state[NEAR_END] += near_end.count_ones()
                found.now &= ~(near_end | _anywhere_in_window(unknown))

            halves = [(x.to(I64), (x >> STEP).to(I64) << 1) for x in (strong, keto)]
            with k.each_set_bit(found.now) as i:
                for bits, (low, high) in zip((batch.strong, batch.keto), halves, strict=True):
                    bits[sites.now] = low >> i | high << (~i & 63)
                batch.centres[sites.now] = (first + i).to(I32)
                sites.now += 1
    with k.when(listed.differs(0)), k.loop(0, sites.now - before, STEP) as i:
        centres = (batch.centres + before + i).of(I32.times(STEP)).now
        (all_centres + state[SITES] + i).of(centres.type).now = centres
    state[SITES] += sites.now - before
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
