"""The track, the table of regions and the report, recomputed from the rows of `--all`."""

import csv
import gzip
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyBigWig
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import TEST_DATA, fasta, random_dna
from pages import Page
from sixmascan import counting
from sixmascan.cli import main
from sixmascan.formats.readers import genome
from sixmascan.scanning.sinks import report, track

RECORDS = {
    "one": random_dna(1500, 1) + "N" * 300 + random_dna(700, 2),
    "empty": "",
    "window": random_dna(20, 3) + "A" + random_dna(20, 4),
    "one:1-100": random_dna(230, 5),
    "CG": "CG" * 60,
    "last": random_dna(1111, 6, "ACGT" * 40 + "N"),
}
FILES = {"--track": "track.bw", "--per-region": "regions.tsv", "--report": "report.html"}


@st.composite
def region(draw):
    name = draw(st.sampled_from([name for name, bases in RECORDS.items() if bases] + ["absent"]))
    start = draw(st.integers(0, len(RECORDS.get(name, "A")) - 1))
    return name, start, start + draw(st.integers(0, 900))


@pytest.fixture
def scan(small_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("genome.fa").write_text(fasta(RECORDS))

    def run(*options, block=1 << 18, status=0):
        monkeypatch.setattr(genome, "BLOCK_BYTES", block)
        monkeypatch.setattr(genome, "_HEAD_BYTES", block)
        fixed = ["scan", "genome.fa", "--model", small_model, "-o", "sites.tsv"]
        assert main([*map(str, fixed), *map(str, options)]) == status

    return run


def read_table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def all_rows(scan, *options):
    scan("--all", *options)
    return read_table("sites.tsv")


def count(rows):
    return len(rows), sum(row["call"] == "1" for row in rows)


def expected_track(rows, size):
    keys = [(row["chrom"], int(row["start"]) // size * size) for row in rows]
    calls = Counter(key for key, row in zip(keys, rows, strict=True) if row["call"] == "1")
    return [
        (name, start, min(start + size, len(RECORDS[name])), pytest.approx(calls[name, start] / n))
        for (name, start), n in Counter(keys).items()
    ]


def read_bedgraph(text):
    rows = (line.split("\t") for line in text.splitlines())
    return [(name, int(start), int(end), float(value)) for name, start, end, value in rows]


def read_bigwig(path):
    with pyBigWig.open(path) as file:
        assert file.chroms() == {name: len(bases) for name, bases in RECORDS.items()}
        names = [name for name, bases in RECORDS.items() if bases]
        return [(name, *interval) for name in names for interval in file.intervals(name) or ()]


@settings(max_examples=25)
@given(
    regions=st.lists(region(), max_size=8),
    size=st.sampled_from([1, 7, 100, 1000, 10**30]),
    strand=st.sampled_from(["both", "plus", "minus"]),
    block=st.integers(30, 3000),
)
def test_every_output_agrees_with_the_rows(scan, regions, size, strand, block):
    where, files = ["--strand", strand], ["--track", "track.bw", "--report", "report.html"]
    if regions:
        regions = [*regions, ("last", 0, 30)]
        lines = (f"{x}\t{start}\t{end}\tr{i}\n" for i, (x, start, end) in enumerate(regions))
        Path("regions.bed").write_text("".join(lines))
        where += ["--bed", "regions.bed", "--ignore-missing"]
        files += ["--per-region", "regions.tsv"]
    rows = all_rows(scan, *where, "--track", "track.bedgraph", "--bin-size", size)
    scan(*where, *files, "--bin-size", size, block=block)
    scored, calls = count(rows)

    assert read_bedgraph(Path("track.bedgraph").read_text()) == expected_track(rows, size)
    assert read_bigwig("track.bw") == expected_track(rows, size)

    table = read_table("regions.tsv") if regions else []
    for i, ((name, start, end), row) in enumerate(zip(regions, table, strict=True)):
        n, called = count(
            [x for x in rows if x["chrom"] == name and start <= int(x["start"]) < end]
        )
        *given_cells, rate, relative = row.values()
        assert given_cells == list(map(str, (name, start, end, f"r{i}", n, called)))
        assert float(rate) == pytest.approx(called / n) if n else rate == "NA"
        if n and calls:
            assert float(relative) == pytest.approx(called / n / (calls / scored))
        else:
            assert relative == "NA"

    page = Page(Path("report.html").read_text("utf-8"))
    by_sequence = [
        [name, *(f"{n:,}" for n in (len(bases), *count([x for x in rows if x["chrom"] == name])))]
        for name, bases in RECORDS.items()
    ]
    assert [row[:4] for row in page.tables["sequences"][1:]] == by_sequence
    assert dict(page.tables["skipped"])["Scored"] == f"{scored:,}"
    listed = [
        [*list(row.values())[:5], ["no", "yes"][int(row["call"])], row["window"]] for row in rows
    ]
    assert page.tables.get("every", [])[1:] == listed
    top = sorted((row for row in listed if row.pop(5) == "yes"), key=lambda row: -float(row[4]))
    best = [[*row[:-1], row[-1].split()[0]] for row in page.tables.get("top", [])[1:]]
    assert best == top[: report.BEST_SITES]
    assert {x[0]: x[5] for x in page.tables.get("regions", [])[1:]} == {
        row["name"]: row["calls"] for row in table
    }


@pytest.mark.parametrize("most_listed", [100, 10_000])
def test_the_files_do_not_depend_on_chunks_threads_or_all(scan, monkeypatch, most_listed):
    monkeypatch.setattr(report, "MOST_SITES_LISTED", most_listed)
    monkeypatch.setattr(counting, "MOST_BINS", 60)
    options = ["--region", "one", "--region", "last:100-900", "--bin-size", 13]
    options += [word for pair in FILES.items() for word in pair]
    scan(*options)
    first = [Path(name).read_bytes() for name in FILES.values()]
    monkeypatch.setattr(track, "HELD_IN_MEMORY", 100)
    monkeypatch.setattr(track, "BINS_AT_ONCE", 7)
    for more, block in ((["--threads", 3], 97), (["--all"], 500)):
        scan(*options, *more, block=block)
        assert [Path(name).read_bytes() for name in FILES.values()] == first
    assert sorted(os.listdir()) == sorted(["genome.fa", "sites.tsv", *FILES.values()])


def test_typed_regions_are_rows_of_the_table_after_those_of_the_bed(scan):
    Path("regions.bed").write_text("last\t100\t5000\n")
    typed = ["--region", "one:1-100", "--region", "one:101-200", "--region", "window"]
    rows = all_rows(scan, *typed, "--bed", "regions.bed", "--per-region", "regions.tsv")
    on = Counter(row["chrom"] for row in rows)
    assert [list(row.values())[:5] for row in read_table("regions.tsv")] == [
        ["last", "100", "5000", ".", str(on["last"])],
        ["one:1-100", "0", "230", ".", str(on["one:1-100"])],
        ["one", "100", "200", ".", str(on["one"])],
        ["window", "0", "41", ".", "1"],
    ]


@pytest.mark.parametrize("line", ["CG\t0\t120\n", "one\t5\t5\n"])
def test_regions_without_sites_give_valid_empty_outputs(scan, line):
    Path("regions.bed").write_text(line)
    scan("--bed", "regions.bed", *(word for pair in FILES.items() for word in pair))
    assert read_bigwig("track.bw") == []
    assert list(read_table("regions.tsv")[0].values())[4:] == ["0", "0", "NA", "NA"]
    assert "No adenine could be scored" in Path("report.html").read_text("utf-8")


def test_bins_default_to_ten_thousand_bases_and_gz_compresses(scan):
    Path("genome.fa").write_text(fasta({"long": random_dna(25_000)}))
    scan("--track", "track.bedgraph.gz")
    found = read_bedgraph(gzip.decompress(Path("track.bedgraph.gz").read_bytes()).decode())
    assert [row[1:3] for row in found] == [(0, 10_000), (10_000, 20_000), (20_000, 25_000)]


def test_names_keep_their_bytes_in_the_track_and_the_table(scan):
    Path("genome.fa").write_bytes(b">R\xfcgen%s\n" + RECORDS["one"].encode())
    Path("regions.bed").write_bytes(b"R\xfcgen%s\t0\t900\t=A1\n")
    files = ["--track", "track.bg", "--per-region", "regions.tsv", "--report", "report.html"]
    scan("--bed", "regions.bed", *files)
    assert Path("track.bg").read_bytes().startswith(b"R\xfcgen%s\t0\t2500\t")
    assert b"\nR\xfcgen%s\t0\t900\t'=A1\t" in Path("regions.tsv").read_bytes()
    assert "R\ufffdgen%s" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--track t.bw --bin-size 0", "--bin-size must be at least 1"),
        ("--per-region r.tsv", "add --bed or --region"),
        ("--track same --report same", "also another output"),
        ("--report genome.fa", "also an input"),
    ],
)
def test_bad_usage_is_refused_before_any_work(scan, capfd, options, message):
    scan(*options.split(), status=2)
    assert message in capfd.readouterr().err
    assert os.listdir() == ["genome.fa"]


def test_an_error_late_in_the_genome_leaves_none_of_the_files(scan):
    Path("genome.fa").write_text(fasta(RECORDS) + "ACGT7\n")
    options = ["--region", "one", *(word for pair in FILES.items() for word in pair)]
    scan(*options, block=200, status=1)
    assert os.listdir() == ["genome.fa"]


def test_a_summary_named_for_multiqc_adds_a_table_to_the_same_keys(scan):
    scan("--summary", "plain.json")
    scan("--summary", "<b>leaf 1_mqc.json")
    plain, named = (json.loads(Path(x).read_text()) for x in ("plain.json", "<b>leaf 1_mqc.json"))
    assert "data" not in plain
    assert plain.items() <= named.items()
    assert (named["id"], named["plot_type"]) == ("sixmascan", "table")
    row = named["data"]["&lt;b&gt;leaf 1"]
    assert list(row) == list(named["headers"])
    assert row["skipped"] == sum(plain["skipped"].values())
    assert row["percent_called"] == pytest.approx(100 * plain["calls"] / plain["scored"])


def test_every_output_works_without_a_home_or_a_temporary_folder(small_model, tmp_path):
    program = """if True:
        import sys, tempfile
        from sixmascan.cli import main
        from sixmascan.scanning.sinks import track
        tempfile.tempdir, track.HELD_IN_MEMORY = "/nonexistent", 100
        sys.exit(main(sys.argv[1:]))
    """
    command = [sys.executable, "-W", "error", "-c", program, "scan", TEST_DATA / "genome.fa"]
    command += ["--model", small_model, "--bed", TEST_DATA / "regions.bed", "--bin-size", "10"]
    command += [word for pair in FILES.items() for word in pair]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env={"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (0, 1), done.stderr
    assert sorted(os.listdir(tmp_path)) == sorted(FILES.values())
