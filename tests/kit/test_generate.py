"""Cases depend on the seed and on nothing else."""

import importlib

import pytest
from hypothesis import strategies as st

from autograder.kit.checking import Matches, arrays, generate
from autograder.kit.checking.generate import draw, smallest


def test_imported_constants_do_not_change_a_judges_draw(tmp_path, monkeypatch):
    importlib.import_module("autograder.judge.reference_key")
    rule = Matches(st.tuples(st.integers(0, 10**6)))
    before = draw(rule, 1, 300, False)
    (tmp_path / "full_of_constants.py").write_text(f"NUMBERS = {list(range(1000, 90000, 137))}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("full_of_constants")
    assert draw(rule, 1, 300, False) == before


def test_two_seeds_share_no_case():
    rule = Matches(st.tuples(arrays(3)))
    first, second = ({tuple(x) for (x,) in draw(rule, seed, 30, False)} for seed in (1, 2))
    assert len(first) == 30
    assert not first & second


def test_a_failure_shrinks_to_round_numbers():
    rule = Matches(st.tuples(arrays(3)))
    assert smallest(rule, lambda args: args[0].tolist() if args[0][1] > 1 else None, {}) == [
        0,
        2,
        0,
    ]


def test_shrinking_stops_at_its_count():
    tried = []
    assert smallest(Matches(st.tuples(arrays(9)), shrink=10), tried.append, {}) is None
    assert 0 < len(tried) <= 10


FAULTS = [
    lambda x: x[1] > 1,
    lambda x: x.sum() > 2,
    lambda x: x.min() < 0,
    lambda x: x[1] > 1 and x[0] != 0,
    lambda x: True,
    lambda x: False,
]


def search(rule, fault, known, patience=None):
    """What was found, and each case that was tried on the way."""
    tried = []

    def failure(args):
        if len(tried) == patience:
            raise generate.Enough
        tried.append(args[0].tolist())
        return tried[-1] if fault(args[0]) else None

    return smallest(rule, failure, known), tried


@pytest.mark.parametrize("shrink, room", [(8, 1000), (60, 1000), (60, 25)])
def test_what_was_searched_for_others_changes_no_search(monkeypatch, shrink, room):
    monkeypatch.setattr(generate, "MOST_REMEMBERED", room)
    rule, known = Matches(st.tuples(arrays(3)), shrink=shrink), {}
    for patience in (3, None, 5):
        for fault in FAULTS:
            assert search(rule, fault, known, patience) == search(rule, fault, {}, patience)
    assert len(known) <= room


def test_a_repeated_mistake_is_shrunk_without_hypothesis(monkeypatch):
    rule, known = Matches(st.tuples(arrays(3))), {}
    first = search(rule, FAULTS[0], known)
    monkeypatch.delattr(generate, "_run")
    assert search(rule, FAULTS[0], known) == first
