"""A scan for the N best sites, whose cut is known only when the genome has been read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from sixmascan.model.base import Model
from sixmascan.results import Pieces, Sites, genome_places
from sixmascan.scanning.chunks import Chunk, held_back
from sixmascan.scanning.genome import GenomeChunks
from sixmascan.scanning.scoring import ChunkScorer
from sixmascan.scanning.sinks.top import TopSink
from sixmascan.scanning.stream import Sink, stream
from sixmascan.scanning.workers import Workers

Sinks = Sequence[Sink[Sites, Any]]


class TopScan:
    """Take every batch of `calls` or of `all_sites`. Then `cut` is the lowest call's score."""

    def __init__(
        self, count: int, model: Model, strand: str, list_scored: bool, workers: Workers
    ) -> None:
        self._model, self._strand, self._list_scored = model, strand, list_scored
        self._top, self._workers = TopSink(count), workers
        self.cut = model.cut  # stays so if the scan has no site at all

    def calls(self, chunks: GenomeChunks, sinks: Sinks) -> Iterator[Sites]:
        """One pass. The sinks get each chunk's scored sites as it goes, and the calls after it."""
        self._find_best(chunks, [_WithoutCalls(sink) for sink in sinks])
        batches = self._top.calls(chunks.sequences.names, self.cut)
        yield from stream(batches, lambda sites: sites, sinks, self._workers)

    def all_sites(self, chunks: GenomeChunks, sinks: Sinks) -> Iterator[Sites]:
        """Two passes, since each row says whether it is a call. A pipe's bases are kept between."""
        scorer = ChunkScorer(
            self._model, 0, all_sites=True, strand=self._strand, list_scored=self._list_scored
        )
        with nullcontext(chunks) if chunks.can_be_read_again else held_back(chunks) as repeatable:
            self._find_best(repeatable, [])
            parts = self._with_cuts(repeatable)
            yield from stream(parts, lambda part: scorer.at_cut(*part), sinks, self._workers)

    def _find_best(self, chunks: Iterable[Chunk], sinks: Sinks) -> None:
        list_scored = self._list_scored and bool(sinks)
        scorer = ChunkScorer(self._model, 0, strand=self._strand, list_scored=list_scored)

        def candidates(chunk: Chunk) -> Sites:
            return scorer.at_cut(chunk, self._top.lowest_useful_score)

        for _ in stream(chunks, candidates, [self._top, *sinks], self._workers):
            pass
        if len(scores := self._top.best().millionths):
            self.cut = int(scores.min())

    def _with_cuts(self, chunks: Iterable[Chunk]) -> Iterator[tuple[Chunk, int]]:
        """Past the last call that scores just the cut, a site must score more to be a call."""
        best = self._top.best()
        tied = genome_places(best.record, best.start)[best.millionths == self.cut]
        border = tied.max(initial=-1) + 1
        for chunk in chunks:
            pieces = chunk.pieces
            middle = (border - genome_places(pieces.record, 0)).clip(pieces.start, pieces.end)
            before = pieces._replace(end=middle)
            after = pieces._replace(start=middle, at=pieces.at + middle - pieces.start)
            for part, cut in ((before, self.cut), (after, self.cut + 1)):
                if (part.start < part.end).any():
                    yield Chunk(chunk.bases, _not_empty(part)), cut


def _not_empty(pieces: Pieces) -> Pieces:
    return pieces.take(np.flatnonzero(pieces.start < pieces.end))


class _WithoutCalls:
    """Hides a batch's candidates from a sink, since better ones may yet come."""

    def __init__(self, sink: Sink[Sites, Any]) -> None:
        self._sink = sink

    def prepare(self, sites: Sites) -> Any:
        return self._sink.prepare(sites.take(np.empty(0, np.intp)))

    def add(self, part: Any) -> None:
        self._sink.add(part)
