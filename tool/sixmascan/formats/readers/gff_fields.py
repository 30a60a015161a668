"""The nine columns of GFF3 and GTF, line by line."""

import io
import re
from collections.abc import Iterator

from sixmascan import progress
from sixmascan.errors import InputError, shown
from sixmascan.formats.readers import gff_types as types
from sixmascan.formats.readers.sniff import describe_foreign
from sixmascan.formats.readers.source import Rejoined, open_binary
from sixmascan.results import PAST_ANY_END
from sixmascan.terms import StrPath

STRANDS = {"+": 1, "-": -1, ".": 0, "?": 0}

_BLOCK = 1 << 18

# The line's number, the sequence, the type, BED's start and end, the strand and the attributes.
Fields = tuple[int, str, str, int, int, int, str]


def read_fields(path: StrPath) -> Iterator[Fields]:
    number, after_fasta = 0, False
    for lines in _blocks_of_lines(path):
        for line in lines:
            number += 1
            try:
                sequence, _, type_, first, last, _, sign, _, attributes = line.split("\t", 8)
                start, end, strand = int(first) - 1, int(last), STRANDS[sign]
                if (
                    0 <= start < end <= PAST_ANY_END
                    and line[0] not in '#"'
                    and attributes[0] != '"'
                ):
                    yield number, sequence, type_, start, end, strand, attributes
                    continue
            except (ValueError, LookupError):
                pass
            text = line.lstrip("\ufeff").strip()
            if text.startswith(">") or text == "##FASTA":
                after_fasta = True  # rows may still follow, where files were joined
            elif not text or text.startswith(("#", '"#', "track ", "browser ")):
                continue
            elif ("\t" in text or not after_fasta) and (row := _untidy_row(text, path, number)):
                yield row


def _blocks_of_lines(path: StrPath) -> Iterator[list[str]]:
    with open_binary(path) as source:
        head = source.read(_BLOCK)
        if foreign := describe_foreign(head):
            raise InputError(path, foreign)
        if head.lstrip().startswith((b">", b"LOCUS ", b"ID   ")):
            problem = "this seems to be a genome's sequence; give its genes as GFF3 or GTF"
            raise InputError(path, problem)
        stream = io.BufferedReader(Rejoined(head, source), _BLOCK)
        text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
        while lines := text.readlines(_BLOCK):
            yield lines
            progress.advance(f"reading {path}", source.consumed, source.size)


def _untidy_row(text: str, path: StrPath, number: int) -> Fields | None:
    """Reads a row with quotes or spaces, and refuses a broken one. A header gives None."""

    def refusal(problem: str) -> InputError:
        return InputError(path, problem, number)

    fields = text.split("\t") if "\t" in text else text.split(None, 8)
    fields = [_without_quotes(x.strip()) for x in fields]
    if len(fields) == 8 and types.kind_of(fields[2]) in (types.IGNORED, types.OTHER):
        fields.append(".")
    if len(fields) < 9:
        is_bed = len(fields) > 2 and fields[1].isdigit() and fields[2].isdigit()
        raise refusal(
            "this seems to be a BED file; give the genes as GFF3 or GTF"
            if is_bed
            else f"GFF3 and GTF have 9 columns between tabs, and this row has {len(fields)}; "
            "repair the row, or download the file again"
        )
    sequence, _, type_, first, last, _, sign, _, attributes = fields[:9]
    if first.lower() == "start" and last.lower() in ("end", "stop"):
        return None
    for position in (first, last):
        if not re.fullmatch("[0-9]{1,18}", position) or not 0 < int(position) <= PAST_ANY_END:
            raise refusal(
                f"{shown(position)} is no position; columns 4 and 5 need whole numbers from 1 "
                f"to {PAST_ANY_END:,}"
            )
    if int(first) > int(last):
        raise refusal(
            f"the start, {first}, lies after the end, {last}; put the smaller number first, "
            "on either strand"
        )
    if sign not in STRANDS:
        raise refusal(f"{shown(sign)} is no strand; column 7 needs +, -, . or ?")
    return number, sequence, type_, int(first) - 1, int(last), STRANDS[sign], attributes


def _without_quotes(field: str) -> str:
    """A spreadsheet puts quotes around a field, and doubles those inside it."""
    return field[1:-1].replace('""', '"') if field[:1] == field[-1:] == '"' else field
