"""Naming an option in a message, in the spelling of the interface that the user came through."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Spelling = Callable[[str], str]

_spellings: list[Spelling] = [lambda keyword: f"`{keyword}`"]


def option(keyword: str) -> str:
    """`option("min_score")` is that keyword in Python, and --min-score on the command line.

    Call it when the message is made, not when a module is imported.
    """
    return _spellings[-1](keyword)


@contextmanager
def spelled(spelling: Spelling) -> Iterator[None]:
    """Within this block, every thread names options in another way."""
    _spellings.append(spelling)
    try:
        yield
    finally:
        _spellings.pop()
