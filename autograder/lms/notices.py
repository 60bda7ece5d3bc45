"""What a command has to tell the instructor about single students and files."""

from collections import defaultdict

from autograder.reports.terminal import printable


class Notices:
    """Lines grouped under headings. They may quote students, so they are shown as plain text."""

    def __init__(self) -> None:
        self._lines: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, heading: str, line: str) -> None:
        self._lines[heading].append(line)

    def show(self, summary: str) -> None:
        print(one_line(summary))
        for heading, lines in self._lines.items():
            print(f"\n{one_line(heading)} ({len(lines)}):")
            print("\n".join(f"  {one_line(line)}" for line in lines))


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
