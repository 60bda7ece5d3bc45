"""The rules and points for the regularisation lesson. Students get this file: it has no answer."""

import functools

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.polynomial.polynomial import polyvander

from mlkit import data, models
from mlkit.checking import (
    Exercise,
    Matches,
    arrays,
    experiment,
    is_round,
    numbers,
    randomness,
    require,
    sizes,
)
from mlkit.plots import Panel, Series

ONE = st.just(1)
LENGTHS = sizes(3, 10, smallest=1)
MANY = sizes(110, 200, smallest=1)


def pair(values, number):
    return np.array(values, dtype=float), number


@st.composite
def inputs_and_degrees(draw, rows, degrees, reach=2.5):
    return draw(arrays(draw(rows), -0.8 * reach, reach)), draw(degrees)


LOW_DEGREES = sizes(2, 5, smallest=1)

polynomial_features = Exercise(
    Matches(inputs_and_degrees(LENGTHS, LOW_DEGREES), count=9, examples=[pair([2, -3, 0.5], 4)]),
    Matches(
        inputs_and_degrees(MANY, sizes(6, 15), reach=1.2),
        count=1,
        examples=[pair([1.1, -0.9], 16)],
    ),
    Matches(inputs_and_degrees(ONE, LOW_DEGREES), count=2, edge="a single sample"),
    Matches(inputs_and_degrees(LENGTHS, ONE), count=2, edge="degree 1"),
    Matches(
        inputs_and_degrees(LENGTHS, LOW_DEGREES),
        count=0,
        examples=[pair([1, 0, 1, -1], 3)],
        edge="zeros or repeated values",
    ),
    points=2,
)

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
        if 70 <= condition(X) <= 100:
            return X, y.round(2)


@st.composite
def many_samples(draw):
    rng = draw(randomness())
    X, y = data.sparse_linear(draw(MANY), draw(sizes(11, 14)), feature_noise=0.2, seed=rng)
    return (X + rng.uniform(0.2, 0.8, X.shape[1])).round(2), (y + 20).round(2)


TABLES = samples(sizes(2, 5, smallest=1), sizes(2, 10, smallest=0))
COLUMN = samples(ONE, sizes(2, 8, smallest=0))
FAINT = np.array([[-0.03], [0], [0.03]]), np.array([-1.0, 0.5, 2])

fit_least_squares = Exercise(
    Matches(TABLES, count=9, tolerance=FITTED),
    Matches(many_samples(), count=1, shrink=0, tolerance=FITTED),
    Matches(COLUMN, count=2, edge="a single feature", tolerance=FITTED),
    Matches(
        samples(sizes(2, 3, smallest=1), st.just(0)),
        count=2,
        edge="just enough rows to settle the fit",
        tolerance=FITTED,
    ),
    Matches(st.just(FAINT), count=1, shrink=0, edge="small features", tolerance=2 * FITTED),
    Matches(powers_of_x(), count=1, shrink=0, edge="polynomial features", tolerance=10 * FITTED),
    points=3,
)


@st.composite
def vectors_with(draw, number, lengths=LENGTHS, scale=1):
    return draw(arrays(draw(lengths), -5 * scale, 4 * scale)), draw(number)


POWERS = numbers(1, 10)

p_norm = Exercise(
    Matches(
        vectors_with(POWERS),
        count=6,
        examples=[pair([3, -4, 2.5], p) for p in (1, 2, 3, 1.5, 10.0)],
    ),
    Matches(vectors_with(POWERS, MANY, 100), count=1),
    Matches(vectors_with(numbers(5, 10), scale=0.02), count=2),
    Matches(vectors_with(POWERS, ONE), count=1, examples=[pair([-2], 3.0)], edge="a single weight"),
    Matches(
        vectors_with(POWERS),
        count=0,
        examples=[pair([0, 0], 2.0), pair([0, 0], 10.0), pair([0, -2, 2], 2.5)],
        edge="weights of zero",
    ),
    points=2,
)


def penalty():
    strengths = numbers(0.05, 4)
    return Exercise(
        Matches(
            vectors_with(strengths),
            count=6,
            examples=[pair([3, -4, 0.5], 0.3), pair([-0.004, -0.03], 250.0)],
        ),
        Matches(vectors_with(numbers(1e-4, 1e-3), MANY, 100), count=1),
        Matches(
            vectors_with(strengths, ONE),
            count=1,
            examples=[pair([-2], 3.0)],
            edge="a single weight",
        ),
        Matches(
            vectors_with(strengths),
            count=0,
            examples=[pair([0, 0], 2.0), pair([1, -2], 0.0), pair([2, 0, 2], 1.0)],
            edge="zeros",
        ),
        points=1,
    )


