"""Calls per scored adenine, in equal bins, for a genome browser."""

from collections.abc import Iterator

import numpy as np

from sixmascan.findings import Bins
from sixmascan.formats.writers.output import Outputs, writing
from sixmascan.formats.writers.track import write_track
from sixmascan.results import PAST_ANY_END, Sites, genome_places
from sixmascan.scanning.bins import NO_BINS, count_bins, join_bins
from sixmascan.scanning.sinks import FinishedScan
from sixmascan.terms import StrPath

HELD_IN_MEMORY = 48 << 20  # wheat's bins, at the default size
BLOCK_BINS = 1 << 16

_BIN_BYTES = 8 * len(Bins._fields)


class TrackSink:
    """Bins wait until the scan ends, since a track needs the lengths of the sequences."""

    def __init__(self, outputs: Outputs, path: StrPath, bin_size: int) -> None:
        self._outputs, self._path, self._bin_size = outputs, path, min(bin_size, PAST_ANY_END)
        self._held = outputs.scratch(path, HELD_IN_MEMORY)
        self._last = NO_BINS  # the next batch may add to it
        self._late_calls = [np.empty(0, np.int64)]  # the places of the top N, which come last

    def prepare(self, sites: Sites) -> Sites:
        return sites

    def add(self, sites: Sites) -> None:
        if not len(sites.scored):
            self._late_calls.append(genome_places(sites.record, sites.start))
            return
        for part in count_bins(sites, self._bin_size):
            bins = join_bins([self._last, part], self._bin_size)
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
        while data := self._held.read(BLOCK_BINS * _BIN_BYTES):
            bins = Bins(*np.frombuffer(data, np.int64).reshape(-1, len(Bins._fields)).T)
            start = genome_places(bins.record, bins.start)
            before, up_to_end = np.searchsorted(late_calls, [start, start + self._bin_size])
            yield bins._replace(calls=bins.calls + up_to_end - before)
