"""`matches_reference` turns groups of cases into rules."""

from autograder.kit.checking import arrays, every_table_shape, fixed, matches_reference, some
from autograder.kit.checking.generate import draw

VECTORS = arrays(3).map(lambda x: (x,))


def test_options_hold_for_every_group_that_does_not_set_its_own():
    exercise = matches_reference(
        VECTORS,
        some(VECTORS, 2, tolerance=0.5),
        edges={"drawn": VECTORS, "several": [some(VECTORS, 1), fixed((1,), (2,))]},
        count=9,
        examples=[(0,)],
        tolerance=0.1,
        round_cases=False,
        points=1,
    )
    assert [(r.edge, r.count, list(r.examples), r.tolerance) for r in exercise.rules] == [
        ("", 9, [(0,)], 0.1),
        ("", 2, [], 0.5),
        ("drawn", 3, [], 0.1),
        ("several", 1, [], 0.1),
        ("several", 0, [(1,), (2,)], 0.1),
    ]


def test_tables_come_square_and_with_one_row_or_column_as_edges():
    cases = every_table_shape(lambda table: table.map(lambda X: (X,)))
    rules = matches_reference(cases, points=1).rules[:4]
    plain, square, row, column = ({X.shape for (X,) in draw(r, 1, r.count, False)} for r in rules)
    assert [rule.edge for rule in rules] == ["", "", "a single row", "a single feature"]
    assert min(map(min, plain)) > 1 and any(n != d for n, d in plain)
    assert all(n == d > 1 for n, d in square)
    assert {n for n, _ in row} == {d for _, d in column} == {1}
