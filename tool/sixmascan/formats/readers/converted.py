"""GenBank, EMBL and 2bit genomes as FASTA text, so that one parser serves every format."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sixmascan.errors import InputError
from sixmascan.formats.readers.fasta import LETTERS
from sixmascan.formats.readers.sniff import describe
from sixmascan.formats.readers.source import Rejoined, Source
from sixmascan.terms import StrPath

_BLOCK = 1 << 18
_LONGEST_LINE = 1 << 16  # a longer one is read in parts
_MOST_NAMING_LINES = 200
_TWO_BIT_MAGIC = (b"\x43\x27\x41\x1a", b"\x1a\x41\x27\x43")
_LAYOUT = b"0123456789 \t\n"
# What editors and annotation pipelines write where a record has no accession.
_NO_ACCESSION = re.compile(r"\W*(unknown.*|xxx.*|urn\.local.*)?\W*", re.IGNORECASE)

_Lines = Iterator[tuple[int, str]]


class _FlatFormat(NamedTuple):
    name: str
    first: str  # the keyword of a record's first line
    naming: tuple[str, ...]  # the lines that Biopython takes a record's name from
    sequence: str  # the line above the bases


_GENBANK = _FlatFormat("GenBank", "LOCUS ", ("DEFINITION", "ACCESSION", "VERSION"), "ORIGIN")
_EMBL = _FlatFormat("EMBL", "ID   ", ("AC   ", "SV   ", "DE   "), "SQ   ")
# NCBI's release files begin with a few lines of title.
_GENBANK_START = rb"(?:\S+ +Genetic Sequence Data Bank.{,999}?)?\s*LOCUS "


def fasta_blocks(head: bytes, stream: Source, path: StrPath, size: int) -> Iterator[bytes] | None:
    """The genome as blocks of FASTA, if `head`, read from the start of `stream`, shows a need."""
    if head.startswith(_TWO_BIT_MAGIC):
        return _in_blocks(_two_bit(head, stream, path), size)
    head = head.removeprefix(b"\xef\xbb\xbf")
    if re.match(_GENBANK_START, head, re.DOTALL):
        flat = _GENBANK
    elif re.match(rb"\s*ID   ", head):
        flat = _EMBL
    else:
        return None
    joined = io.BufferedReader(Rejoined(head, stream), _BLOCK)
    lines = _lines(io.TextIOWrapper(joined, "utf-8", "surrogateescape"))
    return _in_blocks(_flat_file(lines, flat, path), size)


def _lines(text: io.TextIOWrapper) -> _Lines:
    """Numbered lines. The later parts of a long one start with a space, so none is a keyword."""
    number, indent = 1, ""
    while part := text.readline(_LONGEST_LINE):
        yield number, indent + part
        number, indent = (number + 1, "") if part[-1] == "\n" else (number, " ")


def _in_blocks(texts: Iterator[bytes], size: int) -> Iterator[bytes]:
    """Small contigs share a block, since each block has a fixed cost."""
    block = bytearray()
    for text in texts:
        block += text
        while len(block) >= size:
            yield bytes(block[:size])
            del block[:size]
    if block:
        yield bytes(block)


def _two_bit(head: bytes, stream: Source, path: StrPath) -> Iterator[bytes]:
    if path == "-" or stream.size is None or stream.compression:
        raise InputError(path, "2bit cannot be piped or compressed; name the .2bit file itself")
    from Bio.SeqIO.TwoBitIO import TwoBitIterator

    remedy = "download it again, or convert it with twoBitToFa"
    with open(path, "rb") as file, _biopython(path, "2bit", remedy):
        # Biopython reads zeros past the end of a file, and keeps one record of a repeated name.
        count = int.from_bytes(head[8:12], "little" if head[:4] == _TWO_BIT_MAGIC[0] else "big")
        if count > stream.size or len(records := TwoBitIterator(file)) != count:
            raise ValueError("its list of sequences is damaged, or repeats a name")
        for record in records:
            if not len(record):
                raise ValueError(f"{record.id} is missing")
            yield f">{record.id}\n".encode()
            # Case means nothing here, and Biopython would search the masked runs for every block.
            bases = record.seq.upper()
            for start in range(0, len(bases), _BLOCK):
                yield bytes(bases[start : start + _BLOCK]) + b"\n"


def _flat_file(lines: _Lines, flat: _FlatFormat, path: StrPath) -> Iterator[bytes]:
    """Biopython reads each record's heading. The bases bypass it: it would hold them all."""
    started = False
    for number, line in lines:
        line = line.lstrip("\ufeff")
        if line.startswith(flat.first):
            started = True
            name, length = _heading(line, number, lines, flat, path)
            yield f">{name}\n".encode(errors="surrogateescape")
            found = 0
            for bases in _bases(lines, path):
                found += len(bases)
                yield bases + b"\n"
            if length not in (0, found):
                raise InputError(
                    path,
                    f"{name} should have {length:,} bases but has {found:,}; download it again",
                    number,
                )
        elif started and line.strip("/ \t\n"):
            problem = f"expected a record's {flat.first.strip()} line; the file seems damaged"
            raise InputError(path, problem, number)


