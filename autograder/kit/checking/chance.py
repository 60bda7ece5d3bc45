"""Rules for random functions, with a stated bound on failing a right answer by chance."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy
from numpy.typing import ArrayLike

from ..running.runner import Args
from ..running.wire import Made, encode
from .complaints import require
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


def require_even(counts: ArrayLike, trials: int, chance: ArrayLike, text: str) -> None:
    """Fails a shuffle whose counts are `surprising`."""
    require(not surprising(counts, trials, chance), text, "partly_shuffled")


def follows_rng(cases: SearchStrategy[Args], count: int = 1) -> Holds:
    """The same state gives the same result, and other states give others.

    Each case holds an argument from `generators`. No result of a right answer may be likelier than
    1 in 20: eight states then all agree less than once in a billion times.
    """
    return Holds(cases, check=_follows_rng, count=count, shrink=0)


def _follows_rng(student: Student, *args: Any) -> None:
    results = repeatable(student, in_other_states(args, STATES))
    require(
        len(set(map(encode, results))) > 1,
        f"The result was the same for {STATES} different states of `rng`. Either nothing is "
        "shuffled, or the shuffle uses a seed of its own.",
        "not_random",
    )


def in_other_states(args: Args, count: int) -> list[Args]:
    """`count` calls that differ only in the state of the argument that came from `generators`."""
    place = next(i for i, arg in enumerate(args) if _is_generator(arg))
    first = args[place].args[0]
    return [(*args[:place], seeded_rng(first + i), *args[place + 1 :]) for i in range(count)]


def repeatable(student: Student, calls: Sequence[Args], repeats: int = STATES) -> list[Any]:
    """The result of each call. The first few are made twice, and must give the same again."""
    results = student.many([*calls, *calls[:repeats]])
    again = results[len(calls) :]
    require(
        encode(again) == encode(results[: len(again)]),
        "Two calls with `rng` in the same state gave different results, so the randomness comes "
        "from somewhere else.",
        "global_generator",
    )
    return results[: len(calls)]


def _is_generator(arg: Any) -> bool:
    return isinstance(arg, Made) and arg.name == seeded_rng(0).name
