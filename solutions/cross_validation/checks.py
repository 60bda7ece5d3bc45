"""The cross-validation lesson's rules and points. This goes to students, and holds no answer."""

import functools
import itertools

import numpy as np
from hypothesis import strategies as st

from mlkit import data, models
from mlkit.checking import (
    Complaint,
    Exercise,
    Holds,
    Kind,
    Made,
    arrays,
    experiment,
    fixed,
    generators,
    holds,
    in_other_states,
    indices,
    is_round,
    labels,
    matches_reference,
    parts,
    randomness,
    repeatable,
    require,
    require_even,
    require_fair_parts,
    require_fair_shuffle,
    require_shared_out,
    require_shuffled,
    seeded_rng,
    sizes,
    some,
)
from mlkit.plots import Panel, Series

# ---- What the two random functions share
#
# They are judged by their properties. Only the tests of fair shuffling can fail a right answer, by
# the bound in `surprising`: less than once in 10^7 runs in all.

FEW_TRIES = 24  # at a smaller failing input, where each try takes several calls or fits
TELLING_STATES = 30  # fewer states of `rng` can prove no unfairness


def with_rng(*args):
    return st.tuples(*map(st.just, args), generators())


def seeded_cases(*cases):
    return [(*case, seeded_rng(seed)) for seed, case in enumerate(cases)]


def explained(verify, cause):
    """A rule that shows a broken fact on a small case, but takes its name from large ones.

    On a few rows, different mistakes give the same result by coincidence.
    """

    def check(student, *args):
        try:
            verify(student(*args), *args[:-1])
        except Complaint as complaint:
            shown = student.last
            if complaint.kind == Kind.RAISED and "NoneType" in shown[1].error:
                complaint.name = "none_used_as_array"
            elif complaint.kind > Kind.DIED:
                complaint.name = cause(student, complaint, *args) or complaint.name
                student.last = shown
            raise

    return check


def name_of_fault(student, verify, *args):
    """What a call with these arguments is failed for, if anything."""
    try:
        verify(student(*args, seeded_rng(0)), *args)
    except Complaint as complaint:
        if complaint.kind <= Kind.DIED:
            raise
        return complaint.name or ""
    return None


def is_shuffled(verify, cause, group, arguments, *, states):
    """A rule on what the groups of rows that `verify` finds are like over many states of `rng`."""

    @holds(with_rng(*arguments), count=1, shrink=0)
    def check(student, n, *others):
        calls, draws = in_other_states((n, *others), states), []
        for call, result in zip(calls, repeatable(student, calls, repeats=3), strict=True):
            try:
                draws.append(verify(result, *call[:-1]))
            except Complaint:
                explained(verify, cause)(student, *call)  # alone, so that it can be shown
                raise
        require_shuffled(draws, n, group)
        if group == "part":
            require_fair_parts(draws, n, PARTS)
        if states > TELLING_STATES:
            require_fair_shuffle(draws, n, group)

    return check


def favours_no_stretch(first_half, arguments):
    """A slight lean, as from swapping each row with any other, shows only over many rows.

    The ten rows at each end are not counted, since a right answer may sort its folds by them.
    """
    n, states, stretches = 1000, 40, np.array([10, 300, 550, 800, 990])

    @holds(with_rng(n, *arguments), count=1, shrink=0)
    def check(student, *args):
        rows = np.concatenate(list(map(first_half, student.many(in_other_states(args, states)))))
        counts = np.histogram(rows, stretches - 0.5)[0]
        text = "Over many states of `rng`, some rows lean to one part."
        for count, length in zip(counts, np.diff(stretches), strict=True):
            require_even(count, states * length, min(len(rows) / states / n, 1), text)

    return check


# ---- train_val_test_split

