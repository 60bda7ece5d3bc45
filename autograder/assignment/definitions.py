"""Follows names from the top-level statements that use them to those that define them."""

import ast
import functools
import symtable
from collections.abc import Iterable, Sequence

from autograder.kit.notebook.statements import bound_names


def needed_by(users: Iterable[ast.stmt], among: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements that define what `users` use, directly or through each other, in order."""
    defines = {node: bound_names(node) for node in among}
    names, found = set[str]().union(*map(_globals_used, users)), set[ast.stmt]()
    while more := [node for node in among if node not in found and names & defines[node]]:
        found.update(more)
        names.update(*map(_globals_used, more))
    return [node for node in among if node in found]


@functools.lru_cache(4096)
def _globals_used(node: ast.stmt) -> frozenset[str]:
    """Python's own rules of scope decide, so that an argument `X` is not the notebook's `X`."""
    tables, names = [symtable.symtable(ast.unparse(node), "", "exec")], set[str]()
    for table in tables:
        tables += table.get_children()
        names.update(s.get_name() for s in table.get_symbols() if s.is_global())
    return frozenset(names - bound_names(node))
