"""Threads that work through a stream and keep its order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Generic, TypeVar

from sixmascan.errors import ResourceError, UsageError
from sixmascan.options import option

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

MAX_THREADS = 1024
_MOST_IN_HAND = 128

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(threads: int) -> int:
    """The number asked for; for 0, all the CPUs that this process may use."""
    if not 0 <= threads <= MAX_THREADS:
        raise UsageError(f"{option('threads')} must be between 0 and {MAX_THREADS}, not {threads}")
    if threads:
        return threads
    from joblib import cpu_count

    return cpu_count()


def items_in_hand(threads: int) -> int:
    """How many items may be waiting, under way or done but not yet taken. It bounds memory."""
    return min(2 * threads, _MOST_IN_HAND)


class Workers:
    """So many threads in all: the calling thread is one of them."""

    def __init__(self, threads: int) -> None:
        self._threads = thread_count(threads)
        self._pool = None
        if self._threads > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self._threads - 1)

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def queue(
        self, function: Callable[[Item], Result], most: int = _MOST_IN_HAND
    ) -> OrderedQueue[Item, Result]:
        """For a caller that is handed its items one by one, and so cannot use `map`."""
        return OrderedQueue(function, self._pool, min(items_in_hand(self._threads), most))

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        queue = self.queue(function)
        for item in items:
            yield from queue.put(item)
        yield from queue.drain()


class OrderedQueue(Generic[Item, Result]):
    """Items go in, and a function's results come out in the same order."""

    def __init__(
        self, function: Callable[[Item], Result], pool: ThreadPoolExecutor | None, limit: int
    ) -> None:
        self._function, self._pool, self._limit = function, pool, limit
        self._pending: deque[tuple[Future[Result], Item]] = deque()

    def put(self, item: Item) -> list[Result]:
        """Gives the oldest item's result if the queue is now full, and otherwise none."""
        if self._pool is None:
            return [self._function(item)]
        try:
            self._pending.append((self._pool.submit(self._function, item), item))
        except RuntimeError as error:
            raise ResourceError(
                f"the system allows no more threads; lower {option('threads')}, or raise the "
                "job's limits on processes and memory"
            ) from error
        return [self._oldest_result()] if len(self._pending) > self._limit else []

    def drain(self) -> Iterator[Result]:
        while self._pending:
            yield self._oldest_result()

    def _oldest_result(self) -> Result:
        """Rather than wait for it, take over items that no other thread has begun."""
        from concurrent.futures import Future

        pending = self._pending
        for i, (future, item) in enumerate(list(pending)):
            if pending[0][0].done():
                break
            if future.cancel():
                finished: Future[Result] = Future()
                finished.set_result(self._function(item))
                pending[i] = finished, item
        return pending.popleft()[0].result()
