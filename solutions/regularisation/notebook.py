# %% [markdown]
# # Overfitting and regularisation
#
# The last lesson ended with a number to minimise, the empirical risk. This one minimises it
# exactly, and finds that success can be a trap: a model with enough freedom fits the noise in its
# samples as faithfully as the pattern. The cure is to charge the model for large weights. You will
# build two such cures, ridge and the lasso, and see that they differ in a way that matters.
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
import numpy as np

from mlkit import data, models
from mlkit.plots import Panel, Series

# %% [markdown]
# ## 1. Curves from a linear model
#
# As before, $X$ is a table of $n$ samples and $d$ features, and the model predicts
# $\hat y = Xw + b$. With one feature $x$, that is a straight line. But nothing says where the
# features must come from. Hand the model $x$, $x^2$ and $x^3$ as three features, and it predicts
#
# $$\hat y = w_1 x + w_2 x^2 + w_3 x^3 + b,$$
#
# which is a curve in $x$, yet still **linear in the weights**. Whatever fits a line can therefore
# fit a polynomial. The highest power, the **degree**, sets how freely the curve can bend. There is
# no need for $x^0$, a column of ones, because the bias does that job.
#
# ### Exercise: `polynomial_features` ({points:polynomial_features})


# %%
def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    """Return a table whose columns are x, x², ..., x to the power `degree`, in that order.

    x has shape (n,), and degree is a whole number, 1 or more. n may be 1.
    The result has shape (n, degree), with no column of ones. Do not rescale x.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return x[:, None] ** np.arange(1, degree + 1)
    ### END SOLUTION


# %%
mlkit.check("polynomial_features")

# %% [markdown]
# Each column is a building block, and the weights say how much of each to use. Notice how alike
# $x^3$ and $x^5$ are. A large weight on one can be almost cancelled by a large opposite weight on
# the other, and that will cause trouble soon.


# %%
def building_blocks():
    x = np.linspace(-1, 1, 101)
    X = np.asarray(polynomial_features(x, 5))
    powers = [Series(name, x, X[:, k]) for k, name in enumerate(["x", "x²", "x³", "x⁴", "x⁵"])]
    mixtures = [
        Series("1.2x − 3.4x² + 5.6x³", x, 1.2 * X[:, 0] - 3.4 * X[:, 1] + 5.6 * X[:, 2]),
        Series("20x³ − 20x⁵", x, 20 * X[:, 2] - 20 * X[:, 4]),
    ]
    return [
        Panel("Five features from one", "x", "feature", powers),
        Panel("Two curves made from them", "x", "weighted sum", mixtures),
    ]


mlkit.show(building_blocks)

# %% [markdown]
# ## 2. Least squares
#
# We want the $w$ and $b$ with the least mean squared error,
#
# $$\text{MSE}(w, b) = \frac 1 n \sum_{i=1}^n (x_i \cdot w + b - y_i)^2,$$
#
# where $x_i$ is row $i$ of $X$. This is a smooth bowl, so its lowest point is where every slope is
# zero. We find that point in two moves, which the rest of the lesson uses again.
#
# **First the bias.** The slope along $b$ is twice the mean error, so at the best bias the errors
# average to zero. Write $\bar x$ for the vector of the $d$ column means, and $\bar y$ for the mean
# label. Then, whatever the weights are,
#
# $$b = \bar y - \bar x \cdot w.$$
#
# **Then the weights.** Put that $b$ into the error, and it vanishes from the problem. What remains
# involves only the **centred** data: $X_c$, which is $X$ with each column's own mean taken away,
# and $y_c = y - \bar y$. The error, and its vector of slopes or **gradient**, are
#
# $$\text{MSE}(w) = \frac 1 n \lVert X_c w - y_c \rVert^2, \qquad
#   \nabla \text{MSE}(w) = \frac 2 n X_c^\top (X_c w - y_c).$$
#
# Setting the gradient to zero leaves $d$ linear equations in $d$ unknowns, the **normal equations**:
#
# $$X_c^\top X_c \, w = X_c^\top y_c.$$
#
# So centre, solve for $w$, and recover $b$ from the means of the original data.
# `np.linalg.solve(A, v)` finds the $w$ for which $Aw = v$.
#
# ### Exercise: `fit_least_squares` ({points:fit_least_squares})


# %%
def fit_least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the pair (w, b) for which Xw + b has the least mean squared error against y.

    X has shape (n, d) and y has shape (n,). d may be 1. Neither X nor y is centred.
    There is exactly one best pair, and the normal equations find it accurately enough, even for
    polynomial features. w has shape (d,), and b is one number. Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    x_mean, y_mean = X.mean(axis=0), y.mean()
    X_c, y_c = X - x_mean, y - y_mean
    w = np.linalg.solve(X_c.T @ X_c, X_c.T @ y_c)
    return w, float(y_mean - x_mean @ w)
    ### END SOLUTION


# %%
mlkit.check("fit_least_squares")

# %% [markdown]
# ## 3. Noise, and fitting it
#
# Real samples never lie on the curve that we are looking for, and they miss it in two ways.
#
# - **Label noise** is error in $y$: a price mistyped, or moved by something that we did not
#   record. It pushes each fit off by chance, one way or the other, and more samples average it out.
# - **Feature noise** is error in $X$: an area paced out and not measured. It smears the samples
#   sideways, and that flattens the fitted line. More samples do not help, because they are all
#   smeared alike.
#
# Below, the true slope is 50, and each dot is the slope fitted to a fresh set of samples.


# %%
def two_kinds_of_noise():
    counts = np.repeat([10, 30, 100, 300, 1000, 3000], 12)
    truth = Series("true slope", [10, 3000], [50, 50], "dashed")
    panels = []
    for title, label_noise, feature_noise in [("Label noise", 50, 0), ("Feature noise", 0, 0.8)]:
        slopes = []
        for seed, n in enumerate(counts):
            X, y = data.noisy_line(
                n, label_noise=label_noise, feature_noise=feature_noise, seed=seed
            )
            w, _ = fit_least_squares(X, y)
            slopes.append(np.asarray(w)[0])
        marks = [Series("one fit", counts, slopes, "points"), truth]
        panels.append(Panel(title, "samples", "fitted slope", marks, log_x=True, y_range=(0, 100)))
    return panels


mlkit.show(two_kinds_of_noise)

# %% [markdown]
# A line is too stiff to chase any one sample. A polynomial is not.
#
# ### Experiment: eight points ({points:eight_points})
#
# Experiments need no new code. They run your functions and draw what happens, and earn their point
# when the expected behaviour appears.
#
# Here are eight samples from a curve that rises and levels off. One of them, $(2, 0.5)$, is noise.
# We fit polynomials of degree 1, 3, 5 and 7, and measure each one's **training error**: its mean
# squared error on the very samples that it was fitted to. Two details need care.
#
# - We first scale $x$ to $[-1, 1]$. Unscaled, $x^7$ is some 90,000 times the size of $x$, and
#   rounding errors swamp the normal equations.
# - Degree 10 has eleven unknowns and only eight samples, so endlessly many curves fit perfectly.
#   To draw one, we borrow a ready-made model with a tiny *ridge* penalty, which prefers the curve
#   with the smallest weights. You will write your own in section 5.
#
# Before you run the cell, predict: at which degree does the training error reach zero?


# %%
def eight_points(x, y, grid):
    def features(values, degree):
        return polynomial_features(2 * (values - x.min()) / np.ptp(x) - 1, degree)

    fitted, curves = [], []
    for degree in (1, 3, 5, 7):
        w, b = fit_least_squares(features(x, degree), y)
        fitted.append(np.inner(features(x, degree), w) + b)
        curves.append(np.inner(features(grid, degree), w) + b)
    degree_ten = models.kernel_ridge(1e-10)(features(x, 10), y)
    fitted.append(degree_ten(features(x, 10)))
    curves.append(degree_ten(features(grid, 10)))
    return {"errors": np.mean(np.square(y - np.array(fitted)), axis=1), "curves": curves}


mlkit.experiment(eight_points)

# %% [markdown]
# The training error falls from 1.55 to 1.26 to 0.23, and at degree 7, with eight unknowns for eight
# samples, to zero. Yet nobody would trust that last curve. To pass through the one bad point it
# has to swing far from all the others, wherever no sample holds it down.
#
# This is **overfitting**: the model has learnt the noise. What we really want is a low **test
# error**, on samples that the fit has not seen, and the training error has stopped telling us
# about that.
#
# ## 4. The size of the weights
#
# A wild curve needs huge weights that nearly cancel: at degree 7 above, some are over 100, for
# labels below 7. That suggests a remedy. Keep all the features, but make large weights expensive.
#
# For that we need to measure the size of a vector. The **$p$-norm** is a family of such measures:
#
# $$\lVert w \rVert_p = \Big( \sum_{j=1}^d |w_j|^p \Big)^{1/p}.$$
#
# With $p = 2$ it is the ordinary length. With $p = 1$ it is the distance that a taxi drives on a
# grid of streets. For $w = (3, -4)$ these are 5 and 7, and as $p$ grows the norm sinks towards 4,
# the size of the largest entry.
#
# ### Exercise: `p_norm` ({points:p_norm})


# %%
def p_norm(w: np.ndarray, p: float) -> float:
    """Return the p-norm of w, as one number.

    w has shape (d,). d may be 1, and entries may be negative or zero, even all of them.
    p is any real number from 1 to 10, whole or not. Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return float(np.sum(np.abs(w) ** p) ** (1 / p))
    ### END SOLUTION


