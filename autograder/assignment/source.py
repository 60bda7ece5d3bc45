"""Where an assignment's source lives, and when it has changed. Nothing here runs it."""

import difflib
import functools
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the sources and their recordings inside the package, and a checkout beside it.
_IS_WHEEL = (PACKAGE / "bundled").is_dir()
BUNDLED = PACKAGE / "bundled" if _IS_WHEEL else PACKAGE.parent / "solutions"
BUNDLED_BUILDS = PACKAGE / "built" if _IS_WHEEL else PACKAGE.parent / "assignments"
COURSE_FILE = "autograder.toml"
LOOSE_SEED = 0x6C6F6F7365  # for files graded outside a course, which has a secret seed of its own


@dataclass(frozen=True)
class Source:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def notebook(self) -> Path:
        return self.folder / "notebook.py"

    @property
    def checks(self) -> Path:
        return self.folder / "checks.py"

    @property
    def mistakes(self) -> Path:
        return self.folder / "mistakes.py"

    @property
    def answers(self) -> Path:
        """Right answers written differently, and mutants known to be right, for the audit."""
        return self.folder / "answers.py"

    def fingerprint(self) -> str:
        """Changes whenever a verdict could: with the source, or with the code that judges."""
        own = [path for path in (self.notebook, self.checks, self.mistakes) if path.is_file()]
        return hashlib.sha256(f"{_digest(own)} {judge_digest()}".encode()).hexdigest()[:24]


def sources_in(folder: Path) -> dict[str, Source]:
    return {path.parent.name: Source(path.parent) for path in sorted(folder.glob("*/notebook.py"))}


def nearest_solutions(start: Path | None = None) -> Path | None:
    """The `solutions` folder of the course or checkout that holds `start`, or this folder.

    A course's own comes before any that lies deeper in it, which a student may have handed in.
    """
    start = (start or Path.cwd()).resolve()
    places = [start, *start.parents]
    courses = [folder for folder in places if (folder / COURSE_FILE).is_file()]
    folders = (folder / "solutions" for folder in courses[-1:] or places)
    return next((folder for folder in folders if sources_in(folder)), None)


def find_source(name: str, solutions: Path | None = None) -> Source:
    """Looks in `solutions`; by default the nearest one, or else among the bundled sources."""
    known = sources_in(solutions or nearest_solutions() or BUNDLED)
    if name in known:
        return known[name]
    close = difflib.get_close_matches(name.lower(), known, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."
    raise UserError(f"There is no assignment called {name!r}. {advice}")


@functools.cache
def judge_digest() -> str:
    parts = ("kit", "sandbox", "assignment", "judge")
    paths = (path for part in parts for path in (PACKAGE / part).rglob("*.py"))
    return _digest(sorted(paths, key=Path.as_posix))


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()
