"""Code that the mistakes of several exercises share."""


def residuals(X, y, w, b):
    return X @ w + b - y


def cut(order, size):
    return [order[start : start + size] for start in range(0, len(order), size)]


def in_random_order(batches, shuffle):
    return [batches[place] for place in shuffle(len(batches))]
