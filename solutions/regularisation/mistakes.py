"""Wrong answers to the regularisation lesson, each with the hint that it earns. For staff only."""

import numpy as np

from mlkit.checking import mistake_of


def powers(x, exponents):
    return np.column_stack([x**k for k in exponents])


def centred(values):
    return values - values.mean(axis=0)


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def with_bias(X, y, w):
    return w, y.mean() - X.mean(axis=0) @ w


def split(theta):
    return theta[:-1], theta[-1]


def solved(X, y, ridge=0):
    """The normal equations of the data as they come, with `ridge` added along the diagonal."""
    return np.linalg.solve(X.T @ X + ridge * np.eye(X.shape[1]), X.T @ y)


def centred_fit(X, y, ridge=0):
    return with_bias(X, y, solved(centred(X), centred(y), ridge))


def spreads(X):
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


def shrunk(z, t):
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


def curvature(X):
    return 2 / len(X) * np.linalg.norm(X, 2) ** 2


def descend(X, y, lam, steps=2000, size=None, shrink=shrunk, done=None):
    """Proximal gradient on the data as they come. It stops once settled, to keep naming cheap."""
    size = size or 1 / curvature(X)
    back, threshold, w = size * 2 / len(X) * X.T, size * lam, np.zeros(X.shape[1])
    for step in range(steps):
        previous, w = w, shrink(w - back @ (X @ w - y), threshold)
        if done and done(w - previous):
            break
        if step % 10 == 0 and (np.abs(w - previous).max() < 1e-6 or np.isnan(w).all()):
            break
    return w


def lasso(X, y, lam, **options):
    return with_bias(X, y, descend(centred(X), centred(y), lam, **options))


def uncentred_lasso(X, y, lam, **options):
    """The bias takes gradient steps beside the weights, and is not thresholded."""
    return split(descend(with_ones(X), y, np.append(np.full(X.shape[1], lam), 0), **options))


def subgradient(X, y, lam, size, steps):
    w = np.zeros(X.shape[1])
    gram, target = 2 / len(X) * X.T @ X, 2 / len(X) * X.T @ y
    for _ in range(steps):
        w = w - size * (gram @ w - target + lam * np.sign(w))
    return w


@mistake_of("polynomial_features")
def column_of_ones(x, degree):
    """Your table has an extra column of ones, which is x to the power 0. The bias does that job, so
    leave it out.
    """
    return powers(x, range(degree + 1))


@mistake_of("polynomial_features", "column_of_ones")
def column_of_ones_2(x, degree):
    return with_ones(powers(x, range(1, degree + 1)))


@mistake_of("polynomial_features")
def powers_from_zero(x, degree):
    """Your powers start at 0, so there is a column of ones and the highest power is missing.
    `range` starts at 0 unless told otherwise.
    """
    return powers(x, range(degree))


@mistake_of("polynomial_features")
def highest_power_missing(x, degree):
    """Your table stops one power short. `range` does not include its upper end."""
    return x[:, None] ** np.arange(1, degree)


@mistake_of("polynomial_features", "highest_power_missing")
def highest_power_missing_2(x, degree):
    X = powers(x, range(1, degree + 1))
    X[:, -1] = 0
    return X


@mistake_of("polynomial_features", "highest_power_missing")
def highest_power_missing_3(x, degree):
    return powers(x, [1, *range(2, degree)])


@mistake_of("polynomial_features")
def one_power_too_many(x, degree):
    """Your table goes one power beyond `degree`. Check where the loop stops."""
    return powers(x, range(1, degree + 2))


@mistake_of("polynomial_features")
def first_power_missing(x, degree):
    """Your powers start at x². The first column should be x itself."""
    return x[:, None] ** np.arange(2, degree + 1)


@mistake_of("polynomial_features", "first_power_missing")
def first_power_missing_2(x, degree):
    return powers(x, range(2, degree + 2))


@mistake_of("polynomial_features")
def powers_descending(x, degree):
    """Your columns run from the highest power down, as `np.vander` gives them. They should run
    upwards.
    """
    return powers(x, range(degree, 0, -1))


@mistake_of("polynomial_features", "powers_descending")
def powers_descending_2(x, degree):
    return np.vander(x, degree + 1)


@mistake_of("polynomial_features", "powers_descending")
def powers_descending_3(x, degree):
    return np.vander(x, degree)


@mistake_of("polynomial_features", "powers_descending")
def powers_descending_4(x, degree):
    return np.vander(x, degree + 1)[:, 1:]


@mistake_of("polynomial_features")
def powers_as_rows(x, degree):
    """Each power is a row of your table. It should be a column, so that each sample is a row."""
    return powers(x, range(1, degree + 1)).T


@mistake_of("polynomial_features")
def reshaped_not_transposed(x, degree):
    """The shape is right, but the entries are in the wrong places. `reshape` keeps their order in
    memory; it does not turn rows into columns.
    """
    return powers(x, range(1, degree + 1)).T.reshape(len(x), degree)


@mistake_of("polynomial_features")
def powers_end_to_end(x, degree):
    """The powers are joined end to end in one long vector. Stand them side by side, as columns."""
    return np.hstack([x**k for k in range(1, degree + 1)])


@mistake_of("polynomial_features")
def multiplied_not_raised(x, degree):
    """Your columns are x, 2x, 3x and so on. In Python `*` multiplies, and `**` raises to
    a power.
    """
    return np.outer(x, np.arange(1, degree + 1))


@mistake_of("polynomial_features")
def base_and_exponent_swapped(x, degree):
    """You raise each column's number to the power x. It should be the other way round."""
    return np.arange(1, degree + 1) ** x[:, None]


@mistake_of("polynomial_features")
def same_power_throughout(x, degree):
    """Every column holds the same power. The exponent should change from column to column."""
    return powers(x, [degree] * degree)


@mistake_of("polynomial_features", "same_power_throughout")
def same_power_throughout_2(x, degree):
    return powers(x, [1] * degree)


@mistake_of("polynomial_features")
def highest_power_only(x, degree):
    """You return only the highest power. Keep a column for every power up to it."""
    return x**degree


@mistake_of("polynomial_features", "highest_power_only")
def highest_power_only_2(x, degree):
    return powers(x, [degree])


@mistake_of("polynomial_features")
def squared_repeatedly(x, degree):
    """Each column is the square of the one before, which gives the powers 1, 2, 4, 8. Multiply by x
    each time.
    """
    return powers(x, [2**k for k in range(degree)])


@mistake_of("polynomial_features")
def fractions_dropped(x, degree):
    """Your table holds integers, which drop the fractions of whatever is put in. Make it
    of floats.
    """
    return powers(x, range(1, degree + 1)).astype(int)


@mistake_of("polynomial_features")
def inputs_rescaled(x, degree):
    """You rescale x before taking its powers. That is the caller's choice: use x as it comes."""
    return powers(2 * (x - x.min()) / np.ptp(x) - 1, range(1, degree + 1))


@mistake_of("polynomial_features", "inputs_rescaled")
def inputs_rescaled_2(x, degree):
    return powers(x / np.abs(x).max(), range(1, degree + 1))


@mistake_of("polynomial_features")
def squeezed(x, degree):
    """`squeeze` removes every axis of length 1. The result should be a table, even with one row or
    one column.
    """
    return np.squeeze(powers(x, range(1, degree + 1)))


@mistake_of("polynomial_features")
def flat_at_degree_one(x, degree):
    """At degree 1 you return a vector. It should still be a table, with one column."""
    return x if degree == 1 else powers(x, range(1, degree + 1))


@mistake_of("fit_least_squares")
def bias_is_mean_label(X, y):
    """Your weights are right, but your bias is just the mean label. That holds for centred features
    only: allow for what the weights add at the mean row.
    """
    return centred_fit(X, y)[0], y.mean()


@mistake_of("fit_least_squares")
def bias_not_recovered(X, y):
    """Your weights are right, but your bias is 0. Recover it from the means of the original data,
    not of the centred data.
    """
    return centred_fit(X, y)[0], 0.0


@mistake_of("fit_least_squares")
def bias_sign(X, y):
    """Your weights are right, but there is a wrong sign in the bias. At the mean row, the model
    should predict the mean label.
    """
    w = centred_fit(X, y)[0]
    return w, y.mean() + X.mean(axis=0) @ w


@mistake_of("fit_least_squares", "bias_sign")
def bias_sign_2(X, y):
    w, b = centred_fit(X, y)
    return w, -b


