"""Rules for random functions, with a stated bound on failing a right answer by chance."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy
from numpy.typing import ArrayLike

from ..running.runner import Args
from ..running.wire import Made, encode
from .comparing import describe, numeric
from .complaints import Complaint, Kind, require
from .rules import Holds
from .strategies import seeded_rng
from .student import Student

RISK = 1e-9  # for one call of `surprising`; a hundred of them stay under one in ten million
STATES = 8
Draws = Sequence[Sequence[np.ndarray]]  # for each state of `rng`, some groups of row numbers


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
    return array.astype(np.int64, copy=False)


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


def require_shared_out(groups: Sequence[np.ndarray], n: int, group: str) -> None:
    """Each of the rows 0 to n - 1 is in exactly one of the groups."""
    rows = np.concatenate(groups)
    if np.array_equal(np.sort(rows), np.arange(n)):
        return
    for row in rows[(rows < 0) | (rows >= n)][:1]:
        require(False, f"There is no row {row}: they run from 0 to {n - 1}.", "no_such_row")
    for own in groups:
        for row in np.flatnonzero(np.bincount(own) > 1)[:1]:
            require(False, f"Row {row} comes up twice in one {group}.", "drawn_with_replacement")
    counts = np.bincount(rows, minlength=n)
    require(counts.max() <= 1, f"Row {counts.argmax()} is in more than one {group}.", "rows_shared")
    require(False, f"Row {counts.argmin()} is in no {group}.", "rows_left_out")


def require_shuffled(draws: Draws, n: int, group: str) -> None:
    """Names the plain ways of sharing out rows without a real shuffle.

    With three draws or more, of two groups or more of at least 12 rows each, a real shuffle looks
    like one of these less than once in 10^11 times.
    """
    member, tried = _membership(draws, n), f"In {len(draws)} different states of `rng`"
    if len({encode(list(groups)) for groups in draws}) == 1:
        is_regular = all(len(set(np.diff(np.sort(rows)))) <= 2 for rows in draws[0])
        text = f"{tried} the result was the same"
        require(not is_regular, f"{text}, with the rows taken in order.", "not_shuffled")
        require(False, f"{text}, although the rows are shuffled.", "own_seed")
    companions = {frozenset(np.sort(rows).tobytes() for rows in groups) for groups in draws}
    text = f"{tried} the same rows stayed together, and only their order changed."
    require(len(companions) > 1, text, "shuffled_after_cutting")
    cuts = (member != np.roll(member, 1, axis=1)).sum(axis=1)
    text = f"{tried} every {group} was a run of neighbouring rows."
    require(cuts.max() > len(draws[0]), text, "rows_kept_in_runs")


def require_fair_shuffle(draws: Draws, n: int, group: str) -> None:
    """Each draw shares out the rows 0 to n - 1 among its groups, which must favour no row.

    The order of the groups is left free, because a right answer may sort them. So we count how
    often each pair of rows lands together, and each row in a group of the largest size. Given the
    sizes, a count's mean over all pairs or rows is its exact expectation. Sizes may vary from draw
    to draw: independent tries with unequal chances obey the same bound as a binomial.
    """
    member = _membership(draws, n)
    is_pair = member[:, :, None] == member[:, None, :]
    company = is_pair.sum(axis=2)
    tallies = [(company == company.max(axis=1, keepdims=True)).sum(axis=0)]
    tallies += [is_pair.sum(axis=0)[np.triu_indices(n, 1)]] if n > 1 else []
    chances = [np.full(len(tally), tally.mean() / len(draws)) for tally in tallies]
    require(
        not surprising(np.concatenate(tallies), len(draws), np.concatenate(chances)),
        f"Over {len(draws)} states of `rng`, some rows kept to the same {group} or the same "
        "company far more than chance allows. Shuffle all the rows before you cut them up.",
        "partly_shuffled",
    )


def _membership(draws: Draws, n: int) -> np.ndarray:
    """The number of the group that each row is in, for each draw."""
    member = np.zeros((len(draws), n), dtype=np.int32)
    for own, groups in zip(member, draws, strict=True):
        for number, rows in enumerate(groups):
            own[rows] = number
    return member
