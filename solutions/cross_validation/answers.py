"""Right answers to the cross-validation lesson, written in other ways. For staff only."""

import math
import random

import numpy as np

from mlkit.checking import answer_of
from reference import cross_validate

SQUARED = "A difference has the same square either way round."
EQUIVALENT: dict[str, str] = {
    "cross_validate: `held_out.append(np.mean((y[validation] - predictor(X[validation])) ** 2))` -> `held_out.append(np.mean((predictor(X[validation]) - y[validation]) ** 2))`": SQUARED,
    "cross_validate: `training.append(np.mean((y[train] - predictor(X[train])) ** 2))` -> `training.append(np.mean((predictor(X[train]) - y[train]) ** 2))`": SQUARED,
    "learning_curve: `test_errors.append(np.mean((y_test - predictor(X_test)) ** 2))` -> `test_errors.append(np.mean((predictor(X_test) - y_test) ** 2))`": SQUARED,
    "learning_curve: `train_errors.append(np.mean((y[:m] - predictor(X[:m])) ** 2))` -> `train_errors.append(np.mean((predictor(X[:m]) - y[:m]) ** 2))`": SQUARED,
}


def squared_error_by_loop(predictor, X, y, rows):
    return sum((y[i] - predictor(X[i : i + 1])[0]) ** 2 for i in rows) / len(rows)


@answer_of("train_val_test_split")
def split_rounded_down_and_sorted(n, fractions, rng):
    rows = list(range(n))
    rng.shuffle(rows)
    train, validation = int(n * fractions[0]), int(n * fractions[1])
    return [sorted(part) for part in np.split(np.array(rows), [train, train + validation])]


@answer_of("train_val_test_split")
def split_rounded_up_from_the_test_part(n, fractions, rng):
    assert math.isclose(sum(fractions), 1)
    left, taken = set(range(n)), []
    for fraction in fractions[:0:-1]:
        size = min(math.ceil(n * fraction), len(left))
        taken.append(rng.choice(sorted(left), size, replace=False))
        left -= set(taken[-1].tolist())
    return left, taken[1], taken[0]


@answer_of("train_val_test_split")
def split_by_shuffled_labels(n, fractions, rng):
    labels = np.searchsorted(np.cumsum(fractions)[:2], (np.arange(n) + 0.5) / n)
    labels = labels[rng.spawn(1)[0].random(n).argsort()]
    return (np.flatnonzero(labels == part) for part in range(3))


@answer_of("train_val_test_split")
def split_by_a_generator_seeded_from_rng(n, fractions, rng):
    rows = random.Random(int(rng.integers(1000))).sample(range(n), n)
    first, second = int(n * fractions[0]), n - int(n * fractions[2])
    return rows[:first], rows[first:second], rows[second:]


@answer_of("k_fold_indices")
def folds_by_array_split(n, k, rng):
    parts = np.array_split(rng.permutation(n), k)
    return [(np.concatenate(parts[:i] + parts[i + 1 :]), parts[i]) for i in range(k)]


@answer_of("k_fold_indices")
def folds_dealt_like_cards(n, k, rng):
    rows = list(range(n))
    for i in range(n - 1, 0, -1):
        j = rng.integers(i + 1)
        rows[i], rows[j] = rows[j], rows[i]
    for held_out in sorted(sorted(rows[i::k]) for i in range(k)):
        yield [row for row in range(n) if row not in held_out], held_out


@answer_of("k_fold_indices")
def larger_folds_anywhere(n, k, rng):
    sizes = rng.permutation([n // k + (i < n % k) for i in range(k)])
    fold_of = rng.permuted(np.repeat(np.arange(k), sizes))
    return tuple([np.where(fold_of != i)[0], np.where(fold_of == i)[0]] for i in range(k))


@answer_of("k_fold_indices")
def folds_by_a_generator_seeded_from_rng(n, k, rng):
    rows = np.random.RandomState(rng.integers(2**32)).permutation(n).astype(np.uint32)
    spans = [slice(i * n // k, (i + 1) * n // k) for i in range(k)]
    return [(np.delete(rows, span), rows[span]) for span in spans]


@answer_of("cross_validate")
def validate_row_by_row(fit, X, y, folds):
    totals = [0, 0]
    for fold in folds:
        predictor = fit([X[i] for i in fold[0]], [y[i] for i in fold[0]])
        for part in (0, 1):
            totals[part] += squared_error_by_loop(predictor, X, y, fold[part]) / len(folds)
    return totals


@answer_of("cross_validate")
def validate_with_masks(fit, X, y, folds):
    table = []
    for fold in folds:
        masks = [np.isin(np.arange(len(y)), rows) for rows in fold]
        squares = np.square(fit(X[masks[0]], y[masks[0]])(X) - y)
        table.append([squares.mean(where=mask) for mask in masks])
    return np.mean(table, axis=0)


@answer_of("cross_validate")
def validate_lazily_in_float32(fit, X, y, folds):
    predictors = [fit(X.take(train, axis=0), y.take(train)) for train, _ in folds]
    for parts in zip(*folds, strict=True):
        misses = [f(X[rows]) - y[rows] for f, rows in zip(predictors, parts, strict=True)]
        yield np.float32(sum(miss @ miss / miss.size for miss in misses) / len(folds))


@answer_of("select_model")
def select_by_keeping_the_best(candidates, X, y, folds):
    best, lowest = None, math.inf
    for name, fit in candidates.items():
        _, error = cross_validate(fit, X, y, folds)
        print(name, error)
        if error < lowest:
            best, lowest = name, error
    return best


@answer_of("select_model")
def select_by_argmin_of_totals(candidates, X, y, folds):
    totals = np.zeros(len(candidates))
    for train, validation in folds:
        for place, fit in enumerate(candidates.values()):
            totals[place] += squared_error_by_loop(fit(X[train], y[train]), X, y, validation)
    return np.array(list(candidates))[totals.argmin()]


@answer_of("select_model")
def select_by_a_stable_sort_of_roots(candidates, X, y, folds):
    roots = {name: cross_validate(fit, X, y, folds)[1] ** 0.5 for name, fit in candidates.items()}
    return sorted(roots, key=roots.get)[0]


@answer_of("learning_curve")
def curve_row_by_row(fit, X, y, X_test, y_test, sizes):
    predictors = {m: fit(X[:m], y[:m]) for m in sizes}
    return (
        [squared_error_by_loop(predictors[m], X, y, range(m)) for m in sizes],
        (squared_error_by_loop(predictors[m], X_test, y_test, range(len(y_test))) for m in sizes),
    )


@answer_of("learning_curve")
def curve_by_cross_validate(fit, X, y, X_test, y_test, sizes):
    rows, labels = np.vstack([X, X_test]), np.append(y, y_test)
    test = np.arange(len(y), len(labels))
    pairs = [cross_validate(fit, rows, labels, [(np.arange(m), test)]) for m in sizes]
    return zip(*pairs, strict=True)


@answer_of("learning_curve")
def curve_as_one_table(fit, X, y, X_test, y_test, sizes):
    table = np.empty((2, len(sizes)))
    for column, m in enumerate(sizes):
        predictor = fit(X[:m], y[:m])
        misses = (predictor(X) - y)[:m], predictor(X_test) - y_test
        table[:, column] = [np.linalg.norm(miss) ** 2 / len(miss) for miss in misses]
    return table
