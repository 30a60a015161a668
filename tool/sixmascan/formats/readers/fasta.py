"""The FASTA parser: blocks of text in, one stream of bases out, with BORDER before each sequence.

It is a kernel, so that its time follows the bases and not the lines or the records.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.sniff import describe
from sixmascan.jit.arguments import Bytes, Int64s, Integer
from sixmascan.jit.compiler import run
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I8, I64, Value
from sixmascan.terms import BORDER, FLANK, UNKNOWN, StrPath

MAX_NAME_BYTES = 1000
OVERLAP = 2 * FLANK  # with so many bases of the block before, every window lies whole in some block

# The parser's states.
LINE, BASES, BEFORE_NAME, NAME, DESCRIPTION, BOM_1, BOM_2, REFUSED = range(8)
_RUN = 64  # bytes of sequence that the kernel takes at once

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

    with_overlap: NDArray[np.uint8]  # the OVERLAP bases before the stretch, and then its own
    names: list[str]
    starts: NDArray[np.int64]  # of each one's first base, within `bases`

    @property
    def bases(self) -> NDArray[np.uint8]:
        return self.with_overlap[OVERLAP:]


def parse_fasta(texts: Iterable[bytes], path: StrPath, unique_names: bool) -> Iterator[Block]:
    """Parse FASTA text, which may be cut into blocks anywhere."""
    memory = np.array([LINE, 1, 0], np.int64)  # the state, the line and the byte before
    seen: set[str] = set()
    head, unfinished_name = b"", b""
    counts = np.empty(4, np.int64)
    letters, headers = np.empty(0, np.uint8), np.empty((0, 2), np.int64)
    found = np.full(OVERLAP, BORDER, np.uint8)
    for text in chain(texts, [b"\n"]):
        head = head or text
        given, room = np.frombuffer(text, np.uint8), np.empty(OVERLAP + len(text), np.uint8)
        room[:OVERLAP], bases = found[-OVERLAP:], room[OVERLAP:]
        if len(text) > len(letters):
            letters, headers = np.empty_like(bases), np.empty((len(text) // 2 + 2, 2), np.int64)
        results = {"bases": bases, "letters": letters, "headers": headers, "counts": counts}
        run(_parse_text, text=given, size=len(text), rules=_RULES, memory=memory, **results)
        taken, base_count, letter_count, header_count = counts.tolist()
        (starts, lines), (state, line, _) = headers[:header_count].T, memory.tolist()
        found = room[: OVERLAP + base_count]

        if not seen and (starts[0] > 1 if header_count else base_count):
            problem = "the sequence has no header; FASTA begins with a line such as >chr1"
            raise InputError(path, describe(head) or problem)
        if taken < len(text):
            problem = _refusal(state, text[taken])
            raise InputError(path, describe(head) or problem, line)
        if not (letter_count or header_count):
            yield Block(found, [], starts.copy())
            continue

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
        yield Block(found, names, starts.copy())


def _parse_text(
    k: Kernel,
    *,
    text: Bytes,
    size: Integer,
    rules: Bytes,
    memory: Int64s,
    bases: Bytes,
    letters: Bytes,
    headers: Int64s,
    counts: Int64s,
) -> None:
    """Lines of ordinary bases are copied a vector at a time. Any other byte goes by the rules.

    `letters` gets the names, and `headers` the first base and the line of each sequence.
    """
    carried = state, line, before = [k.variable(I64, memory[i]) for i in range(3)]
    counted = at, base_count, letter_count, header_count = [k.variable(I64, 0) for _ in range(4)]
    end, vector = k.variable(I64, size), I8.times(_RUN)

    def upper_case(place: Value) -> Value:
        return (text + place).of(vector).now & ~0x20

    def copy_lines() -> Value:
        """Take the bases and line ends that come next, up to _RUN bytes, and give their number."""
        ahead, upper = (text + at.now).of(vector).now, upper_case(at.now)
        feeds, returns = (ahead.equals(byte).bits() for byte in b"\n\r")
        others = ~(reduce(or_, map(upper.equals, b"ACGTN")).bits() | feeds | returns)
        length, taken = k.variable(I64, _RUN), k.variable(I64, -1)
        with k.when(others.differs(0)):
            length.now, taken.now = others.trailing_zeros(), ~others & (others - 1)
        with k.when(length.now > 0):
            line_ends = (feeds | returns) & taken.now
            after_return = returns << 1 | before.now.equals(ord("\r")).to(I64)
            line.now += (line_ends & ~(feeds & after_return)).count_ones()
            (bases + base_count.now).of(vector).now = upper
            with k.each_set_bit(line_ends) as i:  # what follows a line's end is copied over it
                (bases + base_count.now + i).of(vector).now = upper_case(at.now + i + 1)
                base_count.now -= 1
            base_count.now += length.now
            at.now += length.now
            before.now = text[at.now - 1].to(I64)
            state.now = (before.now > ord("\r")).choose(state.now.like(BASES), LINE)
        return length.now

    def follow_rule() -> None:
        byte = text[at.now].to(I64)
        rule = rules + (state.now * 256 + byte) * 4
        following, base, letter = (rule[i] for i in range(3))
        with k.either(following.equals(REFUSED)) as otherwise:
            end.now = at.now
            otherwise()
            bases[base_count.now], letters[letter_count.now] = base, letter
            with k.when((base | letter).differs(0)):
                base_count.now += base.differs(0).to(I64)
                letter_count.now += letter.differs(0).to(I64)
                header = headers + header_count.now * 2
                header[0], header[1] = base_count.now, line.now
                header_count.now += base.equals(BORDER).to(I64)
            lone_feed = byte.equals(ord("\n")) & before.now.differs(ord("\r"))
            line.now += (byte.equals(ord("\r")) | lone_feed).to(I64)
            state.now, before.now = following.to(I64), byte
            at.now += 1

    with k.repeat(lambda: at.now < end.now):
        copied = k.variable(I64, 0)
        with k.when((state.now < BEFORE_NAME) & (at.now < size - 2 * _RUN)):
            copied.now = copy_lines()
        with k.when(copied.now < _RUN):
            follow_rule()

    for results, variables in ((memory, carried), (counts, counted)):
        for i, variable in enumerate(variables):
            results[i] = variable.now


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
