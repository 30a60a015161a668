"""The scan command with its bundled model, as a user meets it."""

import fcntl
import gzip
import json
import os
import pty
import struct
import subprocess
import sys
import termios
from dataclasses import replace

import numpy as np
import pytest

from helpers import TEST_DATA, fasta, random_model, random_windows, sixmascan
from sixmascan.model.file import to_bytes
from sixmascan.model.rates import HeldOut

GENOME = TEST_DATA / "genome.fa"
# The command, showing progress from its first moment.
IMPATIENT = [
    sys.executable,
    "-c",
    "from sixmascan.cli import progress, run\n"
    "progress.SECONDS_BEFORE_BAR = progress.SECONDS_BETWEEN_LINES = 0\n"
    "run()",
    *("scan", GENOME),
]


def test_a_default_scan_writes_calls_and_one_closing_line():
    done = sixmascan("scan", TEST_DATA / "genome.fa.gz")
    header, *rows = sixmascan("scan", GENOME, "--all", "--format", "tsv").stdout.splitlines()
    every = [dict(zip(header.split(), row.split(), strict=True)) for row in rows]
    calls = [row for row in every if float(row[b"fpr"]) <= 0.001]
    assert calls
    assert [row.split()[:4] for row in done.stdout.splitlines()] == [
        [row[column] for column in (b"chrom", b"start", b"end", b"score")] for row in calls
    ]
    (closing,) = done.stderr.decode().splitlines()
    assert f"{len(every):,} sites scored, 47 skipped, {len(calls)} called" in closing


def test_a_terminal_gets_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    subprocess.run([*IMPATIENT, "-o", tmp_path / "sites.bed"], stderr=terminal, check=True)
    bar, closing = os.read(screen, 1 << 16).rstrip().rsplit(b"\r", 1)
    assert b"reading genome.fa: 100%" in bar
    assert closing.startswith(b"sixmascan: 32,196 sites scored")


def test_a_log_gets_lines_of_progress():
    done = subprocess.run(IMPATIENT, capture_output=True, check=True)
    assert done.stderr.startswith(b"sixmascan: reading genome.fa: 0 of 0 MB\n")
    assert b"\r" not in done.stderr


def test_a_wrapper_gives_options_its_own_labels():
    labels = {"min_score": '"Lowest score"'}
    environment = os.environ | {"SIXMASCAN_LABELS": json.dumps(labels)}
    done = sixmascan("scan", GENOME, "--model", "stackingcv", "--fpr", "0.1", env=environment)
    assert (
        b'takes no --fpr, because its scores do not rank sites; use "Lowest score"' in done.stderr
    )


def test_a_later_number_overrides_an_earlier_one():
    done = sixmascan("scan", GENOME, "--top", 9, "--top", 2)
    assert done.stdout.count(b"\n") == 2


def test_the_closing_line_and_the_summary_say_what_to_expect(tmp_path):
    scores = np.array([100_000, 700_000], np.int32)
    held_out = HeldOut("Zea <mays>", scores, np.array([75.0, 25]), np.array([1e5, 475]))
    model = replace(random_model(), held_out=held_out, about={"species": "grasses"})
    (tmp_path / "m").write_bytes(to_bytes(model))
    done = sixmascan("scan", GENOME, "--model", "m", "--summary", "s_mqc.json", cwd=tmp_path)
    assert done.stderr.decode().endswith(
        "The model is for grasses. In held-out data from Zea <mays>, this cut finds 25% of "
        "measured sites, and 5.0% of its calls were measured sites.\n"
    )
    summary = json.loads((tmp_path / "s_mqc.json").read_text())
    assert summary["expected"] == {"recall": 0.25, "precision": 0.05, "measured_on": "Zea <mays>"}
    row = summary["data"]["s"]
    assert (row["percent_recall"], row["percent_precision"]) == (25, 5)
    assert row["measured_on"] == "Zea &lt;mays&gt;"


WINDOWS = [bytes(window).decode() for window in random_windows(30)]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (fasta(dict(enumerate(WINDOWS))), 0),
        ("".join(f">pos\n{window}\n" for window in WINDOWS), 1),
        (fasta(dict.fromkeys(range(9), "C" * 41)), 1),
        ("\r\n".join(WINDOWS), 1),
        ("index\tlabel\ttext\n" + "".join(f"{i}\t1\t{x}\n" for i, x in enumerate(WINDOWS)), 1),
    ],
    ids=["fasta", "repeated names", "no adenine", "bare lines", "table"],
)
def test_a_file_of_windows_is_pointed_to_classify(text, status):
    done = sixmascan("scan", "-", input=text.encode())
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, "`sixmascan classify`" in line) == (status, True)
    assert "above it" not in line


def test_messages_stay_out_of_the_rows_when_standard_error_is_closed():
    closed = sixmascan("scan", GENOME, preexec_fn=lambda: os.close(2))
    assert (closed.returncode, closed.stdout) == (0, sixmascan("scan", GENOME).stdout)


def test_the_ending_chooses_format_and_compression(tmp_path):
    assert sixmascan("scan", GENOME, "-o", tmp_path / "sites.TSV.bgz").returncode == 0
    assert gzip.decompress((tmp_path / "sites.TSV.bgz").read_bytes()).startswith(b"chrom\t")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["-o", "sites.bed.xz"], 2, "writes no .xz files"),
        (["--summary", "summary.bz2"], 2, "writes no .bz2 files"),
        (["-o", "two\nlines/sites.bed"], 1, "does not exist"),
        (["--fpr", "5"], 2, "at most 1"),
        (["--min-score", "nan"], 2, "between 0 and 1"),
        (["--threads", "-1"], 2, "--threads"),
        (["--model", "stackingcv", "--fpr", "0.01"], 2, "do not rank sites; use --min-score"),
        (["--model", "i6ma-vote", "--fpr", "0.01"], 2, "do not rank sites; use --min-score"),
        (["--region", "excerpt1:0-100"], 2, "count from 1"),
        (["--top", "0"], 2, "--top must be a whole number, at least 1"),
        (["--model", "stackingcv-onehot+eiip-logistic", "--min-score", "1"], 2, "no score above"),
        (["--per-gene", "genes.tsv"], 2, "add --annotation"),
        (["--promoter-length", "500"], 2, "add --annotation"),
        (["--bed", "a.bed", "--bed=b.bed"], 2, "--bed is given more than once"),
        (["--model", "plant", "--model", "rice"], 2, "--model is given more than once"),
        (["--annotation", "a", "--annot", "b"], 2, "--annotation is given more than once"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_nothing(tmp_path, options, status, message):
    done = sixmascan("scan", GENOME, *options, cwd=tmp_path)
    (line,) = done.stderr.decode().splitlines()
    assert message in line
    assert (done.returncode, done.stdout, os.listdir(tmp_path)) == (status, b"", [])
