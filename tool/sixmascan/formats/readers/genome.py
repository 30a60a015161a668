"""Reading a genome in any of its formats."""

import os
from collections.abc import Iterator
from itertools import chain

from sixmascan import progress
from sixmascan.formats.readers.converted import fasta_blocks
from sixmascan.formats.readers.fasta import Block, parse_fasta
from sixmascan.formats.readers.mistaken_windows import pointing_to_classify
from sixmascan.formats.readers.source import open_binary
from sixmascan.terms import StrPath

BLOCK_BYTES = 400_000
_HEAD_BYTES = 1 << 16  # enough to tell what a file is


def read_blocks(
    path: StrPath, unique_names: bool = True, large: bool = False, most_bytes: int = 5 * BLOCK_BYTES
) -> Iterator[Block]:
    """Each block comes from BLOCK_BYTES of text, or five times that if `large`, up to a limit."""
    size = min(BLOCK_BYTES * (5 if large else 1), most_bytes)
    task = "reading " + ("standard input" if path == "-" else os.path.basename(path))
    with open_binary(path) as source:
        head = source.read(_HEAD_BYTES)
        texts = fasta_blocks(head, source, path, size) or chain(
            [head], iter(lambda: source.read(size), b"")
        )
        with pointing_to_classify(head):
            for block in parse_fasta(texts, path, unique_names):
                progress.advance(task, source.consumed, source.size)
                yield block
