"""Ties the rows of a class list to the people and the submissions that the course knows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.errors import UserError
from autograder.lms.classlists import ClassList, Listed
from autograder.lms.people import Identity, Person, are_named_apart
from autograder.lms.register import HandIn, Register, kind_of
from autograder.lms.sheets import fold


@dataclass(frozen=True)
class Match:
    listed: Listed
    person: Person
    students: Sequence[str]  # the ids in the course that hold this person's work, if any
    presumed: bool  # whether only a likeness, such as the name, ties the row to them


def learn_from(register: Register, sheet: ClassList, assignment: str | None) -> list[Person]:
    """The person in each row. A worksheet's participant ids count only for its `assignment`."""
    teams = _teams(register, sheet, assignment)
    for _, hand_in in teams.values():
        hand_in.team = {}
    for listed in sheet.students:
        if listed.participant and fold(listed.team) in teams:
            teams[fold(listed.team)][1].team[listed.participant] = listed.name
    # In a download of teams' work the numbers are those of groups, and may equal anybody's.
    kind = kind_of("moodle", assignment) if assignment and not teams else ""
    return register.people.learn(
        [
            Identity(s.ids | ({kind: s.participant} if kind else {}), s.first, s.last)
            for s in sheet.students
        ]
    )


def match(
    register: Register,
    sheet: ClassList,
    people: Sequence[Person],
    assignment: str,
    students: Iterable[str],
) -> list[Match]:
    """For each row, which of `students`, who have work for `assignment`, it stands for."""
    presumed = register.people.presumed()
    own: defaultdict[Person, list[str]] = defaultdict(list)
    alike: defaultdict[Person, list[str]] = defaultdict(list)
    for student in students:
        if owner := register.owner(assignment, student):
            own[owner].append(student)
            alike[presumed[owner]].append(student)
    claims = Counter(presumed[person] for person in set(people))
    teams = _teams(register, sheet, assignment)
    matches = []
    for listed, person in zip(sheet.students, people, strict=True):
        if fold(listed.team) in teams:
            matches.append(Match(listed, person, [teams[fold(listed.team)][0]], False))
        elif person in own or claims[presumed[person]] > 1:
            matches.append(Match(listed, person, own.get(person, []), False))
        else:
            matches.append(Match(listed, person, alike.get(presumed[person], []), True))
    placed = {student for found in matches for student in found.students}
    placed.update(register.hand_ins.get(assignment, ()))
    spare = {s: owner for owner, theirs in own.items() for s in theirs if s not in placed}
    return [_by_folder_name(found, spare) for found in matches]


def _by_folder_name(found: Match, spare: Mapping[str, Person]) -> Match:
    """Work filed by hand under a Canvas id, which no other row claims as a student number."""
    number = found.listed.ids.get("canvas", "")
    if found.students or number not in spare or spare[number].ids.keys() & {"canvas", "sis"}:
        return found
    if are_named_apart(found.person, spare[number]):
        return found
    return replace(found, students=[number], presumed=False)


def worksheet_assignment(register: Register, sheet: ClassList, named: str | None) -> str | None:
    """A Moodle worksheet does not name its assignment, but its participant ids give it away."""
    if sheet.service != "moodle":
        return named
    agreeing: Counter[str] = Counter()
    clashing: Counter[str] = Counter()
    for assignment, held in register.hand_ins.items():
        names = {h.number: h.name for h in held.values() if h.scheme == "moodle"}
        for listed in sheet.students:
            if (name := names.get(listed.participant)) is not None:
                same = not name or not listed.name or fold(listed.last) in fold(name)
                (agreeing if same else clashing)[assignment] += 1
    likeliest = [a for a, count in agreeing.items() if count == max(agreeing.values())]
    if named is None:
        return likeliest[0] if len(likeliest) == 1 else None
    unsupported = agreeing[named] <= clashing[named] and not _teams(register, sheet, named)
    # With nothing of its own from Moodle, an assignment gives no ids to compare.
    if likeliest and named not in likeliest and unsupported and named in register.hand_ins:
        raise UserError(
            f"The participants in {sheet.sheet.path} are those of {likeliest[0]}, not of {named}. "
            f"Download the grading worksheet of {named}."
        )
    return named


def _teams(
    register: Register, sheet: ClassList, assignment: str | None
) -> dict[str, tuple[str, HandIn]]:
    """The submissions that Moodle filed under the name of one of the sheet's groups."""
    names = {fold(listed.team) for listed in sheet.students} - {""}
    held = register.hand_ins.get(assignment or "", {}).items()
    found = [(s, h) for s, h in held if h.scheme == "moodle" and fold(h.name) in names]
    uses = Counter(fold(hand_in.name) for _, hand_in in found)
    return {fold(h.name): (s, h) for s, h in found if uses[fold(h.name)] == 1}
