"""The FASTA parser: blocks of text in, one stream of bases out, with BORDER before each sequence.

It is a kernel, so that its time follows the bases and not the lines or the records.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.fasta_kernel import (
    BASES,
    BEFORE_NAME,
    BOM_1,
    BOM_2,
    DESCRIPTION,
    LINE,
    NAME,
    REFUSED,
    parse_text,
)
from sixmascan.formats.readers.sniff import describe
from sixmascan.jit.compiler import compiled
from sixmascan.jit.kernel import Arguments
from sixmascan.terms import BORDER, UNKNOWN, StrPath

MAX_NAME_BYTES = 1000

_UNKNOWN_LETTERS = b"NRYSWKMBDHVX-"
LETTERS = b"ACGTacgt" + _UNKNOWN_LETTERS + _UNKNOWN_LETTERS.lower()  # all that a sequence may hold


def _rules() -> NDArray[np.uint8]:
    """[state, byte] -> the next state, the byte for the bases and the byte for the names (or 0)."""
    rules = np.zeros((REFUSED, 256, 4), np.uint8)
    rules[..., 0] = REFUSED

    def on(state: int, text: Iterable[int], then: int, base: int = 0, name: int = 0) -> None:
        rules[state, list(text), :3] = then, base, name

    blanks, line_ends = b" \t\v\f", b"\r\n"
    for state in (LINE, BASES):
        on(state, blanks, state)
        on(state, line_ends, LINE)
        on(state, _UNKNOWN_LETTERS + _UNKNOWN_LETTERS.lower(), BASES, UNKNOWN)
        for base in b"ACGT":
            on(state, (base, base | 0x20), BASES, base)
    on(LINE, b">", BEFORE_NAME)
    # Joining files leaves byte order marks, or Windows's end-of-file mark, at the starts of lines.
    on(LINE, b"\x1a", LINE)
    on(LINE, b"\xef", BOM_1)
    on(BOM_1, b"\xbb", BOM_2)
    on(BOM_2, b"\xbf", LINE)
    on(BEFORE_NAME, blanks, BEFORE_NAME)
    visible = np.arange(ord("!"), 256)
    rules[BEFORE_NAME : NAME + 1, visible, 0] = NAME
    rules[BEFORE_NAME : NAME + 1, visible, 2] = visible
    on(NAME, blanks, DESCRIPTION, BORDER, BORDER)
    on(NAME, line_ends, LINE, BORDER, BORDER)
    on(DESCRIPTION, range(1, 256), DESCRIPTION)
    on(DESCRIPTION, line_ends, LINE)
    return rules


_RULES = _rules()


class Block(NamedTuple):
    """A stretch of the stream, and the sequences that begin in it."""

    bases: NDArray[np.uint8]
    names: list[str]
    starts: NDArray[np.int64]  # of each one's first base, within `bases`


def parse_fasta(texts: Iterable[bytes], path: StrPath, unique_names: bool) -> Iterator[Block]:
    """Parse FASTA text, which may be cut into blocks anywhere."""
    memory = np.array([LINE, 1, 0], np.int64)  # the state, the line and the byte before
    seen: set[str] = set()
    head, unfinished_name = b"", b""
    counts = np.empty(4, np.int64)
    letters, headers = np.empty(0, np.uint8), np.empty((0, 2), np.int64)
    for text in chain(texts, [b"\n"]):
        head = head or text
        given, bases = np.frombuffer(text, np.uint8), np.empty(len(text), np.uint8)
        if len(text) > len(letters):
            letters, headers = np.empty_like(bases), np.empty((len(text) // 2 + 2, 2), np.int64)
        compiled(parse_text)(
            Arguments(given, len(text), _RULES, memory, bases, letters, headers, counts)
        )
        taken, base_count, letter_count, header_count = counts.tolist()
        (starts, lines), (state, line, _) = headers[:header_count].T, memory.tolist()

        if not seen and (starts[0] > 1 if header_count else base_count):
            problem = "the sequence has no header; FASTA begins with a line such as >chr1"
            raise InputError(path, describe(head) or problem)
        if taken < len(text):
            problem = _refusal(state, text[taken])
            raise InputError(path, describe(head) or problem, line)

        all_letters = unfinished_name + letters[:letter_count].tobytes()
        unfinished_name = all_letters.rpartition(b"\n")[2]
        ends = np.flatnonzero(np.frombuffer(all_letters + b"\n", np.uint8) == BORDER)
        for i in np.flatnonzero(np.diff(ends, prepend=-1) > MAX_NAME_BYTES + 1)[:1]:
            problem = f"a name is longer than the limit of {MAX_NAME_BYTES:,} bytes; shorten it"
            raise InputError(path, problem, [*lines, line][i])
        names = all_letters.decode(errors="surrogateescape").split("\n")[:-1]
        if unique_names and not (seen.isdisjoint(names) and len(set(names)) == len(names)):
            _refuse_repeat(path, names, lines, seen)
        seen.update(names)
        yield Block(bases[:base_count], names, starts.copy())


def _refusal(state: int, byte: int) -> str:
    character = shown(chr(byte)) if 32 < byte < 127 else f"the byte {byte:#04x}"
    if state == BEFORE_NAME and byte in b"\r\n":
        return "this header has no name; put one after the >"
    if state in (BEFORE_NAME, NAME, DESCRIPTION):
        return f"this header holds {character}; remove it"
    if byte == ord(">"):
        return "a > stands inside a sequence, as when files are joined; start a new line before it"
    if byte in b"Uu":
        return f"{character} is RNA, and sixmascan scans DNA; give it the genome"
    return f"{character} is not a base or an IUPAC code; remove it, or put N to keep its position"


def _refuse_repeat(
    path: StrPath, names: list[str], lines: NDArray[np.int64], seen: set[str]
) -> None:
    for name, line in zip(names, lines.tolist(), strict=True):
        if name in seen:
            raise InputError(
                path,
                f"the name {shown(name)} is repeated; a name is the first word of its header, "
                "so make those differ",
                line,
            )
        seen.add(name)
