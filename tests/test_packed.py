import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from labelled_data import as_windows, texts
from sixmascan.packed import WindowSet, pack, unpack

flanks = st.text("ACGT", min_size=20, max_size=20)
windows = st.lists(st.builds("{}A{}".format, flanks, flanks), min_size=1, max_size=20)


def other_strand(window):
    return window.translate(str.maketrans("ACGT", "TGCA"))[::-1]


@given(windows, st.integers(0, 2**23 - 1))
def test_a_window_unpacks_the_same_from_either_strand_whatever_follows_it(given, following):
    for strand in (given, map(other_strand, given)):
        packed = pack(as_windows(*strand)) | np.uint64(following << 41)
        assert texts(unpack(packed)) == given


@given(windows, windows)
def test_a_set_holds_its_windows_on_either_strand_and_no_others(members, others):
    asked = [*others, *members[::2]]
    found = WindowSet(pack(as_windows(*members))).holds(pack(as_windows(*map(other_strand, asked))))
    assert found.tolist() == [window in members for window in asked]
