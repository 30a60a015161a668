"""Writing a scan's sites to a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from sixmascan.formats.writers import bgzf
from sixmascan.formats.writers.rows import RowWriter
from sixmascan.results import Sites
from sixmascan.scanning.scan import Scan
from sixmascan.scanning.workers import Workers


def write_sites(
    scan: Scan,
    write: Callable[[bytes | memoryview], object],
    format_: str,
    compress: bool,
    observers: Sequence[Callable[[Sites], object]] = (),
) -> None:
    """Run the scan and write its rows. Each observer sees each batch, in order."""
    background = scan.model.fpr_background
    writer = RowWriter(format_, background.fpr if background else None)

    def texts(workers: Workers) -> Iterator[memoryview]:
        # The header waits for the first row, so that a genome that is refused prints nothing.
        header = [memoryview(writer.header)]
        for sites, parts in scan.map(writer.parts, workers, list_scored=bool(observers)):
            for observe in observers:
                observe(sites)
            for rows in parts:
                yield from (*header, rows)
                header = []
        yield from header

    with Workers(scan.threads) as workers:
        if compress:
            for blocks in workers.map(bgzf.compress, _in_whole_blocks(texts(workers))):
                write(blocks)
            write(bgzf.EOF)
        else:
            for text in texts(workers):
                write(text)


def _in_whole_blocks(texts: Iterable[memoryview]) -> Iterator[bytes | memoryview]:
    """Cut the text at the same places, however it was chunked, so that it compresses the same."""
    rest = b""
    for text in texts:
        lacking = bgzf.BLOCK_SIZE - len(rest)
        rest, text = rest + text[:lacking], text[lacking:]
        if len(rest) == bgzf.BLOCK_SIZE:
            whole = len(text) - len(text) % bgzf.BLOCK_SIZE
            yield from (rest, text[:whole])
            rest = bytes(text[whole:])
    yield rest
