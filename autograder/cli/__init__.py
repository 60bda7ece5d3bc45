"""The `autograder` command: parses arguments and calls the function that each command names."""

import gc
import pkgutil
import sys
from collections.abc import Sequence

from autograder.cli.arguments import parsers
from autograder.errors import UserError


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
    # A class's facts are many small objects that hold no cycles, and need no constant searching.
    gc.set_threshold(50_000)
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
