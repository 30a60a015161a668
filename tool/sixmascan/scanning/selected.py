"""The chunks of a genome that some regions select."""

from collections.abc import Iterable, Iterator

from sixmascan.formats.readers.regions import read_bed
from sixmascan.results import Sequences
from sixmascan.scanning.chunks import Chunk, Chunker, hold_back
from sixmascan.scanning.indexed import indexed_chunks
from sixmascan.scanning.regions import Request, Selection, check_regions
from sixmascan.terms import StrPath


class SelectedChunks:
    """Once the chunks are all taken, the regions have been checked against the genome."""

    sequences: Sequences
    clipped: int
    missing: int

    def __init__(
        self,
        genome: StrPath,
        whole: Chunker,
        bed: StrPath | None,
        typed: list[str],
        ignore_missing: bool,
    ) -> None:
        self._genome, self._whole, self._ignore_missing = genome, whole, ignore_missing
        self._request = Request(None if bed is None else read_bed(bed), typed)
        self.regions = self._request.regions(None)

    def __iter__(self) -> Iterator[Chunk]:
        with indexed_chunks(self._genome, self.regions) as indexed:
            if indexed:
                sequences, chunks = indexed
                self._settle(sequences)
                yield from self._select(chunks)
            elif self._request.depends_on_names:
                # What chr1:1-100 means is known only once the genome's last name has been read.
                yield from self._select(hold_back(self._streamed()))
            else:
                yield from self._streamed()

    def _streamed(self) -> Iterator[Chunk]:
        yield from self._select(self._whole)
        self._settle(self._whole.sequences)

    def _select(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        selection = None
        for chunk in chunks:
            # Made late, since taking the first chunk may settle the regions.
            selection = selection or Selection(self.regions)
            if (pieces := selection.within(chunk.pieces)).names:
                yield Chunk(chunk.bases, pieces)

    def _settle(self, sequences: Sequences) -> None:
        self.sequences = sequences
        if sequences.names:  # an empty file has a better message than that of a missing name
            regions = self._request.regions(set(sequences.names))
            checked = check_regions(regions, sequences, self._genome, self._ignore_missing)
            self.regions, self.clipped, self.missing = (
                checked.regions,
                checked.clipped,
                checked.missing,
            )
