"""The tabix index of a BGZF file of sites."""

from sixmascan.errors import UsageError
from sixmascan.formats.writers.columns import is_compressed
from sixmascan.formats.writers.output import Outputs, is_stream, writing
from sixmascan.terms import StrPath

MAX_TBI_LENGTH = 1 << 29


def index_paths(path: StrPath | None) -> tuple[str, str]:
    """The names that the index of `path` may take, TBI and CSI. Refuses what cannot have one."""
    if path is None or is_stream(path) or not is_compressed(path):
        raise UsageError("--index needs -o with a file whose name ends in .gz")
    return f"{path}.tbi", f"{path}.csi"


def write_index(outputs: Outputs, path: StrPath, *, header: bool, longest: int) -> None:
    """Index `path`, an output that is written to its end; `longest` is its longest sequence."""
    import pysam

    csi = longest > MAX_TBI_LENGTH
    index, other = reversed(index_paths(path)) if csi else index_paths(path)
    verbosity = pysam.set_verbosity(0)
    try:
        with writing(index):
            pysam.tabix_index(
                outputs.temporary(path),
                index=outputs.temporary(index),
                force=True,
                csi=csi,
                seq_col=0,
                start_col=1,
                end_col=2,
                zerobased=True,
                line_skip=int(header),
                meta_char=" ",  # the usual # would drop a sequence whose name starts with it
            )
    finally:
        pysam.set_verbosity(verbosity)
    # Readers would take an earlier run's index of the other kind for this file's.
    outputs.remove(other)