# %%
mlkit.check("p_norm")

# %% [markdown]
# Each outline below joins the vectors of norm 1. Remember the diamond: its corners lie on the
# axes, where one of the weights is exactly zero.


# %%
def unit_outlines():
    angles = np.linspace(0, 2 * np.pi, 161)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    outlines = []
    for p in (1, 2, 4, 10):
        points = np.array([w / float(p_norm(w, p)) for w in directions])
        outlines.append(Series(f"p = {p}", points[:, 0], points[:, 1]))
    return Panel("Where the norm is 1", "first weight", "second weight", outlines)


mlkit.show(unit_outlines)

# %% [markdown]
# To **regularise** a fit is to minimise the error plus a **penalty** on the weights. The sum is
# called the **objective**:
#
# $$J(w, b) = \text{MSE}(w, b) + \text{penalty}(w).$$
#
# The two usual penalties are
#
# $$\text{L1:} \quad \lambda \lVert w \rVert_1 \qquad\qquad
#   \text{L2:} \quad \frac \lambda 2 \lVert w \rVert_2^2.$$
#
# The **strength** $\lambda$ sets the rate of exchange between error and size. In code it is `lam`,
# since Python keeps `lambda` for itself. The L2 penalty squares the norm, which removes the root,
# and halves it, which makes its gradient simply $\lambda w$. The L1 penalty does neither.
#
# **The bias is never penalised.** It moves the whole curve up or down without bending it. If we
# charged for it, adding 100 to every label would change the shape of the fit.
#
# ### Exercise: `l1_penalty` ({points:l1_penalty})


