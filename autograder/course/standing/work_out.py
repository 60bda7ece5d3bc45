"""The one function from the facts to a student's score, or to the reasons that there is none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.course.people import Person
from autograder.course.record.facts import Judgement, Override, Personal
from autograder.course.record.graded import Graded
from autograder.course.standing.assignment_facts import AssignmentFacts
from autograder.course.standing.hand_ins import HandIn, History
from autograder.course.standing.lateness import (
    DaysLate,
    Deadline,
    days_late,
    deadline_of,
    lateness_of,
    penalty,
)
from autograder.course.standing.marks import Answer, Marking, marking
from autograder.course.times import shown
from autograder.judge.results import Result
from autograder.reports.standing import Adjustment, Concern, Standing, Written

_UNMARKED = Marking()


@dataclass(frozen=True, eq=False)
class Workings:
    """A standing, with what it was reached from."""

    standing: Standing
    history: History
    hand_in: HandIn | None = None  # the one that counts
    days: DaysLate = field(default_factory=DaysLate)
    graded: Graded | None = None  # None unless it has scores
    markings: Mapping[str, Marking] = field(default_factory=dict)  # where staff have said anything
    points: Mapping[str, float] = field(default_factory=dict)

    def answer(self, item: str) -> Answer:
        assert self.hand_in and self.graded
        verdict = self.graded.result.exercises.get(item)
        who, work = self.hand_in.files.who, self.hand_in.work
        automatic = verdict.score if verdict else None
        return Answer(who, work, item, self.graded.hashes[item], self.points[item], automatic)


@dataclass
class StudentFacts:
    """One student's facts about an assignment."""

    facts: AssignmentFacts
    person: Person
    own: Sequence[Personal]
    history: History
    deadline: Deadline = field(init=False)

    def __post_init__(self) -> None:
        self.deadline = deadline_of(self.facts, self.own)

    def days(self, hand_in: HandIn) -> DaysLate:
        return days_late(self.facts, self.deadline, hand_in, self.alike(hand_in))

    def alike(self, hand_in: HandIn) -> list[HandIn]:
        """The others that the grader reads as the same work."""
        others = [other for other in self.history.hand_ins.values() if other is not hand_in]
        reading = others and self._reading(hand_in)
        return [other for other in others if reading and self._reading(other) == reading]

    def contenders(self) -> list[HandIn]:
        """The hand-ins that could count, the latest first."""
        history, counts = self.history, self.facts.policy.counts
        if (on_show := history.on_show) is None:
            return []
        if counts == "latest" or on_show is history.chosen:
            return [on_show]
        if counts == "best":
            return history.in_order
        return [next((one for one in history.in_order if not self.days(one).least), on_show)]

    def _reading(self, hand_in: HandIn) -> str:
        verdicts = self.facts.newest_verdicts(hand_in.files.work)
        return verdicts.reading if verdicts else ""


def work_out(student: StudentFacts, results: Mapping[int, Graded]) -> Workings:
    """`results` holds the detail of the newest verdicts on each contender, by the fact's number."""
    options = [assess(student, hand_in, results) for hand_in in student.contenders()]
    if not options:
        return assess(student, None, results)
    # Under "best", the hand-in that could still get the most is the one to mark or settle. Once it
    # has been, another may take its place, until none can do better.
    failed = [o for o in options[1:] if o.standing.result.status in ("unreadable", "missing")]
    best = max((o for o in options if o not in failed), key=_at_best) if options[1:] else options[0]
    if doubts := tuple(_doubts_of_order(student, best)):
        remarks = tuple(remark for remark in best.standing.remarks if remark.kind != "unsure")
        doubts += best.standing.doubts
        return replace(best, standing=replace(best.standing, doubts=doubts, remarks=remarks))
    return best


def assess(
    student: StudentFacts, hand_in: HandIn | None, results: Mapping[int, Graded]
) -> Workings:
    """As the student would stand if this hand-in counted."""
    facts, person, outline = student.facts, student.person, student.facts.outline
    days = student.days(hand_in) if hand_in else DaysLate()
    lateness = lateness_of(facts, student.deadline, days)
    result, graded = _result(student, hand_in, results)
    number = (hand_in.number if hand_in else 0, len(student.history.hand_ins))
    bare = Standing(person.id, person.name, result, lateness=lateness, hand_in=number)
    found = Workings(bare, student.history, hand_in, days, graded, points=outline.points)
    if not (hand_in and graded):
        questions = outline.questions.items()
        unread = tuple(Written(q, text, outline.points[q], None, None) for q, text in questions)
        return replace(found, standing=replace(bare, written=unread))

    given = defaultdict(list)
    for fact in (*facts.class_overrides, *student.own):
        if isinstance(fact, Judgement) and fact.item in outline.points:
            given[fact.item].append(fact)
    keeps_best = facts.policy.counts == "best"
    markings = {
        item: marking(found.answer(item), said, keeps_best=keeps_best)
        for item, said in given.items()
    }
    doubts = [m.doubt for m in markings.values() if m.doubt]
    remarks = [m.remark for m in markings.values() if m.remark]
    adjustments = {
        item: _adjustment(marked)
        for item, marked in markings.items()
        if item in outline.exercises and marked.score is not None
    }
    written = tuple(_written(found, markings, *question) for question in outline.questions.items())
    doubts += _doubts_of_place(hand_in, graded, adjustments)
    if penalty(facts, days.least) != penalty(facts, days.most):
        doubts.append(Concern("time", days.cause))
    elif days.least != days.most:
        remarks.append(Concern("unsure", days.cause))
    standing = replace(
        bare,
        written=written,
        adjustments=adjustments,
        comments={
            item: marked.comment.value
            for item, marked in markings.items()
            if marked.comment and item in outline.exercises
        },
        extra_credit=sum(marked.extra.value for marked in markings.values() if marked.extra),
        doubts=tuple(doubts),
        remarks=tuple(remarks),
    )
    return replace(found, standing=standing, markings=markings)


