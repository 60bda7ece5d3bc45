"""Right answers to the losses lesson, written in other ways. For staff only."""

import math

import numpy as np

from mlkit.checking import answer_of

EQUIVALENT = {
    "absolute_loss: `return np.abs(y - y_hat)` -> `return np.abs(y_hat - y)`": "the size drops the sign",
    "squared_loss: `return (y - y_hat) ** 2` -> `return (y_hat - y) ** 2`": "the square drops the sign",
}


@answer_of("predict")
def predict_by_loops(X, w, b):
    return [sum(x * weight for x, weight in zip(row, w, strict=True)) + b for row in X]


@answer_of("predict")
def predict_with_a_constant_feature(X, w, b):
    print("predicting", X.shape)
    return np.column_stack([X, np.ones(len(X))]).dot(np.append(w, b))


@answer_of("squared_loss")
def squared_by_generator(y, y_hat):
    return ((a - b) * (a - b) for a, b in zip(y, y_hat, strict=True))


@answer_of("squared_loss")
def squared_expanded(y, y_hat):
    y, y_hat = np.asarray(y), np.asarray(y_hat)
    return y**2 - 2 * y * y_hat + y_hat**2


@answer_of("absolute_loss")
def absolute_as_tuple(y, y_hat):
    return tuple(max(a - b, b - a) for a, b in zip(y, y_hat, strict=True))


@answer_of("absolute_loss")
def absolute_in_float32(y, y_hat):
    return np.sqrt(np.square(y - y_hat)).astype(np.float32)


@answer_of("zero_one_loss")
def zero_one_as_bools(y, y_hat):
    return y != y_hat


@answer_of("zero_one_loss")
def zero_one_as_ints(y, y_hat):
    return [0 if a == b else 1 for a, b in zip(y, y_hat, strict=True)]


@answer_of("log_loss")
def log_with_the_largest_guard(y, p):
    return -(y * np.log(p + 1e-7) + (1 - y) * np.log(1 - p + 1e-7))


@answer_of("log_loss")
def log_clipped(y, p):
    p = np.clip(p, 1e-7, 1 - 1e-7)
    return [-math.log(q) if label else -math.log1p(-q) for label, q in zip(y, p, strict=True)]


@answer_of("softmax_cross_entropy")
def softmax_by_logaddexp(y, logits):
    return np.logaddexp.reduce(logits, axis=1) - np.take_along_axis(logits, y[:, None], 1)[:, 0]


@answer_of("softmax_cross_entropy")
def softmax_by_loops(y, logits):
    for label, row in zip(y, logits.tolist(), strict=True):
        top = max(row)
        yield top - row[label] + math.log(sum(math.exp(z - top) for z in row))


@answer_of("empirical_risk")
def risk_sample_by_sample(loss, X, y, w, b):
    return sum(loss(y[[i]], X[[i]] @ w + b)[0] for i in range(len(y))) / len(y)


@answer_of("empirical_risk")
def risk_as_an_array(loss, X, y, w, b):
    return np.array(np.average(loss(y, np.einsum("ij,j->i", X, w) + b)))
