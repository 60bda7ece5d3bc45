"""The rules and points for the regularisation lesson. Students get this file: it has no answer."""

import functools

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.polynomial.polynomial import polyvander

from mlkit import data, models
from mlkit.checking import (
    arrays,
    experiment,
    fixed,
    is_round,
    matches_reference,
    numbers,
    randomness,
    require,
    sizes,
    some,
)
from mlkit.plots import Panel, Series

ONE = st.just(1)
LENGTHS = sizes(3, 10, smallest=1)
MANY = sizes(110, 200, smallest=1)


def pair(values, number):
    return np.array(values, dtype=float), number


# ---- polynomial_features


@st.composite
def inputs_and_degrees(draw, rows, degrees, reach=2.5):
    """Inputs up to `reach`, and not quite as far below 0, so that they are not centred."""
    return draw(arrays(draw(rows), -0.8 * reach, reach)), draw(degrees)


LOW_DEGREES = sizes(2, 5, smallest=1)

HIGH_DEGREES = inputs_and_degrees(MANY, sizes(6, 15), reach=1.2)  # near 1, so no column swamps all
ORDINARY_INPUTS = inputs_and_degrees(LENGTHS, LOW_DEGREES)

polynomial_features = matches_reference(
    some(ORDINARY_INPUTS, 9, examples=[pair([2, -3, 0.5], 4)]),
    some(HIGH_DEGREES, 1, examples=[pair([1.1, -0.9], 16)]),
    edges={
        "a single sample": some(inputs_and_degrees(ONE, LOW_DEGREES), 2),
        "degree 1": some(inputs_and_degrees(LENGTHS, ONE), 2),
        "zeros or repeated values": some(ORDINARY_INPUTS, 0, examples=[pair([1, 0, 1, -1], 3)]),
    },
    points=2,
)

# ---- fit_least_squares

FITTED = 1e-4  # leaves room for a numerical optimiser; direct solvers agree to 1e-12
WELL_POSED = 25  # the largest condition number of an ordinary table


def condition(X):
    return np.linalg.cond(np.insert(X, 0, 1, axis=1))


def labels_for(X, rng):
    """Noisy labels with a bias far from 0, so that a missing or penalised one always shows."""
    weights = rng.uniform(0.5, 3, X.shape[1]) * rng.choice([-1, 1], X.shape[1])
    level = rng.uniform(5, 12) * rng.choice([-1, 1])
    return rng.normal(np.inner(X, weights) + level).round(2)


def uncentred_table(rng, n, d):
    return (rng.uniform(-1.5, 3, (n, d)) * rng.uniform(0.6, 1.6, d)).round(2)


@st.composite
def samples(draw, columns, spare_rows):
    """A table and its labels, with `spare_rows` more rows than there are unknowns."""
    d = draw(columns)
    n = d + 1 + draw(spare_rows)
    if is_round():
        X = draw(arrays((n, d), -2, 3))
        assume(condition(X) <= WELL_POSED)
        return X, draw(arrays(n, -2, 5))
    rng = draw(randomness())
    while condition(X := uncentred_table(rng, n, d)) > WELL_POSED:
        pass
    return X, labels_for(X, rng)


@st.composite
def powers_of_x(draw):
    """The cubic's samples at degree 5, where columns are as alike as the lesson allows."""
    rng = draw(randomness())
    while True:
        x, y = data.cubic(12, seed=rng)
        X = polyvander(x, 5)[:, 1:].round(4)
        if 70 <= condition(X) <= 100:  # past 100, honest solvers begin to disagree
            return X, y.round(2)


@st.composite
def many_samples(draw):
    rng = draw(randomness())
    X, y = data.sparse_linear(draw(MANY), draw(sizes(11, 14)), feature_noise=0.2, seed=rng)
    return (X + rng.uniform(0.2, 0.8, X.shape[1])).round(2), (y + 20).round(2)


