"""A genome browser's track of calls per scored adenine, as bigWig or bedGraph."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from sixmascan.errors import OutputError
from sixmascan.findings import Bins
from sixmascan.formats.writers.bigwig import INTERVAL, LONGEST_SEQUENCE, Table, write_bigwig
from sixmascan.formats.writers.output import Outputs, is_stream, writing
from sixmascan.formats.writers.text import write_text
from sixmascan.results import Sequences
from sixmascan.terms import StrPath

HELD_IN_MEMORY = 32 << 20  # wheat's bins, at the default size
BLOCK_BINS = 1 << 16

_HELD = np.dtype([("record", "i4"), ("start", "i8"), ("value", "f8")])


class Track:
    """Bins wait until the scan ends, since both formats need the lengths of the sequences."""

    def __init__(self, outputs: Outputs, path: StrPath, bin_size: int, held: IO[bytes]) -> None:
        self._outputs, self._path, self._bin_size, self._held = outputs, path, bin_size, held

    def add(self, bins: Bins) -> None:
        held = np.empty(len(bins.start), _HELD)
        held["record"], held["start"] = bins.record, bins.start
        held["value"] = bins.calls / bins.scored
        with writing(self._path):
            self._held.write(held.tobytes())

    def write(self, sequences: Sequences) -> None:
        path, longest = self._path, int(sequences.lengths.max())
        width = min(self._bin_size, max(longest, 1))
        blocks = partial(self._blocks, sequences, width)
        with writing(path):
            if not os.fspath(path).lower().endswith((".bw", ".bigwig")):
                names = np.array(sequences.names, object)
                write_text(self._outputs, path, (_bedgraph(x, names) for x in blocks()))
            elif longest > LONGEST_SEQUENCE:
                raise OutputError(
                    f"{path}: bigWig cannot hold a sequence of more than {LONGEST_SEQUENCE:,} "
                    "bases; end the track's name in .bedgraph"
                )
            else:
                with open(self._outputs.temporary(path), "wb") as file:
                    write_bigwig(file, sequences, blocks, width)

    def _blocks(self, sequences: Sequences, width: int) -> Iterator[Table]:
        self._held.seek(0)
        while data := self._held.read(BLOCK_BINS * _HELD.itemsize):
            held = np.frombuffer(data, _HELD)
            block = np.empty(len(held), INTERVAL)
            block[["record", "start", "value"]] = held
            block["end"] = np.minimum(held["start"] + width, sequences.lengths[held["record"]])
            yield block


@contextmanager
def open_track(outputs: Outputs, path: StrPath, bin_size: int) -> Iterator[Track]:
    # Many bins wait on the track's own disk: the temporary folder may be small, or read-only.
    folder = None if is_stream(path) else os.path.dirname(outputs.temporary(path))
    with SpooledTemporaryFile(HELD_IN_MEMORY, dir=folder) as held:
        yield Track(outputs, path, bin_size, held)


def _bedgraph(block: Table, names: np.ndarray) -> str:
    cells = np.empty((len(block), 4), object)
    values, which = np.unique(block["value"], return_inverse=True)
    cells[:, 0], cells[:, 1], cells[:, 2] = names[block["record"]], block["start"], block["end"]
    cells[:, 3] = np.array([f"{value:.7g}" for value in values.tolist()], object)[which]
    return "%s\t%d\t%d\t%s\n" * len(block) % tuple(cells.ravel())
