"""Mistakes that no catalogue lists are named by how they relate to the right result."""

import pytest

RIGHT = "(X @ w + b)"


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (f"return 3 * {RIGHT}", "constant_factor"),
        (f"return -{RIGHT}", "wrong_sign"),
        (f"return {RIGHT} + 1", "constant_offset"),
        (f"return {RIGHT}.mean()", "averaged"),
        (f"return {RIGHT}.sum()", "summed"),
        (f"return {RIGHT} / len(X)", "averaged_not_summed"),
        (f"return {RIGHT} * X.shape[1]", "summed_not_averaged"),
        (f"return {RIGHT}[::-1]", "reordered"),
        (f"return abs{RIGHT}", "sign_lost"),
        (f"return {RIGHT}.astype(int)", "truncated"),
        (f"return {RIGHT}.round(2)", "rounded"),
        (f"return {RIGHT}.clip(-5, 5)", "capped"),
        (f"return {RIGHT} + 1e-3 * np.sin(X[:, 0] * w[0] + b)", "only_approximate"),
        (f"return [{RIGHT}[-1]] * len(X)", "last_row_repeated"),
        (f"return {RIGHT}[None]", "wrong_shape"),
        ("return X.sum(axis=1) + b", "argument_ignored"),
        (f"result = {RIGHT}; w[:] = 0; return result", "changes_argument"),
        (f"print{RIGHT}", "returns_nothing"),
        (f"return str{RIGHT}", "wrong_type"),
        ("return X @ weights + b", "undefined_name"),
        (f"return {RIGHT} * np.nan", "not_finite"),
    ],
)
def test_a_general_mistake_is_named(grade, body, name):
    assert grade(f"def predict(X, w, b): {body}").exercises["predict"].mistake == name


def test_overflow_is_named_in_a_form_that_the_catalogue_lacks(grade):
    body = "return np.log(np.exp(3 * z).__pow__(1 / 3).sum(axis=1)) - z[np.arange(len(y)), y]"
    verdict = grade(f"def softmax_cross_entropy(y, z): {body}").exercises["softmax_cross_entropy"]
    assert (verdict.mistake, verdict.score) == ("overflow", 2)


@pytest.mark.parametrize(
    "body",
    [
        "return (y - y_hat) * 2 if len(y) < 8 else (y - y_hat) ** 4",
        "return (y - y_hat) ** 2 * (2 if len(y) % 2 else 3)",
    ],
)
def test_a_mistake_that_explains_only_some_cases_is_not_named(grade, body):
    verdict = grade(f"def squared_loss(y, y_hat): {body}").exercises["squared_loss"]
    assert (verdict.score, verdict.mistake) == (0, None)


def test_unnamed_failures_share_a_behaviour_only_if_their_results_are_equal(grade):
    bodies = ["np.sin(y - p)", "-np.sin(p - y)", "np.cos(y - p)"]
    results = [grade(f"def log_loss(y, p): return {body}") for body in bodies]
    first, same, other = (result.exercises["log_loss"].behaviour for result in results)
    assert first == same != other
