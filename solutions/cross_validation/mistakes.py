"""Wrong answers to the cross-validation lesson, each with its hint. For staff only."""

import numpy as np

from mlkit.checking import mistake_of
from reference import cross_validate


def cut(rows, fractions):
    n = len(rows)
    return np.split(rows, [round(n * fractions[0]), round(n * (fractions[0] + fractions[1]))])


def swapped_anywhere(n, rng):
    rows = list(range(n))
    for place, other in enumerate(rng.integers(n, size=n).tolist()):
        rows[place], rows[other] = rows[other], rows[place]
    return np.array(rows)


def paired(n, parts):
    return [(np.setdiff1d(np.arange(n), part), part) for part in parts]


def shuffled_parts(n, k, rng):
    return np.array_split(rng.permutation(n), k)


def mse(y, y_hat):
    return np.mean((y - y_hat) ** 2)


def mae(y, y_hat):
    return np.mean(np.abs(y - y_hat))


def rmse(y, y_hat):
    return np.sqrt(mse(y, y_hat))


def sse(y, y_hat):
    return np.sum((y - y_hat) ** 2)


def bias(y, y_hat):
    return np.mean(y - y_hat)


def squared_bias(y, y_hat):
    return bias(y, y_hat) ** 2


def spread(y, y_hat):
    return np.var(y - y_hat)


def every_pair(y, y_hat):
    return mse(y[:, None], y_hat)


def one_short(y, y_hat):
    return sse(y, y_hat) / (len(y) - 1)


def by_fold(fit, X, y, folds, error=mse):
    """One row for each fold: its training error and its validation error."""
    table = []
    for train, validation in folds:
        predictor = fit(X[train], y[train])
        table.append([error(y[rows], predictor(X[rows])) for rows in (train, validation)])
    return np.array(table).reshape(-1, 2)


def means(fit, X, y, folds, error=mse):
    return tuple(by_fold(fit, X, y, folds, error).mean(axis=0))


def pooled(fit, X, y, folds):
    counts = np.sum([(len(train), len(validation)) for train, validation in folds], axis=0)
    return tuple(by_fold(fit, X, y, folds, sse).sum(axis=0) / counts)


def already_fitted(fit, X, y):
    predictor = fit(X, y)
    return lambda X, y: predictor


def flipped(folds):
    return [(validation, train) for train, validation in folds]


def with_the_rest(n, folds):
    return paired(n, [validation for _, validation in folds])


def scores(candidates, X, y, folds):
    return {name: cross_validate(fit, X, y, folds)[1] for name, fit in candidates.items()}


def lowest(candidates, score):
    return min(candidates, key=lambda name: score(candidates[name]))


def lowest_below(errors, best, best_error):
    for name, error in errors.items():
        if error < best_error:
            best, best_error = name, error
    return best


def curve(fit, X, y, X_test, y_test, sizes, error=mse):
    train_errors, test_errors = [], []
    for m in sizes:
        predictor = fit(X[:m], y[:m])
        train_errors.append(error(y[:m], predictor(X[:m])))
        test_errors.append(error(y_test, predictor(X_test)))
    return np.array(train_errors), np.array(test_errors)


@mistake_of("train_val_test_split", "rows_left_out")
def every_size_rounded_down(n, fractions, rng):
    """Three sizes that are each rounded need not add up to `n`, and a slice stops just before its
    end. Let each part start where the last one stopped, and the final part take all that is left.
    """
    ends = np.cumsum([int(n * fraction) for fraction in fractions])
    return np.split(rng.permutation(n), ends)[:3]


@mistake_of("train_val_test_split", "rows_left_out")
def last_cut_from_a_float_sum(n, fractions, rng):
    return np.split(rng.permutation(n), (np.cumsum(fractions) * n).astype(int))[:3]


@mistake_of("train_val_test_split", "rows_left_out")
def every_size_rounded(n, fractions, rng):
    ends = np.cumsum([round(n * fraction) for fraction in fractions])
    return np.split(rng.permutation(n), ends)[:3]


@mistake_of("train_val_test_split", "rows_shared")
def shuffled_for_each_part(n, fractions, rng):
    """A row that is trained on cannot also judge the model. Take all three parts from one shuffle,
    each starting just where the last one stopped.
    """
    return [cut(rng.permutation(n), fractions)[part] for part in range(3)]


@mistake_of("train_val_test_split")
def empty_part_takes_everything(n, fractions, rng):
    """A part that should be empty holds every row. `-0` is just `0`, so a slice that counts back
    from the end starts at the beginning when its size is 0.
    """
    rows, train, test = rng.permutation(n), round(n * fractions[0]), round(n * fractions[2])
    return rows[:train], rows[train : n - test], rows[-test:]


@mistake_of("train_val_test_split", "drawn_with_replacement")
def split_with_replacement(n, fractions, rng):
    """Independent draws can pick one row twice and miss another, and `rng.choice` draws like that
    unless told not to. You need every row once, in a random order.
    """
    return cut(rng.choice(n, n), fractions)


@mistake_of("train_val_test_split", "no_such_row")
def split_counted_from_one(n, fractions, rng):
    """The parts hold row numbers, which count from 0."""
    return cut(rng.permutation(n) + 1, fractions)


@mistake_of("train_val_test_split")
def parts_in_wrong_order(n, fractions, rng):
    """The sizes are right, but belong to other parts. Both the fractions and the result go:
    training, validation, test.
    """
    train, validation, test = cut(rng.permutation(n), fractions)
    return train, test, validation


@mistake_of("train_val_test_split")
def fractions_ignored(n, fractions, rng):
    """Your sizes stay the same when `fractions` changes. 7:2:1 is only one possible ratio."""
    return cut(rng.permutation(n), (0.7, 0.2, 0.1))


@mistake_of("train_val_test_split")
def fraction_of_the_rest(n, fractions, rng):
    """One fraction is applied to the rows that are left after the first cut. Each is a share of
    all `n` rows.
    """
    train, rest = np.split(rng.permutation(n), [int(n * fractions[0])])
    return train, *np.split(rest, [int(len(rest) * fractions[1])])


@mistake_of("train_val_test_split")
def size_used_as_position(n, fractions, rng):
    """The second cut is made at the validation part's size. That part starts where the training
    part ends, so its end lies further on.
    """
    return np.split(rng.permutation(n), [int(n * fractions[0]), int(n * fractions[1])])


