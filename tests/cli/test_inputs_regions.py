import gzip
import os
import re
from pathlib import Path

import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import fasta, random_dna, sixmascan
from sixmascan.formats.readers import faidx
from sixmascan.formats.writers import bgzf

RECORDS = {"chr1": random_dna(400), "chr2": random_dna(200, seed=1)}
GENOME = fasta(RECORDS)
REGIONS = [("chr1", 30, 90), ("chr2", 100, 150)]
BED = "chr1\t30\t90\nchr2\t100\t150\n"

# tests/formats/test_regions.py has many more ways to save a BED file.
SAME = {
    "BED3": BED,
    "BED12 on the minus strand": BED.replace("\n", "\tx\t0\t-\t0\t0\t0\t1\t5,\t0,\n"),
    "gzip": gzip.compress(BED.encode()),
    "from a browser": "browser position chr1:1-9\ntrack name=x\n# note\n\n" + BED,
    "from a spreadsheet": '\ufeff"Chr";"Start";"End"\r\n"chr1";30;90\r\n"chr2";100;150\r\n;;\r\n',
    "commas": BED.replace("\t", ","),
    "spaces": BED.replace("\t", " "),
    "unsorted, overlapping, repeated": "chr2 100 150\nchr1 50 90\nchr1 30 60\nchr1 40 41\n" * 2,
}


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_gives_each_site_once_in_genome_order(scanner, form):
    assert scanner.rows(GENOME, bed=SAME[form]) == scanner.expected(RECORDS, REGIONS)


def test_regions_may_come_from_a_pipe(scanner):
    Path("genome.fa").write_text(GENOME)
    options = "--bed", "-", "--all", "--model", scanner.model
    run = sixmascan("scan", "genome.fa", *options, input=BED.encode())
    assert (run.returncode, run.stdout) == (0, scanner.expected(RECORDS, REGIONS))


@pytest.mark.parametrize("end", [201, 2**31, 10**14])
def test_a_region_past_the_end_is_clipped_and_counted(scanner, end):
    rows = scanner.rows(GENOME, bed=f"chr1\t0\t400\nchr2\t150\t{end}\n")
    assert rows == scanner.expected(RECORDS, [("chr1", 0, 400), ("chr2", 150, 200)])
    assert scanner.summary["clipped_regions"] == 1


def test_regions_with_no_site_give_no_rows(scanner):
    assert scanner.rows(GENOME, bed="chr1\t0\t20\nchr1\t50\t50\n") == b""


@pytest.mark.parametrize(
    ("bed", "message"),
    [
        (BED + "chr2\t200\t210\n", "line 3: .*starts past the end.*assembly"),
        (BED + "chr2\t90\t80\n", "line 3: .*after the end"),
        (BED + "chr2\t-5\t80\n", "line 3: .*negative"),
        (BED + "chr2\tfive\t80\n", "line 3: .*not a whole number"),
        (BED + "chr2\t5\t1.2E+07\n", "line 3: .*digits may have been lost"),
        (BED + "Total\t130\t240\n", "line 3: no sequence is named 'Total'"),
        (BED.replace("chr", ""), "line 1: .*'1', '2'.*'chr1', 'chr2'"),
        (BED.replace("chr2", "2"), "line 2: .*'2'.*'chr1', 'chr2'.*--ignore-missing"),
        ("", "no regions"),
        ("chrom\tstart\tend\n", "no regions"),
        (
            "##gff-version 3\nchr1\t.\tgene\t31\t90\t.\t+\t.\tID=a\n",
            "line 2: .*GFF3 or GTF.*--annotation",
        ),
        (GENOME, "line 1: .*FASTA"),
    ],
)
def test_a_fault_is_named_and_leaves_no_output(scanner, bed, message):
    assert re.search(rf"regions\.dat\b.*{message}", scanner.error(GENOME, bed=bed))


