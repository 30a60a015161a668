"""The model file: a first line with the format version, a line of JSON, the arrays, a checksum.

The JSON mirrors the classes of this package, and points into the arrays. Nothing in it is run.
"""

import json
import math
import re
import zlib
from dataclasses import fields
from typing import Any

import numpy as np

from sixmascan.errors import ModelError
from sixmascan.model import stack
from sixmascan.model.base import Model
from sixmascan.model.cascade import Cascade, ScoreScale, Stage
from sixmascan.model.checks import require
from sixmascan.model.forest import Forest
from sixmascan.model.rates import Background, HeldOut
from sixmascan.model.sketch import Sketch
from sixmascan.options import option

FORMAT_VERSION = 2
MAX_BYTES = 64 << 20

_FIRST_LINE = re.compile(rb"sixmascan model (\d{1,9})\n")
_CHECKSUM_BYTES = 4
_ALIGNMENT = 8
_DTYPES = {"int16": "<i2", "int32": "<i4", "float32": "<f4", "float64": "<f8", "uint8": "u1"}
_PARTS = {
    part.__name__: part
    for part in (
        *(Cascade, Stage, ScoreScale, Forest, Background, HeldOut, Sketch),
        *(stack.Stack, stack.Learner, stack.Network),
        *(stack.Linear, stack.Rbf, stack.Boosted, stack.Vote),
    )
}


def to_bytes(model: Model) -> bytes:
    arrays = bytearray()

    def describe(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            arrays.extend(bytes(-len(arrays) % _ALIGNMENT))
            offset = len(arrays)
            arrays.extend(part.astype(_DTYPES[part.dtype.name]).tobytes())
            return {"type": part.dtype.name, "shape": part.shape, "offset": offset}
        if isinstance(part, tuple):
            return [describe(item) for item in part]
        if isinstance(part, dict):
            return {"type": "json", "value": part}
        if type(part) in _PARTS.values():
            described = {item.name: describe(getattr(part, item.name)) for item in fields(part)}
            return {"type": type(part).__name__, **described}
        return part

    description = describe(model)
    del description["name"]
    head = f"sixmascan model {FORMAT_VERSION}\n{json.dumps(description, allow_nan=False)}"
    body = f"{head}{' ' * (-(len(head) + 1) % _ALIGNMENT)}\n".encode() + arrays
    require(len(body) + _CHECKSUM_BYTES <= MAX_BYTES, f"a model may take {MAX_BYTES >> 20} MiB")
    return body + _checksum(body)


def from_bytes(data: bytes, name: str) -> Model:
    require(not data.startswith(b"\x80"), "this looks like a pickle, which sixmascan never reads")
    first_line = _FIRST_LINE.match(data)
    if first_line is None:
        raise ModelError(f"this is not a model file; {option('sixmascan.train')} writes them")
    version = int(first_line[1])
    require(
        1 <= version <= FORMAT_VERSION,
        f"the file has format version {version}, and this sixmascan reads versions 1 to "
        f"{FORMAT_VERSION}; upgrade sixmascan",
    )
    require(len(data) <= MAX_BYTES, f"the file is larger than the limit of {MAX_BYTES >> 20} MiB")
    body = memoryview(data)[:-_CHECKSUM_BYTES]
    require(
        _checksum(body) == data[-_CHECKSUM_BYTES:],
        "the file is damaged or cut short (its checksum is wrong); copy or train it again",
    )
    try:
        arrays_start = data.index(b"\n", first_line.end()) + 1
        description = json.loads(data[first_line.end() : arrays_start])
        if version == 1:
            description = _from_version_1(description)
        model = _build({**description, "name": name}, body[arrays_start:], [len(body)])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise ModelError(f"the file does not describe a model ({error!r})") from error
    require(isinstance(model, Model), "the file does not describe a model")
    return model


def _from_version_1(description: dict[str, Any]) -> dict[str, Any]:
    """Version 1 held only stacks, and gave a rate of 0 to scores above all of the background's."""
    background = description["background"] and {**description["background"], "least_rate": 0.0}
    added = {"held_out": None, "training_sites": None}
    return {**description, **added, "type": "Stack", "background": background}


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES, "little")


def _build(described: Any, arrays: memoryview, unspent: list[int]) -> Any:
    if isinstance(described, list):
        return tuple(_build(item, arrays, unspent) for item in described)
    if not isinstance(described, dict):
        return described
    kind = described.pop("type")
    if kind == "json":
        return described["value"]
    if kind in _DTYPES:
        shape = [int(size) for size in described["shape"]]
        array = np.frombuffer(arrays, _DTYPES[kind], math.prod(shape), described["offset"])
        # Overlapping arrays would let a small file describe a model far past the size limit.
        unspent[0] -= array.nbytes
        require(unspent[0] >= 0, "the file's arrays overlap")
        return np.require(array.reshape(shape), requirements="A")
    part = _PARTS[kind]
    require(
        described.keys() == {item.name for item in fields(part)},
        f"the file's {kind} has missing or unknown fields",
    )
    return part(**{key: _build(value, arrays, unspent) for key, value in described.items()})
