"""`autograder init`: makes a course, or adds the assignments to an nbgrader course."""

import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from traitlets.config import Config

from autograder.assignment.source import BUNDLED, COURSE_FILE, ORDER_FILE, sources_in
from autograder.console import list_under, near, say
from autograder.course import configuration, settings
from autograder.course.configuration import HANDOVER, TEMPLATES
from autograder.course.course import Course, find_course
from autograder.course.gradebook.rows import read_listing
from autograder.course.times import find_zone, local_zone
from autograder.errors import UserError
from autograder.sandbox.confinement.confine import why_unconfinable
from autograder.writing import replacing, write_atomic

MARKER = "# Added by `autograder init`: keep these lines last."


@dataclass(frozen=True)
class _New:
    """What a course that does not exist yet needs to be told."""

    course_id: str
    exchange: Path


def init(
    folder: Path,
    exchange: Path | None = None,
    course_id: str | None = None,
    timezone: str | None = None,
    made_up: bool = False,
) -> None:
    """Can be run again: it adds what is missing and overwrites nothing."""
    root = folder.resolve()
    zone = find_zone(timezone) if timezone else None
    if root.exists() and not root.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for the course.")
    if outer := find_course(root.parent):
        raise UserError(f"{folder} is inside the course {outer.root}. Name a folder outside it.")
    if any((root / name).exists() for name in (configuration.FILE, "gradebook.db", "source")):
        if exchange or course_id:
            raise UserError(
                f"{folder} is already a course, and keeps its id and exchange. "
                f"Change them in its {configuration.FILE}."
            )
        _add_to_config(root)
    else:
        _create(root, _plan(root, exchange, course_id), is_named=bool(exchange))
    course = Course(root)
    if not (root / COURSE_FILE).exists():
        write_atomic(root / COURSE_FILE, (TEMPLATES / COURSE_FILE).read_bytes())
        theirs = course.config.Exchange.get("timezone", "")
        zone = zone or (find_zone(theirs) if "/" in theirs else local_zone())
    changes: dict[tuple[str, ...], object] = {
        ("timezone",): zone and zone.key,
        ("made_up",): made_up,
    }
    if chosen := {key: value for key, value in changes.items() if value}:
        settings.change_settings(root, chosen)
    with course.lock():
        course.seed  # noqa: B018 (drawn now, so that a backup of the new course has it)
        clashes = _add_sources(course)
        course.show_drafts()
    _describe(course, clashes)


def _plan(root: Path, exchange: Path | None, course_id: str | None) -> _New:
    if root.is_dir() and (root in Path.home().parents or root == Path.home()):
        raise UserError(
            f"A course is closed to everyone else, so it cannot be {root}. Name a new folder."
        )
    exchange = exchange.resolve() if exchange else root.with_name(f"{root.name}-exchange")
    if exchange.is_relative_to(root) or root.is_relative_to(exchange):
        raise UserError("Students write to the exchange. Choose a folder apart from the course.")
    if course_id and not re.fullmatch(r"\w[\w.-]*", course_id):
        raise UserError(f"{course_id!r} cannot be a course's id. Use letters, digits, _ and -.")
    return _New(course_id or re.sub(r"[^\w-]+", "-", root.name).strip("-") or "course", exchange)


def _create(root: Path, new: _New, is_named: bool) -> None:
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    root.chmod(0o700)
    site = configuration.load_config(root)
    has_exchange = configuration.plug_in_steps(site) or ("root" in site.Exchange and not is_named)
    if not (has_exchange or new.exchange.is_dir()):
        new.exchange.mkdir(parents=True)
        # nbgrader wants it open to all. The sticky bit stops a student from moving what is in it.
        new.exchange.chmod(0o1777)
    text = _config_text(
        site,
        new=True,
        course_id=new.course_id,
        exchange=None if has_exchange else str(new.exchange),
        beside=new.exchange.name if new.exchange.parent == root.parent else None,
    )
    write_atomic(root / configuration.FILE, text.encode())


def _add_to_config(root: Path) -> None:
    path = (root / configuration.FILE).resolve()
    theirs = path.read_bytes() if path.exists() else b""
    if HANDOVER.encode() in theirs:
        configuration.add_newer_lines(root)
        return
    config = configuration.load_config(root)
    if (actual := Path(config.CourseDirectory.root)) != root:
        raise UserError(
            f"nbgrader's configuration puts this course in {actual}. "
            "Run `autograder init` on that folder, or correct CourseDirectory.root."
        )
    with replacing(path) as draft:
        draft.write_bytes(theirs + b"\n" + _config_text(config, new=False).encode())
        if path.exists():
            shutil.copymode(path, draft)


def _config_text(theirs: Config, **values: object) -> str:
    return configuration.config_text(f"{configuration.FILE}.j2", theirs, marker=MARKER, **values)


def _add_sources(course: Course) -> list[str]:
    """Returns the names that the course already uses for something else."""
    clashes = []
    solutions = course.private_folder(course.solutions)
    present = sources_in(solutions)
    for name, source in sources_in(BUNDLED).items():
        if name in present:
            continue
        listed = read_listing(course, name) and not course.was_ours(name)
        if listed or course.has_own(name) or (solutions / name).exists():
            clashes.append(name)
            continue
        draft = course.state / "source"
        shutil.rmtree(draft, ignore_errors=True)
        for path, data in source.files().items():
            write_atomic(draft / path, data)
        draft.chmod(solutions.stat().st_mode)
        draft.rename(solutions / name)
    if not (solutions / ORDER_FILE).exists():
        write_atomic(solutions / ORDER_FILE, (BUNDLED / ORDER_FILE).read_bytes())
    return clashes


def _describe(course: Course, clashes: list[str]) -> None:
    names, config = course.assignments(), course.config
    say(f"The course is in {course.root}. Its time zone is {course.zone.key}.")
    say(f"Assignments, in solutions/: {', '.join(names) or 'none'}.")
    list_under("Not added, as the course has something else of the same name", clashes)
    if "plugin_class" in config.AssignLatePenalties or config.LateSubmissionPlugin:
        say("Your late plug-in keeps your own assignments. For these, see `autograder deadline`.")
    if reason := why_unconfinable():
        say(f"This machine cannot confine student code: {reason.rstrip('.')}.")
        say("Grade on a recent Linux, or add --unconfined for code that you trust.")
    else:
        say("This machine can confine student code, and will.")
    if course.id:
        say("\nStudents who use the exchange need this in their ~/.jupyter/nbgrader_config.py:\n")
        say(f"    c = get_config()\n    c.CourseDirectory.course_id = {course.id!r}")
        if "root" in config.Exchange:
            say(f"    c.Exchange.root = {config.Exchange.root!r}")
    if names:
        there = "" if course.root == Path.cwd() else f"cd {shlex.quote(near(course.root))} && "
        say(f"\nNext: {there}autograder release {names[0]}")
