"""An annotation as a map from each base to its feature, and to the genes that gave it that."""

from __future__ import annotations

import os
from itertools import pairwise
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers
from sixmascan.counting import ROOM, distinct, edges_at
from sixmascan.errors import InputError, UsageError, shown, some_names
from sixmascan.formats.readers.gff import read_gff
from sixmascan.formats.writers.rows import Cells, TextColumn
from sixmascan.formats.writers.text import tsv_cell
from sixmascan.genes.cover import Cover
from sixmascan.genes.structure import Genes, Spans, gene_structure, joined, unescaped
from sixmascan.options import option
from sixmascan.progress import tell
from sixmascan.results import Sequences, Sites
from sixmascan.terms import StrPath

# A base has the first of these that holds it.
FEATURES = ("cds", "utr5", "utr3", "exon", "intron", "promoter", "intergenic")
PROMOTER_LENGTH, LONGEST_PROMOTER = 1000, 100_000


def load_annotation(path: StrPath, promoter_length: int | None = None) -> Annotation:
    length = PROMOTER_LENGTH if promoter_length is None else promoter_length
    if not isinstance(length, Integral) or not 0 <= int(length) <= LONGEST_PROMOTER:
        raise UsageError(
            f"{option('promoter_length')} must be a whole number of bases from 0 to "
            f"{LONGEST_PROMOTER:,}, not {length}"
        )
    rows = read_gff(path)
    genes, features = gene_structure(rows, path)
    sequences, circular, without_parent = rows.sequences, rows.circular, rows.without_parent
    del rows  # most of the memory
    if without_parent:
        tell(f"{path}: exon and UTR rows with no Parent were left out: {without_parent:,}")
    return Annotation(path, sequences, circular, genes, features, length)


