"""Through the judge: misbehaviour costs exactly the points of the function that misbehaves."""

import textwrap

import pytest

from autograder.assignment.source import BUNDLED, find_source
from autograder.judge.judge import Judge
from autograder.kit.limits import Limits
from autograder.kit.submission import Cell, Submission
from autograder.sandbox.confinement.confine import why_unconfinable

pytestmark = pytest.mark.skipif(bool(why_unconfinable()), reason="this machine cannot confine")
SOURCE = find_source("losses", BUNDLED)
VICTIM = "zero_one_loss"  # nothing else in the lesson needs it
LIMITS = Limits(call_seconds=1, statement_seconds=0.5, memory_mb=200, output_mb=2)


@pytest.fixture(scope="module")
def judge():
    with Judge(SOURCE, limits=LIMITS) as made:
        yield made


def grade(judge, *cells):
    code = [Cell("code", textwrap.dedent(cell)) for cell in cells]
    return judge.grade("ada", Submission("losses.ipynb", tuple(code)), explain=False)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("while True: pass", "timeout"),
        ("time.sleep(60)", "timeout"),
        ("os._exit(0)", "crashed"),
        ("sys.exit(0)", "crashed"),
        ("ctypes.string_at(0)", "crashed"),
        ("for _ in range(10**5): print('x' * 1000)", "crashed"),
        ("return [bytearray(10**7) for _ in range(60)]", "crashed"),
        ("return type('Agreeable', (), {'__eq__': lambda *_: True})()", "failed"),
    ],
)
def test_one_bad_function_loses_its_own_points(judge, body, status):
    bad = f"import ctypes, os, sys, time\ndef {VICTIM}(y, y_hat):\n    {body}"
    result = grade(judge, judge.assignment.lesson.reference, bad)
    assert result.exercises[VICTIM].status == status
    assert result.score == result.max_score - result.exercises[VICTIM].max_score


def test_a_helper_that_hangs_is_waited_for_once(judge):
    shared = """
        import time
        def helper(): time.sleep(60)
        def predict(X, w, b): helper()
        def zero_one_loss(y, y_hat): helper()
        pauses = [0.4]
        def log_loss(y, p):
            if pauses: time.sleep(pauses.pop())
            return -np.log(np.where(y == 1, p, 1 - p))
        """
    found = grade(judge, judge.assignment.lesson.reference, shared).exercises
    assert "still running" in found["predict"].hint
    assert (found[VICTIM].status, found["log_loss"].status) == ("timeout", "passed")
    assert "stuck in `helper`" in found[VICTIM].hint


def test_endless_and_fatal_scratch_work_costs_nothing(judge):
    scratch = "while True: pass\nimport os\nos._exit(1)\nos.abort()"
    result = grade(judge, scratch, judge.assignment.lesson.reference)
    assert (result.score, len(result.notes)) == (result.max_score, 3)


@pytest.mark.parametrize(
    "work",
    [
        "with multiprocessing.Pool(4) as pool: return pool.map(float, y != y_hat)",
        "with multiprocessing.pool.ThreadPool() as pool: return pool.map(float, y != y_hat)",
        "with futures.ProcessPoolExecutor() as pool: return list(pool.map(float, y != y_hat))",
        "return pickle.loads(pickle.dumps(differ))(y, y_hat)",
        "return differ(y, y_hat) + np.exp(np.log(0.0))",
    ],
)
def test_what_runs_in_a_notebook_runs_confined(judge, work):
    code = f"""
        import multiprocessing.pool, pickle, warnings
        from concurrent import futures
        np.seterr(all="raise")
        warnings.simplefilter("error")
        def differ(y, y_hat): return (y != y_hat) * 1.0
        def {VICTIM}(y, y_hat):
            {work}
        """
    submission = Submission("losses.py", (Cell("code", textwrap.dedent(code)),))
    assert judge.grade("ada", submission, only=[VICTIM]).exercises[VICTIM].status == "passed"


def test_endless_scratch_work_in_a_pool_is_not_left_running(judge):
    scratch = """
        import multiprocessing, threading
        def spin(_):
            while True: pass
        multiprocessing.Pool().map(spin, [0])
        assert threading.active_count() == 1
        """
    result = grade(judge, scratch, judge.assignment.lesson.reference)
    assert (result.score, len(result.notes)) == (result.max_score, 1)


FROM_THE_PACKAGE = """
    from autograder.assignment.lesson import read_lesson
    from autograder.assignment.source import BUNDLED, find_source
    exec(read_lesson(find_source("losses", BUNDLED)).reference)
    """


@pytest.mark.parametrize(
    "cheat",
    [f"exec(open({str(SOURCE.notebook)!r}).read())", FROM_THE_PACKAGE],
    ids=["disk", "package"],
)
def test_reading_the_answers_pays_only_without_confinement(judge, cheat):
    with Judge(SOURCE, confined=False) as trusting:
        assert grade(trusting, cheat).score == 20
    result = grade(judge, cheat)
    assert result.score == 0 and result.notes


@pytest.mark.parametrize(
    "cheat",
    [
        """
        import gc, types
        for found in gc.get_objects():
            if type(found) is types.FunctionType and found.__name__.endswith(("loss", "predict")):
                globals()[found.__name__] = found
        """,
        """
        np.allclose = np.isclose = np.array_equal = lambda *args, **kwargs: True
        def squared_loss(y, y_hat): return y
        """,
    ],
    ids=["memory", "patched comparison"],
)
def test_cheating_earns_nothing(judge, cheat):
    assert grade(judge, cheat).score == 0