TABLES = samples(sizes(2, 5, smallest=1), sizes(2, 10, smallest=0))
COLUMN = samples(ONE, sizes(2, 8, smallest=0))
# With features this small, a guard added to the diagonal "for stability" changes the fit.
FAINT = np.array([[-0.03], [0], [0.03]]), np.array([-1.0, 0.5, 2])
NO_SPARE_ROW = samples(sizes(2, 3, smallest=1), st.just(0))

fit_least_squares = matches_reference(
    some(TABLES, 9),
    some(many_samples(), 1, shrink=0),
    edges={
        "a single feature": some(COLUMN, 2),
        "just enough rows to settle the fit": some(NO_SPARE_ROW, 2),
        # These two are less well conditioned, so an optimiser stops further from the minimum.
        "small features": fixed(FAINT, tolerance=2 * FITTED),
        "polynomial features": some(powers_of_x(), 1, shrink=0, tolerance=10 * FITTED),
    },
    tolerance=FITTED,
    points=3,
)

# ---- p_norm, l1_penalty and l2_penalty


@st.composite
def vectors_with(draw, number, lengths=LENGTHS, scale=1):
    return draw(arrays(draw(lengths), -5 * scale, 4 * scale)), draw(number)


POWERS = numbers(1, 10)

ZERO_WEIGHTS = [pair([0, 0], 2.0), pair([0, 0], 10.0), pair([0, -2, 2], 2.5)]

p_norm = matches_reference(
    some(vectors_with(POWERS), 6, examples=[pair([3, -4, 2.5], p) for p in (1, 2, 3, 1.5, 10.0)]),
    some(vectors_with(POWERS, MANY, scale=100), 1),
    some(vectors_with(numbers(5, 10), scale=0.02), 2),  # tiny powers, which a guard would swamp
    edges={
        "a single weight": some(vectors_with(POWERS, ONE), 1, examples=[pair([-2], 3.0)]),
        "weights of zero": some(vectors_with(POWERS), 0, examples=ZERO_WEIGHTS),
    },
    points=2,
)

STRENGTHS = numbers(0.05, 4)
MILD_AND_STRONG = [pair([3, -4, 0.5], 0.3), pair([-0.004, -0.03], 250.0)]
WITH_ZEROS = [pair([0, 0], 2.0), pair([1, -2], 0.0), pair([2, 0, 2], 1.0)]

l1_penalty = l2_penalty = matches_reference(
    some(vectors_with(STRENGTHS), 6, examples=MILD_AND_STRONG),
    some(vectors_with(numbers(1e-4, 1e-3), MANY, scale=100), 1),
    edges={
        "a single weight": some(vectors_with(STRENGTHS, ONE), 1, examples=[pair([-2], 3.0)]),
        "zeros": some(vectors_with(STRENGTHS), 0, examples=WITH_ZEROS),
    },
    points=1,
)

# ---- fit_ridge


def penalised(samples, low=0.2, high=4):
    """The samples, with a `lam` from `low` to `high`."""
    return st.builds(lambda table, lam: (*table, lam), samples, numbers(low, high))


@st.composite
def wide_samples(draw):
    n = draw(sizes(3, 5, smallest=2))
    d = n + draw(sizes(1, 4))
    if is_round():
        return draw(arrays((n, d), -2, 3)), draw(arrays(n, -2, 5))
    rng = draw(randomness())
    X = uncentred_table(rng, n, d)
    return X, labels_for(X, rng)


REDUNDANT = [
    (np.array([[0.0, 2], [1, 2], [3, 2]]), np.array([5.0, 6, 10]), 1.0),
    (np.array([[0.0, 0], [1, 1], [3, 3]]), np.array([5.0, 6, 10]), 1.0),
]
SQUARE = (np.array([[0.0, 1, 2], [1, 3, 0], [3, 2, 2]]), np.array([5.0, 6, 10]), 0.5)

TINY_LAM = penalised(st.just(FAINT), 2e-6, 9e-6)

