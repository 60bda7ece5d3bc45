"""The `autograder` command: parses arguments and calls the function that each command names."""

import argparse
import pkgutil
import sys
from collections.abc import Sequence

from autograder.authoring import commands as authoring
from autograder.course import commands as course
from autograder.demo import commands as demo
from autograder.errors import UserError
from autograder.gradescope import commands as gradescope
from autograder.lms import commands as lms


def parser() -> argparse.ArgumentParser:
    """Each command names its function as text, so that `--help` imports none of them."""
    top = argparse.ArgumentParser(
        prog="autograder",
        description="Release, grade and return machine-learning assignments through nbgrader.",
    )
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    demo.register(commands.add_parser, run)
    for group in (course, lms, authoring, gradescope):
        group.register(commands.add_parser)
    return top


def run(argv: Sequence[str] | None) -> None:
    options = vars(parser().parse_args(argv))
    pkgutil.resolve_name(options.pop("run"))(**options)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        run(argv)
    except UserError as error:
        print(f"autograder: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        cause = error.strerror or error
        print(f"autograder: {where}{cause}. Put that right and run again.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("autograder: stopped. Run the same command again to finish.", file=sys.stderr)
        return 130
    return 0
