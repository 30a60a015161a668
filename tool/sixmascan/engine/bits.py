"""Operations on bits that several kernels share."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.jit.arguments import Bytes, Int32s, Integer
from sixmascan.jit.compiler import run
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I8, I32, I64, Pointer, Value
from sixmascan.terms import FLANK

# For each byte, the places of its ones, and then those of its zeros.
PLACES = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.uint8)
SPARE = 8  # `list_set_bits` may write so many numbers past the end of its list


def set_bits(bits: NDArray[np.uint8], room: NDArray[np.int32], first: int = 0) -> NDArray[np.int32]:
    """`first` plus the place of each 1. `room` must have space for them all, and SPARE more."""
    return room[: run(_set_bits, places=PLACES, bits=bits, size=len(bits), first=first, found=room)]


def _set_bits(
    k: Kernel, *, places: Bytes, bits: Bytes, size: Integer, first: Integer, found: Int32s
) -> Value:
    return list_set_bits(k, places, bits, size, first, found)


def list_set_bits(
    k: Kernel, places: Pointer, bits: Pointer, size: Value | int, first: Value, found: Pointer
) -> Value:
    """Write `first` plus the place of each 1 in `size` bytes to `found`, and give their number.

    `places` is the array PLACES. There is no branch here for the CPU to guess wrong.
    """
    count = k.variable(I64, 0)
    numbers = k.variable(I32.times(8), k.constant(I32.times(8), 0).like(first.to(I32)))
    with k.loop(0, size) as i:
        byte = bits.of(I8)[i].to(I64)
        listed = places.of(I8.times(8))[byte].to(I32) + numbers.now
        (found + count.now).of(listed.type).now = listed
        count.now += byte.count_ones()
        numbers.now += 8
    return count.now


def window_bits(bits: Pointer, centre: Value) -> Value:
    """The strong or keto bits of the window around a centre, from those of a run of bases."""
    start = centre.to(I64) - FLANK
    return (bits.of(I8) + (start >> 3)).of(I64).now >> (start & 7)


def lower_blocks(k: Kernel, size: int) -> Value:
    """A mask of `size` ones, then `size` zeros, and so on."""
    return k.constant(k.cpu.vector, 0xFFFFFFFF // ((1 << size) + 1))


def swap_bits(k: Kernel, low: Value, high: Value, size: int) -> list[Value]:
    """One exchange of a bit-matrix transposition: `low`'s upper blocks with `high`'s lower ones."""
    mask = lower_blocks(k, size)
    if k.cpu.selects_in_one:
        return [k.cpu.select(mask, low, high << size), k.cpu.select(mask, low >> size, high)]
    changes = (low >> size ^ high) & mask
    return [low ^ changes << size, high ^ changes]
