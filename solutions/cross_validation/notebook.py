# %% [markdown]
# # Cross-validation
#
# The last lesson left two dials unset: the degree of a polynomial, and the strength $\lambda$ of a
# penalty. The training error cannot set them, for it always votes for the most flexible model. What
# we want to know is how a model will do on data that it has never seen, and this lesson is about
# measuring that honestly. You will split data three ways, build $k$-fold cross-validation, let it
# choose a model, and find out when more data would help.
#
# **How to work.** Run the cells from the top. In each exercise, replace `# YOUR CODE HERE` and the
# `raise` line with your own code, run that cell, then run the check below it. The docstring states
# everything that is graded. Results are judged, not methods: a loop is as good as a one-liner, a
# list, a tuple or a tensor is as good as an array of the same shape, and a function may call the
# ones above it. Arrays arrive as floats unless the docstring says otherwise, and your numbers
# should be right to about five digits. There are {points} automatic points and two written
# questions. Allow two to three hours.
#
# Keep this notebook in its folder, beside `mlkit`. The first cell says if anything is missing.

# %%
import mlkit

mlkit.start()

# %%
from collections.abc import Callable

import numpy as np

from mlkit import data, models
from mlkit.plots import Panel, Series

# %% [markdown]
# ## 1. Two errors
#
# Every error in this lesson is a **mean squared error**. Over a set $S$ of rows, a predictor $f$ has
#
# $$E_S(f) = \frac 1 {|S|} \sum_{i \in S} \big(y_i - f(x_i)\big)^2.$$
#
# When $S$ is the set that $f$ was fitted to, this is the **training error**. The **generalisation
# error** is what to expect on a fresh sample from the same source. It is the one that we care
# about, and the training error is a flattering guide to it: the fit has bent towards the noise in
# its own rows, and is then praised for being close to them. A student who has memorised last year's
# exam paper does well on last year's paper.
#
# To keep our minds on measuring, the models come ready-made. Each is a function `fit(X, y)` that
# learns from the rows it is given and returns another function, which predicts:
#
# ```python
# fit = models.polynomial(3)   # a way of learning; it has seen no data yet
# predictor = fit(X, y)        # X has shape (n, d), and y has shape (n,)
# y_hat = predictor(X_new)     # one prediction for each row of X_new
# ```
#
# | Model | Predicts with |
# |---|---|
# | `models.polynomial(degree)` | the least-squares polynomial in the first feature; degree 0 is the mean label |
# | `models.kernel_ridge(lam)` | a linear model with an L2 penalty: last lesson's ridge, by another route |
# | `models.neighbours(k)` | the mean label of the $k$ nearest training rows |
#
# Here are three polynomials, fitted to fifteen noisy samples of a cubic. Which is closest to the
# samples on the left? Which would you trust on the right?


# %%
def seen_and_unseen():
    x, y = data.cubic(15, label_noise=1.0, seed=5)
    grid = np.linspace(-1, 1, 300)
    curves = [
        Series(f"degree {degree}", grid, models.polynomial(degree)(x[:, None], y)(grid[:, None]))
        for degree in (1, 3, 11)
    ]
    return [
        Panel(title, "x", "y", [*curves, Series("samples", *rows, "points", 6)], y_range=(-7, 12))
        for title, rows in [
            ("The rows that they were fitted to", (x, y)),
            ("Fresh rows from the same source", data.cubic(60, label_noise=1.0, seed=4)),
        ]
    ]


mlkit.show(seen_and_unseen)

# %% [markdown]
# ## 2. Holding rows back
#
# We can seldom order fresh rows, so we put some aside before we start. There are three jobs to do,
# and each needs rows of its own.
#
# | Part | Its job | Used |
# |---|---|---|
# | **training** | to fit each model's weights | freely |
# | **validation** | to choose between models, degrees and penalties | once for each candidate |
# | **test** | to report how good the chosen model is | once, at the very end |
#
# A common ratio is 7:2:1. The rows must be shared out **at random**, because files are so often
# sorted, by date or district or price. Cut a sorted file in three, and you train on cheap homes and
# test on dear ones.
#
# We share out row numbers and leave the data where they are. An integer array `rows` then picks a
# part from both tables at once, as `X[rows]` and `y[rows]`.
#
# Randomness comes from a NumPy **generator**, `rng = np.random.default_rng(seed)`, which the caller
# makes and passes in. Its methods include `permutation`, `shuffle`, `choice` and `random`. Draw from
# that generator and from nothing else. The caller can then repeat a split by repeating the seed, or
# get a new split with a new one.
#
# ### Exercise: `train_val_test_split` ({points:train_val_test_split})


