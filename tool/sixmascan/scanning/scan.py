"""A scan: one pass over a genome, in bounded memory."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from sixmascan.engine.scorer import Scorer
from sixmascan.engine.sites import Search
from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers.genome import read_blocks
from sixmascan.model.base import Model
from sixmascan.model.store import load_model
from sixmascan.results import Sequences, Sites, Summary
from sixmascan.scanning.chunks import Chunk, Chunker
from sixmascan.scanning.workers import Workers, thread_count
from sixmascan.terms import DEFAULT_MODEL, FLANK, SCALE, STRANDS, WIDTH, StrPath

if TYPE_CHECKING:
    from sixmascan.formats.readers.regions import Regions
    from sixmascan.scanning.selected import SelectedChunks

Made = TypeVar("Made")


def scan(
    genome: StrPath,
    model: Model | StrPath = DEFAULT_MODEL,
    *,
    bed: StrPath | None = None,
    regions: Iterable[str] | str = (),
    ignore_missing: bool = False,
    strand: str = "both",
    fpr: float | None = None,
    min_score: float | None = None,
    all_sites: bool = False,
    threads: int = 1,
) -> Scan:
    """Score a genome's adenines. The arguments are those of `sixmascan scan`.

    Iterating over the result reads the genome, and gives the calls in batches, or every site with
    `all_sites`.
    """
    if strand not in STRANDS:
        raise UsageError(f"--strand must be one of {', '.join(STRANDS)}, not {strand!r}")
    model = load_model(model)
    cut = choose_cut(model, fpr, min_score)
    typed = [regions] if isinstance(regions, str) else list(regions)
    # With few rows to hold, chunks can be larger, and threads wait less for Python between them.
    few_rows = not all_sites and cut >= SCALE // 2
    whole = Chunker(read_blocks(genome, large=few_rows))
    chunks: Chunker | SelectedChunks = whole
    if bed is not None or typed:
        from sixmascan.scanning.selected import SelectedChunks

        chunks = SelectedChunks(genome, whole, bed, typed, ignore_missing)
    return Scan(os.fspath(genome), model, cut, strand, all_sites, thread_count(threads), chunks)


def choose_cut(model: Model, fpr: float | None, min_score: float | None) -> int:
    """The lowest printed score that is a call, in millionths."""
    if fpr is not None and min_score is not None:
        raise UsageError("--fpr and --min-score both set the cut; give one of them")
    if fpr is not None:
        if not 0 < fpr <= 1:
            raise UsageError(f"--fpr must be above 0 and at most 1, such as 0.001, not {fpr:g}")
        return model.cut_at_fpr(fpr)
    if min_score is not None:
        if not 0 <= min_score <= 1:
            raise UsageError(f"--min-score must be between 0 and 1, not {min_score:g}")
        nearest = round(min_score * SCALE)
        return nearest + int(nearest / SCALE < min_score)
    return model.cut


@dataclass
class Scan:
    """Iterate once for batches of `Sites`. After that, `summary` and `sequences` can be read."""

    genome: str
    model: Model
    cut: int  # in millionths
    strand: str
    all_sites: bool
    threads: int
    _chunks: Chunker | SelectedChunks
    _begun: bool = False
    _summary: Summary | None = None

    def __iter__(self) -> Iterator[Sites]:
        with Workers(self.threads) as workers:
            for x, _ in self.map(len, workers):
                # Without the chunk, or a list of the batches would hold the whole genome.
                yield Sites(x.pieces, x.centres, x.bits, x.millionths, x.cut)

    def map(
        self, make: Callable[[Sites], Made], workers: Workers, list_scored: bool = False
    ) -> Iterator[tuple[Sites, Made]]:
        """Each batch with what `make` makes of it, which it does in the thread that scored it.

        `Sites.scored` would take most of a batch's memory, so it is empty without `list_scored`.
        """
        if self._begun:
            raise UsageError("a scan can be read only once; call sixmascan.scan again")
        self._begun = True
        scorer = Scorer(self.model, 0 if self.all_sites else self.cut)

        def work(chunk: Chunk) -> tuple[Sites, Made, dict[str, int]]:
            sites, counts = self._score(chunk, scorer, list_scored)
            return sites, make(sites), counts

        totals: Counter[str] = Counter()
        for sites, made, counts in workers.map(work, self._chunks):
            totals.update(counts)
            yield sites, made
        self._summary = self._summarise(totals)

    @property
    def summary(self) -> Summary:
        if self._summary is None:
            raise UsageError("a scan has no summary until it has been read to its end")
        return self._summary

    @property
    def sequences(self) -> Sequences:
        return self._chunks.sequences

    @property
    def regions(self) -> Regions | None:
        """The BED's rows and then the typed regions, known from the first batch on."""
        return None if isinstance(self._chunks, Chunker) else self._chunks.regions

    def _score(self, chunk: Chunk, scorer: Scorer, listed: bool) -> tuple[Sites, dict[str, int]]:
        pieces = chunk.pieces
        spans = np.column_stack([pieces.at, pieces.at + (pieces.end - pieces.start)])
        search = Search(chunk.bases, spans, self.strand, listed)
        x = scorer.score(search)
        sites = Sites(
            pieces, x.centres, x.windows, x.millionths, self.cut, search.centres, chunk.bases
        )
        counts = {"scored": search.count, "calls": int(np.count_nonzero(sites.call))}
        scorable = search
        if not search.count and self.strand != "both":
            scorable = Search(chunk.bases, spans)  # the other strand may have sites
            scorer.score(scorable)
        return sites, {**counts, **search.skipped, "scorable": scorable.count}

    def _summarise(self, totals: Counter[str]) -> Summary:
        lengths, chunks = self.sequences.lengths, self._chunks
        if not len(lengths):
            raise InputError(self.genome, "the file is empty; check the step that made it")
        if isinstance(chunks, Chunker):
            regions = clipped = missing = 0
            if not totals["scorable"]:
                raise InputError(self.genome, _why_nothing_scores(int(lengths.max())))
        else:
            regions, clipped, missing = len(chunks.regions), chunks.clipped, chunks.missing
        background = self.model.fpr_background
        return Summary(
            model=self.model.name,
            cut=self.cut / SCALE,
            fpr=float(background.fpr(self.cut)) if background else None,
            strand=self.strand,
            sequences=len(lengths),
            bases=int(lengths.sum()),
            short_sequences=int((lengths < WIDTH).sum()),
            regions=regions,
            clipped_regions=clipped,
            missing_regions=missing,
            scored=totals["scored"],
            skipped={reason: totals[reason] for reason in ("near_end", "near_unknown")},
            calls=totals["calls"],
        )


def _why_nothing_scores(longest: int) -> str:
    need = f"a site needs an A or T with {FLANK} known bases on each side"
    if not longest:
        return "nothing to score: the sequences are empty, with only their headers"
    if longest < WIDTH:
        return f"nothing to score: the sequences are too short (at most {longest} bases); {need}"
    return f"nothing to score: {need}, and here there is only N, C or G, or N or an end is too near"
