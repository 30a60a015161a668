"""One bit for each base of a genome, in memory or in a temporary file.

A base's place is its number along the genome's sequences, laid end to end. Bit `place % 8` of
byte `place // 8` is its own.
"""

import tempfile
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.readers.rereadable import needing_temporary_space

Bytes = NDArray[np.uint8]
Places = NDArray[np.int64]

SLAB_BYTES = 1 << 18  # as much as is worked on at a time

_HELD_IN_MEMORY = 4 << 20
_BITS_IN_PAIR = np.unpackbits(np.arange(1 << 16, dtype="<u2").view(np.uint8)).reshape(-1, 16)
_ONES_IN_PAIR = _BITS_IN_PAIR.sum(axis=1, dtype=np.uint8)
del _BITS_IN_PAIR


def get_bits(data: Bytes, places: Places) -> NDArray[np.bool_]:
    return (data.take(places >> 3) >> (places.astype(np.uint8) & 7) & 1).view(np.bool_)


def set_bits(data: Bytes, places: Places) -> None:
    np.bitwise_or.at(data, places >> 3, np.uint8(1) << (places.astype(np.uint8) & 7))


def pack(flags: NDArray[np.bool_]) -> Bytes:
    return np.packbits(flags, bitorder="little")


def count_bits(data: Bytes, group_bytes: int) -> NDArray[np.int64]:
    """The set bits in each group of bytes. A group's size is even."""
    ones = _ONES_IN_PAIR.take(data.view(np.uint16))
    return ones.reshape(-1, group_bytes // 2).sum(axis=1, dtype=np.int64)


def total_bits(data: Bytes) -> int:
    words = data.view(np.uint64)
    return int(np.count_nonzero(np.unpackbits(words[words != 0].view(np.uint8))))


def places_of(data: Bytes) -> Places:
    """The places of the set bits. This is quick where they are few."""
    words = data.view(np.uint64)
    used = np.flatnonzero(words)
    bits = np.flatnonzero(np.unpackbits(words[used].view(np.uint8), bitorder="little"))
    return used[bits >> 6] * 64 + (bits & 63)


def slabs(size: int) -> Iterator[slice]:
    return (slice(at, min(at + SLAB_BYTES, size)) for at in range(0, size, SLAB_BYTES))


def slab_order(places: Places) -> NDArray[np.intp] | slice:
    """An order of the places that visits each slab once, which `FileBits` needs to be quick."""
    slab = places // (8 * SLAB_BYTES)
    if (slab[1:] >= slab[:-1]).all():
        return slice(None)
    # numpy sorts 16-bit keys in linear time.
    return np.argsort(slab.astype(np.uint16), kind="stable")


def covered(starts: Places, ends: Places, slab: slice) -> Bytes:
    """A slab's bits, set within some sorted stretches that do not overlap."""
    low, high = 8 * slab.start, 8 * slab.stop
    near = slice(np.searchsorted(ends, low, "right"), np.searchsorted(starts, high))
    edges = np.column_stack([starts[near], ends[near]]).ravel().clip(low, high)
    sizes = np.diff(edges, prepend=low, append=high)
    return pack(np.repeat(np.arange(len(sizes)) % 2 == 1, sizes))


class FileBits:
    """Bits that wait in a temporary file once they are many. Those never written are 0."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY)  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def read(self, part: slice) -> Bytes:
        data = np.zeros(part.stop - part.start, np.uint8)
        self._file.seek(part.start)
        self._file.readinto(data.data)
        return data

    def write(self, start: int, data: Bytes) -> None:
        with needing_temporary_space():
            if start + len(data) > _HELD_IN_MEMORY:
                self._file.rollover()
            self._file.seek(start)
            self._file.write(data.data)
            self._file.flush()

    def get(self, places: Places) -> NDArray[np.bool_]:
        found = np.empty(len(places), np.bool_)
        for rows, part in _runs(places):
            found[rows] = get_bits(self.read(part), places[rows] - 8 * part.start)
        return found

    def set(self, places: Places) -> None:
        for rows, part in _runs(places):
            data = self.read(part)
            set_bits(data, places[rows] - 8 * part.start)
            self.write(part.start, data)


def _runs(places: Places) -> Iterator[tuple[slice, slice]]:
    """Each run of places in one slab: its rows, and the bytes that they need."""
    if len(places):
        slab = places // (8 * SLAB_BYTES)
        edges = [0, *(np.flatnonzero(slab[1:] != slab[:-1]) + 1).tolist(), len(places)]
        for rows in map(slice, edges, edges[1:]):
            yield rows, slice(int(places[rows].min()) >> 3, (int(places[rows].max()) >> 3) + 1)
