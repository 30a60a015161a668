"""A genome as chunks: all of it, or the parts that some regions select."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers.genome import read_blocks
from sixmascan.formats.writers.output import is_stream
from sixmascan.results import Sequences
from sixmascan.scanning.chunks import Chunk, Chunker
from sixmascan.scanning.workers import items_in_hand, thread_count
from sixmascan.terms import StrPath

if TYPE_CHECKING:
    from sixmascan.scanning.selected import SelectedChunks

# All the chunks in hand hold at most so many bases, however many threads there are. A base can
# become 100 bytes of rows, or 4 where a batch keeps little for each site.
_BASES_IN_HAND, _BASES_IN_LARGE_CHUNKS = 4_000_000, 32_000_000
_MANY_REGIONS = 1_000_000  # with so many, a large chunk would have too many pieces


class GenomeChunks:
    """Iterate for the chunks, in genome order. The BED file is read here, and the genome then.

    Chunks hold up to 400 kb, or 2 Mb if `large`, which suits work that keeps little for each site.
    They are smaller if many `threads` will work on them.
    """

    def __init__(
        self,
        path: StrPath,
        *,
        bed: StrPath | None = None,
        regions: Iterable[str] | str = (),
        ignore_missing: bool = False,
        large: bool = False,
        threads: int = 1,
    ) -> None:
        self.path = os.fspath(path)
        in_hand = _BASES_IN_LARGE_CHUNKS if large else _BASES_IN_HAND
        self._large, self._most_bytes = large, in_hand // items_in_hand(thread_count(threads))
        self._begun = False
        self._sequences: Sequences | None = None
        self.selected: SelectedChunks | None = None  # None if the whole genome is read
        typed = [regions] if isinstance(regions, str) else list(regions)
        if bed is not None or typed:
            from sixmascan.scanning.selected import SelectedChunks

            self.selected = SelectedChunks(path, bed, typed, ignore_missing)
            self._large &= len(self.selected.regions) < _MANY_REGIONS

    @property
    def can_be_read_again(self) -> bool:
        return self.path != "-" and not is_stream(self.path)

    def __iter__(self) -> Iterator[Chunk]:
        if self._begun and not self.can_be_read_again:
            raise UsageError("a genome from a pipe can be read only once; save it as a file")
        self._begun = True
        whole = Chunker(read_blocks(self.path, large=self._large, most_bytes=self._most_bytes))
        yield from self.selected.chunks(whole) if self.selected else whole
        self._sequences = (self.selected or whole).sequences
        if not self._sequences.names:
            raise InputError(self.path, "the file is empty; check the step that made it")

    @property
    def sequences(self) -> Sequences:
        """The names and lengths of all the genome's sequences, selected or not."""
        if self._sequences is None:
            raise UsageError("a genome's sequences are unknown until it has been read to its end")
        return self._sequences