@mistake_of("fit_least_squares")
def mean_label_not_restored(X, y):
    """Your weights are right, but your bias leaves out the mean label, which centring took away."""
    w, b = centred_fit(X, y)
    return w, b - y.mean()


@mistake_of("fit_least_squares")
def bias_not_summed(X, y):
    """Your bias is a vector. `*` works entry by entry, and the means times the weights should be
    added up to one number.
    """
    w = centred_fit(X, y)[0]
    return w, y.mean() - X.mean(axis=0) * w


@mistake_of("fit_least_squares")
def bias_not_returned(X, y):
    """You return the weights alone. Return the pair `(w, b)`."""
    return centred_fit(X, y)[0]


@mistake_of("fit_least_squares")
def one_joined_vector(X, y):
    """You return the weights and the bias in one vector. Return them apart, as the pair
    `(w, b)`.
    """
    return np.append(*centred_fit(X, y))


@mistake_of("fit_least_squares", "one_joined_vector")
def one_joined_vector_2(X, y):
    w, b = centred_fit(X, y)
    return np.append(b, w)


@mistake_of("fit_least_squares")
def bias_from_wrong_end(X, y):
    """The numbers are right, but you take the bias from the wrong end of the solution. It is where
    your column of ones is.
    """
    theta = np.append(*centred_fit(X, y))
    return theta[1:], theta[0]


@mistake_of("fit_least_squares", "bias_from_wrong_end")
def bias_from_wrong_end_2(X, y):
    w, b = centred_fit(X, y)
    return split(np.append(b, w))


@mistake_of("fit_least_squares")
def column_of_weights(X, y):
    """The values are right, but the weights stand in a column of shape `(d, 1)`. They should have
    shape `(d,)`.
    """
    w, b = centred_fit(X, y)
    return w[:, None], b


@mistake_of("fit_least_squares", "column_of_weights")
def column_of_weights_2(X, y):
    w, b = centred_fit(X, y)
    return w[:, None], np.array([b])


@mistake_of("fit_least_squares")
def bias_in_an_array(X, y):
    """The values are right, but the bias is in an array of shape `(1,)`. Return it as one
    number.
    """
    w, b = centred_fit(X, y)
    return w, np.array([b])


@mistake_of("fit_least_squares")
def weights_squeezed(X, y):
    """With one feature your weights come back as a bare number, as they do after `squeeze`. They
    should keep shape `(d,)`.
    """
    w, b = centred_fit(X, y)
    return np.squeeze(w), b


@mistake_of("fit_least_squares")
def no_bias(X, y):
    """Your weights fit a model with no bias, forced through the origin. The data are not centred,
    so the bias must be fitted with them.
    """
    return solved(X, y), 0.0


@mistake_of("fit_least_squares", "no_bias")
def no_bias_2(X, y):
    return with_bias(X, y, solved(X, y))


@mistake_of("fit_least_squares", "no_bias")
def no_bias_3(X, y):
    return solved(X, y), y.mean()


@mistake_of("fit_least_squares")
def centres_in_place(X, y):
    """`-=` centres the caller's own array, so a second call would see other data. Make a
    new one.
    """
    fit = centred_fit(X, y)
    X -= X.mean(axis=0)
    return fit


@mistake_of("fit_least_squares", "centres_in_place")
def centres_in_place_2(X, y):
    fit = centred_fit(X, y)
    y -= y.mean()
    return fit


@mistake_of("fit_least_squares")
def only_labels_centred(X, y):
    """You centre the labels, but not the features. Each column needs its own mean taken
    away too.
    """
    return with_bias(X, y, solved(X, centred(y)))


@mistake_of("fit_least_squares", "only_labels_centred")
def only_labels_centred_2(X, y):
    return solved(X, centred(y)), y.mean()


@mistake_of("fit_least_squares")
def one_mean_for_all_columns(X, y):
    """You take the mean of the whole table from every column. Each column has its own mean: say
    which axis to average over.
    """
    w = solved(X - X.mean(), centred(y))
    return w, y.mean() - X.mean() * w.sum()


@mistake_of("fit_least_squares", "one_mean_for_all_columns")
def one_mean_for_all_columns_2(X, y):
    return with_bias(X, y, solved(X - X.mean(), centred(y)))


@mistake_of("fit_least_squares")
def scaling_not_undone(X, y):
    """Your weights are those of standardised features. They should apply to `X` as it was given."""
    return solved(centred(X) / spreads(X), centred(y)), y.mean()


@mistake_of("fit_least_squares", "scaling_not_undone")
def scaling_not_undone_2(X, y):
    return with_bias(X, y, solved(centred(X) / spreads(X), centred(y)))


@mistake_of("fit_least_squares")
def features_fitted_separately(X, y):
    """You fit each feature as if it were the only one. Features overlap, so their weights must be
    solved for together.
    """
    X_c = centred(X)
    return with_bias(X, y, X_c.T @ y / (X_c**2).sum(axis=0))


@mistake_of("fit_least_squares")
def equations_not_solved(X, y):
    """You multiply by the matrix of the normal equations, or leave it out. Finding `w` means
    undoing that matrix: solve the system.
    """
    X_c = centred(X)
    return with_bias(X, y, X_c.T @ X_c @ X_c.T @ y)


@mistake_of("fit_least_squares", "equations_not_solved")
def equations_not_solved_2(X, y):
    X_c = centred(X)
    return with_bias(X, y, X_c.T @ y)


@mistake_of("fit_least_squares", "equations_not_solved")
def equations_not_solved_3(X, y):
    A = with_ones(X)
    return split(A.T @ A @ A.T @ y)


@mistake_of("fit_least_squares")
def inverted_entry_by_entry(X, y):
    """`1 / A` and `A ** -1` invert each entry, which is not the inverse of a matrix. Solve the
    system.
    """
    X_c = centred(X)
    return with_bias(X, y, (1 / (X_c.T @ X_c)) @ X_c.T @ y)


@mistake_of("fit_least_squares", "inverted_entry_by_entry")
def inverted_entry_by_entry_2(X, y):
    A = with_ones(X)
    return split((1 / (A.T @ A)) @ A.T @ y)


@mistake_of("fit_least_squares")
def one_side_scaled(X, y):
    """The two sides of your equations are scaled differently, by `n` or by `n - 1`. Whatever
    divides one side must divide the other.
    """
    return with_bias(X, y, centred_fit(X, y)[0] * len(y))


@mistake_of("fit_least_squares", "one_side_scaled")
def one_side_scaled_2(X, y):
    return with_bias(X, y, centred_fit(X, y)[0] / len(y))


@mistake_of("fit_least_squares", "one_side_scaled")
def one_side_scaled_3(X, y):
    return with_bias(X, y, centred_fit(X, y)[0] * (len(y) - 1) / len(y))


@mistake_of("fit_least_squares", "one_side_scaled")
def one_side_scaled_4(X, y):
    return with_bias(X, y, centred_fit(X, y)[0] * len(y) / (len(y) - 1))


@mistake_of("fit_least_squares")
def penalty_added(X, y):
    """Something added along the diagonal is shrinking your fit. Least squares has no penalty, and
    needs no guard here.
    """
    return centred_fit(X, y, 1)


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_2(X, y):
    return centred_fit(X, y, 0.1)


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_3(X, y):
    return centred_fit(X, y, 0.01)


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_4(X, y):
    return centred_fit(X, y, 0.001)


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_5(X, y):
    return split(solved(with_ones(X), y, 1))


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_6(X, y):
    return split(solved(with_ones(X), y, 0.1))


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_7(X, y):
    return split(solved(with_ones(X), y, 0.01))


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_8(X, y):
    return split(solved(with_ones(X), y, 0.001))


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_9(X, y):
    return centred_fit(X, y, 0.0001)


@mistake_of("fit_least_squares", "penalty_added")
def penalty_added_10(X, y):
    return split(solved(with_ones(X), y, 0.0001))


@mistake_of("fit_least_squares", "penalty_added")
def penalty_of_a_millionth(X, y):
    return split(solved(with_ones(X), y, 1e-6))


@mistake_of("fit_least_squares")
def first_feature_only(X, y):
    """Only the first feature is fitted. `X` may have any number of columns."""
    return centred_fit(X[:, :1], y)


@mistake_of("fit_least_squares")
def fit_rounded(X, y):
    """Your fit is rounded. Return it in full."""
    w, b = centred_fit(X, y)
    return w.round(2), round(b, 2)


