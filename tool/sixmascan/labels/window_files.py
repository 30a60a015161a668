"""Every record of the files that hold labelled windows, with its label."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.cells import Cells
from sixmascan.formats.readers.window_labels import column_labels, header_labels, stated_labels
from sixmascan.formats.readers.windows import Records, read_windows
from sixmascan.formats.writers.cell_table import with_texts
from sixmascan.labels.sets import WindowFile, WindowPair
from sixmascan.options import option
from sixmascan.scanning.centring import Centred, Fault, centre
from sixmascan.terms import StrPath

_Batch = tuple[StrPath, Records, NDArray[np.bool_]]


@dataclass(frozen=True, eq=False)
class LabelledRecords:
    """An item for each record, in the order of the files."""

    source: str
    names: Cells
    faulty: Cells  # the sequence as given where it cannot be scored, and otherwise empty
    centred: Centred
    labels: NDArray[np.bool_]  # True for 6mA


def read_labelled_records(files: WindowPair | WindowFile) -> LabelledRecords:
    if isinstance(files, WindowFile):
        return _joined(files.paths, _with_own_labels(files.path))
    classes = (files.positives, True), (files.negatives, False)
    return _joined(files.paths, (x for path, label in classes for x in _of_one_class(path, label)))


def read_positive_records(path: StrPath) -> LabelledRecords:
    return _joined([path], _of_one_class(path, True))


def _with_own_labels(path: StrPath) -> Iterator[_Batch]:
    for records in read_windows(path, needs_labels=True):
        if records.is_fasta:
            yield path, records, header_labels(records.names, records.lines, path)
        else:
            yield path, records, column_labels(records.labels, records.lines, path)


def _of_one_class(path: StrPath, label: bool) -> Iterator[_Batch]:
    """A file that itself gives a window the other label is refused."""
    has_own_label, contrary_line = False, None
    for records in read_windows(path):
        cells = records.names if records.is_fasta else records.labels
        if cells is not None:
            stated = stated_labels(cells, records.is_fasta)
            has_own_label |= bool(stated[label].any())
            if contrary_line is None and stated[not label].any():
                contrary_line = int(records.lines[stated[not label].argmax()])
        # Headers that all begin with "pos" may give positions, so they count only if mixed.
        if contrary_line and (has_own_label or not records.is_fasta):
            given_to, found = ("positives", "not 6mA") if label else ("negatives", "6mA")
            problem = (
                f"this window is labelled as {found}, but the file was given to "
                f"{option(given_to)}; give that option only windows of its own class. A file with "
                f"both classes goes to {option('windows')}"
            )
            raise InputError(path, problem, contrary_line)
        yield path, records, np.full(len(records), label)


def _joined(paths: list[StrPath], batches: Iterable[_Batch]) -> LabelledRecords:
    names, faulty, parts, labels = [], [], [], []
    for path, records, batch_labels in batches:
        centred = centre(records.sequences)
        for row in np.flatnonzero(centred.faults >= Fault.RNA)[:1]:
            problem = "this is not DNA: a window holds only A, C, G, T and codes for unknown bases"
            raise InputError(path, problem + ", such as N", int(records.lines[row]))
        names.append(records.names)
        faulty.append(with_texts(records.sequences, centred.faults == Fault.NONE, ""))
        parts.append(centred)
        labels.append(batch_labels)
    return LabelledRecords(
        " and ".join("standard input" if x == "-" else os.path.basename(x) for x in paths),
        pa.concat_arrays(names),
        pa.concat_arrays(faulty),
        Centred(*(np.concatenate([getattr(x, f.name) for x in parts]) for f in fields(Centred))),
        np.concatenate(labels),
    )
