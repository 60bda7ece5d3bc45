"""What the commands print. Whatever a student wrote passes through as plain text."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from logging import Logger
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

LISTED = 20  # lines under one heading
# Control characters, those that reverse the direction of text, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out as escapes what a terminal would obey. Line feeds and tabs are kept."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding))


def one_line(text: str, width: int = 1000) -> str:
    """A line break in a file's name must not pass for a line of ours."""
    flat = " ".join(printable(text).split())
    return flat if len(flat) <= width else flat[: width - 1] + "…"


def near(path: Path) -> str:
    """As short as it can be written from here."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def list_under(heading: str, lines: Sequence[str], most: int = LISTED, advice: str = "") -> None:
    if lines:
        say(f"{heading} ({len(lines):,}):")
        for line in lines[:most]:
            say(f"  {one_line(line)}")
        if len(lines) > most:
            say(f"  and {len(lines) - most:,} more")
        if advice:
            say(f"  → {advice}")


class Notices:
    """Lines grouped under headings. They may quote students, so they are shown as plain text."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, str], dict[str, None]] = {}

    def add(self, heading: str, line: str = "", advice: str = "") -> None:
        self._lines.setdefault((heading, advice), {}).update({line: None} if line else {})

    def has(self, start: str) -> bool:
        return any(heading.startswith(start) for heading, _ in self._lines)

    def show(self) -> None:
        for (heading, advice), lines in self._lines.items():
            say()
            if lines:
                list_under(one_line(heading), list(lines), len(lines), advice)
            else:
                say(one_line(heading))

    def log(self, logger: Logger) -> None:
        """For nbgrader's commands and the formgrader, which show a log and nothing else."""
        for (heading, advice), lines in self._lines.items():
            for line in lines or [""]:
                logger.warning("%s", one_line(f"{heading}: {line} {advice}" if line else heading))


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        drawn.add_column(column, overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(one_line(cell, 300)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 120).print(drawn)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call as each piece is done. The bar is drawn only on a terminal."""
    if not (total and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"):
        yield lambda: None
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
