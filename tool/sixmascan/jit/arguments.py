"""A kernel's arguments. It declares them once, as keyword parameters of the types below.

def count_zeros(k: Kernel, *, text: Bytes, size: Integer) -> Value: ...

The same declaration tells `Arguments` how to check and pack what Python gives, and tells
`received` how the kernel reads it back.
"""

import ctypes
import operator
import struct
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, get_origin, get_type_hints

import numpy as np

from sixmascan.jit.values import F32, F64, I8, I16, I32, I64, Pointer, Pointers, Type, Value

Integer = Annotated[Value, I64]
Float = Annotated[Value, F32]
Double = Annotated[Value, F64]
# Contiguous numpy arrays of any shape. Integers may be signed or not.
Bytes = Annotated[Pointer, I8]
Int16s = Annotated[Pointer, I16]
Int32s = Annotated[Pointer, I32]
Int64s = Annotated[Pointer, I64]
Floats = Annotated[Pointer, F32]
Doubles = Annotated[Pointer, F64]
# Lists of such arrays.
ListOfBytes = Annotated[Pointers, I8]
ListOfInt32s = Annotated[Pointers, I32]
ListOfInt64s = Annotated[Pointers, I64]

Writer = Callable[..., Value | None]  # a function that writes a kernel

_BUFFER: Any = ctypes.c_char * 0
_ELEMENT_OF_DTYPE = {
    np.dtype(f"{kind}{element.bits // 8}"): element
    for element in (I8, I16, I32, I64, F32, F64)
    for kind in ("iu" if element.kind == "i" else "f")
}


class Parameter(NamedTuple):
    form: type  # Value, Pointer or Pointers
    element: Type


@cache
def declared(write: Writer) -> dict[str, Parameter]:
    hints = get_type_hints(write, include_extras=True)
    return {
        name: Parameter(hint.__origin__, *hint.__metadata__)
        for name, hint in hints.items()
        if get_origin(hint) is Annotated
    }


class Arguments:
    """The values for a kernel, in eight bytes each. It keeps the arrays alive."""

    def __init__(self, write: Writer, values: dict[str, Any]) -> None:
        parameters = declared(write)
        if values.keys() != parameters.keys():
            raise TypeError(f"{write.__name__} takes {list(parameters)}, not {list(values)}")
        self._alive: list[object] = [values]
        words = []
        try:
            for name, (form, element) in parameters.items():
                value = values[name]
                if form is Pointer:
                    words.append(_address(value, element))
                elif form is Pointers:
                    words.append(self._stored([_address(array, element) for array in value]))
                elif element.kind == "i":
                    words.append(operator.index(value))
                else:
                    words.append(int.from_bytes(struct.pack("<d", float(value)), "little"))
        except TypeError as error:
            raise TypeError(f"{name} of {write.__name__}: {error}") from None
        self.address = self._stored(words)

    def _stored(self, words: list[int]) -> int:
        stored = (ctypes.c_uint64 * len(words))(*words)
        self._alive.append(stored)
        return ctypes.addressof(stored)


def _address(array: object, element: Type) -> int:
    if not (isinstance(array, np.ndarray) and (flags := array.flags).c_contiguous):
        raise TypeError("it is not a contiguous array")
    if _ELEMENT_OF_DTYPE.get(array.dtype) != element:
        raise TypeError(f"it holds {array.dtype}, not {element}")
    # The first way is five times as quick, but ctypes offers it only for what can be written.
    if flags.writeable:
        return ctypes.addressof(_BUFFER.from_buffer(array))
    return array.ctypes.data


def received(write: Writer, words: Pointer) -> dict[str, Value | Pointer | Pointers]:
    """The arguments as the kernel sees them, given a pointer to the packed words."""
    arguments: dict[str, Value | Pointer | Pointers] = {}
    for i, (name, (form, element)) in enumerate(declared(write).items()):
        if form is Value:
            arguments[name] = words.of(I64 if element.kind == "i" else F64)[i].to(element)
        else:
            array = Pointers(words, element)[i]
            arguments[name] = array if form is Pointer else Pointers(array, element)
    return arguments
