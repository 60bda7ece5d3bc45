"""Compares a result with an expected one, whichever containers it came in."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..running.wire import Opaque
from .complaints import Complaint, Kind

FLOAT32_TOLERANCE = 1e-3
ORDINALS = ("first", "second", "third", "fourth")
Leaves = list[np.ndarray]


def describe(value: Any) -> str:
    if isinstance(value, Opaque):
        return value.description[:100]
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    if isinstance(value, list | tuple | dict):
        return f"a {type(value).__name__} of {len(value)}"
    if value is None or isinstance(value, str):
        return "`None`" if value is None else "text"
    return "a single number"


def part_name(place: int, count: int) -> str:
    if count == 1:
        return "result"
    return f"{ORDINALS[place]} result" if place < len(ORDINALS) else f"result number {place + 1}"


def parts(value: Any, what: str, count: int | None = None) -> list[Any]:
    """The items of a result that should be a sequence, `count` of them if that is given."""
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    if not (is_array or isinstance(value, list | tuple)):
        raise Complaint(Kind.TYPE, "wrong_type", f"Expected {what}, and got {describe(value)}.")
    if count is not None and len(value) != count:
        raise Complaint(Kind.SHAPE, "wrong_shape", f"Expected {what}, and got {describe(value)}.")
    return list(value)


def indices(value: Any, what: str) -> np.ndarray:
    """A result that should be row numbers, as an array of integers with one axis."""
    array = numeric(value)
    if array is None or array.ndim != 1:
        text = f"{what} should be a flat array of row numbers, and is {describe(value)}."
        kind, name = (Kind.TYPE, "wrong_type") if array is None else (Kind.SHAPE, "wrong_shape")
        raise Complaint(kind, name, text)
    if array.size and array.dtype.kind == "b":
        raise Complaint(Kind.TYPE, "mask_not_indices", f"{what} holds booleans, not row numbers.")
    if array.size and array.dtype.kind == "f":
        text = f"{what} holds floats, which cannot pick rows. An empty NumPy array is float."
        raise Complaint(Kind.TYPE, "float_as_index", text)
    return array.astype(np.int64, copy=False)


def leaves(value: Any, like: Any) -> Leaves:
    """The arrays in `value`, one for each array, number or text in `like`. Shapes may differ."""
    return list(_leaves(value, like))


def conformed(value: Any, like: Any) -> Leaves:
    """The same, but the shapes must be those in `like`."""
    got, want = leaves(value, like), leaves(like, like)
    for place, (ours, theirs) in enumerate(zip(got, want, strict=True)):
        if ours.shape != theirs.shape:
            found = f"has shape {ours.shape}" if ours.ndim else "is a single number"
            wanted = f"have shape {theirs.shape}" if theirs.ndim else "be a single number"
            text = f"Your {part_name(place, len(got))} {found}, and should {wanted}."
            if ours.ndim > theirs.ndim > 0:
                text += " An `(n, 1)` array is not an `(n,)` one: mixing the two makes a table."
            raise Complaint(Kind.SHAPE, "wrong_shape", text)
    return got


def rebuilt(found: Leaves, like: Any) -> Any:
    """The leaves, put back into the tuples and dicts of `like`."""
    remaining = iter(found)

    def fill(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: fill(item) for key, item in part.items()}
        if _has_parts(part):
            return tuple(fill(item) for item in part)
        return next(remaining)[()]

    return fill(like)


def finite(found: Leaves) -> bool:
    return all(leaf.dtype.kind != "f" or np.isfinite(leaf).all() for leaf in found)


def close(got: Leaves, want: Leaves, tolerance: float) -> bool:
    """Within `tolerance` of each leaf's largest entry. NaN matches NaN, as mistakes give it too."""
    return len(got) == len(want) and all(
        _close(ours, theirs, tolerance) for ours, theirs in zip(got, want, strict=True)
    )


def _close(ours: np.ndarray, theirs: np.ndarray, tolerance: float) -> bool:
    if ours.shape != theirs.shape:
        return False
    if ours.dtype == theirs.dtype and ours.tobytes() == theirs.tobytes():
        return True
    if "U" in (ours.dtype.kind, theirs.dtype.kind):
        return False
    if ours.dtype == np.float32:
        tolerance = max(tolerance, FLOAT32_TOLERANCE)
    largest = np.abs(theirs).max(initial=1)
    if largest < np.inf:
        return bool(np.abs(ours - theirs).max(initial=0) <= tolerance * largest)
    largest = np.abs(theirs[np.isfinite(theirs)]).max(initial=1)
    return bool(np.allclose(ours, theirs, 0, tolerance * largest, equal_nan=True))


def _has_parts(like: Any) -> bool:
    if isinstance(like, list):
        return any(isinstance(item, np.ndarray | list | tuple | dict | str) for item in like)
    return isinstance(like, tuple)


def _leaves(value: Any, like: Any) -> Iterator[np.ndarray]:
    if isinstance(like, dict):
        if not isinstance(value, dict) or value.keys() != like.keys():
            raise _wrong_type(value, f"a dict with the keys {', '.join(map(repr, like))}")
        for key, part in like.items():
            yield from _leaves(value[key], part)
    elif _has_parts(like):
        is_array = isinstance(value, np.ndarray) and value.ndim > 0
        if not (is_array or isinstance(value, list | tuple)) or len(value) != len(like):
            raise _wrong_type(value, f"{len(like)} results, separated by commas")
        for item, part in zip(value, like, strict=True):
            yield from _leaves(item, part)
    elif isinstance(like, str):
        if not isinstance(value, str):
            raise _wrong_type(value, "text")
        yield np.array(value)
    else:
        array = numeric(value)
        if array is None:
            raise _wrong_type(value, "an array of numbers" if np.ndim(like) else "a number")
        yield array if array.dtype.kind == "f" else array.astype(float)


def numeric(value: Any) -> np.ndarray | None:
    """The value as a rectangular array of numbers, if it is one."""
    if type(value) is np.ndarray:
        return value
    if _holds_only_numbers(value):
        try:
            array = np.asarray(value)
        except ValueError:
            return None
        return array if array.dtype.kind in "biuf" else None
    return None


def _holds_only_numbers(value: Any) -> bool:
    # Checked first because NumPy pads every entry of a list to its longest piece of text.
    if isinstance(value, list | tuple):
        return set(map(type, value)) <= {int, float} or all(map(_holds_only_numbers, value))
    return isinstance(value, int | float | np.ndarray | np.generic)


def _wrong_type(value: Any, wanted: str) -> Complaint:
    return Complaint(Kind.TYPE, "wrong_type", f"Expected {wanted}, and got {describe(value)}.")
