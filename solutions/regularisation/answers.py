"""Right answers to the regularisation lesson, written in other ways. For staff only."""

import math
import operator

import numpy as np

from mlkit.checking import answer_of
from reference import soft_threshold

LABELS_NEED_NO_CENTRING = "Centred columns sum to 0, so no shift of the labels reaches the weights."
STOPS_LATER = "It stops later, or only after all its steps, at the same minimum."
SHORTER_STEPS = "Shorter steps lead to the same minimum, and 2,000 of them still reach it."

EQUIVALENT: dict[str, str] = {
    "fit_least_squares: `... - x_mean, y - y_mean)` -> `... - x_mean, y + y_mean)`": LABELS_NEED_NO_CENTRING,
    "fit_ridge: `... - x_mean, y - y_mean)` -> `... - x_mean, y + y_mean)`": LABELS_NEED_NO_CENTRING,
    "fit_lasso: `... - x_mean, y - y_mean)` -> `... - x_mean, y + y_mean)`": LABELS_NEED_NO_CENTRING,
    "fit_lasso: `... np.abs(w - previous).max() <= 1e-08:` -> `... np.abs(w - previous).max() < 1e-08:`": STOPS_LATER,
    "fit_lasso: `if np.abs(w - previous).max() <= 1e-08:` -> `if np.abs(w + previous).max() <= 1e-08:`": STOPS_LATER,
    "fit_lasso: `for _ in range(2000):` -> `for _ in range(2001):`": STOPS_LATER,
    "fit_lasso: drop `break`": STOPS_LATER,
    "fit_lasso: drop `if np.abs(w - previous).max() <= 1e-08:`": STOPS_LATER,
    "fit_lasso: `L = 2 / n * ...` -> `L = 3 / n * ...`": SHORTER_STEPS,
    "fit_lasso: `if np.abs(w - previous).max() <= 1e-08:` -> `if np.abs(previous - w).max() <= 1e-08:`": "A difference has the same size either way round.",
    "fit_lasso: `w = np.zeros(d)` -> `w = np.ones(d)`": "The objective has one minimum, which is reached from any start.",
}


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


@answer_of("polynomial_features")
def features_by_loops(x, degree):
    return [[value**power for power in range(1, degree + 1)] for value in x.tolist()]


@answer_of("polynomial_features")
def features_by_vander(x, degree):
    return np.vander(x, degree + 1, increasing=True)[:, 1:]


@answer_of("polynomial_features")
def features_row_by_row(x, degree):
    return (tuple(np.cumprod(np.full(degree, value))) for value in x)


@answer_of("fit_least_squares")
def least_squares_by_inverse(X, y):
    A = with_ones(X)
    theta = np.linalg.inv(A.T @ A) @ A.T @ y
    return theta[1:], theta[0]


@answer_of("fit_least_squares")
def least_squares_as_lists(X, y):
    b, *w = np.linalg.lstsq(with_ones(X), y, rcond=None)[0].tolist()
    return [w, b]


@answer_of("fit_least_squares")
def least_squares_standardised(X, y):
    w = np.linalg.pinv((X - X.mean(axis=0)) / X.std(axis=0)) @ y / X.std(axis=0)
    return tuple(w), np.array(np.mean(y - X @ w))


@answer_of("fit_least_squares")
def least_squares_with_a_tiny_guard(X, y):
    A = with_ones(X)
    theta = np.linalg.solve(A.T @ A + 1e-8 * np.eye(A.shape[1]), A.T @ y)
    return theta[1:], theta[0]


@answer_of("p_norm")
def norm_by_library(w, p):
    return np.array(np.linalg.norm(w, ord=p))


@answer_of("p_norm")
def norm_by_loop(w, p):
    return math.pow(sum(math.pow(abs(weight), p) for weight in w), 1 / p)


@answer_of("p_norm")
def norm_rescaled(w, p):
    top = np.abs(w).max()
    return top * ((np.abs(w) / top) ** p).sum() ** (1 / p) if top else 0


@answer_of("l1_penalty")
def l1_by_loop(w, lam):
    return sum(lam * max(weight, -weight) for weight in w)


@answer_of("l1_penalty")
def l1_by_signs(w, lam):
    return np.array(lam * np.sign(w) @ w)


@answer_of("l1_penalty")
def l1_in_float32(w, lam):
    return np.float32(np.linalg.norm(lam * w, 1))


@answer_of("l2_penalty")
def l2_by_dot_product(w, lam):
    return 0.5 * lam * w.dot(w)


@answer_of("l2_penalty")
def l2_by_loop(w, lam):
    return math.fsum(weight * weight for weight in w) * lam / 2


