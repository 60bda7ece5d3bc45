"""An assignment's source, run: its reference answers, its checks and its known mistakes."""

import contextlib
import functools
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.assignment.catalogue import REFERENCE_MODULE, KnownAnswer, known_answers
from autograder.assignment.lesson import parse, read_lesson
from autograder.assignment.source import Source
from autograder.errors import UserError
from autograder.kit.checking.rules import Exercise, declared
from autograder.kit.limits import Limits
from autograder.kit.running.runner import LocalRunner, error_text
from autograder.sandbox.mlkit_alias import supply_kit


class Assignment:
    def __init__(self, source: Source) -> None:
        supply_kit()
        self.source, self.name = source, source.name
        self.lesson = read_lesson(source)
        self.reference = self._run(source.notebook, self.lesson.reference)
        checks = vars(self._run(source.checks, _read(source.checks)))
        self.limits: Limits = checks.get("LIMITS", Limits())
        found = declared(checks)
        self._require_agreement(found)
        self.exercises = {name: found[name] for name in self.lesson.checked}
        self.max_score = sum(exercise.points for exercise in self.exercises.values())

    @functools.cached_property
    def runner(self) -> LocalRunner:
        """Calls the reference, in this process."""
        return LocalRunner(vars(self.reference), self.lesson.given, self.lesson.functions)

    @functools.cached_property
    def mistakes(self) -> list[KnownAnswer]:
        return self._staff_file(self.source.mistakes)[0]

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
            own = [frame for frame in frames if Path(frame.filename).parent == self.source.folder]
            if not own:
                raise
            where = f"{own[-1].filename}:{own[-1].lineno}"
            raise UserError(f"{where}: {error_text(error)}. Correct that line.") from error

    @functools.cached_property
    def _answers_file(self) -> tuple[list[KnownAnswer], dict[str, Any]]:
        return self._staff_file(self.source.answers)

    def _staff_file(self, path: Path) -> tuple[list[KnownAnswer], dict[str, Any]]:
        if not path.is_file():
            return [], {}
        text = _read(path)
        sys.modules[REFERENCE_MODULE] = self.reference
        try:
            names = vars(self._run(path, text))
        finally:
            del sys.modules[REFERENCE_MODULE]
        known = known_answers(names, parse(path, text))
        for attempt in known:
            if attempt.exercise not in self.lesson.functions:
                raise UserError(
                    f"{path}:{attempt.function.__code__.co_firstlineno}: there is no exercise "
                    f"{attempt.exercise!r}. Choose from: {', '.join(self.lesson.functions)}."
                )
        return known, names

    def _run(self, path: Path, text: str) -> ModuleType:
        module = ModuleType(f"{self.name}_{path.stem}")
        sys.modules[module.__name__] = module  # dataclasses look their module up
        with self.blaming_source():
            exec(compile(parse(path, text), str(path), "exec"), vars(module))
        return module

    def _require_agreement(self, found: dict[str, Any]) -> None:
        notebook, checks = self.source.notebook, self.source.checks
        for name, times in Counter(self.lesson.checked).items():
            if times > 1:
                raise _error(notebook, name, "is checked twice. Keep one of the two cells.")
            if name not in found:
                raise _error(notebook, name, "has no rules. Declare it in checks.py.")
            if not callable(getattr(self.reference, name, None)):
                raise _error(notebook, name, "is checked, but never defined. Add its `def`.")
            if isinstance(found[name], Exercise) != (name in self.lesson.functions):
                advice = "needs solution markers in its body if it is an exercise, and none if not."
                raise _error(notebook, name, advice)
        for name in found.keys() - set(self.lesson.checked):
            advice = "is never checked. Add its `mlkit.check` or `mlkit.experiment` to notebook.py."
            raise _error(checks, name, advice)


def load_assignment(source: Source) -> Assignment:
    return Assignment(source)


def _read(path: Path) -> str:
    if not path.is_file():
        raise UserError(f"{path} is missing. `autograder new NAME` shows what a source holds.")
    return path.read_text(encoding="utf-8-sig")


def _error(path: Path, name: str, text: str) -> UserError:
    """Points at the last line of code that starts something about `name`."""
    starts = (f"def {name}(", f"{name} =", f'mlkit.check("{name}"', f"mlkit.experiment({name})")
    lines = _read(path).split("\n")
    number = max((i for i, line in enumerate(lines, 1) if line.startswith(starts)), default=1)
    return UserError(f"{path}:{number}: `{name}` {text}")
