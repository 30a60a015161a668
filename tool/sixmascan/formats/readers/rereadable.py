"""Reading an input more than once, even if it is a pipe."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sixmascan.errors import InputError, OutputError
from sixmascan.formats.readers.source import open_binary
from sixmascan.terms import StrPath


@contextmanager
def rereadable(path: StrPath) -> Iterator[StrPath]:
    """The path itself, or a temporary copy of a pipe. Errors in the copy name the pipe."""
    with ExitStack() as stack:
        stored = path
        with open_binary(path) as source:
            if source.size is None or path == "-":
                with needing_temporary_space():
                    copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="sixmascan-"))
                    shutil.copyfileobj(source, copy)
                    copy.flush()
                stored = copy.name
        try:
            yield stored
        except InputError as error:
            if error.args[0] == stored:
                error.args = (path, *error.args[1:])
            raise


@contextmanager
def needing_temporary_space() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"a temporary file cannot be written ({error.strerror}); set TMPDIR to a folder "
            "that has room"
        ) from error
