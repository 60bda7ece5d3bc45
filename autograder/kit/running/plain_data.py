"""Turns whatever a function returned into plain data, whichever container it came in."""

import numbers
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from .wire import ATOMS, MAX_DIMENSIONS, Opaque, standard

MAX_ITEMS = 200_000
MAX_NESTING = 8
_FEW = 4  # items, which are as quickly converted one by one


class _Endless(Exception):
    pass


def _describe(value: object) -> Opaque:
    return Opaque("a function" if callable(value) else f"a {type(value).__name__} object")


def plain(value: Any, otherwise: Callable[[Any], Any] = _describe) -> Any:
    """A copy made of numbers, text, lists, tuples, dicts and arrays.

    Generators are run to their end. Anything else, a callable above all, goes to `otherwise`.
    """
    room = MAX_ITEMS

    def convert(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_NESTING:
            raise _Endless
        kind = type(item)
        if item is None or kind in (bool, float, str):
            return item
        if kind is np.ndarray and item.dtype.kind in "biuf" and item.ndim <= MAX_DIMENSIONS:
            return standard(item).copy()
        if kind is tuple or kind is list:
            if _FEW < len(item) <= room and depth < MAX_NESTING and (flat := _numbers(item)):
                room -= len(flat)
                return kind(flat)
            return kind([convert(part, depth + 1) for part in item])
        if isinstance(item, (np.float32, np.bool_)):
            return np.asarray(item)
        if isinstance(item, str):
            return "".join(item)
        if isinstance(item, (int, np.integer, numbers.Integral)):
            return int(item) if abs(int(item)) < 2**63 else Opaque("an enormous integer")
        if isinstance(item, (float, numbers.Real, Decimal)):
            return float(item)
        if is_tensor(item):
            return convert(item.detach().cpu().numpy(), depth + 1)
        if kind is np.ndarray:
            return convert(item.tolist(), depth + 1)
        if callable(item) or isinstance(item, bytes | complex):
            return otherwise(item)
        if hasattr(item, "__array__"):
            return convert(np.asarray(item), depth + 1)
        if isinstance(item, Mapping):
            return {_key(key): convert(part, depth + 1) for key, part in item.items()}
        if isinstance(item, Iterable) or hasattr(kind, "__getitem__"):
            return [convert(part, depth + 1) for part in item]
        return otherwise(item)

    try:
        return convert(value, 0)
    except _Endless:
        return Opaque("something endless, enormous or very deeply nested")


def _numbers(items: Sequence[Any]) -> list[Any] | None:
    """The quick way with the commonest long results: all floats, or all row numbers."""
    kinds = set(map(type, items))
    if kinds <= {float, np.float64}:
        return list(map(float, items))
    if kinds <= {int, np.int64} and max(map(abs, whole := list(map(int, items)))) < 2**63:
        return whole
    return None


def as_arrays(value: Any) -> Any:
    """Plain data in which each list of numbers, or of equally long such lists, is an array."""
    if type(value) is np.ndarray:
        return value if value.ndim else value.item()
    if type(value) not in (list, tuple):
        return value
    items = [item if type(item) in ATOMS else as_arrays(item) for item in value]
    if all(issubclass(kind, (int, float)) for kind in set(map(type, items))):
        return np.array(items)
    are_rows = all(type(item) is np.ndarray and item.shape == items[0].shape for item in items)
    return np.array(items) if are_rows else type(value)(items)


def is_tensor(value: object) -> bool:
    """Never imports torch: without it there can be no tensor."""
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def _key(key: object) -> object:
    is_small_int = type(key) is int and abs(key) < 2**63
    return key if is_small_int or type(key) in (str, float, bool) else repr(key)