# %%
def l1_penalty(w: np.ndarray, lam: float) -> float:
    """Return lam times the 1-norm of w, as one number.

    w has shape (d,) and holds weights only, with no bias. d may be 1, and lam is 0 or more.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return lam * p_norm(w, 1)
    ### END SOLUTION


# %%
mlkit.check("l1_penalty")

# %% [markdown]
# ### Exercise: `l2_penalty` ({points:l2_penalty})


# %%
def l2_penalty(w: np.ndarray, lam: float) -> float:
    """Return half of lam times the square of the 2-norm of w, as one number.

    w has shape (d,) and holds weights only, with no bias. d may be 1, and lam is 0 or more.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return lam / 2 * p_norm(w, 2) ** 2
    ### END SOLUTION


# %%
mlkit.check("l2_penalty")

# %% [markdown]
# What does a penalty do to the minimum? Take one weight, with the error $(w - 1)^2$, so that the
# samples alone would choose $w = 1$. Both penalties pull the minimum towards zero. But the L2
# penalty flattens out there, so its pull fades before it arrives. The L1 penalty pulls with the
# same force all the way, and if that force is large enough, the minimum lands in its corner.


# %%
def pull_on_one_weight():
    weights = np.linspace(-0.5, 1.5, 201)
    panels = []
    for title, penalty in [("L2 penalty", l2_penalty), ("L1 penalty", l1_penalty)]:
        marks = []
        for colour, lam in enumerate([0.0, 1.0, 3.0]):
            J = [(w - 1) ** 2 + float(penalty(np.array([w]), lam)) for w in weights]
            marks.append(Series(f"λ = {lam:g}", weights, J, colour=colour))
            marks.append(Series("", [weights[np.argmin(J)]], [min(J)], "points", colour=colour))
        panels.append(Panel(title, "weight w", "objective", marks, y_range=(-0.2, 3)))
    return panels


