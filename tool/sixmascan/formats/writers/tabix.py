"""The tabix index of a BGZF file whose rows begin with a sequence, a start and an end."""

import os

from sixmascan.errors import UsageError
from sixmascan.formats.writers.columns import INDEX_ENDINGS, is_compressed
from sixmascan.formats.writers.output import Outputs, is_stream, writing
from sixmascan.options import option
from sixmascan.terms import StrPath

MAX_TBI_LENGTH = 1 << 29


def index_paths(path: StrPath | None) -> list[str]:
    """The names that the index of `path` may take, TBI and CSI. Refuses what cannot have one."""
    if path is None or is_stream(path) or not is_compressed(path):
        raise UsageError(
            f"{option('index')} needs {option('output')} with a file whose name ends in .gz"
        )
    return [f"{path}{ending}" for ending in INDEX_ENDINGS]


def write_index(outputs: Outputs, path: StrPath, *, header: bool, longest: int) -> None:
    """Index `path`, an output that is written to its end; `longest` is its longest sequence."""
    tbi, csi = index_paths(path)
    _write(outputs, path, csi if longest > MAX_TBI_LENGTH else tbi, header)


def renew_index(outputs: Outputs, path: StrPath, *, header: bool, longest: int) -> None:
    """If the file that `path` replaces has an index, write one of that kind for the new file."""
    if is_stream(path) or not is_compressed(path):
        return
    tbi, csi = index_paths(path)
    older = [index for index in (tbi, csi) if os.path.isfile(index)]
    for index in [csi] if older and longest > MAX_TBI_LENGTH else older:
        _write(outputs, path, index, header)


def _write(outputs: Outputs, path: StrPath, index: str, header: bool) -> None:
    import pysam

    verbosity = pysam.set_verbosity(0)
    try:
        with writing(index):
            pysam.tabix_index(
                outputs.temporary(path),
                index=outputs.temporary(index),
                force=True,
                csi=index.endswith(".csi"),
                seq_col=0,
                start_col=1,
                end_col=2,
                zerobased=True,
                line_skip=int(header),
                meta_char=" ",  # the usual # would drop a sequence whose name starts with it
            )
    finally:
        pysam.set_verbosity(verbosity)
