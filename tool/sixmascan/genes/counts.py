"""Counting sets of sites by feature and by gene."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sixmascan.arrays import Integers
from sixmascan.counting import Centres, SegmentCounts
from sixmascan.genes.annotation import FEATURES, Annotation
from sixmascan.results import Pieces


@dataclass(frozen=True, eq=False)
class GeneCounts:
    """Each array has a row for each set of sites. The first set is the scored adenines."""

    annotation: Annotation
    by_feature: Integers  # [set, feature]. Every site is in exactly one
    in_genes: Integers  # [set, gene]. A site counts in every gene that holds it, on either strand
    in_promoters: Integers  # the same, whatever else lies in the promoter

    @property
    def totals(self) -> Integers:
        return self.by_feature.sum(axis=1)


class GeneCounter:
    def __init__(self, annotation: Annotation, sets: int) -> None:
        self._annotation = annotation
        self._segments = SegmentCounts(annotation.edges, sets)

    def count(self, pieces: Pieces, sets: Sequence[Centres]) -> tuple[Integers, Integers]:
        """What to `add` for a chunk. Any thread may ask."""
        return self._segments.count(pieces, self._annotation.origins(pieces.names), sets)

    def add(self, counted: tuple[Integers, Integers]) -> None:
        self._segments.add(*counted)

    def counts(self) -> GeneCounts:
        annotation, segments = self._annotation, self._segments
        by_feature = [np.bincount(annotation.feature, x, len(FEATURES)) for x in segments.counts]
        in_genes, in_promoters = (
            segments.in_spans(spans.start, spans.end, spans.owner, len(annotation.genes))
            for spans in (annotation.bodies, annotation.promoters)
        )
        return GeneCounts(annotation, np.array(by_feature, np.int64), in_genes, in_promoters)