@mistake_of("train_val_test_split")
def sizes_left_to_chance(n, fractions, rng):
    """Your sizes change with the state of `rng`, as they do when each row draws its own part. Fix
    the sizes first, and leave to chance only which rows fill them.
    """
    part_of = rng.choice(3, n, p=fractions)
    return [np.flatnonzero(part_of == part) for part in range(3)]


@mistake_of("train_val_test_split", "wrong_sizes")
def fractions_rounded(n, fractions, rng):
    """Work out each size from `n` and that part's own fraction, and round only at the end."""
    return cut(rng.permutation(n), np.round(fractions, 2))


@mistake_of("train_val_test_split")
def exact_sum_demanded(n, fractions, rng):
    """It works only when the fractions add up to exactly 1. Floats are rounded, so their sum can
    miss 1 by a hair: never test it with `==`.
    """
    if fractions[0] + fractions[1] + fractions[2] != 1:
        raise ValueError("the fractions must add up to 1")
    return cut(rng.permutation(n), fractions)


@mistake_of("train_val_test_split", "none_used_as_array")
def split_of_what_shuffle_returns(n, fractions, rng):
    """Something is `None` where an array is needed. `rng.shuffle` changes the array that it is
    given, and returns nothing.
    """
    return cut(rng.shuffle(np.arange(n)), fractions)


@mistake_of("train_val_test_split", "mask_not_indices")
def split_as_masks(n, fractions, rng):
    """Return the numbers of the rows where each mask is true."""
    return [np.isin(np.arange(n), part) for part in cut(rng.permutation(n), fractions)]


@mistake_of("train_val_test_split", "not_shuffled")
def split_in_order(n, fractions, rng):
    """Files are often sorted, so shuffle the rows before you cut them. `rng.permutation` returns a
    new array, while `rng.shuffle` changes the one that it is given.
    """
    rows = np.arange(n)
    rng.permutation(rows)
    return cut(rows, fractions)


@mistake_of("train_val_test_split", "own_seed")
def split_with_own_seed(n, fractions, rng):
    """A seed of your own gives every caller the same split for ever. Draw from the `rng` that is
    passed in.
    """
    return cut(np.random.default_rng(42).permutation(n), fractions)


@mistake_of("train_val_test_split", "global_generator")
def split_with_global_generator(n, fractions, rng):
    """`np.random.permutation`, the `random` module and a new `default_rng()` know nothing of the
    caller's seed. Use the methods of `rng` itself.
    """
    return cut(np.random.permutation(n), fractions)


@mistake_of("train_val_test_split", "shuffled_after_cutting")
def split_then_shuffled(n, fractions, rng):
    """Shuffling inside a part moves no row to another part. Shuffle first, and cut afterwards."""
    return [rng.permutation(part) for part in cut(np.arange(n), fractions)]


@mistake_of("train_val_test_split", "rows_kept_in_runs")
def split_rotated(n, fractions, rng):
    """Moving the cuts leaves neighbours together, and in a sorted file neighbours are alike.
    Shuffle the rows themselves.
    """
    return cut(np.roll(np.arange(n), rng.integers(n)), fractions)


@mistake_of("train_val_test_split")
def one_part_never_changes(n, fractions, rng):
    """All three parts must be random. Shuffle all the rows before you set any aside."""
    kept = round(n * (fractions[0] + fractions[1]))
    return cut(np.concatenate([rng.permutation(kept), np.arange(kept, n)]), fractions)


@mistake_of("train_val_test_split", "partly_shuffled")
def last_row_never_moved(n, fractions, rng):
    """Every row, the first and the last too, needs the same chance of each part."""
    return cut(np.append(rng.permutation(n - 1), n - 1), fractions)


@mistake_of("train_val_test_split", "partly_shuffled")
def only_the_training_rows_drawn(n, fractions, rng):
    train = rng.choice(n, round(n * fractions[0]), replace=False)
    return cut(np.append(train, np.setdiff1d(np.arange(n), train)), fractions)


@mistake_of("train_val_test_split", "partly_shuffled")
def no_row_may_stay(n, fractions, rng):
    rows = np.arange(n)
    for place in range(n - 1, 0, -1):
        other = rng.integers(place)
        rows[[place, other]] = rows[[other, place]]
    return cut(rows, fractions)


@mistake_of("train_val_test_split", "partly_shuffled")
def split_by_naive_swaps(n, fractions, rng):
    return cut(swapped_anywhere(n, rng), fractions)


@mistake_of("k_fold_indices")
def remainder_dropped(n, k, rng):
    """Every part has `n // k` rows, so the rows left over are never validated. Share them out, one
    to a part.
    """
    rows, size = rng.permutation(n), n // k
    return paired(n, [rows[i * size : (i + 1) * size] for i in range(k)])


