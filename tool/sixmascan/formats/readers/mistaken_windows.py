"""Noticing FASTA of windows that was given as a genome, so that a message can name `classify`."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.options import option
from sixmascan.terms import WIDTH

_WIDEST = 201


def use_classify() -> str:
    return f"to score the A at the centre of each window, use {option('sixmascan.classify')}"


def are_windows(lengths: NDArray[np.int64]) -> bool:
    """Whether most sequences are short, and have a middle base."""
    if not len(lengths) or lengths.max() > 10 * _WIDEST:
        return False
    return bool(np.mean((lengths >= WIDTH) & (lengths <= _WIDEST) & (lengths % 2 == 1)) > 0.75)


@contextmanager
def pointing_to_classify(head: bytes) -> Iterator[None]:
    """Add to the parser's refusal of a FASTA file, if `head`, its start, seems to hold windows."""
    try:
        yield
    except InputError as error:
        text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
        records = text.split(b">")[1:] if text.startswith(b">") else []
        lengths = [len(b"".join(record.splitlines()[1:]).strip()) for record in records]
        if not are_windows(np.array(lengths, np.int64)):
            raise
        source, problem, line = error.args
        problem += f". These seem to be windows; {use_classify()}"
        raise InputError(source, problem, line) from error
