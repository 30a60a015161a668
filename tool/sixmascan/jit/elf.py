"""Loading LLVM's x86-64 object files without LLVM. A kernel refers to nothing but its constants."""

import ctypes
import mmap
import struct
from typing import NamedTuple

# The fields that matter here, from the System V ABI's ELF64 records.
_HEADER, _SECTION, _SYMBOL, _RELOCATION = "<40xQ12xH", "<4xI16xQQII16x", "<IBxHQ8x", "<QIIq"
_PROGBITS, _SYMTAB, _RELA = 1, 2, 4
_GLOBAL_FUNCTION = 0x12
_R_X86_64_64 = 1  # "put the symbol's whole address here"

_kept: list[mmap.mmap] = []


class _Section(NamedTuple):
    kind: int
    offset: int
    size: int
    link: int  # for symbols, the section that holds their names
    info: int  # for relocations, the section that they change


def load(file: bytes) -> dict[str, int]:
    """Each function's address. A file that asks for more than this can do is a ValueError."""
    # It runs as it stands, since LLVM aligns each section within the file.
    access = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
    memory = mmap.mmap(-1, len(file), mmap.MAP_PRIVATE, access)
    memory.write(file)
    _kept.append(memory)
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))

    def records(form: str, offset: int, size: int) -> list[tuple[int, ...]]:
        return list(struct.iter_unpack(form, file[offset : offset + size]))

    def address(section: int, within: int) -> int:
        if section >= len(sections) or sections[section].kind != _PROGBITS:
            raise ValueError("a symbol lies outside the file")
        return base + sections[section].offset + within

    offset, count = struct.unpack_from(_HEADER, file)
    sections = [_Section(*x) for x in records(_SECTION, offset, count * struct.calcsize(_SECTION))]
    table = next(x for x in sections if x.kind == _SYMTAB)
    symbols, names = records(_SYMBOL, table.offset, table.size), sections[table.link].offset
    for changes in (x for x in sections if x.kind == _RELA):
        for at, kind, symbol, addend in records(_RELOCATION, changes.offset, changes.size):
            if kind != _R_X86_64_64:
                raise ValueError(f"a relocation is of kind {kind}")
            target = address(*symbols[symbol][2:]) + addend
            struct.pack_into("<Q", memory, sections[changes.info].offset + at, target)
    return {
        ctypes.string_at(base + names + name).decode(): address(section, within)
        for name, kind, section, within in symbols
        if kind == _GLOBAL_FUNCTION
    }