PARTS = ("training", "validation", "test")
RATIOS = [(0.5, 0.3, 0.2), (0.6, 0.2, 0.2), (0.7, 0.2, 0.1), (0.2, 0.5, 0.3), (0.4, 0.2, 0.4)]
# Two splits of this many rows tell the ways of misreading `fractions` apart.
PROBES, PROBE_ROWS = np.array([(0.5, 0.3, 0.2), (0.15, 0.6, 0.25)]), 400
SAME_SHARE = 0.006  # just over the two rows that a part may be off by


def three_parts(result):
    found = parts(result, "three arrays of row numbers", 3)
    return [indices(rows, f"The {name} part") for name, rows in zip(PARTS, found, strict=True)]


def verify_split(result, n, fractions):
    found = three_parts(result)
    is_swollen = len(found[2]) == n and n * fractions[2] < 1
    require(not is_swollen, f"The test part has all {n} rows.", "empty_part_takes_everything")
    for name, rows, fraction in zip(PARTS, found, fractions, strict=True):
        text = f"The {name} part has {len(rows)} rows, and should have {n * fraction:.4g} ± 2."
        require(abs(len(rows) - n * fraction) <= 2 + 1e-9, text, "wrong_sizes")
    require_shared_out(found, n, "part")
    return found


def cause_of_bad_split(student, complaint, n, fractions, rng):
    """The name of the mistake, from the sizes that larger splits get."""
    if complaint.kind == Kind.RAISED:
        is_inexact = fractions[0] + fractions[1] + fractions[2] != 1
        is_fussy = is_inexact and name_of_fault(student, verify_split, n, (0.5, 0.25, 0.25)) is None
        return "exact_sum_demanded" if is_fussy and not complaint.name else None
    if complaint.kind != Kind.VALUES:
        return None
    calls = [(PROBE_ROWS, tuple(f), seeded_rng(seed)) for seed in (0, 1) for f in PROBES.tolist()]
    found = [three_parts(result) for result in student.many(calls)]
    shares, again = np.reshape(
        [[len(rows) / PROBE_ROWS for rows in own] for own in found], (2, 2, 3)
    )

    def are(expected):
        return np.abs(shares - np.asarray(expected)).max() < SAME_SHARE

    if np.abs(shares - again).max() > SAME_SHARE:
        return "sizes_left_to_chance"
    if are(PROBES):
        return name_of_fault(student, verify_split, PROBE_ROWS, RATIOS[0])
    if are(shares[0]):
        return "fractions_ignored"
    a, b, _ = PROBES.T
    if are(np.transpose([a, np.maximum(b - a, 0), 1 - b])):
        return "size_used_as_position"
    for order in itertools.permutations(range(3)):
        if are(PROBES[:, order]):
            return "parts_in_wrong_order"
        a, b, _ = PROBES[:, order].T
        if are(np.transpose([a, (1 - a) * b, (1 - a) * (1 - b)])[:, np.argsort(order)]):
            return "fraction_of_the_rest"
    return None


@holds(with_rng(4, (0.5, 0.25, 0.25)), count=1, shrink=0)
def gives_every_row_a_turn(student, n, *others):
    """On four rows, a shuffle that never leaves a row where it was shows within 96 states."""
    states = 96
    results = student.many(in_other_states((n, *others), states))
    for name, own in zip(PARTS, zip(*map(three_parts, results), strict=True), strict=True):
        count = (np.concatenate(own)[:, None] == np.arange(n)).sum(axis=0)
        text = f"In {states} states of `rng`, row {count.argmin()} was in the {name} part"
        text += f" {count.min()} times, and others far more often."
        require_even(count, states, min(count.mean() / states, 1), text)


@st.composite
def splits(draw, low=24, high=150):
    """Three fractions in thousandths, each at least a tenth."""
    if is_round():
        return draw(st.integers(10, 30)), draw(st.sampled_from(RATIOS)), draw(generators())
    thousandths = 100 + np.diff([0, *np.sort(draw(randomness()).integers(0, 701, 2)), 700])
    return draw(sizes(low, high)), tuple((thousandths / 1000).tolist()), draw(generators())


