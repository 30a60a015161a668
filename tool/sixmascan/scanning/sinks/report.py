"""The sink that gathers what a scan's page shows, in memory that does not grow with the genome."""

from collections import Counter
from dataclasses import replace

import numpy as np

from sixmascan.arrays import Integers
from sixmascan.counting import GrowingBins
from sixmascan.engine.scorer import scorer_for
from sixmascan.engine.sites import Search
from sixmascan.formats.writers.output import Outputs
from sixmascan.formats.writers.text import write_text
from sixmascan.model.base import Model
from sixmascan.packed import Packed, on_own_strand, pack
from sixmascan.report.findings import ScanFindings, Site
from sixmascan.report.scan import scan_page
from sixmascan.results import Sites
from sixmascan.scanning.sinks import FinishedScan
from sixmascan.scanning.sinks.genes import GeneSink
from sixmascan.terms import BASES, WIDTH, StrPath

BEST_SITES = 25
MOST_SITES_LISTED = 10_000

_BITS_OF_BYTE = np.arange(256)[:, None] >> np.arange(8) & 1


class ReportSink:
    """`genes` must finish before it does."""

    def __init__(
        self, outputs: Outputs, path: StrPath, model: Model, genes: GeneSink | None = None
    ) -> None:
        self._outputs, self._path, self._genes = outputs, path, genes
        self._bins = GrowingBins(sets=2)
        self._best, self._every = _BestCalls(), _EverySite(model)
        self._base_counts = np.zeros((WIDTH, len(BASES)), np.int64)

    def prepare(self, sites: Sites) -> tuple[Sites, Sites, Integers]:
        calls = sites.take(np.flatnonzero(sites.call))
        return sites, calls, _count_bases(calls.bits)

    def add(self, part: tuple[Sites, Sites, Integers]) -> None:
        sites, calls, base_counts = part
        self._bins.add(sites.pieces, [sites.scored, calls.centres])
        self._best.add(calls)
        self._every.add(sites, calls)
        self._base_counts += base_counts

    def finish(self, scan: FinishedScan) -> None:
        findings = ScanFindings(
            genome=scan.genome,
            model=scan.model,
            summary=scan.summary,
            sequences=scan.sequences,
            density=self._bins.density(),
            base_counts=self._base_counts,
            best=self._best.sites,
            copies=self._best.copies,
            every=self._every.sites(),
            regions=scan.regions,
            genes=self._genes.counts if self._genes else None,
        )
        write_text(self._outputs, self._path, [scan_page(findings)])


class _BestCalls:
    """The highest calls, and how often each one's window occurs among all the calls.

    Equal windows have equal scores, and of sites that tie the earlier is kept. So a window that
    is among the best at the end has been since its first copy, and no other needs counting.
    """

    def __init__(self) -> None:
        self.sites: list[Site] = []
        self.copies: Counter[str] = Counter()

    def add(self, calls: Sites) -> None:
        lowest = self.sites[-1].score if len(self.sites) == BEST_SITES else 0
        calls = calls.take(np.flatnonzero(calls.score >= lowest))
        if not len(calls):
            return
        best = np.argsort(-calls.millionths, kind="stable")[:BEST_SITES]
        self.sites += _listed(calls.take(np.sort(best)))
        self.sites = sorted(self.sites, key=lambda site: -site.score)[:BEST_SITES]
        windows = on_own_strand(calls.bits[:, calls.score >= self.sites[-1].score])
        self.copies = Counter(
            {x.window: self.copies[x.window] + _occurrences(x.window, windows) for x in self.sites}
        )


class _EverySite:
    """Every site with its score, as long as there are few."""

    def __init__(self, model: Model) -> None:
        self._model, self._scored = model, 0
        self._sites: list[Site] = []
        self._calls: set[tuple[int, int]] = set()

    def add(self, sites: Sites, calls: Sites) -> None:
        self._scored += len(sites.scored)
        if self._scored > MOST_SITES_LISTED:
            return
        self._calls.update((site.record, site.start) for site in _listed(calls))
        if len(sites) < len(sites.scored):
            # A scan for calls drops the other sites before their scores are known.
            spans = sites.scored[:, None] + np.arange(2)
            found = scorer_for(self._model).score(Search(sites.bases, spans))
            sites = replace(
                sites, centres=found.centres, bits=found.windows, millionths=found.millionths
            )
        if len(sites.scored):
            self._sites += _listed(sites)

    def sites(self) -> list[Site] | None:
        if self._scored > MOST_SITES_LISTED:
            return None
        return [x._replace(is_call=(x.record, x.start) in self._calls) for x in self._sites]


def _listed(sites: Sites) -> list[Site]:
    records, windows = sites.pieces.record[sites.piece], sites.window.astype(str)
    columns = (records, sites.start, sites.strand, sites.score, windows, sites.call)
    return list(map(Site, *(column.tolist() for column in columns)))


def _occurrences(window: str, windows: Packed) -> int:
    wanted = pack(np.frombuffer(window.encode(), np.uint8)[None])
    return int((windows == wanted).all(axis=0).sum())


def _count_bases(windows: Packed) -> Integers:
    """As [position, base]. It counts eight positions at a time, since spelling them out is slow."""
    strong, keto = np.ascontiguousarray(on_own_strand(windows))
    counts = []
    for has_base in (~strong & ~keto, strong & ~keto, strong & keto, ~strong & keto):
        eights = has_base.view(np.uint8).reshape(-1, 8).T[: -(-WIDTH // 8)]
        counts.append([np.bincount(eight, minlength=256) for eight in eights])
    return (np.array(counts) @ _BITS_OF_BYTE).reshape(len(BASES), -1)[:, :WIDTH].T
