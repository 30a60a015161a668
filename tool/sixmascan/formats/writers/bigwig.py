"""Writing bigWig (Kent et al. 2010), from blocks of intervals that can be read more than once.

The Python libraries for it cannot write an empty track, or one of 100,000 contigs in bounded time
and memory. The layout is: header, zoom headers, totals, the tree of names, and then the data and
each zoom level, each as compressed sections followed by a tree of their extents.
"""

import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from sixmascan.results import Sequences

Table = NDArray[np.void]

INTERVAL = np.dtype([("record", "i4"), ("start", "i8"), ("end", "i8"), ("value", "f8")])
LONGEST_SEQUENCE = 2**32 - 1

_MAGIC, _NAMES_MAGIC, _INDEX_MAGIC = 0x888FFC26, 0x78CA8C91, 0x2468ACE0
_VERSION, _BEDGRAPH = 4, 1
_HEADER = struct.Struct("<IHHQQQ12xQI8x")
_ZOOM_HEADER = struct.Struct("<I4xQQ")
_TOTALS = struct.Struct("<Q4d")
_NAMES_HEADER = struct.Struct("<IIIIQ8x")
_INDEX_HEADER = struct.Struct("<IIQ4IQI4x")
_SECTION_HEADER = struct.Struct("<III8xBxH")

_ITEM = np.dtype([("start", "<u4"), ("end", "<u4"), ("value", "<f4")])
_ZOOMED = np.dtype(
    [(name, "<u4") for name in ("record", "start", "end", "bases")]
    + [(name, "<f4") for name in ("min", "max", "sum", "squares")]
)
# An extent is the sequence and the position at which a section starts, and those where it ends.
_SECTION = np.dtype([("key", "<u4", 4), ("offset", "<u8"), ("size", "<u8")])

_SECTION_ITEMS = 1024
_NODE_ITEMS = 256
_ZOOM_STEP = 8


def write_bigwig(
    file: BinaryIO, sequences: Sequences, blocks: Callable[[], Iterable[Table]], width: int
) -> None:
    """Each block is a table of INTERVALs in genome order, most of them `width` bases wide."""
    longest = int(sequences.lengths.max())
    zooms = [min(width * _ZOOM_STEP, LONGEST_SEQUENCE)]
    while zooms[-1] * _ZOOM_STEP < longest:
        zooms.append(zooms[-1] * _ZOOM_STEP)

    totals_at = _HEADER.size + len(zooms) * _ZOOM_HEADER.size
    file.seek(totals_at)
    file.write(_totals(blocks()))
    names_at = file.tell()
    _write_names(file, sequences)
    data = _write_level(file, "<Q", _data_sections(blocks()))
    levels = [_write_level(file, "<I", _zoom_sections(blocks(), zoom)) for zoom in zooms]
    file.write(struct.pack("<I", _MAGIC))

    file.seek(0)
    largest = _SECTION_ITEMS * _ZOOMED.itemsize
    file.write(_HEADER.pack(_MAGIC, _VERSION, len(zooms), names_at, *data, totals_at, largest))
    for zoom, level in zip(zooms, levels, strict=True):
        file.write(_ZOOM_HEADER.pack(zoom, *level))


def _statistics(block: Table, firsts: NDArray[np.intp]) -> list[NDArray[Any]]:
    """The bases, minimum, maximum, sum and sum of squares of each run of intervals."""
    bases, value = block["end"] - block["start"], block["value"]
    return [
        np.add.reduceat(bases, firsts),
        np.minimum.reduceat(value, firsts),
        np.maximum.reduceat(value, firsts),
        np.add.reduceat(bases * value, firsts),
        np.add.reduceat(bases * value**2, firsts),
    ]


def _totals(blocks: Iterable[Table]) -> bytes:
    parts = [np.concatenate(_statistics(block, np.zeros(1, np.intp))) for block in blocks]
    bases, low, high, sums, squares = np.array(parts or [np.zeros(5)]).T
    return _TOTALS.pack(int(bases.sum()), low.min(), high.max(), sums.sum(), squares.sum())


# A section's extent, what it adds to its level's count, and its bytes.
_Section = tuple[tuple[int, int, int, int], int, bytes]


