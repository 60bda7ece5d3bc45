"""The `autograder` command: parses arguments and calls the function that each command names."""

import argparse
import pkgutil
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn

from autograder.authoring import commands as authoring
from autograder.course import commands as course
from autograder.demo import commands as demo
from autograder.errors import UserError
from autograder.lms import commands as lms
from autograder.lms.gradescope import commands as gradescope


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"autograder: {message}. See `{self.prog} --help`.\n")


def parsers() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """Each command names its function as text, so that `--help` imports none of them."""
    top = _Parser(
        prog="autograder",
        description="Release, grade and return machine-learning assignments through nbgrader.",
    )
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    demo.register(commands.add_parser, run)
    for group in (course, lms, authoring, gradescope):
        group.register(commands.add_parser)
    return top, commands.choices


def run(argv: Sequence[str]) -> None:
    top, commands = parsers()
    # Only a command's own parser can take options between its other arguments.
    command = commands.get(argv[0]) if argv else None
    options = vars(command.parse_intermixed_args(argv[1:]) if command else top.parse_args(argv))
    pkgutil.resolve_name(options.pop("run"))(**options)


def main(argv: Sequence[str] | None = None) -> int:
    # Importing nbgrader would spend half its time on this optional checker of internationalised
    # addresses. jsonschema does without it, and no command has such an address to check.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        run(sys.argv[1:] if argv is None else argv)
    except UserError as error:
        print(f"autograder: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # whatever read the output has seen enough
        sys.stdout = None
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
