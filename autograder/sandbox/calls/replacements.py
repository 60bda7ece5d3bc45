"""Puts other functions in place of a student's own, however their code refers to them."""

import sys
from collections.abc import Callable, Mapping
from types import CodeType, FunctionType
from typing import Any

_ABSENT = object()
_PLACEHOLDER = "the function to call"


class Replacements:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._undo: list[Callable[[], None]] = []

    def apply(self, namespace: dict[str, Any], new: Mapping[str, Callable[..., Any]]) -> None:
        """First takes back the last replacements."""
        while self._undo:
            self._undo.pop()()
        scopes = [namespace, *self._own_modules()] if new else []
        for name, function in new.items():
            old = namespace.get(name)
            # A new body also reaches other names for it, defaults, partials and wrappers.
            is_own = any(getattr(old, "__globals__", None) is scope for scope in scopes)
            if is_own and type(old) is FunctionType and not old.__closure__:
                self._give_body(old, _forwarding_to(function))
            for scope in scopes:
                self._bind(scope, name, function)

    def _own_modules(self) -> list[dict[str, Any]]:
        # `vars`, because asking a lazy module for an attribute may import something.
        scopes = [vars(m) for m in list(sys.modules.values()) if hasattr(m, "__dict__")]
        return [scope for scope in scopes if str(scope.get("__file__")).startswith(self._folder)]

    def _give_body(self, function: FunctionType, code: CodeType) -> None:
        old, function.__code__ = function.__code__, code
        self._undo.append(lambda: setattr(function, "__code__", old))

    def _bind(self, scope: dict[str, Any], name: str, value: Any) -> None:
        old = scope.get(name, _ABSENT)
        scope[name] = value

        def undo() -> None:
            scope[name] = old
            if old is _ABSENT:
                del scope[name]

        self._undo.append(undo)


def _forwarding_to(function: Callable[..., Any]) -> CodeType:
    """Code that holds the function as a constant, so that it runs under anyone's globals."""
    source = f"lambda *args, **kwargs: {_PLACEHOLDER!r}.__call__(*args, **kwargs)"
    code: CodeType = eval(compile(source, "<stand-in>", "eval")).__code__
    constants = (function if value == _PLACEHOLDER else value for value in code.co_consts)
    return code.replace(co_consts=tuple(constants), co_name=function.__name__)
