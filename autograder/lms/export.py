"""The `export` command, and the plain sheet of grades that it writes by default."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.console import counted
from autograder.course.course import Course, current_course
from autograder.course.grading import note_old_checks
from autograder.course.standings import standings
from autograder.errors import UserError
from autograder.lms.fill_sheet import fill
from autograder.lms.grades import Grade, counting, grade_of
from autograder.lms.notices import Notices
from autograder.lms.people import Person
from autograder.lms.register import Register, course_ids, described
from autograder.lms.sheets import as_csv, points
from autograder.writing import write_output


def export(
    assignment: str | None, into: Path | None, column: str | None, partial: bool, out: Path
) -> None:
    course, notices = current_course(), Notices()
    if assignment:
        course.source(assignment)
    if column and not (into and assignment):
        raise UserError("--column picks one assignment's column in a sheet. Give A and --into too.")
    with course.lock():
        if into:
            data, count = fill(course, assignment, into, column, partial, notices)
        else:
            data, count = _plain(course, assignment, partial, notices)
    write_output(out, data)
    notices.show(f"Wrote {counted(count, 'grade')} to {out}.")
    for name in [assignment] if assignment else course.assignments():
        note_old_checks(course, name)


def _plain(
    course: Course, assignment: str | None, partial: bool, notices: Notices
) -> tuple[bytes, int]:
    register = Register(course)
    presumed = register.people.presumed()
    table: defaultdict[Person, dict[str, Grade]] = defaultdict(dict)
    titles = [assignment] if assignment else course.assignments()
    for title in titles:
        grades = [grade_of(standing, partial) for standing in standings(course, title)]
        if not assignment and not any(grade.handed_in for grade in grades):
            notices.add("Left blank, as nothing has been handed in", title)
            continue
        by_person = defaultdict(list)
        for grade in grades:
            owner = register.owner(title, grade.student)
            by_person[presumed[owner] if owner else Person()].append(grade)
        for person, theirs in by_person.items():
            grade = table[person][title] = counting(theirs, register, title, notices)
            grade.tell(notices, title, described(grade.student, person.name))

    header = ["student", "name", "email", "sis_id", "lms_id"]
    header += ["score", "max_score", "late_penalty", "status"] if assignment else titles
    rows = sorted(
        [*_who(person, list(grades.values())), *_cells(grades, titles, detailed=bool(assignment))]
        for person, grades in table.items()
    )
    count = sum(grade.score is not None for grades in table.values() for grade in grades.values())
    return as_csv([header, *rows]), count


def _who(person: Person, grades: Sequence[Grade]) -> list[str]:
    student = next(iter(course_ids(person)), grades[0].student)
    return [student, person.name, person.one("email"), person.one("sis"), person.one("canvas")]


def _cells(grades: dict[str, Grade], titles: Sequence[str], detailed: bool) -> list[str]:
    scores = (grades[title].score if title in grades else None for title in titles)
    cells = ["" if score is None else points(score, 4) for score in scores]
    if detailed:
        grade = grades[titles[0]]
        cells += [
            points(grade.most),
            points(grade.penalty, 4) if grade.penalty else "",
            grade.status,
        ]
    return cells
