"""`autograder grade`: a course's submissions into its gradebook, or loose files to the screen."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from autograder.assignment.source import find_source
from autograder.console import counted, list_under, near, one_line, say
from autograder.course.course import Course, find_course
from autograder.course.grading import Options, grade_course, start_judging
from autograder.course.intake import valid_student_id
from autograder.course.records import StoredResult
from autograder.course.standings import standings, without_figures
from autograder.course.students import require_student
from autograder.course.summary import summarise
from autograder.errors import UserError
from autograder.judge.results import Result, write_results
from autograder.reports.standing import Standing
from autograder.writing import output

_KINDS = (".ipynb", ".py")


def grade(
    assignment: str,
    paths: Sequence[Path] = (),
    json_file: Path | None = None,
    jobs: int | None = None,
    unconfined: bool = False,
    scheduler: str | None = None,
    students: Sequence[str] | None = None,
    force: bool = False,
) -> None:
    course, options = find_course(Path.cwd()), Options(jobs, unconfined, scheduler)
    if json_file and (json_file.is_dir() or json_file.suffix.lower() in _KINDS):
        raise UserError(f"The results cannot be written over {json_file}. Name a .json file.")
    if paths and students:
        raise UserError("--student picks from a course's submissions. Leave it out with files.")
    if paths:
        failures = _grade_files(course, assignment, paths, json_file, options)
    elif course:
        failures = _grade_submitted(course, assignment, students, json_file, options, force)
    else:
        raise UserError(
            "This folder is not in a course. Change to one, or name the files to grade: "
            f"`autograder grade {assignment} FILE...`."
        )
    if failures:
        raise UserError(
            f"The grader failed on {counted(failures, 'submission')}, listed above and left "
            "without a score. Put the cause right and run again."
        )


def _grade_submitted(
    course: Course,
    assignment: str,
    only: Sequence[str] | None,
    json_file: Path | None,
    options: Options,
    force: bool,
) -> int:
    source = course.source(assignment)
    with course.lock():
        folders, before = course.submitters(assignment), course.records.entries(assignment)
        everyone = set(filter(valid_student_id, folders))
        # With no folder at all, the work was moved away for safe keeping, not withdrawn.
        everyone.update(before if folders else ())
        for student in only or ():
            require_student(student, everyone, f"has no {assignment} in submitted/")
        chosen = sorted(set(only or everyone))
        fresh = grade_course(course, source, chosen, options, force) if chosen else []
        after, shown = course.records.entries(assignment), chosen if only else None
        if json_file:
            _write(json_file, assignment, (s.result for s in standings(course, assignment, shown)))
        if chosen:
            say(f"{assignment}: {len(fresh):,} graded, {len(chosen) - len(fresh):,} unchanged.")
            summarise(standings(course, assignment, shown), totals=True)
        else:
            where = near(course.submitted("STUDENT", assignment))
            say(f"There is nothing to grade in {where}. Run `autograder collect {assignment}`.")
    unusable = [student for student in folders if not valid_student_id(student)]
    list_under("Not graded, as the name cannot be a student's id: rename the folder", unusable)
    moved = _moves(before, after)
    list_under("Automatic scores that moved", moved, most=500)
    if not moved and before.keys() & fresh:
        say("No score moved.")
    return sum(after[student].status == "error" for student in fresh)


def _moves(before: Mapping[str, StoredResult], after: Mapping[str, StoredResult]) -> list[str]:
    def score(entry: StoredResult) -> str:
        return entry.status if entry.score is None else f"{entry.score:g}"

    pairs = ((student, score(old), score(after[student])) for student, old in before.items())
    return sorted(f"{student}: {old} -> {new}" for student, old, new in pairs if old != new)


def _grade_files(
    course: Course | None,
    assignment: str,
    paths: Sequence[Path],
    json_file: Path | None,
    options: Options,
) -> int:
    source = course.source(assignment) if course else find_source(assignment)
    files = _by_student(paths)
    with ExitStack() as stack:
        judged = start_judging(stack, course, source, list(files.items()), options)
        found = {result.student: without_figures(result) for result, _ in judged}
    results = [found[student] for student in files]
    if json_file:
        _write(json_file, assignment, results)
    if len(results) == 1:
        for name, verdict in results[0].exercises.items():
            say(verdict.text(name))
        list_under("While the file loaded", results[0].notes)
    summarise((Standing(result.student, "", result) for result in results), totals=False)
    return sum(result.status == "error" for result in results)


def _by_student(paths: Sequence[Path]) -> dict[str, Path]:
    """A folder stands for the notebooks and scripts directly inside it."""
    files: dict[str, Path] = {}
    for given in paths:
        if not given.exists():
            raise UserError(f"There is no file {one_line(str(given))}. Check the path.")
        inside = sorted(given.glob("[!.]*")) if given.is_dir() else None
        found = [given] if inside is None else [p for p in inside if p.suffix.lower() in _KINDS]
        if not found:
            raise UserError(f"{one_line(str(given))} holds no .ipynb or .py file. Name the files.")
        for path in found:
            if path.stem in files:
                both = one_line(f"{files[path.stem]} and {path}")
                raise UserError(f"{both} would both be student {path.stem!r}. Rename one.")
            files[path.stem] = path.absolute()
    return files


def _write(path: Path, assignment: str, results: Iterable[Result]) -> None:
    with output(path) as target, target.open("w", encoding="utf-8") as file:
        write_results(file, assignment, results)
