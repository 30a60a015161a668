"""How many adenines a scan scored, skipped and called."""

import numpy as np

from sixmascan.results import SiteCounts, Sites


class TotalsSink:
    def __init__(self) -> None:
        self.counts = SiteCounts()
        self.calls = 0

    def prepare(self, sites: Sites) -> tuple[SiteCounts, int]:
        return sites.counts, int(np.count_nonzero(sites.call))

    def add(self, part: tuple[SiteCounts, int]) -> None:
        counts, calls = part
        self.counts = SiteCounts(*(a + b for a, b in zip(self.counts, counts, strict=True)))
        self.calls += calls
