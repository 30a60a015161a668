"""Noticing a file of windows that was given as a genome, so that a message can name `classify`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.options import option
from sixmascan.terms import WIDTH

_WIDEST = 201
_RUN_OF_BASES = re.compile(rb"(?<![A-Za-z])[ACGTUNacgtun]{20,}(?![A-Za-z])")


def use_classify() -> str:
    return f"to score the A at the centre of each window, use {option('sixmascan.classify')}"


def are_windows(lengths: NDArray[np.int64]) -> bool:
    """Whether most sequences are short, and have a middle base. Lines of FASTA have even widths."""
    if not len(lengths) or lengths.max() > 10 * _WIDEST:
        return False
    return bool(np.mean((lengths >= WIDTH) & (lengths <= _WIDEST) & (lengths % 2 == 1)) > 0.75)


@contextmanager
def pointing_to_classify(head: bytes) -> Iterator[None]:
    """Reword the FASTA parser's refusal of a file, if `head`, its start, seems to hold windows."""
    try:
        yield
    except InputError as error:
        text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
        source, problem, line = error.args
        if text.startswith(b">"):
            records = [b"".join(x.splitlines()[1:]).strip() for x in text.split(b">")[1:]]
            problem += f". These seem to be windows; {use_classify()}"
        else:
            records = [] if text.startswith(b"@") else _RUN_OF_BASES.findall(text)  # @ is FASTQ
            problem, line = (
                f"this seems to be a list of windows, not a genome; {use_classify()}",
                None,
            )
        if are_windows(np.array([len(record) for record in records], np.int64)):
            raise InputError(source, problem, line) from error
        raise
