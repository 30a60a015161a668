"""The formats in which sites are written."""

import os
from typing import NamedTuple

from sixmascan.errors import UsageError
from sixmascan.terms import StrPath

DEFAULT_BIN_SIZE = 10_000  # of a track
INDEX_ENDINGS = (".tbi", ".csi")

_BGZF = (".gz", ".bgz")
_NOT_WRITTEN = (".bz2", ".xz", ".zst", ".zip")


class Format(NamedTuple):
    columns: tuple[str, ...]
    header: bool


FORMATS = {
    # Plain BED6: Galaxy and genome browsers would read a seventh column as thickStart.
    "bed": Format(("chrom", "start", "end", "score", "thousandths", "strand"), header=False),
    "tsv": Format(("chrom", "start", "end", "strand", "score", "fpr", "call", "window"), True),
}
ANNOTATION_COLUMNS = ("feature", "gene")  # with an annotation, they end each row of a TSV


def is_compressed(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(_BGZF)


def refuse_other_compressions(path: StrPath) -> None:
    if (ending := os.path.splitext(path)[1].lower()) in _NOT_WRITTEN:
        raise UsageError(f"{path}: sixmascan writes no {ending} files; end the name in .gz")


def format_of(path: StrPath) -> str:
    """The format that a file's ending asks for, or else BED."""
    name = os.path.splitext(path)[0] if is_compressed(path) else os.fspath(path)
    ending = name.lower().rpartition(".")[2]
    return ending if ending in FORMATS else "bed"
