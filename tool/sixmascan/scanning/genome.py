"""A genome as chunks: all of it, or the parts that some regions select."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers.genome import read_blocks
from sixmascan.results import Sequences
from sixmascan.scanning.chunks import Chunk, Chunker
from sixmascan.terms import StrPath

if TYPE_CHECKING:
    from sixmascan.scanning.selected import SelectedChunks


class GenomeChunks:
    """Iterate once, for the chunks in genome order. The BED file is read here, the genome then.

    Chunks hold 250 kb, or 1 Mb if `large`. Large ones suit work that keeps little for each site.
    """

    def __init__(
        self,
        path: StrPath,
        *,
        bed: StrPath | None = None,
        regions: Iterable[str] | str = (),
        ignore_missing: bool = False,
        large: bool = False,
    ) -> None:
        self.path = os.fspath(path)
        self._whole = Chunker(read_blocks(path, large=large))
        self._begun = False
        self._sequences: Sequences | None = None
        self.selected: SelectedChunks | None = None  # None if the whole genome is read
        typed = [regions] if isinstance(regions, str) else list(regions)
        if bed is not None or typed:
            from sixmascan.scanning.selected import SelectedChunks

            self.selected = SelectedChunks(path, self._whole, bed, typed, ignore_missing)

    def __iter__(self) -> Iterator[Chunk]:
        if self._begun:
            raise UsageError("a scan can be read only once; call sixmascan.scan again")
        self._begun = True
        chunks = self.selected or self._whole
        yield from chunks
        self._sequences = chunks.sequences
        if not self._sequences.names:
            raise InputError(self.path, "the file is empty; check the step that made it")

    @property
    def sequences(self) -> Sequences:
        """The names and lengths of all the genome's sequences, selected or not."""
        if self._sequences is None:
            raise UsageError("a genome's sequences are unknown until it has been read to its end")
        return self._sequences
