import gzip
import os
import random

import pysam
import pytest

from helpers import fasta
from sixmascan.errors import InputError
from sixmascan.formats.readers import faidx
from sixmascan.formats.readers.faidx import open_indexed
from sixmascan.formats.writers import bgzf

BASES = "".join(random.Random(0).choices("ACGTacgtN", k=200_000))
GENOME = {"chr1": BASES[:150_000], "HLA:01:1-5": BASES[-601:], "tiny": "A", "chr3": BASES[5:1205]}
TEXT = fasta(GENOME).encode().replace(b">chr3", b">chr3 R\xfcgen")


def as_bgzf(text):
    return bgzf.compress(text) + bgzf.EOF


plain_and_bgzf = pytest.mark.parametrize("store", [bytes, as_bgzf])


@pytest.fixture
def indexed(tmp_path, monkeypatch):
    """Index one file, then put another in its place, with a date that does not give it away."""
    monkeypatch.setattr(faidx, "MIN_FILE_BYTES", 0)
    monkeypatch.setattr(faidx, "BYTES_PER_RECORD", 1000)

    def make(data, replacement=None):
        path = tmp_path / "genome.fa"
        path.write_bytes(data)
        pysam.faidx(str(path))
        path.write_bytes(replacement or data)
        os.utime(path, (0, 0))
        return path

    return make


@plain_and_bgzf
@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace(b"\n", b"\r\n"),
        TEXT.rstrip(),
        fasta(GENOME, 10**6).encode(),
        fasta(GENOME, 1).encode(),
    ],
    ids=["wrapped", "CRLF", "no final newline", "one line", "one column"],
)
def test_any_stretch_is_fetched_and_nothing_is_written(indexed, store, text):
    path, rng = indexed(store(text)), random.Random(1)
    before = sorted(path.parent.iterdir())
    with open_indexed(path) as genome:
        assert genome.names == list(GENOME)
        assert genome.lengths == [len(bases) for bases in GENOME.values()]
        for name, bases in list(GENOME.items()) * 10:
            start, end = sorted(rng.sample(range(len(bases) + 30), 2))
            assert genome.holds(name, start, end)
            assert genome.fetch(name, start, end) == bases[start:end].encode()
    assert sorted(path.parent.iterdir()) == before


STALE = {
    "renamed": TEXT.replace(b">chr1", b">chr2"),
    "longer name": TEXT.replace(b">chr3 ", b">chr3_"),
    "record added": TEXT + b">chr4\nACGT\n",
    "bases added": TEXT + b"ACGT\n",
    "cut short": TEXT[:-5],
    "rewrapped": fasta(GENOME, 70).encode(),
    "reordered": fasta(dict(reversed(GENOME.items()))).encode(),
    "same size, other lines": TEXT[:66] + TEXT[67:68] + b"\n" + TEXT[68:],
}


@plain_and_bgzf
@pytest.mark.parametrize("change", STALE)
def test_a_stale_index_is_not_used(indexed, store, change):
    with open_indexed(indexed(store(TEXT), store(STALE[change]))) as genome:
        assert genome is None


def test_a_change_within_a_record_shows_in_the_stretch(indexed):
    at = TEXT.index(b"\n", 50_000)
    changed = TEXT[:at] + b"A\n" + TEXT[at + 2 : 90_000] + b"*" + TEXT[90_001:]
    with open_indexed(indexed(TEXT, changed)) as genome:
        assert genome.holds("chr1", 0, 40_000)
        assert not genome.holds("chr1", 49_000, 50_000)
        assert not genome.holds("chr1", 88_000, 89_000)
        with pytest.raises(InputError, match="delete the index"):
            genome.fetch("chr1", 88_000, 89_000)


@pytest.mark.parametrize("index", ["fai", "gzi"])
def test_a_missing_or_older_index_is_not_used_or_rebuilt(indexed, index):
    path = indexed(as_bgzf(TEXT))
    os.utime(path, (100, 100))
    for spoil in (lambda name: os.utime(name, (0, 0)), os.remove):
        spoil(f"{path}.{index}")
        with open_indexed(path) as genome:
            assert genome is None
    assert not os.path.exists(f"{path}.{index}")


@pytest.mark.parametrize("replacement", [gzip.compress(TEXT), bgzf.compress(TEXT)], ids=len)
def test_plain_gzip_or_unfinished_bgzf_is_not_used(indexed, replacement):
    with open_indexed(indexed(as_bgzf(TEXT), replacement)) as genome:
        assert genome is None


@pytest.mark.parametrize("limit", ["MIN_FILE_BYTES", "BYTES_PER_RECORD"])
def test_an_index_that_costs_more_than_reading_is_not_used(indexed, monkeypatch, limit):
    path = indexed(TEXT)
    monkeypatch.setattr(faidx, limit, len(TEXT) + 1)
    with open_indexed(path) as genome:
        assert genome is None


@pytest.mark.parametrize(("store", "index"), [(bytes, "fai"), (as_bgzf, "fai"), (as_bgzf, "gzi")])
def test_a_damaged_index_never_gives_other_bases(indexed, store, index):
    path, rng = indexed(store(TEXT)), random.Random(2)
    index = path.with_suffix(f".fa.{index}")
    good = index.read_bytes()
    for at in list(range(len(good))) * 2:
        index.write_bytes(good[:at] + bytes([rng.choice(b"0123456789\0\t")]) + good[at + 1 :])
        with open_indexed(path) as genome:
            for name, bases in GENOME.items() if genome else ():
                start = len(bases) // 2
                if genome.holds(name, start, len(bases)):
                    assert genome.fetch(name, start, 10**6) == bases[start:].encode()
