"""Wrong answers to the losses lesson, each with the hint that it earns. For staff only."""

import numpy as np

from mlkit.checking import mistake_of
from reference import predict


def shifted(logits):
    return logits - logits.max(axis=1, keepdims=True)


def log_sum(logits):
    return np.log(np.exp(logits).sum(axis=1))


def normalised(scores):
    return scores / scores.sum(axis=1, keepdims=True)


def softmax(logits):
    return normalised(np.exp(shifted(logits)))


def true_class(y, table):
    return table[np.arange(len(y)), y]


@mistake_of("predict")
def bias_left_out(X, w, b):
    """Your result is `Xw` alone. The bias shifts every prediction by the same amount."""
    return X @ w


@mistake_of("predict")
def bias_subtracted(X, w, b):
    """Your result takes the bias away. The model adds it."""
    return X @ w - b


@mistake_of("predict")
def products_not_summed(X, w, b):
    """You have each feature times its weight, still as a table. `*` works entry by entry, and a
    prediction adds those products up along its row.
    """
    return X * w + b


@mistake_of("predict")
def bias_added_per_feature(X, w, b):
    """The bias is added once for every feature. It belongs outside the sum, once for each row."""
    return (X * w + b).sum(axis=1)


@mistake_of("predict")
def bias_added_to_weights(X, w, b):
    """The bias is added to the weights before they multiply the features. Add it afterwards."""
    return X @ (w + b)


@mistake_of("predict")
def bias_added_to_features(X, w, b):
    """The bias is added to the features before they are weighted. Add it afterwards."""
    return (X + b) @ w


@mistake_of("predict")
def bias_multiplied(X, w, b):
    """Your result is multiplied by the bias. The bias is a shift, not a scale."""
    return X @ w * b


@mistake_of("predict")
def summed_down_columns(X, w, b):
    """You add the products down each column, which gives one number for each feature. A prediction
    adds along its own row.
    """
    return (X * w).sum(axis=0) + b


@mistake_of("predict")
def summed_over_all_rows(X, w, b):
    """All the rows are added into one number. Say which axis to sum over, so that each row keeps
    its own prediction.
    """
    return (X * w).sum() + b


@mistake_of("predict")
def features_averaged(X, w, b):
    """You average the weighted features. A linear model adds them up."""
    return (X * w).mean(axis=1) + b


@mistake_of("predict")
def column_result(X, w, b):
    """The values are right, but stand in a column of shape `(n, 1)`. Subtracting that from labels
    of shape `(n,)` would silently give an `(n, n)` table.
    """
    return (X @ w + b).reshape(-1, 1)


@mistake_of("predict")
def squeezed(X, w, b):
    """`squeeze` removes every axis of length 1, so a single row comes back as a bare number. The
    result should keep shape `(n,)`.
    """
    return np.squeeze(X @ w + b)


@mistake_of("predict")
def last_feature_only(X, w, b):
    """Only the last feature counts. In a loop over the features, add to the total; do not overwrite
    it.
    """
    return X[:, -1] * w[-1] + b


@mistake_of("predict")
def last_feature_skipped(X, w, b):
    """The last feature is left out. Check where your loop or slice stops."""
    return X[:, :-1] @ w[:-1] + b


@mistake_of("predict")
def total_not_reset(X, w, b):
    """Each prediction includes the rows before it. Start the total afresh for every row."""
    return np.cumsum(X @ w) + b


@mistake_of("predict")
def square_table_transposed(X, w, b):
    """When `X` is square you use its columns as the samples. The rows always are: never guess the
    layout from the shape.
    """
    return (X.T if len(X) == len(w) else X) @ w + b


@mistake_of("predict")
def scales_in_place(X, w, b):
    """`*=` writes into the caller's `X`, so a second call would see other data. Make a
    new array.
    """
    X *= w
    return X.sum(axis=1) + b


@mistake_of("squared_loss")
def doubled_not_squared(y, y_hat):
    """Your result is twice the error. In Python `*` multiplies, and `**` raises to a power."""
    return (y - y_hat) * 2


@mistake_of("squared_loss")
def not_squared(y, y_hat):
    """Your result is the error itself, which can be negative. A loss squares it."""
    return y - y_hat


@mistake_of("squared_loss")
def halved(y, y_hat):
    """Your result is half the squared error. Some books add a ½ to tidy the derivative; this
    definition has none.
    """
    return (y - y_hat) ** 2 / 2


