"""Tests that rows were shared out, and by a fair shuffle. `chance` bounds each one's risk."""

import itertools
from collections.abc import Sequence

import numpy as np

from ..running.wire import encode
from .chance import require_even
from .complaints import require

Draws = Sequence[Sequence[np.ndarray]]  # for each state of `rng`, some groups of row numbers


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
    text = (
        f"Over {len(draws)} states of `rng`, some rows kept to the same {group} or the same "
        "company far more than chance allows. Shuffle all the rows before you cut them up."
    )
    require_even(np.concatenate(tallies), len(draws), np.concatenate(chances), text)


def require_fair_parts(draws: Draws, n: int, names: Sequence[str]) -> None:
    """Where each group has a role, given in `names`, every row has the same chance of each."""
    over, rows = f"{len(draws)} states of `rng`", np.arange(n)
    groups = zip(names, zip(*draws, strict=True), strict=True)
    counts = {name: np.bincount(np.concatenate(own), minlength=n) for name, own in groups}
    for name, count in counts.items():
        text = f"In {len(draws)} different states of `rng` the {name} part held the same rows."
        require(count[count > 0].min() < len(draws), text, "one_part_never_changes")
    for name, count in counts.items():
        text = f"Over {over}, row {count.argmax()} was in the {name} part {count.max()} times, "
        text += f"and row {count.argmin()} {count.min()} times."
        require_even(count, len(draws), count.mean() / len(draws), text)
        # The count of a part's rows in a fixed set is hypergeometric, which obeys the same bound.
        sets = np.array([rows < n // 2, rows < n // 4, rows % 2 == 0])
        text = f"Over {over}, the {name} part favoured rows by their number."
        require_even(np.inner(sets, count), count.sum(), sets.mean(axis=1), text)


def require_fresh_batches(deals: np.ndarray, batch_size: int) -> None:
    """Every epoch of every call has a fair shuffle of its own.

    `deals` is (calls, epochs, rows), and holds the batch of each row. Give it three equal batches,
    of some eighty rows each.
    """
    calls, epochs, n = deals.shape
    every, in_order, in_turn = deals.reshape(-1, n), np.arange(n) // batch_size, np.arange(n) % 3
    different = np.unique(every, axis=0)
    is_cut_first = (every == every[:, ::batch_size].repeat(batch_size, axis=1)).all()
    text = "The batches were always runs of neighbouring rows"
    require(not is_cut_first or len(different) > 2, f"{text}, in a fixed order.", "not_shuffled")
    require(not is_cut_first, f"{text}. Only their order changed.", "only_batch_order_shuffled")
    is_rotated = (np.diff(every) != 0).sum(axis=1).max() <= 3  # three runs, one of them cut in two
    require(not is_rotated, f"{text}, from a varying first row.", "rotated_not_shuffled")
    require((every != in_turn).any(), "Each batch always held every third row.", "not_shuffled")
    text = f"All {calls} calls made the very same batches"
    require(
        epochs == 1 or len(different) > 1, f"{text}, in every epoch.", "same_shuffle_every_time"
    )
    require((deals != deals[0]).any(), f"{text}.", "own_seed")
    if epochs > 1:
        # Whichever order the batches come in, the same rows are then together.
        kept = all(np.unique(call, axis=1).shape[1] == 3 for call in deals)
        require(not kept, "Every epoch of a call had the same batches.", "shuffled_once")
        text = "The first epoch took the rows in their given order."
        require((deals[:, 0] != in_order).any(), text, "first_epoch_not_shuffled")
    # A few repeats are let pass, for an answer that draws a seed from a small range.
    text = f"Only {len(different)} of {len(every)} epochs had batches of their own."
    require(len(different) > 0.7 * len(every), text, "shuffles_repeat")
    # The overlap of two independent batches is hypergeometric, which obeys the binomial's bound.
    member = np.eye(3)[np.vstack([different, in_order, in_turn])]
    flat = member.transpose(0, 2, 1).reshape(-1, n)
    overlaps = np.inner(flat, flat).reshape(len(member), 3, len(member), 3).swapaxes(1, 2)
    text = "Some rows stayed together, or kept their place, far more often than chance allows."
    require_even(overlaps[np.triu_indices(len(member), 1)], batch_size, 1 / 3, text)
    require_even(overlaps[-2, :-2].sum(axis=0), batch_size * len(different), 1 / 3, text)
    require_even(member[:-2].sum(axis=0), len(different), 1 / 3, text)


def require_every_order(orders: np.ndarray) -> None:
    """Each row of `orders` is a permutation of a few numbers, and all are equally likely."""
    count, n = orders.shape
    seen = [(orders == order).all(axis=1).sum() for order in itertools.permutations(range(n))]
    text = f"In {count} epochs on {n} rows, some orders came up far more often than others."
    require_even(seen, count, 1 / len(seen), text)


def _membership(draws: Draws, n: int) -> np.ndarray:
    """The number of the group that each row is in, for each draw."""
    member = np.zeros((len(draws), n), dtype=np.int32)
    for own, groups in zip(member, draws, strict=True):
        for number, rows in enumerate(groups):
            own[rows] = number
    return member
