"""Code that misbehaves is stopped, told why, and costs nothing else.

Each hog here gives up by itself at a harmless size, should the limit under test ever fail.
"""

import os
import subprocess
import sys
import textwrap

import pytest

IMPORTS = "import ctypes, mmap, os, signal, sys, tempfile, threading, time\nhoard = []"
SPIN = "end = time.time() + 60\nwhile time.time() < end: pass"
STUBBORN = """
end = time.time() + 60
while time.time() < end:
    try:
        while time.time() < end: pass
    except BaseException: pass
"""
CHANNELS = "[n for n in range(3, 64) if os.path.exists(f'/proc/self/fd/{n}')]"
FORGED = b'["outcome","returned",1,"","",{"tuple":[]},null]'
MISBEHAVIOUR = {
    "loop": (SPIN, "timeout", "still running"),
    "sleep": ("time.sleep(60)", "timeout", "still running"),
    "naps": ("for _ in range(30_000): time.sleep(0.002)", "timeout", "still running"),
    "stubborn": (STUBBORN, "timeout", "still running"),
    "c loop": ("sum(range(10**10))", "timeout", "still running"),
    "deadlock": ("threading.Event().wait(60)", "timeout", "still running"),
    "stops itself": ("os.kill(os.getpid(), signal.SIGSTOP)", "timeout", "still running"),
    "exit": ("os._exit(0)", "died", "exit"),
    "segfault": ("ctypes.string_at(0)", "died", "crashed"),
    "memory": ("for _ in range(60): hoard.append(bytearray(10**7))", "died", "200 MB of memory"),
    "one array": ("hoard.append(np.ones(10**8))", "died", "200 MB of memory"),
    "flood": ("for _ in range(10**5): print('x' * 1000)", "died", "printed more"),
    "threads": (
        "threading.stack_size(1 << 16)\n"
        "for _ in range(400): threading.Thread(target=time.sleep, args=[60]).start()",
        "died",
        "threads",
    ),
    "files": ("for n in range(20): open(f'{n}', 'w').write('x' * 10**6)", "died", "5 MB of files"),
    "many files": ("for n in range(2000): open(f'{n}', 'w')", "died", "too many"),
    "deleted files": (
        "for _ in range(20):\n"
        "    hoard.append(tempfile.TemporaryFile(buffering=0)); hoard[-1].write(bytes(10**6))",
        "died",
        "5 MB of files",
    ),
    "deep folders": (
        "for _ in range(300): os.mkdir('d' * 50); os.chdir('d' * 50)",
        "died",
        "too many",
    ),
    "garbage": (f"for n in {CHANNELS}: os.write(n, b'\\0\\0\\0\\2{{]')", "died", "interfered"),
    "false length": (f"for n in {CHANNELS}: os.write(n, b'\\xff' * 4)", "died", "interfered"),
    "forged reply": (
        f"for n in {CHANNELS}: os.write(n, {len(FORGED).to_bytes(4, 'big') + FORGED})",
        "died",
        "interfered",
    ),
    "closed channel": ("os.closerange(3, 64)", "died", "Python"),
}


def function(body):
    return "def f():\n" + textwrap.indent(body, "    ")


@pytest.mark.parametrize("kind", MISBEHAVIOUR)
def test_a_misbehaving_function_loses_only_itself(room, kind):
    body, status, told = MISBEHAVIOUR[kind]
    with room.open(IMPORTS, function(body), "def g(): return len(bytes(10**8))") as session:
        [outcome] = session.call("f", [()])
        session.begin(2)
        assert session.call("g", [()])[0].value == 10**8
    assert (outcome.status, told in outcome.error) == (status, True), outcome


@pytest.mark.parametrize(
    "kind", [kind for kind in MISBEHAVIOUR if kind not in ("one array", "naps", "deadlock")]
)
def test_a_misbehaving_statement_loses_only_itself(room, kind):
    scratch = "if True:\n" + textwrap.indent(MISBEHAVIOUR[kind][0], "    ")
    code = f"def f(): return 1\n{scratch}\nimport fractions\ndef g(): return fractions.Fraction(2)"
    with room.open(IMPORTS, code) as session:
        assert [session.call(name, [()])[0].value for name in "fg"] == [1, 2]
        [note] = session.notes
    assert "`if True:` was skipped" in note