@mistake_of("squared_loss")
def mean_not_per_sample(y, y_hat):
    """You return the mean squared error. Return one loss for each sample: `empirical_risk` does the
    averaging.
    """
    return np.mean((y - y_hat) ** 2)


@mistake_of("squared_loss")
def sum_not_per_sample(y, y_hat):
    """You return the sum of the losses. Return one loss for each sample."""
    return np.sum((y - y_hat) ** 2)


@mistake_of("squared_loss")
def difference_of_squares(y, y_hat):
    """You square the two values and then subtract. Take the error first, then square it."""
    return y**2 - y_hat**2


@mistake_of("squared_loss")
def only_prediction_squared(y, y_hat):
    """Only the prediction is squared. `**` binds more tightly than `-`, so the error needs
    brackets.
    """
    return y - y_hat**2


@mistake_of("squared_loss")
def added_not_subtracted(y, y_hat):
    """You square the sum of the label and the prediction. The error is their difference."""
    return (y + y_hat) ** 2


@mistake_of("squared_loss")
def absolute_not_squared(y, y_hat):
    """Your result is the size of the error, not its square. Is there a root or an `abs` in place of
    the square?
    """
    return np.abs(y - y_hat)


@mistake_of("squared_loss")
def subtracts_in_place(y, y_hat):
    """`-=` writes the errors over the caller's labels. Make a new array."""
    y -= y_hat
    return y**2


@mistake_of("absolute_loss")
def signed_error(y, y_hat):
    """Your result is the error with its sign, so errors in opposite directions would cancel. A loss
    takes its size.
    """
    return y - y_hat


@mistake_of("absolute_loss", "signed_error")
def signed_error_2(y, y_hat):
    return y_hat - y


@mistake_of("absolute_loss")
def difference_of_sizes(y, y_hat):
    """You take each value's size and then subtract. Subtract first: -1 and 1 have the same size,
    yet are 2 apart.
    """
    return np.abs(y) - np.abs(y_hat)


@mistake_of("absolute_loss", "difference_of_sizes")
def difference_of_sizes_2(y, y_hat):
    return np.abs(np.abs(y) - np.abs(y_hat))


@mistake_of("absolute_loss", "mean_not_per_sample")
def absolute_mean_not_per_sample(y, y_hat):
    """You return the mean absolute error. Return one loss for each sample: `empirical_risk` does
    the averaging.
    """
    return np.mean(np.abs(y - y_hat))


@mistake_of("absolute_loss", "sum_not_per_sample")
def absolute_sum_not_per_sample(y, y_hat):
    """You return the sum of the losses. Return one loss for each sample."""
    return np.sum(np.abs(y - y_hat))


@mistake_of("absolute_loss")
def norm_not_per_sample(y, y_hat):
    """You return the length of the whole error vector. Return the size of each sample's
    own error.
    """
    return np.linalg.norm(y - y_hat)


@mistake_of("absolute_loss")
def one_sided(y, y_hat):
    """Errors in one direction cost nothing. Too high and too low should cost the same."""
    return np.maximum(y - y_hat, 0)


@mistake_of("absolute_loss", "one_sided")
def one_sided_2(y, y_hat):
    return np.maximum(y_hat - y, 0)


@mistake_of("absolute_loss")
def squared_not_absolute(y, y_hat):
    """Your result is the squared error. This loss grows in a straight line."""
    return (y - y_hat) ** 2


@mistake_of("absolute_loss", "added_not_subtracted")
def absolute_added_not_subtracted(y, y_hat):
    """You take the size of the sum of the label and the prediction. The error is their
    difference.
    """
    return np.abs(y + y_hat)


@mistake_of("absolute_loss", "subtracts_in_place")
def absolute_subtracts_in_place(y, y_hat):
    """`-=` writes the errors over the caller's labels. Make a new array."""
    y -= y_hat
    return np.abs(y)


@mistake_of("zero_one_loss")
def marks_agreement(y, y_hat):
    """You give 1 where the labels agree, which measures accuracy. A loss charges for mistakes."""
    return (y == y_hat).astype(float)


@mistake_of("zero_one_loss")
def distance_between_labels(y, y_hat):
    """Your result is the distance between the labels, which is 0 or 1 only with two classes. Labels
    are names: ask whether they differ.
    """
    return np.abs(y - y_hat)


