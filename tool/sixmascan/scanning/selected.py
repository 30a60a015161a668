"""The chunks of a genome that some regions select."""

from collections.abc import Iterable, Iterator

from sixmascan.formats.readers.regions import read_regions
from sixmascan.results import Sequences
from sixmascan.scanning.chunks import Chunk, Chunker, held_back
from sixmascan.scanning.indexed import indexed_chunks
from sixmascan.scanning.regions import RegionRequest, Selection, check_regions
from sixmascan.terms import StrPath


class SelectedChunks:
    """Once the chunks are all taken, the regions have been checked against the genome.

    Until then `regions` may have more rows, and open ends, but it has the edges of the final ones.
    """

    sequences: Sequences
    clipped = missing = 0

    def __init__(
        self, genome: StrPath, bed: StrPath | None, typed: list[str], ignore_missing: bool
    ) -> None:
        self._genome, self._ignore_missing = genome, ignore_missing
        self._request = RegionRequest(None if bed is None else read_regions(bed), typed)
        self.regions = self._request.regions(None)

    def chunks(self, whole: Chunker) -> Iterator[Chunk]:
        """`whole` is read only if no index spares that."""
        with indexed_chunks(self._genome, self.regions) as indexed:
            if indexed:
                sequences, chunks = indexed
                self._settle(sequences)
                yield from self._select(chunks)
            elif self._request.depends_on_names:
                # What chr1:1-100 means is known only once the genome's last name has been read.
                with held_back(self._streamed(whole)) as chunks_of_either_reading:
                    yield from self._select(chunks_of_either_reading)
            else:
                yield from self._streamed(whole)

    def _streamed(self, whole: Chunker) -> Iterator[Chunk]:
        yield from self._select(whole)
        self._settle(whole.sequences)

    def _select(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        selection = Selection(self.regions)
        for chunk in chunks:
            if (pieces := selection.within(chunk.pieces)).names:
                yield Chunk(chunk.bases, pieces)

    def _settle(self, sequences: Sequences) -> None:
        self.sequences = sequences
        if sequences.names:  # an empty file has a better message than that of a missing name
            regions = self._request.regions(set(sequences.names))
            checked = check_regions(regions, sequences, self._genome, self._ignore_missing)
            self.regions = checked.regions
            self.clipped, self.missing = checked.clipped, checked.missing
