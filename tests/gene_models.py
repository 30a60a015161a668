"""Random genes, the files that each maker would write for them, and a naive painting of them."""

import random
from typing import NamedTuple

ORDER = ("cds", "utr5", "utr3", "exon", "intron", "promoter")


class Transcript(NamedTuple):
    exons: list  # (start, end) as in BED, ascending
    coding: list  # the positions of its CDS with the stop codon, ascending


class Gene(NamedTuple):
    id: str
    chrom: str
    strand: str
    transcripts: list

    @property
    def start(self):
        return min(x.exons[0][0] for x in self.transcripts)

    @property
    def end(self):
        return max(x.exons[-1][1] for x in self.transcripts)

    def promoter(self, length):
        if self.strand == "+":
            return range(max(self.start - length, 0), self.start)
        return range(self.end, self.end + length)


def random_genes(seed, lengths, count=8, longest=300):
    """They are dense enough to overlap, on both strands."""
    rng, genes = random.Random(seed), []
    for number in range(count):
        chrom = rng.choice(list(lengths))
        first = rng.randrange(lengths[chrom] - longest)
        transcripts = []
        for _ in range(rng.randint(1, 3)):
            edges = sorted(rng.sample(range(first, first + longest), 2 * rng.randint(1, 3)))
            exons = list(zip(edges[::2], edges[1::2], strict=True))
            bases = positions(exons)
            low, high = sorted(rng.choices(range(len(bases) + 1), k=2))
            transcripts.append(Transcript(exons, bases[low:high] if high - low > 6 else []))
        genes.append(Gene(f"G{number}", chrom, rng.choice("+-"), transcripts))
    return genes


def positions(spans):
    return [at for start, end in spans for at in range(start, end)]


def runs(bases):
    held = set(bases)
    starts = sorted(at for at in held if at - 1 not in held)
    return list(zip(starts, sorted(at + 1 for at in held if at + 1 not in held), strict=True))


def parts(gene, transcript):
    """The positions of each of a transcript's features."""
    bases, coding = positions(transcript.exons), transcript.coding
    if not coding:
        return {"exon": bases}
    sides = [x for x in bases if x < coding[0]], [x for x in bases if x > coding[-1]]
    utr5, utr3 = sides if gene.strand == "+" else sides[::-1]
    return {"cds": coding, "utr5": utr5, "utr3": utr3}


def painted(genes, promoter_length):
    """{(chrom, position): (feature, the set of its genes)}, for all that is not intergenic."""
    held = {}
    for gene in genes:
        found = [("intron", range(gene.start, gene.end))]
        found.append(("promoter", gene.promoter(promoter_length)))
        found += [pair for x in gene.transcripts for pair in parts(gene, x).items()]
        for feature, bases in found:
            for at in bases:
                held.setdefault((gene.chrom, at), {}).setdefault(feature, set()).add(gene.id)
    return {place: min(x.items(), key=lambda x: ORDER.index(x[0])) for place, x in held.items()}


def row(gene, kind, span, attributes):
    return f"{gene.chrom}\t.\t{kind}\t{span[0] + 1}\t{span[1]}\t.\t{gene.strand}\t.\t{attributes}\n"


def _transcripts(gene):
    for number, transcript in enumerate(gene.transcripts, 1):
        yield f"{gene.id}.t{number}", transcript, (transcript.exons[0][0], transcript.exons[-1][1])


def gff3(genes, prefix="", more="", exons=True, utrs=False, protein=False, gene_rows=True):
    lines = []
    for gene in genes:
        if gene_rows:
            about = f"ID={prefix}{gene.id};Name=name of {gene.id}%3B 1{more}"
            lines.append(row(gene, "gene", (gene.start, gene.end), about))
        for name, transcript, span in _transcripts(gene):
            kind, found = "mRNA" if transcript.coding else "lnc_RNA", parts(gene, transcript)
            lines.append(row(gene, kind, span, f"ID={name};Parent={prefix}{gene.id}"))
            parent = parents = f"Parent={name}"
            if protein and transcript.coding:
                lines.append(row(gene, "protein", span, f"ID={name}-Protein;Derives_from={name}"))
                parents += f",{name}-Protein;"
            lines += [row(gene, "CDS", x, f"ID=c{name};{parents}") for x in runs(transcript.coding)]
            if exons or not transcript.coding:
                lines += [row(gene, "exon", x, parent) for x in transcript.exons]
            for kind, feature in (("five_prime_UTR", "utr5"), ("three_prime_UTR", "utr3")):
                lines += [row(gene, kind, x, parent) for x in runs(found.get(feature, [])) if utrs]
    return lines


def gtf(genes, gene_rows=True, bare=False):
    """The stop codon has rows of its own. `bare` writes genes and transcripts as AUGUSTUS does."""
    lines = []
    for gene in genes:
        if gene_rows:
            about = gene.id if bare else f'gene_id "{gene.id}"; transcript_id "";'
            lines.append(row(gene, "gene", (gene.start, gene.end), about))
        for name, transcript, span in _transcripts(gene):
            pair = [f'gene_id "{gene.id}";', f'transcript_id "{name}";']
            about = " ".join(pair[::-1] if bare else pair)
            if gene_rows:
                lines.append(row(gene, "transcript", span, name if bare else about))
            coding = transcript.coding if gene.strand == "+" else transcript.coding[::-1]
            lines += [row(gene, "exon", x, about) for x in transcript.exons]
            lines += [row(gene, "CDS", x, about) for x in runs(coding[:-3])]
            lines += [row(gene, "stop_codon", x, about) for x in runs(coding[-3:])]
    return lines


DIALECTS = {
    "NCBI": lambda genes: gff3(genes, prefix="gene-", more=";gbkey=Gene"),
    "Ensembl": lambda genes: gff3(genes, prefix="gene:", utrs=True),
    "Phytozome": lambda genes: gff3(genes, exons=False, utrs=True),
    "TAIR": lambda genes: gff3(genes, utrs=True, protein=True),
    "GFF3 without genes": lambda genes: gff3(genes, gene_rows=False),
    "GTF": gtf,
    "GTF without genes": lambda genes: gtf(genes, gene_rows=False),
    "AUGUSTUS": lambda genes: gtf(genes, bare=True),
}