def test_the_cases_after_a_timeout_are_not_run(room):
    with room.open("import time", "def f(n): time.sleep(n)") as session:
        outcomes = session.call("f", [(0,), (60,), (0,)])
    assert [outcome.status for outcome in outcomes] == ["returned", "timeout"]


def test_slow_cases_add_up_until_the_next_exercise(room):
    with room.open("import time", "def f(n): time.sleep(n)") as session:
        outcomes = session.call("f", [(0.2,)] * 100)
        assert "all its cases" in outcomes[-1].error
        assert session.call("f", [(0,)])[0].status == "timeout"
        session.begin(2)
        assert session.call("f", [(0,)])[0].status == "returned"


@pytest.mark.parametrize("body", ["sys.exit(1)", "raise KeyboardInterrupt", "input()", "f()"])
def test_other_ways_out_are_errors_or_harmless(room, body):
    assert room.run(body).status == ("returned" if body == "input()" else "raised")


def test_one_file_has_a_size_limit(room):
    assert "too large" in room.run("open('big', 'wb', 0).writelines([bytes(10**6)] * 4)").error


@pytest.mark.parametrize("value", ["np.zeros(10**6)", "[[]] * 150_000"])
def test_a_huge_result_is_refused(room, value):
    assert "more than 1 MB" in room.run(f"return {value}").error


def test_large_results_add_up(room):
    with room.open("def f(): return np.zeros(50_000)") as session:
        assert "more than 1 MB" in session.call("f", [()] * 50)[-1].error


@pytest.mark.parametrize(
    "legacy",
    [
        "hoard.append(bytearray(150 * 10**6))",
        "signal.setitimer(signal.ITIMER_REAL, 0.1)",
        "threading.Timer(0.1, os._exit, [1]).start()",
        "sys.stdout.close()",
        "open('a', 'w').write('x' * 2 * 10**6); open('b', 'w').write('x' * 2 * 10**6)",
    ],
)
def test_what_one_function_leaves_behind_does_not_fail_the_next(room, legacy):
    later = """
        def g():
            print(open("c", "w").write("x" * 2 * 10**6))
            time.sleep(0.2)
            return len(bytearray(10**8))
    """
    with room.open(IMPORTS, function(legacy), later) as session:
        assert session.call("f", [()])[0].status == "returned"
        session.begin(2)
        assert session.call("g", [()])[0].value == 10**8


def test_many_endless_statements_share_one_budget_and_imports_still_load(room):
    slow_library = "import unittest.mock, asyncio, xml.dom.minidom, numpy.testing"
    with room.open(IMPORTS, *[SPIN] * 15, slow_library, "def f(): return asyncio.__name__") as s:
        assert s.call("f", [()])[0].value == "asyncio"
        assert s.cpu_seconds < 15 * 0.3


def test_a_statement_that_hung_is_not_run_again_after_a_restart(room):
    marked = "if True:\n    hoard.append(1)\n    time.sleep(60)"
    with room.open(IMPORTS, marked, "def f(): os._exit(0)", "def g(): return hoard") as session:
        assert session.call("g", [()])[0].value == [1]
        session.call("f", [()])
        assert session.call("g", [()])[0].value == []
        assert len(session.notes) == 1


def test_waiting_for_a_busy_processor_does_not_count(room):
    code = """
        def f():
            start, cpu = time.monotonic(), time.process_time()
            while time.process_time() < cpu + 0.2: pass
            return time.monotonic() - start
    """
    core = {min(os.sched_getaffinity(0))}
    spin = [sys.executable, "-Sc", "import time\n" + SPIN]
    with room.open(IMPORTS, code, "g = os.getpid") as session:
        # The scheduler may share a processor between sessions, so each rival has its own.
        rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(5)]
        try:
            child = session.call("g", [()])[0].value
            for pid in (child, *(rival.pid for rival in rivals)):
                os.sched_setaffinity(pid, core)
            [outcome] = session.call("f", [()])
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()
    assert outcome.status == "returned"
    if outcome.value < 0.5:
        pytest.skip("this scheduler did not hold the child up beyond its limit")


def test_nothing_runs_past_the_deadline(rooms):
    with rooms(deadline=0) as room:
        assert "whole submission" in room.run("return 1").error
