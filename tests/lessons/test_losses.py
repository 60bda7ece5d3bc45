"""The reference losses against scikit-learn and torch."""

import numpy as np
import pytest
import torch
from sklearn import metrics

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import find_source
from autograder.kit import data, models


@pytest.fixture(scope="module")
def reference():
    return Assignment(find_source("losses")).reference


def test_regression_risks_agree_with_scikit_learn(reference):
    X, y = data.houses()
    w, b = np.array([20.0, 3, 10, 5]), 30.0
    y_hat = torch.nn.functional.linear(torch.tensor(X), torch.tensor(w)[None]).numpy()[:, 0] + b
    for loss, expected in [
        (reference.squared_loss, metrics.mean_squared_error(y, y_hat)),
        (reference.absolute_loss, metrics.mean_absolute_error(y, y_hat)),
        (models.pinball(0.9), metrics.mean_pinball_loss(y, y_hat, alpha=0.9)),
    ]:
        assert reference.empirical_risk(loss, X, y, w, b) == pytest.approx(expected)


def test_classification_losses_agree_with_scikit_learn(reference):
    rng = np.random.default_rng(0)
    y, guess, p = rng.integers(0, 5, 50), rng.integers(0, 5, 50), rng.uniform(0.001, 0.999, 50)
    assert reference.zero_one_loss(y, guess).mean() == pytest.approx(
        metrics.zero_one_loss(y, guess)
    )
    assert reference.log_loss(y % 2, p).mean() == pytest.approx(metrics.log_loss(y % 2, p))


@pytest.mark.parametrize("size", [1, 1000])
def test_cross_entropy_agrees_with_torch(reference, size):
    rng = np.random.default_rng(0)
    y, logits = rng.integers(0, 5, 50), rng.uniform(-size, size, (50, 5))
    expected = torch.nn.CrossEntropyLoss(reduction="none")(torch.tensor(logits), torch.tensor(y))
    assert reference.softmax_cross_entropy(y, logits) == pytest.approx(expected.numpy())
