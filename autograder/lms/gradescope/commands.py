"""The arguments of this package's commands."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")


def register(command: Callable[..., ArgumentParser]) -> None:
    p = command("gradescope", help="write an autograder zip to upload to Gradescope")
    p.add_argument("assignment", metavar="A")
    p.add_argument("--out", type=Path, metavar="FILE", help="default: A-gradescope.zip")
    p.add_argument(
        "--visibility",
        choices=VISIBILITIES,
        default=VISIBILITIES[0],
        help="when students see their results (default: at once)",
    )
    p.add_argument(
        "--with",
        dest="extras",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="also install this, for students to import; may be repeated",
    )
    p.add_argument(
        "--minutes", type=int, default=10, metavar="N", help="the timeout set in Gradescope (10)"
    )
    p.add_argument(
        "--memory", type=int, default=768, metavar="MB", help="the memory set in Gradescope (768)"
    )
    p.set_defaults(run="autograder.lms.gradescope.pack_zip:gradescope")
