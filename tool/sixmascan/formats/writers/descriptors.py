"""What a name really refers to: an open descriptor, or the same file as another name."""

import os
import re
import stat

from sixmascan.terms import StrPath

_MAX_LINKS = 40


def descriptor_of(path: StrPath, dash: int) -> int | None:
    """The open descriptor behind `-`, /dev/stdout, /dev/fd/3 and links to them.

    Opening such a name afresh would empty a file that the shell opened with `>>`.
    """
    if path == "-":
        return dash
    for _ in range(_MAX_LINKS):
        folder, name = os.path.split(path)
        folder = os.path.realpath(folder)
        if folder in ("/dev/fd", f"/proc/{os.getpid()}/fd") and re.fullmatch("[0-9]{1,9}", name):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def identity_of(path: str, dash: int) -> object:
    """Equal for two names of one file. A terminal is not one file: it has three descriptors."""
    descriptor = descriptor_of(path, dash)
    if descriptor is None and not os.path.exists(path):
        return os.path.realpath(path)
    status = os.stat(path if descriptor is None else descriptor)
    if descriptor is not None and not stat.S_ISREG(status.st_mode):
        return descriptor
    return status.st_dev, status.st_ino
