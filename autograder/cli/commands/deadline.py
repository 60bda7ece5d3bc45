"""`autograder deadline` and `extend`. Each takes effect at once, and runs no student's code."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from autograder.console import list_under, say, table
from autograder.course.course import Course, current_course
from autograder.course.gradebook.assignments import ensure_entered, set_due
from autograder.course.gradebook.rows import read_listing
from autograder.course.gradebook.scores import update_gradebook
from autograder.course.intake import require_student_id
from autograder.course.settings import change_settings
from autograder.course.standings import standings
from autograder.course.students import students
from autograder.course.times import find_zone, parse_time, shown
from autograder.errors import UserError


def deadline(
    assignment: str | None = None,
    due: str | None = None,
    grace: float | None = None,
    penalty: float | None = None,
    timezone: str | None = None,
) -> None:
    course = current_course()
    source = course.source(assignment) if assignment else None
    if due and not source:
        raise UserError("--due belongs to one assignment. Name it: `autograder deadline A --due`.")
    zone = find_zone(timezone) if timezone else course.zone
    moment = parse_time(due, zone) if due and due.lower() != "none" else None
    late = ("late", assignment) if assignment else ("late",)
    wanted = {
        ("timezone",): timezone,
        (*late, "grace_minutes"): grace,
        (*late, "percent_per_day"): penalty,
    }
    changes = {key: value for key, value in wanted.items() if value is not None}
    names = [assignment] if assignment else course.assignments()
    if changes or due:
        with moving_totals(course, names):
            change_settings(course.root, changes)
            if source and due:
                ensure_entered(course, source)
                set_due(course, source.name, moment)
    _show(Course(course.root), names)


def extend(
    assignment: str,
    student: str,
    until: str | None = None,
    days: int | None = None,
    undo: bool = False,
) -> None:
    course = current_course()
    course.source(assignment)
    require_student_id(student)
    listing = read_listing(course, assignment)
    due, moment = listing.due if listing else None, None
    if until:
        moment = parse_time(until, course.zone)
    elif days and due:
        moment = due.astimezone(course.zone) + timedelta(days=days)  # by the clock on the wall
    elif not undo:
        raise UserError(f"{assignment} has no due time to count from. Give --until, or set one.")
    if moment and due and moment <= due:
        raise UserError(f"{assignment} is due {shown(due, course.zone)}. Give a later time.")
    with moving_totals(course, [assignment], student):
        course.records.set_extension(assignment, student, moment)
        has = f"until {shown(moment, course.zone)}" if moment else "no extension"
        say(f"{student} has {has} for {assignment}.")
    if student not in {s.id for s in students(course)}.union(course.submitters(assignment)):
        say(f"The course does not know {student} yet. Check that the id is right.")


@contextmanager
def moving_totals(course: Course, names: list[str], student: str | None = None) -> Iterator[None]:
    """Around a change of the rules: updates the gradebook, and prints whose totals moved."""

    def totals(course: Course) -> dict[tuple[str, str], float | None]:
        return {
            (name, standing.student): standing.score
            for name in names
            if course.records.entries(name)
            for standing in standings(course, name, [student] if student else None)
        }

    with course.lock():
        before = totals(course)
        yield
        changed = Course(course.root)  # to read the settings afresh
        for name in {name for name, _ in before}:
            update_gradebook(changed, name, [student] if student else None)
        moved = [
            f"{key[1]}, {key[0]}: {before[key]:g} -> {total:g}"
            for key, total in totals(changed).items()
            if total is not None and before.get(key) not in (None, total)
        ]
    list_under("Totals that moved", moved)
    if moved:
        say("Run `autograder feedback` to bring the pages up to date.")


def _show(course: Course, names: list[str]) -> None:
    rows, extensions = [], []
    for name in names:
        listing, policy = read_listing(course, name), course.settings.policy(name)
        due = shown(listing.due, course.zone) if listing and listing.due else "not set"
        penalty = f"{policy.percent_per_day:g}% a day" if policy.percent_per_day else "none"
        rows.append([name, due, f"{policy.grace_minutes:g} minutes", penalty])
        for student, until in course.records.extensions(name).items():
            extensions += [f"{student}, {name}: {shown(until, course.zone)}"] if until else []
    table(["Assignment", f"Due ({course.zone.key})", "Grace", "Penalty"], rows)
    list_under("Extensions", sorted(extensions), most=len(extensions))
