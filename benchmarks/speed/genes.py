"""Made-up annotations, as GFF3 and as GTF."""

import gzip
import random
from collections.abc import Iterator
from pathlib import Path

_TRANSCRIPTS, _EXONS = 2, 5
# Real rows carry hundreds of characters that the reader has to pass over.
_PADDING = {"gff3": ";Note=" + "x" * 250, "gtf": ' note "' + "x" * 250 + '";'}


def _rows(format_: str, lengths: list[int], spacing: int) -> Iterator[str]:
    rng = random.Random(0)

    def row(kind: str, start: int, end: int, gff3: str, transcript: str = "") -> str:
        about = gff3 if format_ == "gff3" else f'gene_id "{gene}"; transcript_id "{transcript}";'
        columns = chromosome, ".", kind, start, end, ".", strand, ".", about
        return "\t".join(map(str, columns)) + _PADDING[format_] + "\n"

    for number, length in enumerate(lengths):
        chromosome = f"s{number}"
        for first in range(1, length, spacing):
            gene, strand = f"{chromosome}.{first}", rng.choice("+-")
            yield row("gene", first, first + 5000, f"ID={gene}")
            for name in (f"{gene}.{i}" for i in range(_TRANSCRIPTS)):
                edges = sorted(rng.sample(range(first, first + 5000), 2 * _EXONS))
                yield row("mRNA", edges[0], edges[-1], f"ID={name};Parent={gene}", name)
                for exon, (start, end) in enumerate(zip(edges[::2], edges[1::2], strict=True)):
                    yield row("exon", start, end, f"ID={name}.e{exon};Parent={name}", name)
                    if exon or name.endswith("0"):
                        yield row("CDS", start, end, f"ID={name}.c;Parent={name}", name)


def write_genes(path: Path, lengths: list[int], spacing: int) -> None:
    """On sequences s0, s1 and so on. The name ends in .gff3.gz or .gtf.gz."""
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines(_rows(path.suffixes[-2][1:], lengths, spacing))
