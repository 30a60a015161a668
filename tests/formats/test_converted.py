import gzip
import random
import re
import tracemalloc

import pytest

from genome_formats import flat_file, two_bit
from sixmascan.errors import InputError
from sixmascan.formats.readers.converted import fasta_blocks
from sixmascan.formats.readers.source import open_binary

BASES = "".join(random.Random(0).choices("ACGT", k=600_001))
SMALL = {"AB000001.2": BASES[:70] + "NNN" + BASES[70:130], "contig_2": BASES[:5]}
WRITERS = {
    "GenBank": lambda genome: flat_file(genome, "genbank"),
    "EMBL": lambda genome: flat_file(genome, "embl"),
    "2bit": two_bit,
    "big-endian 2bit": lambda genome: two_bit(genome, ">"),
}
GENBANK = flat_file(SMALL, "genbank")


@pytest.fixture
def convert(tmp_path):
    def blocks(data):
        (tmp_path / "genome").write_bytes(data)
        with open_binary(tmp_path / "genome") as source:
            found = fasta_blocks(source.read(1000), source, source.path, 1 << 18)
            return found and list(found)

    return blocks


def records(blocks):
    parts = (part.split() for part in b"".join(blocks).decode().split(">")[1:])
    return {name: "".join(lines) for name, *lines in parts}


@pytest.mark.parametrize("kind", WRITERS)
def test_the_genome_comes_out_as_fasta_in_bounded_blocks(convert, kind):
    genome = {**SMALL, "long": BASES}
    blocks = convert(WRITERS[kind](genome))
    assert records(blocks) == genome
    assert max(map(len, blocks)) < len(BASES)


@pytest.mark.parametrize("data", [b"", b">LOCUS \nACGT\n", b"ACGT\n"])
def test_other_files_are_left_to_the_fasta_parser(convert, data):
    assert convert(data) is None


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(GENBANK),
        GENBANK.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf\n" + GENBANK.rstrip(),
        GENBANK.replace(b"DEFINITION  ", b"DEFINITION  R\xfcgen"),
        b"GBPLN1.SEQ          Genetic Sequence Data Bank\n\n   2 loci\n\n" + GENBANK,
        *(
            re.sub(rb"(ACCESSION|VERSION)( +)contig_2", rb"\1\2" + nothing, GENBANK)
            for nothing in (b"", b".", b"unknown")
        ),
    ],
    ids=["gzip", "CRLF", "BOM", "Latin-1", "release file", "no accession", "dot", "unknown"],
)
def test_a_saved_form_of_genbank_gives_the_same_genome(convert, data):
    assert records(convert(data)) == SMALL


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_cut_within_a_record_is_an_error(convert, kind):
    data = WRITERS[kind](SMALL)
    for size in range(12, len(data) - 1, 1 if "2bit" in kind else 7):
        if not data[:size].rstrip().endswith(b"//"):
            with pytest.raises(InputError):
                convert(data[:size])


@pytest.mark.parametrize("kind", WRITERS)
def test_a_changed_byte_raises_only_our_own_error(convert, kind):
    data, rng, refused = WRITERS[kind](SMALL), random.Random(1), 0
    for _ in range(150):
        at = rng.randrange(len(data))
        try:
            convert(data[:at] + rng.randbytes(1) + data[at + 1 :])
        except InputError as error:
            refused += "\n" not in str(error)
    assert refused


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            re.sub(rb" +61 .*\n", b"", GENBANK),
            "line 1: AB000001.2 should have 133 bases but has 73",
        ),
        (
            re.sub(rb"(?s)ORIGIN.*?//", b"CONTIG      join(A:1..9)\n//", GENBANK),
            "line 1: .*no bases",
        ),
        (GENBANK.replace(b" bp ", b" aa "), "protein"),
        (GENBANK.replace(b"nnn", b"n*n"), r"line 13: '\*' is not a DNA base"),
        (GENBANK + b">chr3\nACGT\n", "expected a record's LOCUS line"),
        (gzip.compress(two_bit(SMALL)), "2bit cannot be piped or compressed"),
        (two_bit(SMALL)[:4] + b"\1" + two_bit(SMALL)[5:], "64-bit.*twoBitToFa"),
        (two_bit({"a1": "AC", "a2": "GT"}).replace(b"a2", b"a1"), "repeats a name"),
    ],
    ids=["lost line", "no bases", "protein", "star", "joined", "2bit.gz", "long 2bit", "repeat"],
)
def test_a_fault_is_named(convert, data, message):
    with pytest.raises(InputError, match=message):
        convert(data)


@pytest.mark.parametrize("kind", ["genbank", "embl"])
def test_a_sequence_on_one_line_is_read_in_bounded_memory(tmp_path, kind):
    heading, *_ = re.split(rb"(?m)^(?= +1 | +aaaaaaa)|^//", flat_file({"a": "A" * 7}, kind))
    heading = re.sub(rb"(?i) 7 bp", lambda match: b" 0" + match[0][2:], heading)
    (tmp_path / "genome").write_bytes(heading + b"acgt" * 5_000_000 + b"\n//\n")
    with open_binary(tmp_path / "genome") as source:
        blocks = fasta_blocks(source.read(1000), source, source.path, 1 << 18)
        first = next(blocks)
        assert source.consumed < 3_000_000
        tracemalloc.start()
        count = first.count(b"G") + sum(block.count(b"G") for block in blocks)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (count, peak < 3_000_000) == (5_000_000, True)