@mistake_of("zero_one_loss")
def squared_distance_between_labels(y, y_hat):
    """Your result is the squared distance between the labels, which is 0 or 1 only with two
    classes. Ask whether they differ.
    """
    return (y - y_hat) ** 2


@mistake_of("zero_one_loss")
def two_classes_only(y, y_hat):
    """Every label above 0 is treated as the same class. There may be any number of classes."""
    return np.logical_xor(y, y_hat)


@mistake_of("zero_one_loss", "two_classes_only")
def two_classes_only_2(y, y_hat):
    return (y > 0) != (y_hat > 0)


@mistake_of("zero_one_loss")
def prediction_thresholded(y, y_hat):
    """You turn the prediction into 0 or 1 first. It is already a label, from any number
    of classes.
    """
    return y != (y_hat >= 0.5)


@mistake_of("zero_one_loss")
def bitwise_xor(y, y_hat):
    """`^` compares the labels bit by bit, which gives 0 or 1 only with two classes. Ask whether
    they differ.
    """
    return y ^ y_hat


@mistake_of("zero_one_loss", "one_sided")
def zero_one_sided(y, y_hat):
    """Only mistakes in one direction count. Any two different labels are a mistake."""
    return y > y_hat


@mistake_of("zero_one_loss", "one_sided")
def zero_one_sided_2(y, y_hat):
    return y < y_hat


@mistake_of("zero_one_loss")
def error_rate(y, y_hat):
    """You return the share of mistakes. Return a 0 or a 1 for each sample."""
    return np.mean(y != y_hat)


@mistake_of("zero_one_loss")
def error_count(y, y_hat):
    """You return the number of mistakes. Return a 0 or a 1 for each sample."""
    return np.sum(y != y_hat)


@mistake_of("zero_one_loss")
def whole_arrays_compared(y, y_hat):
    """You compare the two arrays as wholes. Compare them sample by sample."""
    return int(not np.array_equal(y, y_hat))


@mistake_of("zero_one_loss")
def compared_by_identity(y, y_hat):
    """Equal labels count as different when they are large. `is` asks whether two numbers are one
    object, not whether they are equal.
    """
    return [a is not b for a, b in zip(y.tolist(), y_hat.tolist(), strict=True)]


@mistake_of("zero_one_loss")
def labels_compared_loosely(y, y_hat):
    """`isclose` takes large neighbouring labels for equal. Integers can be compared exactly."""
    return ~np.isclose(y, y_hat)


@mistake_of("log_loss")
def minus_left_out(y, p):
    """Your result is the log-probability, which is negative. The loss is minus that."""
    return y * np.log(p) + (1 - y) * np.log(1 - p)


@mistake_of("log_loss")
def minus_on_one_term(y, p):
    """The minus sign reaches only the term for label 1, so samples with label 0 get a negative
    loss. Check the brackets.
    """
    return -y * np.log(p) + (1 - y) * np.log(1 - p)


@mistake_of("log_loss")
def label_zero_is_free(y, p):
    """Samples with label 0 cost nothing. They need a term of their own, from the probability of
    label 0.
    """
    return -y * np.log(p)


@mistake_of("log_loss")
def label_ignored(y, p):
    """You always use `p`, which is the probability of label 1. What is the probability of the true
    label when that is 0?
    """
    return -np.log(p)


@mistake_of("log_loss")
def labels_swapped(y, p):
    """You charge for the probability of the other label. `p` is the probability of label 1."""
    return -(y * np.log(1 - p) + (1 - y) * np.log(p))


@mistake_of("log_loss")
def base_two(y, p):
    """Your logarithm has base 2. Use the natural one."""
    return -np.log2(np.where(y == 1, p, 1 - p))


@mistake_of("log_loss")
def base_ten(y, p):
    """Your logarithm has base 10. Use the natural one."""
    return -np.log10(np.where(y == 1, p, 1 - p))


@mistake_of("log_loss")
def one_minus_outside_log(y, p):
    """For label 0 you take the logarithm first and subtract it from 1. The probability `1 - p`
    belongs inside the logarithm.
    """
    return -(y * np.log(p) + (1 - y) * (1 - np.log(p)))


@mistake_of("log_loss")
def no_logarithm(y, p):
    """Your result is the probability given to the wrong label, with no logarithm taken."""
    return np.abs(y - p)


