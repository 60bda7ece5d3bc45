"""The arguments of this package's commands."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

_STEPS = "autograder.cli.commands"
_TIME = "such as '2027-03-14 23:59', in the course's time zone unless it has an offset"


def register(command: Callable[..., ArgumentParser]) -> None:
    def step(name: str, run: str, does: str) -> ArgumentParser:
        parser = command(name, help=does, description=f"{does[0].upper()}{does[1:]}.")
        parser.set_defaults(run=run)
        if name not in ("init", "deadline"):
            parser.add_argument("assignment", metavar="A", help="the assignment's name")
        return parser

    p = step("init", f"{_STEPS}.init:init", "make a course, or add to an nbgrader course")
    p.add_argument("folder", metavar="DIR", type=Path)
    p.add_argument("--exchange", metavar="DIR", type=Path, help="by default DIR-exchange")
    p.add_argument("--course-id", metavar="ID", help="by default the folder's name")
    p.add_argument("--timezone", metavar="ZONE", help="by default this machine's")

    p = step("release", f"{_STEPS}.release:release", "build an assignment and hand it out")
    p.add_argument("--due", metavar="TIME", help=_TIME)

    p = step("collect", "autograder.routes:collect", "collect from the exchange or an LMS download")
    p.add_argument("archive", metavar="ARCHIVE", nargs="?", type=Path, help="an LMS's download")
    p.add_argument("--sheet", type=Path, help="the LMS's grade sheet, for names and times")

    p = step("grade", f"{_STEPS}.grade:grade", "grade what has changed in a course, or loose files")
    p.add_argument("paths", metavar="PATH", nargs="*", type=Path, help=".ipynb or .py files")
    p.add_argument("--json", dest="json_file", metavar="FILE", type=Path, help="write the results")
    p.add_argument("--student", dest="students", metavar="ID", action="append", help="only these")
    p.add_argument("--force", action="store_true", help="grade unchanged work too")
    p.add_argument("--scheduler", metavar="ADDRESS", help="send the work to a Dask cluster")
    _jobs(p)
    _unconfined(p)

    _jobs(step("feedback", "autograder.routes:feedback", "write and return the feedback pages"))

    p = step("report", f"{_STEPS}.report:report", "write one page on the whole class")
    p.add_argument("--out", metavar="FILE", type=Path, help="by default reports/A.html")

    p = step("deadline", f"{_STEPS}.deadline:deadline", "show or set due times and late penalties")
    p.add_argument("assignment", metavar="A", nargs="?", help="by default the whole course")
    p.add_argument("--due", metavar="TIME", help=f"{_TIME}; 'none' removes it")
    p.add_argument("--grace", metavar="MINUTES", type=float, help="lateness that does not count")
    p.add_argument("--penalty", metavar="PERCENT", type=float, help="of full marks, for each day")
    p.add_argument("--timezone", metavar="ZONE", help="the course's, such as Europe/London")

    p = step("extend", f"{_STEPS}.deadline:extend", "give one student more time")
    p.add_argument("student", metavar="STUDENT")
    how = p.add_mutually_exclusive_group(required=True)
    how.add_argument("--until", metavar="TIME", help=_TIME)
    how.add_argument("--days", type=_count, help="the same time of day, this many days later")
    how.add_argument("--undo", action="store_true", help="withdraw the extension")

    p = step("explain", f"{_STEPS}.explain:explain", "show every verdict on one student's work")
    p.add_argument("student", metavar="STUDENT")
    p.add_argument(
        "--rerun", action="store_true", help="grade it again and compare; record nothing"
    )
    _unconfined(p)

    p = step("override", f"{_STEPS}.override:override", "set the points for an exercise")
    _dispute(p)
    p.add_argument("--points", type=float)
    _dispute(step("waive", f"{_STEPS}.override:waive", "give full marks for an exercise"))


def _dispute(parser: ArgumentParser) -> None:
    parser.add_argument("exercise", metavar="EXERCISE", help="or a written question")
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--student", metavar="ID")
    who.add_argument("--all", dest="everyone", action="store_true", help="the whole class")
    parser.add_argument("--reason", metavar="TEXT", help="kept, and shown on the feedback page")
    parser.add_argument("--undo", action="store_true", help="go back to the earlier score")


def _jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", metavar="N", type=_count, help="by default one for each core")


def _unconfined(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--unconfined", action="store_true", help="let student code do whatever you can do"
    )


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 10_000:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 10000")
    return int(text)
