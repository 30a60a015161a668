"""The FASTA parser's vector path against Python's own splitting of lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import random_dna
from sixmascan.errors import InputError
from sixmascan.formats.readers.fasta import parse_fasta

lines = st.lists(
    st.tuples(
        st.integers(0, 4) | st.integers(55, 140),
        st.sampled_from(["ACGT", "ACGTNacgtn", "ACGT" * 9 + "Ry "]),
        st.sampled_from(["\n", "\r\n", "\r", "\n>x y\n"]),
    ),
    max_size=30,
)


def parsed(text, block):
    blocks = (text[i : i + block].encode() for i in range(0, len(text), block))
    return "".join(x.bases.tobytes().decode() for x in parse_fasta(blocks, "g.fa", False))


@given(lines=lines, block=st.integers(150, 400) | st.just(10_000))
def test_lines_of_any_length_and_ending_give_their_bases_and_are_counted(cpu, lines, block):
    text = ">x\n" + "".join(random_dna(n, n, letters) + end for n, letters, end in lines)
    known = str.maketrans("RY", "NN", " ")
    expected = ("\n" if x[:1] == ">" else x.upper().translate(known) for x in text.splitlines())
    assert parsed(text, block) == "".join(expected)
    with pytest.raises(InputError, match=f"line {len(text.splitlines()) + 1}: '\\*' is not"):
        parsed(text + "ACGT*" + "A" * 200, block)
