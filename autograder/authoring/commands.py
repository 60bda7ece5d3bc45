"""The arguments of this package's commands."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable


def register(command: Callable[..., ArgumentParser]) -> None:
    p = command("new", help="start an assignment of your own from a small working one")
    p.add_argument("name", metavar="NAME", help="such as decision_trees")
    p.set_defaults(run="autograder.authoring.scaffold:new")

    p = command("build", help="generate the students' folders from the sources in solutions/")
    p.add_argument("assignment", nargs="?", metavar="A", help="default: every assignment")
    p.add_argument("--check", action="store_true", help="write nothing; fail if anything is stale")
    p.set_defaults(run="autograder.authoring.build:build")

    p = command("audit", help="test an assignment's checks on right and wrong answers")
    p.add_argument("assignment", nargs="?", metavar="A", help="default: every assignment")
    p.add_argument("--only", nargs="+", metavar="EXERCISE", help="audit just these exercises")
    p.add_argument("--seed", type=int, metavar="N", help="draw the cases from another seed")
    p.add_argument("--no-mutants", dest="mutants", action="store_false", help="skip the mutants")
    p.add_argument("--jobs", type=_count, metavar="N", help="default: one for each core")
    p.set_defaults(run="autograder.authoring.audit:audit_command")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)
