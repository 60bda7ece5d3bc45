"""Works out what each cell of a source is for, and refuses a source that is unsafe to release."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.assignment.cells import SourceCell, error_at, read_cells
from autograder.assignment.markers import SOLUTION, Region, regions
from autograder.assignment.questions import Question, questions_by_line
from autograder.assignment.source import Source

# What nbgrader and nbformat both accept as an id, with room for a suffix.
_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,49}")


@dataclass(frozen=True)
class Part:
    cell: SourceCell
    role: Literal["given", "answer", "check", "experiment", "question"]
    name: str = ""  # of the exercise or the question
    question: Question | None = None


def outline(source: Source) -> list[Part]:
    cells = read_cells(source.notebook)
    asked = questions_by_line(cells)
    parts = [_part(cell, asked.get(cell.line)) for cell in cells]
    _require_one_of_each(parts)
    _require_start_and_finish(source.notebook, cells)
    _refuse_calls_to_stubs(parts)
    _refuse_copied_answers(source, parts)
    return parts


def dependencies(parts: Sequence[Part]) -> dict[str, set[str]]:
    """For each top-level definition, the names that it uses, directly or through the others."""
    uses = {
        node.name: {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        for part in parts
        for node in part.cell.statements
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    for middle, reached in uses.items():
        for used in uses.values():
            if middle in used:
                used |= reached
    return uses


def _part(cell: SourceCell, question: Question | None) -> Part:
    if question:
        return Part(cell, "question", question.id, question)
    marked = regions(cell)
    for region in marked:
        if cell.kind == "markdown" or region.name != SOLUTION:
            problem = f'BEGIN {region.name} is in no question. Use a cell with `question="id"`.'
            raise cell.error(problem, region.begin)
    calls = [*_kit_calls(cell, "check"), *_kit_calls(cell, "experiment")]
    if marked and calls:
        raise cell.error("a check shares an answer's cell. Put `# %%` above it.", calls[0].lineno)
    if marked:
        return Part(cell, "answer", _answered(cell, marked))
    return _graded(cell, calls) if calls else Part(cell, "given")


def _kit_calls(cell: SourceCell, name: str) -> Iterator[ast.Call]:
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


def _require_start_and_finish(path: Path, cells: Sequence[SourceCell]) -> None:
    code = [cell for cell in cells if cell.statements]
    if not code:
        raise error_at(path, 1, "there is no code cell. Start from `autograder new NAME`.")
    for cell, call, which in ((code[0], "start", "first"), (code[-1], "finish", "last")):
        if not any(_kit_calls(cell, call)):
            raise cell.error(f"the {which} code cell must call `mlkit.{call}()`. Add it.")


def _refuse_calls_to_stubs(parts: Sequence[Part]) -> None:
    """The untouched notebook must run from top to bottom."""
    exercises = {part.name for part in parts if part.role == "answer"}
    unready = exercises | {name for name, used in dependencies(parts).items() if used & exercises}
    for part in parts:
        nodes: list[ast.AST] = list(part.cell.statements)
        while nodes:
            node = nodes.pop(0)
            if isinstance(node, ast.Call) and (name := ast.unparse(node.func)) in unready:
                problem = f"`{name}` fails until the work is done. Move this call into a function"
                raise part.cell.error(f"{problem} for `mlkit.show`.", node.lineno)
            if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.Try):
                nodes += ast.iter_child_nodes(node)


def _refuse_copied_answers(source: Source, parts: Sequence[Part]) -> None:
    """A whole answer, line for line, may appear nowhere in what students receive."""
    hidden = [(part.name, region) for part in parts for region in regions(part.cell)]
    notebook = [
        (number, line)
        for part in parts
        for number, line in part.cell.numbered()
        if not any(region.begin <= number <= region.end for _, region in hidden)
    ]
    checks = source.checks.read_text("utf-8", "replace") if source.checks.is_file() else ""
    released = {source.notebook: notebook, source.checks: list(enumerate(checks.split("\n"), 1))}
    for path, numbered in released.items():
        written = [(number, line.strip()) for number, line in numbered if line.strip()]
        lines = [line for _, line in written]
        for name, region in hidden:
            answer = [line.strip() for line in region.lines if line.strip()]
            for place, (number, _) in enumerate(written):
                if answer and lines[place : place + len(answer)] == answer:
                    problem = f"this repeats the answer to `{name}`, and students get it."
                    raise error_at(path, number, f"{problem} Take another route.")
