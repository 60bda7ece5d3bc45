"""The judge answers for a student's earlier functions, and survives whatever it is asked."""

import time

import numpy as np
import pytest

from autograder.kit.running.wire import Made


def answered(room, body, stand_in, *args):
    with room.open(f"def g(*args):\n    {body}") as session:
        session.begin(1, {"f": stand_in})
        return session.call("g", [args])[0]


def test_a_stand_in_lasts_for_one_exercise(room):
    with room.open("def f(x): return 'own'", "def g(x): return x and f(x=x)") as session:
        session.begin(1, {"f": lambda x: "judge"})
        assert (session.call("g", [(0,)])[0].value, session.stood_in) == (0, set())
        assert (session.call("g", [(1,)])[0].value, session.stood_in) == ("judge", {"f"})
        session.begin(1, {"f": lambda x: "another"})
        assert session.call("g", [(1,)])[0].value == "another"
        session.begin(1)
        assert (session.call("g", [(1,)])[0].value, session.stood_in) == ("own", set())


def test_it_reaches_own_modules_other_names_defaults_and_wrappers(room):
    beside = {"mine.py": b"def f(): return 0\ndef inner(): return f()"}
    code = """
        from mine import f, inner
        import functools
        short = functools.partial(f)
        def g(a=f, *, b=f): return inner(), short(), a(), b()
    """
    with room.open(code, beside=beside) as session:
        session.begin(1, {"f": lambda: 1})
        assert session.call("g", [()])[0].value == (1, 1, 1, 1)
        session.begin(1)
        assert session.call("g", [()])[0].value == (0, 0, 0, 0)


def test_results_keep_their_types(room):
    result = ([np.ones(2)], np.float64(1), 2.0, {"a": 1})
    body = "r = f(); r[0][0] += 1; return [type(v).__name__ for v in (r, r[0][0], *r)]"
    names = answered(room, body, lambda: result).value
    assert names == ["tuple", "ndarray", "list", "float64", "float", "dict"]


@pytest.mark.parametrize("bits", ["PCG64", "MT19937", "Philox"])
def test_a_generator_moves_on_as_if_the_call_were_local(room, bits):
    body = f"rng = np.random.Generator(np.random.{bits}(3)); return f(rng), f(rng), rng.random()"
    expected = np.random.Generator(getattr(np.random, bits)(3)).random(3)
    assert answered(room, body, lambda rng: rng.random()).value == tuple(expected)


def test_callables_stay_in_the_students_process(room):
    body = "return f({'line': lambda slope: lambda x: slope * x}, *args)"
    made = Made("np.poly1d", ([1, 1],))
    assert answered(room, body, lambda fits, h: fits["line"](3)(2) + h(1), made).value == 8


def test_an_error_comes_back_without_the_references_lines(room):
    def secret(x):
        return np.linalg.solve(x, x)

    outcome = answered(room, "return f(np.zeros((2, 2)))", secret)
    assert "LinAlgError: Singular matrix" in outcome.error
    assert outcome.trace == "in g: return f(np.zeros((2, 2)))"


def test_only_the_named_functions_are_answered(room):
    reach = "[c.cell_contents for c in f.__closure__ if hasattr(c.cell_contents, '_relay')][0]"
    assert "KeyError" in answered(room, f"f(); {reach}._relay.ask('g', (), {{}})", int).error


def test_time_in_a_stand_in_is_not_the_students(room):
    def work():
        end = time.process_time() + 0.35
        while time.process_time() < end:
            pass

    outcome = answered(room, "import time; f(); time.sleep(0.3); return 1", work)
    assert outcome.value == 1


def test_a_solver_may_call_back_at_every_step(roomy):
    body = "return sum(f(np.ones(10), 0.5)[0] for _ in range(10_000))"
    assert answered(roomy, body, lambda z, t: z - t).value == 5000


@pytest.mark.parametrize(
    ("stand_in", "size"),
    [
        (lambda n: np.ones(n), 10**8),
        (lambda n: np.ones(n), 10**6),
        (lambda n: sum(range(n)), 10**10),
        (lambda n: [np.ones(1000) for _ in range(n)], 10**5),
    ],
    ids=["memory", "reply", "time", "growth"],
)
def test_absurd_requests_fail_that_call_alone(room, stand_in, size):
    with room.open("def g(n): return np.size(f(n))") as session:
        session.begin(1, {"f": stand_in})
        assert session.call("g", [(size,)])[0].status in ("raised", "timeout", "died")
        assert session.call("g", [(1,)])[0].status == "returned"


def test_calling_back_for_ever_times_out(room):
    assert answered(room, "while True: f()", int).status == "timeout"


def test_a_blocked_function_fails_what_needs_it_at_once(room):
    code = "def f(x): return x", "def g():\n    try: f(1)\n    except: return 0"
    with room.open(*code) as session:
        session.begin(1, blocked=["f"])
        outcomes = [*session.call("g", [(), ()]), session.experiment("trial", {"x": 1})]
        session.begin(1)
        assert session.experiment("trial", {"x": 1}).value == 2
    assert [(o.status, "`f`" in o.error) for o in outcomes] == [("timeout", True)] * 2
