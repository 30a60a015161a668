"""Calls per scored adenine, in equal bins, for a genome browser."""

from collections.abc import Iterator

import numpy as np

from sixmascan.arrays import ranges
from sixmascan.counting import count_between
from sixmascan.formats.writers.output import Outputs, writing
from sixmascan.formats.writers.track import write_track
from sixmascan.results import PAST_ANY_END, Bins, Sites, genome_places
from sixmascan.scanning.sinks import FinishedScan
from sixmascan.terms import StrPath

HELD_IN_MEMORY = 48 << 20  # wheat's bins, at the default size
BINS_AT_ONCE = 1 << 16  # bounds memory where bins are small

_BLOCK_BINS = 1 << 16
_NO_BINS = Bins(*np.empty((4, 0), np.int64))
_BIN_BYTES = 8 * len(Bins._fields)


class TrackSink:
    """Bins wait until the scan ends, since a track needs the lengths of the sequences."""

    def __init__(self, outputs: Outputs, path: StrPath, bin_size: int) -> None:
        self._outputs, self._path, self._bin_size = outputs, path, min(bin_size, PAST_ANY_END)
        self._held = outputs.scratch(path, HELD_IN_MEMORY)
        self._last = _NO_BINS  # the next batch may add to it
        self._late_calls = [np.empty(0, np.int64)]  # the places of the top N, which come last

    def prepare(self, sites: Sites) -> Sites:
        return sites

    def add(self, sites: Sites) -> None:
        if not len(sites.scored):
            self._late_calls.append(genome_places(sites.record, sites.start))
            return
        for part in _count_bins(sites, self._bin_size):
            bins = _joined(self._last, part)
            self._hold(Bins(*(column[:-1] for column in bins)))
            self._last = Bins(*(column[-1:] for column in bins))

    def finish(self, scan: FinishedScan) -> None:
        self._hold(self._last)
        write_track(self._outputs, self._path, scan.sequences, self._blocks, self._bin_size)

    def _hold(self, bins: Bins) -> None:
        with writing(self._path):
            self._held.write(np.column_stack(bins).tobytes())

    def _blocks(self) -> Iterator[Bins]:
        late_calls = np.concatenate(self._late_calls)
        self._held.seek(0)
        while data := self._held.read(_BLOCK_BINS * _BIN_BYTES):
            bins = Bins(*np.frombuffer(data, np.int64).reshape(-1, len(Bins._fields)).T)
            start = genome_places(bins.record, bins.start)
            before, up_to_end = np.searchsorted(late_calls, [start, start + self._bin_size])
            yield bins._replace(calls=bins.calls + up_to_end - before)


def _count_bins(sites: Sites, size: int) -> Iterator[Bins]:
    """In consecutive parts. A bin occurs once for each piece that has a site in it."""
    pieces, counted = sites.pieces, [sites.scored, sites.centres[sites.call]]
    owners, numbers = ranges(pieces.start // size, (pieces.end - 1) // size + 1)
    for first in range(0, len(numbers), BINS_AT_ONCE):
        part = slice(first, first + BINS_AT_ONCE)
        piece, start = owners[part], numbers[part] * size
        scored, calls = count_between(pieces, piece, start, start + size, counted)
        used = scored > 0
        yield Bins(*(column[used] for column in (pieces.record[piece], start, scored, calls)))


def _joined(*parts: Bins) -> Bins:
    """Consecutive parts as one, in which each bin occurs once."""
    record, start, scored, calls = map(np.concatenate, zip(*parts, strict=True))
    firsts = np.flatnonzero(np.diff(record, prepend=-1) | np.diff(start, prepend=-1))
    sums = (np.add.reduceat(column, firsts) for column in (scored, calls))
    return Bins(record[firsts], start[firsts], *sums)
