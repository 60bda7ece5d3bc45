"""Ready-made losses and models to pass to your own functions. None is the answer to an exercise.

A model is a function `fit(X, y)`, which returns a function that predicts.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import Polynomial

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


def polynomial(degree: int) -> Fit:
    """The least-squares polynomial in the first feature."""

    def fit(X: np.ndarray, y: np.ndarray) -> Predictor:
        x = _table(X)[:, 0]
        # A fixed domain, and `full`, keep NumPy quiet when there are too few different points.
        curve, _ = Polynomial.fit(x, np.asarray(y), degree, domain=[-1, 1], full=True)
        return lambda X_new: np.asarray(curve(_table(X_new)[:, 0]))

    return fit


def kernel_ridge(lam: float) -> Fit:
    """A linear model with an L2 penalty of strength `lam`, written as a sum over training rows."""

    def fit(X: np.ndarray, y: np.ndarray) -> Predictor:
        centre, level = _table(X).mean(axis=0), np.mean(y)
        rows = _table(X) - centre
        kernel = np.inner(rows, rows) + np.diag(np.full(len(rows), lam * len(rows) / 2))
        shares = np.linalg.solve(kernel, np.subtract(y, level))
        return lambda X_new: np.asarray(np.inner(_table(X_new) - centre, shares @ rows) + level)

    return fit


def neighbours(k: int) -> Fit:
    """Predicts the mean label of the `k` nearest training rows."""

    def fit(X: np.ndarray, y: np.ndarray) -> Predictor:
        rows, labels = _table(X).copy(), np.array(y, dtype=float)

        def predictor(X_new: np.ndarray) -> np.ndarray:
            distances = np.linalg.norm(_table(X_new)[:, None] - rows, axis=2)
            return np.asarray(labels[distances.argsort(axis=1, kind="stable")[:, :k]].mean(axis=1))

        return predictor

    return fit


def _table(X: np.ndarray) -> np.ndarray:
    table = np.asarray(X, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"X should have shape (n, d), and has shape {table.shape}")
    return table
