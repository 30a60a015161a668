"""Windows as two integers each, which is how the stream carries them, and as letters."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.terms import BASE_OF_BITS, FLANK, KETO_BIT, STRONG_BIT, WIDTH

# Of shape (2, n): the strong bits and the keto bits, as `terms` describes them. A window with T at
# its centre stands for its reverse complement.
Packed = NDArray[np.uint64]
Letters = NDArray[np.uint8]  # of shape (n, WIDTH), in upper-case ASCII

NO_WINDOWS: Packed = np.empty((2, 0), np.uint64)

_LOOKED_UP_AT_ONCE = 1 << 16
_WINDOW_BITS = np.uint64((1 << WIDTH) - 1)
_LETTER_OF_CODE = bytes.maketrans(bytes(range(4)), BASE_OF_BITS.encode())
_REVERSED_BYTE = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def pack(windows: Letters) -> Packed:
    """The windows must hold only A, C, G and T."""
    packed = np.zeros((2, len(windows), 8), np.uint8)
    for row, bit in zip(packed, (STRONG_BIT, KETO_BIT), strict=True):
        row[:, : -(-WIDTH // 8)] = np.packbits(windows & 1 << bit, axis=1, bitorder="little")
    return packed.view(np.uint64)[..., 0]


def on_minus(windows: Packed) -> NDArray[np.bool_]:
    return windows[1] & np.uint64(1 << FLANK) != 0


def on_own_strand(windows: Packed) -> Packed:
    """Each window with A at its centre and no bit past its end, so that equal windows are equal."""
    backwards = np.frombuffer(windows.tobytes().translate(_REVERSED_BYTE), ">u8")
    backwards = backwards.reshape(windows.shape) >> np.uint64(64 - WIDTH)
    backwards[1] ^= _WINDOW_BITS  # complementing a base flips its keto bit
    return np.where(on_minus(windows), backwards, windows & _WINDOW_BITS)


def unpack(windows: Packed) -> Letters:
    """The letters, 5' to 3' on the strand that has the A."""
    strong, keto = (
        np.unpackbits(row.view(np.uint8).reshape(-1, 8), axis=1, count=WIDTH, bitorder="little")
        for row in np.ascontiguousarray(on_own_strand(windows))
    )
    letters = bytearray(strong + 2 * keto).translate(_LETTER_OF_CODE)
    return np.frombuffer(letters, np.uint8).reshape(-1, WIDTH)


def fingerprints(windows: Packed) -> NDArray[np.uint64]:
    """A 64-bit hash of each window, the same on either strand. Model files depend on it."""
    strong, keto = on_own_strand(windows)
    return scrambled(scrambled(strong) ^ keto)


def scrambled(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The finaliser of SplitMix64: each bit of the result depends on every bit given."""
    numbers = (numbers ^ numbers >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ numbers >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return numbers ^ numbers >> np.uint64(31)


class WindowSet:
    """Some windows, for asking quickly which of millions of others are among them."""

    def __init__(self, windows: Packed) -> None:
        self._sorted = np.sort(fingerprints(windows))
        # A first look at a sparse table spares most windows the search.
        self._occupied = np.zeros(1 << (8 * len(self._sorted)).bit_length(), bool)
        self._occupied[self._slots(self._sorted)] = True

    def __len__(self) -> int:
        return len(self._sorted)

    def _slots(self, prints: NDArray[np.uint64]) -> NDArray[np.int64]:
        return prints.view(np.int64) & len(self._occupied) - 1

    def holds(self, windows: Packed) -> NDArray[np.bool_]:
        return self.numbers(windows) >= 0

    def numbers(self, windows: Packed) -> NDArray[np.int32]:
        """Each window's own number in the set, below the set's length; or -1 if it is not there."""
        found = np.full(windows.shape[1], -1, np.int32)
        for first in range(0, len(found), _LOOKED_UP_AT_ONCE):
            prints = fingerprints(windows[:, first : first + _LOOKED_UP_AT_ONCE])
            maybe = np.flatnonzero(self._occupied[self._slots(prints)])
            nearest = np.searchsorted(self._sorted, prints[maybe])
            is_there = self._sorted.take(nearest, mode="clip") == prints[maybe]
            found[first + maybe] = np.where(is_there, nearest, -1)
        return found
