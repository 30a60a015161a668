"""The sites, written as rows of BED or TSV."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from sixmascan.formats.writers import bgzf
from sixmascan.formats.writers.columns import is_compressed
from sixmascan.formats.writers.output import OutputFile, Outputs
from sixmascan.formats.writers.rows import RowWriter, TextColumn
from sixmascan.results import Sites
from sixmascan.scanning.sinks import FinishedScan
from sixmascan.scanning.workers import Workers
from sixmascan.terms import StrPath

_LONG_NAME = 100

Text = bytes | memoryview


class RowSink:
    """`text_columns` gives a batch's further cells, if the writer has such columns."""

    def __init__(
        self,
        outputs: Outputs,
        path: StrPath,
        writer: RowWriter,
        text_columns: Callable[[Sites], Sequence[TextColumn]] | None,
        workers: Workers,
    ) -> None:
        self._outputs, self._path, self._writer = outputs, path, writer
        self._text_columns = text_columns
        # The header waits for the first row, so that a genome that is refused prints nothing.
        self._header: Text = writer.header
        self._compressor = workers.queue(bgzf.compress) if is_compressed(path) else None
        self._unfinished_block = b""

    def prepare(self, sites: Sites) -> Iterable[Text]:
        """Long names make large rows, so those are formatted only when their turn comes."""
        if not len(sites):
            return ()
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
        yield from self._writer.parts(
            sites, self._text_columns(sites) if self._text_columns else ()
        )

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
        """Cut the text at the same places however it was chunked, so that the bytes are the same."""
        lacking = bgzf.BLOCK_SIZE - len(self._unfinished_block)
        first, rest = self._unfinished_block + text[:lacking], text[lacking:]
        if len(first) < bgzf.BLOCK_SIZE:
            self._unfinished_block = first
            return ()
        whole = len(rest) - len(rest) % bgzf.BLOCK_SIZE
        self._unfinished_block = bytes(rest[whole:])
        return first, rest[:whole]
