"""Makes `import mlkit` give this package's kit, whatever copy of it lies beside a submission."""

import importlib
import importlib.abc
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from autograder.kit.manifest import KIT_NAME


class _KitFinder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != KIT_NAME or not importlib.util.find_spec(_real(name)):
            return None
        return ModuleSpec(name, self)

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_real(module.__name__))


def _real(name: str) -> str:
    return "autograder.kit" + name.removeprefix(KIT_NAME)


def supply_kit() -> None:
    """Both names then mean the same modules, and the lesson's kit calls return at once."""
    if not any(isinstance(finder, _KitFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _KitFinder())
    vars(importlib.import_module("autograder.kit"))["silent"] = True