@mistake_of("log_loss", "mean_not_per_sample")
def log_mean_not_per_sample(y, p):
    """You return the mean loss. Return one loss for each sample."""
    return -np.mean(np.log(np.where(y == 1, p, 1 - p)))


@mistake_of("log_loss", "sum_not_per_sample")
def log_sum_not_per_sample(y, p):
    """You return the sum of the losses. Return one loss for each sample."""
    return -np.sum(np.log(np.where(y == 1, p, 1 - p)))


@mistake_of("log_loss")
def probability_taken_for_logit(y, p):
    """You pass `p` through a sigmoid. It is a probability already."""
    p = 1 / (1 + np.exp(-p))
    return -np.log(np.where(y == 1, p, 1 - p))


@mistake_of("log_loss")
def guard_too_large(y, p):
    """Your guard against `log(0)` is large enough to change the answer. Keep it to 1e-7 or less, or
    leave it out.
    """
    p = np.clip(p, 0.01, 0.99)
    return -np.log(np.where(y == 1, p, 1 - p))


@mistake_of("log_loss", "guard_too_large")
def guard_too_large_2(y, p):
    return -np.log(np.where(y == 1, p, 1 - p) + 1e-3)


@mistake_of("log_loss", "guard_too_large")
def guard_too_large_3(y, p):
    return -np.log(np.where(y == 1, p, 1 - p) + 1e-4)


@mistake_of("log_loss", "guard_too_large")
def guard_too_large_4(y, p):
    return -np.log(np.where(y == 1, p, 1 - p) + 1e-5)


@mistake_of("log_loss", "guard_too_large")
def guard_too_large_5(y, p):
    return -np.log(np.where(y == 1, p, 1 - p) + 1e-6)


@mistake_of("log_loss")
def flips_in_place(y, p):
    """Assigning into `p` overwrites the caller's probabilities. Make a new array."""
    p[y == 0] = 1 - p[y == 0]
    return -np.log(p)


@mistake_of("softmax_cross_entropy")
def not_shifted(y, logits):
    """`exp` of a large logit overflows, and of a very negative one gives 0. Shift each row first,
    so that its largest logit is 0.
    """
    return -np.log(true_class(y, normalised(np.exp(logits))))


@mistake_of("softmax_cross_entropy", "not_shifted")
def not_shifted_2(y, logits):
    return np.log(np.exp(logits).sum(axis=1)) - true_class(y, logits)


@mistake_of("softmax_cross_entropy")
def log_of_tiny_probability(y, logits):
    """A confidently wrong answer costs `inf`: its probability rounds to 0, or the inverse of that
    overflows, before the logarithm is taken. Shift by the row's largest logit, and use the form
    that never computes the probability.
    """
    return -np.log(true_class(y, softmax(logits)))


@mistake_of("softmax_cross_entropy")
def probability_guarded(y, logits):
    """Your guard against `log(0)` caps the loss, although a confidently wrong answer should cost up
    to 2000. Use the form that never computes the probability.
    """
    return -np.log(true_class(y, softmax(logits)) + 1e-15)


@mistake_of("softmax_cross_entropy", "probability_guarded")
def probability_guarded_2(y, logits):
    return -np.log(true_class(y, softmax(logits)) + 1e-12)


@mistake_of("softmax_cross_entropy", "probability_guarded")
def probability_guarded_3(y, logits):
    return -np.log(true_class(y, softmax(logits)) + 1e-10)


@mistake_of("softmax_cross_entropy", "probability_guarded")
def probability_guarded_4(y, logits):
    return -np.log(true_class(y, softmax(logits)) + 1e-9)


@mistake_of("softmax_cross_entropy", "probability_guarded")
def probability_guarded_5(y, logits):
    return -np.log(true_class(y, softmax(logits)) + 1e-8)


@mistake_of("softmax_cross_entropy", "probability_guarded")
def probability_guarded_6(y, logits):
    return -np.log(true_class(y, softmax(logits)) + 1e-7)


@mistake_of("softmax_cross_entropy")
def logits_clipped(y, logits):
    """You clip the logits to keep `exp` in range, which changes the gaps between them and so the
    loss. A shift keeps the gaps.
    """
    z = np.clip(logits, -700, 700)
    return log_sum(z) - true_class(y, z)


@mistake_of("softmax_cross_entropy", "logits_clipped")
def logits_clipped_at_500(y, logits):
    z = np.clip(logits, -500, 500)
    return log_sum(z) - true_class(y, z)


