"""Cutting a genome into chunks that can be scored apart. Small sequences share a chunk."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.readers.fasta import OVERLAP, Block
from sixmascan.formats.writers.output import writing
from sixmascan.results import Pieces, Sequences
from sixmascan.terms import BORDER, FLANK

_HELD_IN_MEMORY = 64 << 20


class Chunk(NamedTuple):
    bases: NDArray[np.uint8]  # the pieces, and their flanks
    pieces: Pieces

    @property
    def spans(self) -> NDArray[np.int64]:
        """Where each piece lies among the bases, as rows of [start, end)."""
        pieces = self.pieces
        return np.column_stack([pieces.at, pieces.at + (pieces.end - pieces.start)])


class Chunker:
    """Chunks from the parser's blocks. Once they are all taken, `sequences` is the genome's."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = blocks
        self._names: list[str] = []
        self._starts: list[NDArray[np.int64]] = []  # places in the stream of bases
        self._size = 0

    def __iter__(self) -> Iterator[Chunk]:
        # The starts of the sequences that earlier chunks have not finished.
        starts, size = np.empty(0, np.int64), 0
        for block in _with_last_flank(self._blocks):
            self._names += block.names
            self._starts.append(block.starts + size)
            starts = np.concatenate([starts, self._starts[-1]])
            self._size = size
            # The chunk's centres lag one flank behind the stream.
            low, size = size - FLANK, size + len(block.bases)
            high = size - FLANK

            count = int(np.searchsorted(starts, high))
            if not count:
                continue
            first = len(self._names) - len(starts)
            origin = starts[:count]
            begin = np.maximum(origin, low)
            end = np.maximum(np.append(starts[1:] - 1, high)[:count].clip(max=high), begin)
            names, records = self._names[first : first + count], np.arange(first, first + count)
            at = begin - low + FLANK
            pieces = Pieces(names, records, begin - origin, end - origin, at)
            yield Chunk(block.with_overlap, pieces)
            starts = starts[count - 1 :]

    @property
    def sequences(self) -> Sequences:
        starts = np.concatenate([*self._starts, [self._size + 1]])
        return Sequences(self._names, np.diff(starts) - 1)


def _with_last_flank(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, and then one of borders, which lets the centres reach the stream's end."""
    last = np.full(OVERLAP + FLANK, BORDER, np.uint8)
    for block in blocks:
        last[:OVERLAP] = block.with_overlap[-OVERLAP:]
        yield block
    yield Block(last, [], np.empty(0, np.int64))


@contextmanager
def held_back(chunks: Iterable[Chunk]) -> Iterator[Iterable[Chunk]]:
    """Take every chunk now, to give them any number of times. Most wait in a temporary file."""
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(_HELD_IN_MEMORY) as file:
        yield _HeldChunks(chunks, file)


class _HeldChunks:
    def __init__(self, chunks: Iterable[Chunk], file: IO[bytes]) -> None:
        self._file = file
        with writing("the temporary folder (TMPDIR)"):
            self._held = [(chunk.pieces, file.write(chunk.bases.data)) for chunk in chunks]

    def __iter__(self) -> Iterator[Chunk]:
        self._file.seek(0)
        for pieces, size in self._held:
            yield Chunk(np.frombuffer(self._file.read(size), np.uint8), pieces)
