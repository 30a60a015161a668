"""The row kernel against Python's own formatting."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sixmascan.formats.writers.rows import Cells, RowWriter, TextColumn
from sixmascan.formats.writers.text import tsv_cell
from sixmascan.results import Pieces, Sites

near_a_power = st.builds(lambda n, d: max(10**n + d, 0), st.integers(0, 11), st.integers(-3, 0))
pieces = st.tuples(
    st.text(st.characters(min_codepoint=33, codec="utf-8"), min_size=1, max_size=70),
    near_a_power | st.integers(0, 10**8) | st.integers(0, 10**11),
    st.lists(st.tuples(st.integers(0, 10**6), *[st.integers(0, 2**64 - 1)] * 2), max_size=4),
)


def fpr(millionths):
    return 1 - millionths / 10**6


def test_rows_are_as_python_formats_them(cpu):
    writers = [RowWriter("bed", fpr), RowWriter("tsv", fpr), RowWriter("tsv", None)]

    @given(st.lists(pieces, min_size=1, max_size=4))
    def check(drawn):
        names, starts, rows = zip(*drawn, strict=True)
        at, starts = 10 * np.arange(len(names)), np.array(starts)
        centres = np.array(
            [10 * i + j for i, x in enumerate(rows) for j in range(len(x))], np.int32
        )
        numbers = np.array([row for x in rows for row in x], np.uint64).reshape(-1, 3).T.copy()
        layout = Pieces(list(names), at // 10, starts, starts + 10, at)
        sites = Sites(layout, centres, numbers[1:], numbers[0].astype(np.int32), 500_000)
        bed, tsv, without_fpr = [], [], []
        columns = sites.chrom, sites.start, sites.strand, sites.millionths, sites.window
        for chrom, start, strand, millionths, window in zip(*columns, strict=True):
            place, score = f"{chrom}\t{start}\t{start + 1}", f"{millionths / 10**6:.6f}"
            last = f"{int(millionths >= 500_000)}\t{window.decode()}\n"
            bed += f"{place}\t{score}\t{int(millionths / 1000 + 0.5)}\t{strand}\n"
            place = f"{tsv_cell(chrom)}\t{start}\t{start + 1}"
            tsv += f"{place}\t{strand}\t{score}\t{fpr(millionths):.7f}\t{last}"
            without_fpr += f"{place}\t{strand}\t{score}\tNA\t{last}"
        for writer, expected in zip(writers, (bed, tsv, without_fpr), strict=True):
            assert bytes(writer.rows(sites)).decode() == "".join(expected)

    check()


def run_of_sites(start, count, name="chr1"):
    one, centres = np.zeros(1, np.int64), np.arange(count, dtype=np.int32)
    layout = Pieces([name], one, one + start, one + start + count, one)
    return Sites(layout, centres, np.zeros((2, count), np.uint64), centres, 1)


@pytest.mark.parametrize("start", [0, 9_995, 99_995, 10**8 - 5, 2**32 - 5])
def test_coordinates_carry_from_one_row_to_the_next(start):
    text = bytes(RowWriter("bed", None).rows(run_of_sites(start, 20_010)))
    places = [list(map(int, line.split()[1:3])) for line in text.splitlines()]
    assert places == [[at, at + 1] for at in range(start, start + 20_010)]


@given(
    texts=st.lists(
        st.text(st.characters(min_codepoint=33, codec="utf-8"), max_size=50), min_size=1
    ),
    picks=st.lists(st.integers(0, 99), min_size=1, max_size=40),
    largest_part=st.sampled_from([1, 1 << 20]),
)
def test_columns_of_text_follow_each_rows_own(monkeypatch, texts, picks, largest_part):
    monkeypatch.setattr("sixmascan.formats.writers.rows._LARGEST_PART", largest_part)
    sites, index = run_of_sites(5, len(picks)), np.array(picks) % len(texts)
    columns = [TextColumn(Cells(["even", "odd"]), index % 2), TextColumn(Cells(texts), index)]
    plain, writer = RowWriter("tsv", None), RowWriter("tsv", None, ("feature", "gene"))
    assert writer.header == plain.header[:-1] + b"\tfeature\tgene\n"
    rows = bytes(plain.rows(sites)).decode().splitlines()
    assert b"".join(writer.parts(sites, columns)).decode() == "".join(
        f"{row}\t{['even', 'odd'][i % 2]}\t{texts[i]}\n" for row, i in zip(rows, index, strict=True)
    )
