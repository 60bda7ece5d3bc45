"""Makes nbgrader's converters, and so the formgrader's buttons, run our commands."""

import contextlib
import fnmatch
import glob
import subprocess
import sys
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.converters.base import BaseConverter
from traitlets import import_item

from autograder.course.configuration import absolute_url
from autograder.course.course import Course, course_at
from autograder.errors import UserError


class Handover(Exporter):
    """Stands where nbgrader builds its exporter, and gives back the one that it would have built.

    That is the only point that can be configured between nbgrader's listing the submissions and
    its opening them. A preprocessor comes too late: by then links have been followed, and a
    renamed or damaged notebook has been given 0.
    """

    def __new__(cls, *, parent: Any, config: Any) -> Any:
        usual = config.BaseConverter.get("exporter_class", parent.trait_defaults("exporter_class"))
        prefix = "" if isinstance(parent, Autograde) else f"{type(parent).__name__.lower()}_"
        exporter = config.Handover.get(f"{prefix}exporter_class", usual)
        try:
            _take_ours(parent, config.Handover.get("unconfined") is True)
        except UserError as error:
            parent.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        build = import_item(exporter) if isinstance(exporter, str) else exporter
        return build(parent=parent, config=config)


def _list_submissions(converter: Any) -> None:
    """nbgrader gives up, before it builds the exporter, unless it sees an `.ipynb` at the top of
    someone's folder. No setting reaches that step, so this takes the method's place.
    """
    asked, ours = converter.coursedir, []
    if converter.exporter_class is Handover:
        with contextlib.suppress(UserError):  # `_take_ours` reports it
            if course := course_at(Path(asked.root)):
                names = fnmatch.filter(course.assignments(), asked.assignment_id)
                ours = [name for name in names if _words(converter, course, name)]
    converter.assignments, converter.notebooks = {}, []
    if asked.assignment_id not in ours:
        with contextlib.suppress(*([NbGraderException] if ours else [])):
            _nbgraders_listing(converter)


# nbgrader imports this module when it makes the converter, which is before it starts it.
_nbgraders_listing = BaseConverter.init_notebooks
for _converter in (Autograde, GenerateAssignment, GenerateFeedback):
    _converter.init_notebooks = _list_submissions


def _words(converter: Any, course: Course, name: str) -> list[str]:
    """The command that does this converter's job. Empty if there is nobody to grade."""
    if not isinstance(converter, Autograde):
        return [
            "feedback" if isinstance(converter, GenerateFeedback) else "release",
            name,
            "--draft",
        ]
    asked, everyone = converter.coursedir, course.students_in("submitted", name)
    named = set(fnmatch.filter(everyone, asked.student_id)) | {asked.student_id}
    chosen = named.intersection(everyone) - set(asked.student_id_exclude.split(","))
    only = [f"--student={student}" for student in sorted(chosen)] * (len(chosen) < len(everyone))
    return ["grade", name, *["--force"] * converter.force, *only] if chosen else []


def _take_ours(converter: Any, unconfined: bool) -> None:
    """Does the job for our assignments, and takes them off the converter's list."""
    asked = converter.coursedir
    course = course_at(Path(asked.root))
    if course is None:
        raise UserError(f"{asked.root} has no autograder.toml. Run `autograder init` there.")
    if course.was_ours(asked.assignment_id):
        course.source(asked.assignment_id)  # without its source, nbgrader would run it unconfined
    for name in fnmatch.filter(course.assignments(), asked.assignment_id):
        _require_same_places(course, asked, name)
        for path in fnmatch.filter(converter.assignments, _listed_as(converter, name)):
            del converter.assignments[path]
        if words := _words(converter, course, name):
            options = ["--unconfined"] * (unconfined and words[0] == "grade")
            run_command(course, [*words, *options], converter.log)


def _listed_as(converter: Any, name: str) -> str:
    """A pattern for the paths under which the converter lists this assignment."""
    student = "." if isinstance(converter, GenerateAssignment) else "\0"
    template: str = converter._format_source(name, student)
    return glob.escape(template).replace("\0", "*")


def _require_same_places(course: Course, asked: Any, name: str) -> None:
    theirs = Path(asked.format_path(asked.submitted_directory, "student", name)).resolve()
    same_book = absolute_url(course.root, asked.db_url) == course.db_url
    if not same_book or theirs != course.submitted("student", name).resolve():
        raise UserError(
            f"{name} is graded with the folders and gradebook that nbgrader_config.py names. "
            "Set them there, not on the command line."
        )


def run_command(course: Course, words: list[str], log: Any) -> None:
    # A process of its own: the formgrader's server outlives any edit to a source, and the judge
    # must not fork from it.
    command = [sys.executable, "-m", "autograder", *words]
    log.info("Handing %s to `autograder %s`", words[1], words[0])
    done = subprocess.run(
        command, cwd=course.root, capture_output=True, text=True, errors="replace", check=False
    )
    for line in done.stdout.splitlines():
        log.info("%s", line)
    if done.returncode:
        cause = done.stderr.strip() or f"autograder ended with status {done.returncode}."
        if "--unconfined" in cause:
            cause += " Here that is `c.Handover.unconfined = True` in nbgrader_config.py."
        raise UserError(cause)