@st.composite
def splits_with_a_tiny_part(draw):
    """Only the test part: libraries rightly refuse to leave nothing to train on."""
    return draw(sizes(10, 24)), (0.6, 0.38, 0.02), draw(generators())


sound_split = functools.partial(
    Holds, check=explained(verify_split, cause_of_bad_split), direct=True
)
shuffled_split = functools.partial(is_shuffled, verify_split, cause_of_bad_split, "part")
# Sizes that round all down, all up and to halves, and sums that floats miss on either side.
AWKWARD_SPLITS = seeded_cases(
    (10, (0.7, 0.2, 0.1)),
    (11, (0.4, 0.3, 0.3)),
    (12, (0.4, 0.3, 0.3)),
    (19, (0.5, 0.3, 0.2)),
    (10, (0.5, 0.25, 0.25)),
    (100, (0.33, 0.56, 0.11)),
    (100, (0.29, 0.57, 0.14)),
    (100, (0.8, 0.1, 0.1)),
    (31, (1 / 3, 1 / 3, 1 / 3)),
    (2003, (0.6543, 0.2222, 0.1235)),
)

TINY_PART = "a part too small to hold a whole row"

train_val_test_split = Exercise(
    sound_split(splits(), count=6, examples=AWKWARD_SPLITS, shrink=FEW_TRIES),
    # 32 states are enough to expose a single row, or pair of rows, that never moves.
    shuffled_split((60, (0.4, 0.35, 0.25)), states=32),
    gives_every_row_a_turn,
    favours_no_stretch(lambda result: three_parts(result)[0], [(0.5, 0.25, 0.25)]),
    shuffled_split((143, (0.7, 0.2, 0.1)), states=5),  # no part's size is a whole number
    sound_split(splits_with_a_tiny_part(), count=2, edge=TINY_PART, shrink=6),
    points=3,
)

# ---- k_fold_indices


def length(value):
    return len(value) if isinstance(value, list | tuple) or getattr(value, "ndim", 0) else 0


def is_flat(value):
    return all(isinstance(item, int) or getattr(item, "ndim", 1) == 0 for item in value)


