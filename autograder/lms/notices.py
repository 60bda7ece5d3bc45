"""What a command has to tell the instructor about single students and files."""

from collections import defaultdict

from autograder.console import list_under, one_line, say


class Notices:
    """Lines grouped under headings. They may quote students, so they are shown as plain text."""

    def __init__(self) -> None:
        self._lines: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, heading: str, line: str) -> None:
        self._lines[heading].append(line)

    def show(self, summary: str) -> None:
        say(one_line(summary))
        for heading, lines in self._lines.items():
            say()
            list_under(one_line(heading), lines, most=len(lines))
