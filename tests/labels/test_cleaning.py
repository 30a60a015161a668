from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from helpers import reverse_complement
from labelled_data import texts
from sixmascan.labels.sets import WindowFile, WindowPair
from sixmascan.labels.windows import read_labelled


def window(first, centre="A"):
    return first * 20 + centre + "C" * 20


KINDS = [
    *map(window, "ACGN"),
    window("g"),
    window("R"),
    window("T", "G"),
    "ACGT",
    window("A") + "A",
    "T" + window("C") + "T",
    reverse_complement(window("G")),
]


@given(st.lists(st.tuples(st.sampled_from(KINDS), st.booleans()), min_size=1, max_size=12))
def test_cleaning_follows_the_paper_and_accounts_for_every_window(tmp_path, rows):
    plain = []
    for text, label in rows:
        text = (text[1:-1] if len(text) == 43 else text).upper().replace("R", "N")
        plain.append((reverse_complement(text) if text[20:21] == "T" else text, label))
    kept, dropped = [], Counter()
    for text, label in plain:
        if len(text) < 41:
            dropped["shorter than 41 bases"] += 1
        elif len(text) == 42:
            dropped["of even length"] += 1
        elif text[20] != "A":
            dropped["without A or T at the centre"] += 1
        elif (text, not label) in plain:
            dropped["with both labels"] += 1
        elif (text, label) in kept:
            dropped["repeated"] += 1
        else:
            kept.append((text, label))
    (tmp_path / "rows.fa").write_text("".join(f">w {label:d}\n{text}\n" for text, label in rows))
    cleaned = read_labelled(WindowFile(tmp_path / "rows.fa"))
    assert list(zip(texts(cleaned.windows), cleaned.labels, strict=True)) == kept
    assert cleaned.dropped == dropped


def test_fasta_windows_may_share_a_name_and_be_wrapped(tmp_path):
    (tmp_path / "p.fa").write_text(f">+\n{window('A')}\n>+\n{window('N')}\n>+\nACGT\n")
    (tmp_path / "n.fa").write_text(f">-\n{'g' * 20}\na{'c' * 20}\n")
    labelled = read_labelled(WindowPair(tmp_path / "p.fa", tmp_path / "n.fa")).scorable()
    assert texts(labelled.windows) == [window("A"), window("G")]
    assert labelled.describe() == (
        "p.fa and n.fa: 1 positive and 1 negative windows; "
        "dropped 1 shorter than 41 bases, 1 with an unknown base"
    )
