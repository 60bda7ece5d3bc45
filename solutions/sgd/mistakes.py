"""Wrong answers to the SGD lesson, each with the hint that it earns. For staff only.

The trainers' mistakes shuffle with `rng.permutation` and `torch.randperm`, like the reference,
because checks.py scripts those two to list every result that a mistake can give.
"""

import copy

import numpy as np
import torch

from mlkit.checking import mistake_of
from reference import minibatches, mse_gradient, sgd_step


def residuals(X, y, w, b):
    return X @ w + b - y


def slopes(X, r, scale=2):
    return scale * X.T @ r / len(r), scale * r.mean()


def cut(order, size):
    return [order[start : start + size] for start in range(0, len(order), size)]


def in_random_order(batches, shuffle):
    return [batches[place] for place in shuffle(len(batches))]


# ---- One gradient


@mistake_of("mse_gradient")
def factor_two_missing(X, y, w, b):
    """Both slopes are half what they should be. The slope of a square brings down a factor of 2,
    and this risk has no ½ to cancel it.
    """
    return slopes(X, residuals(X, y, w, b), 1)


@mistake_of("mse_gradient")
def factor_two_missing_for_b(X, y, w, b):
    """`grad_w` is right, and `grad_b` is half what it should be. The same square stands behind
    both.
    """
    r = residuals(X, y, w, b)
    return slopes(X, r)[0], r.mean()


@mistake_of("mse_gradient")
def factor_two_missing_for_w(X, y, w, b):
    """`grad_b` is right, and `grad_w` is half what it should be. The same square stands behind
    both.
    """
    r = residuals(X, y, w, b)
    return X.T @ r / len(y), 2 * r.mean()


@mistake_of("mse_gradient")
def wrong_sign(X, y, w, b):
    """Both slopes have the wrong sign. The gradient points uphill: it is positive for `b` when the
    predictions are too high.
    """
    return slopes(X, y - X @ w - b)


@mistake_of("mse_gradient")
def summed_not_averaged(X, y, w, b):
    """Your result is the gradient of the sum of the squared errors. The risk is their mean."""
    return slopes(X, residuals(X, y, w, b), 2 * len(y))


@mistake_of("mse_gradient")
def summed_and_halved(X, y, w, b):
    """Your slopes are plain sums over the rows. Two things are missing: the mean, and the factor
    that comes from the square.
    """
    return slopes(X, residuals(X, y, w, b), len(y))


@mistake_of("mse_gradient")
def bias_gradient_summed(X, y, w, b):
    """`grad_w` is right, but `grad_b` is summed over the rows and never averaged."""
    r = residuals(X, y, w, b)
    return slopes(X, r)[0], 2 * r.sum()


@mistake_of("mse_gradient")
def weight_gradient_summed(X, y, w, b):
    """`grad_b` is right, but `grad_w` is summed over the rows and never averaged. A matrix product
    only adds.
    """
    r = residuals(X, y, w, b)
    return 2 * X.T @ r, 2 * r.mean()


@mistake_of("mse_gradient")
def bias_gradient_averaged_twice(X, y, w, b):
    """`grad_b` is divided by the number of rows twice. A mean has already done that."""
    r = residuals(X, y, w, b)
    return slopes(X, r)[0], 2 / len(y) * r.mean()


@mistake_of("mse_gradient")
def divided_by_features(X, y, w, b):
    """You divide by the number of features. The mean is over the rows."""
    return slopes(X, residuals(X, y, w, b), 2 * len(y) / len(w))


@mistake_of("mse_gradient")
def divided_by_n_minus_one(X, y, w, b):
    """You divide by one less than the number of rows. That correction belongs to a variance, not to
    a mean.
    """
    return slopes(X, residuals(X, y, w, b), 2 * len(y) / (len(y) - 1))


@mistake_of("mse_gradient")
def bias_left_out(X, y, w, b):
    """Your residuals leave out `b`. It is part of every prediction."""
    return slopes(X, X @ w - y)


@mistake_of("mse_gradient")
def bias_subtracted(X, y, w, b):
    """`b` enters your residuals with the wrong sign. Check the brackets round the prediction."""
    return slopes(X, X @ w - b - y)


@mistake_of("mse_gradient")
def labels_left_out(X, y, w, b):
    """Your slopes use the predictions where the residuals belong: `y` never comes in."""
    return slopes(X, X @ w + b)


@mistake_of("mse_gradient")
def residuals_squared(X, y, w, b):
    """Your slopes use the squared residuals. Differentiating takes the square away, and the sign
    must survive.
    """
    return slopes(X, residuals(X, y, w, b) ** 2)


@mistake_of("mse_gradient")
def residual_signs_lost(X, y, w, b):
    """Your slopes use only the size of each residual. Its sign says which way to move."""
    return slopes(X, np.abs(residuals(X, y, w, b)))


@mistake_of("mse_gradient")
def features_left_out(X, y, w, b):
    """Every weight gets the bias's slope. A weight moves each prediction in proportion to its own
    feature.
    """
    r = residuals(X, y, w, b)
    return np.full(len(w), 2 * r.mean()), 2 * r.mean()


@mistake_of("mse_gradient")
def bias_gradient_per_row(X, y, w, b):
    """`grad_b` still has an entry for each row. There is one bias, so it has one slope."""
    r = residuals(X, y, w, b)
    return slopes(X, r)[0], 2 * r / len(y)


@mistake_of("mse_gradient")
def weight_gradient_one_number(X, y, w, b):
    """`grad_w` is averaged over the features as well as the rows. Each weight has a slope of its
    own: name the axis.
    """
    r = residuals(X, y, w, b)
    return 2 * np.mean(X * r[:, None]), 2 * r.mean()


@mistake_of("mse_gradient")
def residuals_broadcast(X, y, w, b):
    """Every prediction is compared with every label, as happens when an `(n, 1)` array meets an
    `(n,)` one. Print the shape of your residuals.
    """
    r = (X @ w + b)[:, None] - y
    return slopes(X, r.mean(axis=1))


@mistake_of("mse_gradient")
def results_swapped(X, y, w, b):
    """The slopes are right, in the wrong order. The weights' comes first."""
    return slopes(X, residuals(X, y, w, b))[::-1]


@mistake_of("mse_gradient")
def changes_argument(X, y, w, b):
    """`-=` writes into the caller's own array. Keep the residuals in a new one."""
    y -= X @ w + b
    return slopes(X, -y)


# ---- Minibatches


@mistake_of("mse_gradient")
def product_of_means(X, y, w, b):
    """You multiply the mean residual by the mean feature. Multiply row by row, and then average."""
    slope = 2 * residuals(X, y, w, b).mean()
    return slope * X.mean(axis=0), slope


