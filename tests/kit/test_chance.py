"""The rules for random functions pass real shuffles, and name what is wrong with the others."""

import math

import numpy as np
import pytest

from autograder.kit.checking import Student, chance, indices, seeded_rng, shuffles
from autograder.kit.checking.answer_key import Case
from autograder.kit.checking.complaints import Complaint
from autograder.kit.running.runner import LocalRunner

ROWS = 61


def name_of(rule, *args):
    try:
        rule(*args)
    except Complaint as complaint:
        return complaint.name
    return "passed"


def halves(order):
    return np.array_split(order, 2)


def judged(deal, seed=0):
    rng = np.random.default_rng(seed)
    draws = [deal(rng) for _ in range(44)]
    found = name_of(shuffles.require_shuffled, draws, ROWS, "part")
    return (
        name_of(shuffles.require_fair_shuffle, draws, ROWS, "part") if found == "passed" else found
    )


@pytest.mark.parametrize(("trials", "p"), [(32, 0.25), (44, 0.5), (200, 0.01), (500, 0.9)])
def test_the_exact_chance_of_a_surprise_is_within_the_bound(trials, p):
    odd = [k for k in range(trials + 1) if chance.surprising([k], trials, p)]
    risk = sum(math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in odd)
    assert 0 < risk < chance.RISK


def test_only_the_impossible_surprises_when_the_outcome_is_certain():
    assert not chance.surprising([0, 9], 9, [0, 1])
    assert chance.surprising([1], 9, 0)
    assert chance.surprising([8], 9, 1)
    assert not chance.surprising([], 9, 0.5)


@pytest.mark.parametrize(
    "deal",
    [
        lambda rng: halves(rng.permutation(ROWS)),
        lambda rng: sorted(map(np.sort, halves(rng.permutation(ROWS))), key=min),
        lambda rng: np.split(rng.permutation(ROWS), [rng.integers(12, 50)]),
        lambda rng: halves(np.random.default_rng(rng.integers(100)).permutation(ROWS)),
    ],
    ids=["plain", "sorted", "sizes vary", "a hundred seeds"],
)
def test_real_shuffles_pass(deal):
    assert {judged(deal, seed) for seed in range(20)} == {"passed"}


@pytest.mark.parametrize(
    ("name", "deal"),
    [
        ("not_shuffled", lambda rng: halves(np.arange(ROWS))),
        ("not_shuffled", lambda rng: [np.arange(start, ROWS, 2) for start in (0, 1)]),
        ("own_seed", lambda rng: halves(np.random.default_rng(0).permutation(ROWS))),
        ("shuffled_after_cutting", lambda rng: list(map(rng.permutation, halves(np.arange(ROWS))))),
        ("rows_kept_in_runs", lambda rng: halves(np.roll(np.arange(ROWS), rng.integers(ROWS)))),
        ("partly_shuffled", lambda rng: halves(np.append(rng.permutation(ROWS - 1), ROWS - 1))),
        ("partly_shuffled", lambda rng: halves(np.append(0, 1 + rng.permutation(ROWS - 1)))),
    ],
)
def test_false_shuffles_are_named_under_every_seed(name, deal):
    assert {judged(deal, seed) for seed in range(10)} == {name}


@pytest.mark.parametrize(
    ("name", "groups"),
    [
        ("passed", [[3, 0], [], [2, 1]]),
        ("no_such_row", [[1, 2], [3, 4]]),
        ("no_such_row", [[0, 1], [2, -1]]),
        ("drawn_with_replacement", [[0, 0], [2, 3]]),
        ("rows_shared", [[0, 1], [1, 2, 3]]),
        ("rows_left_out", [[0], [2, 3]]),
        ("rows_left_out", [[], []]),
    ],
)
def test_rows_must_be_shared_out_once_each(name, groups):
    groups = [indices(rows, "A part") for rows in groups]
    assert name_of(shuffles.require_shared_out, groups, 4, "part") == name


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("mask_not_indices", [True, False]),
        ("float_as_index", np.arange(3.0)),
        ("wrong_shape", np.zeros((3, 1), dtype=int)),
        ("wrong_type", "012"),
    ],
)
def test_what_cannot_pick_rows_is_refused(name, value):
    assert name_of(indices, value, "A part") == name


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("passed", lambda n, rng: rng.permutation(n)),
        ("passed", lambda n, rng: rng.spawn(1)[0].random(n).argsort()),
        ("not_random", lambda n, rng: np.random.default_rng(1).permutation(n)),
        ("global_generator", lambda n, rng: np.random.permutation(n)),
    ],
)
def test_randomness_must_come_from_rng(name, function):
    runner = LocalRunner({"shuffle": function}, "import numpy as np", ())
    rule = chance.follows_rng(cases=None)
    case = Case((20, seeded_rng(5)))
    assert name_of(rule.check, Student(runner, "shuffle", case, None), *case.args) == name
