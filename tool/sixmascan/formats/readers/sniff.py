"""What a file seems to be, when it is not what it was given for. Only error messages use this."""

import re

from sixmascan.options import option

_LOOKED_AT = 1 << 16
_BOM = b"\xef\xbb\xbf"
_SAVE = "save it as plain text"
_CHECK = "check that it is the file you meant"

# (How it starts, what it is, the remedy.) A keyword in braces stands for that option.
_FOREIGN = (
    (rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[^\0]){4}", "UTF-16 text", "save it as UTF-8"),
    (
        rb"PK\x03\x04.*(?:\[Content_Types\]|xl/|word/|opendocument)|\xd0\xcf\x11\xe0",
        "a Word or Excel document",
        _SAVE,
    ),
    (rb"\{\\rtf", "rich text (RTF)", _SAVE),
    (rb"%PDF", "a PDF document", _SAVE),
    (rb"PK\x03\x04", "a zip archive", "unzip it, and name the file inside"),
    (rb".{257}ustar[\0 ]", "a tar archive", "unpack it, and name the file inside"),
    (rb"7z\xbc\xaf|Rar!", "an archive", "unpack it, and name the file inside"),
    (rb"\x1f\x8b|BZh[1-9]|\xfd7zXZ|\x28\xb5\x2f\xfd", "compressed twice", "decompress it once"),
    (rb"\x1f\x9d|\x04\x22\x4d\x18|LZIP", "compressed in a rare format", "decompress it first"),
    (rb"BAM\x01|CRAM[\1-\4]|@(?:HD|SQ)\t", "alignments (SAM, BAM or CRAM)", None),
    (rb"##fileformat=VCF|BCF\x02", "variants (VCF)", None),
    (rb"\xeb\xf2\x89\x87", "bigBed", "convert it with bigBedToBed"),
    (rb"\x26\xfc\x8f\x88", "a bigWig track", None),
    (rb"TBI\x01|CSI\x01", "an index", "name the file that it belongs to"),
    (rb"sixmascan model \d", "a sixmascan model", "give it to {model}"),
    (rb"\t\0\0\0\x0eSnapGene", "a SnapGene file", "export it as FASTA or GenBank"),
    (rb"version https://git-lfs", "a Git LFS pointer", "fetch the file with `git lfs pull`"),
    (
        rb"\s*<(?i:!doctype|html|head|body|\?xml|!--|pre>)",
        "a saved web page (HTML or XML)",
        "download the file itself",
    ),
    (rb".*\0", "binary data", None),
)
_NOT_FASTA = (
    (rb"@[^\n]*\n[^\n]*\n\+|@\S*[^\n]*\n[A-Za-z]{200}", "FASTQ reads", "give an assembly as FASTA"),
    (
        rb"##gff-version|(?:#[^\n]*\n)*(?:[^\t\n]*\t){3}\d+\t\d+\t",
        "an annotation (GFF or GTF)",
        "give the genome's FASTA file",
    ),
    (rb"(?:H\tVN:|S\t\S+\t[A-Za-z*])", "an assembly graph (GFA)", "convert it to FASTA"),
    (
        rb"[^>\s]\S*(?:\t\d+){4}\r?\n",
        "a FASTA index (.fai)",
        "name the FASTA file that it belongs to",
    ),
    (
        rb"(?:[^>\n][^\n]*\n){0,9}[^>\s]\S*[\t ,;]+\d+[\t ,;]+\d+\b(?![-/:])",
        "a BED file",
        "give the genome first, and regions with {bed}",
    ),
    (rb"CLUSTAL|# STOCKHOLM|#NEXUS|##maf", "an alignment", "export its sequences as FASTA"),
    (
        rb"(?i:[ACGTUN]{10}[A-Z]*[ \t]*(?:[\r\n]|\Z)|[\d ]*(?:[ACGTN]{10} ){2})",
        "sequence with no header",
        "put a line such as >name above it",
    ),
    (rb'">', "FASTA that a spreadsheet has put in quotes", "remove the quotes"),
    (rb".{1,2000}?[\r\n]>", "FASTA with text above its first header", "delete that text"),
)


def describe_foreign(head: bytes) -> str | None:
    """What a file that starts with `head` is, if it is no text that sixmascan reads at all."""
    return _first_match(_FOREIGN, head[:_LOOKED_AT].removeprefix(_BOM))


def describe(head: bytes) -> str | None:
    """What a file that starts with `head` seems to be, if not DNA in FASTA, and the remedy."""
    if foreign := describe_foreign(head):
        return foreign
    text = head[:_LOOKED_AT].removeprefix(_BOM).lstrip()
    return _describe_letters(text) if text.startswith(b">") else _first_match(_NOT_FASTA, text)


def _first_match(kinds: tuple[tuple[bytes, str, str | None], ...], head: bytes) -> str | None:
    for start, kind, remedy in kinds:
        if re.match(start, head, re.DOTALL):
            remedy = re.sub(r"{(\w+)}", lambda keyword: option(keyword[1]), remedy or _CHECK)
            return f"this seems to be {kind}; {remedy}"
    return None


def _describe_letters(fasta: bytes) -> str | None:
    letters = re.sub(rb">[^\r\n]*|[^A-Za-z]", b"", fasta).upper()
    others = letters.translate(None, b"ACGTUNX")
    # A stray word in DNA is an error on its line; only the whole composition tells a protein.
    if re.search(rb"[EFILPQ]", others) and 3 * len(others) > len(letters):
        return "this seems to be protein; give the genome's DNA sequence"
    if letters.count(b"U") > letters.count(b"T"):
        return "this seems to be RNA (it has U for T); sixmascan's models are for DNA"
    return None
