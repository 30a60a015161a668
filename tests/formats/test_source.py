import bz2
import gzip
import io
import lzma
import os
import random
import sys
import threading

import pytest
from xopen import zstd

from sixmascan.errors import InputError
from sixmascan.formats.readers.source import Rejoined, open_binary
from sixmascan.formats.writers import bgzf

TEXT = b">chr1\n" + bytes(random.Random(1).choices(b"ACGT", k=150_000)) + b"\n"
COMPRESSORS = {
    "gzip": gzip.compress,
    "bgzf": lambda data: bgzf.compress(data) + bgzf.EOF,
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
}
each_compressor = pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)


def read(path, block=1 << 16):
    with open_binary(path) as source:
        return b"".join(iter(lambda: source.read(block), b""))


@pytest.fixture
def saved(tmp_path):
    def save(data, name="genome.dat"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@each_compressor
@pytest.mark.parametrize("name", ["genome.dat", "genome.fa.gz", "genome.xz"])
def test_content_decides_the_compression(saved, compress, name):
    assert read(saved(compress(TEXT), name)) == TEXT


@pytest.mark.parametrize("data", [b"", b">", TEXT], ids=len)
def test_a_plain_file_named_gz_is_plain(saved, data):
    assert read(saved(data, "genome.fa.gz")) == data


@each_compressor
def test_joined_members_are_all_read(saved, compress):
    assert read(saved(compress(TEXT[:999]) + compress(b"") + compress(TEXT[999:]))) == TEXT


def test_gzip_may_follow_bgzf(saved):
    assert read(saved(COMPRESSORS["bgzf"](TEXT) + gzip.compress(b"ACGT"))) == TEXT + b"ACGT"


def test_zstd_may_start_with_a_skippable_frame(saved):
    assert read(saved(b"\x50\x2a\x4d\x18\x04\0\0\0size" + zstd.compress(TEXT))) == TEXT


@each_compressor
def test_a_file_cut_anywhere_is_an_error(saved, compress):
    data = compress(TEXT)
    for size in [6, 12, len(data) - 1, *random.Random(2).sample(range(6, len(data)), 10)]:
        with pytest.raises(InputError, match=r"genome\.dat: .*truncated or corrupt"):
            read(saved(data[:size]))


@pytest.mark.parametrize("blocks", [1, 2])
@pytest.mark.parametrize("block", [-1, 1000, bgzf.BLOCK_SIZE])
def test_bgzf_cut_between_blocks_is_an_error(saved, blocks, block):
    with pytest.raises(InputError, match="end-of-file block is missing"):
        read(saved(bgzf.compress(TEXT[: blocks * bgzf.BLOCK_SIZE])), block)


@each_compressor
def test_a_changed_byte_in_a_later_member_never_shortens_the_text(saved, compress):
    first, second = compress(TEXT[:500]), compress(TEXT[500:900])
    for at in range(len(second)):
        damaged = second[:at] + bytes([second[at] ^ 0x55]) + second[at + 1 :]
        try:
            text = read(saved(first + damaged))
        except InputError:
            continue
        assert text == TEXT[:900]


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_a_pipe_that_trickles_is_read_whole_and_has_no_size(tmp_path, compress):
    def feed():
        data = compress(TEXT)
        with open(tmp_path / "pipe", "wb", buffering=0) as pipe:
            for piece in (data[:1], data[1:3], data[3:]):
                pipe.write(piece)

    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=feed, daemon=True).start()
    with open_binary(tmp_path / "pipe") as source:
        assert (source.size, source.read(len(TEXT) + 1)) == (None, TEXT)


def test_a_dash_reads_standard_input_and_leaves_it_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT))))
    assert read("-") == TEXT
    assert not sys.stdin.closed


def test_progress_counts_stored_bytes_and_starts_no_thread(saved):
    data = gzip.compress(TEXT * 30, 1)
    threads = threading.active_count()
    with open_binary(saved(data)) as source:
        source.read(1000)
        assert 0 < source.consumed < source.size == len(data)
        assert threading.active_count() == threads
        source.read()
        assert source.consumed == len(data)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent.fa", "no such file"), (".", "folder"), ("https://example.org/x.fa", "no URLs")],
)
def test_what_cannot_be_opened_is_named(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(name)


def test_a_pipe_is_read_once_a_call_so_that_a_signal_need_not_wait_for_more():
    class Stalling(io.RawIOBase):
        reads = 0

        def readable(self):
            return True

        def readinto(self, buffer):
            self.reads += 1
            assert self.reads == 1, "this read would block"
            buffer[:4] = b"ACGT"
            return 4

    buffer = bytearray(1 << 20)
    assert Rejoined(b"", io.BufferedReader(Stalling())).readinto(buffer) == 4
    assert buffer[:4] == b"ACGT"
