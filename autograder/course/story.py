"""One student's history in an assignment, in words, for `explain`."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from autograder.console import near, one_line, say
from autograder.course.people import Person
from autograder.course.record import facts as kinds
from autograder.course.record.facts import Fact, Timed
from autograder.course.record.graded import Graded
from autograder.course.standing.hand_ins import HandIn
from autograder.course.standing.work_out import Workings
from autograder.course.term import Term
from autograder.course.times import shown

_ROUTES = {"exchange": "by the exchange", "lms": "by the LMS", "staff": "put in submitted/"}


def tell_story(term: Term, name: str, person: Person, workings: Workings) -> None:
    story = _Story(term, name, workings)
    facts, student = term.facts(name), term.student(name, person)
    for hand_in in workings.history.hand_ins.values():
        counts = f", which counts ({story.why()})" if hand_in is workings.hand_in else ""
        say(f"\nHand-in {hand_in.number}{counts}: {near(term.kept.folder(hand_in.files.work))}")
        for other in student.alike(hand_in):
            say(f"  The same work as hand-in {other.number}, but for saved output or packaging.")
        for line in story.of_hand_in(hand_in, student.own):
            say(f"  {one_line(line)}")
    shared = (*facts.dues, *facts.class_overrides)
    decisions = sorted((*student.own, *shared), key=lambda fact: fact.seq)
    if lines := [story.dated(fact, text) for fact in decisions if (text := story.decision(fact))]:
        say("\nMarks and decisions, oldest first:")
        for line in lines:
            say(f"  {one_line(line)}")
    if facts.versions:
        say(f"\nVersions of {name}:")
        for version, fact in story.versions.items():
            points = sum(term.outline(facts, version).points.values())
            current = ", current" * (version == facts.version)
            about = f"{story.when(fact)}, {points:g} points, {version[:8]}{current}"
            say(f"  {story.version(version)}: {about}")


class _Story:
    def __init__(self, term: Term, name: str, workings: Workings) -> None:
        self._term, self._facts, self._workings = term, term.facts(name), workings
        self.versions: dict[str, Fact] = {}
        for version in self._facts.versions:
            self.versions.setdefault(version.id, version)

    def why(self) -> str:
        is_chosen = self._workings.hand_in is self._workings.history.chosen
        return "chosen by staff" if is_chosen else self._facts.policy.counts

    def when(self, fact: Fact) -> str:
        return self._time(datetime.fromisoformat(fact.made))

    def dated(self, fact: Fact, text: str) -> str:
        return f"{self.when(fact)}, {fact.by}: {text}"

    def version(self, version: str) -> str:
        known = list(self.versions)
        return f"version {known.index(version) + 1}" if version in known else "an earlier version"

    def of_hand_in(self, hand_in: HandIn, own: Sequence[Fact]) -> Iterator[str]:
        arrivals, works = {arrival.seq for arrival in hand_in.arrivals}, [hand_in.work]
        lines: list[tuple[Fact, str]] = []
        for fact in own:
            if isinstance(fact, kinds.Arrival) and fact.work == hand_in.work:
                left_out = "".join(f"; left out {why}" for why in fact.left_out)
                lines.append((fact, f"{_ROUTES[fact.route]}, {self._claim(fact)}{left_out}"))
            elif isinstance(fact, kinds.LmsTime) and fact.arrival in arrivals:
                newer = fact.newer and f"has newer work, of {self._time(fact.newer)}"
                lines.append((fact, f"the LMS {newer or f'now says {self._claim(fact)}'}"))
            elif isinstance(fact, kinds.StaffTime) and fact.work == hand_in.work:
                lines.append((fact, f"staff say {self._claim(fact)}"))
            elif isinstance(fact, kinds.Correction) and fact.of == hand_in.work:
                lines.append((fact, "staff changed its files"))
                works.append(fact.work)
        verdicts = [v for work in dict.fromkeys(works) for v in self._facts.verdicts.get(work, ())]
        results = self._term.graded(verdicts)
        lines += [(v, f"{self.version(v.version)}: {_outcome(results[v.seq])}") for v in verdicts]
        yield from (self.dated(*line) for line in sorted(lines, key=lambda line: line[0].seq))

    def decision(self, fact: Fact) -> str:
        if isinstance(fact, kinds.Judgement):
            return self._judgement(fact)
        if isinstance(fact, kinds.Due):
            return f"due {self._time(fact.at)}" if fact.at else "no due time"
        if isinstance(fact, kinds.Extension):
            until = f"until {self._time(fact.until)}" if fact.until else fact.unclear or "withdrawn"
            return f"extension{' in the LMS' * fact.from_lms} {until}"
        if isinstance(fact, kinds.Choice):
            return f"chose {self._hand_in(fact.work)}" if fact.work else "the folder was removed"
        if isinstance(fact, kinds.AsRead):
            return f"{self._hand_in(fact.work)} holds no other answer"
        return ""

    def _judgement(self, fact: kinds.Judgement) -> str:
        applied = [v.id for v in self._facts.versions if v.is_applied and v.seq < fact.seq]
        on = [self._hand_in(fact.work)] * bool(fact.work) + [self.version(v) for v in applied[-1:]]
        marked = self._workings.markings.get(fact.item)
        holds = marked and any(fact is one for one in (marked.set_by, marked.extra, marked.comment))
        state = f" ({', '.join([*on, *['no longer'] * (not holds)])})"
        if isinstance(fact, kinds.Override):
            whose = " for everyone" * (not fact.who)
            if fact.undoes:
                return f"{fact.item}: override undone{whose}"
            what = "waived" if fact.points is None else f"set to {fact.points:g} of {fact.out_of:g}"
            return f"{fact.item} {what}{whose}{state}: {fact.reason}"
        assert isinstance(fact, kinds.Mark)
        part = fact.part.replace("score", "mark").replace("_", " ")
        if fact.value is None:
            return f"{fact.item}: {part} removed"
        if fact.part == "comment":
            return f"{fact.item}: comment{state}: {fact.value}"
        return f"{fact.item}: {part} {fact.value:g} of {fact.out_of:g}{state}"

    def _hand_in(self, work: str) -> str:
        found = self._workings.history.hand_ins.get(work)
        return f"hand-in {found.number}" if found else "work that is not kept"

    def _claim(self, claim: Timed) -> str:
        stamped = claim.stamped if isinstance(claim, kinds.Arrival) else None
        parts = [
            claim.at and f"{'last changed' if stamped else 'handed in'} {self._time(claim.at)}",
            stamped and f"stamped {self._time(stamped)}",
            claim.late and "marked late",
            claim.unclear,
        ]
        nothing = "with no time" if claim.late is None else "not late"
        return ", ".join(part for part in parts if isinstance(part, str) and part) or nothing

    def _time(self, moment: datetime) -> str:
        return shown(moment, self._facts.zone)


def _outcome(graded: Graded) -> str:
    result = graded.result
    if result.score is None:
        return f"{result.status}: {result.message}"
    lost = [
        f"{name} {v.score:g}/{v.max_score:g}{f' ({v.mistake})' * bool(v.mistake)}"
        for name, v in result.exercises.items()
        if v.status != "passed"
    ]
    return f"{result.score:g} / {result.max_score:g}; {', '.join(lost) or 'all passed'}"