@mistake_of("minibatches")
def last_batch_dropped(n, batch_size, rng):
    """The rows left over after the full batches make a short batch of their own."""
    return cut(rng.permutation(n), batch_size)[: n // batch_size]


@mistake_of("minibatches")
def last_batch_padded(n, batch_size, rng):
    """The last batch is filled up with rows that were already used. Let it be short."""
    order = rng.permutation(n)
    return cut(np.resize(order, n + -n % batch_size), batch_size)


@mistake_of("minibatches")
def remainder_joins_last_batch(n, batch_size, rng):
    """The rows left over have joined a full batch. They make a short one of their own."""
    order = rng.permutation(n)
    return np.split(order, batch_size * np.arange(1, n // batch_size))


@mistake_of("minibatches")
def empty_batch(n, batch_size, rng):
    """When the rows divide exactly, nothing is left over, and no batch should be made of it."""
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n + 1, batch_size)]


@mistake_of("minibatches")
def batches_evened_out(n, batch_size, rng):
    """The rows are shared out evenly, as `np.array_split` does when given a count. Every batch but
    the last has exactly `batch_size` rows, and the last takes what is left.
    """
    return np.array_split(rng.permutation(n), -(-n // batch_size))


@mistake_of("minibatches")
def batch_size_as_count(n, batch_size, rng):
    """`batch_size` is the number of rows in a batch, and you made it the number of batches."""
    return np.array_split(rng.permutation(n), batch_size)


@mistake_of("minibatches")
def wrong_batch_sizes(n, batch_size, rng):
    """Every batch but the last has exactly `batch_size` rows, and the last takes what is left."""
    return cut(rng.permutation(n), batch_size + 1)


@mistake_of("minibatches")
def short_batch_not_last(n, batch_size, rng):
    """Only the last batch may be short. Once the rows are shuffled, leave the batches in the order
    that they were cut.
    """
    return cut(rng.permutation(n), batch_size)[::-1]


@mistake_of("minibatches")
def only_one_batch(n, batch_size, rng):
    """That is the first batch alone. An epoch goes on until every row is used: is a `return` inside
    your loop?
    """
    return [rng.permutation(n)[:batch_size]]


@mistake_of("minibatches")
def rows_left_out(n, batch_size, rng):
    """Check where each slice starts and stops. A slice already excludes its end."""
    order = rng.permutation(n)
    return [order[start : start + batch_size - 1] for start in range(0, n, batch_size)]


@mistake_of("minibatches")
def not_cut_into_batches(n, batch_size, rng):
    """Return a list of batches, each holding its own row numbers."""
    return rng.permutation(n)


@mistake_of("minibatches")
def counts_from_one(n, batch_size, rng):
    """Row numbers start at 0."""
    return cut(rng.permutation(n) + 1, batch_size)


@mistake_of("minibatches")
def sampled_with_replacement(n, batch_size, rng):
    """Independent draws repeat some rows and miss others. Shuffle once for the epoch, and cut that
    one order up.
    """
    return cut(rng.integers(0, n, n), batch_size)


@mistake_of("minibatches", "sampled_with_replacement")
def each_batch_drawn_afresh(n, batch_size, rng):
    return [rng.permutation(n)[:batch_size] for _ in range(0, n, batch_size)]


@mistake_of("minibatches")
def batches_overlap(n, batch_size, rng):
    """Each batch should start where the one before it stopped."""
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(n // batch_size)]


@mistake_of("minibatches")
def not_shuffled(n, batch_size, rng):
    """Shuffle the row numbers before you cut them up, and use the shuffled ones. `permutation`
    returns a new array, while `shuffle` works in place.
    """
    order = np.arange(n)
    rng.permutation(order)
    return cut(order, batch_size)


@mistake_of("minibatches")
def only_batch_order_shuffled(n, batch_size, rng):
    """The same rows then always share a batch. Shuffle the rows first, and cut afterwards."""
    batches, full = cut(np.arange(n), batch_size), n // batch_size
    return in_random_order(batches[:full], rng.permutation) + batches[full:]


@mistake_of("minibatches")
def shuffled_only_within_batches(n, batch_size, rng):
    """Shuffle all the rows first, and cut them into batches afterwards."""
    return [rng.permutation(rows) for rows in cut(np.arange(n), batch_size)]


@mistake_of("minibatches")
def rotated_not_shuffled(n, batch_size, rng):
    """Starting somewhere else keeps each row beside its neighbours. Every order should be
    possible.
    """
    return cut(np.roll(np.arange(n), rng.integers(n)), batch_size)


@mistake_of("minibatches")
def partly_shuffled(n, batch_size, rng):
    """Every row should be as likely as any other to land in each place."""
    return cut(np.append(rng.permutation(n - 1), n - 1), batch_size)


@mistake_of("minibatches", "partly_shuffled")
def no_row_stays_put(n, batch_size, rng):
    order = np.arange(n)
    for i in range(1, n):
        j = rng.integers(i)
        order[i], order[j] = order[j], order[i]
    return cut(order, batch_size)


@mistake_of("minibatches", "partly_shuffled")
def swaps_with_any_place(n, batch_size, rng):
    order = np.arange(n)
    for i, j in enumerate(rng.integers(n, size=n)):
        order[i], order[j] = order[j], order[i]
    return cut(order, batch_size)


@mistake_of("minibatches", "partly_shuffled")
def sorted_by_tied_keys(n, batch_size, rng):
    return cut(np.argsort(rng.integers(n, size=n), kind="stable"), batch_size)


@mistake_of("minibatches")
def sorted_within_batches(n, batch_size, rng):
    """Leave each batch in the order that the shuffle gave it."""
    return [np.sort(rows) for rows in cut(rng.permutation(n), batch_size)]


@mistake_of("minibatches")
def own_seed(n, batch_size, rng):
    """A seed set inside the function makes every call the same. Seeding is the caller's
    business.
    """
    return cut(np.random.default_rng(0).permutation(n), batch_size)


@mistake_of("minibatches")
def global_generator(n, batch_size, rng):
    """Draw from the `rng` that you are given, and not from `np.random`, `random` or a new
    generator.
    """
    return cut(np.random.permutation(n), batch_size)


# ---- One step


@mistake_of("minibatches")
def generator_copied(n, batch_size, rng):
    """Draw from `rng` itself, not from a copy. It is the one argument that is meant to change."""
    return cut(copy.deepcopy(rng).permutation(n), batch_size)


@mistake_of("sgd_step")
def steps_uphill(X, y, w, b, lr, lam):
    """The step goes uphill. The gradient points the way that the objective rises."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w + lr * (grad_w + lam * w), b + lr * grad_b


@mistake_of("sgd_step", "steps_uphill")
def error_term_uphill(X, y, w, b, lr, lam):
    """The penalty's part is right, but the error's part goes uphill. Check the sign of the
    residuals.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w + lr * (grad_w - lam * w), b + lr * grad_b


@mistake_of("sgd_step")
def penalty_left_out(X, y, w, b, lr, lam):
    """Your step is right for the error alone: `lam` never comes in. The penalty has a slope too."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * grad_w, b - lr * grad_b


@mistake_of("sgd_step")
def penalty_doubled(X, y, w, b, lr, lam):
    """The penalty's slope is twice what it should be. The ½ in the penalty cancels the 2 from the
    square.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + 2 * lam * w), b - lr * grad_b


@mistake_of("sgd_step")
def penalty_halved(X, y, w, b, lr, lam):
    """The penalty's slope is half what it should be. Differentiating the square cancels the ½."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam / 2 * w), b - lr * grad_b


@mistake_of("sgd_step")
def penalty_averaged(X, y, w, b, lr, lam):
    """The penalty's slope is divided by the number of rows. Only the error is a mean over rows."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam * w / len(y)), b - lr * grad_b


@mistake_of("sgd_step")
def penalty_sign(X, y, w, b, lr, lam):
    """The penalty pushes the weights away from zero. It should pull them in: check the sign and the
    brackets.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w - lam * w), b - lr * grad_b


@mistake_of("sgd_step")
def penalty_outside_learning_rate(X, y, w, b, lr, lam):
    """The penalty's slope is not scaled by `lr`. The learning rate multiplies the whole
    gradient.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * grad_w - lam * w, b - lr * grad_b


@mistake_of("sgd_step", "penalty_outside_learning_rate")
def brackets_left_out(X, y, w, b, lr, lam):
    """The penalty's slope is added to the weights, unscaled. It belongs inside the brackets that
    `lr` multiplies.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * grad_w + lam * w, b - lr * grad_b


@mistake_of("sgd_step")
def penalty_value_not_slope(X, y, w, b, lr, lam):
    """You add the penalty itself to the gradient. What belongs there is its slope."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam / 2 * (w @ w)), b - lr * grad_b


@mistake_of("sgd_step")
def penalty_without_weights(X, y, w, b, lr, lam):
    """You add `lam` alone to the gradient. The penalty pulls harder on a larger weight."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam), b - lr * grad_b


@mistake_of("sgd_step")
def l1_penalty_used(X, y, w, b, lr, lam):
    """That is the slope of the L1 penalty. This step uses the L2 penalty."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam * np.sign(w)), b - lr * grad_b


@mistake_of("sgd_step")
def bias_penalised(X, y, w, b, lr, lam):
    """The bias is shrunk as well. Only the weights are penalised."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam * w), b - lr * (grad_b + lam * b)


@mistake_of("sgd_step")
def bias_not_updated(X, y, w, b, lr, lam):
    """The bias comes back as it went in. It takes a step too."""
    return w - lr * (mse_gradient(X, y, w, b)[0] + lam * w), b


@mistake_of("sgd_step")
def bias_without_learning_rate(X, y, w, b, lr, lam):
    """The bias moves by its whole slope. The learning rate applies to it too."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam * w), b - grad_b


@mistake_of("sgd_step")
def bias_steps_uphill(X, y, w, b, lr, lam):
    """The weights go downhill, but the bias goes up."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w + lam * w), b + lr * grad_b


@mistake_of("sgd_step")
def learning_rate_left_out(X, y, w, b, lr, lam):
    """You step by the whole gradient: `lr` never comes in."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - (grad_w + lam * w), b - grad_b


@mistake_of("sgd_step")
def decay_after_the_step(X, y, w, b, lr, lam):
    """The penalty is applied to weights that have already moved. Take every slope at the
    old point.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return (w - lr * grad_w) * (1 - lr * lam), b - lr * grad_b


@mistake_of("sgd_step")
def returns_the_gradient(X, y, w, b, lr, lam):
    """You return the gradient. Use it to move `w` and `b`, and return those."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return grad_w + lam * w, grad_b


@mistake_of("sgd_step")
def returns_the_change(X, y, w, b, lr, lam):
    """You return the size of the move. Return where `w` and `b` end up."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return -lr * (grad_w + lam * w), -lr * grad_b


@mistake_of("sgd_step", "factor_two_missing")
def step_factor_two_missing(X, y, w, b, lr, lam):
    """The error's slopes are half what they should be. The slope of a square brings down a factor
    of 2, and this risk has no ½ to cancel it.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w / 2 + lam * w), b - lr * grad_b / 2


@mistake_of("sgd_step", "summed_not_averaged")
def step_summed_not_averaged(X, y, w, b, lr, lam):
    """The step follows the sum of the squared errors. It should follow their mean."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w * len(y) + lam * w), b - lr * grad_b * len(y)


@mistake_of("sgd_step")
def averaged_twice(X, y, w, b, lr, lam):
    """The error's slopes are divided by the number of rows twice. The gradient of a mean is already
    a mean.
    """
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * (grad_w / len(y) + lam * w), b - lr * grad_b / len(y)


@mistake_of("sgd_step")
def bias_gradient_at_new_weights(X, y, w, b, lr, lam):
    """The bias's slope is taken after the weights have moved. Take both slopes first."""
    w = w - lr * (mse_gradient(X, y, w, b)[0] + lam * w)
    return w, b - lr * mse_gradient(X, y, w, b)[1]


@mistake_of("sgd_step")
def weight_gradient_at_new_bias(X, y, w, b, lr, lam):
    """The weights' slope is taken after the bias has moved. Take both slopes first."""
    b = b - lr * mse_gradient(X, y, w, b)[1]
    return w - lr * (mse_gradient(X, y, w, b)[0] + lam * w), b


@mistake_of("sgd_step")
def decay_before_the_gradient(X, y, w, b, lr, lam):
    """The error's slopes are taken after the weights have been shrunk. Take every slope at the old
    point.
    """
    w = w * (1 - lr * lam)
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return w - lr * grad_w, b - lr * grad_b


@mistake_of("sgd_step", "results_swapped")
def step_results_swapped(X, y, w, b, lr, lam):
    """The step is right, but the weights come first and the bias second."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    return b - lr * grad_b, w - lr * (grad_w + lam * w)


@mistake_of("sgd_step", "changes_argument")
def step_changes_argument(X, y, w, b, lr, lam):
    """`-=` writes into the caller's own weights. Make a new array."""
    grad_w, grad_b = mse_gradient(X, y, w, b)
    w -= lr * (grad_w + lam * w)
    return w, b - lr * grad_b


# ---- The NumPy trainer


def dealt(y, epochs, batch_size, rng):
    return [minibatches(len(y), batch_size, rng) for _ in range(epochs)]


def descend(X, y, deals, lr, lam, step=sgd_step, w=0.0, b=0.0):
    w = w + np.zeros(X.shape[1])
    for batches in deals:
        for rows in batches:
            w, b = step(X[rows], y[rows], w, b, lr, lam)
    return w, b


@mistake_of("train_sgd")
def one_epoch_short(X, y, lr, epochs, batch_size, lam, rng):
    """You train for one epoch too few. Check the bounds of the loop."""
    deals = dealt(y, epochs - 1, batch_size, rng)
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def one_epoch_too_many(X, y, lr, epochs, batch_size, lam, rng):
    """You train for one epoch too many. Check the bounds of the loop."""
    deals = dealt(y, epochs + 1, batch_size, rng)
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def only_one_epoch(X, y, lr, epochs, batch_size, lam, rng):
    """Your result is that of a single epoch. Is the `return` inside the loop, are the weights reset
    in it, or is one generator of batches used up by the first epoch?
    """
    deals = dealt(y, 1, batch_size, rng)
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def only_one_step(X, y, lr, epochs, batch_size, lam, rng):
    """Your result is that of a single step. Is the `return` inside the loops?"""
    deals = [minibatches(len(y), batch_size, rng)[:1]]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def steps_thrown_away(X, y, lr, epochs, batch_size, lam, rng):
    """The weights are still zero. A step returns new weights, and you must keep them."""
    return np.zeros(X.shape[1]), 0.0


@mistake_of("train_sgd")
def one_step_per_epoch(X, y, lr, epochs, batch_size, lam, rng):
    """You take one step in each epoch. An epoch takes a step on every batch: check the
    indentation.
    """
    deals = [batches[-1:] for batches in dealt(y, epochs, batch_size, rng)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "one_step_per_epoch")
def first_batch_only(X, y, lr, epochs, batch_size, lam, rng):
    deals = [batches[:1] for batches in dealt(y, epochs, batch_size, rng)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def batch_size_ignored(X, y, lr, epochs, batch_size, lam, rng):
    """Cut the rows into batches of `batch_size`, and take one step on each batch."""
    deals = [[np.arange(len(y))]] * epochs
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "last_batch_dropped")
def sgd_last_batch_dropped(X, y, lr, epochs, batch_size, lam, rng):
    """The short batch at the end of each epoch is skipped. The rows left over after the full
    batches make a short batch of their own.
    """
    deals = [batches[: len(y) // batch_size] for batches in dealt(y, epochs, batch_size, rng)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "last_batch_dropped")
def sgd_remainder_dropped(X, y, lr, epochs, batch_size, lam, rng):
    deals = [
        batches[: max(1, len(y) // batch_size)] for batches in dealt(y, epochs, batch_size, rng)
    ]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "penalty_left_out")
def sgd_penalty_left_out(X, y, lr, epochs, batch_size, lam, rng):
    """You train as if `lam` were 0. Pass it on to every step."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, 0.0)


@mistake_of("train_sgd", "penalty_doubled")
def sgd_penalty_doubled(X, y, lr, epochs, batch_size, lam, rng):
    """The penalty is twice as strong as it should be. The ½ in it cancels the 2 from the square."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, 2 * lam)


@mistake_of("train_sgd", "penalty_halved")
def sgd_penalty_halved(X, y, lr, epochs, batch_size, lam, rng):
    """The penalty is half as strong as it should be. Differentiating the square cancels the ½."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam / 2)


@mistake_of("train_sgd", "penalty_averaged")
def sgd_penalty_averaged(X, y, lr, epochs, batch_size, lam, rng):
    """The penalty is divided by a number of rows. Every step takes `lam` as it is."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam / len(y))


@mistake_of("train_sgd", "penalty_averaged")
def penalty_averaged_over_batch(X, y, lr, epochs, batch_size, lam, rng):
    def step(X, y, w, b, lr, lam):
        return sgd_step(X, y, w, b, lr, lam / len(y))

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd")
def lr_and_lam_swapped(X, y, lr, epochs, batch_size, lam, rng):
    """`lr` and `lam` have changed places. Check the order of the step's arguments."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lam, lr)


@mistake_of("train_sgd", "factor_two_missing")
def sgd_factor_two_missing(X, y, lr, epochs, batch_size, lam, rng):
    """The error's slopes are half what they should be. The slope of a square brings down a factor
    of 2, and this risk has no ½ to cancel it.
    """
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr / 2, 2 * lam)


@mistake_of("train_sgd", "steps_uphill")
def sgd_steps_uphill(X, y, lr, epochs, batch_size, lam, rng):
    """The step goes uphill. The gradient points the way that the objective rises."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), -lr, lam)


@mistake_of("train_sgd", "summed_not_averaged")
def sgd_summed_not_averaged(X, y, lr, epochs, batch_size, lam, rng):
    """Each step follows the sum of its batch's squared errors. It should follow their mean."""

    def step(X, y, w, b, lr, lam):
        return sgd_step(X, y, w, b, lr * len(y), lam / len(y))

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd")
def short_batch_underweighted(X, y, lr, epochs, batch_size, lam, rng):
    """The short batch is averaged as if it were full. Divide by the rows that a batch
    really has.
    """

    def step(X, y, w, b, lr, lam):
        share = len(y) / batch_size
        return sgd_step(X, y, w, b, lr * share, lam / share)

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd", "short_batch_underweighted")
def short_batch_step_scaled(X, y, lr, epochs, batch_size, lam, rng):
    def step(X, y, w, b, lr, lam):
        return sgd_step(X, y, w, b, lr * len(y) / batch_size, lam)

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd")
def divided_by_all_rows(X, y, lr, epochs, batch_size, lam, rng):
    """A batch's gradient is divided by the size of the whole set. It is a mean over the batch
    alone.
    """
    n = len(y)

    def step(X, y, w, b, lr, lam):
        return sgd_step(X, y, w, b, lr * len(y) / n, lam * n / len(y))

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd", "bias_penalised")
def sgd_bias_penalised(X, y, lr, epochs, batch_size, lam, rng):
    """The bias is shrunk in each step. Only the weights are penalised."""

    def step(X, y, w, b, lr, lam):
        return sgd_step(X, y, w, b, lr, lam)[0], b - lr * (mse_gradient(X, y, w, b)[1] + lam * b)

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd", "bias_not_updated")
def sgd_bias_not_updated(X, y, lr, epochs, batch_size, lam, rng):
    """The bias stays at 0. Keep both of the things that a step gives you."""

    def step(X, y, w, b, lr, lam):
        return sgd_step(X, y, w, b, lr, lam)[0], b

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd", "bias_gradient_at_new_weights")
def sgd_bias_gradient_at_new_weights(X, y, lr, epochs, batch_size, lam, rng):
    """The bias's slope is taken after the weights have moved. Take both slopes first."""

    def step(X, y, w, b, lr, lam):
        w = sgd_step(X, y, w, b, lr, lam)[0]
        return w, sgd_step(X, y, w, b, lr, lam)[1]

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd", "decay_after_the_step")
def sgd_decay_after_the_step(X, y, lr, epochs, batch_size, lam, rng):
    """The penalty is applied to weights that have already moved. Take every slope at the
    old point.
    """

    def step(X, y, w, b, lr, lam):
        w, b = sgd_step(X, y, w, b, lr, 0.0)
        return w * (1 - lr * lam), b

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd")
def learning_rate_decays(X, y, lr, epochs, batch_size, lam, rng):
    """Keep `lr` the same in every epoch."""
    w, b = 0.0, 0.0
    for epoch, batches in enumerate(dealt(y, epochs, batch_size, rng)):
        w, b = descend(X, y, [batches], lr / (1 + epoch), lam, w=w, b=b)
    return w, b


@mistake_of("train_sgd")
def changes_in_later_epochs(X, y, lr, epochs, batch_size, lam, rng):
    """Train in the same way to the end: no schedule for `lr`, and no stopping early."""
    deals = dealt(y, min(epochs, 100), batch_size, rng)
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "changes_in_later_epochs")
def stops_when_the_loss_is_flat(X, y, lr, epochs, batch_size, lam, rng):
    w, b, last = 0.0, 0.0, np.inf
    for batches in dealt(y, epochs, batch_size, rng):
        w, b = descend(X, y, [batches], lr, lam, w=w, b=b)
        loss = np.mean(residuals(X, y, w, b) ** 2)
        if abs(last - loss) < 1e-6:
            break
        last = loss
    return w, b


@mistake_of("train_sgd", "batch_size_as_count")
def sgd_batch_size_as_count(X, y, lr, epochs, batch_size, lam, rng):
    """`batch_size` is the number of rows in a batch, not the number of batches."""
    deals = [
        np.array_split(rng.permutation(len(y)), min(batch_size, len(y))) for _ in range(epochs)
    ]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "batch_size_ignored")
def one_step_per_row(X, y, lr, epochs, batch_size, lam, rng):
    deals = dealt(y, epochs, 1, rng)
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def one_row_per_batch(X, y, lr, epochs, batch_size, lam, rng):
    """A step follows the mean over all the rows of its batch."""
    deals = [[rows[:1] for rows in batches] for batches in dealt(y, epochs, batch_size, rng)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "last_batch_dropped")
def sgd_stops_a_batch_early(X, y, lr, epochs, batch_size, lam, rng):
    """The last batch of each epoch is skipped, even when it is full. Check where the loop over
    batches stops.
    """
    deals = [batches[:-1] for batches in dealt(y, epochs, batch_size, rng)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "last_batch_dropped")
def sgd_lone_row_dropped(X, y, lr, epochs, batch_size, lam, rng):
    """A last batch of one row is skipped. Check where the loop over batches stops."""
    deals = [
        batches[: -(-(len(y) - 1) // batch_size)] for batches in dealt(y, epochs, batch_size, rng)
    ]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def best_epoch_returned(X, y, lr, epochs, batch_size, lam, rng):
    """You return the weights of the best epoch. Return those after the last, even if worse."""
    deals = list(dealt(y, epochs, batch_size, rng))
    fits = [descend(X, y, deals[: count + 1], lr, lam) for count in range(epochs)]
    return min(fits, key=lambda fit: np.mean(residuals(X, y, *fit) ** 2))


@mistake_of("train_sgd")
def stops_once_the_loss_is_small(X, y, lr, epochs, batch_size, lam, rng):
    """You stop when the loss is small, which depends on the labels' units. Run every epoch."""
    w, b = 0.0, 0.0
    for batches in dealt(y, epochs, batch_size, rng):
        w, b = descend(X, y, [batches], lr, lam, w=w, b=b)
        if np.mean(residuals(X, y, w, b) ** 2) < 1e-6:
            break
    return w, b


@mistake_of("train_sgd", "penalty_averaged")
def penalty_shared_among_batches(X, y, lr, epochs, batch_size, lam, rng):
    """The penalty is shared out among an epoch's batches. Every step takes `lam` as it is."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam / -(-len(y) // batch_size))


@mistake_of("train_sgd")
def penalty_once_an_epoch(X, y, lr, epochs, batch_size, lam, rng):
    """The weights are shrunk once an epoch. The penalty is part of every step."""
    w, b = 0.0, 0.0
    for batches in dealt(y, epochs, batch_size, rng):
        w, b = descend(X, y, [batches], lr, 0.0, w=w, b=b)
        w = w * (1 - lr * lam)
    return w, b


@mistake_of("train_sgd")
def bias_reset_each_epoch(X, y, lr, epochs, batch_size, lam, rng):
    """The bias goes back to 0 in each epoch. Set the starting point once, before the loops."""
    w, b = 0.0, 0.0
    for batches in dealt(y, epochs, batch_size, rng):
        w, b = descend(X, y, [batches], lr, lam, w=w)
    return w, b


@mistake_of("train_sgd")
def features_centred(X, y, lr, epochs, batch_size, lam, rng):
    """You centre the features, so your weights belong to other data. Use `X` as it is."""
    return descend(X - X.mean(axis=0), y, dealt(y, epochs, batch_size, rng), lr, lam)


@mistake_of("train_sgd")
def momentum_used(X, y, lr, epochs, batch_size, lam, rng):
    """Plain SGD has no momentum: each step uses its own batch's gradient alone."""
    velocity = np.zeros(X.shape[1] + 1)

    def step(X, y, w, b, lr, lam):
        velocity[:] = 0.9 * velocity + np.append(*sgd_step(X, y, w, b, lr, lam)) - np.append(w, b)
        return w + velocity[:-1], b + velocity[-1]

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd")
def gradients_clipped(X, y, lr, epochs, batch_size, lam, rng):
    """Plain SGD takes each gradient as it is, with no clipping."""

    def step(X, y, w, b, lr, lam):
        grad_w, grad_b = (np.clip(slope, -100, 100) for slope in mse_gradient(X, y, w, b))
        return w - lr * (grad_w + lam * w), b - lr * grad_b

    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, step)


@mistake_of("train_sgd")
def start_not_zero(X, y, lr, epochs, batch_size, lam, rng):
    """Start the weights and the bias at zero. A linear model needs no random start."""
    return descend(
        X, y, dealt(y, epochs, batch_size, rng), lr, lam, w=rng.normal(0, 0.01, X.shape[1])
    )


@mistake_of("train_sgd", "start_not_zero")
def starts_at_ones(X, y, lr, epochs, batch_size, lam, rng):
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, w=1.0)


@mistake_of("train_sgd", "start_not_zero")
def bias_starts_at_the_mean(X, y, lr, epochs, batch_size, lam, rng):
    """The bias starts at the mean label. Start it at zero."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam, b=y.mean())


@mistake_of("train_sgd", "results_swapped")
def sgd_results_swapped(X, y, lr, epochs, batch_size, lam, rng):
    """The training is right, but the weights come first and the bias second."""
    return descend(X, y, dealt(y, epochs, batch_size, rng), lr, lam)[::-1]


@mistake_of("train_sgd", "changes_argument")
def sgd_changes_argument(X, y, lr, epochs, batch_size, lam, rng):
    """Shuffle the row numbers, and leave the caller's arrays in their order."""
    w, b = 0.0, 0.0
    for _ in range(epochs):
        order = rng.permutation(len(y))
        X[:], y[:] = X[order], y[order]
        w, b = descend(X, y, [cut(np.arange(len(y)), batch_size)], lr, lam, w=w, b=b)
    return w, b


@mistake_of("train_sgd")
def rows_and_labels_shuffled_apart(X, y, lr, epochs, batch_size, lam, rng):
    """Each row must keep its own label. Shuffle one set of row numbers, and use it for both."""
    return descend(X[rng.permutation(len(y))], y, dealt(y, epochs, batch_size, rng), lr, lam)


@mistake_of("train_sgd", "sampled_with_replacement")
def sgd_sampled_with_replacement(X, y, lr, epochs, batch_size, lam, rng):
    """Independent draws repeat some rows and miss others. Shuffle once for the epoch, and cut that
    one order up.
    """
    deals = [cut(rng.integers(0, len(y), len(y)), batch_size) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "sampled_with_replacement")
def sgd_each_batch_drawn_afresh(X, y, lr, epochs, batch_size, lam, rng):
    deals = [[rng.permutation(len(y))[:batch_size] for _ in range(len(y) // batch_size * epochs)]]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def whole_set_in_every_step(X, y, lr, epochs, batch_size, lam, rng):
    """A step should see only its own batch's rows and labels."""
    deals = [[np.arange(len(y)) for _ in batches] for batches in dealt(y, epochs, batch_size, rng)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "not_shuffled")
def sgd_not_shuffled(X, y, lr, epochs, batch_size, lam, rng):
    """Shuffle the row numbers before you cut them up, and use the shuffled ones. `permutation`
    returns a new array, while `shuffle` works in place.
    """
    deals = [cut(np.arange(len(y)), batch_size)] * epochs
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "not_shuffled")
def reversed_each_epoch(X, y, lr, epochs, batch_size, lam, rng):
    deals = [cut(np.arange(len(y))[:: (-1) ** epoch], batch_size) for epoch in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def shuffled_once(X, y, lr, epochs, batch_size, lam, rng):
    """Shuffle the rows inside the loop over epochs, and set no seed there."""
    deals = dealt(y, 1, batch_size, rng) * epochs
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "shuffled_once")
def dealt_once_then_reordered(X, y, lr, epochs, batch_size, lam, rng):
    batches = minibatches(len(y), batch_size, rng)
    deals = [in_random_order(batches, rng.permutation) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "only_batch_order_shuffled")
def sgd_only_batch_order_shuffled(X, y, lr, epochs, batch_size, lam, rng):
    """The same rows then always share a batch. Shuffle the rows first, and cut afterwards."""
    batches = cut(np.arange(len(y)), batch_size)
    deals = [in_random_order(batches, rng.permutation) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "rotated_not_shuffled")
def sgd_rotated_not_shuffled(X, y, lr, epochs, batch_size, lam, rng):
    """Starting somewhere else keeps each row beside its neighbours. Every order should be
    possible.
    """
    order = np.arange(len(y))
    deals = [cut(np.roll(order, rng.integers(len(y))), batch_size) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "partly_shuffled")
def sgd_partly_shuffled(X, y, lr, epochs, batch_size, lam, rng):
    """Every row should be as likely as any other to land in each place."""
    order = rng.permutation(len(y))
    deals = [cut(np.roll(order, rng.integers(len(y))), batch_size) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def first_epoch_not_shuffled(X, y, lr, epochs, batch_size, lam, rng):
    """Shuffle at the start of each epoch, not at its end."""
    deals = [cut(np.arange(len(y)), batch_size), *dealt(y, epochs - 1, batch_size, rng)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def shuffles_repeat(X, y, lr, epochs, batch_size, lam, rng):
    """Every epoch needs a new shuffle, which owes nothing to the ones before."""
    deals = (dealt(y, 2, batch_size, rng) * epochs)[:epochs]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "wrong_batch_sizes")
def sgd_wrong_batch_sizes(X, y, lr, epochs, batch_size, lam, rng):
    """Every batch but the last has exactly `batch_size` rows, and the last takes what is left."""
    count = -(-len(y) // batch_size)
    deals = [np.array_split(rng.permutation(len(y)), count) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "wrong_batch_sizes")
def short_batch_anywhere(X, y, lr, epochs, batch_size, lam, rng):
    deals = [
        in_random_order(batches, rng.permutation) for batches in dealt(y, epochs, batch_size, rng)
    ]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd")
def same_shuffle_every_time(X, y, lr, epochs, batch_size, lam, rng):
    """A fixed seed, or a fixed rearrangement, is no fresh shuffle."""
    deals = [minibatches(len(y), batch_size, np.random.default_rng(0)) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "own_seed")
def sgd_own_seed(X, y, lr, epochs, batch_size, lam, rng):
    """A seed set inside the function makes every call the same. Seeding is the caller's
    business.
    """
    deals = dealt(y, epochs, batch_size, np.random.default_rng(42))
    return descend(X, y, deals, lr, lam)


@mistake_of("train_sgd", "global_generator")
def sgd_global_generator(X, y, lr, epochs, batch_size, lam, rng):
    """Draw from the `rng` that you are given, and not from `np.random`, `random` or a new
    generator.
    """
    deals = [cut(np.random.permutation(len(y)), batch_size) for _ in range(epochs)]
    return descend(X, y, deals, lr, lam)


# ---- The torch trainer


def mse(model, X, y):
    return ((model(X)[:, 0] - y) ** 2).mean()


def broadcast_mse(model, X, y):
    return ((model(X) - y) ** 2).mean()


def shuffled(y, epochs, batch_size):
    return [torch.randperm(len(y)).split(batch_size) for _ in range(epochs)]


def one_epoch(model, X, y, batches, optimiser, loss=mse):
    """Trains, and returns each batch's loss as it was before its step."""
    seen = []
    for rows in batches:
        optimiser.zero_grad()
        seen.append(loss(model, X[rows], y[rows]))
        seen[-1].backward()
        optimiser.step()
    return np.array([value.item() for value in seen])


def plain_sgd(model, lr, **options):
    return torch.optim.SGD(model.parameters(), lr=lr, **options)


def fit(model, sets, deals, optimiser, loss=mse, measure=mse):
    history = [], []
    for batches in deals:
        one_epoch(model, *sets[:2], batches, optimiser, loss)
        record(history, model, sets, measure)
    return history


def record(history, model, sets, measure=mse):
    history[0].append(measure(model, *sets[:2]).item())
    history[1].append(measure(model, *sets[2:]).item())


def fit_with_running_loss(model, sets, deals, lr, summary):
    optimiser, history = plain_sgd(model, lr), ([], [])
    for batches in deals:
        seen = one_epoch(model, *sets[:2], batches, optimiser)
        history[0].append(summary(seen, np.array([len(rows) for rows in batches])))
        history[1].append(mse(model, *sets[2:]).item())
    return history


def fit_by_epoch(model, sets, deals, epoch):
    history = [], []
    for batches in deals:
        epoch([(sets[0][rows], sets[1][rows]) for rows in batches])
        record(history, model, sets)
    return history


@mistake_of("train_torch")
def gradients_not_cleared(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Each step also carries the gradients of all the steps before it. `backward()` adds to what is
    already there.
    """
    optimiser = plain_sgd(model, lr)

    def epoch(batches):
        for batch in batches:
            mse(model, *batch).backward()
            optimiser.step()

    deals = shuffled(y, epochs, batch_size)
    return fit_by_epoch(model, (X, y, X_test, y_test), deals, epoch)


@mistake_of("train_torch")
def gradients_cleared_once_an_epoch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Gradients pile up within each epoch. Clear them for every batch."""
    optimiser = plain_sgd(model, lr)

    def epoch(batches):
        optimiser.zero_grad()
        for batch in batches:
            mse(model, *batch).backward()
            optimiser.step()

    deals = shuffled(y, epochs, batch_size)
    return fit_by_epoch(model, (X, y, X_test, y_test), deals, epoch)


@mistake_of("train_torch", "one_step_per_epoch")
def torch_one_step_per_epoch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You take one step in each epoch. An epoch takes a step on every batch: check the
    indentation.
    """
    optimiser = plain_sgd(model, lr)

    def epoch(batches):
        optimiser.zero_grad()
        for batch in batches:
            mse(model, *batch).backward()
        optimiser.step()

    deals = shuffled(y, epochs, batch_size)
    return fit_by_epoch(model, (X, y, X_test, y_test), deals, epoch)


@mistake_of("train_torch", "one_step_per_epoch")
def torch_last_batch_only(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = [batches[-1:] for batches in shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "one_step_per_epoch")
def torch_first_batch_only(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = [batches[:1] for batches in shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def weights_never_move(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A step takes three things, in order: clear the gradients, run `backward()`, then update the
    model's own parameters.
    """
    optimiser = plain_sgd(model, lr)

    def epoch(batches):
        for batch in batches:
            mse(model, *batch).backward()
            optimiser.zero_grad()
            optimiser.step()

    deals = shuffled(y, epochs, batch_size)
    return fit_by_epoch(model, (X, y, X_test, y_test), deals, epoch)


@mistake_of("train_torch")
def shapes_broadcast(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Every prediction is compared with every label, because `(n, 1)` minus `(n,)` makes an `(n,
    n)` table. Give the two the same shape.
    """
    deals = shuffled(y, epochs, batch_size)
    return fit(
        model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), broadcast_mse, broadcast_mse
    )


@mistake_of("train_torch", "shapes_broadcast")
def broadcast_in_training(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Every prediction is compared with every label in the batch's loss, because `(n, 1)` minus
    `(n,)` makes a table. Give the two the same shape there too.
    """
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss=broadcast_mse)


@mistake_of("train_torch", "shapes_broadcast")
def broadcast_in_measuring(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The training is right. But in the losses that you record, `(n, 1)` minus `(n,)` compares
    every prediction with every label.
    """
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), measure=broadcast_mse)


@mistake_of("train_torch", "shapes_broadcast")
def broadcast_in_test_loss(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """In the test loss, `(n, 1)` minus `(n,)` compares every prediction with every label."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test[:, None]), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def running_batch_loss(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Your training loss comes from the batches, each measured before its step. Measure the whole
    set afresh when the epoch is over.
    """
    deals = shuffled(y, epochs, batch_size)
    return fit_with_running_loss(
        model, (X, y, X_test, y_test), deals, lr, lambda seen, sizes: seen.mean()
    )


@mistake_of("train_torch", "running_batch_loss")
def weighted_running_loss(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y, epochs, batch_size)
    return fit_with_running_loss(
        model, (X, y, X_test, y_test), deals, lr, lambda seen, sizes: seen @ sizes / sizes.sum()
    )


@mistake_of("train_torch", "running_batch_loss")
def last_batch_loss(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y, epochs, batch_size)
    return fit_with_running_loss(
        model, (X, y, X_test, y_test), deals, lr, lambda seen, sizes: seen[-1]
    )


@mistake_of("train_torch", "running_batch_loss")
def running_loss_summed(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y, epochs, batch_size)
    return fit_with_running_loss(
        model, (X, y, X_test, y_test), deals, lr, lambda seen, sizes: seen.sum()
    )


@mistake_of("train_torch", "running_batch_loss")
def running_loss_over_rows(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y, epochs, batch_size)
    return fit_with_running_loss(
        model, (X, y, X_test, y_test), deals, lr, lambda seen, sizes: seen.sum() / sizes.sum()
    )


@mistake_of("train_torch")
def loss_before_the_epoch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Your losses are one epoch behind: they are measured before the epoch's steps. Measure after
    them.
    """
    optimiser, history = plain_sgd(model, lr), ([], [])
    for batches in shuffled(y, epochs, batch_size):
        record(history, model, (X, y, X_test, y_test))
        one_epoch(model, X, y, batches, optimiser)
    return history


@mistake_of("train_torch")
def loss_before_the_last_step(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The losses are measured before the epoch's last step. Measure when all its steps are done."""
    optimiser, history = plain_sgd(model, lr), ([], [])
    for batches in shuffled(y, epochs, batch_size):
        one_epoch(model, X, y, batches[:-1], optimiser)
        record(history, model, (X, y, X_test, y_test))
        one_epoch(model, X, y, batches[-1:], optimiser)
    return history


@mistake_of("train_torch")
def starting_loss_included(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Your lists begin with the losses before any training. Give one entry for each epoch, and no
    more.
    """
    deals = [[], *shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def loss_after_every_batch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You record the losses after every batch. Record them once, at the end of each epoch."""
    deals = [[rows] for batches in shuffled(y, epochs, batch_size) for rows in batches]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def only_final_losses(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You return only the last two losses. Keep one of each for every epoch."""
    deals = shuffled(y, epochs, batch_size)
    train, test = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return train[-1], test[-1]


@mistake_of("train_torch", "only_final_losses")
def measured_after_the_loop(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y, epochs, batch_size)
    train, test = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return train[-1:], test[-1:]


@mistake_of("train_torch", "results_swapped")
def torch_results_swapped(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The losses are right, but the training losses come first."""
    deals = shuffled(y, epochs, batch_size)
    train, test = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return test, train


@mistake_of("train_torch")
def test_loss_on_training_set(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Both lists hold the training loss. Measure the second on the test set."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X, y), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def root_of_the_loss(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You record the root of the mean squared error. Record the error itself."""
    deals = shuffled(y, epochs, batch_size)
    train, test = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return np.sqrt(train), np.sqrt(test)


@mistake_of("train_torch")
def recorded_loss_summed(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You record the sum of the squared errors. Record their mean."""
    deals = shuffled(y, epochs, batch_size)
    train, test = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return np.multiply(train, len(y)), np.multiply(test, len(y_test))


@mistake_of("train_torch")
def mean_of_batch_means(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You measure in batches and average their means, which gives the short batch's rows too much
    weight. Take one mean over the whole set.
    """

    def measure(model, X, y):
        batches = zip(X.split(batch_size), y.split(batch_size), strict=True)
        return torch.stack([mse(model, *batch) for batch in batches]).mean()

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), measure=measure)


@mistake_of("train_torch", "mean_of_batch_means")
def test_loss_by_batches(model, X, y, X_test, y_test, lr, epochs, batch_size):
    def measure(model, X, y):
        batches = zip(X.split(batch_size), y.split(batch_size), strict=True)
        return torch.stack([mse(model, *batch) for batch in batches]).mean()

    optimiser, history = plain_sgd(model, lr), ([], [])
    for batches in shuffled(y, epochs, batch_size):
        one_epoch(model, X, y, batches, optimiser)
        history[0].append(mse(model, X, y).item())
        history[1].append(measure(model, X_test, y_test).item())
    return history


@mistake_of("train_torch", "summed_not_averaged")
def torch_summed_not_averaged(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Each step follows the sum of its batch's squared errors. It should follow their mean."""

    def loss(model, X, y):
        return mse(model, X, y) * len(y)

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss)


@mistake_of("train_torch", "summed_not_averaged")
def summed_throughout(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You step on, and record, the sum of the squared errors. Both should be the mean."""

    def loss(model, X, y):
        return mse(model, X, y) * len(y)

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss, loss)


@mistake_of("train_torch", "short_batch_underweighted")
def torch_short_batch_underweighted(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The short batch is averaged as if it were full. Divide by the rows that a batch
    really has.
    """

    def loss(model, X, y):
        return mse(model, X, y) * len(y) / batch_size

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss)


@mistake_of("train_torch", "averaged_twice")
def torch_averaged_twice(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Each batch's loss is divided by its size twice. A mean has already done that."""

    def loss(model, X, y):
        return mse(model, X, y) / len(y)

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss)


@mistake_of("train_torch", "averaged_twice")
def step_divided_by_batch_size(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr / batch_size))


@mistake_of("train_torch")
def loss_halved(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Your steps are half as long as they should be. This mean squared error has no ½ in it."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr / 2))


@mistake_of("train_torch", "loss_halved")
def halved_throughout(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Your loss is half the mean squared error. There is no ½ in it here."""

    def loss(model, X, y):
        return mse(model, X, y) / 2

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss, loss)


@mistake_of("train_torch")
def absolute_error_used(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You train on the absolute error. Use the squared one."""

    def loss(model, X, y):
        return (model(X)[:, 0] - y).abs().mean()

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss, loss)


@mistake_of("train_torch", "absolute_error_used")
def absolute_error_in_steps(model, X, y, X_test, y_test, lr, epochs, batch_size):
    def loss(model, X, y):
        return (model(X)[:, 0] - y).abs().mean()

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss)


@mistake_of("train_torch", "steps_uphill")
def torch_steps_uphill(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The step goes uphill. The gradient points the way that the objective rises."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr, maximize=True))


@mistake_of("train_torch", "momentum_used")
def torch_momentum_used(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Plain SGD has no momentum: each step uses its own batch's gradient alone."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr, momentum=0.9))


@mistake_of("train_torch", "momentum_used")
def nesterov_momentum(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Your steps carry momentum. Plain SGD uses each batch's gradient alone."""
    deals = shuffled(y, epochs, batch_size)
    return fit(
        model, (X, y, X_test, y_test), deals, plain_sgd(model, lr, momentum=0.9, nesterov=True)
    )


@mistake_of("train_torch", "adaptive_optimiser")
def rmsprop_used(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """These are RMSprop's steps, which rescale each slope. Use plain SGD."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, torch.optim.RMSprop(model.parameters(), lr=lr))


@mistake_of("train_torch", "adaptive_optimiser")
def adagrad_used(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """These are Adagrad's steps, which rescale each slope. Use plain SGD."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, torch.optim.Adagrad(model.parameters(), lr=lr))


@mistake_of("train_torch", "root_of_the_loss")
def steps_on_the_root(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You step on the root of the mean squared error. Leave the root out."""

    def loss(model, X, y):
        return mse(model, X, y).sqrt()

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss)


@mistake_of("train_torch")
def huber_loss_used(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You train on the Huber loss. Use the squared error."""

    def loss(model, X, y):
        return torch.nn.functional.smooth_l1_loss(model(X)[:, 0], y)

    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr), loss)


@mistake_of("train_torch", "learning_rate_decays")
def torch_learning_rate_decays(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Keep `lr` the same in every epoch."""
    optimiser, history = plain_sgd(model, lr), ([], [])
    for batches in shuffled(y, epochs, batch_size):
        one_epoch(model, X, y, batches, optimiser)
        record(history, model, (X, y, X_test, y_test))
        optimiser.param_groups[0]["lr"] *= 0.99
    return history


@mistake_of("train_torch", "changes_in_later_epochs")
def torch_changes_in_later_epochs(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Train in the same way to the end: no schedule for `lr`, and no stopping early."""
    optimiser, history = plain_sgd(model, lr), ([], [])
    for epoch, batches in enumerate(shuffled(y, epochs, batch_size)):
        one_epoch(model, X, y, batches, optimiser)
        record(history, model, (X, y, X_test, y_test))
        optimiser.param_groups[0]["lr"] = lr * 0.1 ** (epoch // 30)
    return history


@mistake_of("train_torch")
def stops_early(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Run every epoch, whatever the losses do."""
    optimiser, history = plain_sgd(model, lr), ([], [])
    for epoch, batches in enumerate(shuffled(y, epochs, batch_size)):
        one_epoch(model, X, y, batches, optimiser)
        record(history, model, (X, y, X_test, y_test))
        if epoch >= 5 + np.argmin(history[1]):
            break
    return history


@mistake_of("train_torch")
def two_steps_per_batch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Each gradient is applied twice. Take one step for each batch."""
    optimiser = plain_sgd(model, lr)

    def epoch(batches):
        for batch in batches:
            optimiser.zero_grad()
            mse(model, *batch).backward()
            optimiser.step()
            optimiser.step()

    deals = shuffled(y, epochs, batch_size)
    return fit_by_epoch(model, (X, y, X_test, y_test), deals, epoch)


@mistake_of("train_torch", "batch_size_as_count")
def torch_batch_size_as_count(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """`batch_size` is the number of rows in a batch, not the number of batches."""
    deals = [torch.randperm(len(y)).tensor_split(min(batch_size, len(y))) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "one_row_per_batch")
def torch_one_row_per_batch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A step follows the mean over all the rows of its batch."""
    deals = [[rows[:1] for rows in batches] for batches in shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "last_batch_dropped")
def torch_stops_a_batch_early(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The last batch of each epoch is skipped, even when it is full. Check where the loop over
    batches stops.
    """
    deals = [batches[:-1] for batches in shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "last_batch_dropped")
def torch_lone_row_dropped(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A last batch of one row is skipped. Check where the loop over batches stops."""
    deals = [
        batches[: -(-(len(y) - 1) // batch_size)] for batches in shuffled(y, epochs, batch_size)
    ]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def only_the_first_step_taken(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The weights move once, and never again. `model.parameters()` can be gone through only once:
    call it afresh, or keep it in a list.
    """
    first, *others = shuffled(y, epochs, batch_size)
    deals = [first[:1], *([] for _ in others)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def test_loss_on_one_batch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The test loss covers only one batch of the test rows. Measure them all."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test[:batch_size], y_test[:batch_size]), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def test_loss_over_training_size(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The test set's squared errors are divided by the number of training rows."""
    deals = shuffled(y, epochs, batch_size)
    train, test = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return train, np.multiply(test, len(y_test) / len(y))


@mistake_of("train_torch")
def losses_paired_by_epoch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You return a pair for each epoch. Return two lists: the training losses, then the test
    losses.
    """
    deals = shuffled(y, epochs, batch_size)
    train, test = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return list(zip(train, test, strict=True))


@mistake_of("train_torch")
def only_training_losses(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You return the training losses alone. The test losses come with them."""
    deals = shuffled(y, epochs, batch_size)
    train, _ = fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
    return train


@mistake_of("train_torch")
def loss_still_has_its_history(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A tensor that remembers its history cannot become an array. Measure without history, or take
    the number out of the tensor.
    """
    return mse(model, X, y).numpy()


@mistake_of("train_torch")
def update_is_recorded(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """An update by hand must not become part of the history. See the table of tools above the
    exercise.
    """
    mse(model, X, y).backward()
    for parameter in model.parameters():
        parameter -= lr * parameter.grad


@mistake_of("train_torch")
def loss_has_no_history(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """`backward()` needs the loss's history. Compute a batch's loss from tensors, outside
    `torch.no_grad()`.
    """
    with torch.no_grad():
        mse(model, X, y).backward()


@mistake_of("train_torch")
def adam_used(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """These are Adam's steps, which rescale each slope. Use plain SGD."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, torch.optim.Adam(model.parameters(), lr=lr))


@mistake_of("train_torch")
def weight_decay(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """This trainer has no penalty: leave `weight_decay` at 0, and use plain SGD."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr, weight_decay=1e-4))


@mistake_of("train_torch")
def learning_rate_ignored(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Your steps use a fixed learning rate. Use the `lr` that you are given."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, 0.01))


@mistake_of("train_torch", "learning_rate_ignored")
def default_learning_rate(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, 0.001))


@mistake_of("train_torch", "gradients_clipped")
def torch_gradients_clipped(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Plain SGD takes each gradient as it is, with no clipping."""
    optimiser = plain_sgd(model, lr)

    def epoch(batches):
        for batch in batches:
            optimiser.zero_grad()
            mse(model, *batch).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()

    deals = shuffled(y, epochs, batch_size)
    return fit_by_epoch(model, (X, y, X_test, y_test), deals, epoch)


@mistake_of("train_torch")
def some_parameters_not_trained(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Only the first table of weights is trained. Step on all the model's parameters, biases
    included.
    """
    deals = shuffled(y, epochs, batch_size)
    return fit(
        model, (X, y, X_test, y_test), deals, torch.optim.SGD([next(model.parameters())], lr=lr)
    )


@mistake_of("train_torch")
def trains_on_test_set(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Steps are taken on the test rows. They are only to be measured."""
    deals = shuffled(y_test, epochs, len(y_test))
    optimiser, history = plain_sgd(model, lr), ([], [])
    for batches, test_batches in zip(shuffled(y, epochs, batch_size), deals, strict=True):
        one_epoch(model, X, y, batches, optimiser)
        one_epoch(model, X_test, y_test, test_batches, optimiser)
        record(history, model, (X, y, X_test, y_test))
    return history


@mistake_of("train_torch", "trains_on_test_set")
def trains_on_test_set_alone(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = shuffled(y_test, epochs, batch_size)
    train, test = fit(model, (X_test, y_test, X, y), deals, plain_sgd(model, lr))
    return test, train


@mistake_of("train_torch", "one_epoch_short")
def torch_one_epoch_short(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You train for one epoch too few. Check the bounds of the loop."""
    deals = shuffled(y, epochs - 1, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "one_epoch_too_many")
def torch_one_epoch_too_many(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You train for one epoch too many. Check the bounds of the loop."""
    deals = shuffled(y, epochs + 1, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "only_one_epoch")
def torch_only_one_epoch(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """You stop after the first epoch. Is the `return` inside the loop?"""
    deals = shuffled(y, 1, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def batches_used_up(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Only the first epoch takes any steps. A generator of batches can be read once: make new
    batches in each epoch.
    """
    deals = [*shuffled(y, 1, batch_size), *[[]] * (epochs - 1)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "batch_size_ignored")
def torch_batch_size_ignored(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Cut the rows into batches of `batch_size`, and take one step on each batch."""
    deals = [[torch.arange(len(y))]] * epochs
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "last_batch_dropped")
def torch_last_batch_dropped(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The short batch at the end of each epoch is skipped. The rows left over after the full
    batches make a short batch of their own.
    """
    deals = [batches[: len(y) // batch_size] for batches in shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "last_batch_dropped")
def torch_remainder_dropped(model, X, y, X_test, y_test, lr, epochs, batch_size):
    deals = [batches[: max(1, len(y) // batch_size)] for batches in shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def trains_another_model(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Did you train a copy, or a new model? The caller wants to use the one that was passed in."""
    model = copy.deepcopy(model)
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def model_reinitialised(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Start from the weights that the model has: the caller may have chosen them, or trained them
    already.
    """
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.reset_parameters()
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "changes_argument")
def torch_changes_argument(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A method whose name ends in `_` changes the caller's own tensor. Use the one without it."""
    y.unsqueeze_(1)
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y[:, 0], X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "rows_and_labels_shuffled_apart")
def torch_rows_and_labels_shuffled_apart(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Each row must keep its own label. Shuffle one set of row numbers, and use it for both."""
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X[torch.randperm(len(y))], y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "sampled_with_replacement")
def torch_sampled_with_replacement(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Independent draws repeat some rows and miss others. Shuffle once for the epoch, and cut that
    one order up.
    """
    deals = [torch.randint(len(y), (len(y),)).split(batch_size) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "whole_set_in_every_step")
def torch_whole_set_in_every_step(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A step should see only its own batch's rows and labels."""
    deals = [[torch.arange(len(y)) for _ in batches] for batches in shuffled(y, epochs, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "not_shuffled")
def torch_not_shuffled(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Shuffle the rows before you cut them up, and use the shuffled order. A `DataLoader` does so
    only when asked.
    """
    deals = [torch.arange(len(y)).split(batch_size)] * epochs
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "shuffled_once")
def torch_shuffled_once(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Shuffle the rows inside the loop over epochs, and set no seed there."""
    deals = shuffled(y, 1, batch_size) * epochs
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "only_batch_order_shuffled")
def torch_only_batch_order_shuffled(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """The same rows then always share a batch. Shuffle the rows first, and cut afterwards."""
    batches = torch.arange(len(y)).split(batch_size)
    deals = [in_random_order(batches, torch.randperm) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "rotated_not_shuffled")
def torch_rotated_not_shuffled(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Starting somewhere else keeps each row beside its neighbours. Every order should be
    possible.
    """
    order = torch.arange(len(y))
    deals = [order.roll(np.random.randint(len(y))).split(batch_size) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "partly_shuffled")
def torch_partly_shuffled(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Every row should be as likely as any other to land in each place."""
    order = torch.randperm(len(y))
    deals = [order.roll(np.random.randint(len(y))).split(batch_size) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "first_epoch_not_shuffled")
def torch_first_epoch_not_shuffled(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Shuffle at the start of each epoch, not at its end."""
    deals = [torch.arange(len(y)).split(batch_size), *shuffled(y, epochs - 1, batch_size)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "shuffles_repeat")
def torch_shuffles_repeat(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Every epoch needs a new shuffle, which owes nothing to the ones before."""
    deals = (shuffled(y, 2, batch_size) * epochs)[:epochs]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "wrong_batch_sizes")
def torch_wrong_batch_sizes(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Every batch but the last has exactly `batch_size` rows, and the last takes what is left."""
    count = -(-len(y) // batch_size)
    deals = [torch.randperm(len(y)).tensor_split(count) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "wrong_batch_sizes")
def cut_into_chunks(model, X, y, X_test, y_test, lr, epochs, batch_size):
    count = -(-len(y) // batch_size)
    deals = [torch.randperm(len(y)).chunk(count) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch")
def linear_models_only(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """Only a bare linear layer has a `weight` and a `bias` of its own. Ask the model for all its
    parameters.
    """
    deals = shuffled(y, epochs, batch_size)
    return fit(
        model, (X, y, X_test, y_test), deals, torch.optim.SGD([model.weight, model.bias], lr=lr)
    )


@mistake_of("train_torch", "same_shuffle_every_time")
def torch_same_shuffle_every_time(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A fixed seed, or a fixed rearrangement, is no fresh shuffle."""
    deals = [minibatches(len(y), batch_size, np.random.default_rng(0)) for _ in range(epochs)]
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))


@mistake_of("train_torch", "own_seed")
def torch_own_seed(model, X, y, X_test, y_test, lr, epochs, batch_size):
    """A seed set inside the function makes every call the same. Seeding is the caller's
    business.
    """
    torch.manual_seed(0)
    deals = shuffled(y, epochs, batch_size)
    return fit(model, (X, y, X_test, y_test), deals, plain_sgd(model, lr))
