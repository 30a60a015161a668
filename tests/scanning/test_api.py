"""`sixmascan.scan` as a Python program uses it."""

import inspect
import io
import os
import re
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

import sixmascan
from helpers import TEST_DATA, random_model
from sixmascan.cli import build_parser, main
from sixmascan.cli.arguments import keywords
from sixmascan.errors import InputError, UsageError
from sixmascan.scanning.genome import GenomeChunks
from sixmascan.scanning.scoring import SiteFinder
from sixmascan.scanning.stream import run_stream

GENOME, GENES, MODEL = TEST_DATA / "genome.fa", TEST_DATA / "genes.gff3", random_model()


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_keywords_are_the_options_of_the_command():
    options = keywords(build_parser(["scan"]).parse_args(["scan", "genome.fa"]))
    assert set(options) == set(inspect.signature(sixmascan.scan).parameters)


def test_a_call_with_outputs_writes_what_the_command_does(small_model, capfd):
    files = {"output": "s.tsv.gz", "track": "t.bw", "report": "r.html", "summary": "s.json"}
    scan = sixmascan.scan(GENOME, small_model, index=True, **files)
    assert capfd.readouterr() == ("", "")
    written = {name: Path(name).read_bytes() for name in os.listdir()}
    assert len(written) == 5
    assert len(scan.to_dataframe()) == scan.summary.calls
    for name in written:
        os.remove(name)
    flags = [f"--{keyword}={name}" for keyword, name in files.items()]
    assert main(["scan", str(GENOME), f"--model={small_model}", "--index", *flags]) == 0
    assert {name: Path(name).read_bytes() for name in os.listdir()} == written


def test_a_call_without_outputs_reads_nothing_yet():
    scan = sixmascan.scan("absent.fa", MODEL)
    with pytest.raises(InputError, match="no such file"):
        list(scan)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"all_sites": True, "annotation": GENES},
        {"top": 7, "annotation": GENES, "promoter_length": 50},
        {"model": "i6ma-vote", "regions": "excerpt1:1-500"},
        {"regions": "excerpt1:1-5", "annotation": GENES},
    ],
)
def test_the_dataframe_is_the_tsv(options):
    options = {"model": MODEL, **options}
    sixmascan.scan(GENOME, output="sites.tsv", **options)
    table, written = sixmascan.scan(GENOME, **options).to_dataframe(), pd.read_table("sites.tsv")
    assert len(table) or options["regions"].endswith(":1-5")
    pd.testing.assert_frame_equal(table, written, check_dtype=len(table) > 0, atol=1e-9, rtol=0)


def test_a_pipe_is_read_only_once(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GENOME.read_bytes())))
    scan = sixmascan.scan("-", MODEL, summary="summary.json")
    with pytest.raises(UsageError, match="only once"):
        list(scan)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"index": True}, "`index` needs `output`"),
        ({"format": "tsv"}, "`format`"),
        ({"output": "x", "format": "csv"}, "`format` must be one of bed, tsv"),
        ({"per_region": "x"}, "add `bed` or `regions`"),
        ({"threads": -1}, "`threads`"),
        ({"min_score": 0.999}, "`min_score` 0.999 would call nothing"),
    ],
)
def test_errors_name_keywords(options, named):
    with pytest.raises(UsageError, match=named):
        sixmascan.scan(GENOME, MODEL, **options)
    assert not os.listdir()


def test_a_sink_is_added_to_in_order_by_one_thread():
    class Places(list):
        def prepare(self, sites):
            return list(zip(sites.record.tolist(), sites.start.tolist(), strict=True))

        def add(self, places):
            assert threading.current_thread() is threading.main_thread()
            self.extend(places)

    places = Places()
    run_stream(GenomeChunks(GENOME), SiteFinder(), [places], threads=3)
    assert places == sorted(set(places))
    assert len(places) == sixmascan.scan(GENOME, MODEL, summary=os.devnull).summary.scored


def test_the_sink_in_the_manual_counts_the_calls(monkeypatch):
    monkeypatch.chdir(TEST_DATA.parent)
    (example,) = re.findall(r"```python\n(.*?)```", Path("docs/architecture.md").read_text(), re.S)
    names = {}
    exec(example, names)
    windows = sixmascan.scan(GENOME).to_dataframe().window
    counted = {chr(code): count for code, count in enumerate(names["sink"].counts) if count}
    assert counted == dict(windows.str[21].value_counts())