def test_missing_sequences_may_be_skipped_but_not_all(scanner):
    rows = scanner.rows(GENOME, "--ignore-missing", bed=BED + "2\t1\t99\nchrM\t1\t9\n")
    assert rows == scanner.expected(RECORDS, REGIONS)
    assert scanner.summary["missing_regions"] == 2
    assert "'2'" in scanner.error(GENOME, "--ignore-missing", bed="2\t1\t99\n")


@pytest.mark.parametrize(
    "name", ["HLA:01:02", "chr1:30-90", "gi|1|x", "a'b", 'a"b', "<script>", "=A1", "Rügen", "a,b"]
)
def test_an_odd_name_is_kept_and_found(scanner, name):
    records = {"chr1": RECORDS["chr1"], name: RECORDS["chr2"]}
    genome, part = fasta(records), scanner.expected(records, [(name, 49, 120)])
    assert scanner.rows(genome, "--region", name) == scanner.expected({name: records[name]})
    assert scanner.rows(genome, "--region", f"{name}:50-120") == part
    assert scanner.rows(genome, bed=f"{name}\t49\t120\n") == part


@given(
    st.lists(
        st.tuples(st.sampled_from(list(RECORDS)), st.integers(0, 199), st.integers(0, 250)).map(
            lambda row: (row[0], row[1], row[1] + row[2])
        ),
        min_size=1,
        max_size=6,
    )
)
def test_any_regions_give_the_matching_rows_of_a_full_scan(scanner, regions):
    bed = "".join(f"{name}\t{start}\t{end}\n" for name, start, end in regions)
    assert scanner.rows(GENOME, bed=bed) == scanner.expected(RECORDS, regions)


LARGE = {**RECORDS, "chr3": random_dna(400_000, seed=2, letters="CG")}


@pytest.fixture
def index(scanner, monkeypatch):
    """Index a genome, then put another in its place, with a date that does not give it away."""
    monkeypatch.setattr(faidx, "MIN_FILE_BYTES", 0)
    monkeypatch.setattr(faidx, "BYTES_PER_RECORD", 1)

    def make(indexed, replacement):
        Path("genome.dat").write_bytes(indexed)
        pysam.faidx("genome.dat")
        Path("genome.dat").write_bytes(replacement)
        os.utime("genome.dat", (0, 0))

    return make


@pytest.mark.parametrize("store", [bytes, lambda text: bgzf.compress(text) + bgzf.EOF])
def test_an_index_gives_the_same_result_without_reading_the_rest(
    scanner, index, monkeypatch, store
):
    data, bed = store(fasta(LARGE).encode()), BED + "chr2\t190\t999\n"
    rows, summary = scanner.rows(data, "--region", "chr1:1-35", bed=bed), scanner.summary
    index(data, data)
    monkeypatch.setattr("sixmascan.formats.readers.genome.open_binary", None)
    assert scanner.rows(None, "--region", "chr1:1-35", bed=bed) == rows
    assert scanner.summary == summary


@pytest.mark.parametrize(
    "text",
    [
        fasta(LARGE, 70),
        fasta(dict(reversed(LARGE.items()))),
        fasta({**LARGE, "chr1": "ACGT" + RECORDS["chr1"]}),
        fasta(LARGE).replace("chr1", "chrX").replace("chr2", "chr1").replace("chrX", "chr2"),
        re.sub(r"(?s)^(.{127})\n(.)", r"\1\2\n", fasta(LARGE)),
    ],
    ids=["rewrapped", "reordered", "longer", "names swapped", "one line uneven"],
)
def test_a_stale_index_changes_nothing(scanner, index, text):
    rows = scanner.rows(text, bed=BED + "chr1\t110\t130\n")
    index(fasta(LARGE).encode(), text.encode())
    stale = Path("genome.dat.fai").read_bytes()
    assert scanner.rows(None, bed=BED + "chr1\t110\t130\n") == rows
    assert Path("genome.dat.fai").read_bytes() == stale
