"""Decides under which student's id each submission of a download is filed."""

import re
from collections.abc import Sequence

from autograder.lms.classlists import ClassList
from autograder.lms.filenames import Label
from autograder.lms.matching import Match, learn_from, match, worksheet_assignment
from autograder.lms.notices import Notices
from autograder.lms.people import COURSE_ID, Identity, split_name
from autograder.lms.register import HandIn, Register, course_ids, kind_of


def place(
    register: Register,
    assignment: str,
    labels: Sequence[Label],
    sheet: ClassList | None,
    notices: Notices,
) -> tuple[list[str], list[Match]]:
    """An id for each label, entered in the register, and what the sheet's rows stand for."""
    held = register.hand_ins.setdefault(assignment, {})
    register.people.learn([_identity(label, assignment) for label in labels])
    known = {(hand_in.scheme, hand_in.number) for hand_in in held.values()}
    hidden = {h.attachment: h for h in held.values() if h.scheme == "anonymous" and h.attachment}
    new = []
    for label in (label for label in labels if (label.scheme, label.number) not in known):
        if label.scheme == "canvas" and (unmasked := hidden.get(label.attachment)):
            _unmask(register, assignment, unmasked, label)
        else:
            # The sheet may give this student's login, so the id waits. No id holds a slash.
            new.append(stand_in := f"{label.scheme}/{label.number}")
            held[stand_in] = HandIn(label.scheme, label.number, _name(label))
    people = []
    if sheet:
        worksheet_assignment(register, sheet, assignment)
        people = learn_from(register, sheet, assignment)
    _give_ids(register, assignment, new, notices)
    students = {(hand_in.scheme, hand_in.number): student for student, hand_in in held.items()}
    matches = match(register, sheet, people, assignment, held) if sheet else []
    return [students[label.scheme, label.number] for label in labels], matches


def _give_ids(register: Register, assignment: str, new: Sequence[str], notices: Notices) -> None:
    held, presumed = register.hand_ins[assignment], register.people.presumed()
    for stand_in in new:
        person = register.owner(assignment, stand_in)
        assert person, "everyone in the download has been learnt"
        hand_in, own = held.pop(stand_in), course_ids(person)
        # A likeness is never reason enough to replace work that is already there.
        alike = [
            student
            for student in course_ids(presumed[person])
            if not register.course.submitted(student, assignment).exists()
        ]
        student = next((s for s in own + alike if s not in held), None)
        if student is None:
            name = hand_in.name or ("anonymous" if hand_in.scheme == "anonymous" else "participant")
            student = register.give_id(person, person.one("login"), f"{name} {hand_in.number}")
        elif student not in person.ids.get(COURSE_ID, ()):
            heading = "Filed under a known student by name or address alone"
            notices.add(heading, f"{hand_in.name} ({hand_in.number}) as {student}")
        held[student] = hand_in


def _unmask(register: Register, assignment: str, hand_in: HandIn, label: Label) -> None:
    """Once Canvas shows names, the same file id tells whose anonymous submission this was."""
    ids = {kind_of("anonymous", assignment): hand_in.number, "canvas": label.number}
    register.people.learn([Identity(ids)])
    hand_in.scheme, hand_in.number, hand_in.name = label.scheme, label.number, label.name


def _identity(label: Label, assignment: str) -> Identity:
    ids = {kind_of(label.scheme, assignment): label.number}
    if label.scheme == "moodle":
        return Identity(ids, *split_name(_name(label).replace("_", " ")))
    return Identity(ids, run_together=label.name)


def _name(label: Label) -> str:
    """Under anonymous marking Moodle calls everyone Participant."""
    return "" if re.fullmatch(r"Participant ?\d*", label.name) else label.name
