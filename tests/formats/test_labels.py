import pytest

from sixmascan.errors import InputError
from sixmascan.formats.readers.labels import read_labels

A, B = "ACGT" * 10 + "A", "ttgn" * 10 + "c"


@pytest.fixture
def read(tmp_path):
    def rows(text):
        (tmp_path / "windows.tsv").write_text(text, "utf-8")
        windows = read_labels(tmp_path / "windows.tsv")
        return windows.sequences, windows.labels.tolist()

    return rows


@pytest.mark.parametrize(
    "text",
    [
        f"sequence\tlabel\n{A}\t1\n{B}\t0\n",
        f"{A}\t1\n{B}\t0",
        f"sequence\tlabel\tfold\n{A}\t1\t0\n{B}\t0\t1\n",
        f"\ufeffSequence,LABEL\r\n{A},TRUE\r\n{B},false\r\n,\r\n",
        f"My windows 2024\n\nsequence;label\n{A};pos\n{B};Neg\n",
        f"id\tlabel\tsequence\n0\t1.0\t{A}\n1\t0.0\t{B}\n",
        f'"sequence" "label"\n"1" "{A}" 1\n"2" "{B}" -1\n',
    ],
    ids=["clean", "no header", "more columns", "CSV", "title", "other order", "write.table"],
)
def test_a_saved_form_gives_the_same_windows(read, text):
    assert read(text) == ([A, B], [True, False])


def test_a_short_sequence_is_kept_for_the_caller_to_count(read):
    assert read(f"sequence\tlabel\nACG\t0\n{A}\t1\n") == (["ACG", A], [False, True])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sequence\tlabel\n", "no rows"),
        (f"{A}\t2\n{B}\t0\n", "line 1: the label '2' is not known; use 1 and 0"),
        (f"{A}\n{B}\t0\n", "line 1: the row has no label"),
        (f"sequence\tlabel\n{A}\t1\n{B}\t0.7\n", "line 3: the label '0.7'"),
        (f"1\t{A}\n", "line 1: '1' is not a sequence"),
        (f">first\n{A}\n", "FASTA.*--positives"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
