"""A run's outputs, complete or absent.

Each is written under a temporary name, and all take their own names once the run has succeeded.
What cannot be replaced (standard output, a FIFO, a device) is written through.
"""

import errno
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, ClassVar

from sixmascan import progress
from sixmascan.errors import OutputError, UsageError
from sixmascan.formats.writers.columns import INDEX_ENDINGS, refuse_other_compressions
from sixmascan.formats.writers.descriptors import descriptor_of, identity_of
from sixmascan.formats.writers.drafts import Draft, create_draft, plan_draft, rename_draft
from sixmascan.terms import StrPath

_COPY_BYTES = 1 << 20
_REMEDIES = {
    errno.ENOSPC: "; free some space, or write to another disk",
    errno.EDQUOT: "; free some space, or write to another disk",
    errno.EACCES: "; choose a place that you may write to",
    errno.EROFS: "; choose a place that you may write to",
}


@contextmanager
def writing(path: StrPath) -> Iterator[None]:
    """Turn a failed write into an OutputError. A closed pipe is no fault, and passes."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "")
        raise OutputError(
            f"{_shown(path)}: cannot be written ({error.strerror or error}){remedy}"
        ) from error


class OutputFile(io.FileIO):
    """A binary file whose `write` takes everything at once.

    It has no buffer: large writes are not copied, and a failed run has nothing left to flush into
    a pipe that nobody reads.
    """

    def __init__(self, place: str | int, path: StrPath, mode: str = "w") -> None:
        self.path = path
        with writing(path):
            super().__init__(place, mode, closefd=isinstance(place, str))

    def write(self, data: Any, /) -> int:
        view = memoryview(data)
        rest = view.cast("B") if view.nbytes else b""
        with writing(self.path):
            while rest:
                count = super().write(rest)
                if count is None:  # a full pipe that the parent process made non-blocking
                    from select import select

                    select([], [self], [])
                rest = rest[count:]
        return view.nbytes

    def close(self) -> None:
        # Network file systems may report a full disk only now.
        with writing(self.path):
            super().close()


class Outputs:
    """`with Outputs() as outputs:` around a run. Any exception leaves older files as they were."""

    _under_way: ClassVar[set["Outputs"]] = set()

    def __init__(self) -> None:
        self._files: list[OutputFile] = []
        self._drafts: dict[str, Draft] = {}
        self._scratch: list[IO[bytes]] = []

    def open(self, path: StrPath | None) -> OutputFile:
        """A file to write `path` through; standard output for None or `-`. Closing is optional."""
        path = "-" if path is None else os.fspath(path)
        # A draft is empty. If it were truncated too, ext4 would make `close` send it to the disk.
        stream = is_stream(path)
        file = _open_in_place(path) if stream else OutputFile(self.temporary(path), path, "r+")
        self._files.append(file)
        return file

    def temporary(self, path: StrPath) -> str:
        """The name of the file that will become `path`, for libraries that open files themselves.

        It is created empty on the first call. Write to it inside `with writing(path)`.
        """
        path = os.fspath(path)
        if path not in self._drafts:
            with writing(path):
                # Noted before it exists, so that a signal cannot leave it behind.
                draft = self._drafts[path] = plan_draft(path, is_stream(path))
                create_draft(draft)
        return self._drafts[path].temporary

    def scratch(self, path: StrPath, in_memory: int) -> IO[bytes]:
        """A nameless file for what will go into `path`. It is closed when the run ends.

        Past so many bytes it moves to the output's own disk, since the temporary folder may be
        small, or read-only.
        """
        from tempfile import SpooledTemporaryFile

        with writing(path):
            folder = os.path.dirname(plan_draft(os.fspath(path), is_stream(path)).temporary)
        self._scratch.append(SpooledTemporaryFile(in_memory, dir=folder))  # noqa: SIM115
        return self._scratch[-1]

    def __enter__(self) -> "Outputs":
        self._under_way.add(self)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._publish()
        finally:
            self._discard()
            self._under_way.remove(self)
            for file in (*self._files, *self._scratch):
                with suppress(OSError, OutputError):
                    file.close()

    @classmethod
    def discard_all(cls) -> None:
        """For a process that will end without leaving its `with` blocks."""
        for outputs in cls._under_way:
            outputs._discard()

    def _discard(self) -> None:
        for draft in self._drafts.values():
            with suppress(OSError):
                os.unlink(draft.temporary)

    def _publish(self) -> None:
        for file in self._files:
            file.close()
        # Copies can fail for want of space, so they come before the first rename.
        for path, draft in sorted(self._drafts.items(), key=lambda item: bool(item[1].target)):
            with writing(path):
                if draft.target is None or not rename_draft(draft.temporary, draft.target):
                    _copy(draft.temporary, path)
        self._remove_stale_indexes()

    def _remove_stale_indexes(self) -> None:
        """An older file's tabix index would point into the wrong file, unless it was renewed."""
        targets = {draft.target for draft in self._drafts.values()}
        for path in self._drafts:
            for index in {x + end for x in (path, os.path.realpath(path)) for end in INDEX_ENDINGS}:
                if os.path.isfile(index) and os.path.realpath(index) not in targets:
                    with writing(index):
                        os.unlink(index)
                    progress.tell(f"removed {index}, which was the index of an older {path}")


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse, before any work, outputs that clash or cannot be written.

    None is a file that was not asked for, and `-` is standard output or standard input.
    """
    sources = [os.fspath(path) for path in inputs if path is not None]
    if sum(descriptor_of(path, dash=0) == 0 for path in sources) > 1:
        raise UsageError("only one input can come from standard input; name a file for the other")
    taken = {}
    for path in sources:
        with suppress(OSError):  # its reader has the better message
            taken[identity_of(path, dash=0)] = "an input"
    for path in (os.fspath(path) for path in outputs if path is not None):
        refuse_other_compressions(path)
        with writing(path):
            _check_writable(path)
            identity = identity_of(path, dash=1)
        if identity in taken and os.path.realpath(path) != os.devnull:
            raise UsageError(
                f"{_shown(path)} is given as an output but is also {taken[identity]}; "
                "give each output a file of its own"
            )
        taken[identity] = "another output"


def is_standard_output(path: StrPath | None) -> bool:
    """Whether `path` is `-`, /dev/fd/1, or any other name for where standard output goes."""
    try:
        return path is not None and (
            descriptor_of(path, dash=1) == 1
            or identity_of(os.fspath(path), dash=1) == identity_of("-", dash=1)
        )
    except OSError:  # standard output is closed
        return False


def is_stream(path: StrPath) -> bool:
    """Whether `path` is written through as the run goes, and so cannot be read back."""
    return descriptor_of(path, dash=1) is not None or (
        os.path.exists(path) and not os.path.isfile(path)
    )


def _check_writable(path: str) -> None:
    if descriptor_of(path, dash=1) is not None:
        return
    if not path:
        raise UsageError("an output's name is empty; name a file")
    if os.path.isdir(path) or path.endswith(os.sep):
        raise OutputError(f"{path}: this names a folder; name a file in it")
    try:
        os.stat(path)
        place = path
    except FileNotFoundError:
        place = os.path.dirname(os.path.realpath(path))
        if not os.path.isdir(place):
            raise OutputError(f"{path}: the folder {place} does not exist; create it") from None
    if not os.access(place, os.W_OK):
        raise PermissionError(errno.EACCES, "it or its folder is read-only")


def _copy(temporary: str, path: str) -> None:
    with open(temporary, "rb") as draft, _open_in_place(path) as file:
        while block := draft.read(_COPY_BYTES):
            file.write(block)


def _open_in_place(path: str) -> OutputFile:
    descriptor = descriptor_of(path, dash=1)
    return OutputFile(path if descriptor is None else descriptor, path)


def _shown(path: StrPath) -> StrPath:
    return "standard output" if path == "-" else path
