"""The course kit: data generators, plots, and the checks that a lesson calls.

Students import it as `mlkit`. Its parts load on first use, so that `start` can say what is missing
from an environment that has nothing installed yet.
"""

import importlib
from types import ModuleType

from .notebook.lesson_calls import check, experiment, finish, show, start

__all__ = ["check", "experiment", "finish", "show", "start"]


def __getattr__(name: str) -> ModuleType:
    if name in ("data", "models", "networks", "plots"):
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"mlkit has nothing called {name!r}")
