"""Plain data as JSON, for recorded cases and for everything that crosses to the sandbox.

Decoding builds only numbers, text, containers, numeric arrays and the three inert records below,
so it is safe on bytes that student code wrote.
"""

import binascii
import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_DEPTH = 32
MAX_DIMENSIONS = 8
_DTYPES = {code: np.dtype(code) for code in ("|b1", "<i8", "<f4", "<f8")}
_ATOMS = (type(None), bool, int, float, str)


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
    return json.dumps(_pack(value), separators=(",", ":")).encode("ascii")


def decode(data: bytes) -> Any:
    try:
        return _unpack(json.loads(data), MAX_DEPTH)
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        raise WireError(f"not plain data ({type(error).__name__})") from error


def standard(array: np.ndarray) -> np.ndarray:
    """The array in one of the four types that travel: bool, int64, float32 or float64."""
    if array.dtype.str in _DTYPES:
        return array
    if array.dtype.kind not in "iuf":
        raise TypeError(f"an array of {array.dtype} is not plain data")
    return array.astype("<f8" if array.dtype.kind == "f" else "<i8")


def _pack(value: Any) -> Any:
    kind = type(value)
    if kind in _ATOMS:
        return value
    if kind is np.ndarray:
        array = standard(value)
        text = binascii.b2a_base64(array.tobytes(), newline=False).decode("ascii")
        return {"array": [array.dtype.str, array.shape, text]}
    if kind is list:
        return [_pack(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [_pack(item) for item in value]}
    if kind is dict:
        return {"dict": [[_pack(key), _pack(item)] for key, item in value.items()]}
    if kind is Made:
        return {"made": [value.name, [_pack(item) for item in value.args]]}
    if kind is Opaque:
        return {"opaque": value.description}
    if kind is Handle:
        return {"handle": value.number}
    if isinstance(value, np.generic):
        return _pack(value.item())
    raise TypeError(f"a {kind.__name__} is not plain data")


def _unpack(node: Any, depth: int) -> Any:
    kind = type(node)
    if kind is int and abs(node) >= 2**64:  # such keys can all hash alike, and fit no float
        raise ValueError("too large a number")
    if kind in _ATOMS:
        return node
    if depth == 0:
        raise ValueError("nested too deeply")
    if kind is list:
        return [_unpack(item, depth - 1) for item in node]
    ((tag, body),) = node.items()
    match tag, body:
        case "array", [str(code), list(shape), str(text)]:
            return _array(code, shape, text)
        case "tuple", list():
            return tuple(_unpack(body, depth))
        case "dict", list() if all(type(key) in _ATOMS for key, _ in body):
            return {_unpack(key, depth - 1): _unpack(item, depth - 1) for key, item in body}
        case "made", [str(name), list(args)]:
            return Made(name, tuple(_unpack(args, depth)))
        case "opaque", str():
            return Opaque(body)
        case "handle", int():
            return Handle(body)
    raise ValueError("unknown tag")


def _array(code: str, shape: list[Any], text: str) -> np.ndarray:
    data = bytearray(binascii.a2b_base64(text))
    if len(shape) > MAX_DIMENSIONS or any(type(size) is not int or size < 0 for size in shape):
        raise ValueError("bad shape")
    # An empty array may claim any other extent, and a loop over its rows would never end.
    if not data and math.prod(size or 1 for size in shape) > 10**6:
        raise ValueError("bad shape")
    return np.frombuffer(data, _DTYPES[code]).reshape(shape)
