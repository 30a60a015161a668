"""Finding the sites in a run of bases."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.sites_kernel import SITES, STATE, STEP, find_sites
from sixmascan.engine.steps import Step
from sixmascan.terms import FLANK, STRANDS, WIDTH


class Search(Step):
    """A search for the sites whose centres lie in spans: rows of [start, end) indexes into `bases`.

    `bases` holds A, C, G, T, UNKNOWN and BORDER, and reaches FLANK beyond each span. A scorer runs
    the search, once. Its results can be read after that, and `centres` is empty unless `listed`.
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
        self.most = int(sizes.sum())
        self._centres = np.empty(self.most + STEP if listed else 0, np.int32)
        self._state = np.zeros(len(STATE), np.int64)
        padded = np.concatenate([bases, np.zeros(2 * STEP, np.uint8)])
        plus, minus = (-(sign in STRANDS[strand]) for sign in "+-")
        results = self._state, listed, self._centres
        super().__init__(find_sites, (), padded, spans, len(spans), plus, minus, *results)

    @property
    def count(self) -> int:
        return int(self._state[SITES])

    @property
    def centres(self) -> NDArray[np.int32]:
        return self._centres[: self.count]

    @property
    def skipped(self) -> dict[str, int]:
        """The adenines that are no sites, by the reason."""
        sites, adenines, near_end = self._state[SITES:].tolist()
        return {"near_end": near_end, "near_unknown": adenines - sites - near_end}


def whole_windows(windows: NDArray[np.uint8]) -> Search:
    """For the sites at the centres of ready-made windows, one to a row."""
    centres = np.arange(FLANK, windows.size, WIDTH)
    return Search(windows.ravel(), np.column_stack([centres, centres + 1]))
