"""Windows as columns of numbers, and a split on such a column as a question about bases.

The learners see the columns. The engine never does: it answers the questions.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from sixmascan.terms import BASES, FLANK, SPLITS, WIDTH

Windows = NDArray[np.uint8]  # (n, WIDTH), upper-case ASCII; an unknown base is N

_SYMBOLS = BASES + "N"
_CODES = np.full(256, _SYMBOLS.index("N"), np.uint8)
_CODES[list(BASES.encode())] = range(len(BASES))
_ENAC_WIDTH = 5
_BLOCK = 8192


def base_codes(windows: Windows) -> NDArray[np.uint8]:
    """0 to 3 for A, C, G and T, and 4 for anything else."""
    return _CODES[windows]


@dataclass(frozen=True)
class Question:
    """Do at least `needed` of these base questions hold? `negated` asks the opposite."""

    terms: tuple[int, ...]
    needed: int = 1
    negated: bool = False


def base_question(position: int, bases: str) -> int:
    return position * len(SPLITS) + SPLITS.index(bases)


def question_about(position: int, bases: str) -> Question | bool:
    """Ask whether the base at a position is one of these; or answer, if all windows agree."""
    if position == FLANK:
        return "A" in bases
    others = "".join(base for base in BASES if base not in bases)
    if not bases or not others:
        return bool(bases)
    negated = bases not in SPLITS
    return Question((base_question(position, others if negated else bases),), 1, negated)


@dataclass(frozen=True)
class BaseColumn:
    """A number for each of A, C, G and T at one position. N is 0."""

    position: int
    levels: tuple[float, ...]

    @property
    def positions(self) -> tuple[int, ...]:
        return (self.position,)

    def values(self, codes: NDArray[np.uint8]) -> NDArray[np.float32]:
        return np.array([*self.levels, 0], np.float32).take(codes[self.position])

    def above(self, threshold: float) -> Question | bool:
        """Ask whether the column exceeds the threshold; or answer, if scored windows all agree."""
        levels = zip(BASES, np.array(self.levels, np.float32).tolist(), strict=True)
        return question_about(self.position, "".join(x for x, level in levels if level > threshold))


@dataclass(frozen=True)
class CountColumn:
    """A number for each count of matches to a word of symbols that begins at `start`."""

    start: int
    word: str
    levels: tuple[float, ...]  # for no match, one match and so on; never falling

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(range(self.start, self.start + len(self.word)))

    def values(self, codes: NDArray[np.uint8]) -> NDArray[np.float32]:
        matches = np.zeros(codes.shape[1], np.uint8)
        for position, symbol in zip(self.positions, self.word, strict=True):
            matches += codes[position] == _SYMBOLS.index(symbol)
        return np.array(self.levels, np.float32).take(matches)

    def above(self, threshold: float) -> Question | bool:
        """Ask whether the column exceeds the threshold; or answer, if scored windows all agree."""
        needed = sum(float(np.float32(level)) <= threshold for level in self.levels)
        terms = tuple(
            base_question(position, symbol)
            for position, symbol in zip(self.positions, self.word, strict=True)
            if symbol in BASES  # a scored window holds no N
        )
        return Question(terms, needed) if 0 < needed <= len(terms) else needed == 0


Column = BaseColumn | CountColumn


def _each_base(*tables: tuple[float, ...]) -> tuple[Column, ...]:
    return tuple(BaseColumn(position, levels) for position in range(WIDTH) for levels in tables)


ENCODINGS: dict[str, tuple[Column, ...]] = {
    "onehot": _each_base((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)),
    # Electron-ion interaction pseudopotentials.
    "eiip": _each_base((0.1260, 0.1340, 0.0806, 0.1335)),
    # Chemical properties: purine, amino group, weak hydrogen bond.
    "ncp": _each_base((1, 0, 1, 0), (1, 1, 0, 0), (1, 0, 0, 1)),
    # The share of each base in each run of five.
    "enac": tuple(
        CountColumn(start, base * _ENAC_WIDTH, tuple(np.arange(_ENAC_WIDTH + 1) / _ENAC_WIDTH))
        for start, base in product(range(WIDTH - _ENAC_WIDTH + 1), BASES)
    ),
    "dinucleotide": tuple(
        CountColumn(start, first + second, (0, 0, 1))
        for start, first, second in product(range(WIDTH - 1), _SYMBOLS, _SYMBOLS)
    ),
}


def columns_of(encoding: str) -> tuple[Column, ...]:
    """The columns of an encoding, or of several joined by "+"."""
    return tuple(column for name in encoding.split("+") for column in ENCODINGS[name])


def encode(windows: Windows, encoding: str) -> NDArray[np.float32]:
    """A row of numbers for each window."""
    columns = columns_of(encoding)
    features = np.empty((len(windows), len(columns)), np.float32)
    # Blocks keep the two transpositions within the cache.
    for start in range(0, len(windows), _BLOCK):
        codes = np.ascontiguousarray(base_codes(windows[start : start + _BLOCK]).T)
        features[start : start + _BLOCK] = np.array([column.values(codes) for column in columns]).T
    return features
