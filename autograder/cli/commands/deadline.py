"""`autograder deadline` and `extend`. Each takes effect at once, and runs no student's code."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from autograder.console import list_under, say, table
from autograder.course.course import Course, current_course
from autograder.course.opening import open_term
from autograder.course.record.facts import Due, Extension
from autograder.course.settings import change_settings, read_counts
from autograder.course.submitted import is_usable_name
from autograder.course.term import Term
from autograder.course.times import find_zone, parse_time, shown
from autograder.errors import UserError


def deadline(
    assignment: str | None = None,
    due: str | None = None,
    grace: float | None = None,
    penalty: float | None = None,
    counts: str | None = None,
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
        (*late, "counts") if assignment else ("counts",): counts and read_counts(counts),
    }
    changes = {key: value for key, value in wanted.items() if value is not None}
    names = [assignment] if assignment else course.assignments()
    with open_term(course, names, "deadline") as term:
        if changes:
            change_settings(course.root, changes)
        settings = Course(course.root).settings
        for name in names:
            if settings.policy(name) != term.facts(name).policy:
                term.add(name, [settings.policy(name)])
        if source and due and moment != term.facts(source.name).due:
            term.adopt(source)
            term.add(source.name, [Due(moment)])
        _show(term, names, zone)


def extend(
    assignment: str,
    student: str,
    until: str | None = None,
    days: int | None = None,
    undo: bool = False,
) -> None:
    course = current_course()
    course.source(assignment)
    if not is_usable_name(student):
        raise UserError(f"{student!r} cannot be a student's id. Use letters and digits.")
    with open_term(course, [assignment], "extend") as term:
        due, moment = term.facts(assignment).due, None
        if until:
            moment = parse_time(until, course.zone)
        elif days and due:
            moment = due.astimezone(course.zone) + timedelta(days=days)  # by the clock on the wall
        elif not undo:
            raise UserError(
                f"{assignment} has no due time to count from. Give --until, or set one."
            )
        if moment and due and moment <= due:
            raise UserError(f"{assignment} is due {shown(due, course.zone)}. Give a later time.")
        person = term.people.owner(who := term.people.typed(student))
        term.add(assignment, [Extension(who, moment)])
        if person and (deadline := term.student(assignment, person).deadline).is_extended:
            if deadline.due != moment:
                say("The LMS's own extension is longer, and holds until a sheet withdraws it.")
            moment = deadline.due
        has = f"until {shown(moment, course.zone)}" if moment else "no extension"
        say(f"{(person and str(person)) or student} has {has} for {assignment}.")
        if not person:
            say(f"The course does not know {student} yet. Check that the id is right.")


def _show(term: Term, names: list[str], zone: ZoneInfo) -> None:
    rows, extensions = [], []
    for name in names:
        facts = term.facts(name)
        policy, due = facts.policy, shown(facts.due, zone) if facts.due else "not set"
        penalty = f"{policy.percent_per_day:g}% a day" if policy.percent_per_day else "none"
        rows.append([name, due, f"{policy.grace_minutes:g} minutes", penalty, policy.counts])
        last = {
            (term.people.id_of(f.who), f.from_lms): f.until
            for f in facts.personal
            if isinstance(f, Extension)
        }
        extensions += [
            f"{student}, {name}: {shown(until, zone)}{' (from the LMS)' * from_lms}"
            for (student, from_lms), until in last.items()
            if until
        ]
    table(["Assignment", f"Due ({zone.key})", "Grace", "Penalty", "Counts"], rows)
    list_under("Extensions", sorted(extensions), most=len(extensions))