def _heading(
    first: str, number: int, lines: _Lines, flat: _FlatFormat, path: StrPath
) -> tuple[str, int]:
    """A record's name and stated length. Reads up to its bases."""
    from Bio import SeqIO

    if re.search(r"\d (?:aa|AA)\b", first):
        raise InputError(path, "this record is a protein; give the genome's DNA sequence", number)
    kept = [first]
    line = ""
    for _, line in lines:
        if line.startswith(flat.naming):
            if len(kept) < _MOST_NAMING_LINES:
                kept.append(line.rstrip("\n") + "\n")
        elif line.startswith((flat.sequence, flat.first, "//")):
            break
    if not line.startswith(flat.sequence):
        raise InputError(
            path,
            "this record has no bases; download it in full, with its sequence, or as FASTA",
            number,
        )
    with (
        _biopython(path, flat.name, "export the genome as FASTA", number),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        heading = io.StringIO("".join(kept) + f"{flat.sequence}\n//\n")
        record = SeqIO.read(heading, flat.name.lower())
    return record.name if _NO_ACCESSION.fullmatch(record.id) else record.id, len(record)


def _bases(lines: _Lines, path: StrPath) -> Iterator[bytes]:
    """A record's bases, in blocks. Reads its closing line too."""
    block: list[str] = []
    first_number = size = 0
    for number, line in lines:
        closes = line.startswith("//")
        # A part of a long line fills a block, so a block's lines have consecutive numbers.
        if closes or size >= _LONGEST_LINE:
            yield _letters(block, first_number, path)
            block, size = [], 0
        if closes:
            return
        if not block:
            first_number = number
        block.append(line)
        size += len(line)
    raise InputError(path, "the last record has no closing // line, so the file seems cut short")


def _letters(block: list[str], first_number: int, path: StrPath) -> bytes:
    # Checked here, since the FASTA parser's line numbers would not be this file's.
    bases = "".join(block).encode(errors="replace").translate(None, _LAYOUT).upper()
    if others := bases.translate(None, LETTERS):
        letter = chr(others[0])
        at = next((at for at, line in enumerate(block) if letter in line.upper()), 0)
        problem = describe(b">\n" + bases) or f"{letter!r} is not a DNA base; correct the line"
        raise InputError(path, problem, first_number + at)
    return bases


@contextmanager
def _biopython(path: StrPath, kind: str, remedy: str, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # on a damaged file, its parsers fail with errors of any class
        cause = str(error).partition("\n")[0][:100]
        raise InputError(path, f"not readable as {kind} ({cause!r}); {remedy}", line) from error
