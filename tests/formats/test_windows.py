"""The forms in which people keep windows, their names and their labels."""

import gzip

import pytest

from helpers import random_dna
from labelled_data import texts
from sixmascan.errors import InputError
from sixmascan.formats.readers import batches
from sixmascan.formats.readers.cells import texts_of
from sixmascan.formats.readers.windows import read_windows
from sixmascan.labels.sets import WindowFile, WindowPair
from sixmascan.labels.window_files import read_labelled_records

A, B = (random_dna(20, seed) + "A" + random_dna(20, seed + 2) for seed in (0, 1))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="windows.dat"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


def records(path):
    return [
        pair
        for batch in read_windows(path)
        for pair in zip(texts_of(batch.names), texts_of(batch.sequences), strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"{A}\n{B}", ("1", "2")),
        (gzip.compress(f"\ufeff{A} \r\n\r\n {B}\r\n".encode()), ("1", "2")),
        (f"data\n{A}\n{B}\n", ("1", "2")),
        (f'"my windows"\n"{A}"\n"{B}"\n', ("1", "2")),
        (f"{A},\n{B},\n", ("1", "2")),
        (f">a b|c\n{A}\n> a b|c \n{B[:30]}\n\n{B[30:35]} {B[35:]}\n", ("a b|c", "a b|c")),
        (f">\n{A}\n>x {B}\n{B}\n", ("1", f"x {B}")),
        (f">a {A}\n{A}\n>b\n{B}\n", (f"a {A}", "b")),
        (b">R\xfcgen\r" + f"{A}\r>b\r{B}".encode(), ("R\udcfcgen", "b")),
        (f"a b\t{A}\nc\t{B}\n", ("a b", "c")),
        (f">a,{A}\n>b,{B}\n", (">a", ">b")),
        (f"index\tlabel\ttext\n0\t1\t{A}\n1\t0\t{B}\n", ("0", "1")),
        (f"label,seq,ID\n1,{A},x\n0,{B},\n", ("x", "2")),
        (f"1 {A}\n0 {B}\n", ("1", "2")),
        (f",data,label\n7,{A},1\n9,{B},0\n", ("7", "9")),
        (f'"seq" "label"\n"x" "{A}" 1\n"y" "{B}" 0\n', ("x", "y")),
        (f'Table S1;;\n;;\nsite;flank;score\n"a;b";{A};0,5\nc;{B};0,7\n', ("a;b", "c")),
        (f"chrom\tstart\tstrand\twindow\nc\t5\t+\t{A}\nd\t9\t-\t{B}\n", ("1", "2")),
        (f"name\tprimer\twindow\nx\t{B}\t{A}\ny\t{A}\t{B}\n", ("x", "y")),
        (f"name,seq\nx,{A}\nname,seq\ny,{B}\n", ("x", "y")),
    ],
)
def test_each_form_gives_the_same_windows(saved, text, names):
    assert records(saved(text)) == list(zip(names, (A, B), strict=True))


@pytest.mark.parametrize("faulty", ["ACG", "NA", "", A[:15] + "*" + A[16:]])
@pytest.mark.parametrize("header", ["", "name,seq\n", "site,flank\n"])
def test_a_faulty_first_row_is_not_taken_for_a_title(saved, faulty, header):
    text = f"{header}x,{faulty},1\ny,{A},0\n".replace("seq\n", "seq,y\n").replace("k\n", "k,z\n")
    assert records(saved(text)) == [("x", faulty), ("y", A)]


