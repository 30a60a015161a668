"""The stream, which is the one way through a genome. Whatever wants its sites is a sink on it.

    genome -> chunks -> a batch for each chunk -> sinks

A batch is what some function makes of a chunk: for a scan, its scored sites.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from sixmascan.scanning.chunks import Chunk
from sixmascan.scanning.workers import Workers

Item = TypeVar("Item")  # a chunk, or something that holds one
Batch = TypeVar("Batch")
Taken = TypeVar("Taken", contravariant=True)
Part = TypeVar("Part")


class Sink(Protocol[Taken, Part]):
    def prepare(self, batch: Taken, /) -> Part:
        """Do the work that needs only this batch. Several threads call it at once, in any order."""

    def add(self, part: Part, /) -> None:
        """Take what `prepare` made. One thread calls it, in genome order."""


def stream(
    chunks: Iterable[Item],
    make_batch: Callable[[Item], Batch],
    sinks: Sequence[Sink[Batch, Any]],
    workers: Workers,
) -> Iterator[Batch]:
    """Each chunk's batch, in genome order, once every sink has taken it."""

    def work(chunk: Item) -> tuple[Batch, list[Any]]:
        batch = make_batch(chunk)
        return batch, [sink.prepare(batch) for sink in sinks]

    # The first chunk goes alone, because it has the kernels compiled: a compiler that runs out of
    # memory aborts the process, so it must be done before threads take theirs and files are begun.
    remaining = iter(chunks)
    for batch, parts in chain(map(work, islice(remaining, 1)), workers.map(work, remaining)):
        for sink in sinks:
            sink.add(parts.pop(0))  # freed now, so that the next chunk can use its memory
        yield batch


def run_stream(
    chunks: Iterable[Chunk],
    make_batch: Callable[[Chunk], Batch],
    sinks: Sequence[Sink[Batch, Any]],
    threads: int = 1,
) -> None:
    """Take the sinks through the whole genome."""
    with Workers(threads) as workers:
        for _ in stream(chunks, make_batch, sinks, workers):
            pass