@mistake_of("softmax_cross_entropy")
def one_shift_for_all_rows(y, logits):
    """You shift by the largest logit of the whole table, so a row far below it rounds to all zeros.
    Each row needs its own shift.
    """
    z = logits - logits.max()
    return np.log(np.exp(z).sum(axis=1)) - true_class(y, z)


@mistake_of("softmax_cross_entropy")
def shifted_by_mean(y, logits):
    """Shifting by the mean still leaves large positive logits. Only the row's largest brings them
    all to 0 or below.
    """
    z = logits - logits.mean(axis=1, keepdims=True)
    return np.log(np.exp(z).sum(axis=1)) - true_class(y, z)


@mistake_of("softmax_cross_entropy")
def shift_in_one_term(y, logits):
    """The sum uses the shifted logits, and the true class's term the unshifted ones. The shift
    cancels only if both have it.
    """
    return log_sum(shifted(logits)) - true_class(y, logits)


@mistake_of("softmax_cross_entropy")
def softmax_down_columns(y, logits):
    """Your probabilities add up to 1 down each column, across samples. They should do so along each
    row, across classes.
    """
    return -true_class(y, (shifted(logits.T) - log_sum(shifted(logits.T))[:, None]).T)


@mistake_of("softmax_cross_entropy")
def softmax_over_whole_table(y, logits):
    """Your probabilities add up to 1 over the whole table. Sum along each row separately."""
    z = shifted(logits)
    return np.log(np.exp(z).sum()) - true_class(y, z)


@mistake_of("softmax_cross_entropy", "minus_left_out")
def softmax_minus_left_out(y, logits):
    """Your result is the log-probability, which is negative. The loss is minus that."""
    return true_class(y, shifted(logits)) - log_sum(shifted(logits))


@mistake_of("softmax_cross_entropy", "no_logarithm")
def softmax_no_logarithm(y, logits):
    """Your result is the probability of the true class. The loss is minus its logarithm."""
    return true_class(y, softmax(logits))


@mistake_of("softmax_cross_entropy")
def not_normalised(y, logits):
    """The sum over the classes is missing, so the scores never become probabilities."""
    return -true_class(y, shifted(logits))


@mistake_of("softmax_cross_entropy")
def sum_not_logged(y, logits):
    """The sum over the classes is used without its logarithm."""
    z = shifted(logits)
    return np.exp(z).sum(axis=1) - true_class(y, z)


@mistake_of("softmax_cross_entropy")
def predicted_class_used(y, logits):
    """You charge for the class with the highest logit. The loss is about the true class, `y`."""
    return log_sum(shifted(logits))


@mistake_of("softmax_cross_entropy")
def whole_columns_picked(y, logits):
    """`[:, y]` picks whole columns, and gives an `(n, n)` table. Each row needs only the entry of
    its own label.
    """
    z = shifted(logits)
    return -(z - log_sum(z)[:, None])[:, y]


@mistake_of("softmax_cross_entropy")
def kept_axis_broadcast(y, logits):
    """A sum of shape `(n, 1)` meets a vector of shape `(n,)`, and gives an `(n, n)` table. Drop the
    extra axis first.
    """
    z = shifted(logits)
    return log_sum(z)[:, None] - true_class(y, z)


@mistake_of("softmax_cross_entropy")
def labels_renumbered(y, logits):
    """You renumber the labels by those that occur, which picks the wrong column when a class is
    absent. A label is its column's number already.
    """
    z = shifted(logits)
    return log_sum(z) - true_class(np.unique(y, return_inverse=True)[1], z)


@mistake_of("softmax_cross_entropy")
def labels_counted_from_one(y, logits):
    """You pick the class before the true one. Labels count from 0, as columns do."""
    z = shifted(logits)
    return log_sum(z) - true_class(y - 1, z)


@mistake_of("softmax_cross_entropy", "mean_not_per_sample")
def softmax_mean_not_per_sample(y, logits):
    """You return the mean loss. Return one loss for each sample."""
    z = shifted(logits)
    return np.mean(log_sum(z) - true_class(y, z))


@mistake_of("softmax_cross_entropy")
def shifts_in_place(y, logits):
    """`-=` shifts the caller's own logits. Make a new array."""
    logits -= logits.max(axis=1, keepdims=True)
    return log_sum(logits) - true_class(y, logits)