@answer_of("l2_penalty")
def l2_by_hypot(w, lam):
    return np.array(math.hypot(*(w * math.sqrt(lam / 2))) ** 2)


@answer_of("fit_ridge")
def ridge_with_a_column_of_ones(X, y, lam):
    A, penalty = with_ones(X), np.diag([0] + [lam] * X.shape[1])
    theta = np.linalg.inv(2 / len(y) * A.T @ A + penalty) @ (2 / len(y) * A.T @ y)
    return list(theta[1:]), theta[0]


@answer_of("fit_ridge")
def ridge_by_singular_values(X, y, lam):
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    w = Vt.T @ (s / (s**2 + len(y) * lam / 2) * (U.T @ y))
    return w, np.mean(y - X @ w)


@answer_of("fit_ridge")
def ridge_by_extra_rows(X, y, lam):
    n, d = X.shape
    rows = np.vstack([with_ones(X), math.sqrt(n * lam / 2) * np.eye(d + 1)[1:]])
    b, *w = np.linalg.lstsq(rows, np.append(y, np.zeros(d)), rcond=None)[0]
    return w, b


@answer_of("fit_ridge")
def ridge_by_10000_steps(X, y, lam):
    X_c = X - X.mean(axis=0)
    curvature, target = 2 / len(y) * X_c.T @ X_c + lam * np.eye(X.shape[1]), 2 / len(y) * X_c.T @ y
    w, size = np.zeros(X.shape[1]), 1 / np.linalg.norm(curvature, 2)
    for _ in range(10_000):
        w -= size * (curvature @ w - target)
    return w, np.mean(y - X @ w)


@answer_of("soft_threshold")
def threshold_by_cases(z, t):
    return [value - t if value > t else value + t if value < -t else 0 for value in z]


@answer_of("soft_threshold")
def threshold_by_clipping(z, t):
    return z - np.clip(z, -t, t)


@answer_of("soft_threshold")
def threshold_by_masks(z, t):
    result = np.zeros_like(z)
    result[z > t] = z[z > t] - t
    result[z < -t] = z[z < -t] + t
    return result


@answer_of("fit_lasso")
def lasso_uncentred(X, y, lam):
    size = len(y) / (2 * np.linalg.norm(with_ones(X), 2) ** 2)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(2000):
        errors = X @ w + b - y
        w = soft_threshold(w - size * 2 * X.T @ errors / len(y), size * lam)
        b -= size * 2 * errors.mean()
    return w, b


@answer_of("fit_lasso")
def lasso_by_coordinates(X, y, lam):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(100):
        b = np.mean(y - X @ w)
        for j, column in enumerate(X.T):
            pull = column @ (y - b - X @ w + column * w[j])
            w[j] = math.copysign(max(abs(pull) - len(y) * lam / 2, 0), pull) / (column @ column)
    return w.tolist(), b


@answer_of("fit_lasso")
def lasso_accelerated(X, y, lam):
    X_c = X - X.mean(axis=0)
    size = len(y) / (2 * np.sum(X_c**2))
    w = ahead = np.zeros(X.shape[1])
    for step in range(300):
        previous = w
        w = soft_threshold(ahead - size * 2 / len(y) * X_c.T @ (X_c @ ahead - y), size * lam)
        ahead = w + step / (step + 3) * (w - previous)
    return w, np.mean(y - X @ w)


@answer_of("fit_lasso")
def lasso_by_fading_subgradient_steps(X, y, lam):
    X_c, y_c = X - X.mean(axis=0), y - y.mean()
    size, w = len(y) / (2 * np.linalg.norm(X_c, 2) ** 2), np.zeros(X.shape[1])
    for step in range(3000):
        w = w - size * 0.996**step * (2 / len(y) * X_c.T @ (X_c @ w - y_c) + lam * np.sign(w))
    return w, np.mean(y - X @ w)


@answer_of("fit_lasso")
def lasso_by_10000_steps_in_plain_python(X, y, lam):
    n, size = len(y), len(y) / (2 * float(np.sum(X**2) + len(y)))
    rows, columns, labels = X.tolist(), X.T.tolist(), y.tolist()
    w, b = [0.0] * len(columns), 0.0
    for _ in range(10_000):
        errors = [dot(row, w) + b - label for row, label in zip(rows, labels, strict=True)]
        for j, column in enumerate(columns):
            z = w[j] - size * 2 / n * dot(column, errors)
            w[j] = math.copysign(max(abs(z) - size * lam, 0), z)
        b -= size * 2 / n * sum(errors)
    return w, b


def dot(one, other):
    return sum(map(operator.mul, one, other))
