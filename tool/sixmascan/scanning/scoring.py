"""From a chunk to its sites: the stream's only use of the engine."""

import numpy as np

from sixmascan.engine.scorer import scorer_for
from sixmascan.engine.sites import Search
from sixmascan.model.base import Model
from sixmascan.results import SiteCounts, Sites
from sixmascan.scanning.chunks import Chunk

_NOT_LISTED = np.empty(0, np.int32)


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
        self._scorer, self._cut, self._all_sites = scorer_for(model), cut, all_sites
        self._strand, self._list_scored = strand, list_scored

    def __call__(self, chunk: Chunk) -> Sites:
        return self.at_cut(chunk, self._cut)

    def at_cut(self, chunk: Chunk, cut: int) -> Sites:
        search = Search(chunk.bases, chunk.spans, self._strand)
        found = self._scorer.score(search, 0 if self._all_sites else cut)
        scorable = search.count
        if not scorable and self._strand != "both":
            scorable = Search(chunk.bases, chunk.spans).count
        return Sites(
            chunk.pieces,
            found.centres,
            found.windows,
            found.millionths,
            cut,
            search.centres if self._list_scored else _NOT_LISTED,
            chunk.bases,
            SiteCounts(search.count, **search.skipped, scorable=scorable),
        )


class SiteFinder:
    """Call it with a chunk, from any thread, for every site. With no model, each scores 0."""

    def __call__(self, chunk: Chunk) -> Sites:
        search = Search(chunk.bases, chunk.spans)
        centres, windows = search.centres, search.windows
        counts = SiteCounts(search.count, **search.skipped, scorable=search.count)
        scores = np.zeros(len(centres), np.int32)
        return Sites(chunk.pieces, centres, windows, scores, 1, centres, chunk.bases, counts)