# %%
def train_val_test_split(
    n: int, fractions: tuple[float, float, float], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (train, validation, test): integer arrays that share out the rows 0 to n - 1.

    Every row is in exactly one part, and the order inside a part is free.
    fractions holds three positive shares, in the same order as the parts. They add up to 1, but
    only as nearly as floats do: 0.7 + 0.2 + 0.1 is 0.9999999999999999.
    Each part's size is at most 2 away from n times its fraction, so a tiny part may be empty
    (and then its dtype is free).
    The rows are shared out at random, all with the same chances. Draw from rng alone: the same
    state gives the same result, and other states give others.
    """
    ### BEGIN SOLUTION
    first, second = round(n * fractions[0]), round(n * (fractions[0] + fractions[1]))
    rows = rng.permutation(n)
    return rows[:first], rows[first:second], rows[second:]
    ### END SOLUTION


# %%
mlkit.check("train_val_test_split")

# %% [markdown]
# Below, the homes from the first lesson are listed from cheapest to dearest. Only the random split
# gives three parts that look alike.


# %%
def split_a_sorted_file():
    prices = np.sort(data.houses(100)[1])
    in_order = range(70), range(70, 90), range(90, 100)
    at_random = train_val_test_split(100, (0.7, 0.2, 0.1), np.random.default_rng(0))
    panels = []
    for title, split in [("Cut in order", in_order), ("Your split", at_random)]:
        parts = zip(("training", "validation", "test"), map(list, split), strict=True)
        marks = [Series(name, rows, prices[rows], "points") for name, rows in parts]
        panels.append(Panel(title, "row", "price (thousands)", marks))
    return panels


mlkit.show(split_a_sorted_file)

# %% [markdown]
# ## 3. Taking turns
#
# With few rows, one split wastes them. A fifth of thirty rows is six, and an error measured on six
# rows depends mostly on which six they were. **$k$-fold cross-validation** lets every row take a
# turn. Shuffle once, and cut the rows into $k$ parts. Each part in turn is the validation set, while
# the other $k - 1$ together are the training set. One such pair is a **fold**.
#
# Usually $k$ does not divide $n$. No row may be dropped, and no part may be more than one row larger
# than another: 14 rows in 4 folds give parts of 4, 4, 3 and 3, in any order. Five or ten folds are
# usual. The extreme, $k = n$, is called **leave-one-out**.
#
# ### Exercise: `k_fold_indices` ({points:k_fold_indices})


# %%
def k_fold_indices(n: int, k: int, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return k pairs (train, validation) of integer arrays, for any k from 2 to n.

    Each of the rows 0 to n - 1 is in exactly one validation part, and the sizes of those parts
    differ by at most 1. Each train part holds, once each, all the rows that are not in its own
    validation part. The order of the folds, and the order inside a part, are free.
    The rows are shared out at random, all with the same chances. Draw from rng alone: the same
    state gives the same result, and other states give others.
    """
    ### BEGIN SOLUTION
    fold_of = rng.permutation(n) % k
    return [(np.flatnonzero(fold_of != i), np.flatnonzero(fold_of == i)) for i in range(k)]
    ### END SOLUTION


# %%
mlkit.check("k_fold_indices")

# %% [markdown]
# Each line of this picture is one of your folds. Read along a line, and every row is there. Read up
# a column, and the row is held out exactly once.


# %%
def look_at_folds():
    training, validation = [], []
    for number, (train, held_out) in enumerate(k_fold_indices(23, 5, np.random.default_rng(0)), 1):
        training += [(row, number) for row in train]
        validation += [(row, number) for row in held_out]
    marks = [
        Series("training", *np.transpose(training), "points", colour=5),
        Series("validation", *np.transpose(validation), "points", colour=1),
    ]
    return Panel("23 rows in 5 folds", "row", "fold", marks, y_range=(0.5, 6.4))


mlkit.show(look_at_folds)

# %% [markdown]
# Now put the folds to work. Fold $j$ has training rows $T_j$ and validation rows $V_j$. Fit a new
# predictor $f_j$ to $T_j$ alone, and measure that one predictor on both parts. Then average:
#
# $$E_{\text{train}} = \frac 1 k \sum_{j=1}^k E_{T_j}(f_j), \qquad
#   E_{\text{validation}} = \frac 1 k \sum_{j=1}^k E_{V_j}(f_j).$$
#
# Each fold has one vote, whatever its size. The $k$ predictors are then thrown away: what we have
# measured is the way of learning, `fit`, and not any one of its results.
#
# Nothing here needs the folds to come from `k_fold_indices`. A list with a single pair is an
# ordinary hold-out. For a time series you would train on the past and validate on what came next,
# leaving later rows out of the fold altogether. So use each pair just as it is given.
#
# ### Exercise: `cross_validate` ({points:cross_validate})


# %%
def cross_validate(fit: Callable, X: np.ndarray, y: np.ndarray, folds: list) -> tuple[float, float]:
    """Return (training error, validation error), each the plain mean over the folds.

    folds is a list of one or more pairs (train, validation) of integer arrays. The parts may have
    any sizes and any order, and a pair need not cover every row.
    For each fold, fit on its train rows only, and take the mean squared error of that predictor on
    the train rows and on the validation rows. Every fold counts equally.
    fit(X, y) returns a function that predicts. X has shape (n, d) and y has shape (n,).
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    training, held_out = [], []
    for train, validation in folds:
        predictor = fit(X[train], y[train])
        training.append(np.mean((y[train] - predictor(X[train])) ** 2))
        held_out.append(np.mean((y[validation] - predictor(X[validation])) ** 2))
    return float(np.mean(training)), float(np.mean(held_out))
    ### END SOLUTION


# %%
mlkit.check("cross_validate")

# %% [markdown]
# Was it worth five fits? Here one cubic model is measured on the same thirty rows, forty times over
# with a new shuffle each time. A single hold-out jumps about. The mean of five folds is far steadier.


# %%
def one_fold_or_five():
    x, y = data.cubic(30, seed=1)
    rng, fit = np.random.default_rng(0), models.polynomial(3)
    one, five = [], []
    for _ in range(40):
        folds = [[np.array(list(rows)) for rows in fold] for fold in k_fold_indices(30, 5, rng)]
        for errors, used in [(one, folds[:1]), (five, folds)]:
            _, error = cross_validate(fit, x[:, None], y, used)
            errors.append(error)
    marks = [
        Series("one hold-out of 6 rows", range(1, 41), one, "points"),
        Series("mean of 5 folds", range(1, 41), five, "points"),
    ]
    return Panel("The same model, measured 40 times", "shuffle", "validation error", marks)


mlkit.show(one_fold_or_five)

# %% [markdown]
# ## 4. Choosing a model
#
# With an honest measure, choosing is simple: measure every candidate, and keep the one with the
# lowest validation error. Give them all the same folds, so that none wins by drawing easier rows.
# The training error has no say.
#
# A dict remembers the order in which it was filled. List the candidates from simple to complex, let
# the first win a tie, and a more complex model is chosen only when it is really better.
#
# ### Exercise: `select_model` ({points:select_model})


# %%
def select_model(candidates: dict[str, Callable], X: np.ndarray, y: np.ndarray, folds: list) -> str:
    """Return the name of the candidate with the lowest validation error.

    candidates maps one or more names to fit functions. X, y, folds and the validation error are as
    in cross_validate. The errors may be of any size, and the slightest lead wins. On an exact tie,
    return the name that comes first in the dict. Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    errors = {}
    for name, fit in candidates.items():
        _, errors[name] = cross_validate(fit, X, y, folds)
    return min(errors, key=errors.get)
    ### END SOLUTION


# %%
mlkit.check("select_model")

# %% [markdown]
# ### Experiment: the U-curve ({points:u_curve})
#
# Experiments need no new code. They run your functions and draw what happens, and earn their point
# when the expected behaviour appears. They are handed their folds, so that no point hangs on a
# lucky shuffle.
#
# Take thirty noisy samples of the cubic, five folds, and polynomials of degree 1 to 12. Before you
# run the cell, sketch both errors against the degree. Can the training error ever rise?


# %%
def u_curve(X, y, folds, degrees):
    candidates = {f"degree {degree}": models.polynomial(degree) for degree in degrees}
    errors = np.array([cross_validate(fit, X, y, folds) for fit in candidates.values()])
    chosen = list(candidates).index(select_model(candidates, X, y, folds))
    return {"training": errors[:, 0], "validation": errors[:, 1], "degree": degrees[chosen]}


mlkit.experiment(u_curve)

# %% [markdown]
# It cannot, because each family of polynomials contains the one before. The validation error tells
# the real story. On the left both errors are high: the model is too stiff to follow the curve, and
# **underfits**. On the right they part company: the model follows the noise, and **overfits**. Once
# the degree is chosen, fit it again to all thirty rows, as the second picture does.
#
# ### Experiment: choosing $\lambda$ ({points:choose_lambda})
#
# Now the whole procedure, on a harder problem: 200 rows with 138 features, of which only three
# matter. The split is 7:2:1, which leaves 140 training rows for 139 unknowns. We fit ridge models
# to the training part and choose $\lambda$ on the validation part. Only when the choice is made do
# we open the test part. We also test the two extremes, to see what the choice was worth; those two
# numbers decide nothing.


# %%
def choose_lambda(X, y, train, validation, test, lams):
    candidates = {f"λ = {lam:g}": models.kernel_ridge(lam) for lam in lams}
    fits, hold_out = list(candidates.values()), [(train, validation)]
    errors = np.array([cross_validate(fit, X, y, hold_out) for fit in fits])
    chosen = list(candidates).index(select_model(candidates, X, y, hold_out))
    tested = [cross_validate(fits[i], X, y, [(train, test)])[1] for i in (0, chosen, -1)]
    return {"training": errors[:, 0], "validation": errors[:, 1], "λ": lams[chosen], "test": tested}


mlkit.experiment(choose_lambda)

# %% [markdown]
# It is the U-curve again, mirrored, since here the flexible models are on the left.
#
# ## 5. Why the test set is used once
#
# Why keep a third part at all, when the winner already has a validation error? Because choosing is
# a kind of fitting. Each validation error is the truth plus some luck, and by taking the lowest we
# pick out good luck as well as good models. The more candidates we try, the more the winner's score
# flatters it.
#
# To see luck alone, let the labels be pure noise, and let each candidate be a random guess at the
# weights that learns nothing. In truth, none of them beats predicting zero, whose error is 1.


# %%
def the_luckiest_wins():
    def guess(w):
        return lambda X, y: lambda X_new: np.dot(X_new, w)

    rng, counts = np.random.default_rng(0), [1, 3, 10, 30, 100, 300]
    train, validation, test = np.arange(10), np.arange(10, 20), np.arange(20, 220)
    errors = np.zeros((20, len(counts), 2))
    for run in errors:
        X, y = rng.normal(size=(220, 10)), rng.normal(size=220)
        guesses = [(f"guess {i}", guess(rng.normal(0, 0.15, 10))) for i in range(max(counts))]
        for row, count in zip(run, counts, strict=True):
            candidates = dict(guesses[:count])
            winner = candidates[str(select_model(candidates, X, y, [(train, validation)]))]
            for column, rows in enumerate([validation, test]):
                _, row[column] = cross_validate(winner, X, y, [(train, rows)])
    curves = [
        Series("on the rows that chose it", counts, errors[:, :, 0].mean(axis=0), "joined", 1),
        Series("on test rows", counts, errors[:, :, 1].mean(axis=0), "joined", 2),
    ]
    title = "The winner's error (mean of 20 runs)"
    return Panel(title, "candidates tried", "mean squared error", curves, log_x=True)


mlkit.show(the_luckiest_wins)

# %% [markdown]
# The winner seems to get better and better, and has learnt nothing. The test rows expose it only
# because they took no part in the choice. Look at the test error, change something and look again,
# and they have taken part: your test set has become a second validation set. The same goes for
# anything else that is learnt from data, such as a feature's mean and scale. Learn it from the
# training rows alone.
#
# ## 6. Would more data help?
#
# Labels cost money, so it is worth knowing beforehand. A **learning curve** fits the same model to
# more and more rows, and follows two errors: on the rows that it was fitted to, and on one fixed
# set of held-out rows. The rows are taken to be in random order already, so the first $m$ are a
# fair sample, and each training set contains the smaller ones.
#
# ### Exercise: `learning_curve` ({points:learning_curve})


# %%
def learning_curve(
    fit: Callable,
    X: np.ndarray,
    y: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
    sizes: list[int],
) -> tuple[np.ndarray, np.ndarray]:
    """Return (train_errors, test_errors), each with one entry for each m in sizes, in that order.

    For each m, fit on the first m rows of X and y. The train error is the mean squared error on
    those m rows, and the test error is the mean squared error on the whole of X_test and y_test.
    sizes holds one or more whole numbers from 2 to len(X), in any order, and may repeat one.
    X has shape (n, d) and y has shape (n,). The test set may have any number of rows.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    train_errors, test_errors = [], []
    for m in sizes:
        predictor = fit(X[:m], y[:m])
        train_errors.append(np.mean((y[:m] - predictor(X[:m])) ** 2))
        test_errors.append(np.mean((y_test - predictor(X_test)) ** 2))
    return np.array(train_errors), np.array(test_errors)
    ### END SOLUTION


# %%
mlkit.check("learning_curve")

# %% [markdown]
# ### Experiment: more data ({points:more_data})
#
# The labels are the cubic plus noise of variance 1, and the training set grows from 8 rows to 256.
# We follow a polynomial of degree 5, which is more flexible than it needs to be, and a straight
# line, which is not flexible enough. Predict first: which way will each training error move?


# %%
def more_data(X, y, X_test, y_test, sizes):
    return {
        f"degree {degree}": learning_curve(models.polynomial(degree), X, y, X_test, y_test, sizes)
        for degree in (5, 1)
    }


mlkit.experiment(more_data)

# %% [markdown]
# The training error tends to rise, since a few rows are easy to fit and many are not. The test
# error falls to meet it. For degree 5 they meet near 1, the variance of the noise, which no model
# can beat. For the line they meet too, but well above the noise. So read a learning curve both by its
# gap and by its level.
#
# ## 7. Questions
#
# A person marks these. Three or four sentences each are enough.

# %% [markdown]
# **Question 1.** A colleague fits 200 models to the training set, measures each on the test set,
# and reports the lowest of those errors as the error to expect in use. No model was fitted to a
# test row. What is wrong with the number, in which direction, and what should they have done?

# %% [markdown] question="why_test_once" points=2
# BEGIN SOLUTION
# Each measured error is the model's true error plus luck from the particular test rows. Taking the
# lowest of 200 favours a model that was lucky on those rows, so the test set has helped to choose
# the model, and the number is too low. They should have chosen on a validation set, or by
# cross-validation within the training set. Then they should have measured the one chosen model,
# once, on test rows that had played no part in the choice.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: the number is too optimistic, because selecting on the test rows picks up their noise.
# - 1 point: choose on validation data or by cross-validation, and then test the winner once on
#   untouched rows.
# END MARK SCHEME

# %% [markdown]
# **Question 2.** The noise in some labels is known to have a variance of about 1. Model A has a
# training error of 0.2 and a validation error of 4.0. Model B has 3.8 and 4.0. You can pay for ten
# times as many rows. What would that do to each model's two errors, and what else would you try?

# %% [markdown] question="when_data_helps" points=2
# BEGIN SOLUTION
# A overfits: its gap is wide, and its training error is below the noise. More rows would raise its
# training error and lower its validation error, both towards 1 at best, so they are worth buying; a
# stronger penalty would help too. B underfits: its errors have already met, far above the noise.
# More rows would leave both near 3.9. It needs more flexibility, better features or a weaker penalty.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: A overfits, and more rows close its gap, bringing its validation error down.
# - 1 point: B underfits, more rows change little, and it needs a more flexible model.
# END MARK SCHEME

# %% [markdown]
# ## What to hand in
#
# You can now fit a model, restrain it, and choose between models without fooling yourself. The next
# lesson fits them when there is no formula for the weights, one small step at a time.
#
# Restart the kernel and run every cell, so that you see what the grader will see. Then save, and
# hand in this notebook.

# %%
mlkit.finish()
