"""Running fits side by side, each on one thread, so that no result depends on the thread count."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

from sixmascan.progress import advance
from sixmascan.scanning.workers import Workers

Result = TypeVar("Result")


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep the libraries from starting a thread for each CPU, which would also change rounding."""
    with threadpool_limits(1):
        yield


def run_jobs(
    jobs: Sequence[Callable[[], Result]], threads: int, task: str | None = None
) -> list[Result]:
    """The jobs' results, in order. With the name of a task, their progress is shown."""

    def alone(job: Callable[[], Result]) -> Result:
        # OpenMP's limit belongs to the thread that sets it.
        with threadpool_limits(1, "openmp"):
            return job()

    results = []
    with one_thread(), Workers(threads) as workers:
        for result in workers.map(alone, jobs):
            results.append(result)
            if task:
                advance(task, len(results), len(jobs), "models")
    return results
