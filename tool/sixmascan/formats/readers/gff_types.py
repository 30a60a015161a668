"""What the types in the third column of GFF3 and GTF mean, in the dialects that are in use."""

import re

IGNORED, OTHER, GENE, TRANSCRIPT, CDS, STOP_CODON, EXON, UTR5, UTR3, UTR, MARK = range(11)

CODING = (CDS, STOP_CODON)  # GTF leaves the stop codon out of the CDS, and GFF3 does not
EXON_LIKE = (EXON, UTR5, UTR3, UTR)
PARTS = frozenset((*CODING, *EXON_LIKE, MARK))  # such a row describes its parent

# The first pattern that matches the whole type decides. A MARK shows only how far a gene reaches.
# An OTHER row matters only if it links exons to a gene, as a rare type of transcript would.
_PATTERNS = {
    IGNORED: r".*match(_part)?",
    GENE: r"(.*_)?(pseudo)?gene",
    TRANSCRIPT: r".*(rna|transcript|gene_segment|ribozyme)",
    CDS: r"(pseudogenic_)?cds",
    STOP_CODON: r"stop_codon",
    EXON: r"((pseudogenic|noncoding|coding)_)?exon",
    UTR5: r"(five_prime_|5'?[-_]?)utr",
    UTR3: r"(three_prime_|3'?[-_]?)utr",
    UTR: r"utr",
    MARK: r"intron|start_codon|tss|tts",
}


def kind_of(type_: str) -> int:
    name = type_.strip().lower()
    return next((kind for kind, x in _PATTERNS.items() if re.fullmatch(x, name)), OTHER)
