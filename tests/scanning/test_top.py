"""A scan for the top N, against the rows of a scan for every site."""

import io
import json
import sys
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sixmascan
from engine.oracle import random_cascade
from helpers import fasta, random_dna, random_model
from pages import Page
from sixmascan.errors import UsageError
from sixmascan.formats.readers import genome
from sixmascan.scanning.sinks import top as top_sink

# The second has few scores, so that the cut nearly always falls among ties.
MODELS = random_model(), random_model(1, trees=1, depth=1), random_cascade()
REPEAT = random_dna(200, 7)
RECORDS = {
    "first": random_dna(1500, 1) + REPEAT * 3,
    "tiny": "ACGT",
    "last": REPEAT + random_dna(900, 2, "ACGT" * 40 + "N") + REPEAT,
}
GENES = "first\t.\tgene\t101\t900\t.\t+\t.\tID=a\nlast\t.\tgene\t51\t700\t.\t-\t.\tID=b\n"
counts = st.integers(1, 40) | st.integers(1, 2500)


@pytest.fixture
def scan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(top_sink, "CALLS_IN_A_BATCH", 300)
    Path("genome.fa").write_text(fasta(RECORDS))
    Path("genes.gff3").write_text(GENES)

    def rows(model, block=1 << 18, piped=False, **options):
        monkeypatch.setattr(genome, "BLOCK_BYTES", block)
        monkeypatch.setattr(genome, "_HEAD_BYTES", block)
        pipe = io.TextIOWrapper(io.BytesIO(Path("genome.fa").read_bytes()))
        monkeypatch.setattr(sys, "stdin", pipe)
        sixmascan.scan("-" if piped else "genome.fa", model, output="sites.tsv", **options)
        return table("sites.tsv")

    return rows


def table(path):
    header, *rows = (line.split("\t") for line in Path(path).read_text().splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def marked(every, count):
    """The rows, with `call` set for the best. Python's sort keeps ties in their order."""
    best = set(sorted(range(len(every)), key=lambda i: -float(every[i]["score"]))[:count])
    return [row | {"call": str(int(i in best))} for i, row in enumerate(every)]


def called(rows):
    return [row for row in rows if row["call"] == "1"]


@settings(max_examples=30)
@given(st.sampled_from(MODELS), counts, st.integers(60, 3000), st.integers(1, 4), st.booleans())
def test_the_calls_are_the_best_of_all(scan, cpu, model, count, block, threads, piped):
    expected = marked(scan(model, all_sites=True), count)
    assert scan(model, block, piped, top=count, threads=threads) == called(expected)
    assert scan(model, block, piped, top=count, threads=threads, all_sites=True) == expected


@settings(max_examples=25)
@given(st.sampled_from(MODELS), counts, st.integers(60, 3000), st.booleans(), st.booleans())
def test_every_output_follows_the_calls(scan, model, count, block, all_sites, piped):
    regions = {"first:1-1000": (0, 1000), "first:901-2000": (900, 2000), "last:31-800": (30, 800)}
    where = {"regions": list(regions), "strand": "minus"}
    rows = marked(scan(model, all_sites=True, **where), count)
    calls = called(rows)
    files = {x: x for x in ("track", "per_region", "per_gene", "report", "summary")}
    options = {"top": count, "all_sites": all_sites, "annotation": "genes.gff3", "bin_size": 70}
    scan(model, block, piped, threads=2, **options, **where, **files)

    def within(name, start, end):
        inside = [x for x in rows if x["chrom"] == name and start <= int(x["start"]) < end]
        return [str(len(inside)), str(len(called(inside)))]

    summary = json.loads(Path("summary").read_text())
    assert (summary["scored"], summary["calls"], summary["top"]) == (len(rows), len(calls), count)
    assert summary["cut"] == min(float(row["score"]) for row in calls)
    assert [[x["scored"], x["calls"]] for x in table("per_region")] == [
        within(text.partition(":")[0], *span) for text, span in regions.items()
    ]
    genes = [[x["scored"], x["calls"]] for x in table("per_gene")]
    assert genes == [within("first", 100, 900), within("last", 50, 700)]

    scored_in, calls_in = (
        Counter((x["chrom"], int(x["start"]) // 70 * 70) for x in some) for some in (rows, calls)
    )
    track = [line.split("\t") for line in Path("track").read_text().splitlines()]
    assert [((name, int(start)), float(value)) for name, start, _, value in track] == [
        (key, pytest.approx(calls_in[key] / scored)) for key, scored in scored_in.items()
    ]

    page = Page(Path("report").read_text("utf-8"))
    by_sequence = {
        row[0]: [x.replace(",", "") for x in row[2:4]] for row in page.tables["sequences"]
    }
    assert [by_sequence[name] for name in RECORDS] == [within(x, 0, 9999) for x in RECORDS]
    assert [row[5] for row in page.tables["every"][1:]] == [
        ["no", "yes"][int(row["call"])] for row in rows
    ]


def test_memory_follows_n_and_not_the_genome(tmp_path):
    def peak(megabases):
        (tmp_path / "genome.fa").write_text(">s\n" + unit * megabases)
        tracemalloc.start()
        assert sum(map(len, sixmascan.scan(tmp_path / "genome.fa", MODELS[1], top=50))) == 50
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    unit = random_dna(10_000) * 100
    assert peak(7) + 3_000_000 > peak(19)


@pytest.mark.parametrize("options", [{"top": 2.5}, {"top": -1}, {"top": 3, "fpr": 0.1}])
def test_a_count_that_makes_no_sense_is_refused(scan, options):
    with pytest.raises(UsageError, match="`top`"):
        scan(MODELS[0], **options)
