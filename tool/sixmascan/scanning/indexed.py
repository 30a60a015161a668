"""Reading only the stretches around a few regions, where the genome has an index."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from sixmascan.formats.readers.faidx import IndexedGenome, open_indexed
from sixmascan.formats.readers.fasta import parse_fasta
from sixmascan.formats.readers.genome import BLOCK_BYTES
from sixmascan.formats.readers.regions import RegionTable
from sixmascan.results import Pieces, Sequences
from sixmascan.scanning.chunks import Chunk, Chunker
from sixmascan.scanning.selection import Selection
from sixmascan.terms import FLANK, StrPath

# Checking and fetching cost about as much as reading this many times the bases, and this many more.
_COST_PER_BASE, _COST_PER_STRETCH = 8, 50_000


@contextmanager
def indexed_chunks(
    path: StrPath, regions: RegionTable
) -> Iterator[tuple[Sequences, Iterator[Chunk]] | None]:
    """The genome's sequences, and chunks that cover the regions; None if it must all be read."""
    with open_indexed(path) as genome:
        stretches = None if genome is None else _stretches(genome, regions)
        if genome is None or stretches is None:
            yield None
        else:
            sequences = Sequences(genome.names, np.array(genome.lengths))
            yield sequences, _chunks(path, genome, stretches)


def _stretches(genome: IndexedGenome, regions: RegionTable) -> Pieces | None:
    """The regions with their flanks, if fetching those is both quicker and safe."""
    lengths, zeros = np.array(genome.lengths), np.zeros(len(genome.names), np.int64)
    flanked = Selection(regions, margin=FLANK)
    if len(flanked) * _COST_PER_STRETCH > lengths.sum():
        return None
    stretches = flanked.within(Pieces(genome.names, np.arange(len(lengths)), zeros, lengths, zeros))
    cost = ((stretches.end - stretches.start) * _COST_PER_BASE + _COST_PER_STRETCH).sum()
    usable = cost < lengths.sum() and all(genome.holds(*row) for row in _rows(stretches))
    return stretches if usable else None


def _rows(stretches: Pieces) -> Iterator[tuple[str, int, int]]:
    return zip(stretches.names, stretches.start.tolist(), stretches.end.tolist(), strict=True)


def _chunks(path: StrPath, genome: IndexedGenome, stretches: Pieces) -> Iterator[Chunk]:
    """Each stretch is parsed as a FASTA record of its own, then put back in its place."""

    def texts() -> Iterator[bytes]:
        text = bytearray()
        for name, start, end in _rows(stretches):
            text += f"\n>{name}\n".encode()
            for at in range(start, end, BLOCK_BYTES):
                text += genome.fetch(name, at, min(at + BLOCK_BYTES, end))
                if len(text) >= BLOCK_BYTES:
                    yield bytes(text)
                    text.clear()
        yield bytes(text)

    for chunk in Chunker(parse_fasta(texts(), path, unique_names=False)):
        pieces = chunk.pieces
        record, shift = stretches.record[pieces.record], stretches.start[pieces.record]
        placed = pieces._replace(record=record, start=pieces.start + shift, end=pieces.end + shift)
        yield Chunk(chunk.bases, placed)
