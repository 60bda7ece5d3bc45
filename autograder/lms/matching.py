"""Ties the rows of a class list to the people that the course knows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.course.people import Person, fold, key
from autograder.course.record.facts import Arrival, Fact, Identity, Sighting
from autograder.course.record.kept_work import digest
from autograder.course.term import Term
from autograder.errors import UserError
from autograder.lms.classlists import ClassList, Listed
from autograder.lms.filenames import kind_of

Senders = Mapping[str, str]  # the name on each Moodle submission of one assignment, by its key


@dataclass(frozen=True)
class Match:
    listed: Listed
    who: str  # the id by which the row stands for somebody, or for their group
    person: Person | None


def moodle_senders(term: Term, assignment: str) -> dict[str, str]:
    arrivals = (fact for fact in term.facts(assignment).personal if isinstance(fact, Arrival))
    return {a.who: a.name for a in arrivals if a.route == "lms" and a.who.startswith("moodle:")}


def match(
    term: Term,
    sheet: ClassList,
    assignment: str | None,
    *,
    senders: Mapping[str, str] = {},
    seen_with: Sequence[Fact] = (),
    enrols: bool = False,
) -> list[Match]:
    """Learns who is who from the sheet. Its participant ids count only for `assignment`.

    `senders` and `seen_with` are from a download that is being collected along with it.
    """
    teams = _teams(sheet, {**moodle_senders(term, assignment), **senders}) if assignment else {}
    # In a download of teams' work the numbers are those of groups, and may equal anybody's.
    kind = kind_of("moodle", assignment) if assignment and not teams else ""
    rows = [
        Identity(
            [*s.ids.items(), *[(kind, s.participant)] * bool(kind and s.participant)],
            s.first,
            s.last,
        )
        for s in sheet.students
    ]
    real = [
        row
        for row, s in zip(rows, sheet.students, strict=True)
        if not (enrols and s.is_test_student)
    ]
    # The same sheet twice running says nothing new, and a class's sheet is large.
    said = [digest(repr((real, enrols))), term.record.last("")]
    is_repeat = term.record.notes("sheet").get("") == said and not seen_with
    with term.record.transaction():
        if not is_repeat:
            term.learn([*seen_with, Sighting(real, is_sheet=True, enrols=enrols)])
            term.record.note("sheet", {"": [said[0], term.record.last("")]})
    matches = []
    for listed, row in zip(sheet.students, rows, strict=True):
        if listed.mangled:
            term.notices.add(
                "An id was not used, as a spreadsheet has turned it into a number",
                f"{listed}: {', '.join(listed.mangled)}",
                "Use the sheet as it was downloaded, or format its ids as text.",
            )
        who = teams.get(fold(listed.team)) or term.people.key_of(row)
        matches.append(Match(listed, who, term.people.owner(who)))
    return matches


def worksheet_assignment(
    term: Term, sheet: ClassList, named: str | None, senders: Mapping[str, str] = {}
) -> str | None:
    """A Moodle worksheet does not name its assignment, but its participant ids give it away."""
    if sheet.service != "moodle":
        return named
    known = {name: moodle_senders(term, name) for name in term.course.assignments()}
    known[named or ""] = {**known.get(named or "", {}), **senders}
    agreeing: Counter[str] = Counter()
    clashing: Counter[str] = Counter()
    for assignment, names in known.items():
        for listed in sheet.students if names else ():
            name = names.get(key(kind_of("moodle", assignment), listed.participant))
            if name is not None:
                same = not name or not listed.name or fold(listed.last) in fold(name)
                (agreeing if same else clashing)[assignment] += 1
    likeliest = [a for a, count in agreeing.items() if count == max(agreeing.values())]
    if named is None:
        return likeliest[0] if len(likeliest) == 1 else None
    unsupported = agreeing[named] <= clashing[named] and not _teams(sheet, known[named])
    # With nothing of its own from Moodle, an assignment gives no ids to compare.
    if likeliest and named not in likeliest and unsupported and known[named]:
        raise UserError(
            f"The participants in {sheet.sheet.path} are those of {likeliest[0]}, not of {named}. "
            f"Download the grading worksheet of {named}."
        )
    return named


def _teams(sheet: ClassList, senders: Senders) -> dict[str, str]:
    """The submissions that Moodle filed under the name of one of the sheet's groups."""
    names = {fold(listed.team) for listed in sheet.students} - {""}
    found = [(fold(name), who) for who, name in senders.items() if names and fold(name) in names]
    uses = Counter(name for name, _ in found)
    return {name: who for name, who in found if uses[name] == 1}
