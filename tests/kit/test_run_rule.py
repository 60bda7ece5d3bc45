"""`direct` saves trips to the sandbox, and changes no finding."""

import pytest

from autograder.kit.checking import Holds, require
from autograder.kit.checking.answer_key import Case
from autograder.kit.checking.run_rule import run_rule
from autograder.kit.running.runner import Outcome


class Doubler:
    """Wrong for 3, and out of time for 5."""

    def __init__(self):
        self.trips = 0

    def call(self, function, cases):
        self.trips += 1
        outcomes = []
        for (x,) in cases:
            if x == 5:
                return [*outcomes, Outcome("timeout", error="Too slow.")]
            outcomes.append(Outcome("returned", 0 if x == 3 else 2 * x))
        return outcomes


def doubles(student, x):
    require(student(x) == 2 * x, "Not twice as much.")


def doubles_the_next(student, x):
    doubles(student, x + 1)


def doubles_again(student, x):
    doubles(student, x)
    doubles(student, x)


@pytest.mark.parametrize(
    "check, failing, trips",
    [(doubles, [3, 5], 1), (doubles_the_next, [2, 4], 6), (doubles_again, [3, 5], 5)],
)
def test_direct_rules_find_the_same(check, failing, trips):
    cases, runner = [Case((x,)) for x in range(8)], Doubler()
    found = run_rule(runner, "f", Holds(None, check=check, direct=True), cases).failures
    assert found == run_rule(Doubler(), "f", Holds(None, check=check), cases).failures
    assert ([finding.case.args[0] for finding in found], runner.trips) == (failing, trips)
