"""Code that the mistakes of several exercises share."""

import numpy as np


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
