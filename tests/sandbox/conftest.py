"""Sandboxes with small limits, so that breaking one is quick."""

import contextlib
import textwrap
from dataclasses import replace

import pytest

from autograder.kit.limits import Limits
from autograder.kit.submission import Cell, Submission
from autograder.sandbox.confinement.confine import why_unconfinable
from autograder.sandbox.sandbox import Sandbox

GIVEN = "import numpy as np\nimport mlkit\n\ndef trial(x):\n    return f(x) + 1"
SMALL = Limits(
    call_seconds=0.5,
    exercise_seconds=2,
    statement_seconds=0.3,
    load_seconds=1,
    memory_mb=200,
    file_mb=2,
    scratch_mb=5,
    output_mb=2,
    reply_mb=1,
)


class Room:
    """A sandbox that takes code as text."""

    def __init__(self, sandbox):
        self.sandbox = sandbox

    @contextlib.contextmanager
    def open(self, *cells, beside=None):
        code = tuple(Cell("code", textwrap.dedent(cell)) for cell in cells)
        with self.sandbox.open(Submission("work.ipynb", code, beside or {})) as session:
            session.begin(1)
            yield session

    def run(self, body, *args):
        """The outcome of a function with this body, whose arguments are `args`."""
        imports = "import ctypes, mmap, os, signal, socket, subprocess, sys, threading, time"
        code = "def f(*args):\n" + textwrap.indent(textwrap.dedent(body), "    ")
        with self.open(imports, code) as session:
            return session.call("f", [args])[0]


@pytest.fixture(scope="session")
def rooms():
    @contextlib.contextmanager
    def make(limits=SMALL, changes=None, **options):
        settings = {"given": GIVEN, "functions": ["f", "g"], "packages": ["numpy"], "hidden": []}
        settings |= {"confined": not why_unconfinable()} | options
        with Sandbox(limits=replace(limits, **changes or {}), **settings) as sandbox:
            yield Room(sandbox)

    return make


@pytest.fixture(scope="session")
def room(rooms):
    with rooms() as made:
        yield made


@pytest.fixture(scope="session")
def roomy(rooms):
    """With the default limits."""
    with rooms(Limits()) as made:
        yield made
