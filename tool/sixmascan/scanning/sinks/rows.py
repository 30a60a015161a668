"""The sites, written as rows of BED or TSV."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sixmascan.formats.writers import bgzf
from sixmascan.formats.writers.columns import ANNOTATION_COLUMNS, is_compressed
from sixmascan.formats.writers.output import OutputFile, Outputs
from sixmascan.formats.writers.rows import RowWriter
from sixmascan.model.base import Model
from sixmascan.results import Sites
from sixmascan.scanning.sinks import FinishedScan
from sixmascan.scanning.workers import Workers
from sixmascan.terms import StrPath

if TYPE_CHECKING:
    from sixmascan.genes.annotation import Annotation

_LONG_NAME = 100
_MOST_TEXTS = 32  # that wait to be compressed

Text = bytes | memoryview


class RowSink:
    """With an annotation, TSV rows gain its columns. BED stays BED6."""

    def __init__(
        self,
        outputs: Outputs,
        path: StrPath,
        format_: str,
        model: Model,
        annotation: Annotation | None,
        workers: Workers,
    ) -> None:
        self._outputs, self._path = outputs, path
        self._annotation = annotation if format_ == "tsv" else None
        background = model.fpr_background
        self._writer = RowWriter(
            format_,
            background.fpr if background else None,
            ANNOTATION_COLUMNS if self._annotation else (),
        )
        # The header waits for the first row, so that a genome that is refused prints nothing.
        self._header: Text = self._writer.header
        self._compressor = (
            workers.queue(bgzf.compress, _MOST_TEXTS) if is_compressed(path) else None
        )
        self._unfinished_block = b""

    def prepare(self, sites: Sites) -> Iterable[Text]:
        """Long names make large rows, so those are formatted only when their turn comes."""
        if not len(sites):
            return ()
        sites = sites.alone()  # the writer spends time on each piece, and there may be thousands
        rows = self._rows(sites)
        return rows if max(map(len, sites.pieces.names)) > _LONG_NAME else list(rows)

    def add(self, texts: Iterable[Text]) -> None:
        for text in texts:
            self._write_header()
            self._write(text)

    def finish(self, scan: FinishedScan) -> None:
        self._write_header()
        if compressor := self._compressor:
            for blocks in (*compressor.put(self._unfinished_block), *compressor.drain(), bgzf.EOF):
                self._file.write(blocks)

    @cached_property
    def _file(self) -> OutputFile:
        return self._outputs.open(self._path)

    def _rows(self, sites: Sites) -> Iterator[Text]:
        cells = self._annotation.cells(sites) if self._annotation else ()
        yield from self._writer.parts(sites, cells)

    def _write_header(self) -> None:
        self._write(self._header)
        self._header = b""

    def _write(self, text: Text) -> None:
        if self._compressor is None:
            self._file.write(text)
            return
        for whole in self._whole_blocks(text):
            for blocks in self._compressor.put(whole):
                self._file.write(blocks)

    def _whole_blocks(self, text: Text) -> tuple[Text, ...]:
        """Cut the text at the same places however it was chunked, to get the same bytes."""
        lacking = bgzf.BLOCK_SIZE - len(self._unfinished_block)
        first, rest = self._unfinished_block + text[:lacking], text[lacking:]
        if len(first) < bgzf.BLOCK_SIZE:
            self._unfinished_block = first
            return ()
        whole = len(rest) - len(rest) % bgzf.BLOCK_SIZE
        self._unfinished_block = bytes(rest[whole:])
        return first, rest[:whole]
