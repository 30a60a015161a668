import gzip
import random

import numpy as np
import pysam
import pytest

from sixmascan.errors import UsageError
from sixmascan.formats.writers import bgzf, tabix
from sixmascan.formats.writers.output import Outputs


@pytest.mark.parametrize("size", [0, 1, bgzf.BLOCK_SIZE, bgzf.BLOCK_SIZE + 1, 200_000])
def test_blocks_hold_even_bytes_that_do_not_compress(tmp_path, size):
    data = random.Random(size).randbytes(size)
    (tmp_path / "x.gz").write_bytes(bgzf.compress(data) + bgzf.EOF)
    assert gzip.decompress((tmp_path / "x.gz").read_bytes()) == data
    with pysam.BGZFile(str(tmp_path / "x.gz")) as file:
        assert file.read() == data


def test_pieces_cut_at_block_borders_give_the_same_bytes():
    data = np.random.default_rng(0).integers(48, 58, 5 * bgzf.BLOCK_SIZE + 7, np.uint8)
    cut = 2 * bgzf.BLOCK_SIZE
    assert bgzf.compress(data[:cut]) + bgzf.compress(data[cut:]) == bgzf.compress(data.tobytes())


def write_indexed(path, rows, header="", longest=1000):
    with Outputs() as outputs:
        text = header + "".join(row + "\n" for row in rows)
        outputs.open(path).write(bgzf.compress(text.encode()) + bgzf.EOF)
        tabix.write_index(outputs, path, header=bool(header), longest=longest)


@pytest.mark.parametrize("header", ["", "chrom\tstart\tend\n"])
@pytest.mark.parametrize("name", ["chr1", "track"])
def test_the_index_finds_exactly_one_base(tmp_path, header, name):
    rows = [f"{name}\t{at}\t{at + 1}" for at in range(20, 30)]
    write_indexed(tmp_path / "x.gz", rows, header)
    with pysam.TabixFile(str(tmp_path / "x.gz")) as file:
        assert list(file.fetch(name, 24, 25)) == [rows[4]]
        assert list(file.fetch(name)) == rows


@pytest.mark.parametrize(("longest", "kind"), [(2**29, "tbi"), (2**29 + 1, "csi"), (2**33, "csi")])
def test_a_long_sequence_gets_csi_and_the_other_kind_goes(tmp_path, longest, kind):
    for old in ("x.gz.tbi", "x.gz.csi"):
        (tmp_path / old).write_text("from an earlier run")
    row = f"chr1\t{longest - 21}\t{longest - 20}"
    write_indexed(tmp_path / "x.gz", [row], longest=longest)
    assert {path.name for path in tmp_path.iterdir()} == {"x.gz", f"x.gz.{kind}"}
    with pysam.TabixFile(str(tmp_path / "x.gz"), index=str(tmp_path / f"x.gz.{kind}")) as file:
        assert list(file.fetch(region=f"chr1:{min(longest - 100, 2**30)}")) == [row]


@pytest.mark.parametrize("header", ["", "chrom\tstart\tend\n"])
def test_a_file_with_no_rows_has_an_index(tmp_path, header):
    write_indexed(tmp_path / "x.gz", [], header)
    with pysam.TabixFile(str(tmp_path / "x.gz")) as file:
        assert file.contigs == []


@pytest.mark.parametrize("path", [None, "-", "sites.bed", "/dev/null"])
def test_only_a_gz_file_can_be_indexed(path):
    with pytest.raises(UsageError, match=r"\.gz"):
        tabix.index_paths(path)