@mistake_of("fit_least_squares", "fit_rounded")
def fit_rounded_2(X, y):
    w, b = centred_fit(X, y)
    return w.round(3), round(b, 3)


@mistake_of("p_norm")
def signs_kept(w, p):
    """Negative entries keep their sign, so they cancel others or give `nan`. Take each entry's size
    before the power.
    """
    return np.sum(w**p) ** (1 / p)


@mistake_of("p_norm")
def size_taken_too_late(w, p):
    """You take the absolute value after the power or the sum. It must come first, for
    each entry.
    """
    return np.abs(np.sum(w**p)) ** (1 / p)


@mistake_of("p_norm", "size_taken_too_late")
def size_taken_too_late_2(w, p):
    return np.sum(np.abs(w**p)) ** (1 / p)


@mistake_of("p_norm")
def root_left_out(w, p):
    """Your result is the sum of the powers. The norm is the p-th root of that sum."""
    return np.sum(np.abs(w) ** p)


@mistake_of("p_norm")
def exponent_not_bracketed(w, p):
    """You divide by `p` where you should take the p-th root. `**` binds more tightly than `/`, so a
    fraction in an exponent needs brackets.
    """
    return np.sum(np.abs(w) ** p) ** 1 / p


@mistake_of("p_norm")
def always_square_root(w, p):
    """You take the square root whatever `p` is. The root should undo the power."""
    return np.sqrt(np.sum(np.abs(w) ** p))


@mistake_of("p_norm")
def always_squared(w, p):
    """You square the entries whatever `p` is. The power should be `p` too."""
    return np.sum(w**2) ** (1 / p)


@mistake_of("p_norm")
def always_two_norm(w, p):
    """Your result is the ordinary length, whatever `p` is. Both the power and the root depend on
    `p`.
    """
    return np.linalg.norm(w)


@mistake_of("p_norm")
def root_inside_the_sum(w, p):
    """Your result is the 1-norm, whatever `p` is. A root taken of each term just undoes its power:
    add up first, then take the root.
    """
    return np.sum((np.abs(w) ** p) ** (1 / p))


@mistake_of("p_norm")
def summed_before_the_power(w, p):
    """You add the entries before taking any size or power, so opposite signs cancel. Work on each
    entry first.
    """
    return (np.abs(np.sum(w)) ** p) ** (1 / p)


@mistake_of("p_norm")
def power_left_out(w, p):
    """You take the root of the sum of the sizes. Each size must first be raised to the
    power `p`.
    """
    return np.sum(np.abs(w)) ** (1 / p)


@mistake_of("p_norm", "multiplied_not_raised")
def norm_multiplied_not_raised(w, p):
    """You multiply the entries by `p`. In Python `*` multiplies, and `**` raises to a power."""
    return np.sum(np.abs(w) * p) ** (1 / p)


@mistake_of("p_norm")
def power_in_place_of_root(w, p):
    """You raise the sum to the power `p`. A p-th root is the power `1 / p`."""
    return np.sum(np.abs(w) ** p) ** p


@mistake_of("p_norm")
def power_and_root_swapped(w, p):
    """The power and the root have changed places. The power goes inside the sum, and the root
    outside.
    """
    return np.sum(np.abs(w) ** (1 / p)) ** p


