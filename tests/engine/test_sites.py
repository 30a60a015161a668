"""The site finder against a walk along the bases."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import random_dna, reverse_complement
from sixmascan.engine.sites import Search
from sixmascan.packed import unpack


@given(
    size=st.integers(40, 700),
    gaps=st.lists(st.tuples(st.integers(0, 699), st.sampled_from("N\n")), max_size=4),
    edges=st.lists(st.floats(0, 1), max_size=8),
    strand=st.sampled_from(["both", "plus", "minus"]),
)
def test_a_search_finds_the_adenines_with_whole_windows(cpu, size, gaps, edges, strand):
    bases = "".join(dict(gaps).get(i, base) for i, base in enumerate(random_dna(size, size)))
    edges = sorted(20 + round(x * (size - 40)) for x in edges)
    spans = np.array(edges[: len(edges) // 2 * 2], np.int64).reshape(-1, 2)
    wanted = {"both": "AT", "plus": "A", "minus": "T"}[strand]
    windows = {i: bases[i - 20 : i + 21] for x in spans for i in range(*x) if bases[i] in wanted}
    near_end = {i for i, window in windows.items() if "\n" in window}
    near_unknown = {i for i, window in windows.items() if "N" in window} - near_end
    centres = sorted(windows.keys() - near_end - near_unknown)

    search = Search(np.frombuffer(bases.encode(), np.uint8), spans, strand)
    assert (search.count, search.centres.tolist()) == (len(centres), centres)
    assert search.skipped == {"near_end": len(near_end), "near_unknown": len(near_unknown)}
    assert [bytes(x).decode() for x in unpack(search.windows)] == [
        windows[i] if bases[i] == "A" else reverse_complement(windows[i]) for i in centres
    ]


@pytest.mark.parametrize("spans", [[(19, 30)], [(30, 81)], [(40, 30)], [(30, 50), (49, 60)]])
def test_spans_that_overlap_or_lack_flanks_are_refused(spans):
    with pytest.raises(ValueError, match="spans"):
        Search(np.full(100, ord("A"), np.uint8), np.array(spans))
