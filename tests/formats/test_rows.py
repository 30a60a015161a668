"""The row kernel against Python's own formatting."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sixmascan.formats.writers.rows import RowWriter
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