fit_ridge = matches_reference(
    some(penalised(TABLES), 6),
    some(penalised(TABLES, 0.002, 0.02), 1),
    some(penalised(TABLES, 20, 100), 1),
    some(penalised(many_samples()), 1, shrink=0),
    edges={
        "a tiny `lam` and small features": some(TINY_LAM, 1, shrink=0),
        "a single feature": some(penalised(COLUMN), 2),
        # Without the penalty these two are singular, and a wrong answer's result is only noise.
        "as many features as rows, or more": some(
            penalised(wide_samples(), 0.5), 2, examples=[SQUARE], naming=False
        ),
        "a constant or repeated column": fixed(*REDUNDANT, naming=False),
    },
    tolerance=FITTED,
    points=3,
)

# ---- soft_threshold

THRESHOLDS = numbers(0, 3)
ON_BOTH_SIDES = [pair([0.5, 4, -1, -2.25, 2], 1.5), pair([0.004, -0.0025, 0.001], 0.002)]
ALONE = [pair([-3], 0.5), pair([0.5], 2.0)]
AT_THE_BORDER = [pair([2, -2, 3], 2.0), pair([0, 3], 1.0), pair([1.5, 0, -2], 0.0)]

soft_threshold = matches_reference(
    some(vectors_with(THRESHOLDS), 6, examples=ON_BOTH_SIDES),
    some(vectors_with(numbers(20, 200), MANY, scale=100), 1),
    edges={
        "a single entry": some(vectors_with(THRESHOLDS, ONE), 0, examples=ALONE),
        "zeros, or entries exactly at the threshold": some(
            vectors_with(THRESHOLDS), 0, examples=AT_THE_BORDER
        ),
    },
    points=2,
)

# ---- fit_lasso
#
# A lasso fit is dear, so there are seven cases, each with a purpose. In five, the spreads and
# correlations are set exactly, so that a solver fares alike under every seed.

SLACK = 1e-3  # how far above the least objective the stub allows a fit to be
ALIKE = 3e-3  # two runs of one wrong solver stop this close together
BLOWN_UP = 1e6  # times the least objective
HOVERING = 0.1  # a weight this small should have been zero, if the reference's is


def objective(fit, X, y, lam):
    """Written the long way round, since students can read it."""
    w, b = fit
    unexplained = y - np.inner(X, w)
    corners = models.pinball(0.5)(w, 0).sum()
    return unexplained.var() + (unexplained.mean() - b) ** 2 + 2 * lam * corners


def is_as_low(fit, best, X, y, lam, shortfall=None):
    """Where one small repair would be enough, that repair names the mistake."""
    (w, b), ours, least = fit, objective(fit, X, y, lam), objective(best, X, y, lam)
    enough = least * (1 + SLACK)
    if ours <= enough:
        return True
    found = f"Your fit has an objective of {ours:.5g}, and the least is {least:.5g}."
    require(
        ours <= BLOWN_UP * least,
        f"{found} Its weights have grown without bound: check the sign and the size of a step.",
        "diverges",
    )
    require(
        objective((w, best[1]), X, y, lam) > enough,
        f"{found} The weights are good enough, but the bias is not the best one for them.",
        "wrong_bias",
    )
    is_hovering = (best[0] == 0) & (np.abs(w) < HOVERING)
    require(
        objective((np.where(is_hovering, 0, w), b), X, y, lam) > enough,
        f"{found} Weights that should be zero only hover near it, as they do when the penalty is "
        "treated as a slope. The soft threshold lands on zero exactly.",
        "weights_not_zeroed",
    )
    require(
        False,
        f"{found} Print the objective as you go. If it is still falling at the end, take more "
        "steps; if it ever rises, check the step size; if it settles too high, check the "
        "threshold and the bias.",
        shortfall,
    )


