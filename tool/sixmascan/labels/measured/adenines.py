"""Where a genome's adenines are, which is all that rows of sites are checked against."""

import re
from collections.abc import Collection, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.faidx import open_indexed
from sixmascan.formats.readers.genome import read_blocks
from sixmascan.formats.readers.source import open_binary
from sixmascan.labels.measured.bits import Bytes, FileBits, Places, count_bits, pack
from sixmascan.terms import FLANK, UNKNOWN, StrPath

BIN = 4096  # bases. An empty bin lies before the first sequence, and another after the last.

_MARGIN_BYTES = 8  # more than a flank
_HEADER = re.compile(rb">[ \t]*(\S*)[^\r\n]*")


class Adenines:
    """Two bits for each base: one for A, one for T, and both for an unknown base or a border."""

    def __init__(self, path: StrPath, plus: FileBits, minus: FileBits) -> None:
        self._plus, self._minus = plus, minus
        self.names: list[str] = []
        self.size = 0  # in bytes of bits
        starts: list[Places] = []
        counts = []
        for bases in _in_whole_bins(self._bases(path, starts)):
            # Of the bytes that bases travel as, only N and the border are even and not T.
            is_t = bases == ord("T")
            is_even = (bases & 1) == 0
            t, even, a = pack(is_t), pack(is_even), pack(bases == ord("A"))
            plus.write(self.size, a | even & ~t)
            minus.write(self.size, even)
            counts.append(count_bits(a | t, BIN // 8))
            self.size += len(a)
        if not self.names:
            raise InputError(path, "the file is empty; check the step that made it")
        edges = np.concatenate(starts)
        self.starts, self.lengths = edges[:-1], np.diff(edges) - 1
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self._before_bin = np.cumsum(np.concatenate([[0], *counts]))

    def strands(self, places: Places) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Whether each place has an A on the plus strand, and on the minus one. Both: unknown."""
        return self._plus.get(places), self._minus.get(places)

    def by_strand(self, slab: slice) -> tuple[Bytes, Bytes]:
        plus, minus = self._plus.read(slab), self._minus.read(slab)
        return plus & ~minus, minus & ~plus

    def scorable(self, slab: slice) -> Bytes:
        """The adenines that have a flank of known bases on each side."""
        wider = slice(max(slab.start - _MARGIN_BYTES, 0), slab.stop + _MARGIN_BYTES)
        plus, minus = self._plus.read(wider), self._minus.read(wider)
        found, unknown = plus ^ minus, plus & minus
        if unknown.any():
            near = int.from_bytes(unknown.tobytes(), "little")
            reach = 0
            while reach < FLANK:
                step = min(reach + 1, FLANK - reach)
                near, reach = near | near << step | near >> step, reach + step
            found &= ~np.frombuffer(near.to_bytes(len(found) + 8, "little"), np.uint8, len(found))
        return found[slab.start - wider.start : slab.stop - wider.start]

    def count_between(self, starts: Places, ends: Places) -> NDArray[np.float64]:
        """About how many adenines each stretch has. Within a bin they count as evenly spread."""
        bins = np.arange(len(self._before_bin))
        before = np.interp(np.stack([starts, ends]) / BIN, bins, self._before_bin)
        return before[1] - before[0]

    def _bases(self, path: StrPath, starts: list[Places]) -> Iterator[Bytes]:
        """Fills `starts` with each sequence's first place, and then where one more would start."""
        yield np.full(BIN, UNKNOWN, np.uint8)
        size = BIN
        for block in read_blocks(path):
            self.names += block.names
            starts.append(block.starts + size)
            size += len(block.bases)
            yield block.bases
        starts.append(np.array([size + 1]))
        yield np.full(BIN + -size % BIN, UNKNOWN, np.uint8)


def names_if_lacking(path: StrPath, wanted: Collection[str]) -> list[str] | None:
    """A FASTA file's names, if a quick look shows that one of the wanted ones is not among them.

    This is several times quicker than parsing, and most often ends at the first header.
    """
    names: list[str] = []
    lacking = set(wanted)
    with open_binary(path) as source:
        head = source.read(1 << 16)
        if not head.startswith(b">"):
            return None
        rest = b""
        for index, data in enumerate(
            chain([head], iter(lambda: source.read(1 << 18), b""), [b"\n"])
        ):
            text, rest = rest + data if rest else data, b""
            at = text.find(b">")
            while at >= 0 and (header := _HEADER.match(text, at)):
                if header.end() == len(text):
                    rest = text[at:][: 1 << 12]
                    break
                names.append(header[1].decode(errors="surrogateescape"))
                lacking.discard(names[-1])
                at = text.find(b">", header.end())
            if not lacking:
                return None
            if index == 0:
                with open_indexed(path) as indexed:
                    if indexed:
                        return indexed.names if lacking - set(indexed.names) else None
    return names


def _in_whole_bins(parts: Iterator[Bytes]) -> Iterator[Bytes]:
    rest = np.empty(0, np.uint8)
    for part in parts:
        joined = np.concatenate([rest, part])
        whole = len(joined) - len(joined) % BIN
        rest = joined[whole:]
        yield joined[:whole]
