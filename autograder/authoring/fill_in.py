"""Fills in a released notebook as a student would."""

import ast
import copy
from collections.abc import Mapping
from typing import Any


def answer_id(exercise: str) -> str:
    """The id of the cell that holds a function. The exercise's own id belongs to its check."""
    return f"{exercise}-answer"


def filled(
    released: Mapping[str, Any], code: Mapping[str, str], written: Mapping[str, str]
) -> dict[str, Any]:
    """A copy in which `code` replaces the stubs that it names, and `written` answers questions."""
    notebook = copy.deepcopy(dict(released))
    cells = {cell.get("id"): cell for cell in notebook["cells"]}
    for exercise, text in code.items():
        cell = cells[answer_id(exercise)]
        cell["source"] = _replace_function("".join(cell["source"]), exercise, text)
    for question, text in written.items():
        cells[question]["source"] = text
    return notebook


def _replace_function(cell: str, name: str, text: str) -> str:
    stub = next(
        n for n in ast.parse(cell).body if isinstance(n, ast.FunctionDef) and n.name == name
    )
    first = min([stub.lineno, *(decorator.lineno for decorator in stub.decorator_list)])
    lines = cell.split("\n")
    lines[first - 1 : stub.end_lineno] = [text.strip("\n")]
    return "\n".join(lines)
