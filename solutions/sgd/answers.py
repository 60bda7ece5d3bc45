"""Right answers to the SGD lesson, written in other ways. For staff only."""

import random

import numpy as np
import torch
from torch.utils.data import DataLoader, TensorDataset

from mlkit.checking import answer_of
from reference import minibatches, mse_gradient, sgd_step

EQUIVALENT = {
    "train_torch: `return ((model(X)[:, 0] - y) ** 2).mean()` -> "
    "`return ((y - model(X)[:, 0]) ** 2).mean()`": "A square does not see the sign.",
}


@answer_of("mse_gradient")
def gradient_by_loops(X, y, w, b):
    grad_w, grad_b = [0.0] * len(w), 0.0
    for row, label in zip(X.tolist(), y.tolist(), strict=True):
        pull = 2 * (sum(x * weight for x, weight in zip(row, w, strict=True)) + b - label) / len(y)
        grad_w = [slope + pull * x for slope, x in zip(grad_w, row, strict=True)]
        grad_b += pull
    return [grad_w, grad_b]


@answer_of("mse_gradient")
def gradient_by_autograd(X, y, w, b):
    w, b = (torch.tensor(value, dtype=torch.float64, requires_grad=True) for value in (w, b))
    loss = torch.nn.functional.mse_loss(torch.tensor(X) @ w + b, torch.tensor(y))
    return torch.autograd.grad(loss, (w, b))


@answer_of("mse_gradient")
def gradient_with_a_constant_feature(X, y, w, b):
    A = np.column_stack([X, np.ones(len(X))])
    both = 2 * (A.T @ A @ np.append(w, b) - A.T @ y) / len(y)
    return both[:-1], np.array(both[-1])


@answer_of("minibatches")
def batches_by_generator(n, batch_size, rng):
    rows = list(range(n))
    rng.shuffle(rows)
    while rows:
        yield rows[:batch_size]
        rows = rows[batch_size:]


@answer_of("minibatches")
def batches_by_sorting_noise(n, batch_size, rng):
    return tuple(np.split(rng.random(n).argsort(), range(batch_size, n, batch_size)))


@answer_of("minibatches")
def batches_drawn_from_what_is_left(n, batch_size, rng):
    left, batches = np.arange(n), []
    while left.size:
        batches.append(rng.choice(left, min(batch_size, left.size), replace=False))
        left = np.setdiff1d(left, batches[-1])
    return batches


@answer_of("minibatches")
def batches_from_a_drawn_seed(n, batch_size, rng):
    generator = torch.Generator().manual_seed(int(rng.integers(10_000)))
    return torch.randperm(n, generator=generator).split(batch_size)


@answer_of("sgd_step")
def step_as_weight_decay(X, y, w, b, lr, lam):
    errors = y - X.dot(w) - b
    return list(
        (1 - lr * lam) * np.array(w) + 2 * lr * errors @ X / len(y)
    ), b + 2 * lr * errors.mean()


@answer_of("sgd_step")
def step_on_a_copy(X, y, w, b, lr, lam):
    grad_w, grad_b = mse_gradient(X, y, w, b)
    w = w.copy()
    for j in range(len(w)):
        w[j] -= lr * (grad_w[j] + lam * w[j])
    return w, np.array(b - lr * grad_b)


@answer_of("sgd_step")
def step_by_an_optimiser(X, y, w, b, lr, lam):
    w, b = (torch.tensor(value, dtype=torch.float64, requires_grad=True) for value in (w, b))
    optimiser = torch.optim.SGD([{"params": [w], "weight_decay": lam}, {"params": [b]}], lr=lr)
    ((torch.tensor(X) @ w + b - torch.tensor(y)) ** 2).mean().backward()
    optimiser.step()
    return w.detach().numpy(), b.item()


