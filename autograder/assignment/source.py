"""Where an assignment's source lives, and when it has changed. Nothing here runs it."""

import difflib
import functools
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder import PACKAGE
from autograder.errors import UserError

# A wheel carries the sources and their recordings inside the package, and a checkout beside it.
_IS_WHEEL = (PACKAGE / "bundled").is_dir()
BUNDLED = PACKAGE / "bundled" if _IS_WHEEL else PACKAGE.parent / "solutions"
BUNDLED_BUILDS = PACKAGE / "built" if _IS_WHEEL else PACKAGE.parent / "assignments"
JUDGE_PARTS = ("kit", "sandbox", "assignment", "judge")  # the code that can change a verdict
COURSE_FILE = "autograder.toml"
ORDER_FILE = "order.txt"
HELPERS = "helpers"  # the module in mistakes/ that the others may import from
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
    def mistakes(self) -> list[Path]:
        """The catalogue is one file, a folder of them, or absent. Shared helpers come first."""
        split = sorted(self.folder.glob("mistakes/[!.]*.py"), key=lambda p: (p.stem != HELPERS, p))
        return [path for path in (self.folder / "mistakes.py", *split) if path.is_file()]

    @property
    def answers(self) -> Path:
        """Right answers written differently, and mutants known to be right, for the audit."""
        return self.folder / "answers.py"

    def files(self) -> dict[str, bytes]:
        """Everything that the source is made of, by its path in the folder."""
        paths = self.notebook, self.checks, *self.mistakes, self.answers
        return {p.relative_to(self.folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}

    def fingerprint(self) -> str:
        """Changes whenever a verdict could: with the source, or with the code that judges."""
        own = [data for name, data in self.files().items() if name != self.answers.name]
        return _digest([*own, judge_digest().encode()])[:24]


def sources_in(folder: Path) -> dict[str, Source]:
    """In the order of the folder's `order.txt`, and then by name."""
    found = {path.parent.name: Source(path.parent) for path in sorted(folder.glob("*/notebook.py"))}
    order = folder / ORDER_FILE
    listed = order.read_text("utf-8-sig", "replace").casefold() if order.is_file() else ""
    words = re.findall(r"[\w-]+", re.sub("#.*", "", listed))
    return {name: found[name] for w in words for name in found if name.casefold() == w} | found


def is_course(folder: Path) -> bool:
    """A spare copy of the settings, kept in some other folder, does not make that a course."""
    signs = folder / "solutions", folder / ".autograder" / "seed"
    return (folder / COURSE_FILE).is_file() and any(sign.exists() for sign in signs)


def nearest_solutions(start: Path | None = None) -> Path | None:
    """The `solutions` folder of the course or checkout that holds `start`, or this folder.

    A course's own comes before any that lies deeper in it, which a student may have handed in.
    """
    start = (start or Path.cwd()).resolve()
    places = [start, *start.parents]
    courses = list(filter(is_course, places))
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


def package_files(*parts: str) -> dict[str, bytes]:
    """The code in these folders of this package, with the same line ends on every system."""
    paths = (path for part in parts for path in (PACKAGE / part).rglob("*.py"))
    files = {path.relative_to(PACKAGE).as_posix(): path for path in paths}
    return {name: files[name].read_bytes().replace(b"\r\n", b"\n") for name in sorted(files)}


@functools.cache
def judge_digest() -> str:
    return _digest(package_files(*JUDGE_PARTS).values())


def _digest(files: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(files).replace(b"\r\n", b"\n")).hexdigest()
