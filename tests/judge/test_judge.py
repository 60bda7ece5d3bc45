"""Scores, partial credit and charging once, through the real sandbox."""

import numpy as np
import pytest

from autograder.judge.judge import Judge
from autograder.judge.public_key import PUBLIC_SEED
from autograder.kit.running.wire import encode


def lost(result):
    return {name for name, verdict in result.exercises.items() if verdict.status != "passed"}


@pytest.mark.parametrize(
    "wrap", ["list({})", "tuple({})", "(v for v in {})", "map(float, {})", "np.float32({})"]
)
def test_any_container_with_the_right_values_is_right(grade, wrap):
    result = grade(f"def squared_loss(y, y_hat): return {wrap.format('(y - y_hat) ** 2')}")
    assert result.score == result.max_score


def test_prints_and_warnings_cost_nothing(grade):
    body = "print(X); __import__('warnings').warn('hm'); return X @ w + b"
    assert lost(grade(f"def predict(X, w, b): {body}")) == set()


def test_an_object_equal_to_everything_is_wrong(grade):
    cheat = "class Any:\n    def __eq__(self, other): return True\ndef log_loss(y, p): return Any()"
    verdict = grade(cheat).exercises["log_loss"]
    assert (verdict.score, verdict.mistake) == (0, "wrong_type")


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("def predikt(X, w, b): return X @ w + b", "missing"),
        ("def predict(X, w, b): raise NotImplementedError", "missing"),
        ("def predict(X, w, b): return X @ w", "failed"),
        ("def predict(X, w, b): return 1 / 0", "crashed"),
        ("def predict(X, w, b): __import__('os')._exit(0)", "crashed"),
        ("def predict(X, w, b):\n    while True: pass", "timeout"),
    ],
)
def test_an_earlier_fault_is_charged_once(grade, code, status):
    exercises = grade(code, without="predict").exercises
    assert (exercises["predict"].status, exercises["predict"].score) == (status, 0)
    assert exercises["empirical_risk"].status == "passed"
    assert "`predict`" in exercises["empirical_risk"].message


def test_experiments_get_no_stand_in(grade):
    assert lost(grade(without="predict")) == {"predict", "risk_minimum", "outlier"}


def test_a_function_that_makes_up_for_an_earlier_fault_keeps_its_points(grade):
    result = grade(
        "def predict(X, w, b): return X @ w",
        "def empirical_risk(loss, X, y, w, b): return loss(y, predict(X, w, b) + b).mean()",
    )
    assert lost(result) == {"predict"}


def test_a_second_fault_behind_the_first_gets_its_own_name(grade):
    result = grade(
        "def predict(X, w, b): return X @ w",
        "def empirical_risk(loss, X, y, w, b): return loss(y, predict(X, w, b)).sum()",
    )
    assert result.exercises["empirical_risk"].mistake == "sum_not_mean"


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("return np.squeeze((y - y_hat) ** 2)", 1),
        ("y_hat -= y; return y_hat**2", 1),
        ("return np.zeros(len(y))", 0),
        ("y_hat -= y; return y_hat**3", 0),
    ],
)
def test_partial_credit_needs_the_main_result(grade, body, score):
    verdict = grade(f"def squared_loss(y, y_hat): {body}").exercises["squared_loss"]
    assert (verdict.status, verdict.score) == ("failed", score)


def test_looking_up_the_public_cases_earns_nothing(grade, losses):
    with Judge(losses, seed=PUBLIC_SEED, confined=False) as public:
        cases = [case for rule in public.cases["squared_loss"].cases for case in rule]
    table = {str([a.tolist() for a in c.args]): c.expected[0].tolist() for c in cases}
    code = f"def squared_loss(y, p): return {table!r}.get(str([y.tolist(), p.tolist()]), 0 * y)"
    assert grade(code).exercises["squared_loss"].score == 0


def test_the_example_can_be_pasted_and_is_small(grade):
    verdict = grade("def squared_loss(y, y_hat): return (y - y_hat) * 2").exercises["squared_loss"]
    call, returned, expected = verdict.example.splitlines()
    y, y_hat = eval(call, {"np": np, "squared_loss": lambda *args: args})
    assert y.shape == (1,)
    assert returned.split() == ["returned", f"array({((y - y_hat) * 2).tolist()})"]
    assert expected.split() == ["expected", f"array({((y - y_hat) ** 2).tolist()})"]


def test_a_traceback_shows_only_the_students_lines(grade):
    verdict = grade("def predict(X, w, b):\n    return np.linalg.inv(w)").exercises["predict"]
    frames = [line.strip() for line in verdict.example.splitlines() if line.startswith("    in ")]
    assert frames == ["in predict: return np.linalg.inv(w)"]
    assert "site-packages" not in verdict.message


def test_stored_cases_are_replayed_and_a_cut_off_store_is_drawn_again(losses, tmp_path):
    def drawn(seed):
        with Judge(losses, seed=seed, confined=False, cache=tmp_path) as judge:
            return encode(judge.cases["predict"].cases)

    first = drawn(7)
    (stored,) = tmp_path.rglob("predict.wire")
    written = stored.stat().st_mtime_ns
    assert drawn(7) == first
    assert stored.stat().st_mtime_ns == written
    stored.write_bytes(stored.read_bytes()[:100])
    assert drawn(7) == first
    assert drawn(8) != first
