"""`classify` gives one row a record, in order, with the score that `scan` prints."""

import csv
import gzip
import io
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helpers import fasta, random_dna, random_model, reverse_complement, sixmascan
from pages import Page
from sixmascan import score_windows
from sixmascan.cli import main
from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers import batches
from sixmascan.model.file import to_bytes
from sixmascan.scanning.classify import classify

GENOME = random_dna(400, 3)
GOOD = next(GENOME[i : i + 41] for i in range(300) if GENOME[i + 20] == "A")

NAMES = st.text("ab1 |=+\"',;\u00fc<", min_size=1, max_size=6).map(str.strip).filter(bool)
RECORDS = st.tuples(
    NAMES,
    st.integers(0, 290),
    st.sampled_from([41, 41, 41, 61, 101, 40, 42, 12]),
    st.sampled_from([None, None, 0, 10, 20]),  # where an N stands
    st.booleans(),  # lower case
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scanned(small_model):
    """The window, score, false-positive rate and call that a scan prints, by position."""
    Path("genome.fa").write_text(fasta({"x": GENOME}))
    assert (
        main(f"scan genome.fa --all --min-score 0.5 -o all.tsv --model {small_model}".split()) == 0
    )
    return {
        int(x["start"]): [x[k] for k in ("window", "score", "fpr", "call")] for x in rows("all.tsv")
    }


def rows(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text("utf-8")), delimiter="\t"))


def saved_as(form, named):
    if form == "fasta":
        return "".join(fasta({name: bases}, 50) for name, bases in named)
    if form == "lines":
        return "".join(f"{bases}\n" for _, bases in named)
    text = io.StringIO()
    csv.writer(text, delimiter=form).writerows([("seq", "name"), *(x[::-1] for x in named)])
    return text.getvalue()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.lists(RECORDS, max_size=40),
    st.sampled_from(["fasta", "lines", ",", "\t"]),
    st.integers(1, 2),
)
def test_every_record_has_its_row_in_order(scanned, small_model, drawn, form, threads):
    named, expected = [], []
    for name, start, length, unknown, lower in [*drawn, ("last", GENOME.index(GOOD), 41, None, 0)]:
        bases = GENOME[start : start + length]
        is_scored = length >= 41 and length % 2 and start + length // 2 in scanned
        if unknown is not None and unknown < length:
            bases = bases[:unknown] + "N" + bases[unknown + 1 :]
            is_scored = is_scored and length // 2 - unknown > 20
        bases = bases.lower() if lower else bases
        named.append((name, bases))
        name = str(len(named)) if form == "lines" else "'" * (name[0] in "=+") + name
        cells = scanned[start + length // 2] if is_scored else [bases, "NA", "NA", "NA"]
        expected.append([name, *cells, cells[0] == bases.upper() and bool(is_scored)])
    Path("windows").write_text(saved_as(form, named), "utf-8")
    with patch.object(batches, "BLOCK_BYTES", 200):
        classify("windows", small_model, output="out.tsv", threads=threads)
    assert [list({**x, "note": x["note"] == "."}.values()) for x in rows("out.tsv")] == expected


def test_the_note_gives_the_reason(small_model):
    notes = {
        GOOD: ".",
        reverse_complement(f"CC{GOOD}GN"): "middle 41 of 45 bases; T at the centre",
        GOOD[1:]: "too short: 40 bases",
        "": "too short: 0 bases",
        GOOD + "A": "42 bases: an even length",
        GOOD[:20] + "G" + GOOD[21:]: "not A or T",
        "R" + GOOD[1:]: "unknown base",
        GOOD.replace("T", "U"): "RNA",
        f"1{GOOD}2": "a character that is no base",
    }
    Path("w.fa").write_text("".join(f">w\n{bases}\n" for bases in notes))
    result = classify("w.fa", small_model)
    assert all(words in answer.note for words, answer in zip(notes.values(), result, strict=True))
    score = score_windows([GOOD], small_model)[0]
    assert [answer.score for answer in result] == [score, score, *[None] * 7]
    assert (result.records, result.scored, result.unscored["shorter than 41 bases"]) == (9, 2, 2)


def test_the_cut_is_a_half_unless_one_is_asked_for(small_model):
    Path("w.txt").write_text("\n".join(GENOME[i : i + 41] for i in range(350)))
    for keywords, column, test in [
        ({}, "score", lambda x: x >= 0.5),
        ({"min_score": 0.6}, "score", lambda x: x >= 0.6),
        ({"fpr": 0.2}, "fpr", lambda x: x <= 0.2),
    ]:
        frame = classify("w.txt", small_model, **keywords).to_dataframe()
        assert list(frame) == ["name", "window", "score", "fpr", "call", "note"]
        frame = frame.dropna()
        assert frame["call"].tolist() == test(frame[column]).tolist()
        assert 0 < frame["call"].sum() < len(frame)
    with pytest.raises(UsageError, match="`fpr` and `min_score`"):
        classify("w.txt", small_model, fpr=0.1, min_score=0.5)


def test_a_model_with_no_background_has_no_rates():
    Path("w.txt").write_text(GOOD)
    classify("w.txt", replace(random_model(), background=None), output="out.tsv", report="p.html")
    assert rows("out.tsv")[0]["fpr"] == "NA"
    assert "FPR" not in Page(Path("p.html").read_text()).text


def test_nothing_to_score_is_an_error_that_leaves_no_rows(small_model, capfd):
    Path("w.fa").write_text(fasta({"a": GOOD[1:], "b": GENOME * 3}))
    with pytest.raises(InputError, match=r"no record can be scored \(1 shorter.*sixmascan.scan"):
        classify("w.fa", small_model, output="out.tsv")
    assert main(["classify", "w.fa"]) == 1
    assert not capfd.readouterr().out
    assert not Path("out.tsv").exists()


def test_the_command_reads_a_pipe_and_its_page_leads_with_the_rows(small_model):
    text = fasta({"<script>": GOOD, "short": "ACG"}).encode()
    options = "--model", small_model, "-o", "out.tsv.gz", "--report", "page.html"
    done = sixmascan("classify", "-", *options, input=gzip.compress(text))
    assert b"1 not scored (1 shorter than 41 bases)" in done.stderr
    score = f"{score_windows([GOOD], small_model)[0]:.6f}"
    assert (
        f"<script>\t{GOOD}\t{score}\t" in gzip.decompress(Path("out.tsv.gz").read_bytes()).decode()
    )
    page = Page(Path("page.html").read_text())
    assert next(iter(page.tables)) == "results"
    assert [row[:2] for row in page.tables["results"][1:]] == [["<script>", score], ["short", "NA"]]
    assert "script" not in page.tags


def test_a_model_file_that_has_changed_is_read_again():
    for seed in (1, 2):
        Path("m.model").write_bytes(to_bytes(random_model(seed)))
        assert score_windows([GOOD], "m.model") == score_windows([GOOD], random_model(seed))
