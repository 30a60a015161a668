"""Measured sites beside a model's calls: by feature, along genes and along sequences."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sixmascan.arrays import Integers
from sixmascan.counting import Centres, Density, GrowingBins, SegmentCounts, edges_at, summed
from sixmascan.evaluation.correlation import spearman
from sixmascan.evaluation.intervals import wilson
from sixmascan.genes import table
from sixmascan.genes.annotation import FEATURES, Annotation
from sixmascan.genes.counts import GeneCounter, GeneCounts
from sixmascan.genes.structure import Spans
from sixmascan.report.svg import round_step
from sixmascan.results import Pieces, Sequences

# The sets of sites that are counted: adenines of known state, measured sites, and calls.
KNOWN, MEASURED, CALLS = range(3)

END_LENGTH = 400  # of a gene's start and of its end, and of each step beyond them
# The part of a gene that each step along it belongs to, from 5' to 3'.
STEPS = ("upstream", "upstream", "start", "body", "body", "body", "end", "downstream", "downstream")

_FEWEST_BINS, _MOST_BINS, _SITES_A_BIN = 10, 100, 30


class GeneComparison:
    """Give `add` every chunk, from one thread, and then call `finish`."""

    def __init__(self, annotation: Annotation) -> None:
        self._annotation = annotation
        self._genes, self._bins = GeneCounter(annotation, sets=3), GrowingBins(sets=3)
        usable = annotation.has_direction & ~annotation.crosses_origin
        # Short RNA genes would blur the picture, so they count only where no gene is coding.
        self._is_coding = bool(annotation.genes.is_coding[usable].any())
        self._profiled = np.flatnonzero(usable & (annotation.genes.is_coding == self._is_coding))
        self._steps = _steps_along(annotation, self._profiled)
        edges = edges_at(places for x in self._steps for places in (x.start, x.end))
        self._along = SegmentCounts(edges, sets=3)

    def add(self, pieces: Pieces, known: Centres, measured: Centres, calls: Centres) -> None:
        sets = [known, measured, calls]
        self._genes.add(self._genes.count(pieces, sets))
        self._along.add(*self._along.count(pieces, self._annotation.origins(pieces.names), sets))
        self._bins.add(pieces, sets)

    def finish(self, sequences: Sequences) -> "ByGene":
        steps = [self._along.in_spans(x.start, x.end, 0 * x.owner, 1) for x in self._steps]
        return ByGene(
            counts=self._genes.counts(),
            along_genes=np.hstack(steps),
            profiled_genes=len(self._profiled),
            only_coding=self._is_coding,
            density=self._bins.density(),
            sequences=sequences,
        )


@dataclass(frozen=True, eq=False)
class ByGene:
    counts: GeneCounts
    along_genes: Integers  # [set, step]. A site counts once for each gene that it lies in or near
    profiled_genes: int
    only_coding: bool
    density: Density
    sequences: Sequences

    def as_json(self) -> dict[str, Any]:
        annotation, totals = self.counts.annotation, self.counts.totals.tolist()
        parts = {x: self.along_genes[:, np.array(STEPS) == x].sum(axis=1) for x in STEPS}
        return {
            "file": annotation.path,
            "genes": len(annotation.genes),
            "promoter_length": annotation.promoter_length,
            **dict(zip(("scored", "measured", "calls"), totals, strict=True)),
            "by_feature": [
                {"feature": feature, **self._rates(counts)}
                for feature, counts in zip(FEATURES, self.counts.by_feature.T, strict=True)
            ],
            "along_genes": {
                "genes": self.profiled_genes,
                "only_coding": self.only_coding,
                "end_length": END_LENGTH,
                "parts": [{"part": part, **self._rates(counts)} for part, counts in parts.items()],
                "steps": [
                    {"part": part, **self._rates(counts)}
                    for part, counts in zip(STEPS, self.along_genes.T, strict=True)
                ],
            },
            "along_sequences": self._along_sequences(),
        }

    def _rates(self, counts: Integers) -> dict[str, Any]:
        """`enrichment` is the rate over that of all known adenines, and `interval` is its own."""
        scored, totals = int(counts[KNOWN]), self.counts.totals.tolist()
        rates: dict[str, Any] = {"scored": scored}
        for key, row in (("measured", MEASURED), ("calls", CALLS)):
            count = int(counts[row])
            rate = count / scored if scored else None
            rates[key] = {"count": count, "rate": rate, "enrichment": None, "interval": None}
            if rate is not None and totals[row]:
                overall = totals[row] / totals[KNOWN]
                interval = [end / overall for end in wilson(rate, scored)]
                rates[key].update(enrichment=rate / overall, interval=interval)
        return rates

    def _along_sequences(self) -> dict[str, Any]:
        bins = _wide_bins(self.density, self.sequences.lengths)
        correlation, interval = spearman(*(bins.counts[1:] / bins.counts[KNOWN]))
        # Bins that pool short sequences have no place of their own.
        places = [
            {"chrom": self.sequences.names[record], "start": start}
            if record < len(self.sequences.names)
            else {"chrom": None, "start": None}
            for record, start in zip(bins.record.tolist(), bins.start.tolist(), strict=True)
        ]
        return {
            "bin_size": bins.bin_size,
            "spearman": correlation,
            "interval": interval,
            "bins": [{**x, **self._rates(y)} for x, y in zip(places, bins.counts.T, strict=True)],
        }


def gene_table(models: Mapping[str, ByGene]) -> Iterator[str]:
    """A scan's table with the measured sites added. Each further model adds its own columns."""
    first, *_ = every = [result.counts for result in models.values()]
    titles = {CALLS: table.CALL_COLUMNS}
    titles[MEASURED] = ("measured", "measured_expected", "measured_enrichment")
    for row, name in enumerate(list(models)[1:], CALLS + 1):
        titles[row] = (f"calls_{name}", f"expected_{name}", f"enrichment_{name}")

    def with_every_model(of: Callable[[GeneCounts], Integers]) -> Integers:
        return np.vstack([of(first)[:CALLS], *(of(counts)[CALLS] for counts in every)])

    counts = GeneCounts(
        first.annotation,
        by_feature=with_every_model(lambda x: x.by_feature),
        in_genes=with_every_model(lambda x: x.in_genes),
        in_promoters=with_every_model(lambda x: x.in_promoters),
    )
    return table.gene_table(counts, titles)


