"""The temporary file that an output is written to, until it takes the output's name."""

import errno
import os
import stat
from contextlib import suppress
from typing import NamedTuple


class Draft(NamedTuple):
    temporary: str
    target: str | None  # the file that it replaces; None if it is copied through instead


def plan_draft(path: str, is_stream: bool) -> Draft:
    name = f".sixmascan-{os.urandom(6).hex()}.tmp"
    target = os.path.realpath(path)  # a link stays, and the file behind it is replaced
    folder = os.path.dirname(target)
    # Workflow managers create an output beforehand, at times in a folder closed to the job.
    if is_stream or (os.path.exists(target) and not os.access(folder, os.W_OK)):
        from tempfile import gettempdir

        return Draft(os.path.join(gettempdir(), name), None)
    return Draft(os.path.join(folder, name), target)


def create_draft(draft: Draft) -> None:
    mode = 0o600 if draft.target is None else 0o666
    os.close(os.open(draft.temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode))
    if draft.target is not None:
        # The file that it replaces hands on who may read it, where the file system allows.
        with suppress(OSError):
            older = os.stat(draft.target)
            os.chmod(draft.temporary, older.st_mode & 0o777 | stat.S_IWUSR)
            os.chown(draft.temporary, older.st_uid if os.geteuid() == 0 else -1, older.st_gid)


def rename_draft(temporary: str, target: str) -> bool:
    """False if the target cannot be replaced, and so must be written in place."""
    try:
        os.replace(temporary, target)
    except OSError as error:
        # A single file mounted into a container, or another user's in a sticky folder.
        if error.errno in (errno.EBUSY, errno.EXDEV, errno.EPERM):
            return False
        raise
    return True
