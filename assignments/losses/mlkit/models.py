"""Ready-made losses and models to pass to your own functions. None is the answer to an exercise.

A model is a function `fit(X, y)`, which returns a function that predicts. No model cares about the
order of its training rows.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval

Loss = Callable[[np.ndarray, np.ndarray], np.ndarray]
Predictor = Callable[[np.ndarray], np.ndarray]
Fit = Callable[[np.ndarray, np.ndarray], Predictor]


def huber(delta: float = 1.0) -> Loss:
    """A per-sample loss that is a parabola for errors up to `delta`, and straight beyond."""

    def loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
        error = np.subtract(y, y_hat)
        capped = np.clip(error, -delta, delta)
        return np.asarray(capped * (error - capped / 2))

    return loss


def pinball(share: float = 0.9) -> Loss:
    """A per-sample loss that costs `share` for each unit too low, and `1 - share` too high."""

    def loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
        error = np.subtract(y, y_hat)
        return np.asarray(np.maximum(share * error, (share - 1) * error))

    return loss


def relative(floor: float = 1.0) -> Loss:
    """A per-sample loss for which the same error matters less when the label is large."""

    def loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
        return np.asarray(np.log1p(np.square(np.subtract(y, y_hat)) / (floor + np.square(y))))

    return loss


def polynomial(degree: int) -> Fit:
    """The least-squares polynomial in the first feature. Degree 0 predicts the mean label."""

    def fit(X: np.ndarray, y: np.ndarray) -> Predictor:
        # `full` keeps NumPy quiet when there are too few different points.
        coefficients, _ = polyfit(_table(X)[:, 0], _labels(y, X), degree, full=True)
        return lambda X_new: np.asarray(polyval(_table(X_new)[:, 0], coefficients))

    return fit


def kernel_ridge(lam: float) -> Fit:
    """A linear model with an L2 penalty of strength `lam`, written as a sum over training rows."""

    def fit(X: np.ndarray, y: np.ndarray) -> Predictor:
        table, labels = _table(X), _labels(y, X)
        centre, level = table.sum(axis=0) / len(table), labels.sum() / len(table)
        rows = table - centre
        kernel = rows @ rows.T
        kernel.flat[:: len(rows) + 1] += lam * len(rows) / 2
        direction = np.linalg.solve(kernel, labels - level) @ rows
        return lambda X_new: np.asarray(np.inner(_table(X_new) - centre, direction) + level)

    return fit


def neighbours(k: int) -> Fit:
    """Predicts the mean label of the `k` nearest training rows, and of any others as near."""

    def fit(X: np.ndarray, y: np.ndarray) -> Predictor:
        rows, labels = _table(X).copy(), _labels(y, X).copy()
        last = min(k, len(rows)) - 1

        def predictor(X_new: np.ndarray) -> np.ndarray:
            distances = np.square(_table(X_new)[:, None] - rows).sum(axis=2)
            is_near = distances <= np.sort(distances)[:, last, None]
            return np.asarray(is_near.dot(labels) / is_near.sum(axis=1))

        return predictor

    return fit


def _labels(y: np.ndarray, X: np.ndarray) -> np.ndarray:
    labels = np.asarray(y, dtype=float)
    if labels.shape != (len(X),):
        raise ValueError(f"fit got {len(X)} rows, so y should be ({len(X)},), not {labels.shape}")
    if not labels.size:
        raise ValueError("fit got no rows to learn from")
    return labels


def _table(X: np.ndarray) -> np.ndarray:
    table = np.asarray(X, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"X should have shape (n, d), and has shape {table.shape}")
    return table
