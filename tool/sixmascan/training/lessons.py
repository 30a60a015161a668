"""Made-up windows for the trees to learn from.

Sites are few, and trees learn little from each. A network can score any number of windows that
look like sites, and from those the trees learn most of what it knows.
"""

import numpy as np

from sixmascan.packed import Packed
from sixmascan.terms import FLANK, WIDTH

_LONGEST_ARM = 12  # of the middle that one window gives to another
_ALL_BUT_THE_CENTRE = np.uint64((1 << WIDTH) - 1 - (1 << FLANK))


def made_up(middles: Packed, ends: Packed, rng: np.random.Generator) -> Packed:
    """Each middle between other ends, with one base in 16 drawn afresh.

    Both are as many, and have A at their centres.
    """

    def random_bits(rows: int) -> Packed:
        return rng.integers(1 << WIDTH, size=(rows, middles.shape[1]), dtype=np.uint64)

    left, right = rng.integers(_LONGEST_ARM, size=middles.shape)
    middle = ((2 << FLANK + right) - (1 << FLANK - left)).astype(np.uint64)
    joined = middles & middle | ends & ~middle
    changed = np.bitwise_and.reduce(random_bits(4)) & _ALL_BUT_THE_CENTRE
    return joined & ~changed | random_bits(2) & changed