l1_penalty = penalty()
l2_penalty = penalty()


def penalised(tables, low=0.2, high=4):
    return st.builds(lambda table, lam: (*table, lam), tables, numbers(low, high))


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

fit_ridge = Exercise(
    Matches(penalised(TABLES), count=6, tolerance=FITTED),
    Matches(penalised(TABLES, 0.002, 0.02), count=1, tolerance=FITTED),
    Matches(penalised(TABLES, 20, 100), count=1, tolerance=FITTED),
    Matches(penalised(many_samples()), count=1, shrink=0, tolerance=FITTED),
    Matches(
        penalised(st.just(FAINT), 2e-6, 9e-6),
        count=1,
        shrink=0,
        edge="a tiny `lam` and small features",
        tolerance=FITTED,
    ),
    Matches(penalised(COLUMN), count=2, edge="a single feature", tolerance=FITTED),
    Matches(
        penalised(wide_samples(), 0.5),
        count=2,
        examples=[SQUARE],
        edge="as many features as rows, or more",
        naming=False,
        tolerance=FITTED,
    ),
    Matches(
        penalised(TABLES),
        count=0,
        shrink=0,
        examples=REDUNDANT,
        edge="a constant or repeated column",
        naming=False,
        tolerance=FITTED,
    ),
    points=3,
)

THRESHOLDS = numbers(0, 3)

soft_threshold = Exercise(
    Matches(
        vectors_with(THRESHOLDS),
        count=6,
        examples=[pair([0.5, 4, -1, -2.25, 2], 1.5), pair([0.004, -0.0025, 0.001], 0.002)],
    ),
    Matches(vectors_with(numbers(20, 200), MANY, 100), count=1),
    Matches(
        vectors_with(THRESHOLDS, ONE),
        count=0,
        examples=[pair([-3], 0.5), pair([0.5], 2.0)],
        edge="a single entry",
    ),
    Matches(
        vectors_with(THRESHOLDS),
        count=0,
        examples=[pair([2, -2, 3], 2.0), pair([0, 3], 1.0), pair([1.5, 0, -2], 0.0)],
        edge="zeros, or entries exactly at the threshold",
    ),
    points=2,
)

# A lasso fit is dear, so there are seven cases, each with a purpose. In five, the spreads and
# correlations are set exactly, so that a solver fares alike under every seed.

SLACK = 1e-3


def objective(fit, X, y, lam):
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
        ours <= 1e6 * least,
        f"{found} Its weights have grown without bound: check the sign and the size of a step.",
        "diverges",
    )
    require(
        objective((w, best[1]), X, y, lam) > enough,
        f"{found} The weights are good enough, but the bias is not the best one for them.",
        "wrong_bias",
    )
    is_hovering = (best[0] == 0) & (np.abs(w) < 0.1)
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
STEEP = design(8, np.diag([12, 4, 3]), [2, 1, 0], [1, -2, 0.1], bias=1.5, noise=4, lam=12, sign=-1)
SLIGHT = design(6, np.eye(2), [0, 0], [0.008, 0], bias=0.01, noise=0.002, lam=0.002, places=6)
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


def lasso_rule(cases, shrink=0, edge="", shortfall=None):
    agrees = functools.partial(is_as_low, shortfall=shortfall)
    return Matches(cases, count=1, shrink=shrink, edge=edge, agrees=agrees, likeness=3e-3)


fit_lasso = Exercise(
    lasso_rule(strongly_penalised(), shrink=4),
    lasso_rule(ENTANGLED),
    lasso_rule(mostly_irrelevant()),
    # Whatever solves the three above has the right objective, and can only fall short of it here.
    lasso_rule(VALLEY, shortfall="not_converged"),
    lasso_rule(STEEP, edge="features on a large scale"),
    lasso_rule(SLIGHT, edge="weights that are small but matter"),
    lasso_rule(FLATTENED, edge="a single feature, whose weight should be zero"),
    points=3,
)

DEGREES = (1, 3, 5, 7, 10)
LEAST_ERRORS = (1.5538, 1.2639, 0.2292, 0, 0)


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


ZERO = 0.01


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
