"""The one parser of `notebook.py`: its cells, the code that students get, and the reference."""

import ast
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.assignment.cells import read_cells
from autograder.assignment.definitions import needed_by
from autograder.assignment.questions import Question
from autograder.assignment.roles import Part, assign_roles
from autograder.assignment.source import Source
from autograder.kit.manifest import KIT_NAME
from autograder.kit.notebook.statements import bound_names

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]+|[A-Z][a-z][A-Za-z]*")  # STEPS, or a type such as Vector


@dataclass(frozen=True)
class Lesson:
    """`given` and `reference` hold imports, definitions, constants and what graded code uses."""

    parts: Sequence[Part]
    given: str
    reference: str  # its lines are where they are in the source, so that errors can name them
    solutions: Mapping[str, str]  # each exercise's definition
    packages: tuple[str, ...]
    uses: Mapping[str, set[str]]  # for each function or class, every name that it leads to

    @property
    def functions(self) -> tuple[str, ...]:
        return tuple(self.solutions)

    @property
    def checked(self) -> dict[str, Part]:
        """The cell that grades each exercise and experiment, in order."""
        return {part.name: part for part in self.parts if part.role in ("check", "experiment")}

    @property
    def questions(self) -> list[Question]:
        return [part.question for part in self.parts if part.question]


def read_lesson(source: Source) -> Lesson:
    parts = assign_roles(read_cells(source.notebook))
    statements = [node for part in parts for node in part.cell.statements]
    lines = {number: line for part in parts for number, line in part.cell.numbered()}
    markers = {number for part in parts for r in part.regions for number in (r.begin, r.end)}
    needs = {
        node.name: needed_by([node], statements)
        for node in statements
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    needed = {node for part in parts for node in needs.get(part.name, ())}
    answers = {part.name for part in parts if part.role == "answer"}
    given, solutions, packages = [], {}, {}
    reference = [""] * max(lines, default=0)
    for node in (node for node in statements if node in needed or _is_definition(node)):
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        span = range(first, (node.end_lineno or first) + 1)
        reference[span.start - 1 : span.stop - 1] = [lines[number] for number in span]
        text = "\n".join(lines[number] for number in span if number not in markers)
        if isinstance(node, ast.FunctionDef) and node.name in answers:
            solutions[node.name] = text
        else:
            given.append(text)
            packages.update(dict.fromkeys(_imported(node)))
    return Lesson(
        parts,
        "\n".join(given),
        "\n".join(reference),
        solutions,
        tuple(name for name in packages if name not in {*sys.stdlib_module_names, KIT_NAME}),
        {name: set[str]().union(*map(bound_names, nodes)) for name, nodes in needs.items()},
    )


def _is_definition(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        # `K = 1` is a constant, and `X = houses()` is data.
        is_literal = not any(isinstance(n, ast.Name) for n in ast.walk(node.value or node))
        names = bound_names(node)
        return all(_CONSTANT.fullmatch(n) or (n.isupper() and is_literal) for n in names)
    return isinstance(node, _DEFINITIONS)


def _imported(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    return [(node.module or "").partition(".")[0]] if isinstance(node, ast.ImportFrom) else []
