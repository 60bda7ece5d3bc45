"""Splits a lesson's source into the code that students are given and the reference answers."""

import ast
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.assignment.source import Source
from autograder.errors import UserError
from autograder.kit.manifest import KIT_NAME

_MARKER = re.compile(r"#+\s*(BEGIN|END) SOLUTION")
_KIT_CALLS = (f"{KIT_NAME}.check", f"{KIT_NAME}.experiment")


@dataclass(frozen=True)
class Lesson:
    """`given` and `reference` hold only imports, definitions and UPPER_CASE constants."""

    given: str
    reference: str  # its lines are where they are in the source, so that errors can name them
    solutions: Mapping[str, str]  # each exercise's definition
    checked: tuple[str, ...]  # what the kit is asked to check or run, in order
    packages: tuple[str, ...]

    @property
    def functions(self) -> tuple[str, ...]:
        return tuple(self.solutions)


def parse(path: Path, text: str) -> ast.Module:
    try:
        return ast.parse(text, str(path))
    except SyntaxError as error:
        raise UserError(f"{path}:{error.lineno}: {error.msg}. Correct that line.") from error


def read_lesson(source: Source) -> Lesson:
    text = source.notebook.read_text(encoding="utf-8-sig")
    lines = text.split("\n")
    secret = _solution_lines(lines)
    given, solutions, checked, packages = [], {}, [], {}
    reference = [""] * len(lines)
    for node in parse(source.notebook, text).body:
        if name := _checked_name(node):
            checked.append(name)
        if not _is_definition(node):
            continue
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        span = range(first - 1, node.end_lineno or first)
        reference[span.start : span.stop] = own = lines[span.start : span.stop]
        if secret.isdisjoint(span):
            given.append("\n".join(own))
            packages.update(dict.fromkeys(_imported(node)))
        elif isinstance(node, ast.FunctionDef):
            solutions[node.name] = "\n".join(line for line in own if not _MARKER.search(line))
    return Lesson(
        given="\n".join(given),
        reference="\n".join(reference),
        solutions={name: code for name, code in solutions.items() if name in checked},
        checked=tuple(checked),
        packages=tuple(
            name for name in packages if name not in {*sys.stdlib_module_names, KIT_NAME}
        ),
    )


def _solution_lines(lines: list[str]) -> set[int]:
    found, inside = set(), False
    for number, line in enumerate(lines):
        if marker := _MARKER.search(line):
            inside = marker[1] == "BEGIN"
        if inside:
            found.add(number)
    return found


def _is_definition(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
        # A name such as X or X_train is data; Vector is a type and STEPS a constant.
        return all(re.fullmatch(r"[A-Z][A-Z0-9_]+|[A-Z][a-z][A-Za-z]*", name) for name in names)
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def _checked_name(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(ast.Call(function, [ast.Constant(str(name)) | ast.Name(name)])):
            return name if ast.unparse(function) in _KIT_CALLS else None
    return None


def _imported(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    return [(node.module or "").partition(".")[0]] if isinstance(node, ast.ImportFrom) else []