def _steps_along(annotation: Annotation, chosen: Integers) -> list[Spans]:
    """The spans of each of `STEPS`. A short gene's start and end are its halves."""
    genes = annotation.genes
    start, end, is_plus = genes.start[chosen], genes.end[chosen], genes.strand[chosen] > 0
    length = end - start
    tip = np.minimum(END_LENGTH, length // 2)
    body = [tip + (length - 2 * tip) * third // 3 for third in range(4)]
    before = [np.full(len(chosen), -steps * END_LENGTH) for steps in (2, 1, 0)]
    offsets = np.array([*before, *body, *(length + steps * END_LENGTH for steps in range(3))])
    positions = np.where(is_plus, start + offsets, end - offsets)
    return [
        annotation.on_line(Spans(chosen, *np.sort(positions[step : step + 2], axis=0)))
        for step in range(len(STEPS))
    ]


def _wide_bins(density: Density, lengths: Integers) -> Density:
    """Bins with enough measured sites each to show more than chance."""
    _, record, start, counts = density
    firsts = np.flatnonzero(np.diff(record, prepend=-1))
    lasts = np.flatnonzero(np.diff(record, append=-1))
    extents = np.zeros(len(lengths), np.int64)
    extents[record[firsts]] = np.minimum(start[lasts] + density.bin_size, lengths[record[lasts]])
    extents[record[firsts]] -= start[firsts]
    wanted = np.clip(counts[MEASURED].sum() / _SITES_A_BIN, _FEWEST_BINS, _MOST_BINS)
    size = round(round_step(max(extents.sum() / wanted, density.bin_size)))

    # Sequences under half a bin long are pooled, end to end, as if they were one more sequence.
    is_short = 2 * extents < size
    pooled_at = np.cumsum(extents * is_short) - extents
    start = np.where(is_short[record], pooled_at[record], start)
    record = np.where(is_short[record], len(lengths), record)
    most = int(start.max(initial=0)) // size + 1
    keys, counts = summed(record * most + start // size, counts)
    # The rate of a sliver at a sequence's end, or beside a gap, would be mostly chance.
    kept = counts[KNOWN] >= counts[KNOWN].max(initial=0) / 10
    record, number = np.divmod(keys[kept], most)
    return Density(size, record, number * size, counts[:, kept])
