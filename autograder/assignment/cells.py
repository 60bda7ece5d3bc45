"""Splits a source into its cells, with their line numbers."""

import ast
import io
import re
import tokenize
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError

_HEADER = re.compile(r"#\s*%%(?:\s+(?P<rest>.*))?")
_MARKDOWN = re.compile(r"\[(?:markdown|md)\]")


@dataclass(frozen=True)
class SourceCell:
    path: Path
    line: int  # of its `# %%` header; its text starts on the next
    kind: str  # "code" or "markdown"
    options: str  # whatever else the header says
    lines: tuple[str, ...]  # markdown comes without its comment signs
    statements: tuple[ast.stmt, ...]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")

    def numbered(self) -> list[tuple[int, str]]:
        return list(enumerate(self.lines, self.line + 1))

    def error(self, problem: str, line: int | None = None) -> UserError:
        return error_at(self.path, line or self.line, problem)


def error_at(path: Path, line: int, problem: str) -> UserError:
    return UserError(f"{path}:{line}: {problem}")


def read_cells(path: Path) -> list[SourceCell]:
    text, tree = parse_file(path)
    lines = text.split("\n")
    headers = {
        token.start[0]: header["rest"] or ""
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT and (header := _HEADER.fullmatch(token.line.strip()))
    }
    starts = [*headers, len(lines) + 1]
    _refuse_loose_lines(path, lines[: starts[0] - 1])
    cells = []
    for (start, options), end in zip(headers.items(), starts[1:], strict=True):
        statements = tuple(node for node in tree.body if start < node.lineno < end)
        if statements and (statements[-1].end_lineno or 0) > end:
            raise error_at(path, end, "a cell starts inside a statement. Remove this `# %%`.")
        body, kind = lines[start : end - 1], "code"
        if _MARKDOWN.search(options):
            if statements:
                problem = "a markdown cell holds only comments. Put `# %%` above code."
                raise error_at(path, statements[0].lineno, problem)
            body, kind = [re.sub(r"^# ?", "", line) for line in body], "markdown"
        elif options.startswith("["):
            raise error_at(path, start, "unknown kind of cell. Write `# %%` or `# %% [markdown]`.")
        options = _MARKDOWN.sub("", options).strip()
        cells.append(SourceCell(path, start, kind, options, tuple(body), statements))
    return cells


def parse_file(path: Path) -> tuple[str, ast.Module]:
    if not path.is_file():
        raise UserError(f"{path} is missing. `autograder new NAME` shows what a source holds.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        return text, ast.parse(text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise error_at(path, line, "this is not UTF-8. Save the file as UTF-8.") from None
    except (SyntaxError, ValueError) as error:
        problem = f"{getattr(error, 'msg', error)}. The source must be valid Python."
        raise error_at(path, getattr(error, "lineno", None) or 1, problem) from None


def _refuse_loose_lines(path: Path, lines: list[str]) -> None:
    """Only jupytext's own YAML header may come before the first cell."""
    written = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if written and not written[0][1] == written[-1][1] == "# ---":
        raise error_at(path, written[0][0], "this line is in no cell. Put `# %%` above it.")
