"""`autograder gradescope`: packs the judge, one source and its drawn cases into a zip."""

import importlib.metadata
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from autograder.assignment.assignment import Assignment, load_assignment
from autograder.assignment.source import LOOSE_SEED, PACKAGE, find_source
from autograder.course.course import find_course
from autograder.errors import UserError
from autograder.judge.case_cache import CaseCache
from autograder.kit.running.wire import SUFFIX
from autograder.lms.gradescope import zip_settings
from autograder.writing import write_atomic, zipped

_SCRIPTS = Path(__file__).with_name("scripts")
_PARTS = ("kit", "sandbox", "assignment", "judge", "lms/gradescope")
_JUDGE_NEEDS = (
    "filelock",
    "hypothesis",
    "ipython",
    "landlockpy",
    "matplotlib",
    "nbformat",
    "numpy",
)
_STUDENTS_USE = ("pandas", "scikit-learn", "scipy", "tqdm")
_LEAST_MEMORY_MB = 384


def gradescope(
    assignment: str,
    out: Path | None,
    visibility: str,
    extras: Sequence[str],
    minutes: int,
    memory: int,
) -> None:
    if minutes < 2 or memory < _LEAST_MEMORY_MB:
        raise UserError(
            f"Grading needs at least 2 minutes and {_LEAST_MEMORY_MB} MB. Give --minutes and "
            "--memory as they are set in Gradescope."
        )
    course = find_course(Path.cwd())
    source = course.source(assignment) if course else find_source(assignment)
    loaded = load_assignment(source)
    seed = course.seed if course else LOOSE_SEED
    chosen = zip_settings.ZipSettings(source.name, seed, visibility, minutes, memory)
    files = {
        zip_settings.FILE: chosen.to_bytes(),
        **_requirements(loaded.lesson.packages, extras),
        **_tree(source.folder, f"{zip_settings.SOLUTIONS}/{source.name}", "**/*"),
        **_tree(PACKAGE, PACKAGE.name, "*.py"),
        **_cases(loaded, seed),
    }
    for part in _PARTS:
        files |= _tree(PACKAGE / part, f"{PACKAGE.name}/{part}", "**/*.py")
    # A checkout on Windows may have changed the line ends, which bash cannot read.
    scripts = {path.name: path.read_bytes().replace(b"\r\n", b"\n") for path in _SCRIPTS.iterdir()}
    out = out or Path(f"{source.name}-gradescope.zip")
    write_atomic(out, zipped(files | scripts, executable=scripts))
    out.chmod(0o600)
    print(f"Wrote {out}. It holds the solutions, so keep it from students.")
    print(f"In Gradescope, upload it under Configure Autograder, for {loaded.max_score:g} points.")


def _cases(assignment: Assignment, seed: int) -> dict[str, bytes]:
    """Drawn here, because another version of Hypothesis would draw others."""
    with tempfile.TemporaryDirectory() as folder:
        CaseCache(assignment, seed, Path(folder)).prepare(assignment.exercises)
        return _tree(Path(folder), zip_settings.CASES, f"**/*{SUFFIX}")


def _requirements(imported: Sequence[str], extras: Sequence[str]) -> dict[str, bytes]:
    """Ranges and not pins, since Gradescope's Python may be older than this one."""
    providers = importlib.metadata.packages_distributions()
    lesson = [providers.get(name, [name])[0] for name in imported]
    ours = map(Requirement, importlib.metadata.requires("ml-autograder") or ())
    ranges = {need.name: str(need.specifier) for need in ours}
    wanted = {
        name: name + ranges.get(name, "") for name in (*_JUDGE_NEEDS, *_STUDENTS_USE, *lesson)
    }
    for text in extras:
        try:
            need = Requirement(text)
        except InvalidRequirement:
            raise UserError(f"{text!r} is not a package. Name it as you would to pip.") from None
        wanted[need.name.lower()] = str(need)
    torch = [wanted.pop("torch")] if "torch" in wanted else []
    return {"requirements.txt": _lines(wanted.values()), "requirements-torch.txt": _lines(torch)}


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in sorted(lines)).encode()


def _tree(folder: Path, name: str, pattern: str) -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in folder.glob(pattern) if path.is_file())
    return {
        f"{name}/{path.as_posix()}": (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }
