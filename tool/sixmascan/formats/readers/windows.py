"""The one reader of windows: FASTA, one window a line, or a table with a column of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.batches import Table, open_table
from sixmascan.formats.readers.cells import (
    Cells,
    bytes_of,
    cut_into_cells,
    from_numpy,
    matches,
    take,
)
from sixmascan.formats.readers.window_columns import find_columns, is_fasta
from sixmascan.options import option
from sixmascan.terms import FLANK, WIDTH, StrPath

MAX_BASES = 1_000_001  # in one record


@dataclass(frozen=True, eq=False)
class Records:
    """Some of a file's records, in order. The sequences are as given: of any length and letters."""

    names: Cells  # the record's number, from 1, where the file gives no name
    sequences: Cells
    lines: NDArray[np.int64]
    is_fasta: bool
    labels: Cells | None = None  # a table's column of labels, if it has one

    def __len__(self) -> int:
        return len(self.lines)


def read_windows(path: StrPath, needs_labels: bool = False) -> Iterator[Records]:
    """Without `needs_labels`, only a column that is headed as labels counts as one."""
    with open_table(path) as table:
        count = 0
        if table.first_lines:
            for records in _fasta(table) if is_fasta(table) else _table(table, needs_labels):
                yield replace(records, names=_named_or_numbered(records.names, count + 1))
                count += len(records)
    if not count:
        raise InputError(path, "the file holds no windows; check the step that made it")


def _named_or_numbered(names: Cells, first: int) -> Cells:
    is_named = np.diff(bytes_of(names)[1]) > 0
    if is_named.all():
        return names
    rows = np.arange(len(names))
    numbers = from_numpy(rows + first).cast(pa.string())
    return take(pa.concat_arrays([numbers, names]), rows + len(rows) * is_named)


def _table(table: Table, needs_labels: bool) -> Iterator[Records]:
    layout, columns = find_columns(table, needs_labels)
    for batch in table.batches(layout, [at for at in columns if at is not None]):
        no_names = cut_into_cells(b"", np.zeros(len(batch) + 1, np.int32))
        yield Records(
            no_names if columns.name is None else batch.columns[columns.name],
            _without_spaces(batch.columns[columns.sequence]),
            batch.lines,
            is_fasta=False,
            labels=None if columns.label is None else batch.columns[columns.label],
        )


def _fasta(table: Table) -> Iterator[Records]:
    number, first = table.first_lines[0]
    if not first.lstrip().startswith(">"):
        problem = "this stands above the first FASTA header; delete it, or give it a header"
        raise InputError(table.path, problem, number)
    # The last record of a block may go on in the next, so its lines wait for that one.
    numbers, lines = np.empty(0, np.int64), cut_into_cells(b"", np.zeros(1, np.int32))
    for more_numbers, more_lines in table.line_blocks():
        numbers = np.concatenate([numbers, more_numbers])
        lines = pa.concat_arrays([lines, pc.ascii_trim_whitespace(more_lines)])
        last = _headers(lines)[-1]
        if last:
            yield _fasta_records(lines[:last], numbers[:last], table.path)
        numbers, lines = numbers[last:], lines[last:]
        offsets = bytes_of(lines)[1]
        _refuse_genome(offsets[-1:] - offsets[1], numbers, table.path)
    yield _fasta_records(lines, numbers, table.path)


def _headers(lines: Cells) -> NDArray[np.intp]:
    data, offsets = bytes_of(lines)
    return np.flatnonzero(data.take(offsets[:-1], mode="clip") == ord(">"))


def _fasta_records(lines: Cells, numbers: NDArray[np.int64], path: StrPath) -> Records:
    headers = _headers(lines)
    others = np.delete(np.arange(len(lines)), headers)
    base_lines = _without_spaces(take(lines, others))
    data, offsets = bytes_of(base_lines)
    # Where each record's lines begin among the lines of bases, and where the last record's end.
    firsts = np.append(headers - np.arange(len(headers)), len(others))
    text = data[: offsets[-1]].tobytes()
    if b">" in text:
        problem = "a > stands inside a sequence, as when files are joined; start a line before it"
        raise InputError(path, problem, int(numbers[others[matches(base_lines, ">").argmax()]]))
    _refuse_genome(np.diff(offsets[firsts]), numbers[headers], path)
    _refuse_shared_header(base_lines, firsts, numbers[headers], path)
    names = pc.binary_replace_slice(take(lines, headers), 0, 1, "")  # without the >
    sequences = cut_into_cells(text, offsets[firsts])
    return Records(pc.ascii_ltrim_whitespace(names), sequences, numbers[headers], is_fasta=True)


def _without_spaces(cells: Cells) -> Cells:
    data, offsets = bytes_of(cells)
    if data[offsets[0] : offsets[-1]].min(initial=255) > ord(" "):
        return cells
    return pc.replace_substring_regex(cells.view(pa.binary()), r"[\s\v]+", "").view(pa.string())


def _refuse_genome(lengths: NDArray[np.int32], lines: NDArray[np.int64], path: StrPath) -> None:
    if (lengths > MAX_BASES).any():
        problem = (
            f"this record has over {MAX_BASES:,} bases, so it is no window; "
            f"to score every adenine of a genome, use {option('sixmascan.scan')}"
        )
        raise InputError(path, problem, int(lines[np.argmax(lengths > MAX_BASES)]))


def _refuse_shared_header(
    base_lines: Cells, firsts: NDArray[np.intp], lines: NDArray[np.int64], path: StrPath
) -> None:
    """Windows under one header would be joined, and all but one of them lost."""
    line_counts = np.diff(firsts)
    if line_counts.max() < 2:
        return
    is_window = matches(base_lines, f"^.{{{FLANK}}}[Aa].{{{FLANK}}}$")
    window_counts = np.diff(np.append(0, np.cumsum(is_window))[firsts])
    if (shared := (line_counts > 1) & (window_counts == line_counts)).any():
        problem = (
            f"each line under this header is a window of {WIDTH} bases, but FASTA joins them into "
            "one sequence; remove the headers, or give each window its own"
        )
        raise InputError(path, problem, int(lines[shared.argmax()]))
