"""Time what an annotation of 3 million rows adds to a scan, as GFF3 and as GTF."""

import argparse
import gzip
import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.timing import Bench, print_table

_CHROMOSOMES, _GENES_ON_EACH = 21, 6500
_TRANSCRIPTS, _EXONS = 2, 5
# Real rows carry hundreds of characters that the reader has to pass over.
_PADDING = {"gff3": ";Note=" + "x" * 250, "gtf": ' note "' + "x" * 250 + '";'}


def rows(format_: str) -> Iterator[str]:
    """Made-up genes, as many and as far apart as wheat's."""
    rng = random.Random(0)

    def row(kind: str, start: int, end: int, gff3: str, transcript: str = "") -> str:
        about = gff3 if format_ == "gff3" else f'gene_id "{gene}"; transcript_id "{transcript}";'
        columns = chromosome, ".", kind, start, end, ".", strand, ".", about
        return "\t".join(map(str, columns)) + _PADDING[format_] + "\n"

    for chromosome in ("short", *range(_CHROMOSOMES)):
        for number in range(1 if chromosome == "short" else _GENES_ON_EACH):
            gene, strand, first = f"G{chromosome}.{number}", rng.choice("+-"), 1 + number * 100_000
            yield row("gene", first, first + 5000, f"ID={gene}")
            for name in (f"{gene}.{i}" for i in range(_TRANSCRIPTS)):
                edges = sorted(rng.sample(range(first, first + 5000), 2 * _EXONS))
                yield row("mRNA", edges[0], edges[-1], f"ID={name};Parent={gene}", name)
                for exon, (start, end) in enumerate(zip(edges[::2], edges[1::2], strict=True)):
                    yield row("exon", start, end, f"ID={name}.e{exon};Parent={name}", name)
                    if exon or name.endswith("0"):
                        yield row("CDS", start, end, f"ID={name}.c;Parent={name}", name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    with TemporaryDirectory() as name:
        bench = Bench(Path(name), parser.parse_args().repeats)
        # The genome is one short sequence, so that the time is the annotation's.
        genome, annotation = bench.folder / "genome.fa", bench.folder / "genes.gz"
        genome.write_text(">short\n" + "".join(random.Random(0).choices("ACGT", k=100_000)))
        plain = bench.scan(genome, to="sites.tsv")

        def timed(format_: str) -> list[str]:
            with gzip.open(annotation, "wt", compresslevel=1) as file:
                count = sum(1 for row in rows(format_) if file.write(row))
            options = "--annotation", annotation, "--per-gene", bench.folder / "genes.tsv"
            run = bench.scan(genome, *options, "--ignore-missing", to="sites.tsv")
            added = run.seconds - plain.seconds
            return [f"{format_}, gzip", f"{count:,}", f"{added:.1f}", f"{run.peak_bytes / 1e6:.0f}"]

        print_table(["Annotation", "Rows", "Seconds added", "Peak MB"], map(timed, _PADDING))


if __name__ == "__main__":
    main()
