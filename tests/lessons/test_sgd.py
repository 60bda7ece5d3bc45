"""The SGD lesson's answers against torch, and its experiments against the published run."""

import numpy as np
import pytest
import torch

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import BUNDLED, find_source
from autograder.judge.reference_key import screened
from autograder.kit import data, networks

PUBLISHED = {"good_fit": (1.2e-4, 9.7e-5), "underfit": (183, 314), "overfit": (0.26, 37)}


@pytest.fixture(scope="module")
def lesson():
    return Assignment(find_source("sgd", BUNDLED))


def test_gradient_and_step_agree_with_torch(lesson):
    X, y = data.sparse_linear(20, 4)
    w, b = np.array([1.0, -2, 0.5, 3]), 0.75
    model = networks.linear(w, b).double()
    groups = [{"params": [model.weight], "weight_decay": 0.3}, {"params": [model.bias]}]
    torch.nn.functional.mse_loss(model(torch.tensor(X))[:, 0], torch.tensor(y)).backward()
    slopes = np.append(model.weight.grad.numpy(), model.bias.grad.numpy())
    assert np.hstack(lesson.reference.mse_gradient(X, y, w, b)) == pytest.approx(slopes)
    torch.optim.SGD(groups, lr=0.1).step()
    moved = np.append(model.weight.detach().numpy(), model.bias.item())
    assert np.hstack(lesson.reference.sgd_step(X, y, w, b, 0.1, 0.3)) == pytest.approx(moved)


def test_full_batches_reach_the_ridge_solution(lesson):
    from sklearn.linear_model import Ridge

    X, y = data.sparse_linear(40, 4)
    w, b = lesson.reference.train_sgd(X, y + 3, 0.1, 400, 40, 0.5, np.random.default_rng(0))
    ridge = Ridge(alpha=0.5 * len(y) / 2).fit(X, y + 3)
    assert [*w, b] == pytest.approx([*ridge.coef_, ridge.intercept_])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", PUBLISHED)
def test_experiments_end_within_a_factor_of_ten_of_the_published_run(lesson, name, seed):
    result = screened(lesson, name, seed).expected
    ratios = np.divide([result["train"][-1], result["test"][-1]], PUBLISHED[name])
    assert np.abs(np.log10(ratios)).max() < 1
    if name == "good_fit":
        assert [result["b"], *result["w"]] == pytest.approx(data.CUBIC.coef, abs=0.05)


def losses_under_many_shuffles(setup, degree, count=300):
    """The last training and test losses of `count` runs, all made at once in NumPy."""
    rng = np.random.default_rng(0)
    A, A_test = (np.vander(setup[x], degree + 1, increasing=True) for x in ("x_train", "x_test"))
    y, weights = setup["y_train"], np.tile([0, *setup["start"][:degree]], (count, 1))
    for _ in range(100):
        orders = rng.permuted(np.tile(np.arange(100), (count, 1)), axis=1)
        for rows in np.split(orders, 10, axis=1):
            residuals = np.einsum("rbi,ri->rb", A[rows], weights) - y[rows]
            weights -= 0.01 * 2 / 10 * np.einsum("rbi,rb->ri", A[rows], residuals)
    return [
        ((weights @ table.T - labels) ** 2).mean(axis=1)
        for table, labels in [(A, y), (A_test, setup["y_test"])]
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_shuffle_leaves_the_experiments_far_inside_their_limits(lesson, seed):
    for losses in losses_under_many_shuffles(screened(lesson, "good_fit", seed).args[0], 3):
        assert np.log(losses).mean() + 20 * np.log(losses).std() < np.log(0.05)
    train, test = losses_under_many_shuffles(screened(lesson, "underfit", seed).args[0], 1)
    assert train.max() < 1.01 * train.min()
    assert test.min() > 50


def test_a_perceptron_depends_on_its_seed_alone():
    X = torch.linspace(-1, 1, 6).reshape(3, 2)
    first, again, other = (networks.perceptron(2, 2, 5, "relu", seed=s)(X) for s in (0, 0, 1))
    assert first.shape == (3, 1)
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_an_unknown_activation_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="relu, sigmoid, tanh"):
        networks.perceptron(1, 1, 2, "step")
