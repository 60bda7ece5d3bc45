"""Puts other functions in place of a student's own, wherever their code would look them up."""

import sys
from collections.abc import Callable, Collection, Mapping
from types import FunctionType
from typing import Any

_ABSENT = object()


class Replacements:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._undo: list[Callable[[], None]] = []

    def apply(
        self, namespace: dict[str, Any], new: Mapping[str, Any], exercises: Collection[str]
    ) -> None:
        """First takes back the last replacements."""
        while self._undo:
            self._undo.pop()()
        if not new:
            return
        by_identity = {
            id(namespace[name]): new[name] for name in new if callable(namespace.get(name))
        }
        for scope in (namespace, *self._own_modules()):
            for name, value in list(scope.items()):
                if id(value) in by_identity and name not in exercises:  # another name for it
                    self._set(scope, name, by_identity[id(value)])
                elif type(value) is FunctionType and value.__globals__ is scope:
                    self._replace_defaults(value, by_identity)
            for name, function in new.items():
                self._set(scope, name, function)

    def _own_modules(self) -> list[dict[str, Any]]:
        # `vars`, because asking a lazy module for an attribute may import something.
        scopes = [vars(m) for m in list(sys.modules.values()) if hasattr(m, "__dict__")]
        return [scope for scope in scopes if str(scope.get("__file__")).startswith(self._folder)]

    def _set(self, scope: dict[str, Any], name: str, value: Any) -> None:
        old = scope.get(name, _ABSENT)
        scope[name] = value

        def undo() -> None:
            scope[name] = old
            if old is _ABSENT:
                del scope[name]

        self._undo.append(undo)

    def _replace_defaults(self, function: FunctionType, by_identity: Mapping[int, Any]) -> None:
        for name, value in (function.__kwdefaults__ or {}).items():
            if id(value) in by_identity:
                self._set(function.__kwdefaults__ or {}, name, by_identity[id(value)])
        if old := function.__defaults__:
            function.__defaults__ = tuple(by_identity.get(id(value), value) for value in old)
            self._undo.append(lambda: setattr(function, "__defaults__", old))