def test_records_may_span_blocks(saved, monkeypatch):
    monkeypatch.setattr(batches, "BLOCK_BYTES", 64)
    expected = [(f"w{i}", random_dna(i * 7, i)) for i in range(60)]
    text = "".join(
        f">{name}\n" + "".join(f"{x[i : i + 50]}\n" for i in range(0, len(x), 50))
        for name, x in expected
    )
    assert records(saved(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no windows"),
        ("sequence\tlabel\n", "no sequences were found"),
        ("chr1\t5\t6\n", "no sequences were found.*sixmascan.scan"),
        (f"@read\n{A}\n+\n{'I' * 41}\n", "FASTQ"),
        (f"notes\n>a\n{A}\n", "line 1: this stands above the first FASTA header"),
        (f">a\n{A}>b\n{B}\n", "line 2: a > stands inside a sequence"),
        (f">a\n{A}\n>all\n{A}\n{B}\n{A}\n", "line 3: each line under this header is a window"),
        (f"{A},{B}\n", "line 1: several columns hold sequences"),
        (">chr1\n" + f"{A}CC\n" * 30_000, "line 1: this record has over 1,000,001 bases"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_is_no_list_of_windows_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        records(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        f"sequence\tlabel\n{A}\t1\n{B}\t0\n",
        f"{A}\t1\t0\n{B}\t0\t0",
        f"sequence\tfold\tlabel\n{A}\t0\t1\n{B}\t1\t0\n",
        f"\ufeffSequence,LABEL\r\n{A},TRUE\r\n{B},false\r\n,\r\n",
        f"My windows 2024\n\nsequence;label\n{A};pos\n{B};Neg\n",
        f"index\tlabel\ttext\n0\t1.0\t{A}\n1\t0.0\t{B}\n",
        f"Windows,,Values\nid,seq,label\nx,{A},1.000e+00\ny,{B},0.000e+00\n",
        f"label,data\n+,{A}\n-,{B}\n",
        f"x,-,yes,{A}\ny,+,no,{B}\n",
        f"seq,fold,is6mA\n{A},0,1\n{B},1,0\n",
        f'"sequence" "label"\n"1" "{A}" 1\n"2" "{B}" -1\n',
        *(
            f">{positive}\n{A}\n>{negative}\n{B}\n"
            for positive, negative in [
                ("Positive_1", "Negative_0"),
                ("pos0", "neg1 pos=7"),
                ("+", "-"),
                ("+sample", "-sample"),
                ("0|1|training", "1|0|training"),
                ("rice_POS_3", "6mA_negatives_3"),
                ("6mA_1", "non-6mA_1"),
                ("w7 label=1", "w8 0"),
            ]
        ),
    ],
)
def test_each_form_gives_the_same_labels(saved, text):
    found = read_labelled_records(WindowFile(saved(text)))
    assert (texts(found.centred.windows), found.labels.tolist()) == ([A, B], [True, False])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\n{B}\n", "no column of labels.*`positives`"),
        (f"{A}\t+\n{B}\t-\n", "no column of labels"),
        (f"0,1,{A}\n1,0,{B}\n", "several columns may be the labels"),
        (f"{A}\t2\n{B}\t0\n", "line 1: the label '2' is not known; use 1 and 0"),
        (f"{A}\n{B}\t0\n", "line 1: the row has no label"),
        (f"sequence\tlabel\n{A}\t1\n{B}\t0.7\n", "line 3: the label '0.7'"),
        (f"sequence\tlabel\n{A}\t1\n{B}*\t0\n", "line 3: this is not DNA"),
        *(
            (f">pos1\n{A}\n>{header}\n{B}\n", "line 3: the header .* does not say clearly")
            for header in ("seq_1", "transposon", "x|0|pos", "non_positive", "chr1 pos:5", "1")
        ),
    ],
)
def test_an_unclear_label_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_labelled_records(WindowFile(saved(text)))


@pytest.mark.parametrize("text", [f"seq,label\n{A},1\n{B},0\n", f">pos1\n{A}\n>neg1\n{B}\n"])
def test_a_window_labelled_as_negative_never_becomes_a_positive(saved, text):
    with pytest.raises(InputError, match=r"line 3: this window is labelled as not 6mA.*`windows`"):
        read_labelled_records(WindowPair(saved(text), saved(B, "negatives")))


def test_the_two_classes_may_come_in_different_forms(saved):
    files = WindowPair(saved(f"seq,label\n{A},1\n"), saved(f">pos_1200\n{B}\n", "negatives"))
    assert read_labelled_records(files).labels.tolist() == [True, False]
