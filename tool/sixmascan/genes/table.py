"""The table with a row for every gene."""

from collections.abc import Iterator, Mapping
from itertools import islice

from sixmascan.arrays import Integers
from sixmascan.formats.writers.text import tsv_cell
from sixmascan.genes.counts import GeneCounts

_BLOCK_ROWS = 1 << 12
_STRANDS = {1: "+", -1: "-", 0: "."}

CALL_COLUMNS = ("calls", "expected", "enrichment")


def gene_table(counts: GeneCounts, titles: Mapping[int, tuple[str, ...]]) -> Iterator[str]:
    """`titles` names three columns for each set of sites that is shown.

    They are its count; the count at the rate of all the scored adenines; and the first over the
    second. The gene's columns come first, and then the same for its promoter.
    """
    annotation, totals = counts.annotation, counts.totals.tolist()
    genes = annotation.genes
    columns: dict[str, Iterator[object]] = {
        "gene": map(tsv_cell, genes.identifier),
        "name": map(tsv_cell, genes.name),
        "chrom": (tsv_cell(annotation.sequences[x]) for x in genes.sequence),
        "start": iter(genes.start),
        "end": iter(genes.end),
        "strand": (_STRANDS[x] for x in genes.strand),
    }
    for prefix, found in (("", counts.in_genes), ("promoter_", counts.in_promoters)):
        columns[f"{prefix}scored"] = iter(found[0])
        for row, names in titles.items():
            cells = _against_rate(found[row], found[0], totals[row] / max(totals[0], 1))
            columns.update(zip((prefix + name for name in names), cells, strict=True))
    yield "\t".join(map(tsv_cell, columns)) + "\n"
    lines = ("\t".join(map(str, row)) + "\n" for row in zip(*columns.values(), strict=True))
    while text := "".join(islice(lines, _BLOCK_ROWS)):
        yield text


def _against_rate(found: Integers, scored: Integers, rate: float) -> list[Iterator[object]]:
    expected = scored * rate
    return [
        iter(found),
        (f"{x:.7g}" for x in expected),
        (f"{x / y:.7g}" if y else "NA" for x, y in zip(found, expected, strict=True)),
    ]