@mistake_of("empirical_risk")
def sum_not_mean(loss, X, y, w, b):
    """You add the losses up, so more samples would look like a worse model. The risk is
    their mean.
    """
    return np.sum(loss(y, predict(X, w, b)))


@mistake_of("empirical_risk")
def not_averaged(loss, X, y, w, b):
    """You return each sample's loss. The risk is one number, their mean."""
    return loss(y, predict(X, w, b))


@mistake_of("empirical_risk")
def loss_arguments_swapped(loss, X, y, w, b):
    """You hand the loss the predictions first and the labels second. For a lopsided loss the order
    matters.
    """
    return np.mean(loss(predict(X, w, b), y))


@mistake_of("empirical_risk")
def loss_given_only_the_error(loss, X, y, w, b):
    """You hand the loss the error and a zero. Some losses need the label itself, too."""
    return np.mean(loss(y - predict(X, w, b), 0 * y))


@mistake_of("empirical_risk", "loss_given_only_the_error")
def loss_given_zero_and_the_error(loss, X, y, w, b):
    return np.mean(loss(0 * y, predict(X, w, b) - y))


@mistake_of("empirical_risk")
def zero_losses_left_out(loss, X, y, w, b):
    """Samples with no loss are left out of your mean. They count too."""
    losses = loss(y, predict(X, w, b))
    return losses.sum() / max(np.count_nonzero(losses), 1)


@mistake_of("empirical_risk")
def always_squared_loss(loss, X, y, w, b):
    """You use the squared loss whichever `loss` is passed in. Call the argument."""
    return np.mean((y - predict(X, w, b)) ** 2)


@mistake_of("empirical_risk")
def always_absolute_loss(loss, X, y, w, b):
    """You use the absolute loss whichever `loss` is passed in. Call the argument."""
    return np.mean(np.abs(y - predict(X, w, b)))


@mistake_of("empirical_risk", "bias_left_out")
def empirical_bias_left_out(loss, X, y, w, b):
    """Your predictions leave out the bias. `predict` already does this job."""
    return np.mean(loss(y, X @ w))


@mistake_of("empirical_risk")
def bias_outside_loss(loss, X, y, w, b):
    """You add the bias to the risk. It is part of each prediction, inside the loss."""
    return np.mean(loss(y, X @ w)) + b


@mistake_of("empirical_risk")
def divided_by_features(loss, X, y, w, b):
    """You divide by the number of features. The mean is over the samples, which are the rows."""
    return np.sum(loss(y, predict(X, w, b))) / X.shape[1]


@mistake_of("empirical_risk")
def divided_by_entries(loss, X, y, w, b):
    """You divide by the number of entries in `X`. The mean is over its rows."""
    return np.sum(loss(y, predict(X, w, b))) / X.size


@mistake_of("empirical_risk")
def divided_by_one_fewer(loss, X, y, w, b):
    """You divide by `n - 1`, as for a sample variance. A mean divides by `n`."""
    return np.sum(loss(y, predict(X, w, b))) / np.float64(len(y) - 1)


@mistake_of("empirical_risk")
def loss_of_means(loss, X, y, w, b):
    """You average first and take the loss afterwards, so errors cancel. Take each sample's loss,
    then average.
    """
    return loss(np.mean(y), np.mean(predict(X, w, b)))


@mistake_of("empirical_risk")
def loss_squared_again(loss, X, y, w, b):
    """You square what the loss returns. It is a finished loss already."""
    return np.mean(loss(y, predict(X, w, b)) ** 2)


@mistake_of("empirical_risk")
def median_not_mean(loss, X, y, w, b):
    """You return the median loss. The risk is the mean."""
    return np.median(loss(y, predict(X, w, b)))


@mistake_of("empirical_risk")
def every_pair_compared(loss, X, y, w, b):
    """A column of shape `(n, 1)` meets a vector of shape `(n,)`, so every label is compared with
    every prediction. Keep both flat.
    """
    return np.mean(loss(y, predict(X, w, b)[:, None]))


@mistake_of("empirical_risk")
def first_sample_only(loss, X, y, w, b):
    """Only the first sample counts. Is the `return` inside your loop?"""
    return loss(y, predict(X, w, b))[0]


@mistake_of("empirical_risk")
def last_sample_only(loss, X, y, w, b):
    """Only the last sample's loss is kept. In the loop, add to the total; do not overwrite it."""
    return loss(y, predict(X, w, b))[-1] / len(y)
