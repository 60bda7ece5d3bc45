"""Refuses a source that would give an answer away, or fail in a student's hands."""

import ast
from collections.abc import Sequence
from pathlib import Path

from autograder.assignment.cells import error_at
from autograder.assignment.lesson import Lesson, read_lesson
from autograder.assignment.roles import Part, kit_calls
from autograder.assignment.source import Source


def releasable_lesson(source: Source) -> Lesson:
    lesson = read_lesson(source)
    _require_start_and_finish(source.notebook, lesson.parts)
    _refuse_calls_to_stubs(lesson)
    _refuse_copied_answers(source, lesson.parts)
    return lesson


def _require_start_and_finish(path: Path, parts: Sequence[Part]) -> None:
    code = [part.cell for part in parts if part.cell.statements]
    if not code:
        raise error_at(path, 1, "there is no code cell. Start from `autograder new NAME`.")
    for cell, call, which in ((code[0], "start", "first"), (code[-1], "finish", "last")):
        if not any(kit_calls(cell, call)):
            raise cell.error(f"the {which} code cell must call `mlkit.{call}()`. Add it.")


def _refuse_calls_to_stubs(lesson: Lesson) -> None:
    """The untouched notebook must run from top to bottom."""
    exercises = set(lesson.functions)
    unready = exercises | {name for name, used in lesson.uses.items() if used & exercises}
    for part in lesson.parts:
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
    hidden = [(part.name, region) for part in parts for region in part.regions]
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
