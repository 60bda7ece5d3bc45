"""Wrong answers to `select_model`. Each docstring is the hint. For staff only."""

import numpy as np

from mlkit.checking import mistake_of
from reference import cross_validate

from .helpers import (
    already_fitted,
    by_fold,
    flipped,
    mae,
    means,
    mse,
    pooled,
    rmse,
    with_the_rest,
)


def scores(candidates, X, y, folds):
    return {name: cross_validate(fit, X, y, folds)[1] for name, fit in candidates.items()}


def lowest(candidates, score):
    return min(candidates, key=lambda name: score(candidates[name]))


def lowest_below(errors, best, best_error):
    for name, error in errors.items():
        if error < best_error:
            best, best_error = name, error
    return best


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