def pairs_in(result, n, k):
    folds = parts(result, f"a list of {k} pairs (train, validation)")
    lengths = list(map(length, folds))
    text = f"Expected {k} pairs (train, validation)."
    if lengths and all(lengths) and all(map(is_flat, folds)):
        is_parts = len(folds) == k and abs(sum(lengths) - n) < k
        mistake = "parts_not_paired" if is_parts else "one_fold_only" if len(folds) == 2 else None
        require(False, f"{text} You return {len(folds)} flat arrays.", mistake)
    require(k == 2 or lengths != [k, k], text, "two_lists_not_pairs")
    folds = [parts(fold, "each fold to be a pair (train, validation)", 2) for fold in folds]
    is_nested = k > 2 and any(length(a) == k - 1 and length(a[0]) > 1 for a, _ in folds)
    require(not is_nested, "A train part should be one flat array of rows.", "parts_not_joined")
    pairs = [(indices(a, "A train part"), indices(b, "A validation part")) for a, b in folds]
    if len(pairs) != k:
        text = f"{text} You return {len(pairs)}."
        require(len(pairs) != 1, text, "one_fold_only")
        is_cut_short = len(pairs) > k and all(len(rows) == n // k for _, rows in pairs[:k])
        mistake = "remainder_as_extra_fold" if is_cut_short and n % k else "wrong_number_of_folds"
        require(False, text, mistake)
    return pairs


def require_one_turn_each(pairs, n, k):
    trains, held_out = zip(*pairs, strict=True)
    try:
        require_shared_out(held_out, n, "validation part")
    except Complaint as complaint:
        share = len(np.unique(np.concatenate(held_out))) / n
        if sum(map(len, trains)) <= n + k < sum(map(len, held_out)):
            complaint.name = "pair_swapped"
        elif complaint.name == "rows_left_out" and {len(rows) for rows in held_out} == {n // k}:
            complaint.name = "remainder_dropped"
        elif complaint.name == "rows_shared" and len(set(map(frozenset, held_out))) == 1:
            complaint.name = "same_fold_every_time"
        elif complaint.name == "rows_shared" and n > 300 and 0.55 < share < 0.78:
            # On this many rows, parts that are drawn independently cover about two thirds.
            complaint.name = "drawn_afresh_for_each_fold"
        raise


def verify_folds(result, n, k):
    pairs = pairs_in(result, n, k)
    require_one_turn_each(pairs, n, k)
    lengths = [len(rows) for _, rows in pairs]
    if max(lengths) - min(lengths) > 1:
        text = f"The validation parts have sizes {lengths}, which differ by more than 1."
        require(lengths.count(n // k) < k - 1, text, "remainder_in_one_fold")
        is_greedy = max(lengths) == n // k + 1 and lengths.count(max(lengths)) == n // max(lengths)
        require(False, text, "fold_size_rounded_up" if is_greedy else "uneven_folds")
    for train, validation in pairs:
        try:
            require_shared_out([train, validation], n, "part of its fold")
        except Complaint as complaint:
            shared = "trains_on_every_row" if len(set(train)) == n else "validation_rows_in_train"
            complaint.name = {
                "rows_shared": shared,
                "rows_left_out": "training_rows_missing",
                "drawn_with_replacement": "training_rows_repeated",
            }.get(complaint.name, complaint.name)
            raise
    return [validation for _, validation in pairs]


def cause_of_bad_folds(student, complaint, n, k, rng):
    """The name of the mistake, from 403 rows in 5 folds: many rows, and a remainder of several."""
    if complaint.kind != Kind.RAISED:
        return name_of_fault(student, verify_folds, 403, 5)
    is_fussy = n % k and name_of_fault(student, verify_folds, n - n % k + k, k) is None
    return "needs_equal_parts" if is_fussy else None


@st.composite
def foldings(draw):
    k = draw(sizes(2, 7))
    return k + draw(sizes(1, 60)), k, draw(generators())


@st.composite
def one_row_each(draw):
    n = draw(sizes(3, 8, smallest=2))
    return n, n, draw(generators())


sound_folds = functools.partial(
    Holds, check=explained(verify_folds, cause_of_bad_folds), direct=True
)
shuffled_folds = functools.partial(is_shuffled, verify_folds, cause_of_bad_folds, "fold")
# (n, k) with and without a remainder, and with more folds than rows in a fold.
REMAINDERS = seeded_cases((6, 3), (7, 2), (8, 3), (13, 4), (9, 7), (61, 14), (601, 3))

LEAVE_ONE_OUT = "as many folds as rows"

k_fold_indices = Exercise(
    sound_folds(foldings(), count=4, examples=REMAINDERS, shrink=FEW_TRIES),
    # With two folds, 44 states expose a single row, or pair of rows, that never moves.
    shuffled_folds((61, 2), states=44),
    favours_no_stretch(lambda result: pairs_in(result, 1000, 2)[0][1], [2]),
    shuffled_folds((120, 4), states=5),  # with no remainder
    sound_folds(
        one_row_each(), count=1, examples=seeded_cases((2, 2)), edge=LEAVE_ONE_OUT, shrink=4
    ),
    points=4,
)

# ---- cross_validate


def model(name, setting):
    return Made(f"mlkit.models.{name}", (setting,))


MEAN, LINE, RIDGE = model("polynomial", 0), model("polynomial", 1), model("kernel_ridge", 8.0)
NEAREST = [model("neighbours", k) for k in (1, 2, 3)]
ONE, TWO = st.just(1), st.just(2)
COLUMNS, ROWS = sizes(2, 4, smallest=1), sizes(2, 4)
FOLDS, TEST_ROWS = sizes(3, 4, smallest=2), sizes(7, 20, smallest=2)


@st.composite
def fits(draw):
    # These stay well defined on repeated rows, so the order of the rows cannot matter.
    if is_round():
        return draw(st.sampled_from([MEAN, model("kernel_ridge", 1.0)]))
    return [RIDGE, model("kernel_ridge", 0.5), NEAREST[1]][draw(sizes(0, 2))]


@st.composite
def samples(draw, n, d, scale=1):
    if is_round():  # fixed features leave less to read, and less to shrink
        return np.arange(n * d, dtype=float).reshape(n, d), scale * draw(labels(n, 4)).astype(float)
    return draw(arrays((n, d))), draw(arrays(n, -4 * scale, 6 * scale))


def folds_named(fold_of):
    return [
        (np.flatnonzero(fold_of != i), np.flatnonzero(fold_of == i)) for i in np.unique(fold_of)
    ]


@st.composite
def validations(draw, folds=FOLDS, rows=ROWS, columns=COLUMNS, scale=1, keep=None):
    """Uneven folds with their rows in no order. `keep` turns them into an unusual kind."""
    k, size = draw(folds), 2 if is_round() else draw(rows)
    fold_of = np.repeat(np.arange(k), size + np.arange(k) % 3)
    found = folds_named(fold_of)
    if not is_round():
        mixed = draw(randomness()).permutation(len(fold_of))
        found = [(mixed[train], mixed[validation]) for train, validation in found]
    X, y = draw(samples(len(fold_of), draw(columns), scale))
    return draw(fits()), X, y, keep(found) if keep else found


def first_alone(folds):
    return folds[:1]


def with_rows_left_out(folds):
    return [(train[: max(2, len(train) // 2)], validation[1:]) for train, validation in folds]


def one_at_a_time(folds):
    return folds_named(np.arange(sum(map(len, folds[0]))))


PART_OF_THE_ROWS = "folds that leave some rows out"

cross_validate = matches_reference(
    some(validations(), 6, shrink=FEW_TRIES),
    some(validations(TWO, columns=ONE, scale=0.2), 2, shrink=FEW_TRIES),  # errors below 1
    some(validations(sizes(11, 12), sizes(10, 11), scale=100), 1, shrink=0),
    edges={
        "a single fold": some(validations(keep=first_alone), 2),
        PART_OF_THE_ROWS: some(validations(keep=with_rows_left_out), 2),
        "one-row parts": some(validations(TWO, TWO, keep=one_at_a_time), 1),
    },
    shrink=16,
    points=4,
)

# ---- select_model
#
# A choice says little, so these contests were searched for. Each gives the labels at x = 0 to 6,
# each row's fold, and the candidates. Their validation errors are at least 5% apart, and every
# known wrong way of choosing picks a loser in three or more of them.
CONTESTS = [
    ("2792321", "1210012", [MEAN, NEAREST[0], RIDGE, NEAREST[2]]),
    ("6956654", "2210121", [NEAREST[1], MEAN, NEAREST[0]]),
    ("7996846", "1012001", [NEAREST[1], MEAN, NEAREST[2]]),
    ("0725274", "1120122", [NEAREST[2], RIDGE, LINE, MEAN]),
    ("3575495", "1112220", [RIDGE, LINE, NEAREST[2]]),
    ("9955207", "0012022", [NEAREST[2], NEAREST[0], MEAN, NEAREST[1]]),
    ("6754899", "2102001", [NEAREST[2], NEAREST[1], MEAN, LINE]),
    ("2258386", "0020212", [RIDGE, NEAREST[1], LINE]),
    ("1646877", "0021102", [MEAN, NEAREST[2], NEAREST[1], RIDGE]),
    ("3943681", "0020122", [RIDGE, NEAREST[0], NEAREST[1]]),
]
NAMES = ["oak", "ash", "yew", "elm", "willow", "birch", "pine", "alder", "maple", "fir", "lime"]


def contest(values, fold_of, entrants, names=NAMES, scale=1, x=range(7)):
    y, fold_of = (np.array(list(digits), dtype=float) for digits in (values, fold_of))
    candidates = dict(zip(names, entrants, strict=False))
    return candidates, np.array(x, dtype=float)[:, None], scale * y, folds_named(fold_of)


@st.composite
def contests(draw):
    """New names, another order and shifted labels, none of which changes any model's error."""
    if is_round():
        return contest(*draw(st.sampled_from(CONTESTS)))
    rng = draw(randomness())
    values, fold_of, entrants = CONTESTS[rng.integers(len(CONTESTS))]
    entrants = [entrants[i] for i in rng.permutation(len(entrants))]
    candidates, X, y, folds = contest(values, fold_of, entrants, rng.permutation(NAMES).tolist())
    return candidates, X, y + rng.integers(-20, 20), folds


@st.composite
def large_contests(draw):
    """Only one candidate, late in the list, can follow the steep slope of the last feature."""
    rng = draw(randomness())
    X, noise = data.sparse_linear(40, 3, label_noise=2, seed=rng)
    y = noise - X @ data.SPARSE_WEIGHTS + 30 * X[:, 2]
    entrants = [model("kernel_ridge", lam) for lam in rng.uniform(4, 40, 10).round(1).tolist()]
    entrants.insert(int(rng.integers(8, 11)), model("kernel_ridge", 0.001))
    candidates = dict(zip(rng.permutation(NAMES).tolist(), entrants, strict=True))
    return candidates, X.round(2), y.round(2), folds_named(np.arange(40) % 2)


RISING = "0325587", "0101010"  # a line fits these far better than their mean does
CLOSE = [RIDGE, model("kernel_ridge", 8.1)]  # their errors are all but equal
TWINS = [0, 0, 4, 4, 0, 0, 4]  # each row has its like in the other fold
HOLD_OUT = [(np.array([0, 1]), np.array([2]))]
# Both predict the same for the row midway between two others, with different training errors.
TIED = (*contest("0490000", RISING[1], NEAREST[1::-1], x=[0, 2, 1, 0, 0, 0, 0])[:3], HOLD_OUT)

select_model = matches_reference(
    some(contests(), 3, examples=[contest(*c) for c in CONTESTS], round_cases=False, shrink=8),
    some(large_contests(), 1, shrink=0),
    edges={
        "an exact tie": fixed(
            contest(*RISING, [RIDGE, RIDGE]),
            contest(*RISING, [MEAN, LINE, LINE, MEAN, LINE], ["fir", "ash", "yew", "oak", "elm"]),
        ),
        "an exact tie between different models": fixed(TIED),
        "very large errors": fixed(contest(*RISING, [MEAN, LINE, RIDGE], scale=1e10)),
        "errors that differ only a little": fixed(
            contest(*RISING, [MEAN, LINE], scale=0.002),
            contest(*RISING, CLOSE[::-1]),
            contest(*RISING, [MEAN, LINE], scale=1e-6),
        ),
        "an error of exactly 0": fixed(
            contest("2255225", "0000111", [MEAN, NEAREST[0], RIDGE], x=TWINS)
        ),
        "a single candidate": fixed(contest(*RISING, [LINE])),
        PART_OF_THE_ROWS: fixed((*contest("0129200", RISING[1], [MEAN, LINE])[:3], HOLD_OUT)),
    },
    points=3,
)

# ---- learning_curve


@st.composite
def curves(draw, rows=ROWS, tests=TEST_ROWS, columns=COLUMNS, scale=1, keep=None):
    """Sizes that rise in uneven steps. `keep` turns them into an unusual kind."""
    if is_round():
        chosen, spare, test_rows = [2, 3, 4], 1, min(draw(tests), 3)
    else:
        steps = [sizes(3, 5), sizes(1, 2), rows, *[sizes(1, 9)] * draw(sizes(0, 2))]
        chosen = np.cumsum([draw(step) for step in steps]).tolist()
        spare, test_rows = draw(sizes(1, 4)), draw(tests)
    d = draw(columns)
    X, y = draw(samples(chosen[-1] + spare, d, scale))
    X_test, y_test = draw(samples(test_rows, d, scale))
    return draw(fits()), X, y, X_test, y_test, keep(chosen, len(y)) if keep else chosen


def from_two_to_all(chosen, n):
    return sorted({2, chosen[1], n})


def out_of_order(chosen, n):
    return [chosen[1], chosen[2], chosen[0], chosen[1]]


SMALL_CURVES = curves(tests=sizes(2, 5), columns=ONE, scale=0.2, keep=from_two_to_all)

learning_curve = matches_reference(
    some(curves(), 5, shrink=FEW_TRIES),
    some(SMALL_CURVES, 2, shrink=FEW_TRIES),
    some(curves(sizes(110, 130), sizes(210, 260), scale=100), 1, shrink=0),
    edges={
        "sizes that fall or repeat": some(curves(keep=out_of_order), 2),
        "a single size": some(curves(keep=lambda chosen, n: chosen[:1]), 1),
        "a single test row": some(curves(tests=ONE), 1),
    },
    shrink=16,
    points=3,
)

# ---- Experiments
#
# An experiment's result is settled by its data, which are screened with a wider margin than is then
# asked for. The rows are independent, so consecutive ones make a fair fold or part.
ERROR = "mean squared error"


def error_curves(x, training, other, name="validation"):
    colour = 1 if name == "validation" else 2
    return [Series("training", x, training, "joined"), Series(name, x, other, "joined", colour)]


def cubic_in_folds(rng):
    x, y = data.cubic(30, seed=rng)
    folds = folds_named(np.arange(30) // 6)
    return {"X": x[:, None], "y": y, "folds": folds, "degrees": list(range(1, 13))}


def is_clear_u(run, setup):
    """The U is deep but fits the plot, and degree 3 wins by more than rounding could undo."""
    result = run(**setup)
    errors, (best, second) = result["validation"], np.sort(result["validation"])[:2]
    is_deep = min(errors[0], errors[-1]) > 4 * best and errors.max() < 1000
    return is_deep and result["degree"] == 3 and second > 1.02 * best


def plot_u_curve(result, setup):
    x, degree, grid = setup["X"][:, 0], round(result["degree"]), np.linspace(-1, 1, 100)
    errors = error_curves(setup["degrees"], result["training"], result["validation"])
    errors.append(Series("chosen", [degree], style="rule", colour=6))
    fitted = [Series("samples", x, setup["y"], "points", colour=6)]
    for own, style in [(1, "dashed"), (12, "dashed"), (degree, "line")]:
        curve = models.polynomial(own)(setup["X"], setup["y"])(grid[:, None])
        fitted.append(Series(f"degree {own}", grid, curve, style, len(fitted) + 1))
    return [
        Panel("Error against degree", "degree", ERROR, errors, log_y=True),
        Panel("Your choice (solid), and the extremes", "x", "y", fitted, y_range=(-6, 11)),
    ]


@experiment(points=1, data=cubic_in_folds, plot=plot_u_curve, screen=is_clear_u)
def u_curve(result, setup):
    """Training error only falls with the degree. Validation error falls, and then rises again."""
    training, validation = result["training"], result["validation"]
    require(
        0 < training[-1] < training[2] < training[0] / 2,
        "The training error should fall from degree 1 to 3, and again from 3 to 12.",
    )
    require(
        min(validation[0], validation[-1]) > 2 * validation.min() > 0,
        "The validation error should be far higher at degrees 1 and 12 than at its lowest.",
    )
    require(
        3 <= result["degree"] <= 5 and result["degree"] == setup["degrees"][validation.argmin()],
        f"The choice should be the bottom of the U, near 3, and not degree {result['degree']:g}.",
    )


def wide_data_in_parts(rng):
    X, y = data.sparse_linear(200, 138, label_noise=1, seed=rng)
    rows = {"train": np.arange(140), "validation": np.arange(140, 180), "test": np.arange(180, 200)}
    return {"X": X, "y": y, **rows, "lams": 10.0 ** np.arange(-6, 3)}


def is_clear_choice(run, setup):
    """Both extremes lose widely, and one λ wins by more than rounding could undo."""
    result = run(**setup)
    (weakest, chosen, strongest), (best, second) = result["test"], np.sort(result["validation"])[:2]
    return min(weakest, strongest) > 2.5 * chosen and weakest < 100 and second > 1.02 * best


def plot_lambda(result, setup):
    lams, lam = setup["lams"], result["λ"]
    errors = error_curves(lams, result["training"], result["validation"])
    errors.append(Series("chosen", [lam], style="rule", colour=6))
    powers = np.log10([lams[0], lam, lams[-1]])
    tested = [
        Series("test", powers, result["test"], "bars", colour=2),
        Series("chosen", powers[1:2], style="rule", colour=6),
    ]
    return [
        Panel("Error against λ", "λ", ERROR, errors, log_x=True, log_y=True),
        Panel("The test part, opened last", "log₁₀ λ", ERROR, tested),
    ]


@experiment(points=1, data=wide_data_in_parts, plot=plot_lambda, screen=is_clear_choice)
def choose_lambda(result, setup):
    """The λ that was chosen on the validation part also beats both extremes on the test part."""
    (weakest, chosen, strongest), best = result["test"], result["validation"].argmin()
    require(
        result["λ"] == setup["lams"][best],
        f"The validation error is least at λ = {setup['lams'][best]:g}, yet {result['λ']:g} won.",
    )
    require(
        min(weakest, strongest) > 1.5 * chosen > 0,
        f"On the test part the chosen λ should clearly beat both extremes. Its error is "
        f"{chosen:.3g}, against {weakest:.3g} and {strongest:.3g}.",
    )


def growing_cubic(rng):
    x, y = data.cubic(256 + 1000, label_noise=1, seed=rng)
    rows = {"X": x[:256, None], "y": y[:256], "X_test": x[256:, None], "y_test": y[256:]}
    return rows | {"sizes": [8, 16, 32, 64, 128, 256]}


def is_clear_closing(run, setup):
    """The curves start far apart as in a textbook, and end near 1, the variance of the noise."""
    result = run(**setup)
    (training, test), line = result["degree 5"], result["degree 1"]
    is_level = np.abs([training[-1] - 1, test[-1] - 1]).max() < 0.15
    is_typical = line[0][0] < line[0][-1] and line[1][0] > line[1][-1] and training[0] < 0.5
    return is_level and is_typical and 4 < test[0] == test.max() < 40


def plot_learning(result, setup):
    noise = Series("noise", [setup["sizes"][0], setup["sizes"][-1]], [1, 1], "dashed", colour=6)
    return [
        Panel(
            f"Learning curve, {name}",
            "training rows",
            ERROR,
            [*error_curves(setup["sizes"], *errors, "test"), noise],
            log_x=True,
            log_y=True,
        )
        for name, errors in result.items()
    ]


@experiment(points=1, data=growing_cubic, plot=plot_learning, screen=is_clear_closing)
def more_data(result, setup):
    """With more rows there is less room to fit the noise, and the two errors draw together."""
    training, test = result["degree 5"]
    first, last = test[0] - training[0], test[-1] - training[-1]
    require(
        abs(last) < first / 3,
        "For degree 5 the test error should start above the training error, and the gap should end "
        f"below a third of its start. Yours goes from {first:.3g} to {last:.3g}.",
    )
    require(
        0.5 < test[-1] < 2 and 0.5 < training[-1] < 2,
        "With 256 rows both errors should be near 1, the variance of the noise. Yours are "
        f"{training[-1]:.3g} and {test[-1]:.3g}.",
    )
