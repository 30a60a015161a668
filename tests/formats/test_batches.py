import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sixmascan.formats.readers import batches
from sixmascan.formats.readers.cells import cells_of, distinct, texts_of
from sixmascan.formats.readers.table import NO_ROW, Layout

CELLS = ["a", "17", "", " b ", '"q"', '"x,y"', '"', 'i "d";', "#c", "track x", "ü", "s t", '" p"']
CELLS += ["\xa0n", "w\u2009", '"a""b"']


@st.composite
def tables(draw):
    """Few kinds of cell and mostly one width, so that many blocks are cut at once."""
    cell = st.sampled_from(draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3)))
    width = draw(st.integers(1, 4))
    row = st.lists(cell, min_size=width, max_size=width + draw(st.integers(0, 1)))
    return draw(st.lists(row, max_size=6))


@settings(max_examples=500)
@given(
    rows=tables(),
    separator=st.sampled_from("\t,; "),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    block=st.sampled_from([1, 7, 1 << 20]),
    order=st.sampled_from([(), (1, None, 0)]),
)
def test_batches_hold_the_fields_of_each_line(tmp_path, rows, separator, newline, block, order):
    text = "#" * 1020 + newline + newline.join(separator.join(row) for row in rows)
    (tmp_path / "table").write_bytes(text.encode())
    layout = Layout(separator, order=order)
    expected = [
        (number, *[*layout.fields(line), "", "", "", ""][:4])
        for number, line in enumerate(re.split("\r\n?|\n", text), 1)
        if not NO_ROW.match(line)
    ]
    found = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BLOCK_BYTES", block)
        with batches.open_table(tmp_path / "table") as table:
            for batch in table.batches(layout, range(4)):
                found += zip(batch.lines, *map(texts_of, batch.columns.values()), strict=True)
    assert found == expected


def test_the_top_of_a_file_can_be_seen_before_its_rows(tmp_path):
    (tmp_path / "table").write_text("#one\n#two\na\tb\n#three\nc\td\n")
    with batches.open_table(tmp_path / "table") as table:
        assert table.comments == ["#one", "#two"]
        assert table.first_lines == list(table.lines()) == [(3, "a\tb"), (5, "c\td")]


@given(st.lists(st.sampled_from(["", "a", "b", "ab", "ba", "\udcff"])))
def test_distinct_texts_give_back_the_column(texts):
    names, index = distinct(cells_of(["before", *texts])[1:])
    assert names == list(dict.fromkeys(texts))
    assert [names[i] for i in index] == texts
