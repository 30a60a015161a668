"""Running a scan: its batches go through the sinks, and its totals become a summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers.mistaken_windows import are_windows, use_classify
from sixmascan.formats.writers.output import Outputs
from sixmascan.model.base import Model
from sixmascan.results import Sequences, Sites, Summary
from sixmascan.scanning.genome import GenomeChunks
from sixmascan.scanning.outputs import ScanFiles
from sixmascan.scanning.scoring import ChunkScorer
from sixmascan.scanning.sinks import FinishedScan
from sixmascan.scanning.sinks.totals import TotalsSink
from sixmascan.scanning.stream import Sink, stream
from sixmascan.scanning.workers import Workers
from sixmascan.terms import FLANK, SCALE, WIDTH

if TYPE_CHECKING:
    from pandas import DataFrame

    from sixmascan.genes.annotation import Annotation


@dataclass
class Scan:
    """What `sixmascan.scan` returns. Iterate over it for batches of `Sites`.

    Each iteration reads the genome. After the first, `summary` and `sequences` are known.
    """

    _chunks: GenomeChunks
    model: Model
    cut: int  # in millionths; a scan for the top N sets it when it ends
    top: int | None
    strand: str
    all_sites: bool
    threads: int
    _annotation: Annotation | None
    _ignore_missing: bool
    _summary: Summary | None = None

    @property
    def genome(self) -> str:
        return self._chunks.path

    @property
    def summary(self) -> Summary:
        if self._summary is None:
            raise _not_yet_read("summary")
        return self._summary

    @property
    def sequences(self) -> Sequences:
        """The names and lengths of the genome's sequences."""
        if self._summary is None:
            raise _not_yet_read("sequences")
        return self._chunks.sequences

    def __iter__(self) -> Iterator[Sites]:
        with Workers(self.threads) as workers:
            for sites in self._batches([], workers, list_scored=False):
                yield sites.alone()  # or a list of the batches would hold the whole genome
        if self._annotation:
            self._annotation.check(self.sequences, self.genome, self._ignore_missing)

    def to_dataframe(self) -> DataFrame:
        """The sites as one pandas table, with the columns of the TSV output."""
        from sixmascan.scanning.dataframe import sites_dataframe

        return sites_dataframe(self, self.model, self._annotation)

    def write(self, files: ScanFiles) -> None:
        """Run the scan for these files, which have been checked. All are written, or none."""
        selected = self._chunks.selected
        with Outputs() as outputs, Workers(self.threads) as workers:
            sinks = files.sinks(
                outputs, self.model, self._annotation, self._ignore_missing, workers
            )
            counters = []
            if selected and files.count_in_regions:
                from sixmascan.scanning.sinks.regions import RegionSink

                counters.append(RegionSink(selected.regions, selected.selection))
            for _ in self._batches([*sinks, *counters], workers, files.count_scored_sites):
                pass
            counts = counters.pop().counts(selected.regions) if selected and counters else None
            finished = FinishedScan(self.genome, self.model, self.summary, self.sequences, counts)
            for sink in sinks:
                sink.finish(finished)
            files.finish(outputs, finished)

    def _batches(
        self, sinks: Sequence[Sink[Sites, Any]], workers: Workers, list_scored: bool
    ) -> Iterator[Sites]:
        totals = TotalsSink()
        sinks = [totals, *sinks]
        if self.top is None:
            scorer = ChunkScorer(
                self.model,
                self.cut,
                all_sites=self.all_sites,
                strand=self.strand,
                list_scored=list_scored,
            )
            yield from stream(self._chunks, scorer, sinks, workers)
        else:
            from sixmascan.scanning.top import TopScan

            best = TopScan(self.top, self.model, self.strand, list_scored, workers)
            yield from (best.all_sites if self.all_sites else best.calls)(self._chunks, sinks)
            self.cut = best.cut
        self._summary = self._summarise(totals)

    def _summarise(self, totals: TotalsSink) -> Summary:
        lengths, selected = self._chunks.sequences.lengths, self._chunks.selected
        if not selected and not totals.counts.scorable:
            raise InputError(self.genome, _why_nothing_scores(self._chunks.sequences))
        background = self.model.fpr_background
        return Summary(
            model=self.model.name,
            cut=self.cut / SCALE,
            fpr=float(background.fpr(self.cut)) if background else None,
            top=None if self.top is None else int(self.top),
            strand=self.strand,
            sequences=len(lengths),
            bases=int(lengths.sum()),
            short_sequences=int((lengths < WIDTH).sum()),
            regions=len(selected.regions) if selected else 0,
            clipped_regions=selected.clipped if selected else 0,
            missing_regions=selected.missing if selected else 0,
            scored=totals.counts.scored,
            skipped={
                "near_end": totals.counts.near_end,
                "near_unknown": totals.counts.near_unknown,
            },
            calls=totals.calls,
            expected=self.model.expected(self.cut)._asdict(),
        )


def _not_yet_read(attribute: str) -> UsageError:
    return UsageError(
        f"a scan has no `{attribute}` until it has been read to its end; "
        "first iterate over it, or call its `to_dataframe()`"
    )


def _why_nothing_scores(sequences: Sequences) -> str:
    need = f"a site needs an A or T with {FLANK} known bases on each side"
    longest = int(sequences.lengths.max())
    if not longest:
        return "nothing to score: the sequences are empty, with only their headers"
    if longest < WIDTH:
        return f"nothing to score: the sequences are too short (at most {longest} bases); {need}"
    why = f"nothing to score: {need}, and here there is only N, C or G, or N or an end is too near"
    return f"{why}; {use_classify()}" if are_windows(sequences.lengths) else why
