"""Keeps drawn cases on disk, so that they are drawn once and every route replays the same ones."""

import contextlib
import itertools
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.assignment.assignment import Assignment
from autograder.judge.reference_key import ReferenceKey, screened
from autograder.kit.checking.answer_key import AnswerKey, Case
from autograder.kit.checking.generate import derive
from autograder.kit.checking.rules import Experiment
from autograder.kit.running.wire import SUFFIX, WireError, decode, encode

SOLUTIONS, CASES = "solutions", "cases"  # the two folders among the `portable_files`


class CaseCache:
    """Without a `cache` folder, cases last as long as this object."""

    def __init__(self, assignment: Assignment, seed: int, cache: Path | None = None) -> None:
        self._assignment, self._seed = assignment, seed
        self._loaded: dict[str, ReferenceKey | Case] = {}
        stamp = derive(assignment.source.fingerprint(), seed)
        self.label = f"{assignment.name}-{stamp:016x}"
        self.folder = cache and cache / self.label

    def __getitem__(self, name: str) -> ReferenceKey | Case:
        """A function's key, or an experiment's one case."""
        return self._get(name, wait=True)

    def stored(self, name: str) -> bytes:
        found = self[name]
        return found.to_bytes() if isinstance(found, ReferenceKey) else encode(found)

    def prepare(self, names: Iterable[str] | None = None) -> None:
        """First draws what no other process is drawing, so that workers share the job."""
        for wait, name in itertools.product((False, True), names or self._assignment.exercises):
            with contextlib.suppress(Timeout):
                self._get(name, wait)

    def _get(self, name: str, wait: bool) -> ReferenceKey | Case:
        if name in self._loaded:
            return self._loaded[name]
        if self.folder is None:
            found = self._decoded(name, self._drawn(name))
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            path = self.folder / (name + SUFFIX)
            with FileLock(path.with_suffix(".lock"), timeout=-1 if wait else 0):
                try:
                    found = self._decoded(name, path.read_bytes())
                except (FileNotFoundError, WireError):  # a file that was cut off never decodes
                    path.write_bytes(data := self._drawn(name))
                    found = self._decoded(name, data)
        return self._loaded.setdefault(name, found)

    def _drawn(self, name: str) -> bytes:
        with self._assignment.blaming_source():
            if isinstance(self._assignment.exercises[name], Experiment):
                return encode(screened(self._assignment, name, self._seed))
            key = ReferenceKey(self._assignment, name)
            key.draw(self._seed)
            return key.to_bytes()

    def _decoded(self, name: str, data: bytes) -> ReferenceKey | Case:
        if isinstance(self._assignment.exercises[name], Experiment):
            return Case(*decode(data))
        return ReferenceKey(self._assignment, name, AnswerKey.from_bytes(data))


def portable_files(
    assignment: Assignment, seed: int, cache: Path | None = None
) -> dict[str, bytes]:
    """The source and its cases, for a machine where another Hypothesis would draw other cases."""
    cases, name = CaseCache(assignment, seed, cache), assignment.name
    files = {f"{SOLUTIONS}/{name}/{path}": data for path, data in assignment.source.files().items()}
    for exercise in assignment.exercises:
        files[f"{CASES}/{cases.label}/{exercise}{SUFFIX}"] = cases.stored(exercise)
    return files
