import bz2
import gzip
import io
import lzma
import os
import pickle
import re
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import zstd

from genome_formats import flat_file, two_bit
from helpers import fasta, random_dna, sixmascan
from sixmascan.formats.readers import genome
from sixmascan.formats.writers import bgzf

BASES = random_dna(300)
RECORDS = {"chr1": BASES[:150] + "NNN" + BASES[150:], "chr2": random_dna(100, seed=1)}
TEXT = fasta(RECORDS).encode()
BOM = b"\xef\xbb\xbf"
DESCRIBED = fasta(RECORDS).replace("chr1", "chr1 Fraise des bois, cultivar Rügen > 2")


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, TEXT)
    return data.getvalue()


def tarred():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("chr1.fa"))
    return data.getvalue()


SAME = {
    "clean": TEXT,
    "gzip": gzip.compress(TEXT),
    "BGZF": bgzf.compress(TEXT) + bgzf.EOF,
    "gzip members": gzip.compress(TEXT[:99]) + gzip.compress(TEXT[99:]),
    "bzip2": bz2.compress(TEXT),
    "xz": lzma.compress(TEXT, preset=0),
    "zstd": zstd.compress(TEXT),
    "GenBank": flat_file(RECORDS, "genbank"),
    "EMBL": flat_file(RECORDS, "embl"),
    "gzipped EMBL": gzip.compress(flat_file(RECORDS, "embl")),
    "2bit": two_bit(RECORDS),
    "masked 2bit": two_bit({name: x[:30].lower() + x[30:] for name, x in RECORDS.items()}),
    "CRLF": TEXT.replace(b"\n", b"\r\n"),
    "CR": TEXT.replace(b"\n", b"\r"),
    "BOM": BOM + TEXT,
    "joined files with BOMs": TEXT.replace(b">", BOM + b">"),
    "uneven lines": TEXT.replace(b"GA", b"G\nA"),
    "one line": fasta(RECORDS, 1000),
    "blank lines": b"\n" + TEXT.replace(b"\n", b"\n\n"),
    "spaces around lines": TEXT.replace(b"\n", b" \t\n "),
    "bases in groups": re.sub(rb"[ACGTN]{10}", rb"\g<0> ", TEXT),
    "no final newline": TEXT.rstrip(),
    "DOS end-of-file mark": TEXT + b"\x1a",
    "lower case": TEXT.lower(),
    "UTF-8 description": DESCRIBED.encode(),
    "Latin-1 description": DESCRIBED.encode("latin-1"),
    "long description": TEXT.replace(b"chr1", b"chr1\t" + b"ACGT " * 100_000),
    "space before the name": TEXT.replace(b">", b"> "),
}

