"""Lets `python -m autograder` stand for the command."""

import sys

from autograder.cli import main

if __name__ == "__main__":
    if not getattr(sys.flags, "safe_path", False) and not sys.flags.isolated:
        del sys.path[0]  # the working folder, where a student's `random.py` may lie
    sys.exit(main())
