"""Code that the mistakes of several exercises share."""

import numpy as np


def swapped_anywhere(n, rng):
    rows = list(range(n))
    for place, other in enumerate(rng.integers(n, size=n).tolist()):
        rows[place], rows[other] = rows[other], rows[place]
    return np.array(rows)


def paired(n, parts):
    return [(np.setdiff1d(np.arange(n), part), part) for part in parts]


def mse(y, y_hat):
    return np.mean((y - y_hat) ** 2)


def mae(y, y_hat):
    return np.mean(np.abs(y - y_hat))


def rmse(y, y_hat):
    return np.sqrt(mse(y, y_hat))


def sse(y, y_hat):
    return np.sum((y - y_hat) ** 2)


def bias(y, y_hat):
    return np.mean(y - y_hat)


def squared_bias(y, y_hat):
    return bias(y, y_hat) ** 2


def every_pair(y, y_hat):
    return mse(y[:, None], y_hat)


def by_fold(fit, X, y, folds, error=mse):
    """One row for each fold: its training error and its validation error."""
    table = []
    for train, validation in folds:
        predictor = fit(X[train], y[train])
        table.append([error(y[rows], predictor(X[rows])) for rows in (train, validation)])
    return np.array(table).reshape(-1, 2)


def means(fit, X, y, folds, error=mse):
    return tuple(by_fold(fit, X, y, folds, error).mean(axis=0))


def pooled(fit, X, y, folds):
    counts = np.sum([(len(train), len(validation)) for train, validation in folds], axis=0)
    return tuple(by_fold(fit, X, y, folds, sse).sum(axis=0) / counts)


def already_fitted(fit, X, y):
    predictor = fit(X, y)
    return lambda X, y: predictor


def flipped(folds):
    return [(validation, train) for train, validation in folds]


def with_the_rest(n, folds):
    return paired(n, [validation for _, validation in folds])
