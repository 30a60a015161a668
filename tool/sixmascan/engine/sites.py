"""Finding the sites in a run of bases."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.program import Program
from sixmascan.engine.sites_kernel import SITES, STATE, STEP, find_sites
from sixmascan.engine.steps import Batch, Step
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I32, I64
from sixmascan.packed import Packed
from sixmascan.terms import FLANK, STRANDS, WIDTH


class Search:
    """A search for the sites whose centres lie in spans: rows of [start, end) indexes into `bases`.

    `bases` holds A, C, G, T, UNKNOWN and BORDER, and reaches FLANK beyond each span. Any number of
    scorers can score one search.
    """

    def __init__(
        self,
        bases: NDArray[np.uint8],
        spans: NDArray[np.int64],
        strand: str = "both",
        listed: bool = False,
    ) -> None:
        sizes, last = spans[:, 1] - spans[:, 0], len(bases) - FLANK
        if len(spans) and (sizes.min() < 0 or spans.min() < FLANK or spans.max() > last):
            raise ValueError("a span lacks its flanks")
        self._state = np.zeros(len(STATE), np.int64)
        padded = np.concatenate([bases, np.zeros(2 * STEP, np.uint8)])
        plus, minus = (-(sign in STRANDS[strand]) for sign in "+-")
        results = self._state, False, np.empty(0, np.int32)
        source = Step(find_sites, (), padded, spans, len(spans), plus, minus, *results)
        self.centres, self.windows, _ = Program([[]], 1).run(source, int(sizes.sum()))
        self.count = len(self.centres)

    @property
    def skipped(self) -> dict[str, int]:
        """The adenines that are no sites, by the reason."""
        sites, adenines, near_end = self._state[SITES:].tolist()
        return {"near_end": near_end, "near_unknown": adenines - sites - near_end}


def whole_windows(windows: NDArray[np.uint8]) -> Search:
    """For the sites at the centres of ready-made windows, one to a row."""
    centres = np.arange(FLANK, windows.size, WIDTH)
    return Search(windows.ravel(), np.column_stack([centres, centres + 1]))


def take_packed(windows: Packed) -> Step:
    strong, keto = map(np.ascontiguousarray, windows)
    return Step(_take_packed, (), strong, keto, len(strong), 0)


def _take_packed(k: Kernel) -> None:
    given, batch = k.arguments, Batch(k)
    strong, keto, count, done = given.array(I64), given.array(I64), given.integer(), given.slot()
    end = (done.now + 8192).at_most(count)
    with k.loop(done.now, end) as i:
        at = batch.count.now
        batch.strong[at], batch.keto[at], batch.centres[at] = strong[i], keto[i], i.to(I32)
        batch.count.now = at + 1
    done.now = end
