"""From a chunk to its sites: the stream's only use of the engine."""

import numpy as np

from sixmascan.engine.program import Program
from sixmascan.engine.rows import answer_bases
from sixmascan.engine.scorer import Scorer
from sixmascan.engine.sites import Search
from sixmascan.model.base import Model
from sixmascan.results import SiteCounts, Sites
from sixmascan.scanning.chunks import Chunk


class ChunkScorer:
    """Call it with a chunk, from any thread, for the calls; with `all_sites`, for every site.

    `Sites.scored` would take most of a batch's memory, so it is empty without `list_scored`.
    """

    def __init__(
        self,
        model: Model,
        cut: int,
        *,
        all_sites: bool = False,
        strand: str = "both",
        list_scored: bool = False,
    ) -> None:
        self._scorer = Scorer(model, 0 if all_sites else cut)
        self._cut, self._strand, self._list_scored = cut, strand, list_scored

    def __call__(self, chunk: Chunk) -> Sites:
        search = Search(chunk.bases, chunk.spans, self._strand, self._list_scored)
        found = self._scorer.score(search)
        either_strand = search
        if not search.count and self._strand != "both":
            either_strand = Search(chunk.bases, chunk.spans)
            self._scorer.score(either_strand)
        return Sites(
            chunk.pieces,
            found.centres,
            found.windows,
            found.millionths,
            self._cut,
            search.centres,
            chunk.bases,
            SiteCounts(search.count, **search.skipped, scorable=either_strand.count),
        )


class SiteFinder:
    """Call it with a chunk, from any thread, for every site. With no model, each scores 0."""

    def __init__(self) -> None:
        self._program = Program([[answer_bases()]], 1)

    def __call__(self, chunk: Chunk) -> Sites:
        search = Search(chunk.bases, chunk.spans)
        centres, windows, _ = self._program.run(search, search.most)
        counts = SiteCounts(search.count, **search.skipped, scorable=search.count)
        scores = np.zeros(len(centres), np.int32)
        return Sites(chunk.pieces, centres, windows, scores, 1, centres, chunk.bases, counts)
