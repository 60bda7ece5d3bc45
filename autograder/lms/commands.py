"""The arguments of this package's commands."""

from argparse import ArgumentParser
from collections.abc import Callable


def register(command: Callable[..., ArgumentParser]) -> None:
    pass