mlkit.show(pull_on_one_weight)

# %% [markdown]
# ## 5. Ridge regression
#
# Least squares with the L2 penalty is called **ridge regression**:
#
# $$J(w, b) = \text{MSE}(w, b) + \frac \lambda 2 \lVert w \rVert_2^2.$$
#
# The penalty does not involve $b$, so the first move of section 2 works as before: centre the
# data, and recover the bias at the end. In the second move the gradient gains one term,
#
# $$\frac 2 n X_c^\top (X_c w - y_c) + \lambda w = 0.$$
#
# Multiply by $n/2$ and gather the terms in $w$, with $I$ for the $d \times d$ identity matrix:
#
# $$\Big( X_c^\top X_c + \frac{n \lambda} 2 I \Big) w = X_c^\top y_c.$$
#
# These are the normal equations with a ridge raised along the diagonal. It has a second benefit:
# for any $\lambda > 0$ they have exactly one solution, even with more features than samples.
#
# Books and libraries disagree on whether to sum or average the errors, and on where to put a ½.
# Their $\lambda$ is then not ours, so compare objectives before you borrow a formula.
#
# ### Exercise: `fit_ridge` ({points:fit_ridge})


# %%
def fit_ridge(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Return the pair (w, b) that minimises the mean squared error plus l2_penalty(w, lam).

    X has shape (n, d) and y has shape (n,). Neither is centred. d may be 1, or larger than n,
    and columns may be constant or repeated. lam is above 0. The bias is not penalised.
    w has shape (d,), and b is one number. Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    n, d = X.shape
    x_mean, y_mean = X.mean(axis=0), y.mean()
    X_c, y_c = X - x_mean, y - y_mean
    w = np.linalg.solve(X_c.T @ X_c + n * lam / 2 * np.eye(d), X_c.T @ y_c)
    return w, float(y_mean - x_mean @ w)
    ### END SOLUTION


# %%
mlkit.check("fit_ridge")

# %% [markdown]
# ### Experiment: turning up the penalty ({points:ridge_shrinks})
#
# We draw twelve noisy samples from a cubic, and fit a polynomial of degree 10, which is far too
# free for them. Then we raise $\lambda$ from $10^{-6}$ to 100, and score each fit on 500 fresh
# samples as well. Predict what happens to the norm of the weights, and to each of the two errors.


# %%
def ridge_shrinks(x, y, x_test, y_test, lams, grid):
    X, X_test, X_grid = (polynomial_features(values, 10) for values in (x, x_test, grid))
    result = {"norm": [], "training": [], "test": [], "curves": []}
    for lam in lams:
        w, b = fit_ridge(X, y, lam)
        result["norm"].append(p_norm(w, 2))
        for name, table, labels in [("training", X, y), ("test", X_test, y_test)]:
            result[name].append(np.mean(np.square(labels - b - np.inner(table, w))))
        result["curves"].append(np.inner(X_grid, w) + b)
    return result


mlkit.experiment(ridge_shrinks)

# %% [markdown]
# The training error only rises, so by that measure the penalty does nothing but harm. The test
# error knows better. On the left the model overfits. On the right it **underfits**: the weights
# are crushed, and little is left but the bias. The best $\lambda$ lies between, and the next
# lesson shows how to find it without looking at the test set.
#
# One caution for your own data. A penalty treats all weights alike, but an area in square
# kilometres needs a million times the weight of the same area in square metres. So it is usual to
# bring the features to one scale before fitting. The functions here take $X$ as it comes.
#
# ## 6. The lasso
#
# Least squares with the L1 penalty is called the **lasso**:
#
# $$J(w, b) = \text{MSE}(w, b) + \lambda \lVert w \rVert_1.$$
#
# At its corner $|w_j|$ has no slope, so we cannot set a gradient to zero and solve. Begin with the
# smallest such problem: which number $w$ stays close to a given $z$, while paying $t$ for each
# unit of its size? The minimum of $\frac 1 2 (w - z)^2 + t|w|$ is at
#
# $$S(z, t) = \begin{cases} z - t & \text{if } z > t \\
#   0 & \text{if } -t \le z \le t \\
#   z + t & \text{if } z < -t. \end{cases}$$
#
# This is the **soft threshold**. It moves $z$ a distance $t$ towards zero, and stops if it gets
# there. On a vector it treats each entry separately.
#
# ### Exercise: `soft_threshold` ({points:soft_threshold})


# %%
def soft_threshold(z: np.ndarray, t: float) -> np.ndarray:
    """Return z with each entry moved towards 0 by t, stopping at 0.

    z has shape (d,), and so does the result. d may be 1. t is one number, 0 or more.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)
    ### END SOLUTION


# %%
mlkit.check("soft_threshold")

# %% [markdown]
# Compare it with the L2 penalty's answer to the same small problem, $z / (1 + t)$. One subtracts
# and the other divides, and only subtracting can make a weight exactly zero.


# %%
def subtract_or_divide():
    z = np.linspace(-3, 3, 121)
    marks = [
        Series("L2: divided", z, z / 2),
        Series("L1: soft threshold", z, np.asarray(soft_threshold(z.copy(), 1.0))),
        Series("no penalty", z, z, "dashed", colour=6),
    ]
    return Panel("Two ways to shrink, with t = 1", "z", "best w", marks)


mlkit.show(subtract_or_divide)

# %% [markdown]
# The **proximal gradient** method solves the whole lasso by taking turns. It steps downhill on the
# smooth error as if there were no penalty, then lets the soft threshold collect the penalty's due.
#
# 1. Centre the data, as before, and start from $w = 0$.
# 2. Find $L = \frac 2 n \sigma^2$, where $\sigma$ is the largest singular value of $X_c$, which
#    `np.linalg.norm(A, 2)` gives for a matrix $A$. $L$ is the sharpest curvature of the error's
#    bowl, so a step of size $1/L$ never overshoots, whatever the scale of the features.
# 3. Repeat 2,000 times:
#
#    $$z = w - \frac 1 L \cdot \frac 2 n X_c^\top (X_c w - y_c), \qquad
#      w \leftarrow S\Big(z, \frac \lambda L\Big).$$
#
#    To save time, stop as soon as a step moves no weight by more than $10^{-8}$.
# 4. Recover the bias from the means.
#
# The threshold is $\lambda / L$, not $\lambda$: a short step on the error must be matched by an
# equally short step on the penalty. If your check fails, print the objective every few steps. With
# this method it never goes up.
#
# ### Exercise: `fit_lasso` ({points:fit_lasso})


# %%
def fit_lasso(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Return a pair (w, b) that minimises the mean squared error plus l1_penalty(w, lam).

    Any method will do: your objective must come within 0.1% of the least possible one.
    X has shape (n, d) with n > d, and y has shape (n,). Neither is centred. d may be 1. No column
    is constant, but columns may differ in scale. lam is large enough to make some weights zero,
    or all of them. On the data that you are graded on, 2,000 proximal gradient steps of size 1/L
    from zero are always enough, whether you centre it or not.
    The bias is not penalised. w has shape (d,), and b is one number.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    n, d = X.shape
    x_mean, y_mean = X.mean(axis=0), y.mean()
    X_c, y_c = X - x_mean, y - y_mean
    L = 2 / n * np.linalg.norm(X_c, 2) ** 2
    w = np.zeros(d)
    for _ in range(2000):
        gradient = 2 / n * X_c.T @ (X_c @ w - y_c)
        previous, w = w, np.asarray(soft_threshold(w - gradient / L, lam / L))
        if np.abs(w - previous).max() <= 1e-8:
            break
    return w, float(y_mean - x_mean @ w)
    ### END SOLUTION


# %%
mlkit.check("fit_lasso")

# %% [markdown]
# ### Experiment: which features matter? ({points:lasso_sparse})
#
# These samples have ten features, but only three of them affect the label, with weights 3, −2 and
# 1.5. The other seven are irrelevant, although in a small sample each will seem, by chance, to
# explain a little. We fit both models with $\lambda = 0.5$, and call a weight zero if its size is
# below 0.01.


# %%
def lasso_sparse(X, y, lam, true_weights):
    ridge_weights, _ = fit_ridge(X, y, lam)
    lasso_weights, _ = fit_lasso(X, y, lam)
    return {"true": true_weights, "ridge": ridge_weights, "lasso": lasso_weights}


mlkit.experiment(lasso_sparse)

# %% [markdown]
# Ridge keeps a little of everything. The lasso's weights are **sparse**: it has dropped the seven
# irrelevant features, and so it has chosen features as well as fitted them. Both pay a price, for
# the three real weights come out smaller than the truth.
#
# To finish, follow every weight as $\lambda$ grows. Under ridge they all fade together. Under the
# lasso they drop out one at a time, the least useful first.


# %%
def follow_the_weights():
    X, y = data.sparse_linear(30, 8, label_noise=2, seed=1)
    lams = np.logspace(-1.5, 1.5, 19)
    panels = []
    for title, fit in [("Ridge", fit_ridge), ("Lasso", fit_lasso)]:
        weights = np.array([np.asarray(fit(X.copy(), y.copy(), lam)[0]) for lam in lams])
        names = ["true weight 3", "true weight −2", "true weight 1.5", "irrelevant", *[""] * 4]
        paths = [
            Series(name, lams, weights[:, j], colour=j if j < 3 else 6)
            for j, name in enumerate(names)
        ]
        panels.append(Panel(title, "penalty strength λ", "weight", paths, log_x=True))
    return panels


mlkit.show(follow_the_weights)

# %% [markdown]
# ## 7. Questions
#
# A person marks these. Three or four sentences each are enough.

# %% [markdown]
# **Question 1.** A friend fits ridge regression for many values of $\lambda$, and keeps the one
# with the lowest training error. Which value will that be, and why? Explain why a fit with a
# higher training error can make better predictions.

# %% [markdown] question="why_penalise" points=2
# BEGIN SOLUTION
# It will be the smallest λ on offer. Without a penalty the fit already has the least training
# error there is, and a stronger penalty can only pull the weights further from that fit. But part
# of that low error comes from following the noise in these particular samples, which takes large
# weights and does not carry over to new samples. A moderate penalty gives up that part and keeps
# the broad pattern, so the test error falls although the training error rises.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: the smallest λ, because the penalty pulls the fit away from the minimum of the
#   training error (or: the training error never falls as λ grows).
# - 1 point: the unpenalised fit follows noise that new samples do not share, and the penalty
#   prevents that. An argument from bias and variance counts too.
# END MARK SCHEME

# %% [markdown]
# **Question 2.** Why does the L1 penalty make some weights exactly zero, when the L2 penalty only
# makes them small? Describe one task for which you would choose the lasso over ridge, and say why.

# %% [markdown] question="why_sparse" points=2
# BEGIN SOLUTION
# The L2 penalty pulls on a weight with force λw, which vanishes as the weight nears zero, so even
# the slightest gain in error keeps the weight alive. The L1 penalty pulls with force λ however
# small the weight is, so a feature that lowers the error more slowly than that stays at exactly
# zero. I would choose the lasso to predict a disease from thousands of genes, of which few are
# likely to matter: it names those few, and only they need to be measured afterwards.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: the L1 pull stays constant near zero, and the L2 pull fades. An argument from the
#   corners of the diamond, or from the soft threshold against division, counts too.
# - 1 point: a task with a reason that rests on sparsity, such as many irrelevant features, costly
#   measurements, or a model that people must read.
# END MARK SCHEME

# %% [markdown]
# ## What to hand in
#
# You now have two dials that set how closely a model follows its samples, the degree and
# $\lambda$, and you know that the training error cannot set them. The next lesson finds what can.
#
# Restart the kernel and run every cell, so that you see what the grader will see. Then save, and
# hand in this notebook.

# %%
mlkit.finish()