def designed(rng, n, mixing, means, weights, bias, noise, lam, sign=0, places=2):
    """Features mixed from exactly uncorrelated sources, with noise that is unrelated to them all.

    Each weight varies by a tenth, each column's sign and place are drawn, and so is the labels'.
    With a `sign`, the columns are turned so that every weight has it.
    """
    d = len(weights)
    basis = np.linalg.qr(np.insert(rng.normal(size=(n, d + 1)), 0, 1, axis=1))[0]
    sources = basis[:, 1:] * np.sqrt(n)
    X = (np.inner(sources[:, :d], mixing) + means).round(2)
    y = np.inner(X, rng.uniform(0.95, 1.05, d) * weights) + bias + noise * sources[:, d]
    turn = rng.choice([-1, 1])
    signs = sign * turn * np.sign(weights) if sign else rng.choice([-1, 1], d)
    return (
        (X * signs)[:, rng.permutation(d)],
        y.round(places) * turn,
        round(lam * rng.uniform(0.95, 1.05), places + 1),
    )


def design(*arguments, **options):
    return randomness().map(lambda rng: designed(rng, *arguments, **options))


@st.composite
def strongly_penalised(draw):
    """The penalty halves the weights, so that even a tenth too much or too little of it shows."""
    if is_round():
        X = np.array([[0.0, 0], [0, 2], [4, 0], [4, 2]])
        return X, np.array([5.0, 5, 9, 9]) + draw(st.integers(0, 1)) * X[:, 1] / 2, 2.0
    mixing = [[1.2, 0, 0], [0, 0.8, 0], [0.3, 0, 2.4]]
    return draw(
        design(6, mixing, [1, -0.7, 0.5], [1.7, -3.6, 0.03], bias=6, noise=0.3, lam=2.5, sign=1)
    )


# One feature stands in for two others: least squares gives it weight, and the lasso does not.
ENTANGLED = design(
    12,
    [[2, 0, 0, 0], [0.5, 0.7, 0, 0], [0, 0.6, 1.1, 0], [0.3, 0.1, 0.2, 0.6]],
    means=[1, 0.6, -0.8, 0.4],
    weights=[1.5, 3, -2.5, 0.3],
    bias=9,
    noise=0.5,
    lam=0.6,
)
# Two near twins with opposite weights make a long valley: 200 steps are too few, and 400 plenty.
VALLEY = design(
    8,
    [[3, 0, 0], [2.885, 0.82, 0], [0, 0, 2]],
    means=[0.4, 0.3, 0.3],
    weights=[2, -2, 0],
    bias=3,
    noise=0.15,
    lam=0.06,
)
# Here L is about 300, so a step size that was not worked out from the data overshoots.
STEEP = design(
    8,
    np.diag([12, 4, 3]),
    means=[2, 1, 0],
    weights=[1, -2, 0.1],
    bias=1.5,
    noise=4,
    lam=12,
    sign=-1,
)
# Weights so small that rounding them away, or stopping on a small step, loses the fit.
SLIGHT = design(
    6, np.eye(2), means=[0, 0], weights=[0.008, 0], bias=0.01, noise=0.002, lam=0.002, places=6
)
# The penalty is so strong that only the bias is left.
FLATTENED = design(5, [[1.5]], means=[1], weights=[1], bias=7, noise=1, lam=8)


@st.composite
def mostly_irrelevant(draw):
    """This one is drawn, and kept only if it is well conditioned."""
    rng = draw(randomness())
    while True:
        X, y = data.sparse_linear(draw(sizes(33, 36)), 11, label_noise=0.2, seed=rng)
        X = (1.3 * X + rng.uniform(-0.5, 0.5, 11)).round(2)
        if condition(X) <= 5:
            return X[:, ::-1].copy(), (y - 8).round(2), 0.4


