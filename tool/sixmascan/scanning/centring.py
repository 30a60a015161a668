"""From the sequences that people give as windows to the 41 bases that a model scores."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.readers.cells import Cells, bytes_of, cells_of, matches, take
from sixmascan.packed import Letters
from sixmascan.terms import FLANK, UNKNOWN, WIDTH

_LETTER_OR_N = bytes(byte & ~0x20 if byte in b"ACGTacgt" else UNKNOWN for byte in range(256))
_COMPLEMENT = bytes.maketrans(b"ACGT", b"TGCA")
_NO_DNA = "(?i)[^ACGTNRYSWKMBDHVX-]"


class Fault(IntEnum):
    """Why a record cannot be scored. Of several faults, the highest is given."""

    NONE = 0
    UNKNOWN_BASE = 1
    NO_ADENINE = 2
    EVEN = 3
    SHORT = 4
    RNA = 5
    NO_DNA = 6


# Each can follow a number of windows, as in "3 with an unknown base".
FAULTS_IN_WORDS = {
    Fault.UNKNOWN_BASE: "with an unknown base",
    Fault.NO_ADENINE: "without A or T at the centre",
    Fault.EVEN: "of even length",
    Fault.SHORT: f"shorter than {WIDTH} bases",
    Fault.RNA: "of RNA",
    Fault.NO_DNA: "with a character that is no base",
}
TRIMMED, TURNED = (
    f"cut to their middle {WIDTH} bases",
    "taken on the other strand for a T at the centre",
)
WINDOW_RULE = f"a window needs {WIDTH} known bases with A at the centre"


@dataclass(frozen=True, eq=False)
class Centred:
    """An item for each record."""

    windows: Letters  # with A at the centre and N for unknown bases; of no use after a worse fault
    faults: NDArray[np.uint8]
    lengths: NDArray[np.int32]  # as given
    turned: NDArray[np.bool_]  # given with T at the centre

    def changes(self, rows: NDArray[np.bool_]) -> dict[str, int]:
        """How many of the marked windows differ from their records, by the change."""
        counts = {TRIMMED: self.lengths[rows] > WIDTH, TURNED: self.turned[rows]}
        return {change: int(found.sum()) for change, found in counts.items() if found.any()}

    def notes(self) -> Cells:
        """For each record, why it has no score, or what was done to it, or a full stop."""
        kinds = (self.lengths.astype(np.int64) * len(Fault) + self.faults) * 2 + self.turned
        kinds, index = np.unique(kinds, return_inverse=True)
        lengths, faults = np.divmod(kinds // 2, len(Fault))
        notes = map(_note, faults.tolist(), lengths.tolist(), (kinds % 2).tolist())
        return take(cells_of(list(notes)), index)


def centre(sequences: Cells) -> Centred:
    data, offsets = bytes_of(sequences)
    lengths = np.diff(offsets)
    # The padding gives a short last record something to cut from.
    given = data[: offsets[-1]].tobytes()
    letters = np.frombuffer(given.translate(_LETTER_OR_N) + b"N" * WIDTH, np.uint8)
    starts = offsets[:-1] + (lengths - WIDTH).clip(min=0) // 2
    windows = np.lib.stride_tricks.sliding_window_view(letters, WIDTH)[starts]
    turned = windows[:, FLANK] == ord("T")
    backwards = windows[turned, ::-1].tobytes().translate(_COMPLEMENT)
    windows[turned] = np.frombuffer(backwards, np.uint8).reshape(-1, WIDTH)

    faults = np.zeros(len(lengths), np.uint8)
    faults[np.flatnonzero(windows.ravel() == UNKNOWN) // WIDTH] = Fault.UNKNOWN_BASE
    faults[windows[:, FLANK] != ord("A")] = Fault.NO_ADENINE
    faults[lengths % 2 == 0] = Fault.EVEN
    faults[lengths < WIDTH] = Fault.SHORT
    if given.translate(None, b"ACGTNacgtn"):
        faults[matches(sequences, _NO_DNA)] = Fault.NO_DNA
        faults[matches(sequences, "(?i)^[ACGTN]*U[ACGTUN]*$")] = Fault.RNA
    return Centred(windows, faults, lengths, turned)


def _note(fault: int, length: int, turned: bool) -> str:
    if fault:
        return {
            Fault.UNKNOWN_BASE: f"an unknown base, such as N, lies within {FLANK} of the centre",
            Fault.NO_ADENINE: "the base at the centre is not A or T",
            Fault.EVEN: f"{length} bases: an even length has no centre",
            Fault.SHORT: f"too short: {length} bases, where {WIDTH} are needed",
            Fault.RNA: "it has U, so it is RNA; the models are for DNA",
            Fault.NO_DNA: "it holds a character that is no base",
        }[Fault(fault)]
    changes = [f"scored on the middle {WIDTH} of {length} bases"] * (length > WIDTH)
    changes += ["T at the centre, so scored on the other strand"] * turned
    return "; ".join(changes) or "."


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())
