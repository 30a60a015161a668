"""Random access to a FASTA file through the .fai index beside it, where that can be trusted.

htslib believes any index, and a stale one gives wrong bases with no error. So the index is first
compared with the file: every header, every record's end, and the lines of every stretch fetched.
"""

import io
import os
import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sixmascan.errors import InputError
from sixmascan.formats.readers.fasta import LETTERS
from sixmascan.formats.writers import bgzf
from sixmascan.terms import StrPath

# Reading this many stored bytes costs about as much as loading pysam, or as checking one record.
MIN_FILE_BYTES = 1 << 20
BYTES_PER_RECORD = 1 << 14

_MAX_LENGTH = (1 << 31) - 1  # pysam's limit
_MAX_GAP = 1 << 16  # from one record's last base to the next one's first
_STRETCH = 1 << 20
_GZIP_WINDOW = 31
_FAI_LINE = re.compile(rb"([!-~]+)\t(\d+)\t(\d+)\t(\d+)\t(\d+)")

_Read = Callable[[int, int], bytes]  # the uncompressed bytes from one offset up to another


@dataclass(frozen=True)
class _Record:
    length: int
    offset: int
    line_bases: int
    line_bytes: int

    def offset_of(self, position: int) -> int:
        line, column = divmod(position, self.line_bases)
        return self.offset + line * self.line_bytes + column

    @property
    def end(self) -> int:
        return self.offset_of(self.length - 1) + 1


class IndexedGenome:
    """A genome whose headers and record ends lie where its index says."""

    def __init__(self, path: StrPath, records: dict[str, _Record], read: _Read, fasta: Any) -> None:
        self.names = list(records)
        self.lengths = [record.length for record in records.values()]
        self._path, self._records, self._read, self._fasta = path, records, read, fasta

    def holds(self, name: str, start: int, end: int) -> bool:
        """Whether the file has bases here, in the lines that the index describes.

        Ask for every stretch before fetching the first, and read the whole file on any False.
        """
        record = self._records[name]
        # A base more than a line on each side, so that even a short stretch spans a line's end.
        margin = record.line_bases + 1 if record.line_bases < _MAX_GAP else 0
        start, end = max(start - margin, 0), min(end + margin, record.length)
        try:
            return all(
                _is_laid_out(record, at, min(at + _STRETCH + 1, end), self._read)
                for at in range(start, end, _STRETCH)
            )
        except (OSError, zlib.error):
            return False

    def fetch(self, name: str, start: int, end: int) -> bytes:
        """The bases from `start` up to `end` or the sequence's end, in the file's letter case."""
        end = min(end, self._records[name].length)
        if start >= end:
            return b""
        try:
            bases = self._fasta.fetch(name, start, end).encode()
        except (OSError, ValueError, KeyError):
            bases = b""
        if len(bases) != end - start or bases.translate(None, LETTERS):
            raise InputError(self._path, f"{name} does not match the .fai index; delete the index")
        return bases


@contextmanager
def open_indexed(path: StrPath) -> Iterator[IndexedGenome | None]:
    """None means: read the whole file. That reader also words the error, if the file has one."""
    with ExitStack() as stack:
        try:
            genome = _open(path, stack)
        except (OSError, ValueError, OverflowError, zlib.error):
            genome = None
        yield genome