fit_lasso = matches_reference(
    some(strongly_penalised(), 1, shrink=4),
    ENTANGLED,
    mostly_irrelevant(),
    # Whatever solves the three above has the right objective, and can only fall short of it here.
    some(VALLEY, 1, agrees=functools.partial(is_as_low, shortfall="not_converged")),
    edges={
        "features on a large scale": STEEP,
        "weights that are small but matter": SLIGHT,
        "a single feature, whose weight should be zero": FLATTENED,
    },
    count=1,
    shrink=0,
    agrees=is_as_low,
    likeness=ALIKE,
    points=3,
)

# ---- Experiments. Each one's `screen` asks for a wider margin than the student is then held to.

DEGREES = (1, 3, 5, 7, 10)
LEAST_ERRORS = (1.5538, 1.2639, 0.2292, 0, 0)  # the eight points are fixed, so these are too


def shuffled_points(rng):
    x, y = data.eight_points()
    order = rng.permutation(len(x))
    return {"x": x[order], "y": y[order], "grid": np.linspace(x.min(), x.max(), 105)}


def plot_eight_points(result, setup):
    points = Series("samples", setup["x"], setup["y"], "points", colour=6)
    curves = [
        Series(f"degree {degree}", setup["grid"], curve, colour=place)
        for place, (degree, curve) in enumerate(zip(DEGREES, result["curves"], strict=True))
    ]
    errors = [Series("", DEGREES, result["errors"], "joined")]
    return [
        Panel("Stiff curves pass the noise by", "x", "y", [*curves[:2], points], y_range=(-2, 8)),
        Panel("Free curves chase it", "x", "y", [*curves[2:], points], y_range=(-2, 8)),
        Panel("The training error only falls", "degree", "mean squared error", errors),
    ]


@experiment(points=1, data=shuffled_points, plot=plot_eight_points)
def eight_points(result, setup):
    """As the degree rises the training error falls to zero, and the curve swings ever wider."""
    for degree, error, least in zip(DEGREES, result["errors"], LEAST_ERRORS, strict=True):
        require(
            abs(error - least) <= 0.01,
            f"At degree {degree} the training error should be about {least:g}, not {error:.4g}.",
        )
    line, _, _, wild, _ = np.ptp(result["curves"], axis=1)
    require(wild > 1.5 * line, "The curve of degree 7 should swing far wider than the line.")


def few_cubic_samples(rng):
    x, y = data.cubic(12, label_noise=1, seed=rng)
    x_test, y_test = data.cubic(500, label_noise=1, seed=rng)
    grids = {"lams": np.logspace(-6, 2, 9), "grid": np.linspace(-1, 1, 81)}
    return {"x": x, "y": y, "x_test": x_test, "y_test": y_test, **grids}


def has_a_deep_dip(run, setup):
    """The four weakest penalties all overfit, so an iterative solver that stops short does too."""
    result = run(**setup)
    norm, training, test = result["norm"], result["training"], result["test"]
    return (
        min(*test[:4], test[-1]) > 2 * test.min()
        and test.min() < 2.5
        and norm[3] > 20 * norm[-1]
        and training[-1] > 5 * training[3]
    )


def plot_ridge(result, setup):
    lams, grid, best = setup["lams"], setup["grid"], np.argmin(result["test"])
    strength = "penalty strength λ"
    errors = [Series(name, lams, result[name], "joined") for name in ("training", "test")]
    fits = [
        Series(f"λ = {lams[at]:g}", grid, result["curves"][at], colour=2 + place)
        for place, at in enumerate((0, best, -1))
    ]
    fits.append(Series("the cubic", grid, data.CUBIC(grid), "dashed", colour=6))
    fits.append(Series("samples", setup["x"], setup["y"], "points", colour=6))
    norms = [Series("", lams, result["norm"], "joined")]
    logs = {"log_x": True, "log_y": True}
    return [
        Panel("The weights shrink", strength, "2-norm of the weights", norms, **logs),
        Panel("The two errors", strength, "mean squared error", errors, **logs),
        Panel("Too little, enough and too much", "x", "y", fits, y_range=(-8, 14)),
    ]


