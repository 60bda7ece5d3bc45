"""The regularisation lesson's answers, figures and lasso cases, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import BUNDLED, find_source
from autograder.judge.reference_key import screened
from autograder.kit import data
from autograder.kit.checking import generate

SEEDS = range(5)


@pytest.fixture(scope="module")
def lesson():
    return Assignment(find_source("regularisation", BUNDLED))


def cases(lesson, name, seed):
    return [
        case
        for rule in lesson.exercises[name].rules
        for case in (*rule.examples, *generate.draw(rule, seed, rule.count, rule.in_round_numbers))
    ]


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def exact_lasso(X, y, lam):
    model = Lasso(alpha=lam / 2, tol=1e-14, max_iter=100_000).fit(X, y)
    return model.coef_, model.intercept_


def excess(fit, X, y, lam):
    """How far the fit's objective is above the least, as a share of the least."""
    ours, least = (
        np.mean((X @ w + b - y) ** 2) + lam * np.abs(w).sum()
        for w, b in (fit, exact_lasso(X, y, lam))
    )
    return ours / least - 1


def proximal(X, y, lam, *, centred, steps=2000, norm=2):
    centre, level = (X.mean(axis=0), y.mean()) if centred else (np.zeros(X.shape[1]), 0)
    A = X - centre if centred else with_ones(X)
    size, theta = len(y) / (2 * np.linalg.norm(A, norm) ** 2), np.zeros(A.shape[1])
    limit = size * lam * (np.arange(A.shape[1]) < X.shape[1])
    for _ in range(steps):
        theta -= size * 2 / len(y) * A.T @ (A @ theta - y + level)
        theta -= np.minimum(np.maximum(theta, -limit), limit)
    return (theta, level - centre @ theta) if centred else (theta[:-1], theta[-1])


def test_there_are_twenty_points_of_which_experiments_carry_three(lesson):
    functions = sum(lesson.exercises[name].points for name in lesson.lesson.functions)
    assert (lesson.max_score, functions) == (20, 17)


def test_polynomial_features_agree_with_scikit_learn(lesson):
    for x, degree in cases(lesson, "polynomial_features", 0):
        theirs = PolynomialFeatures(degree, include_bias=False).fit_transform(x[:, None])
        np.testing.assert_allclose(lesson.reference.polynomial_features(x, degree), theirs)


@pytest.mark.parametrize("seed", SEEDS)
def test_least_squares_agrees_with_scikit_learn_on_well_conditioned_cases(lesson, seed):
    for X, y in cases(lesson, "fit_least_squares", seed):
        model = LinearRegression().fit(X, y)
        ours = np.append(*lesson.reference.fit_least_squares(X, y))
        np.testing.assert_allclose(ours, [*model.coef_, model.intercept_], atol=1e-8)
        assert len(X) > X.shape[1]
        assert np.linalg.cond(with_ones(X)) <= 100


@pytest.mark.parametrize("seed", SEEDS)
def test_ridge_agrees_with_scikit_learn_with_more_features_than_rows_too(lesson, seed):
    drawn = cases(lesson, "fit_ridge", seed)
    assert any(X.shape[1] > len(X) for X, _, _ in drawn)
    for X, y, lam in drawn:
        model = Ridge(alpha=len(y) * lam / 2).fit(X, y)
        ours = np.append(*lesson.reference.fit_ridge(X, y, lam))
        np.testing.assert_allclose(ours, [*model.coef_, model.intercept_], atol=1e-8)
        assert lam > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_lasso_agrees_with_scikit_learn_and_zeroes_some_weights(lesson, seed):
    for X, y, lam in cases(lesson, "fit_lasso", seed):
        w, b = lesson.reference.fit_lasso(X, y, lam)
        np.testing.assert_allclose([*w, b], np.append(*exact_lasso(X, y, lam)), atol=1e-5)
        assert (w == 0).any()
        assert len(X) > X.shape[1]
        assert np.ptp(X, axis=0).all()


@pytest.mark.parametrize("centred", [True, False])
@pytest.mark.parametrize("norm", [2, "fro"])
def test_2000_proximal_steps_suffice_by_a_wide_margin(lesson, centred, norm):
    for seed in SEEDS:
        for case in cases(lesson, "fit_lasso", seed):
            assert excess(proximal(*case, centred=centred, norm=norm), *case) < 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hasty_or_slightly_mis_scaled_lasso_misses_by_a_wide_margin(lesson, seed):
    drawn = cases(lesson, "fit_lasso", seed)
    for solve in (
        lambda X, y, lam: proximal(X, y, lam, centred=True, steps=200),
        lambda X, y, lam: proximal(X, y, lam, centred=False, steps=200),
        lambda X, y, lam: exact_lasso(X, y, 0.9 * lam),
        lambda X, y, lam: exact_lasso(X, y, 1.1 * lam),
    ):
        assert max(excess(solve(*case), *case) for case in drawn) > 3e-3


@pytest.mark.parametrize("seed", SEEDS)
def test_the_eight_points_give_the_known_training_errors_and_ever_wider_curves(lesson, seed):
    result = screened(lesson, "eight_points", seed).expected
    assert result["errors"].round(4).tolist() == [1.5538, 1.2639, 0.2292, 0, 0]
    assert (np.diff(np.ptp(result["curves"][:4], axis=1)) > 0).all()


def test_the_figures_quoted_about_the_eight_points_are_true(lesson):
    x, y = data.eight_points()
    X = lesson.reference.polynomial_features(2 * (x - x.min()) / np.ptp(x) - 1, 7)
    assert np.abs(lesson.reference.fit_least_squares(X, y)[0]).max() > 100
    assert x.max() ** 6 == pytest.approx(90_000, rel=0.01)


@pytest.mark.parametrize("seed", SEEDS)
def test_ridge_trades_training_error_for_small_weights(lesson, seed):
    result = screened(lesson, "ridge_shrinks", seed).expected
    assert (np.diff(result["norm"]) < 0).all()
    assert (np.diff(result["training"]) > 0).all()
    assert 0 < result["test"].argmin() < len(result["test"]) - 1


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_lasso_drops_the_seven_irrelevant_features(lesson, seed):
    result = screened(lesson, "lasso_sparse", seed).expected
    assert ((result["lasso"] == 0) == (result["true"] == 0)).all()
    assert (np.abs(result["ridge"]) > 0.01).all()