def _result(
    student: StudentFacts, hand_in: HandIn | None, results: Mapping[int, Graded]
) -> tuple[Result, Graded | None]:
    facts, name = student.facts, student.person.id
    most = sum(facts.outline.exercises.values())
    if hand_in is None:
        message = "Nothing was handed in."
        if student.history.is_withdrawn:
            message = "The folder in submitted/ is gone. `autograder explain` lists what it held."
        return Result(name, "missing", most, message=message), None
    if not hand_in.files.is_whole:
        return Result(name, "unreadable", most, message=" ".join(hand_in.files.left_out)), None
    verdicts = facts.newest_verdicts(hand_in.files.work)
    if verdicts and (graded := results[verdicts.seq]):
        result = replace(graded.result, student=name)
        if result.status != "graded":
            return replace(result, max_score=most), None
        if verdicts.version == facts.version or graded.fits(facts.outline):
            return result, graded
    message = f"This hand-in is not graded yet. Run `autograder grade {facts.name}`."
    return Result(name, "error", most, message=message), None


def _adjustment(marked: Marking) -> Adjustment:
    assert marked.score is not None
    if isinstance(marked.set_by, Override):
        return Adjustment(marked.score, marked.set_by.reason, marked.set_by.points is None)
    return Adjustment(marked.score, "Marked by hand.")


def _written(found: Workings, markings: Mapping[str, Marking], name: str, text: str) -> Written:
    assert found.hand_in and found.graded
    answer, marked = found.graded.answers[name], markings.get(name, _UNMARKED)
    left_out, look_in = found.hand_in.files.left_out, found.graded.look_in
    if answer == "" and left_out:
        answer, look_in = None, ["a file that could not be collected"]
    if answer is None and found.hand_in.is_as_read:
        answer = ""
    score, comment = marked.score, marked.comment.value if marked.comment else ""
    if isinstance(marked.set_by, Override):
        comment = f"{marked.set_by.reason}\n\n{comment}".strip()
    if score is None and answer == "":
        score = 0
    where = tuple(look_in) if answer is None else ()
    return Written(
        name, text, found.points[name], answer, score, comment, bool(marked.doubt), where
    )


def _doubts_of_place(
    hand_in: HandIn, graded: Graded, adjustments: Mapping[str, Adjustment]
) -> Iterator[Concern]:
    """An exercise is not given 0 as unwritten while its answer may be somewhere else."""
    if hand_in.is_as_read:
        return
    lost = next(iter(hand_in.files.left_out), "")
    signs = {
        name: sign
        for name, verdict in graded.result.exercises.items()
        if verdict.status == "missing" and name not in adjustments
        if (sign := graded.elsewhere.get(name, lost))
    }
    if signs:
        yield Concern("elsewhere", "; ".join(dict.fromkeys(signs.values())), tuple(signs))


def _doubts_of_order(student: StudentFacts, best: Workings) -> Iterator[Concern]:
    history, facts, counts = student.history, student.facts, student.facts.policy.counts
    assert best.hand_in
    if history.uncollected and history.uncollected.newer:
        when = shown(history.uncollected.newer, facts.zone)
        yield Concern("uncollected", f"the sheet says {when}")
    if len(history.hand_ins) == 1 or (history.chosen and not history.is_choice_overtaken):
        return
    same = [best.hand_in, *student.alike(best.hand_in)]
    rivals = [rival for rival in history.rivals() if rival not in same]
    if rivals and history.chosen:
        yield Concern(
            "order", f"hand-in {rivals[0].number} was picked or put back, but is not the latest"
        )
    elif rivals and counts != "best":
        both = f"{best.hand_in.number} and {rivals[0].number}"
        yield Concern("order", f"nothing shows which of hand-ins {both} came last")
    is_listed = any(doubt.kind == "time" for doubt in best.standing.doubts)
    if counts == "last on time" and not best.days.least and best.days.most and not is_listed:
        yield Concern("time", best.days.cause)


def _at_best(option: Workings) -> float:
    """The score if all that is still open went the student's way."""
    standing = option.standing
    if option.graded is None or any(doubt.kind == "elsewhere" for doubt in standing.doubts):
        return standing.max_score - standing.lateness.penalty
    scores = {name: standing.points(name) for name in standing.result.exercises}
    scores |= {w.id: w.max_score if w.score is None else w.score for w in standing.written}
    scores |= {name: option.points[name] for name, m in option.markings.items() if m.doubt}
    return round(sum(scores.values()) + standing.extra_credit - standing.lateness.penalty, 6)