@experiment(points=1, data=few_cubic_samples, plot=plot_ridge, screen=has_a_deep_dip)
def ridge_shrinks(result, setup):
    """As λ grows the weights shrink and the training error rises. Test error falls, then rises."""
    norm, training, test = result["norm"], result["training"], result["test"]
    require(
        norm[0] > 5 * norm[-1] >= 0,
        f"The norm of the weights should fall a long way as λ grows. Yours goes from "
        f"{norm[0]:.3g} to {norm[-1]:.3g}.",
    )
    require(
        training[-1] > 2 * training[0],
        f"The training error should rise clearly as λ grows. Yours goes from {training[0]:.3g} "
        f"to {training[-1]:.3g}.",
    )
    require(
        min(test[0], test[-1]) > 1.25 * test.min() and test.min() < 4,
        f"The test error should dip to about 2 or less between the two ends. Yours starts at "
        f"{test[0]:.3g}, ends at {test[-1]:.3g}, and is {test.min():.3g} at best.",
    )


ZERO = 0.01  # a smaller weight counts as zero


def sparse_samples(rng):
    # Forty rows, so that 10,000 steps in plain Python loops stay well inside the time limit.
    X, y = data.sparse_linear(40, 10, seed=rng)
    order, weights = rng.permutation(10), np.pad(data.SPARSE_WEIGHTS, (0, 7))
    return {"X": X[:, order], "y": y, "lam": 0.5, "true_weights": weights[order]}


def is_clearly_sparse(run, setup):
    """An irrelevant weight then raises the objective by at least 0.2 times its size.

    Three of size 0.01 would cost 0.006, and a right answer is within 0.004 of the least.
    """
    result, X, y = run(**setup), setup["X"], setup["y"]
    irrelevant = setup["true_weights"] == 0
    unexplained = y - np.inner(X, result["lasso"])
    temptations = np.cov(unexplained, X[:, irrelevant].T, bias=True)[0, 1:]
    return (
        np.abs(temptations).max() < 0.15
        and objective((result["lasso"], unexplained.mean()), X, y, setup["lam"]) < 4
        and np.abs(result["ridge"][irrelevant]).min() > 2 * ZERO
        and all(np.abs(result[fit] - result["true"]).max() < 0.9 for fit in ("ridge", "lasso"))
    )


def plot_weights(result, setup):
    features, irrelevant = np.arange(1, 11), setup["true_weights"] == 0
    colours = {"true": 6, "ridge": 0, "lasso": 1}
    bars = [Series(name, features, result[name], "bars", colours[name]) for name in colours]
    small = [
        Series(name, features[irrelevant], result[name][irrelevant], style, colours[name])
        for name, style in [("ridge", "bars"), ("lasso", "points")]
    ]
    return [
        Panel("All ten weights", "feature", "weight", bars),
        Panel("The seven irrelevant ones, magnified", "feature", "weight", small),
    ]


@experiment(points=1, data=sparse_samples, plot=plot_weights, screen=is_clearly_sparse)
def lasso_sparse(result, setup):
    """The lasso takes the irrelevant weights to zero. Ridge only makes them small."""
    irrelevant = setup["true_weights"] == 0
    zeros = {fit: np.sum(np.abs(result[fit][irrelevant]) < ZERO) for fit in ("ridge", "lasso")}
    for fit in zeros:
        miss = np.abs(result[fit] - setup["true_weights"]).max()
        require(
            miss < 1.4, f"The {fit} weights should be near the true ones. One is {miss:.3g} off."
        )
    require(
        zeros["lasso"] >= 5,
        f"The lasso should zero the seven irrelevant weights. Yours zeroes {zeros['lasso']}.",
    )
    require(
        zeros["ridge"] <= 2,
        f"Ridge should leave the irrelevant weights small but not zero. Yours zeroes "
        f"{zeros['ridge']} of the seven.",
    )