@mistake_of("k_fold_indices")
def remainder_in_one_fold(n, k, rng):
    """One part takes all the rows that are left over. Share them out, one to a part."""
    return paired(n, np.split(rng.permutation(n), n // k * np.arange(1, k)))


@mistake_of("k_fold_indices")
def remainder_as_extra_fold(n, k, rng):
    """The rows left over have become a fold of their own. Share them among the `k` parts."""
    rows, size = rng.permutation(n), n // k
    return paired(n, [rows[start : start + size] for start in range(0, n, size)])


@mistake_of("k_fold_indices")
def fold_size_rounded_up(n, k, rng):
    """Your parts take `n / k` rows, rounded up, until the rows run out. Only as many parts as there
    are rows left over should have the larger size.
    """
    rows, size = rng.permutation(n), -(-n // k)
    return paired(n, [rows[i * size : (i + 1) * size] for i in range(k)])


@mistake_of("k_fold_indices", "uneven_folds")
def each_row_draws_its_fold(n, k, rng):
    """Settle the sizes first, as evenly as `n` allows, and leave to chance only which rows fill
    them.
    """
    fold_of = rng.integers(k, size=n)
    return paired(n, [np.flatnonzero(fold_of == i) for i in range(k)])


@mistake_of("k_fold_indices", "rows_left_out")
def slices_one_short(n, k, rng):
    """Each part should start just where the last one stopped, and the final one reach the end. A
    slice stops before its end.
    """
    return paired(n, [part[:-1] for part in shuffled_parts(n, k, rng)])


@mistake_of("k_fold_indices", "rows_shared")
def starts_ignore_the_larger_folds(n, k, rng):
    """Each part should start just where the last one stopped, whatever size that one had."""
    rows, size = rng.permutation(n), n // k
    return paired(n, [rows[i * size : (i + 1) * size + (i < n % k)] for i in range(k)])


@mistake_of("k_fold_indices")
def drawn_afresh_for_each_fold(n, k, rng):
    """Your validation parts are drawn independently, so some rows get several turns and others
    none. Shuffle once, before the loop.
    """
    return paired(n, [shuffled_parts(n, k, rng)[i] for i in range(k)])


@mistake_of("k_fold_indices")
def same_fold_every_time(n, k, rng):
    """All your folds hold out the same rows. Each should move on to the next part."""
    return paired(n, [rng.permutation(n)[: n // k]] * k)


@mistake_of("k_fold_indices", "drawn_with_replacement")
def folds_with_replacement(n, k, rng):
    """Independent draws can pick one row twice and miss another, and `rng.choice` draws like that
    unless told not to. You need every row once, in a random order.
    """
    return paired(n, np.array_split(rng.integers(n, size=n), k))


@mistake_of("k_fold_indices", "no_such_row")
def folds_counted_from_one(n, k, rng):
    """The parts hold row numbers, which count from 0."""
    return [(train + 1, part + 1) for train, part in paired(n, shuffled_parts(n, k, rng))]


@mistake_of("k_fold_indices")
def pair_swapped(n, k, rng):
    """Each pair is the wrong way round. The training rows, which are most of them, come first."""
    return flipped(paired(n, shuffled_parts(n, k, rng)))


@mistake_of("k_fold_indices")
def parts_not_paired(n, k, rng):
    """You return the parts alone. Each fold is a pair: all the other rows, and then that part."""
    return shuffled_parts(n, k, rng)


@mistake_of("k_fold_indices")
def two_lists_not_pairs(n, k, rng):
    """You return all the training parts, and then all the validation parts. Keep each fold's two
    parts together.
    """
    return tuple(zip(*paired(n, shuffled_parts(n, k, rng)), strict=True))


@mistake_of("k_fold_indices")
def one_fold_only(n, k, rng):
    """Only one fold comes back. Collect each one inside the loop, and return after it."""
    return paired(n, shuffled_parts(n, k, rng))[:1]


@mistake_of("k_fold_indices", "wrong_number_of_folds")
def last_fold_missing(n, k, rng):
    """Every one of the `k` parts takes exactly one turn. Check where your loop starts and stops."""
    return paired(n, shuffled_parts(n, k, rng))[:-1]


@mistake_of("k_fold_indices")
def trains_on_every_row(n, k, rng):
    """Your training part is the whole data set, so the model has seen what it is judged on. Leave
    the validation rows out.
    """
    return [(np.arange(n), part) for part in shuffled_parts(n, k, rng)]


@mistake_of("k_fold_indices", "validation_rows_in_train")
def removed_by_position(n, k, rng):
    """The model must not see the rows that judge it. Check what you take out: after a shuffle, a
    row's number and its position in the array are different things.
    """
    rows = rng.permutation(n)
    return [(np.delete(rows, part), part) for part in np.array_split(rows, k)]


@mistake_of("k_fold_indices", "training_rows_missing")
def trains_on_later_parts_only(n, k, rng):
    """A fold trains on all the other parts, both those before its own and those after."""
    parts = shuffled_parts(n, k, rng)
    return [(np.concatenate([part[:0], *parts[i + 1 :]]), part) for i, part in enumerate(parts)]


@mistake_of("k_fold_indices", "training_rows_repeated")
def trains_twice_on_some_rows(n, k, rng):
    """A repeated row counts double in the fit. Join each of the other parts in just once."""
    return [(np.append(t, t[0]), part) for t, part in paired(n, shuffled_parts(n, k, rng))]


@mistake_of("k_fold_indices", "none_used_as_array")
def folds_of_what_shuffle_returns(n, k, rng):
    """Something is `None` where an array is needed. `rng.shuffle` changes the array that it is
    given, and returns nothing.
    """
    rows = rng.shuffle(np.arange(n))
    return paired(n, [rows[i::k] for i in range(k)])


@mistake_of("k_fold_indices")
def needs_equal_parts(n, k, rng):
    """It works only when `k` divides `n`. Otherwise some parts must take one row more."""
    return paired(n, np.split(rng.permutation(n), k))


@mistake_of("k_fold_indices")
def parts_not_joined(n, k, rng):
    """Your training part is still a collection of separate parts. Join them end to end."""
    parts = shuffled_parts(n, k, rng)
    return [(parts[:i] + parts[i + 1 :], parts[i]) for i in range(k)]


@mistake_of("k_fold_indices", "float_as_index")
def joined_to_an_empty_list(n, k, rng):
    """Sizes and row numbers must stay integers. Both `/` and joining to `[]` make floats."""
    return [(np.append([], t), part) for t, part in paired(n, shuffled_parts(n, k, rng))]


@mistake_of("k_fold_indices", "not_shuffled")
def folds_in_order(n, k, rng):
    """Files are often sorted, so shuffle the rows before you cut them. `rng.permutation` returns a
    new array, while `rng.shuffle` changes the one that it is given.
    """
    return paired(n, np.array_split(np.arange(n), k))


@mistake_of("k_fold_indices", "not_shuffled")
def folds_dealt_in_order(n, k, rng):
    return paired(n, [np.arange(i, n, k) for i in range(k)])


@mistake_of("k_fold_indices", "own_seed")
def folds_with_own_seed(n, k, rng):
    """A seed of your own gives every caller the same folds for ever. Draw from the `rng` that is
    passed in.
    """
    np.random.seed(0)
    return paired(n, np.array_split(np.random.permutation(n), k))


@mistake_of("k_fold_indices", "global_generator")
def folds_with_global_generator(n, k, rng):
    """`np.random.permutation`, the `random` module and a new `default_rng()` know nothing of the
    caller's seed. Use the methods of `rng` itself.
    """
    return paired(n, np.array_split(np.random.permutation(n), k))


@mistake_of("k_fold_indices", "shuffled_after_cutting")
def blocks_shuffled(n, k, rng):
    """Shuffling the parts, or the rows inside each, moves no row to another part. Shuffle first,
    and cut afterwards.
    """
    parts = np.array_split(np.arange(n), k)
    return paired(n, [parts[i] for i in rng.permutation(k)])


@mistake_of("k_fold_indices", "rows_kept_in_runs")
def folds_rotated(n, k, rng):
    """Moving the cuts leaves neighbours together, and in a sorted file neighbours are alike.
    Shuffle the rows themselves.
    """
    return paired(n, np.array_split(np.roll(np.arange(n), rng.integers(n)), k))


@mistake_of("k_fold_indices", "partly_shuffled")
def remainder_not_shuffled(n, k, rng):
    """Every row, the first and the last too, needs the same chance of each part."""
    rows = np.append(rng.permutation(n - n % k), np.arange(n - n % k, n))
    return paired(n, [rows[i::k] for i in range(k)])


@mistake_of("k_fold_indices", "partly_shuffled")
def folds_by_naive_swaps(n, k, rng):
    return paired(n, np.array_split(swapped_anywhere(n, rng), k))


@mistake_of("cross_validate")
def fitted_on_all_rows(fit, X, y, folds):
    """Your model is fitted to all the rows, so it has already seen those that judge it. Fit a new
    one in each fold, to that fold's training rows.
    """
    return means(already_fitted(fit, X, y), X, y, folds)


@mistake_of("cross_validate")
def fitted_once(fit, X, y, folds):
    """One fold's predictor is used for every fold, and has seen the others' validation rows. Each
    fold needs its own.
    """
    return means(already_fitted(fit, X[folds[0][0]], y[folds[0][0]]), X, y, folds)


@mistake_of("cross_validate", "fitted_once")
def last_predictor_for_all(fit, X, y, folds):
    return means(already_fitted(fit, X[folds[-1][0]], y[folds[-1][0]]), X, y, folds)


@mistake_of("cross_validate")
def refitted_on_validation(fit, X, y, folds):
    """Your validation error comes from a model that was fitted to the validation rows. Fit once in
    each fold, and measure that one predictor on both parts.
    """
    return means(fit, X, y, folds)[0], means(fit, X, y, flipped(folds))[0]


@mistake_of("cross_validate", "refitted_on_validation")
def fitted_on_validation_only(fit, X, y, folds):
    return means(fit, X, y, flipped(folds))[::-1]


@mistake_of("cross_validate")
def parts_swapped(fit, X, y, folds):
    """You fit to the second part of each fold and validate on the first. A fold is
    `(train, validation)`.
    """
    return means(fit, X, y, flipped(folds))


@mistake_of("cross_validate")
def results_swapped(fit, X, y, folds):
    """Both errors are right, but the training error should come first."""
    return means(fit, X, y, folds)[::-1]


@mistake_of("cross_validate")
def folds_weighted_by_size(fit, X, y, folds):
    """You average over rows, so larger folds count for more. Find each fold's own error, and give
    every fold one vote.
    """
    return pooled(fit, X, y, folds)


@mistake_of("cross_validate", "folds_weighted_by_size")
def validation_pooled(fit, X, y, folds):
    return means(fit, X, y, folds)[0], pooled(fit, X, y, folds)[1]


@mistake_of("cross_validate", "folds_weighted_by_size")
def both_weighted_by_validation_size(fit, X, y, folds):
    weights = [len(validation) for _, validation in folds]
    return tuple(np.average(by_fold(fit, X, y, folds), axis=0, weights=weights))


@mistake_of("cross_validate")
def folds_summed(fit, X, y, folds):
    """You add the folds' errors up, so more folds look worse. Take their mean."""
    return tuple(by_fold(fit, X, y, folds).sum(axis=0))


@mistake_of("cross_validate")
def divided_by_rows(fit, X, y, folds):
    """You divide the folds' total by the number of rows. It has one term for each fold."""
    return tuple(by_fold(fit, X, y, folds).sum(axis=0) / len(y))


@mistake_of("cross_validate")
def divided_by_one_fold_fewer(fit, X, y, folds):
    """You divide the folds' total by one less than their number. A loop's last index is not its
    count.
    """
    return tuple(by_fold(fit, X, y, folds).sum(axis=0) / (len(folds) - 1))


@mistake_of("cross_validate")
def folds_not_averaged(fit, X, y, folds):
    """You return every fold's errors. Boil each list down to its mean."""
    return tuple(by_fold(fit, X, y, folds).T)


@mistake_of("cross_validate")
def median_of_folds(fit, X, y, folds):
    """You take the median of the folds' errors, which hides a bad fold. Take the mean."""
    return tuple(np.median(by_fold(fit, X, y, folds), axis=0))


@mistake_of("cross_validate")
def first_fold_only(fit, X, y, folds):
    """Only the first fold counts. Is your `return` inside the loop?"""
    return means(fit, X, y, folds[:1])


@mistake_of("cross_validate", "first_fold_only")
def first_fold_divided(fit, X, y, folds):
    return tuple(by_fold(fit, X, y, folds)[0] / len(folds))


@mistake_of("cross_validate")
def last_fold_only(fit, X, y, folds):
    """Only the last fold counts. Each pass of the loop should add to the earlier errors, and not
    replace them.
    """
    return means(fit, X, y, folds[-1:])


@mistake_of("cross_validate", "last_fold_only")
def last_fold_divided(fit, X, y, folds):
    return tuple(by_fold(fit, X, y, folds)[-1] / len(folds))


@mistake_of("cross_validate")
def one_fold_skipped(fit, X, y, folds):
    """One fold is left out of the mean. Check where your loop starts and stops."""
    return means(fit, X, y, folds[:-1])


@mistake_of("cross_validate", "one_fold_skipped")
def first_fold_skipped(fit, X, y, folds):
    return means(fit, X, y, folds[1:])


@mistake_of("cross_validate")
def training_error_on_all_rows(fit, X, y, folds):
    """Your training error is measured on all the rows. Use just the fold's training rows."""
    everything = [(train, np.arange(len(y))) for train, _ in folds]
    return means(fit, X, y, everything)[1], means(fit, X, y, folds)[1]


@mistake_of("cross_validate")
def validation_error_on_all_rows(fit, X, y, folds):
    """Your validation error takes in the training rows too. Use just those that were held out."""
    return means(fit, X, y, [(train, np.arange(len(y))) for train, _ in folds])


@mistake_of("cross_validate")
def training_error_of_one_full_fit(fit, X, y, folds):
    """Your training error comes from one fit to all the rows. It too is a mean over the folds."""
    return mse(y, fit(X, y)(X)), means(fit, X, y, folds)[1]


@mistake_of("cross_validate")
def one_error_twice(fit, X, y, folds):
    """Your two results are the same error. Measure each predictor on both parts of its fold."""
    return (means(fit, X, y, folds)[0],) * 2


@mistake_of("cross_validate", "one_error_twice")
def validation_error_twice(fit, X, y, folds):
    return (means(fit, X, y, folds)[1],) * 2


@mistake_of("cross_validate")
def validation_error_alone(fit, X, y, folds):
    """You return only the validation error. Return the training error too, before it."""
    return means(fit, X, y, folds)[1]


@mistake_of("cross_validate")
def parts_not_as_given(fit, X, y, folds):
    """You take one part of a fold to be all the rows outside the other. A fold may leave rows out,
    so use both parts as they are given.
    """
    return means(fit, X, y, with_the_rest(len(y), folds))


@mistake_of("cross_validate", "parts_not_as_given")
def validates_on_the_rest(fit, X, y, folds):
    return means(fit, X, y, flipped(with_the_rest(len(y), flipped(folds))))


@mistake_of("cross_validate")
def absolute_error(fit, X, y, folds):
    """You average the sizes of the errors. Every error in this lesson is a mean of squares."""
    return means(fit, X, y, folds, mae)


@mistake_of("cross_validate")
def root_taken(fit, X, y, folds):
    """You take the square root of each fold's error. Leave it as a mean squared error."""
    return means(fit, X, y, folds, rmse)


@mistake_of("cross_validate")
def squares_summed(fit, X, y, folds):
    """Within a fold you add the squared errors up, so larger parts look worse. Take their mean."""
    return means(fit, X, y, folds, sse)


@mistake_of("cross_validate")
def squares_divided_by_all_rows(fit, X, y, folds):
    """You divide each part's squared errors by the number of rows in the whole data set. Each part
    has its own size.
    """
    return tuple(by_fold(fit, X, y, folds, sse).mean(axis=0) / len(y))


@mistake_of("cross_validate")
def squares_divided_by_one_fewer(fit, X, y, folds):
    """You divide by one less than the number of rows, as for a variance. Take the plain mean."""
    return means(fit, X, y, folds, one_short)


@mistake_of("cross_validate")
def not_squared(fit, X, y, folds):
    """You average the errors with their signs, so they cancel. Square each one first."""
    return means(fit, X, y, folds, bias)


@mistake_of("cross_validate", "not_squared")
def not_squared_and_reversed(fit, X, y, folds):
    return tuple(-by_fold(fit, X, y, folds, bias).mean(axis=0))


@mistake_of("cross_validate")
def squared_after_averaging(fit, X, y, folds):
    """You square the mean error, after the errors have cancelled. Square each one first."""
    return means(fit, X, y, folds, squared_bias)


@mistake_of("cross_validate")
def variance_of_errors(fit, X, y, folds):
    """You take the variance of the errors, which forgives a model that is always too high. Square
    them as they are.
    """
    return means(fit, X, y, folds, spread)


@mistake_of("cross_validate")
def every_label_against_every_prediction(fit, X, y, folds):
    """An `(n, 1)` array minus an `(n,)` one is a table of all pairs. Keep the labels and the
    predictions flat.
    """
    return means(fit, X, y, folds, every_pair)


@mistake_of("cross_validate", "changes_argument")
def folds_used_up(fit, X, y, folds):
    """The caller needs its folds again for the next model. Loop over them without removing any."""
    return means(fit, X, y, [folds.pop() for _ in range(len(folds))])


@mistake_of("select_model")
def chosen_by_training_error(candidates, X, y, folds):
    """You choose by the training error, which favours whichever model memorises best. Choose by
    the error on rows that the model has not seen.
    """
    return lowest(candidates, lambda fit: cross_validate(fit, X, y, folds))


@mistake_of("select_model", "judged_on_seen_rows")
def folds_ignored(candidates, X, y, folds):
    """Each candidate is fitted to all the rows, so it has seen those that judge it. Fit it afresh
    to each fold's training rows.
    """
    return lowest(candidates, lambda fit: mse(y, fit(X, y)(X)))


@mistake_of("select_model", "judged_on_seen_rows")
def chosen_after_fitting_all_rows(candidates, X, y, folds):
    return lowest(candidates, lambda fit: means(already_fitted(fit, X, y), X, y, folds)[1])


@mistake_of("select_model")
def highest_error_chosen(candidates, X, y, folds):
    """You choose the candidate with the highest validation error. For an error, lower is better."""
    errors = scores(candidates, X, y, folds)
    return max(errors, key=errors.get)


@mistake_of("select_model")
def both_errors_added(candidates, X, y, folds):
    """You choose by the two errors together. The training error should have no say."""
    return lowest(candidates, lambda fit: sum(cross_validate(fit, X, y, folds)))


@mistake_of("select_model")
def smallest_gap_chosen(candidates, X, y, folds):
    """You choose by the gap between the two errors, but a model can be equally bad on both parts.
    Only the validation error counts.
    """
    return lowest(candidates, lambda fit: np.diff(cross_validate(fit, X, y, folds))[0])


@mistake_of("select_model", "smallest_gap_chosen")
def smallest_absolute_gap_chosen(candidates, X, y, folds):
    return lowest(candidates, lambda fit: np.ptp(cross_validate(fit, X, y, folds)))


@mistake_of("select_model")
def chosen_on_one_fold(candidates, X, y, folds):
    """A single fold decides your choice. Compare the means over all the folds."""
    return lowest(candidates, lambda fit: cross_validate(fit, X, y, folds[:1])[1])


@mistake_of("select_model", "chosen_on_one_fold")
def chosen_on_the_last_fold(candidates, X, y, folds):
    return lowest(candidates, lambda fit: cross_validate(fit, X, y, folds[-1:])[1])


@mistake_of("select_model")
def folds_not_averaged_fairly(candidates, X, y, folds):
    """You judge a candidate by its best, its worst or its middle fold. Compare the means over all
    the folds.
    """
    return lowest(candidates, lambda fit: by_fold(fit, X, y, folds)[:, 1].min())


@mistake_of("select_model", "folds_not_averaged_fairly")
def chosen_by_the_worst_fold(candidates, X, y, folds):
    return lowest(candidates, lambda fit: by_fold(fit, X, y, folds)[:, 1].max())


@mistake_of("select_model", "folds_not_averaged_fairly")
def chosen_by_the_median_fold(candidates, X, y, folds):
    return lowest(candidates, lambda fit: np.median(by_fold(fit, X, y, folds)[:, 1]))


@mistake_of("select_model")
def most_folds_won(candidates, X, y, folds):
    """You count the folds that each candidate wins, which ignores by how much. Compare the mean
    errors.
    """
    table = [by_fold(fit, X, y, folds)[:, 1] for fit in candidates.values()]
    return list(candidates)[np.bincount(np.argmin(table, axis=0)).argmax()]


@mistake_of("select_model", "folds_weighted_by_size")
def chosen_by_pooled_error(candidates, X, y, folds):
    """Larger folds count for more in your choice. Use the validation error of `cross_validate`, in
    which every fold has one vote.
    """
    return lowest(candidates, lambda fit: pooled(fit, X, y, folds)[1])


@mistake_of("select_model", "absolute_error")
def chosen_by_absolute_error(candidates, X, y, folds):
    """You rank the candidates by their absolute errors. Use the mean squared error."""
    return lowest(candidates, lambda fit: means(fit, X, y, folds, mae)[1])


@mistake_of("select_model", "root_taken")
def chosen_by_root_error(candidates, X, y, folds):
    """You take the root of each fold's error before averaging, which can change the winner."""
    return lowest(candidates, lambda fit: means(fit, X, y, folds, rmse)[1])


@mistake_of("select_model", "parts_swapped")
def chosen_with_parts_swapped(candidates, X, y, folds):
    """You fit to the second part of each fold and judge on the first. A fold is
    `(train, validation)`.
    """
    return lowest(candidates, lambda fit: cross_validate(fit, X, y, flipped(folds))[1])


@mistake_of("select_model", "parts_not_as_given")
def chosen_after_training_on_the_rest(candidates, X, y, folds):
    """You train on every row outside the validation part. A fold may leave rows out, so use both
    parts as they are given.
    """
    return lowest(candidates, lambda fit: means(fit, X, y, with_the_rest(len(y), folds))[1])


@mistake_of("select_model")
def errors_carried_over(candidates, X, y, folds):
    """Each candidate's score includes the errors of those before it. Start afresh for each."""
    errors = list(scores(candidates, X, y, folds).values())
    return list(candidates)[np.argmin(np.cumsum(errors) / np.arange(1, len(errors) + 1))]


@mistake_of("select_model")
def always_the_first(candidates, X, y, folds):
    """You return the first name, whatever the errors are. Look at every candidate before you
    return, and check that a later one can take the lead.
    """
    return next(iter(candidates))


@mistake_of("select_model")
def always_the_last(candidates, X, y, folds):
    """You return the last name, whatever the errors are. When a candidate takes the lead, remember
    both its name and its error, and return that name.
    """
    return list(candidates)[-1]


@mistake_of("select_model")
def names_compared(candidates, X, y, folds):
    """You return the name that comes first in the alphabet. `min` of a dict compares its keys,
    unless you tell it what to compare.
    """
    return min(scores(candidates, X, y, folds))


@mistake_of("select_model")
def names_out_of_step(candidates, X, y, folds):
    """You find the right position, and look it up among the sorted names. Keep the names and the
    errors in one order.
    """
    return sorted(candidates)[np.argmin(list(scores(candidates, X, y, folds).values()))]


@mistake_of("select_model")
def stops_at_the_first_rise(candidates, X, y, folds):
    """You stop as soon as the error rises. A later candidate may be better still."""
    errors = [*scores(candidates, X, y, folds).values(), np.inf]
    return next(name for i, name in enumerate(candidates) if errors[i + 1] >= errors[i])


@mistake_of("select_model")
def compared_with_the_previous(candidates, X, y, folds):
    """You compare each candidate with the one before it. Compare it with the best so far."""
    errors = [np.inf, *scores(candidates, X, y, folds).values()]
    return [name for i, name in enumerate(candidates) if errors[i + 1] < errors[i]][-1]


@mistake_of("select_model")
def best_error_not_updated(candidates, X, y, folds):
    """You compare each candidate with the first. When one takes the lead, keep its error too."""
    (first, bar), *others = scores(candidates, X, y, folds).items()
    return [first, *(name for name, error in others if error < bar)][-1]


@mistake_of("select_model")
def one_candidate_skipped(candidates, X, y, folds):
    """One candidate never gets its chance. Check where your loop starts and stops."""
    errors = scores(candidates, X, y, folds)
    return min(list(errors)[:-1] or errors, key=errors.get)


@mistake_of("select_model", "one_candidate_skipped")
def first_candidate_skipped(candidates, X, y, folds):
    errors = scores(candidates, X, y, folds)
    return min(list(errors)[1:] or errors, key=errors.get)


@mistake_of("select_model")
def starting_error_too_low(candidates, X, y, folds):
    """No candidate beats the error that your search starts from. Start from something that every
    error is below, however large.
    """
    return lowest_below(scores(candidates, X, y, folds), None, 0)


@mistake_of("select_model", "starting_error_too_low")
def starts_from_one(candidates, X, y, folds):
    return lowest_below(scores(candidates, X, y, folds), None, 1)


@mistake_of("select_model", "starting_error_too_low")
def starts_from_a_large_number(candidates, X, y, folds):
    return lowest_below(scores(candidates, X, y, folds), None, 1e9)


@mistake_of("select_model", "starting_error_too_low")
def starts_from_a_large_number_and_no_name(candidates, X, y, folds):
    return lowest_below(scores(candidates, X, y, folds), "", 1e9)


@mistake_of("select_model", "starting_error_too_low")
def starts_from_a_large_number_and_the_first(candidates, X, y, folds):
    return lowest_below(scores(candidates, X, y, folds), next(iter(candidates)), 1e9)


@mistake_of("select_model")
def zero_taken_for_unset(candidates, X, y, folds):
    """A best error of exactly 0 is replaced by a worse one. In a test, 0 is as false as `None`."""
    best, lowest = None, None
    for name, error in scores(candidates, X, y, folds).items():
        if not lowest or error < lowest:
            best, lowest = name, error
    return best


@mistake_of("select_model")
def training_error_breaks_a_tie(candidates, X, y, folds):
    """On a tie you go by the training error. Go by the order of the dict."""
    return min(candidates, key=lambda name: cross_validate(candidates[name], X, y, folds)[::-1])


@mistake_of("select_model")
def last_wins_a_tie(candidates, X, y, folds):
    """On a tie you keep the later candidate. To take the lead, it must be strictly better."""
    errors = scores(candidates, X, y, folds)
    return min(reversed(errors), key=errors.get)


@mistake_of("select_model")
def alphabet_breaks_a_tie(candidates, X, y, folds):
    """On a tie you go by the alphabet, as sorting names or `(error, name)` pairs does. Go by the
    order of the dict.
    """
    return min((error, name) for name, error in scores(candidates, X, y, folds).items())[1]


@mistake_of("select_model", "alphabet_breaks_a_tie")
def last_in_the_alphabet_breaks_a_tie(candidates, X, y, folds):
    return max((-error, name) for name, error in scores(candidates, X, y, folds).items())[1]


@mistake_of("select_model")
def small_lead_ignored(candidates, X, y, folds):
    """You treat close errors as a tie. Compare them in full, with no rounding or margin."""
    errors = scores(candidates, X, y, folds)
    return min(errors, key=lambda name: round(errors[name], 3))


@mistake_of("select_model", "small_lead_ignored")
def close_errors_taken_for_equal(candidates, X, y, folds):
    errors = scores(candidates, X, y, folds)
    return next(name for name in errors if np.isclose(errors[name], min(errors.values())))


@mistake_of("select_model", "small_lead_ignored")
def rounded_to_one_place(candidates, X, y, folds):
    errors = scores(candidates, X, y, folds)
    return min(errors, key=lambda name: round(errors[name], 1))


@mistake_of("select_model", "small_lead_ignored")
def needs_a_lead_of_one_percent(candidates, X, y, folds):
    errors = scores(candidates, X, y, folds)
    return next(name for name in errors if errors[name] <= 1.01 * min(errors.values()))


@mistake_of("select_model")
def returns_the_model(candidates, X, y, folds):
    """You return a function. Return the name under which the winner is stored."""
    errors = scores(candidates, X, y, folds)
    return candidates[min(errors, key=errors.get)]


@mistake_of("select_model")
def returns_the_error(candidates, X, y, folds):
    """You return the lowest error. Return the name of the candidate that has it."""
    return min(scores(candidates, X, y, folds).values())


@mistake_of("select_model")
def returns_the_position(candidates, X, y, folds):
    """You return the winner's position. Return its name."""
    return np.argmin(list(scores(candidates, X, y, folds).values()))


@mistake_of("select_model")
def returns_name_and_error(candidates, X, y, folds):
    """You return the winner together with its error. Return the name alone."""
    return min(scores(candidates, X, y, folds).items(), key=lambda item: item[1])


@mistake_of("select_model", "changes_argument")
def errors_stored_in_candidates(candidates, X, y, folds):
    """The caller still needs its dict of models. Keep your own notes in a new one."""
    candidates.update(scores(candidates, X, y, folds))
    return min(candidates, key=candidates.get)


@mistake_of("learning_curve")
def always_fitted_on_all_rows(fit, X, y, X_test, y_test, sizes):
    """Your model is fitted to all the rows, whatever the size. Fit a new one to the first `m`."""
    return curve(already_fitted(fit, X, y), X, y, X_test, y_test, sizes)


@mistake_of("learning_curve", "always_fitted_on_all_rows")
def size_never_used(fit, X, y, X_test, y_test, sizes):
    return curve(fit, X, y, X_test, y_test, [len(y)] * len(sizes))


@mistake_of("learning_curve", "fitted_once")
def fitted_at_the_first_size(fit, X, y, X_test, y_test, sizes):
    """The predictor for the first size is used for them all. Each size needs its own."""
    return curve(already_fitted(fit, X[: sizes[0]], y[: sizes[0]]), X, y, X_test, y_test, sizes)


@mistake_of("learning_curve", "training_error_on_all_rows")
def curve_measured_on_all_rows(fit, X, y, X_test, y_test, sizes):
    """Your training error takes in rows that the model never saw. Use just the first `m`."""
    return curve(fit, X, y, X, y, sizes)[1], curve(fit, X, y, X_test, y_test, sizes)[1]


@mistake_of("learning_curve")
def test_set_cut_too(fit, X, y, X_test, y_test, sizes):
    """You cut the test set down to `m` rows as well. It stays whole, so that every size faces the
    same exam.
    """
    tested = [curve(fit, X, y, X_test[:m], y_test[:m], [m])[1][0] for m in sizes]
    return curve(fit, X, y, X_test, y_test, sizes)[0], tested


@mistake_of("learning_curve")
def tested_on_the_remaining_rows(fit, X, y, X_test, y_test, sizes):
    """You test on the rows after the first `m`. Use `X_test` and `y_test`."""
    tested = [curve(fit, X, y, X[m:], y[m:], [m])[1][0] for m in sizes]
    return curve(fit, X, y, X_test, y_test, sizes)[0], tested


@mistake_of("learning_curve")
def tested_on_the_training_set(fit, X, y, X_test, y_test, sizes):
    """Your test error is measured on `X` and `y`. Use `X_test` and `y_test`."""
    return curve(fit, X, y, X, y, sizes)


@mistake_of("learning_curve", "tested_on_the_training_set")
def training_curve_twice(fit, X, y, X_test, y_test, sizes):
    return (curve(fit, X, y, X_test, y_test, sizes)[0],) * 2


@mistake_of("learning_curve")
def refitted_on_the_test_set(fit, X, y, X_test, y_test, sizes):
    """Your test error comes from a model that was fitted to the test set. Measure the predictor
    that you fitted to the first `m` rows.
    """
    tested = [mse(y_test, fit(X_test, y_test)(X_test))] * len(sizes)
    return curve(fit, X, y, X_test, y_test, sizes)[0], tested


@mistake_of("learning_curve")
def data_overwritten_by_its_slice(fit, X, y, X_test, y_test, sizes):
    """Your training set never grows again once it has been cut. Give the slices names of their own,
    so that `X` and `y` stay whole.
    """
    return curve(fit, X, y, X_test, y_test, np.minimum.accumulate(sizes))


@mistake_of("learning_curve")
def repeated_size_left_out(fit, X, y, X_test, y_test, sizes):
    """A size that comes up twice gets its errors only once. Count places, do not look sizes up."""
    is_first = [sizes.index(m) == place for place, m in enumerate(sizes)]
    return tuple(np.array(curve(fit, X, y, X_test, y_test, sizes)) * is_first)


@mistake_of("learning_curve")
def one_row_too_many(fit, X, y, X_test, y_test, sizes):
    """You fit to `m + 1` rows. A slice that stops at `m` already holds `m` of them."""
    return curve(fit, X, y, X_test, y_test, [m + 1 for m in sizes])


@mistake_of("learning_curve")
def one_row_too_few(fit, X, y, X_test, y_test, sizes):
    """You fit to `m - 1` rows. A slice starts at 0, and stops just before its end."""
    return curve(fit, X, y, X_test, y_test, [m - 1 for m in sizes])


@mistake_of("learning_curve", "one_row_too_few")
def first_row_skipped(fit, X, y, X_test, y_test, sizes):
    return curve(fit, X[1:], y[1:], X_test, y_test, [m - 1 for m in sizes])


@mistake_of("learning_curve")
def last_rows_used(fit, X, y, X_test, y_test, sizes):
    """You fit to the last `m` rows. Take the first `m`."""
    return curve(fit, X[::-1], y[::-1], X_test, y_test, sizes)


@mistake_of("learning_curve")
def only_new_rows_used(fit, X, y, X_test, y_test, sizes):
    """Each fit gets only the rows since the previous size. Every training set starts at row 0."""
    steps = zip([0, *sizes], sizes, strict=False)
    return np.hstack([curve(fit, X[a:], y[a:], X_test, y_test, [max(m - a, 0)]) for a, m in steps])


@mistake_of("learning_curve")
def position_used_as_size(fit, X, y, X_test, y_test, sizes):
    """You fit to 1, 2, 3… rows. The numbers of rows are the entries of `sizes`."""
    return curve(fit, X, y, X_test, y_test, range(1, len(sizes) + 1))


@mistake_of("learning_curve")
def sizes_sorted(fit, X, y, X_test, y_test, sizes):
    """Your results are in order of size. Give one for each entry of `sizes`, as it stands."""
    return curve(fit, X, y, X_test, y_test, sorted(sizes))


@mistake_of("learning_curve", "sizes_sorted")
def sizes_sorted_and_merged(fit, X, y, X_test, y_test, sizes):
    return curve(fit, X, y, X_test, y_test, np.unique(sizes))


@mistake_of("learning_curve")
def repeated_sizes_merged(fit, X, y, X_test, y_test, sizes):
    """A size that comes twice gets only one result, as in a dict. Give one for each entry."""
    return curve(fit, X, y, X_test, y_test, dict.fromkeys(sizes))


@mistake_of("learning_curve")
def one_size_only(fit, X, y, X_test, y_test, sizes):
    """Only one size's errors come back. Collect them inside the loop, and return after it."""
    return curve(fit, X, y, X_test, y_test, sizes[:1])


@mistake_of("learning_curve", "one_size_only")
def last_size_only(fit, X, y, X_test, y_test, sizes):
    return curve(fit, X, y, X_test, y_test, sizes[-1:])


@mistake_of("learning_curve", "one_size_only")
def last_errors_as_numbers(fit, X, y, X_test, y_test, sizes):
    return tuple(errors[-1] for errors in curve(fit, X, y, X_test, y_test, sizes))


@mistake_of("learning_curve")
def pairs_not_two_curves(fit, X, y, X_test, y_test, sizes):
    """You return a pair for each size. Return two sequences: all the training errors, and then all
    the test errors.
    """
    return list(zip(*curve(fit, X, y, X_test, y_test, sizes), strict=True))


@mistake_of("learning_curve", "results_swapped")
def curves_swapped(fit, X, y, X_test, y_test, sizes):
    """Both curves are right, but the training errors should come first."""
    return curve(fit, X, y, X_test, y_test, sizes)[::-1]


@mistake_of("learning_curve")
def divided_by_the_wrong_count(fit, X, y, X_test, y_test, sizes):
    """One sum of squared errors is divided by the size of another set. Each mean is over its own
    rows.
    """
    train, test = curve(fit, X, y, X_test, y_test, sizes, sse)
    return train / sizes, test / sizes


@mistake_of("learning_curve", "divided_by_the_wrong_count")
def training_divided_by_all_rows(fit, X, y, X_test, y_test, sizes):
    train, test = curve(fit, X, y, X_test, y_test, sizes, sse)
    return train / len(y), test / len(y_test)


@mistake_of("learning_curve", "absolute_error")
def curve_of_absolute_errors(fit, X, y, X_test, y_test, sizes):
    """You average the sizes of the errors. Every error in this lesson is a mean of squares."""
    return curve(fit, X, y, X_test, y_test, sizes, mae)


@mistake_of("learning_curve", "root_taken")
def curve_of_roots(fit, X, y, X_test, y_test, sizes):
    """You take the square root of each error. Leave it as a mean squared error."""
    return curve(fit, X, y, X_test, y_test, sizes, rmse)


@mistake_of("learning_curve", "squares_summed")
def curve_of_sums(fit, X, y, X_test, y_test, sizes):
    """You add the squared errors up, so larger sets look worse. Take their mean."""
    return curve(fit, X, y, X_test, y_test, sizes, sse)


@mistake_of("learning_curve", "squared_after_averaging")
def curve_squared_after_averaging(fit, X, y, X_test, y_test, sizes):
    """You square the mean error, after the errors have cancelled. Square each one first."""
    return curve(fit, X, y, X_test, y_test, sizes, squared_bias)


@mistake_of("learning_curve", "every_label_against_every_prediction")
def curve_of_all_pairs(fit, X, y, X_test, y_test, sizes):
    """An `(n, 1)` array minus an `(n,)` one is a table of all pairs. Keep the labels and the
    predictions flat.
    """
    return curve(fit, X, y, X_test, y_test, sizes, every_pair)
