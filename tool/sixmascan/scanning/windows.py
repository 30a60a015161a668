"""Scoring ready-made windows."""

import os
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.scorer import scorer_for
from sixmascan.errors import InputError
from sixmascan.model.base import Model
from sixmascan.model.store import load_model, model_path
from sixmascan.packed import Letters, pack
from sixmascan.scanning.workers import Workers
from sixmascan.terms import DEFAULT_MODEL, FLANK, SCALE, WIDTH, StrPath

_CHUNK_WINDOWS = 1 << 15
_UPPER_CASE_OR_ZERO = bytes(byte & ~0x20 if byte in b"ACGTacgt" else 0 for byte in range(256))

Windows = Iterable[str | bytes] | NDArray[np.uint8]


def score_windows(
    windows: Windows, model: Model | StrPath = DEFAULT_MODEL, threads: int = 1
) -> NDArray[np.float64]:
    """The score of each window, as a scan would print it.

    A window is 41 known bases in either case, with A at the centre: a string, bytes, or a row of
    an array of ASCII codes.
    """
    letters, loaded = _as_rows(windows), kept_model(model)

    def score(first: int) -> NDArray[np.int32]:
        return millionths_of(_checked(letters[first : first + _CHUNK_WINDOWS], first), loaded)

    with Workers(threads) as workers:
        scores = workers.map(score, range(0, len(letters), _CHUNK_WINDOWS))
        return np.concatenate([np.empty(0, np.int32), *scores]) / SCALE


def millionths_of(windows: Letters, model: Model) -> NDArray[np.int32]:
    """The scores of windows that are known to be upper-case A, C, G and T."""
    return scorer_for(model).score_packed(pack(windows)).millionths


def kept_model(model: Model | StrPath) -> Model:
    """As `load_model`, but a file that has not changed gives the same object, and so its scorer."""
    if isinstance(model, Model) or not os.path.isfile(model_path(model)):
        return load_model(model)
    status = os.stat(model_path(model))
    version = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _loaded(model, version)  # type: ignore[arg-type]  # paths can be hashed


@lru_cache(8)
def _loaded(model: StrPath, _version: object) -> Model:
    return load_model(model)


def _as_rows(windows: Windows) -> NDArray[np.uint8]:
    if isinstance(windows, str | bytes):
        raise InputError("windows", "this is one string; put it in a list")
    if isinstance(windows, np.ndarray) and windows.dtype == f"S{WIDTH}":
        return np.ascontiguousarray(windows).view(np.uint8).reshape(-1, WIDTH)
    if isinstance(windows, np.ndarray) and windows.dtype == np.uint8:
        if windows.shape[1:] != (WIDTH,):
            raise InputError("windows", f"the array's shape is {windows.shape}, not (n, {WIDTH})")
        return windows
    texts = [x if isinstance(x, bytes) else str(x).encode("ascii", "replace") for x in windows]
    if set(map(len, texts)) - {WIDTH}:
        i = next(i for i, text in enumerate(texts) if len(text) != WIDTH)
        raise InputError(f"windows[{i}]", f"it has {len(texts[i])} bases, not {WIDTH}")
    return np.frombuffer(b"".join(texts), np.uint8).reshape(-1, WIDTH)


def _checked(letters: NDArray[np.uint8], first: int) -> NDArray[np.uint8]:
    text = letters.tobytes().translate(_UPPER_CASE_OR_ZERO)
    if (unknown := text.find(0)) >= 0:
        problem = "it holds something other than A, C, G and T; leave such windows out"
        raise InputError(f"windows[{first + unknown // WIDTH}]", problem)
    upper = np.frombuffer(text, np.uint8).reshape(-1, WIDTH)
    for i in np.flatnonzero(upper[:, FLANK] != ord("A"))[:1]:
        problem = "its centre is not A; give a minus-strand site's reverse complement"
        raise InputError(f"windows[{first + i}]", problem)
    return upper
