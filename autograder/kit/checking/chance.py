"""Rules for random functions, with a stated bound on failing a right answer by chance."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy
from numpy.typing import ArrayLike

from ..calling import Args
from ..wire import Made, encode
from .comparing import describe, numeric
from .complaints import Complaint, Kind, require
from .rules import Holds
from .strategies import seeded_rng
from .student import Student

RISK = 1e-9  # for one call of `surprising`; a hundred of them stay under one in ten million
STATES = 8


def surprising(counts: ArrayLike, trials: int, chance: ArrayLike) -> bool:
    """Whether any count is too far from what `trials` independent tries at `chance` would give.

    By Chernoff's bound a binomial share lies as far out as q with probability at most
    2 exp(-trials KL(q, p)). Summed over all the counts, that stays below `RISK`.
    """
    q, p = np.broadcast_arrays(np.asarray(counts) / trials, np.asarray(chance, dtype=float))
    with np.errstate(divide="ignore", invalid="ignore"):
        hits = np.where(q > 0, q * np.log(q / p), 0)
        misses = np.where(q < 1, (1 - q) * np.log((1 - q) / (1 - p)), 0)
    return bool(q.size and (trials * (hits + misses)).max() > math.log(2 * q.size / RISK))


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
    return array.astype(np.int64)


def follows_rng(cases: SearchStrategy[Args], count: int = 1) -> Holds:
    """The same state gives the same result, and other states give others.

    Each case holds an argument from `generators`. No result of a right answer may be likelier than
    1 in 20: eight states then all agree less than once in a billion times.
    """
    return Holds(cases, check=_follows_rng, count=count, shrink=0)


def _follows_rng(student: Student, *args: Any) -> None:
    place = next(i for i, arg in enumerate(args) if _is_generator(arg))
    first = args[place].args[0]
    calls = [(*args[:place], seeded_rng(first + i), *args[place + 1 :]) for i in range(STATES)]
    results = [encode(result) for result in student.many(calls * 2)]
    require(
        len(set(results)) > 1,
        f"The result was the same for {STATES} different states of `rng`. Either nothing is "
        "shuffled, or the shuffle uses a seed of its own.",
        "not_random",
    )
    require(
        results[:STATES] == results[STATES:],
        "Two calls with `rng` in the same state gave different results, so the randomness comes "
        "from somewhere else.",
        "global_generator",
    )


def _is_generator(arg: Any) -> bool:
    return isinstance(arg, Made) and arg.name == seeded_rng(0).name


def require_fair_shuffle(draws: Sequence[Sequence[np.ndarray]], n: int, group: str) -> None:
    """Each draw shares out the rows 0 to n - 1 among its groups, which must favour no row.

    Group sizes may vary from draw to draw: a sum of independent tries with unequal chances obeys
    the same bound as a binomial with their mean. The order of the groups is left free, because a
    right answer may sort them, so only which rows land together is counted.
    """
    member = np.zeros((len(draws), n), dtype=int)
    for place, groups in enumerate(draws):
        for number, rows in enumerate(groups):
            member[place, rows] = number
    together = (member[:, :, None] == member[:, None, :]).sum(axis=0)[np.triu_indices(n, 1)]
    require(
        not surprising(together, len(draws), together.mean() / len(draws)),
        f"Over {len(draws)} states of `rng`, some rows shared a {group} far more often than "
        "others. Shuffle all the rows before you cut them up.",
        "partly_shuffled",
    )