REFUSED = {
    "empty": (b"", "the file is empty"),
    "blank": (BOM + b"\r\n\n", "the file is empty"),
    "empty gzip": (gzip.compress(b""), "the file is empty"),
    "headers only": (">a\n>b\n", "sequences are empty"),
    "short": (fasta({"a": BASES[:40]}), "too short"),
    "only N": (fasta({"a": "N" * 100}), "only N"),
    "repeated name": (
        f">Contig 1\n{BASES}\n>Contig 2\n",
        "line 3: .*'Contig' is repeated.*first word",
    ),
    "no name": (f">\n{BASES}\n", "line 1: .*no name"),
    "long name": (f">{'n' * 1001}\n{BASES}\n", "line 1: .*limit of 1,000"),
    "digit": (f">a\r\n{BASES}\r\n61 ACGT\r\n", "line 3: '6' is not a base"),
    "star": (f">a\n{BASES}*\n", r"line 2: '\*' is not a base"),
    "a word": (f">a\n{BASES}\nERROR: quota\n", "line 3: 'E' is not a base"),
    "joined": (TEXT.rstrip() + TEXT, "line 10: a > stands inside"),
    "zeros from a failed copy": (TEXT + bytes(99), "line 11: "),
    "protein": (">p\nMKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ\n", "protein"),
    "RNA": (TEXT.replace(b"T", b"U"), "RNA"),
    "FASTQ": (f"@read\n{BASES}\n+\n{'I' * 300}\n", "FASTQ"),
    "web page": (f"<!DOCTYPE html>\n<pre>\n>chr1\n{BASES}\n", "web page"),
    "BED": ("chr1\t100\t200\n", "BED file.*--bed"),
    "GFF": ("chr1\tTAIR\tgene\t1\t9\t.\t+\t.\tID=a\n", "GFF"),
    "index": ("chr1\t303\t6\t60\t61\n", r"\.fai"),
    "no header": (BASES + "\n", "no header"),
    "title": (b"Strawberry, 2024\n\n" + TEXT, "text above its first header"),
    "quotes": (f'">chr1, Rügen"\n{BASES}\n', "quotes"),
    "UTF-16": (TEXT.decode().encode("utf-16"), "UTF-16"),
    "zip": (zipped("genome.fna"), "zip archive"),
    "tar": (tarred(), "tar archive"),
    "Word": (zipped("[Content_Types].xml"), "Word"),
    "RTF": (rb"{\rtf1\ansi >chr1", "RTF"),
    "BAM": (bgzf.compress(b"BAM\1\0\0\0\0") + bgzf.EOF, "BAM"),
    "gzip twice": (gzip.compress(gzip.compress(TEXT)), "compressed twice"),
    "truncated gzip": (gzip.compress(TEXT)[:-5], "truncated or corrupt"),
    "wrong checksum": (gzip.compress(TEXT)[:-8] + bytes(8), "truncated or corrupt"),
    "BGZF cut between blocks": (bgzf.compress(TEXT), "truncated or corrupt"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_gives_the_same_bytes(scanner, form):
    assert scanner.rows(SAME[form]) == scanner.expected(RECORDS)


@pytest.mark.parametrize("form", REFUSED)
def test_a_fault_is_named_and_leaves_no_output(scanner, form):
    data, cause = REFUSED[form]
    assert re.match(rf"sixmascan: error: genome\.dat\b.*{cause}", scanner.error(data))


@pytest.mark.parametrize(("path", "form"), [("-", "gzip"), ("/dev/stdin", "GenBank")])
def test_a_pipe_gives_the_same_bytes(scanner, path, form):
    run = sixmascan("scan", path, "--all", "--model", scanner.model, input=SAME[form])
    assert (run.returncode, run.stdout) == (0, scanner.expected(RECORDS))


def test_2bit_in_a_pipe_is_refused(small_model):
    run = sixmascan("scan", "-", "--model", small_model, input=SAME["2bit"])
    assert (run.returncode, run.stdout) == (1, b"")
    assert b"standard input: 2bit cannot be piped" in run.stderr


@pytest.mark.parametrize("letter", "NRYSWKMBDHVXn-")
def test_an_unknown_base_keeps_its_position_and_its_neighbours_are_counted(scanner, letter):
    records = {"a": BASES[:100] + letter + BASES[101:]}
    assert scanner.rows(fasta(records)) == scanner.expected(records)

    def adenines(text):
        return text.count("A") + text.count("T")

    assert scanner.summary["adenines"] == adenines(records["a"])
    assert scanner.summary["skipped"] == {
        "near_end": adenines(BASES[:20] + BASES[-20:]),
        "near_unknown": adenines(records["a"][80:121]),
    }


def test_empty_and_short_records_give_no_rows_and_are_counted(scanner):
    records = {"empty": "", "short": "A" * 40, "one": "A" * 41, "last": ""}
    assert scanner.rows(fasta(records)).count(b"\n") == 1
    assert (scanner.summary["sequences"], scanner.summary["short_sequences"]) == (4, 3)


def test_many_small_contigs_keep_their_names_and_order(scanner):
    records = {f"c{i}": BASES[i % 200 :][: 38 + i % 7] for i in range(20_000)}
    assert scanner.rows(fasta(records)) == scanner.expected(records)


def test_coordinates_are_right_past_2_to_the_31(scanner):
    # Members of a zstd file join up, so a few kilobytes hold a line of 2.2 billion letters.
    gap, gaps = 1 << 24, 129
    data = zstd.compress(b">long\n") + zstd.compress(b"N" * gap) * gaps
    rows = scanner.rows(data + zstd.compress(BASES.encode()))
    assert rows == re.sub(
        rb"(?<=\t)\d+(?=\t\d)",
        lambda number: b"%d" % (int(number[0]) + gap * gaps),
        scanner.expected({"long": BASES}),
    )


def test_nothing_is_written_beside_a_genome(scanner):
    Path("store").mkdir()
    Path("store/genome.fa").write_bytes(TEXT)
    os.symlink("store/genome.fa", "genome.dat")
    Path("store").chmod(0o555)
    assert scanner.rows(None, "--region", "chr2") == scanner.expected({"chr2": RECORDS["chr2"]})
    assert os.listdir("store") == ["genome.fa"]
    assert sorted(os.listdir()) == ["genome.dat", "sites.bed", "store", "summary.json"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:999] + b"?" + data[1000:], "damaged"),
        (lambda data: pickle.dumps(data), "pickle"),
        (lambda data: re.sub(rb"model \d", b"model 9", data, count=1), "upgrade"),
    ],
)
def test_a_bad_model_is_refused_before_the_genome_is_opened(
    scanner, tmp_path_factory, damage, cause
):
    path = tmp_path_factory.mktemp("bad") / "my.model"
    path.write_bytes(damage(scanner.model.read_bytes()))
    scanner.model = path
    assert re.search(rf"my\.model: .*{cause}", scanner.error(None))


def plainly_read(data):
    """The records of FASTA text, a line at a time; None if it is not FASTA with unique names."""
    records = {}
    for line in re.split(rb"[\r\n]", data):
        line = line.decode(errors="surrogateescape").strip(" \t")
        if header := re.fullmatch(r">[ \t]*([^\0- ]+)(?:[ \t][^\0]*)?", line):
            if (name := header[1]) in records:
                return None
            records[name] = ""
        elif records and re.fullmatch(r"[-ACGTNRYSWKMBDHVX \t]*", line, re.I | re.ASCII):
            records[name] += "".join(line.split())
        elif line:
            return None
    return records


@settings(max_examples=250)
@given(
    edits=st.lists(
        st.tuples(
            st.integers(0, len(TEXT)) | st.sampled_from([0, 1, 5, TEXT.index(b">chr2"), 318]),
            st.integers(0, 3),
            st.sampled_from(
                [b"", b"\n>chr1\n", b"\n>x y\n", *(bytes([x]) for x in b">\n\r \taNr-U1*\0\xfc")]
            ),
        ),
        max_size=3,
    ),
    block=st.sampled_from([7, 64, 1000]),
)
def test_a_changed_file_is_read_as_it_stands_or_refused(scanner, monkeypatch, edits, block):
    monkeypatch.setattr(genome, "BLOCK_BYTES", block)
    monkeypatch.setattr(genome, "_HEAD_BYTES", block)
    data = TEXT
    for at, removed, added in edits:
        data = data[:at] + added + data[at + removed :]
    records = plainly_read(data)
    if records is None:
        assert "genome.dat" in scanner.error(data)
    else:
        assert scanner.rows(data) == scanner.expected(records)
