"""BGZF: gzip in independent blocks, so that threads can write it and tabix can index it."""

BLOCK_SIZE = 0xFF00  # as in htslib: even bytes that do not compress then fit a block
MAX_STORED_BLOCK = 0x10000

# A gzip header with one extra field, BC, whose value (the block's size less 1) follows.
_HEADER = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"
_PLAIN_HEADER_BYTES = 10
_LEVEL = 1
_GZIP_WINDOW = 31

EOF = _HEADER + b"\x1b\0\x03\0" + bytes(8)


def compress(data: bytes | bytearray | memoryview) -> bytes:
    """`data` as whole blocks of BLOCK_SIZE bytes, the last one shorter. A file ends with EOF."""
    from isal.isal_zlib import compress as gzip

    view = memoryview(data).cast("B")
    parts: list[bytes | memoryview] = []
    for start in range(0, len(view), BLOCK_SIZE):
        # Asking for gzip has the checksum made in the same call, outside the GIL.
        member = gzip(view[start : start + BLOCK_SIZE], _LEVEL, _GZIP_WINDOW)
        body = memoryview(member)[_PLAIN_HEADER_BYTES:]
        parts += _HEADER, (len(_HEADER) + 1 + len(body)).to_bytes(2, "little"), body
    return b"".join(parts)


def is_cut_short(tail: bytes) -> bool:
    """Whether a file's last bytes are a whole block of data, where EOF should be."""
    start = len(tail)
    while (start := tail.rfind(_HEADER[:4], 0, start)) >= 0:
        block = tail[start:]
        size = int.from_bytes(block[16:18], "little") + 1
        if block[10:16] == _HEADER[10:] and size == len(block):
            return any(block[-4:])  # the number of bytes that it holds
    return False
