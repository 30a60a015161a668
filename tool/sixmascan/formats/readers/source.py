"""Opening an input: a file or a pipe, plain or compressed, told by content and not by name."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from sixmascan.errors import InputError
from sixmascan.formats.writers import bgzf
from sixmascan.terms import StrPath

_MAGIC_BYTES = 6
_COMPRESSIONS = {
    b"\x1f\x8b": "gz",
    b"BZh": "bz2",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
    b"\x50\x2a\x4d\x18": "zst",  # the skippable frame that pzstd writes first
}


class Rejoined(io.RawIOBase):
    """A stream with the bytes that were taken from its start put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # One system call at a time, or a signal between two would wait for a stalled pipe.
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)


class _Stored(Rejoined):
    """The bytes as they are stored. Counts them, and keeps the last ones of a gzip file."""

    def __init__(self, file: Any) -> None:
        head = file.read(_MAGIC_BYTES)
        super().__init__(head, file)
        self.compression = next((x for m, x in _COMPRESSIONS.items() if head.startswith(m)), None)
        self.consumed = 0
        self.tail = b""

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer)
        self.consumed += count
        if self.compression == "gz":
            self.tail = (self.tail + buffer[:count])[-bgzf.MAX_STORED_BLOCK :]
        return count


class Source(io.BufferedIOBase):
    """An input's bytes, decompressed. `read(n)` gives fewer than n only at the end."""

    def __init__(self, path: StrPath, file: Any) -> None:
        self.path = path
        self.size = _size(file)  # as stored; None for a pipe
        self._stored = _Stored(file)
        self.compression = self._stored.compression  # "gz", "bz2", "xz", "zst" or None
        self._stream = _decompressed(io.BufferedReader(self._stored), self.compression)

    @property
    def consumed(self) -> int:
        """How much of `size` has been read."""
        return self._stored.consumed

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1, /) -> bytes:
        try:
            data = self._stream.read(size)
        except Exception as error:  # each decompressor has error classes of its own
            if isinstance(error, OSError) and error.errno:
                raise _unreadable(self.path, error) from error
            raise self._damaged(str(error)) from error
        at_end = size is None or size < 0 or len(data) < size
        if at_end and bgzf.is_cut_short(self._stored.tail):
            raise self._damaged("BGZF's end-of-file block is missing")
        return data

    read1 = read  # for `Rejoined`

    def _damaged(self, detail: str) -> InputError:
        return InputError(
            self.path,
            f"the compressed data is truncated or corrupt ({detail}); "
            "download or copy the file again",
        )


@contextmanager
def open_binary(path: StrPath) -> Iterator[Source]:
    """Open a file, or standard input for `-`. Every failure to read it is an InputError."""
    with ExitStack() as stack:
        try:
            if path == "-" and sys.stdin is None:
                raise InputError(path, "it is closed; name a file instead")
            file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            source = Source(path, file)
        except OSError as error:
            raise _unreadable(path, error) from error
        yield source


def _size(file: Any) -> int | None:
    try:
        status = os.fstat(file.fileno())
    except io.UnsupportedOperation:  # a notebook's or a test's stand-in for standard input
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def _decompressed(stored: Any, compression: str | None) -> Any:
    if compression is None:
        return stored
    from xopen import xopen

    stream: Any = xopen(stored, "rb", threads=0, format=compression)
    if compression in ("bz2", "xz"):
        # Python takes a damaged later stream (pbzip2 writes many) for padding and ends quietly,
        # with part of the genome. It has no public switch for that.
        stream._buffer.raw._trailing_error = ()
    return stream


def _unreadable(path: StrPath, error: OSError) -> InputError:
    if isinstance(error, IsADirectoryError):
        return InputError(path, "this is a folder; name a file in it")
    if isinstance(error, FileNotFoundError):
        if "://" in os.fspath(path):
            return InputError(path, "sixmascan reads no URLs; download the file, or pipe it to `-`")
        return InputError(path, "no such file; check the name and the folder")
    return InputError(path, f"cannot be read ({error.strerror})")
