"""Plain data as bytes, for recorded cases and for everything that crosses to the sandbox.

One line of JSON gives the value with each array's type and shape. The arrays' entries follow it.
Decoding builds only numbers, text, containers, numeric arrays and the three inert records below,
so it is safe on bytes that student code wrote.
"""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

SUFFIX = ".wire"
MAX_DEPTH = 32
MAX_DIMENSIONS = 8
_DTYPES = {code: np.dtype(code) for code in ("|b1", "<i8", "<f4", "<f8")}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_ALIGNMENT = 8  # each array is padded to a multiple of this
ATOMS = frozenset((type(None), bool, int, float, str))
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class WireError(ValueError):
    """The bytes are not something that `encode` could have written."""


@dataclass(frozen=True)
class Made:
    """An argument that is built where the call is made: `name(*args)`.

    `name` is a dotted name in the lesson's given code, such as `np.random.default_rng`.
    """

    name: str
    args: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Opaque:
    """A value that is not plain data, known only by a description such as `a function`."""

    description: str


@dataclass(frozen=True)
class Handle:
    """An object that stays in the student's process, known by its number there."""

    number: int


def encode(value: Any) -> bytes:
    arrays: list[bytes] = []
    outline = _to_json(_pack(value, arrays)).encode("ascii")
    return b"".join([outline, b"\n", *arrays])


def decode(data: bytes) -> Any:
    outline, ended, arrays = data.partition(b"\n")
    reader = _Reader(arrays)
    try:
        [value] = reader.items([json.loads(outline.decode("ascii"))], MAX_DEPTH + 1)
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        raise WireError(f"not plain data ({type(error).__name__})") from error
    if not ended or reader.place != len(arrays):
        raise WireError("not plain data (cut off, or too long)")
    return value


def items_in(data: bytes, start: int) -> int:
    """No fewer than the values that decoding would build, bar the entries of arrays."""
    end = data.find(b"\n", start) % (len(data) + 1)
    return data.count(b",", start, end) + data.count(b"[", start, end)


def standard(array: np.ndarray) -> np.ndarray:
    """The array in one of the four types that travel: bool, int64, float32 or float64."""
    if array.dtype in _CODES:
        return array
    if array.dtype.kind not in "iuf":
        raise TypeError(f"an array of {array.dtype} is not plain data")
    return array.astype("<f8" if array.dtype.kind == "f" else "<i8")


def _pack(value: Any, arrays: list[bytes]) -> Any:
    kind = type(value)
    if kind is np.ndarray:
        array = standard(value)
        arrays += array.tobytes(), bytes(-array.nbytes % _ALIGNMENT)
        return {_CODES[array.dtype]: array.shape}
    if isinstance(value, tuple) or kind is list:
        items = [item if type(item) in ATOMS else _pack(item, arrays) for item in value]
        return items if kind is list else {"tuple": items}
    if kind in ATOMS:
        return value
    if kind is dict:
        return {"dict": _pack([part for pair in value.items() for part in pair], arrays)}
    if kind is Made:
        return {"made": _pack([value.name, *value.args], arrays)}
    if kind is Opaque:
        return {"opaque": [value.description]}
    if kind is Handle:
        return {"handle": [value.number]}
    if isinstance(value, np.generic):
        return _pack(value.item(), arrays)
    raise TypeError(f"a {kind.__name__} is not plain data")


class _Reader:
    """Each array takes the next bytes, so no message can stand for more than its own size."""

    def __init__(self, arrays: bytes) -> None:
        self._arrays, self.place = bytearray(arrays), 0

    def items(self, nodes: Any, depth: int) -> list[Any]:
        if type(nodes) is not list or depth == 0:
            raise ValueError("not a list, or nested too deeply")
        for place, node in enumerate(nodes):
            kind = type(node)
            if kind is dict:
                ((tag, body),) = node.items()
                is_array = tag in _DTYPES
                nodes[place] = self._array(tag, body) if is_array else self._other(tag, body, depth)
            elif kind is list:
                self.items(node, depth - 1)
            elif kind is int and abs(node) >= 2**64:  # such keys can hash alike, and fit no float
                raise ValueError("too large a number")
        return nodes

    def _other(self, tag: str, body: Any, depth: int) -> Any:
        items = self.items(body, depth - 1)
        if tag == "tuple":
            return tuple(items)
        if tag == "dict" and ATOMS.issuperset(map(type, items[::2])):
            return dict(zip(items[::2], items[1::2], strict=True))
        match tag, items:
            case "made", [str(name), *args]:
                return Made(name, tuple(args))
            case "opaque", [str(description)]:
                return Opaque(description)
            case "handle", [int(number)]:
                return Handle(number)
        raise ValueError("unknown tag")

    def _array(self, code: str, shape: Any) -> np.ndarray:
        if type(shape) is not list or len(shape) > MAX_DIMENSIONS:
            raise ValueError("bad shape")
        for size in shape:
            if type(size) is not int or size < 0:
                raise ValueError("bad shape")
        # An empty array may claim any other extent, and a loop over its rows would never end.
        if 0 in shape and math.prod(size or 1 for size in shape) > 10**6:
            raise ValueError("bad shape")
        start, dtype, count = self.place, _DTYPES[code], math.prod(shape)
        array = np.frombuffer(self._arrays, dtype, count, start)
        self.place += array.nbytes + -array.nbytes % _ALIGNMENT
        return array if len(shape) == 1 else array.reshape(shape)