def _data_sections(blocks: Iterable[Table]) -> Iterator[_Section]:
    for block in blocks:
        items = block[["start", "end", "value"]].astype(_ITEM)
        record, start, end = (block[name] for name in ("record", "start", "end"))
        # A section of data may not span sequences.
        edges = np.union1d(
            np.flatnonzero(np.diff(record)) + 1, [*range(0, len(block), _SECTION_ITEMS), len(block)]
        )
        for first, past in pairwise(edges.tolist()):
            number, low, high = int(record[first]), int(start[first]), int(end[past - 1])
            header = _SECTION_HEADER.pack(number, low, high, _BEDGRAPH, past - first)
            yield (number, low, number, high), 1, header + items[first:past].tobytes()


def _zoom_sections(blocks: Iterable[Table], zoom: int) -> Iterator[_Section]:
    for block in blocks:
        record, start = block["record"], block["start"]
        firsts = np.flatnonzero(np.diff(record, prepend=-1) | np.diff(start // zoom, prepend=-1))
        end = np.maximum.reduceat(block["end"], firsts)
        columns = [record[firsts], start[firsts], end, *_statistics(block, firsts)]
        zoomed = np.rec.fromarrays(columns, _ZOOMED).view(np.ndarray)
        for part in np.split(zoomed, range(_SECTION_ITEMS, len(zoomed), _SECTION_ITEMS)):
            extent = (part["record"][0], part["start"][0], part["record"][-1], part["end"][-1])
            yield extent, len(part), part.tobytes()


def _write_level(file: BinaryIO, counter: str, sections: Iterable[_Section]) -> tuple[int, int]:
    """Write a count, the sections and their index. Return where the count and the index lie."""
    count_at, count, entries = file.tell(), 0, bytearray()
    index_at = count_at + file.write(struct.pack(counter, 0))
    for extent, more, data in sections:
        size = file.write(zlib.compress(data, 1))
        entries += struct.pack("<4IQQ", *extent, index_at, size)
        index_at += size
        count += more
    file.seek(count_at)
    file.write(struct.pack(counter, count))
    file.seek(index_at)

    leaves = np.frombuffer(entries, _SECTION)
    whole = _span(leaves["key"]) if len(leaves) else (0, 0, 0, 0)
    sizes = (_node_size(leaves), len(leaves))
    file.write(_INDEX_HEADER.pack(_INDEX_MAGIC, *sizes, *whole, index_at, _SECTION_ITEMS))
    _write_tree(file, leaves, _span)
    return count_at, index_at


def _span(extents: NDArray[np.uint32]) -> tuple[int, ...]:
    return (*extents[0, :2], *extents[-1, 2:])


def _write_names(file: BinaryIO, sequences: Sequences) -> None:
    names = np.array([name.encode(errors="surrogateescape") for name in sequences.names])
    order = np.argsort(names)
    entry = np.dtype([("key", names.dtype), ("record", "<u4"), ("length", "<u4")])
    leaves = np.rec.fromarrays([names[order], order, sequences.lengths[order]], entry)
    file.write(_NAMES_HEADER.pack(_NAMES_MAGIC, _node_size(leaves), names.itemsize, 8, len(names)))
    _write_tree(file, leaves, lambda keys: keys[0])


def _node_size(leaves: Table) -> int:
    return min(max(len(leaves), 1), _NODE_ITEMS)


def _write_tree(file: BinaryIO, leaves: Table, key_over: Callable[[NDArray[Any]], object]) -> None:
    """Nodes of one size, level by level from the root. A branch is a key and a node's offset."""
    size = _node_size(leaves)
    branch = np.dtype([("key", leaves.dtype["key"]), ("offset", "<u8")])

    def nodes(level: Table) -> list[Table]:
        return np.split(level, range(size, len(level), size))

    levels = [leaves]
    while len(levels[0]) > size:
        levels.insert(0, np.array([(key_over(x["key"]), 0) for x in nodes(levels[0])], branch))
    node_bytes = [4 + size * level.itemsize for level in levels]
    for depth, level in enumerate(levels):
        if level is not leaves:
            below = file.tell() + len(nodes(level)) * node_bytes[depth]
            level["offset"] = below + np.arange(len(level)) * node_bytes[depth + 1]
        for node in nodes(level):
            data = struct.pack("<BxH", level is leaves, len(node)) + node.tobytes()
            file.write(data.ljust(node_bytes[depth], b"\0"))
