"""The chunks of a genome that some regions select."""

from collections.abc import Iterable, Iterator

from sixmascan.formats.readers.regions import read_regions
from sixmascan.results import Sequences
from sixmascan.scanning.chunks import Chunk, Chunker, held_back
from sixmascan.scanning.indexed import indexed_chunks
from sixmascan.scanning.regions import RegionRequest, check_regions
from sixmascan.scanning.selection import Selection
from sixmascan.terms import StrPath


class SelectedChunks:
    """Once the chunks are all taken, the regions have been checked against the genome.

    Until then `regions` has each reading of a typed range. `selection` always does, so it has the
    start and the end of every final region.
    """

    sequences: Sequences
    clipped = missing = 0

    def __init__(
        self, genome: StrPath, bed: StrPath | None, typed: list[str], ignore_missing: bool
    ) -> None:
        self._genome, self._ignore_missing = genome, ignore_missing
        self._request = RegionRequest(None if bed is None else read_regions(bed), typed)
        self.regions = self._request.regions(None)
        self.selection = Selection(self.regions)

    def chunks(self, whole: Chunker) -> Iterator[Chunk]:
        """`whole` is read only if no index spares that."""
        with indexed_chunks(self._genome, self.regions) as indexed:
            if indexed:
                sequences, chunks = indexed
                self._settle(sequences)
                yield from _select(chunks, self._settled_selection())
            elif self._request.depends_on_names:
                # What chr1:1-100 means is known only once the genome's last name has been read.
                with held_back(self._streamed(whole)) as chunks_of_either_reading:
                    yield from _select(chunks_of_either_reading, self._settled_selection())
            else:
                yield from self._streamed(whole)

    def _streamed(self, whole: Chunker) -> Iterator[Chunk]:
        yield from _select(whole, self.selection)
        self._settle(whole.sequences)

    def _settled_selection(self) -> Selection:
        return Selection(self.regions) if self._request.depends_on_names else self.selection

    def _settle(self, sequences: Sequences) -> None:
        self.sequences = sequences
        if sequences.names:  # an empty file has a better message than that of a missing name
            regions = self._request.regions(set(sequences.names))
            checked = check_regions(regions, sequences, self._genome, self._ignore_missing)
            self.regions = checked.regions
            self.clipped, self.missing = checked.clipped, checked.missing


def _select(chunks: Iterable[Chunk], selection: Selection) -> Iterator[Chunk]:
    for chunk in chunks:
        if (pieces := selection.within(chunk.pieces)).names:
            yield Chunk(chunk.bases, pieces)
