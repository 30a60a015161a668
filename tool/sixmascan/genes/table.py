"""The table with a row for every gene."""

from collections.abc import Iterable, Iterator, Mapping

from sixmascan.formats.writers.text import tsv_cell
from sixmascan.genes.counts import GeneCounts

CALL_COLUMNS = ("calls", "expected", "enrichment")

_BLOCK_ROWS = 1 << 12
_STRANDS = {1: "+", -1: "-", 0: "."}

Titles = Mapping[int, tuple[str, ...]]


def gene_table(counts: GeneCounts, titles: Titles) -> Iterator[str]:
    """`titles` names three columns for each set of sites that is shown.

    They are its count; the count at the rate of all the scored adenines; and the first over the
    second. The gene's columns come first, and then the same for its promoter.
    """
    yield "\t".join(map(tsv_cell, _columns(counts, titles, slice(0)))) + "\n"
    for first in range(0, len(counts.annotation.genes), _BLOCK_ROWS):
        columns = _columns(counts, titles, slice(first, first + _BLOCK_ROWS))
        yield "\n".join(map("\t".join, zip(*columns.values(), strict=True))) + "\n"


def _columns(counts: GeneCounts, titles: Titles, rows: slice) -> dict[str, Iterable[str]]:
    annotation, totals = counts.annotation, counts.totals.tolist()
    genes = annotation.genes
    columns: dict[str, Iterable[str]] = {
        "gene": map(tsv_cell, genes.identifier[rows]),
        "name": map(tsv_cell, genes.name[rows]),
        "chrom": [tsv_cell(annotation.sequences[x]) for x in genes.sequence[rows].tolist()],
        "start": map(str, genes.start[rows].tolist()),
        "end": map(str, genes.end[rows].tolist()),
        "strand": [_STRANDS[x] for x in genes.strand[rows].tolist()],
    }
    for prefix, in_spans in (("", counts.in_genes), ("promoter_", counts.in_promoters)):
        scored = in_spans[0, rows]
        columns[f"{prefix}scored"] = map(str, scored.tolist())
        for set_, (count_title, expected_title, ratio_title) in titles.items():
            found = in_spans[set_, rows].tolist()
            expected = (scored * (totals[set_] / max(totals[0], 1))).tolist()
            columns[prefix + count_title] = map(str, found)
            columns[prefix + expected_title] = [f"{x:.7g}" for x in expected]
            columns[prefix + ratio_title] = [
                f"{x / y:.7g}" if y else "NA" for x, y in zip(found, expected, strict=True)
            ]
    return columns
