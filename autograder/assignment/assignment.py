"""An assignment's source, run: its reference answers, its checks and its known mistakes."""

import ast
import contextlib
import functools
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.assignment.catalogue import REFERENCE_MODULE, KnownAnswer, known_answers
from autograder.assignment.cells import error_at, parse_file
from autograder.assignment.lesson import read_lesson
from autograder.assignment.source import HELPERS, Source
from autograder.errors import UserError
from autograder.kit.checking.rules import Exercise, declared
from autograder.kit.limits import Limits
from autograder.kit.notebook.statements import bound_names
from autograder.kit.running.runner import LocalRunner, error_text
from autograder.sandbox.mlkit_alias import supply_kit


class Assignment:
    def __init__(self, source: Source) -> None:
        supply_kit()
        self.source, self.name = source, source.name
        self.lesson = read_lesson(source)
        self.reference = self._run(source.notebook, ast.parse(self.lesson.reference))
        checks = vars(self._run(source.checks, tree := parse_file(source.checks)[1]))
        self.limits: Limits = checks.get("LIMITS", Limits())
        found = declared(checks)
        self._require_agreement(found, tree)
        self.exercises = {name: found[name] for name in self.lesson.checked}
        self.max_score = sum(exercise.points for exercise in self.exercises.values())

    @functools.cached_property
    def runner(self) -> LocalRunner:
        """Calls the reference, in this process."""
        return LocalRunner(vars(self.reference), self.lesson.given, self.lesson.functions)

    @functools.cached_property
    def mistakes(self) -> list[KnownAnswer]:
        return self._catalogue(self.source.mistakes)[0]

    @property
    def answers(self) -> list[KnownAnswer]:
        return self._answers_file[0]

    @property
    def equivalent(self) -> dict[str, str]:
        return dict(self._answers_file[1].get("EQUIVALENT", {}))

    @contextlib.contextmanager
    def blaming_source(self) -> Iterator[None]:
        """An error that passed through the source's own code is reported at its line there."""
        try:
            yield
        except UserError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if self.source.folder in Path(frame.filename).parents]
            if not own:
                raise
            where = f"{own[-1].filename}:{own[-1].lineno}"
            raise UserError(f"{where}: {error_text(error)}. Correct that line.") from error

    @functools.cached_property
    def _answers_file(self) -> tuple[list[KnownAnswer], dict[str, Any]]:
        return self._catalogue([self.source.answers] if self.source.answers.is_file() else [])

    def _catalogue(self, paths: Sequence[Path]) -> tuple[list[KnownAnswer], dict[str, Any]]:
        """The answers in these files, and the names that the last of them defines."""
        known, helpers, names = list[KnownAnswer](), list[ast.stmt](), {}
        for path in paths:
            tree = parse_file(path)[1]
            sys.modules[REFERENCE_MODULE] = self.reference
            try:
                names = vars(self._run(path, tree))
            finally:
                del sys.modules[REFERENCE_MODULE]
            known += known_answers(names, [*helpers, *tree.body])
            helpers += tree.body if path.stem == HELPERS else []
        for answer in known:
            if answer.exercise not in self.lesson.functions:
                code, choices = answer.function.__code__, ", ".join(self.lesson.functions)
                problem = f"there is no exercise {answer.exercise!r}. Choose from: {choices}."
                raise error_at(Path(code.co_filename), code.co_firstlineno, problem)
        return known, names

    def _run(self, path: Path, tree: ast.Module) -> ModuleType:
        inside = path.relative_to(self.source.folder).with_suffix("").parts
        module = ModuleType(f"{self.name}_{'.'.join(inside)}")
        sys.modules[module.__name__] = module  # for dataclasses, and for `from .helpers import`
        module.__package__ = module.__name__.rpartition(".")[0]
        with self.blaming_source():
            exec(compile(tree, str(path), "exec"), vars(module))
        return module

    def _require_agreement(self, found: dict[str, Any], checks: ast.Module) -> None:
        for name, part in self.lesson.checked.items():
            line = part.cell.statements[-1].lineno
            if name not in found:
                raise part.cell.error(f"`{name}` has no rules. Declare it in checks.py.", line)
            if isinstance(found[name], Exercise) != (name in self.lesson.functions):
                advice = "needs solution markers in its body if it is an exercise, and none if not."
                raise part.cell.error(f"`{name}` {advice}", line)
        for name in found.keys() - self.lesson.checked:
            line = max((n.lineno for n in checks.body if name in bound_names(n)), default=1)
            advice = "is never checked. Add its `mlkit.check` or `mlkit.experiment` to notebook.py."
            raise error_at(self.source.checks, line, f"`{name}` {advice}")
