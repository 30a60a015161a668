"""Writing text or bytes to an output whose name may ask for compression."""

import re
from collections.abc import Iterable, Sequence

from sixmascan.formats.writers import bgzf
from sixmascan.formats.writers.columns import is_compressed
from sixmascan.formats.writers.output import Outputs
from sixmascan.terms import StrPath


def write_text(outputs: Outputs, path: StrPath, texts: Iterable[str]) -> None:
    """Each text is one write, so join small ones first. Names keep the bytes that they came as."""
    write_bytes(outputs, path, (text.encode(errors="surrogateescape") for text in texts))


def write_bytes(outputs: Outputs, path: StrPath, parts: Iterable[bytes | memoryview]) -> None:
    """Write a whole output. It is compressed if its name ends in .gz."""
    file, compress = outputs.open(path), is_compressed(path)
    for part in parts:
        file.write(bgzf.compress(part) if compress else part)
    if compress:
        file.write(bgzf.EOF)


def tsv_cell(name: str) -> str:
    """A user's text as a TSV cell that a spreadsheet keeps as one cell of text."""
    if name.lstrip().startswith(("=", "+", "-", "@")):
        name = "'" + name
    if any(special in name for special in '"\t\r\n'):
        name = '"' + name.replace('"', '""') + '"'
    return name


def tsv_cells(names: Sequence[str]) -> Sequence[str]:
    """`tsv_cell` for many names. Few need it, and one search of them all finds that out."""
    joined = "\n" + "\n".join(names)
    is_plain = joined.count("\n") == len(names) and not (
        any(special in joined for special in '"\t\r') or re.search(r"\n\s*[-=+@]", joined)
    )
    return names if is_plain else [tsv_cell(name) for name in names]
