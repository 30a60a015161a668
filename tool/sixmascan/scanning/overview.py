"""Gathering what a report shows of a scan, in memory that does not grow with the genome."""

from dataclasses import replace

import numpy as np

from sixmascan.engine.scorer import Scorer
from sixmascan.engine.sites import Search
from sixmascan.findings import Counts, RegionCounts, ScanFindings, Site
from sixmascan.results import Sites
from sixmascan.scanning.scan import Scan
from sixmascan.scanning.tallies import NO_BINS, count_bins, join_bins
from sixmascan.terms import BASE_OF_BITS, BASES, WIDTH

TOP_SITES = 25
MOST_SITES_LISTED = 10_000
MOST_BINS = 100_000  # besides each sequence's first

_BYTES = -(-WIDTH // 8)
_BITS_OF_BYTE = np.arange(256)[:, None] >> np.arange(8) & 1


class Overview:
    """Show `add` each batch of the scan, and then ask for the `findings`."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._bins, self._bin_size = [NO_BINS], 1
        self._unjoined = self._scored = 0
        self._top: list[Site] = []
        self._every: list[Site] = []
        self._scorer: Scorer | None = None
        # For each strand, how often each byte of the calls' bits has each value.
        self._bytes = np.zeros((2, len(BASE_OF_BITS), _BYTES, 256), np.int64)

    def add(self, sites: Sites) -> None:
        self._add_bins(sites)
        self._add_top(sites)
        self._add_bases(sites)
        self._scored += len(sites.scored)
        if len(sites.scored) and self._scored <= MOST_SITES_LISTED:
            self._every += _listed(self._with_every_site(sites))

    def findings(self, regions: RegionCounts | None) -> ScanFindings:
        self._join()
        return ScanFindings(
            genome=self._scan.genome,
            summary=self._scan.summary,
            sequences=self._scan.sequences,
            bins=self._bins[0],
            bin_size=self._bin_size,
            base_counts=self._base_counts(),
            top=self._top,
            every=self._every if self._scored <= MOST_SITES_LISTED else None,
            regions=regions,
        )

    def _add_bins(self, sites: Sites) -> None:
        # Skips the sizes that `_join` is sure to refuse, since this batch alone has too many bins.
        while len(sites.scored) // self._bin_size - len(sites.pieces.names) > MOST_BINS:
            self._bin_size *= 10
        for part in count_bins(sites, self._bin_size):
            self._bins.append(part)
            self._unjoined += len(part.start)
            if self._unjoined > MOST_BINS:
                self._join()

    def _join(self) -> None:
        """The genome's size is unknown until its end, so bins grow whenever there are too many."""
        bins = join_bins(self._bins, self._bin_size)
        while np.count_nonzero(np.diff(bins.record) == 0) > MOST_BINS:
            self._bin_size *= 10
            bins = join_bins([bins], self._bin_size)
        self._bins, self._unjoined = [bins], 0

    def _add_top(self, sites: Sites) -> None:
        """Of sites that tie, the earlier in the genome is kept."""
        to_beat = self._top[-1].score if len(self._top) == TOP_SITES else -1
        rows = np.flatnonzero(sites.call & (sites.score > to_beat))
        if len(rows):
            best = rows[np.argsort(-sites.millionths[rows], kind="stable")[:TOP_SITES]]
            self._top += _listed(sites.take(np.sort(best)))
            self._top = sorted(self._top, key=lambda site: -site.score)[:TOP_SITES]

    def _add_bases(self, sites: Sites) -> None:
        """Counts eight positions at a time: spelling out millions of windows would take seconds."""
        for counts, on_strand in zip(self._bytes, (~sites.minus, sites.minus), strict=True):
            strong, keto = sites.bits.compress(sites.call & on_strand, axis=1)
            masks = (~strong & ~keto, strong & ~keto, ~strong & keto, strong & keto)
            for of_base, mask in zip(counts, masks, strict=True):
                for i in range(_BYTES):
                    of_base[i] += np.bincount(mask.view(np.uint8)[i::8], minlength=256)

    def _base_counts(self) -> Counts:
        plus, minus = (self._bytes @ _BITS_OF_BYTE).reshape(2, len(BASE_OF_BITS), -1)[..., :WIDTH]
        bases = np.array([BASE_OF_BITS.index(base) for base in BASES])
        return (plus[bases] + minus[bases ^ 2, ::-1]).T

    def _with_every_site(self, sites: Sites) -> Sites:
        """A scan for calls drops the other sites before their scores are known."""
        if len(sites) == len(sites.scored):
            return sites
        self._scorer = self._scorer or Scorer(self._scan.model)
        spans = sites.scored[:, None] + np.arange(2)
        found = self._scorer.score(Search(sites.bases, spans))
        return replace(
            sites, centres=found.centres, bits=found.windows, millionths=found.millionths
        )


def _listed(sites: Sites) -> list[Site]:
    records, windows = sites.pieces.record[sites.piece], sites.window.astype(str)
    columns = (records, sites.start, sites.strand, sites.score, windows)
    return list(map(Site, *(column.tolist() for column in columns)))