@answer_of("train_sgd")
def sgd_reshuffling_a_copy(X, y, lr, epochs, batch_size, lam, rng):
    table, theta = np.column_stack([X, np.ones(len(y)), y]), np.zeros(X.shape[1] + 1)
    for _ in range(epochs):
        rng.shuffle(table)
        for batch in np.split(table, range(batch_size, len(y), batch_size)):
            A, labels = batch[:, :-1], batch[:, -1]
            theta -= lr * (2 * A.T @ (A @ theta - labels) / len(A) + lam * np.append(theta[:-1], 0))
    return theta[:-1], theta[-1]


@answer_of("train_sgd")
def sgd_with_a_generator_per_epoch(X, y, lr, epochs, batch_size, lam, rng):
    w, b = np.zeros(X.shape[1]), 0
    for seed in rng.integers(2**31, size=epochs):
        for rows in minibatches(len(X), batch_size, np.random.default_rng(seed)):
            w, b = sgd_step(X[rows], y[rows], w, b, lr=lr, lam=lam)
    return [list(w), b]


@answer_of("train_sgd")
def sgd_row_by_row(X, y, lr, epochs, batch_size, lam, rng):
    w, b, shuffler = np.zeros(X.shape[1]), 0.0, random.Random(rng.random())
    for epoch in range(epochs):
        left = shuffler.sample(range(len(y)), len(y))
        while left:
            batch = [left.pop() for _ in range(min(batch_size, len(left)))]
            pulls = {i: 2 * (X[i] @ w + b - y[i]) / len(batch) for i in batch}
            w = w - lr * (sum(pull * X[i] for i, pull in pulls.items()) + lam * w)
            b -= lr * sum(pulls.values())
        print("epoch", epoch)
    return w, b


@answer_of("train_torch")
def torch_with_a_loader(model, X_train, y_train, X_test, y_test, lr, epochs, batch_size):
    loader = DataLoader(TensorDataset(X_train, y_train), batch_size, shuffle=True)
    loss, optimiser = torch.nn.MSELoss(), torch.optim.SGD(model.parameters(), lr)
    train_losses, test_losses = [], []
    for _ in range(epochs):
        model.train()
        for X, y in loader:
            loss(model(X), y.view(-1, 1)).backward()
            optimiser.step()
            optimiser.zero_grad()
        model.eval()
        train_losses.append(loss(model(X_train).squeeze(), y_train))
        test_losses.append(loss(model(X_test).squeeze(), y_test))
    return train_losses, test_losses


@answer_of("train_torch")
def torch_by_hand(model, X_train, y_train, X_test, y_test, lr, epochs, batch_size):
    losses, parameters = np.zeros((2, epochs)), list(model.parameters())
    X, y = X_train, y_train
    for epoch in range(epochs):
        order = np.random.permutation(len(y))
        X, y = X[order], y[order]
        for rows, labels in zip(X.split(batch_size), y.split(batch_size), strict=True):
            total = (model(rows).flatten() - labels).square().sum()
            for parameter, slope in zip(
                parameters, torch.autograd.grad(total, parameters), strict=True
            ):
                parameter.data -= lr * slope / len(labels)
        for place, (rows, labels) in enumerate([(X, y), (X_test, y_test)]):
            errors = model(rows).detach().numpy().astype(float).ravel() - labels.numpy()
            losses[place, epoch] = np.mean(errors**2)
    return losses


@answer_of("train_torch")
def torch_with_minibatches(model, X_train, y_train, X_test, y_test, lr, epochs, batch_size):
    rng, history = np.random.default_rng(), []
    for _ in range(epochs):
        for rows in minibatches(len(X_train), batch_size, rng):
            model.zero_grad()
            torch.mean((model(X_train[rows]) - y_train[rows, None]) ** 2).backward()
            with torch.no_grad():
                for parameter in model.parameters():
                    parameter.sub_(parameter.grad, alpha=lr)
        with torch.inference_mode():
            sets = (X_train, y_train), (X_test, y_test)
            history.append([torch.mean((model(X).T - y) ** 2) for X, y in sets])
    return tuple(torch.tensor(history).T)
