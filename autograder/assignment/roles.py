"""Works out what each cell of a source is for, and refuses a cell that could be misread."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from autograder.assignment.cells import SourceCell
from autograder.assignment.markers import SOLUTION, Region, regions
from autograder.assignment.questions import Question, questions_by_line

# What nbgrader and nbformat both accept as an id, with room for a suffix.
_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,49}")


@dataclass(frozen=True)
class Part:
    cell: SourceCell
    role: Literal["given", "answer", "check", "experiment", "question"]
    name: str = ""  # of the exercise or the question
    question: Question | None = None
    regions: Sequence[Region] = ()  # what students must not see


def assign_roles(cells: Sequence[SourceCell]) -> list[Part]:
    asked = questions_by_line(cells)
    parts = [_part(cell, asked.get(cell.line)) for cell in cells]
    _require_one_of_each(parts)
    return parts


def _part(cell: SourceCell, question: Question | None) -> Part:
    marked = regions(cell)
    if question:
        return Part(cell, "question", question.id, question, marked)
    for region in marked:
        if cell.kind == "markdown" or region.name != SOLUTION:
            problem = f'BEGIN {region.name} is in no question. Use a cell with `question="id"`.'
            raise cell.error(problem, region.begin)
    calls = [*kit_calls(cell, "check"), *kit_calls(cell, "experiment")]
    if marked and calls:
        raise cell.error("a check shares an answer's cell. Put `# %%` above it.", calls[0].lineno)
    if marked:
        return Part(cell, "answer", _answered(cell, marked), regions=marked)
    return _graded(cell, calls) if calls else Part(cell, "given")


def kit_calls(cell: SourceCell, name: str) -> Iterator[ast.Call]:
    for statement in cell.statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == f"mlkit.{name}":
                yield node


def _answered(cell: SourceCell, marked: Sequence[Region]) -> str:
    """The name of the one function whose body holds all the regions."""
    above = [node for node in cell.statements if node.lineno < marked[0].begin]
    function = above[-1] if above else None
    if not isinstance(function, ast.FunctionDef):
        problem = "the markers are outside any function. Put them in its body, under the docstring."
        raise cell.error(problem, marked[0].begin)
    first = function.body[0]
    documented = ast.get_docstring(function) is not None
    if documented and marked[0].begin <= (first.end_lineno or 0):
        problem = "students would lose the docstring. Put BEGIN SOLUTION under it."
        raise cell.error(problem, marked[0].begin)
    later = [node.lineno for node in cell.statements if node.lineno > function.lineno]
    if later and later[0] < marked[-1].end:
        problem = f"the markers reach beyond `{function.name}`. Keep one exercise to a cell."
        raise cell.error(problem, later[0])
    for region in marked:
        _require_whole_statements(cell, function, region)
    return function.name


def _require_whole_statements(cell: SourceCell, function: ast.FunctionDef, region: Region) -> None:
    """A stub takes the region's place, at the indentation of its first marker."""
    inside = [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.stmt) and region.begin < node.lineno < region.end
    ]
    if not inside or any((node.end_lineno or 0) > region.end for node in inside):
        problem = "the markers hold no whole answer. Put them around complete statements."
        raise cell.error(problem, region.begin)
    marker = cell.lines[region.begin - cell.line - 1]
    if len(marker) - len(marker.lstrip()) != min(node.col_offset for node in inside):
        raise cell.error("BEGIN SOLUTION is out of line. Indent it like the answer.", region.begin)


def _graded(cell: SourceCell, calls: Sequence[ast.Call]) -> Part:
    for call in calls:
        if getattr(cell.statements[-1], "value", None) is not call:
            problem = f"`{ast.unparse(call.func)}` must end its cell. Put `# %%` below it."
            raise cell.error(problem, call.lineno)
    defined = [node.name for node in cell.statements if isinstance(node, ast.FunctionDef)]
    match ast.unparse(call.func), call.args:
        case "mlkit.check", [ast.Constant(str(name))]:
            return Part(cell, "check", name)
        case "mlkit.experiment", [ast.Name(name)] if name in defined:
            return Part(cell, "experiment", name)
        case "mlkit.check", _:
            raise cell.error('a check takes a name in quotes: `mlkit.check("f")`.', call.lineno)
    problem = "an experiment takes a function. Define it above the call, in the same cell."
    raise cell.error(problem, call.lineno)


def _require_one_of_each(parts: Sequence[Part]) -> None:
    """Every name has one graded cell, and a function has one answer above that."""
    answers: dict[str, SourceCell] = {}
    graded: dict[str, SourceCell] = {}
    for part in parts:
        cell, name = part.cell, part.name
        if part.role == "given":
            continue
        if not _ID.fullmatch(name):
            raise cell.error(f"{name!r} cannot be an id. Use up to 50 ASCII letters, digits or _.")
        earlier = graded.get(name) or (answers.get(name) if part.role != "check" else None)
        if earlier:
            problem = f"{name!r} already has a cell, on line {earlier.line}. Keep one, or rename."
            raise cell.error(problem)
        if part.role == "check" and name not in answers:
            raise cell.error(
                f"no answer called {name!r} is marked above this check. Check the name, and put "
                "the function's body between BEGIN SOLUTION and END SOLUTION.",
                cell.statements[-1].lineno,
            )
        (answers if part.role == "answer" else graded)[name] = cell
    for name, cell in answers.items():
        if name not in graded:
            raise cell.error(f'`{name}` has no check. Add a cell with `mlkit.check("{name}")`.')
    for part in parts:
        for node in part.cell.statements:
            if not isinstance(node, ast.FunctionDef) or node.name not in answers:
                continue
            named = [n for n in answers[node.name].statements if getattr(n, "name", 0) == node.name]
            if node is not named[0]:
                raise part.cell.error(f"`{node.name}` is defined twice. Keep one.", node.lineno)
