"""Mutants cover each kind of slip, and their descriptions can be kept in a file."""

import pytest

from autograder.authoring.mutants import mutants

SOLUTION = '''
def centre(X: Matrix, limit: float = 3) -> tuple[Matrix, int]:
    """Subtract 1 mean."""
    ### BEGIN SOLUTION
    if limit < 0:
        raise ValueError("limit is below " + str(0))
    shifted, count = X.T - X.mean(axis=0), 0
    for i, row in enumerate(shifted):
        count += np.dot(row, np.abs(-row))
    return shifted, count
    ### END SOLUTION
'''


def descriptions(solution):
    return [mutant.description for mutant in mutants(solution)]


@pytest.mark.parametrize(
    "changed",
    [
        "X.T + X.mean(axis=0)",
        "X.mean(axis=0) - X.T",
        "count -= np.dot",
        "limit <= 0",
        "limit > 0",
        "limit < 1",
        "X.mean(axis=1)",
        "X.mean()",
        "(X - X.mean(axis=0)",
        "X.sum(axis=0)",
        "np.dot(np.abs(-row), row)",
        "np.dot(row, -row)",
        "np.abs(row)",
        "return (count, shifted)",
        "enumerate(shifted):\n        pass",
    ],
)
def test_each_kind_of_slip_is_made_once(changed):
    assert sum(changed in mutant.code for mutant in mutants(SOLUTION)) == 1


def test_signature_and_error_messages_are_left_alone():
    for mutant in mutants(SOLUTION):
        compile(mutant.code, "mutant", "exec")
        assert mutant.code.startswith("def centre(X: Matrix, limit: float=3)")
        assert "raise" not in mutant.code or "'limit is below ' + str(0)" in mutant.code


def test_descriptions_read_as_the_change():
    assert descriptions("def f(a, b):\n    low, high = a\n    return low + b") == [
        "f: drop `low, high = a`",
        "f: `return low + b` -> `return low - b`",
    ]


def test_descriptions_survive_comments_layout_and_new_lines():
    edited = "\n\n" + SOLUTION.replace(
        "    return shifted, count", "    print()\n    # Done.\n    return (\n shifted,\n count)"
    )
    assert set(descriptions(edited)) - set(descriptions(SOLUTION)) == {"centre: drop `print()`"}
    assert set(descriptions(SOLUTION)) < set(descriptions(edited))


def test_a_repeated_line_gets_descriptions_of_its_own():
    found = descriptions("def f(a):\n    a *= a\n    a = g(a)\n    a *= a\n    return a")
    assert len(set(found)) == len(found)
    assert {"f: drop `a *= a`", "f: drop `a *= a` #2"} < set(found)