@mistake_of("p_norm")
def root_by_floor_division(w, p):
    """`//` rounds down, so your exponent is 0 for every `p` above 1. Use `/`."""
    return np.sum(np.abs(w) ** p) ** (1 // p)


@mistake_of("p_norm")
def mean_not_sum(w, p):
    """You average the powers. A norm adds them up."""
    return np.mean(np.abs(w) ** p) ** (1 / p)


@mistake_of("p_norm")
def p_made_whole(w, p):
    """You turn `p` into a whole number. It may be any real number, such as 1.5."""
    return np.linalg.norm(w, int(p))


@mistake_of("p_norm", "p_made_whole")
def p_made_whole_2(w, p):
    return np.linalg.norm(w, round(p))


@mistake_of("p_norm", "p_made_whole")
def p_made_whole_3(w, p):
    return np.sum(np.abs(w) ** int(p)) ** (1 / p)


@mistake_of("p_norm")
def entries_not_summed(w, p):
    """You return a number for each entry. The norm adds the powers up, and is one number."""
    return (np.abs(w) ** p) ** (1 / p)


@mistake_of("p_norm")
def largest_entry(w, p):
    """Your result is the size of the largest entry. The norm only approaches that as `p` grows."""
    return np.abs(w).max()


@mistake_of("p_norm")
def divides_by_zero_vector(w, p):
    """For a vector of zeros you get `nan`, as happens when you divide by its largest entry. Its
    norm is 0.
    """
    top = np.abs(w).max()
    return top * np.sum((np.abs(w) / top) ** p) ** (1 / p)


@mistake_of("p_norm")
def guard_under_the_root(w, p):
    """You add a tiny number before the root, and a high root makes it large. No guard is needed."""
    return (np.sum(np.abs(w) ** p) + 1e-12) ** (1 / p)


@mistake_of("p_norm")
def works_in_place(w, p):
    """You write over the caller's weights on the way. Make a new array."""
    w[w < 0] *= -1
    return np.sum(w**p) ** (1 / p)


@mistake_of("l1_penalty")
def strength_left_out(w, lam):
    """Your result does not depend on `lam`, which should multiply the whole penalty."""
    return np.abs(w).sum()


@mistake_of("l1_penalty")
def weight_skipped(w, lam):
    """One weight is left out, as if it were the bias. `w` holds only weights, and all of them
    count.
    """
    return lam * np.abs(w[1:]).sum()


@mistake_of("l1_penalty", "weight_skipped")
def weight_skipped_2(w, lam):
    return lam * np.abs(w[:-1]).sum()


@mistake_of("l1_penalty", "signs_kept")
def l1_signs_kept(w, lam):
    """Negative weights lower your penalty. Add up the sizes of the weights."""
    return lam * w.sum()


@mistake_of("l1_penalty", "size_taken_too_late")
def l1_size_taken_too_late(w, lam):
    """You add the weights and then take the size, so opposite signs cancel. Take each
    size first.
    """
    return lam * abs(w.sum())


@mistake_of("l1_penalty")
def halved(w, lam):
    """Your result is half the penalty. Only the L2 penalty has a ½."""
    return lam / 2 * np.abs(w).sum()


@mistake_of("l1_penalty", "mean_not_sum")
def l1_mean_not_sum(w, lam):
    """You average the sizes of the weights. The 1-norm adds them up."""
    return lam * np.abs(w).mean()


@mistake_of("l1_penalty")
def two_norm_used(w, lam):
    """You use the 2-norm, which is what `np.linalg.norm` gives unless told otherwise. This penalty
    uses the 1-norm.
    """
    return lam * np.linalg.norm(w)


@mistake_of("l1_penalty")
def weights_squared(w, lam):
    """You square the weights, as the L2 penalty does. This one uses their sizes."""
    return lam * (w @ w)


@mistake_of("l1_penalty", "weights_squared")
def weights_squared_2(w, lam):
    return lam / 2 * (w @ w)


@mistake_of("l1_penalty")
def norm_squared(w, lam):
    """You square the norm. Only the L2 penalty does that."""
    return lam * np.abs(w).sum() ** 2


@mistake_of("l1_penalty", "norm_squared")
def norm_squared_2(w, lam):
    return lam / 2 * np.abs(w).sum() ** 2


@mistake_of("l1_penalty")
def strength_added(w, lam):
    """You add `lam` to the norm. It should multiply it."""
    return lam + np.abs(w).sum()


@mistake_of("l1_penalty", "entries_not_summed")
def l1_entries_not_summed(w, lam):
    """You return a penalty for each weight. Add them up to one number."""
    return lam * np.abs(w)


@mistake_of("l1_penalty", "largest_entry")
def l1_largest_entry(w, lam):
    """Only the largest weight counts. The 1-norm adds up the sizes of them all."""
    return lam * np.abs(w).max()


@mistake_of("l1_penalty")
def gradient_returned(w, lam):
    """Your result is the slope of the penalty. Return the penalty itself."""
    return lam * np.sign(w)


@mistake_of("l1_penalty", "works_in_place")
def l1_works_in_place(w, lam):
    """You write over the caller's weights on the way. Make a new array."""
    w[w < 0] *= -1
    return lam * w.sum()


@mistake_of("l2_penalty", "strength_left_out")
def l2_strength_left_out(w, lam):
    """Your result does not depend on `lam`, which should multiply the whole penalty."""
    return np.sum(w**2) / 2


@mistake_of("l2_penalty", "weight_skipped")
def l2_weight_skipped(w, lam):
    """One weight is left out, as if it were the bias. `w` holds only weights, and all of them
    count.
    """
    return lam * np.sum(w[1:] ** 2) / 2


@mistake_of("l2_penalty", "weight_skipped")
def l2_weight_skipped_2(w, lam):
    return lam * np.sum(w[:-1] ** 2) / 2


@mistake_of("l2_penalty")
def half_left_out(w, lam):
    """Your result is twice the penalty. The definition has a ½."""
    return lam * (w @ w)


@mistake_of("l2_penalty")
def norm_not_squared(w, lam):
    """You use the 2-norm itself. The penalty uses its square, so no root is left."""
    return lam / 2 * np.linalg.norm(w)


@mistake_of("l2_penalty", "norm_not_squared")
def norm_not_squared_2(w, lam):
    return lam * np.linalg.norm(w)


@mistake_of("l2_penalty")
def squared_twice(w, lam):
    """You square the sum of squares, which is the squared norm already."""
    return lam / 2 * (w @ w) ** 2


@mistake_of("l2_penalty")
def summed_before_the_square(w, lam):
    """You add the weights, or their sizes, and then square. Square each weight first."""
    return lam / 2 * w.sum() ** 2


@mistake_of("l2_penalty", "summed_before_the_square")
def summed_before_the_square_2(w, lam):
    return lam / 2 * np.abs(w).sum() ** 2


@mistake_of("l2_penalty", "mean_not_sum")
def l2_mean_not_sum(w, lam):
    """You average the squares. The squared norm adds them up."""
    return lam / 2 * np.mean(w**2)


@mistake_of("l2_penalty")
def strength_squared(w, lam):
    """The square reaches `lam` as well. It applies to the norm alone: check the brackets."""
    return (lam / 2 * np.linalg.norm(w)) ** 2


@mistake_of("l2_penalty", "strength_squared")
def strength_squared_2(w, lam):
    return (lam * np.linalg.norm(w)) ** 2 / 2


@mistake_of("l2_penalty")
def divided_by_the_norm(w, lam):
    """The squared norm has ended up under the fraction bar. Only the 2 belongs there."""
    return lam / (2 * (w @ w))


@mistake_of("l2_penalty")
def half_by_floor_division(w, lam):
    """`//` rounds down. Use `/` to halve."""
    return lam // 2 * (w @ w)


@mistake_of("l2_penalty", "half_by_floor_division")
def half_by_floor_division_2(w, lam):
    return lam * (w @ w) // 2


@mistake_of("l2_penalty")
def doubled_not_squared(w, lam):
    """You multiply by 2 where you should square. In Python `**` raises to a power."""
    return lam / 2 * np.sum(w * 2)


@mistake_of("l2_penalty")
def one_norm_used(w, lam):
    """You add up the sizes of the weights, as the L1 penalty does. This one adds up their
    squares.
    """
    return lam / 2 * np.abs(w).sum()


@mistake_of("l2_penalty", "one_norm_used")
def one_norm_used_2(w, lam):
    return lam * np.abs(w).sum()


@mistake_of("l2_penalty", "entries_not_summed")
def l2_entries_not_summed(w, lam):
    """You return a penalty for each weight. Add them up to one number."""
    return lam / 2 * w**2


@mistake_of("l2_penalty", "gradient_returned")
def l2_gradient_returned(w, lam):
    """Your result is the gradient of the penalty. Return the penalty itself."""
    return lam * w


@mistake_of("l2_penalty", "works_in_place")
def l2_works_in_place(w, lam):
    """You write over the caller's weights on the way. Make a new array."""
    w **= 2
    return lam / 2 * w.sum()


@mistake_of("fit_ridge")
def errors_summed(X, y, lam):
    """Your diagonal has no factor `n`, so you minimise the sum of the squared errors, as many
    libraries do. Our objective has their mean. Check the ½ as well.
    """
    return centred_fit(X, y, lam)


@mistake_of("fit_ridge", "errors_summed")
def errors_summed_2(X, y, lam):
    return centred_fit(X, y, lam / 2)


@mistake_of("fit_ridge")
def penalty_doubled(X, y, lam):
    """You fit with twice the strength asked for. The error's gradient has a factor 2, and the
    penalty's has none.
    """
    return centred_fit(X, y, len(y) * lam)


@mistake_of("fit_ridge")
def penalty_halved(X, y, lam):
    """You fit with half the strength asked for. The penalty's ½ is used up when you differentiate
    its square.
    """
    return centred_fit(X, y, len(y) * lam / 4)


@mistake_of("fit_ridge")
def two_on_wrong_side(X, y, lam):
    """You multiply the strength by 2 where you should divide it. Go through the step from the
    gradient to the equations again.
    """
    return centred_fit(X, y, 2 * len(y) * lam)


@mistake_of("fit_ridge", "two_on_wrong_side")
def two_on_wrong_side_2(X, y, lam):
    return centred_fit(X, y, 2 * lam)


@mistake_of("fit_ridge")
def n_on_wrong_side(X, y, lam):
    """You divide the strength by `n` where you should multiply it. Clearing the error's `1/n` makes
    the penalty's term larger.
    """
    return centred_fit(X, y, lam / (2 * len(y)))


@mistake_of("fit_ridge", "n_on_wrong_side")
def n_on_wrong_side_2(X, y, lam):
    return centred_fit(X, y, lam / len(y))


@mistake_of("fit_ridge", "n_on_wrong_side")
def n_on_wrong_side_3(X, y, lam):
    return centred_fit(X, y, 2 * lam / len(y))


@mistake_of("fit_ridge")
def scaled_by_columns(X, y, lam):
    """You scale the strength by the number of columns. The `n` in the formula counts rows."""
    return centred_fit(X, y, X.shape[1] * lam / 2)


@mistake_of("fit_ridge")
def scaled_by_one_fewer(X, y, lam):
    """You scale by `n - 1`, as `np.cov` does. The mean squared error divides by `n`."""
    return centred_fit(X, y, (len(y) - 1) * lam / 2)


@mistake_of("fit_ridge", "strength_squared")
def ridge_strength_squared(X, y, lam):
    """You fit with the square of `lam`. Rows appended to `X` get squared in the normal equations,
    so they need a root.
    """
    return centred_fit(X, y, len(y) * lam**2 / 2)


@mistake_of("fit_ridge", "strength_squared")
def ridge_strength_squared_2(X, y, lam):
    return centred_fit(X, y, (len(y) * lam / 2) ** 2)


@mistake_of("fit_ridge")
def penalty_subtracted(X, y, lam):
    """You take the penalty away from the diagonal, which rewards large weights. Add it."""
    return centred_fit(X, y, -len(y) * lam / 2)


@mistake_of("fit_ridge")
def bias_penalised(X, y, lam):
    """You penalise the bias as if it were one more weight, which drags it towards 0. Centre the
    data, or leave the bias's place on the diagonal alone.
    """
    return split(solved(with_ones(X), y, len(y) * lam / 2))


@mistake_of("fit_ridge")
def bias_penalised_and_wrong_strength(X, y, lam):
    """There are two things to mend. You penalise the bias as if it were a weight, and what you add
    along the diagonal is not scaled as our objective needs.
    """
    return split(solved(with_ones(X), y, lam))


@mistake_of("fit_ridge", "bias_penalised_and_wrong_strength")
def bias_penalised_and_wrong_strength_2(X, y, lam):
    return split(solved(with_ones(X), y, lam / 2))


@mistake_of("fit_ridge", "bias_penalised_and_wrong_strength")
def bias_penalised_and_wrong_strength_3(X, y, lam):
    return split(solved(with_ones(X), y, len(y) * lam))


@mistake_of("fit_ridge")
def wrong_entry_spared(X, y, lam):
    """You spare a weight from the penalty, and penalise the bias. The zero on the diagonal belongs
    where your column of ones is.
    """
    ridge = np.full(X.shape[1] + 1, len(y) * lam / 2)
    ridge[0] = 0
    return split(solved(with_ones(X), y, ridge))


@mistake_of("fit_ridge", "wrong_entry_spared")
def wrong_entry_spared_2(X, y, lam):
    ridge = np.full(X.shape[1] + 1, len(y) * lam / 2)
    ridge[-2] = 0
    return split(solved(with_ones(X), y, ridge))


@mistake_of("fit_ridge")
def weight_spared(X, y, lam):
    """One weight escapes your penalty. Centring has removed the bias already, so the whole diagonal
    belongs to weights.
    """
    ridge = np.full(X.shape[1], len(y) * lam / 2)
    ridge[0] = 0
    return centred_fit(X, y, ridge)


@mistake_of("fit_ridge", "weight_spared")
def weight_spared_2(X, y, lam):
    ridge = np.full(X.shape[1], len(y) * lam / 2)
    ridge[-1] = 0
    return centred_fit(X, y, ridge)


@mistake_of("fit_ridge")
def added_to_every_entry(X, y, lam):
    """You add the penalty to every entry of the matrix. It belongs on the diagonal alone."""
    X_c = centred(X)
    return with_bias(X, y, np.linalg.solve(X_c.T @ X_c + len(y) * lam / 2, X_c.T @ centred(y)))


@mistake_of("fit_ridge")
def penalty_ignored(X, y, lam):
    """Your fit is plain least squares: `lam` never comes in."""
    return with_bias(X, y, np.linalg.lstsq(centred(X), centred(y), rcond=None)[0])


@mistake_of("fit_ridge", "penalty_ignored")
def penalty_ignored_2(X, y, lam):
    return split(np.linalg.lstsq(with_ones(X), y, rcond=None)[0])


@mistake_of("fit_ridge")
def penalty_on_scaled_weights(X, y, lam):
    """You standardise the features and scale the weights back, so the penalty falls on other
    weights than those you return. Centre `X`, but keep its scale.
    """
    return with_bias(X, y, centred_fit(X / spreads(X), y, len(y) * lam / 2)[0] / spreads(X))


@mistake_of("fit_ridge", "bias_is_mean_label")
def ridge_bias_is_mean_label(X, y, lam):
    """Your weights are right, but your bias is just the mean label. That holds for centred features
    only: allow for what the weights add at the mean row.
    """
    return centred_fit(X, y, len(y) * lam / 2)[0], y.mean()


@mistake_of("fit_ridge", "bias_not_recovered")
def ridge_bias_not_recovered(X, y, lam):
    """Your weights are right, but your bias is 0. Recover it from the means of the original data,
    not of the centred data.
    """
    return centred_fit(X, y, len(y) * lam / 2)[0], 0.0


@mistake_of("fit_ridge", "bias_sign")
def ridge_bias_sign(X, y, lam):
    """Your weights are right, but there is a wrong sign in the bias. At the mean row, the model
    should predict the mean label.
    """
    w = centred_fit(X, y, len(y) * lam / 2)[0]
    return w, y.mean() + X.mean(axis=0) @ w


@mistake_of("fit_ridge", "bias_sign")
def ridge_bias_sign_2(X, y, lam):
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return w, -b


@mistake_of("fit_ridge", "mean_label_not_restored")
def ridge_mean_label_not_restored(X, y, lam):
    """Your weights are right, but your bias leaves out the mean label, which centring took away."""
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return w, b - y.mean()


@mistake_of("fit_ridge", "bias_not_summed")
def ridge_bias_not_summed(X, y, lam):
    """Your bias is a vector. `*` works entry by entry, and the means times the weights should be
    added up to one number.
    """
    w = centred_fit(X, y, len(y) * lam / 2)[0]
    return w, y.mean() - X.mean(axis=0) * w


@mistake_of("fit_ridge", "bias_not_returned")
def ridge_bias_not_returned(X, y, lam):
    """You return the weights alone. Return the pair `(w, b)`."""
    return centred_fit(X, y, len(y) * lam / 2)[0]


@mistake_of("fit_ridge", "one_joined_vector")
def ridge_one_joined_vector(X, y, lam):
    """You return the weights and the bias in one vector. Return them apart, as the pair
    `(w, b)`.
    """
    return np.append(*centred_fit(X, y, len(y) * lam / 2))


@mistake_of("fit_ridge", "one_joined_vector")
def ridge_one_joined_vector_2(X, y, lam):
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return np.append(b, w)


@mistake_of("fit_ridge", "bias_from_wrong_end")
def ridge_bias_from_wrong_end(X, y, lam):
    """The numbers are right, but you take the bias from the wrong end of the solution. It is where
    your column of ones is.
    """
    theta = np.append(*centred_fit(X, y, len(y) * lam / 2))
    return theta[1:], theta[0]


@mistake_of("fit_ridge", "bias_from_wrong_end")
def ridge_bias_from_wrong_end_2(X, y, lam):
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return split(np.append(b, w))


@mistake_of("fit_ridge", "column_of_weights")
def ridge_column_of_weights(X, y, lam):
    """The values are right, but the weights stand in a column of shape `(d, 1)`. They should have
    shape `(d,)`.
    """
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return w[:, None], b


@mistake_of("fit_ridge", "column_of_weights")
def ridge_column_of_weights_2(X, y, lam):
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return w[:, None], np.array([b])


@mistake_of("fit_ridge", "bias_in_an_array")
def ridge_bias_in_an_array(X, y, lam):
    """The values are right, but the bias is in an array of shape `(1,)`. Return it as one
    number.
    """
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return w, np.array([b])


@mistake_of("fit_ridge", "weights_squeezed")
def ridge_weights_squeezed(X, y, lam):
    """With one feature your weights come back as a bare number, as they do after `squeeze`. They
    should keep shape `(d,)`.
    """
    w, b = centred_fit(X, y, len(y) * lam / 2)
    return np.squeeze(w), b


@mistake_of("fit_ridge", "no_bias")
def ridge_no_bias(X, y, lam):
    """Your weights fit a model with no bias, forced through the origin. The data are not centred,
    so the bias must be fitted with them.
    """
    return solved(X, y, len(y) * lam / 2), 0.0


@mistake_of("fit_ridge", "no_bias")
def ridge_no_bias_2(X, y, lam):
    return with_bias(X, y, solved(X, y, len(y) * lam / 2))


@mistake_of("fit_ridge", "no_bias")
def ridge_no_bias_3(X, y, lam):
    return solved(X, y, len(y) * lam / 2), y.mean()


@mistake_of("fit_ridge", "centres_in_place")
def ridge_centres_in_place(X, y, lam):
    """`-=` centres the caller's own array, so a second call would see other data. Make a
    new one.
    """
    fit = centred_fit(X, y, len(y) * lam / 2)
    X -= X.mean(axis=0)
    return fit


@mistake_of("fit_ridge", "centres_in_place")
def ridge_centres_in_place_2(X, y, lam):
    fit = centred_fit(X, y, len(y) * lam / 2)
    y -= y.mean()
    return fit


@mistake_of("fit_ridge")
def no_bias_and_wrong_strength(X, y, lam):
    """There are two things to mend. Your weights fit a model with no bias, and what you add along
    the diagonal has no factor `n`.
    """
    return solved(X, y, lam), 0.0


@mistake_of("fit_ridge", "no_bias_and_wrong_strength")
def no_bias_and_wrong_strength_2(X, y, lam):
    return with_bias(X, y, solved(X, y, lam))


@mistake_of("fit_ridge", "only_labels_centred")
def ridge_only_labels_centred(X, y, lam):
    """You centre the labels, but not the features. Each column needs its own mean taken
    away too.
    """
    return with_bias(X, y, solved(X, centred(y), len(y) * lam / 2))


@mistake_of("fit_ridge", "only_labels_centred")
def ridge_only_labels_centred_2(X, y, lam):
    return solved(X, centred(y), len(y) * lam / 2), y.mean()


@mistake_of("fit_ridge", "one_mean_for_all_columns")
def ridge_one_mean_for_all_columns(X, y, lam):
    """You take the mean of the whole table from every column. Each column has its own mean: say
    which axis to average over.
    """
    w = solved(X - X.mean(), centred(y), len(y) * lam / 2)
    return w, y.mean() - X.mean() * w.sum()


@mistake_of("fit_ridge", "one_mean_for_all_columns")
def ridge_one_mean_for_all_columns_2(X, y, lam):
    return with_bias(X, y, solved(X - X.mean(), centred(y), len(y) * lam / 2))


@mistake_of("fit_ridge", "scaling_not_undone")
def ridge_scaling_not_undone(X, y, lam):
    """Your weights are those of standardised features. They should apply to `X` as it was given."""
    return solved(centred(X) / spreads(X), centred(y), len(y) * lam / 2), y.mean()


@mistake_of("fit_ridge", "scaling_not_undone")
def ridge_scaling_not_undone_2(X, y, lam):
    return with_bias(X, y, solved(centred(X) / spreads(X), centred(y), len(y) * lam / 2))


@mistake_of("fit_ridge")
def tiny_penalty_skipped(X, y, lam):
    """You treat a tiny `lam` as none. Whether it matters depends on the scale of the features."""
    return centred_fit(X, y, len(y) * lam / 2 if lam > 1e-5 else 0)


@mistake_of("fit_ridge")
def half_rounded_down(X, y, lam):
    """Your fit is right for an even number of rows only. `//` rounds down: use `/` to halve."""
    return centred_fit(X, y, len(y) // 2 * lam)


@mistake_of("soft_threshold")
def hard_threshold(z, t):
    """Small entries become 0, but large ones stay as they were. They should move towards 0 by `t`
    too.
    """
    return np.where(np.abs(z) > t, z, 0)


@mistake_of("soft_threshold", "hard_threshold")
def hard_threshold_2(z, t):
    return np.where(np.abs(z) >= t, z, 0)


@mistake_of("soft_threshold")
def sign_lost(z, t):
    """Negative entries come back positive. Shrink the size, then give it back its sign."""
    return np.maximum(np.abs(z) - t, 0)


@mistake_of("soft_threshold")
def negatives_zeroed(z, t):
    """Every negative entry becomes 0. Those below `-t` should move up by `t`, and stay negative."""
    return np.maximum(z - t, 0)


@mistake_of("soft_threshold")
def overshoots_zero(z, t):
    """Entries smaller than `t` cross over to the other side of 0. They should stop there."""
    return z - t * np.sign(z)


@mistake_of("soft_threshold")
def bounces_off_zero(z, t):
    """Entries smaller than `t` bounce back from 0. They should stop there."""
    return np.sign(z) * np.abs(np.abs(z) - t)


@mistake_of("soft_threshold")
def small_entries_kept(z, t):
    """Entries smaller than `t` stay as they were. They should become 0."""
    return np.where(np.abs(z) > t, z - t * np.sign(z), z)


@mistake_of("soft_threshold")
def negatives_move_away(z, t):
    """Negative entries move further from 0. For them, towards 0 is upwards."""
    return np.where(np.abs(z) > t, z - t, 0)


@mistake_of("soft_threshold", "negatives_move_away")
def negatives_move_away_2(z, t):
    return z - t


@mistake_of("soft_threshold")
def moves_away_from_zero(z, t):
    """Entries grow by `t`. They should shrink by it."""
    return z + t * np.sign(z)


@mistake_of("soft_threshold", "moves_away_from_zero")
def moves_away_from_zero_2(z, t):
    return np.where(np.abs(z) > t, z + t * np.sign(z), 0)


@mistake_of("soft_threshold")
def lower_threshold_sign(z, t):
    """For negative entries you compare with `t`, so small entries are pushed upwards. The flat part
    runs from `-t` to `t`.
    """
    return np.where(z > t, z - t, np.where(z < t, z + t, 0))


@mistake_of("soft_threshold")
def clipped(z, t):
    """You return the part that should be taken away: each entry limited to between `-t` and `t`."""
    return np.clip(z, -t, t)


@mistake_of("soft_threshold")
def minimum_for_maximum(z, t):
    """You keep the entries that crossed 0, and zero the rest. A floor at 0 is a maximum, not a
    minimum.
    """
    return np.sign(z) * np.minimum(np.abs(z) - t, 0)


@mistake_of("soft_threshold")
def max_over_the_array(z, t):
    """`np.max(a, 0)` finds the largest entry along axis 0. To compare each entry with 0, there is
    `np.maximum`.
    """
    return np.sign(z) * np.max(np.abs(z) - t, 0)


@mistake_of("soft_threshold")
def threshold_halved(z, t):
    """Entries move by only half of `t`."""
    return shrunk(z, t / 2)


@mistake_of("soft_threshold")
def multiplied_by_entry(z, t):
    """You multiply the shrunken size by the entry itself. Only its sign is wanted."""
    return z * np.maximum(np.abs(z) - t, 0)


@mistake_of("soft_threshold")
def whole_vector_shrunk(z, t):
    """You shrink the length of the whole vector. Each entry should move by `t` on its own."""
    return z * max(1 - t / np.linalg.norm(z), 0)


@mistake_of("soft_threshold")
def thresholded_twice(z, t):
    """Some entries that have already moved are then set to 0. Decide each entry's case from the
    original `z`, not from the array that you are changing.
    """
    moved = z.copy()
    moved[moved > t] -= t
    moved[moved < -t] += t
    moved[np.abs(moved) <= t] = 0
    return moved


@mistake_of("soft_threshold")
def boundary_missed(z, t):
    """An entry of exactly `t` or `-t` falls between your cases. It should become 0."""
    return np.where(np.abs(z) == t, z, shrunk(z, t))


@mistake_of("soft_threshold")
def divides_by_zero_entry(z, t):
    """An entry of 0 gives `nan`, as it does when you divide by its size. `np.sign` copes with 0."""
    return z / np.abs(z) * np.maximum(np.abs(z) - t, 0)


@mistake_of("soft_threshold", "divides_by_zero_entry")
def divides_by_zero_entry_2(z, t):
    return z * np.maximum(1 - t / np.abs(z), 0)


@mistake_of("soft_threshold", "fractions_dropped")
def soft_fractions_dropped(z, t):
    """Your result has lost its fractions, as happens in an array of integers. Make it of floats."""
    return shrunk(z, t).astype(int)


@mistake_of("soft_threshold")
def type_taken_from_first_entry(z, t):
    """When the first entry becomes 0, the others lose their fractions. `np.vectorize` takes the
    result's type from the first value, and `0` is an integer.
    """
    return shrunk(z, t).astype(int if abs(z[0]) <= t else float)


@mistake_of("soft_threshold", "works_in_place")
def soft_works_in_place(z, t):
    """You write the result into the caller's `z`. Make a new array, or copy it first."""
    z[:] = shrunk(z, t)
    return z


@mistake_of("fit_lasso", "penalty_doubled")
def lasso_penalty_doubled(X, y, lam):
    """Your fit is the lasso's for twice this `lam`. The gradient of the mean squared error has a
    factor 2; libraries that halve the error need half the strength.
    """
    return lasso(X, y, 2 * lam)


@mistake_of("fit_lasso", "penalty_halved")
def lasso_penalty_halved(X, y, lam):
    """Your fit is the lasso's for half this `lam`. The L1 penalty has no ½."""
    return lasso(X, y, lam / 2)


@mistake_of("fit_lasso", "errors_summed")
def lasso_errors_summed(X, y, lam):
    """Your penalty is about `n` times too weak, as it is against a sum of squared errors. Our
    objective has their mean.
    """
    return lasso(X, y, lam / len(y))


@mistake_of("fit_lasso", "errors_summed")
def lasso_errors_summed_2(X, y, lam):
    return lasso(X, y, 2 * lam / len(y))


@mistake_of("fit_lasso", "errors_summed")
def lasso_errors_summed_3(X, y, lam):
    return lasso(X, y, lam / (2 * len(y)))


@mistake_of("fit_lasso")
def threshold_not_scaled(X, y, lam):
    """You threshold by `lam` itself. The threshold must be scaled by the same step size as the
    gradient.
    """
    return lasso(X, y, lam * curvature(centred(X)))


@mistake_of("fit_lasso", "threshold_not_scaled")
def threshold_not_scaled_2(X, y, lam):
    return uncentred_lasso(X, y, lam * curvature(with_ones(X)))


@mistake_of("fit_lasso", "threshold_not_scaled")
def threshold_not_scaled_3(X, y, lam):
    return lasso(X, y, lam * curvature(X))


@mistake_of("fit_lasso")
def penalty_far_too_strong(X, y, lam):
    """Your threshold is so large that hardly a weight survives. Is it scaled by `n`, or not by the
    step size?
    """
    return lasso(X, y, lam * len(y))


@mistake_of("fit_lasso", "penalty_far_too_strong")
def penalty_far_too_strong_2(X, y, lam):
    return lasso(X, y, lam * len(y) / 2)


@mistake_of("fit_lasso")
def weights_stay_zero(X, y, lam):
    """Your weights never leave 0. Check that each step's result is kept, and that the threshold is
    `lam` divided by `L`.
    """
    return np.zeros(X.shape[1]), y.mean()


@mistake_of("fit_lasso", "scaled_by_one_fewer")
def lasso_scaled_by_one_fewer(X, y, lam):
    """You scale the error by `n - 1`, as `np.cov` does. The mean squared error divides by `n`."""
    return lasso(X, y, lam * (len(y) - 1) / len(y))


@mistake_of("fit_lasso", "penalty_ignored")
def lasso_penalty_ignored(X, y, lam):
    """Your fit is plain least squares: the penalty never comes in."""
    return centred_fit(X, y)


@mistake_of("fit_lasso")
def ridge_not_lasso(X, y, lam):
    """Your fit is ridge regression's, which makes no weight zero. The lasso's penalty is on the
    sizes of the weights, not their squares.
    """
    return centred_fit(X, y, len(y) * lam / 2)


@mistake_of("fit_lasso", "bias_penalised")
def lasso_bias_penalised(X, y, lam):
    """You threshold the bias as if it were one more weight, which drags it towards 0. Centre the
    data, or leave the bias out of the threshold.
    """
    return split(descend(with_ones(X), y, lam))


@mistake_of("fit_lasso", "weight_spared")
def lasso_weight_spared(X, y, lam):
    """One weight escapes your threshold, as if it were the bias. All the weights are penalised."""
    return lasso(X, y, lam * (np.arange(X.shape[1]) > 0))


@mistake_of("fit_lasso", "weight_spared")
def lasso_weight_spared_2(X, y, lam):
    return lasso(X, y, lam * (np.arange(X.shape[1]) < X.shape[1] - 1))


@mistake_of("fit_lasso")
def thresholded_once(X, y, lam):
    """You threshold the least-squares weights once, at the end. The threshold belongs inside the
    loop, so that the other weights can respond.
    """
    return with_bias(X, y, shrunk(centred_fit(X, y)[0], lam))


@mistake_of("fit_lasso", "thresholded_once")
def thresholded_once_2(X, y, lam):
    return with_bias(X, y, shrunk(centred_fit(X, y)[0], lam / 2))


@mistake_of("fit_lasso", "thresholded_once")
def thresholded_once_3(X, y, lam):
    return with_bias(X, y, shrunk(centred_fit(X, y)[0], lam / curvature(centred(X))))


@mistake_of("fit_lasso", "thresholded_once")
def thresholded_once_4(X, y, lam):
    w, b = centred_fit(X, y)
    return shrunk(w, lam), b


@mistake_of("fit_lasso", "thresholded_once")
def thresholded_once_by_spread(X, y, lam):
    return with_bias(X, y, shrunk(centred_fit(X, y)[0], lam / (2 * X.var(axis=0))))


@mistake_of("fit_lasso")
def small_weights_tidied_away(X, y, lam):
    """You set small weights to 0 at the end, yet a small weight can matter. The threshold has
    already zeroed those that do not.
    """
    w = lasso(X, y, lam)[0]
    return with_bias(X, y, w * (np.abs(w) >= 0.01))


@mistake_of("fit_lasso", "features_fitted_separately")
def lasso_features_fitted_separately(X, y, lam):
    """You fit each weight as if its feature were the only one. Features overlap, so each step needs
    the errors of the whole model.
    """
    X_c = centred(X)
    return with_bias(X, y, shrunk(X_c.T @ y, len(y) * lam / 2) / (X_c**2).sum(axis=0))


@mistake_of("fit_lasso", "hard_threshold")
def lasso_hard_threshold(X, y, lam):
    """You zero the small weights, but leave the others as they are. The soft threshold shrinks
    those too.
    """
    return lasso(X, y, lam, shrink=lambda z, t: z * (np.abs(z) > t))


@mistake_of("fit_lasso", "negatives_zeroed")
def lasso_negatives_zeroed(X, y, lam):
    """Your weights are never negative. The threshold should treat both signs alike."""
    return lasso(X, y, lam, shrink=lambda z, t: np.maximum(z - t, 0))


@mistake_of("fit_lasso")
def threshold_before_the_step(X, y, lam):
    """Your last move is a gradient step, which lifts the zero weights off 0 again. Step first, and
    threshold afterwards.
    """
    X_c = centred(X)
    w = descend(X_c, centred(y), lam)
    return with_bias(X, y, w - 2 / len(y) * X_c.T @ (X_c @ w - y) / curvature(X_c))


@mistake_of("fit_lasso", "penalty_on_scaled_weights")
def lasso_penalty_on_scaled_weights(X, y, lam):
    """You standardise the features and scale the weights back, so the penalty falls on other
    weights than those you return. Centre `X`, but keep its scale.
    """
    return lasso(X, y, lam * spreads(X))


@mistake_of("fit_lasso", "bias_is_mean_label")
def lasso_bias_is_mean_label(X, y, lam):
    """Your weights are right, but your bias is just the mean label. That holds for centred features
    only: allow for what the weights add at the mean row.
    """
    return lasso(X, y, lam)[0], y.mean()


@mistake_of("fit_lasso", "bias_not_recovered")
def lasso_bias_not_recovered(X, y, lam):
    """Your weights are right, but your bias is 0. Recover it from the means of the original data,
    not of the centred data.
    """
    return lasso(X, y, lam)[0], 0.0


@mistake_of("fit_lasso", "bias_sign")
def lasso_bias_sign(X, y, lam):
    """Your weights are right, but there is a wrong sign in the bias. At the mean row, the model
    should predict the mean label.
    """
    w = lasso(X, y, lam)[0]
    return w, y.mean() + X.mean(axis=0) @ w


@mistake_of("fit_lasso", "bias_sign")
def lasso_bias_sign_2(X, y, lam):
    w, b = lasso(X, y, lam)
    return w, -b


@mistake_of("fit_lasso", "mean_label_not_restored")
def lasso_mean_label_not_restored(X, y, lam):
    """Your weights are right, but your bias leaves out the mean label, which centring took away."""
    w, b = lasso(X, y, lam)
    return w, b - y.mean()


@mistake_of("fit_lasso", "bias_not_summed")
def lasso_bias_not_summed(X, y, lam):
    """Your bias is a vector. `*` works entry by entry, and the means times the weights should be
    added up to one number.
    """
    w = lasso(X, y, lam)[0]
    return w, y.mean() - X.mean(axis=0) * w


@mistake_of("fit_lasso", "bias_not_returned")
def lasso_bias_not_returned(X, y, lam):
    """You return the weights alone. Return the pair `(w, b)`."""
    return lasso(X, y, lam)[0]


@mistake_of("fit_lasso", "one_joined_vector")
def lasso_one_joined_vector(X, y, lam):
    """You return the weights and the bias in one vector. Return them apart, as the pair
    `(w, b)`.
    """
    return np.append(*lasso(X, y, lam))


@mistake_of("fit_lasso", "one_joined_vector")
def lasso_one_joined_vector_2(X, y, lam):
    w, b = lasso(X, y, lam)
    return np.append(b, w)


@mistake_of("fit_lasso", "bias_from_wrong_end")
def lasso_bias_from_wrong_end(X, y, lam):
    """The numbers are right, but you take the bias from the wrong end of the solution. It is where
    your column of ones is.
    """
    theta = np.append(*lasso(X, y, lam))
    return theta[1:], theta[0]


@mistake_of("fit_lasso", "bias_from_wrong_end")
def lasso_bias_from_wrong_end_2(X, y, lam):
    w, b = lasso(X, y, lam)
    return split(np.append(b, w))


@mistake_of("fit_lasso", "column_of_weights")
def lasso_column_of_weights(X, y, lam):
    """The values are right, but the weights stand in a column of shape `(d, 1)`. They should have
    shape `(d,)`.
    """
    w, b = lasso(X, y, lam)
    return w[:, None], b


@mistake_of("fit_lasso", "column_of_weights")
def lasso_column_of_weights_2(X, y, lam):
    w, b = lasso(X, y, lam)
    return w[:, None], np.array([b])


@mistake_of("fit_lasso", "bias_in_an_array")
def lasso_bias_in_an_array(X, y, lam):
    """The values are right, but the bias is in an array of shape `(1,)`. Return it as one
    number.
    """
    w, b = lasso(X, y, lam)
    return w, np.array([b])


@mistake_of("fit_lasso", "weights_squeezed")
def lasso_weights_squeezed(X, y, lam):
    """With one feature your weights come back as a bare number, as they do after `squeeze`. They
    should keep shape `(d,)`.
    """
    w, b = lasso(X, y, lam)
    return np.squeeze(w), b


@mistake_of("fit_lasso", "no_bias")
def lasso_no_bias(X, y, lam):
    """Your weights fit a model with no bias, forced through the origin. The data are not centred,
    so the bias must be fitted with them.
    """
    return descend(X, y, lam), 0.0


@mistake_of("fit_lasso", "no_bias")
def lasso_no_bias_2(X, y, lam):
    return with_bias(X, y, descend(X, y, lam))


@mistake_of("fit_lasso", "no_bias")
def lasso_no_bias_3(X, y, lam):
    return descend(X, y, lam), y.mean()


@mistake_of("fit_lasso", "centres_in_place")
def lasso_centres_in_place(X, y, lam):
    """`-=` centres the caller's own array, so a second call would see other data. Make a
    new one.
    """
    fit = lasso(X, y, lam)
    X -= X.mean(axis=0)
    return fit


@mistake_of("fit_lasso", "centres_in_place")
def lasso_centres_in_place_2(X, y, lam):
    fit = lasso(X, y, lam)
    y -= y.mean()
    return fit


@mistake_of("fit_lasso", "only_labels_centred")
def lasso_only_labels_centred(X, y, lam):
    """You centre the labels, but not the features. Each column needs its own mean taken
    away too.
    """
    return with_bias(X, y, descend(X, centred(y), lam))


@mistake_of("fit_lasso", "only_labels_centred")
def lasso_only_labels_centred_2(X, y, lam):
    return descend(X, centred(y), lam), y.mean()


@mistake_of("fit_lasso", "one_mean_for_all_columns")
def lasso_one_mean_for_all_columns(X, y, lam):
    """You take the mean of the whole table from every column. Each column has its own mean: say
    which axis to average over.
    """
    w = descend(X - X.mean(), centred(y), lam)
    return w, y.mean() - X.mean() * w.sum()


@mistake_of("fit_lasso", "one_mean_for_all_columns")
def lasso_one_mean_for_all_columns_2(X, y, lam):
    return with_bias(X, y, descend(X - X.mean(), centred(y), lam))


@mistake_of("fit_lasso", "scaling_not_undone")
def lasso_scaling_not_undone(X, y, lam):
    """Your weights are those of standardised features. They should apply to `X` as it was given."""
    return descend(centred(X) / spreads(X), centred(y), lam), y.mean()


@mistake_of("fit_lasso", "scaling_not_undone")
def lasso_scaling_not_undone_2(X, y, lam):
    return with_bias(X, y, descend(centred(X) / spreads(X), centred(y), lam))


@mistake_of("fit_lasso")
def one_step_only(X, y, lam):
    """Your result is that of a single step. Is the `return` inside the loop, or does each step
    start from 0 again?
    """
    return lasso(X, y, lam, steps=1)


@mistake_of("fit_lasso", "one_step_only")
def one_step_only_2(X, y, lam):
    return uncentred_lasso(X, y, lam, steps=1)


@mistake_of("fit_lasso")
def too_few_steps(X, y, lam):
    """Your steps are right, but you stop before the weights have settled. Allow the full 2,000."""
    return lasso(X, y, lam, steps=2)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_2(X, y, lam):
    return lasso(X, y, lam, steps=3)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_3(X, y, lam):
    return lasso(X, y, lam, steps=5)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_4(X, y, lam):
    return lasso(X, y, lam, steps=10)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_5(X, y, lam):
    return lasso(X, y, lam, steps=15)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_6(X, y, lam):
    return lasso(X, y, lam, steps=20)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_7(X, y, lam):
    return lasso(X, y, lam, steps=25)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_8(X, y, lam):
    return lasso(X, y, lam, steps=30)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_9(X, y, lam):
    return lasso(X, y, lam, steps=50)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_10(X, y, lam):
    return lasso(X, y, lam, steps=100)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_11(X, y, lam):
    return uncentred_lasso(X, y, lam, steps=5)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_12(X, y, lam):
    return uncentred_lasso(X, y, lam, steps=10)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_13(X, y, lam):
    return uncentred_lasso(X, y, lam, steps=20)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_14(X, y, lam):
    return uncentred_lasso(X, y, lam, steps=50)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_15(X, y, lam):
    return uncentred_lasso(X, y, lam, steps=100)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_16(X, y, lam):
    return lasso(X, y, lam, steps=200)


@mistake_of("fit_lasso", "too_few_steps")
def too_few_steps_17(X, y, lam):
    return uncentred_lasso(X, y, lam, steps=200)


@mistake_of("fit_lasso")
def stops_too_soon(X, y, lam):
    """Your test for stopping ends the loop while the weights are still on their way. Along a narrow
    valley each step is tiny: stop only when the size of every weight's move is far smaller.
    """
    return lasso(X, y, lam, done=lambda move: np.abs(move).max() < 1e-2)


@mistake_of("fit_lasso", "stops_too_soon")
def stops_at_a_thousandth(X, y, lam):
    return lasso(X, y, lam, done=lambda move: np.abs(move).max() < 1e-3)


@mistake_of("fit_lasso", "stops_too_soon")
def stops_when_no_weight_rises(X, y, lam):
    return lasso(X, y, lam, done=lambda move: move.max() <= 1e-8)


@mistake_of("fit_lasso", "stops_too_soon")
def stops_when_any_weight_rests(X, y, lam):
    return lasso(X, y, lam, done=lambda move: np.abs(move).min() <= 1e-8)


@mistake_of("fit_lasso")
def diverges(X, y, lam):
    """Your weights grow until they overflow. Either the steps go uphill, or each overshoots further
    than the last. Check the gradient's sign, and that both it and `L` have their `2/n`.
    """
    return lasso(X, y, -lam, size=-1 / curvature(centred(X)))


@mistake_of("fit_lasso", "diverges")
def diverges_2(X, y, lam):
    return lasso(X, y, lam / len(y), size=len(y) / curvature(centred(X)))


@mistake_of("fit_lasso", "diverges")
def diverges_3(X, y, lam):
    return lasso(X, y, lam, size=20 / curvature(centred(X)))


@mistake_of("fit_lasso")
def singular_value_not_squared(X, y, lam):
    """Your `L` uses the largest singular value as it is. The curvature goes with its square."""
    return lasso(X, y, lam, size=len(y) / (2 * np.linalg.norm(centred(X), 2)))


@mistake_of("fit_lasso")
def step_too_long(X, y, lam):
    """Your step is twice `1/L`, so along the steepest direction it jumps to and fro for ever. Check
    the factor 2 in `L`.
    """
    return lasso(X, y, lam, size=2 / curvature(centred(X)))


@mistake_of("fit_lasso")
def fixed_step_size(X, y, lam):
    """Your step size is a fixed number, which is too short for some data and too long for others.
    Work it out from `X`, as `1/L`.
    """
    return lasso(X, y, lam, size=0.01, steps=2000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_2(X, y, lam):
    return uncentred_lasso(X, y, lam, size=0.01, steps=2000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_3(X, y, lam):
    return lasso(X, y, lam, size=0.01, steps=1000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_4(X, y, lam):
    return uncentred_lasso(X, y, lam, size=0.01, steps=1000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_5(X, y, lam):
    return lasso(X, y, lam, size=0.01, steps=100)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_6(X, y, lam):
    return uncentred_lasso(X, y, lam, size=0.01, steps=100)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_7(X, y, lam):
    return lasso(X, y, lam, size=0.1, steps=2000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_8(X, y, lam):
    return uncentred_lasso(X, y, lam, size=0.1, steps=2000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_9(X, y, lam):
    return lasso(X, y, lam, size=0.001, steps=2000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_10(X, y, lam):
    return uncentred_lasso(X, y, lam, size=0.001, steps=2000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_11(X, y, lam):
    return lasso(X, y, lam, size=0.001, steps=1000)


@mistake_of("fit_lasso", "fixed_step_size")
def fixed_step_size_12(X, y, lam):
    return uncentred_lasso(X, y, lam, size=0.001, steps=1000)


@mistake_of("fit_lasso")
def sign_in_place_of_threshold(X, y, lam):
    """You treat the penalty as a slope, so weights hop across 0 and never rest there. Let the soft
    threshold handle the penalty.
    """
    X_c = centred(X)
    return with_bias(X, y, subgradient(X_c, centred(y), lam, 1 / curvature(X_c), 2000))
