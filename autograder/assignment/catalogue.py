"""The wrong and the right answers that staff keep beside a lesson."""

import ast
import copy
import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

REFERENCE_MODULE = "reference"  # `from reference import predict` gives the lesson's own answer


@dataclass(frozen=True)
class KnownAnswer:
    exercise: str
    name: str
    hint: str
    function: Callable[..., Any] = field(repr=False)
    tree: ast.Module = field(repr=False)

    @functools.cached_property
    def code(self) -> str:
        """The attempt as a student hands it in: under the exercise's name, with its helpers."""
        own = next(n for n in self.tree.body if self.function.__name__ in _bound(n))
        assert isinstance(own, ast.FunctionDef)
        renamed = copy.copy(own)
        renamed.name, renamed.decorator_list = self.exercise, own.decorator_list[1:]
        if ast.get_docstring(own):
            renamed.body = own.body[1:] or [ast.Pass()]
        needed, helpers = _mentioned(renamed), set[ast.stmt]()
        candidates = [node for node in self.tree.body if not _is_staff_only(node)]
        while more := [n for n in candidates if n not in helpers and needed & _bound(n)]:
            helpers.update(more)
            needed.update(*map(_mentioned, more))
        nodes = [*(node for node in candidates if node in helpers), renamed]
        return "\n\n\n".join(map(ast.unparse, nodes)) + "\n"


def known_answers(names: Mapping[str, Any], tree: ast.Module) -> list[KnownAnswer]:
    """Several forms of one mistake may share its name, and then only the first needs the hint."""
    hints: dict[tuple[str, str], str] = {}
    known = []
    for item in names.values():
        if inspect.isfunction(item) and (mark := getattr(item, "attempt", None)):
            own = " ".join((inspect.getdoc(item) or "").split())
            shared = hints.setdefault(mark, own)
            known.append(KnownAnswer(mark[0], mark[1], own or shared, item, tree))
    return known


def _is_staff_only(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == REFERENCE_MODULE or (node.module or "").endswith(".checking")
    marks = [ast.unparse(decorator) for decorator in getattr(node, "decorator_list", ())]
    return any(mark.startswith(("mistake_of", "answer_of")) for mark in marks)


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _mentioned(node: ast.stmt) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