def _open(path: StrPath, stack: ExitStack) -> IndexedGenome | None:
    if path == "-" or not os.path.isfile(path) or not _is_current(f"{path}.fai", path):
        return None
    size = os.path.getsize(path)
    if size < MIN_FILE_BYTES:
        return None
    records = _read_fai(f"{path}.fai", max_records=size // BYTES_PER_RECORD)
    file = stack.enter_context(io.FileIO(path))
    read = _plain_reader(file)
    if read(0, 2) == bgzf.EOF[:2]:
        if not _is_current(f"{path}.gzi", path) or read(size - len(bgzf.EOF), size) != bgzf.EOF:
            return None
        read = _bgzf_reader(read, f"{path}.gzi", size)
    if not records or not _headers_match(records, read):
        return None
    import pysam

    stack.callback(pysam.set_verbosity, pysam.set_verbosity(0))
    # An absolute path, which htslib cannot take for a URL.
    fasta = stack.enter_context(pysam.FastaFile(os.path.join(os.getcwd(), path)))
    return IndexedGenome(path, records, read, fasta)


def _is_current(index: str, path: StrPath) -> bool:
    return os.path.isfile(index) and os.path.getmtime(index) >= os.path.getmtime(path)


def _read_fai(path: str, max_records: int) -> dict[str, _Record]:
    """The index's records; none if it has too many, or any that is odd."""
    records: dict[str, _Record] = {}
    with open(path, "rb") as file:
        for line in file:
            match = _FAI_LINE.fullmatch(line.rstrip())
            if not match or len(records) >= max_records or match[1].decode() in records:
                return {}
            record = records[match[1].decode()] = _Record(*map(int, match.groups()[1:]))
            newline = record.line_bytes - record.line_bases
            if not (0 < record.length <= _MAX_LENGTH and record.line_bases and newline in (1, 2)):
                return {}
    return records


def _headers_match(records: dict[str, _Record], read: _Read) -> bool:
    """Whether what lies between the records' bases is their headers, and nothing else."""
    end = 0
    for name, record in records.items():
        if not 0 < record.offset - end <= _MAX_GAP:
            return False
        header = re.fullmatch(rb"([\r\n]*)>(\S+)(?:[ \t][^\r\n]*)?\r?\n", read(end, record.offset))
        if not header or header[2] != name.encode() or (end and not header[1]):
            return False
        line = min(record.line_bases, _MAX_GAP) + 1
        ends = (0, min(line, record.length)), (max(record.length - line, 0), record.length)
        if not all(_is_laid_out(record, *stretch, read) for stretch in ends):
            return False
        end = record.end
    rest = read(end, end + _MAX_GAP)
    return len(rest) < _MAX_GAP and not rest.strip()


def _is_laid_out(record: _Record, start: int, end: int, read: _Read) -> bool:
    """Whether the stretch is all bases, with a line's end wherever the index has one."""
    first, last = record.offset_of(start), record.offset_of(end - 1)
    text = read(first, last + 1)
    newline = b"\r\n"[record.line_bases - record.line_bytes :]
    count = (end - 1) // record.line_bases - start // record.line_bases
    first_break = record.line_bases - start % record.line_bases
    return (
        len(text) == last + 1 - first
        and text.translate(None, LETTERS) == newline * count
        and all(
            text[first_break + at :: record.line_bytes] == newline[at : at + 1] * count
            for at in range(len(newline))
        )
    )


def _plain_reader(file: io.FileIO) -> _Read:
    return lambda start, end: os.pread(file.fileno(), end - start, start)


def _bgzf_reader(read_stored: _Read, gzi: str, size: int) -> _Read:
    # After a count, the .gzi file has the stored and the plain offset of each block but the first.
    pairs = np.fromfile(gzi, "<u8")[1:].reshape(-1, 2)
    stored = [0, *pairs[:, 0].tolist(), size]
    plain = [0, *pairs[:, 1].tolist()]

    @lru_cache(maxsize=4)
    def block(number: int) -> bytes:
        start, end = stored[number : number + 2]
        if not 0 < end - start <= 2 * bgzf.MAX_STORED_BLOCK:
            raise zlib.error
        inflater = zlib.decompressobj(_GZIP_WINDOW)
        data = inflater.decompress(read_stored(start, end))
        is_last = number + 1 == len(plain)
        if (
            not inflater.eof
            or inflater.unused_data.replace(bgzf.EOF, b"")
            or not (is_last or len(data) == plain[number + 1] - plain[number])
        ):
            raise zlib.error
        return data

    def read(start: int, end: int) -> bytes:
        numbers = range(bisect_right(plain, start) - 1, bisect_right(plain, end - 1))
        return b"".join(block(n)[max(start - plain[n], 0) : end - plain[n]] for n in numbers)

    return read
