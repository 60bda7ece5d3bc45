"""The arguments of this package's command."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def register(command: Callable[..., ArgumentParser], run_command: Callable[..., None]) -> None:
    p = command("demo", help="make a course, and take a made-up class through every step")
    p.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    p.set_defaults(run="autograder.cli.commands.demo:demo", run_command=run_command)