class Annotation:
    """Its spans are places on a line, which `edges` cuts wherever any of them begins or ends."""

    def __init__(
        self,
        path: StrPath,
        sequences: list[str],
        circular: dict[int, int],
        genes: Genes,
        features: dict[str, Spans],
        promoter_length: int,
    ) -> None:
        self.path, self.genes, self.promoter_length = os.fspath(path), genes, promoter_length
        self.sequences = [unescaped(name) for name in sequences]
        # Not every program escapes a % in a name, so the name as it stands is known too.
        self._numbers = {x: i for names in (sequences, self.sequences) for i, x in enumerate(names)}
        lengths = np.full(len(sequences), ROOM)
        lengths[list(circular)] = list(circular.values())
        self._circle = lengths[genes.sequence]
        self.crosses_origin = (genes.start < self._circle) & (self._circle < genes.end)
        self.has_direction = (genes.strand != 0) & ~genes.is_split

        features["intron"] = features.pop("gene")  # every other feature of a gene comes first
        features["promoter"] = self._upstream(promoter_length)
        self._covers = [Cover(self.on_line(features.pop(feature))) for feature in FEATURES[:-1]]
        spans = [cover.spans for cover in self._covers]
        self.bodies, self.promoters = spans[-2:]
        self.edges = edges_at(places for x in spans for places in (x.start, x.end))
        self.feature = np.full(len(self.edges) - 1, len(spans), np.uint8)  # of each segment
        for feature, cover in reversed(list(enumerate(self._covers))):
            self.feature[cover.holds(self.edges[:-1])] = feature
        self._feature_cells = Cells(FEATURES)

    def origins(self, names: list[str]) -> Integers:
        """The place where each sequence starts. Those with no genes all start at 0."""
        return np.array([self._numbers.get(name, -1) + 1 for name in names], np.int64) * ROOM

    def on_line(self, spans: Spans) -> Spans:
        """From genes' coordinates to places. A gene that passes a circle's end goes on from 0."""
        spans = spans._replace(start=spans.start.clip(min=0))
        if self.crosses_origin.any():
            circle = np.where(self.crosses_origin, self._circle, ROOM)[spans.owner]
            beyond = Spans(spans.owner, (spans.start - circle).clip(min=0), spans.end - circle)
            spans = joined(spans._replace(end=np.minimum(spans.end, circle)), beyond.filled())
        owner, start, end = spans.filled()
        origins = (self.genes.sequence[owner] + 1) * ROOM
        return Spans(owner, origins + start, origins + end)

    def columns(self, sites: Sites) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
        """Each site's feature, and its genes' identifiers between commas."""
        feature, texts, index = self._look_up(sites)
        return np.array(FEATURES, object)[feature], np.array(texts, object)[index]

    def cells(self, sites: Sites) -> list[TextColumn]:
        """The same, for the rows of a TSV."""
        feature, texts, index = self._look_up(sites)
        genes = Cells(map(tsv_cell, texts))
        return [TextColumn(self._feature_cells, feature), TextColumn(genes, index)]

    def at(self, places: Integers) -> list[tuple[str, list[int]]]:
        """The feature and the genes' numbers at each of a few places."""
        segments = np.searchsorted(self.edges, places, "right") - 1
        features = [FEATURES[x] for x in self.feature[segments]]
        return list(zip(features, self._genes_of(segments), strict=True))

    def check(self, sequences: Sequences, genome: StrPath, ignore_missing: bool) -> None:
        """Refuse genes that seem to be meant for another genome, and count the unusual ones."""
        genes, length_of = self.genes, np.full(len(self.sequences), -1)
        for name, length in zip(sequences.names, sequences.lengths.tolist(), strict=True):
            if name in self._numbers:
                length_of[self._numbers[name]] = length
        lengths = length_of[genes.sequence]
        missing = lengths < 0
        if missing.all() or (missing.any() and not ignore_missing):
            absent = [self.sequences[x] for x in np.unique(genes.sequence[missing])]
            skip = "" if missing.all() else f", or skip such genes with {option('ignore_missing')}"
            raise InputError(
                self.path,
                f"no sequence is named {some_names(absent)} in {genome}, which has "
                f"{some_names(sequences.names)}; use the genome's names{skip}",
                int(genes.line[missing].min()),
            )
        for gene in np.flatnonzero(~missing & (genes.start >= lengths))[:1]:
            raise InputError(
                self.path,
                f"the gene starts past the end of {shown(self.sequences[genes.sequence[gene]])}, "
                f"which has {lengths[gene]:,} bases; check that the genes are for this assembly",
                int(genes.line[gene]),
            )
        clipped = ~missing & (genes.end > lengths) & ~self.crosses_origin
        for chosen, what in (
            (missing, "on sequences that the genome lacks, so skipped"),
            (clipped, "running past the end of their sequence, so clipped"),
            (self.crosses_origin, "across a circular sequence's origin, so continued from base 1"),
            (~genes.has_parts, "with no transcript, exon or CDS, so all intron"),
            (genes.is_split, "in several parts, so counted in those parts and given no promoter"),
            ((genes.strand == 0) & ~genes.is_split, "on no one strand, so given no promoter"),
        ):
            if chosen.any():
                tell(f"{self.path}: genes {what}: {chosen.sum():,} of {len(genes):,}")

    def _upstream(self, length: int) -> Spans:
        genes = self.genes
        start = np.where(genes.strand > 0, genes.start - length, genes.end)
        return Spans(np.arange(len(genes)), start, start + length).where(self.has_direction)

    def _look_up(self, sites: Sites) -> tuple[NDArray[np.uint8], list[str], Integers]:
        """Sites come in long runs of one segment, so a text is made only once for each run."""
        places = self.origins(sites.pieces.names)[sites.piece] + sites.start
        segments = np.searchsorted(self.edges, places, "right") - 1
        begins_run = np.diff(segments, prepend=-1) != 0
        identifier = self.genes.identifier
        texts = [
            ",".join([identifier[x] for x in genes]) or "."
            for genes in self._genes_of(segments[begins_run])
        ]
        return self.feature[segments], texts, np.cumsum(begins_run) - 1

    def _genes_of(self, segments: Integers) -> list[list[int]]:
        """The genes that gave each segment its feature, in their own order."""
        order, count, pairs = np.argsort(segments), len(self.genes), []
        features = self.feature[segments[order]]
        for feature, cover in enumerate(self._covers):
            chosen = order[features == feature]
            at, gene = cover.owners(self.edges[segments[chosen]])
            pairs.append(chosen[at] * count + gene)
        segment, gene = np.divmod(distinct(np.concatenate(pairs)), count)
        genes, firsts = gene.tolist(), np.searchsorted(segment, np.arange(len(segments) + 1))
        return [genes[first:past] for first, past in pairwise(firsts.tolist())]
