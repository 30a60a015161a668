"""The other adenine of a palindrome, where one row stands for both strands.

`modkit pileup --combine-strands` writes one row for the two adenines of GATC, at the plus strand's
A and with no strand. The other A shares the row's reads, so it must not pass for unmethylated.
"""

from collections.abc import Iterator

import numpy as np

from sixmascan.labels.measured.adenines import Adenines
from sixmascan.labels.measured.bits import Places
from sixmascan.labels.measured.placing import PlacedRows
from sixmascan.terms import FLANK

_DISTANCES = [distance for distance in range(-FLANK, FLANK + 1) if distance]
_SAMPLE = 2000
_NEARLY_ALL = 0.9
# With fewer rows, a list that merely lacks its strands could be all on the plus strand by chance.
_ENOUGH_FOR_A_LIST = 20


def find_partners(rows: PlacedRows, adenines: Adenines, is_bedmethyl: bool) -> Iterator[Places]:
    """The places that may be partners of some rows that have no strand."""
    is_named = rows.partner != 0
    yield _on_minus(rows.place[is_named] + rows.partner[is_named], adenines)
    places = rows.place[~is_named]
    if len(places) < (1 if is_bedmethyl else _ENOUGH_FOR_A_LIST):
        return
    # modkit names the motif only if there are several. Otherwise the genome shows the distance.
    sample = places[:: len(places) // _SAMPLE + 1]
    if len(_on_minus(sample, adenines)) > (1 - _NEARLY_ALL) * len(sample):
        return
    usual = [
        distance
        for distance in _DISTANCES
        if len(_on_minus(sample + distance, adenines)) >= _NEARLY_ALL * len(sample)
    ]
    is_explained = np.zeros(len(places), np.bool_)
    for distance in usual:
        plus, minus = adenines.strands(places + distance)
        is_explained |= minus & ~plus
        yield places[minus & ~plus] + distance
    if is_bedmethyl:
        for distance in _DISTANCES:
            yield _on_minus(places[~is_explained] + distance, adenines)


def _on_minus(places: Places, adenines: Adenines) -> Places:
    plus, minus = adenines.strands(places)
    return places[minus & ~plus]
