"""The made-up class, and the work that each of them hands in."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.assignment.assignment import Assignment
from autograder.assignment.catalogue import KnownAnswer
from autograder.assignment.questions import Question

WEAK_ANSWER = "I think it comes down to the noise in the data, as the plots above suggest."


@dataclass(frozen=True)
class MadeUpStudent:
    first_name: str
    last_name: str
    mistakes: int = 0
    finished: float = 1  # the share of the exercises that were attempted
    own_style: bool = False  # right answers that look nothing like the reference

    @property
    def id(self) -> str:
        return self.first_name.lower()


CLASS = (
    MadeUpStudent("Ada", "Perfect"),
    MadeUpStudent("Bo", "Perfect"),
    MadeUpStudent("Cleo", "Ownway", own_style=True),
    MadeUpStudent("Dev", "Ownway", own_style=True),
    MadeUpStudent("Eli", "Oneslip", mistakes=1),
    MadeUpStudent("Fay", "Oneslip", mistakes=1),
    MadeUpStudent("Gus", "Twoslips", mistakes=2),
    MadeUpStudent("Hana", "Twoslips", mistakes=2),
    MadeUpStudent("Ivo", "Threeslips", mistakes=3),
    MadeUpStudent("Jun", "Fourslips", mistakes=4),
    MadeUpStudent("Kit", "Halfway", finished=0.6),
    MadeUpStudent("Lou", "Halfway", mistakes=1, finished=0.6),
    MadeUpStudent("Max", "Blank", finished=0),
)


def code_of(student: MadeUpStudent, assignment: Assignment) -> dict[str, str]:
    """The student's source for each function that they attempted."""
    rng = random.Random(f"{assignment.name} {student.id}")
    functions = assignment.lesson.functions
    attempted = functions[: round(student.finished * len(functions))]
    code = {name: assignment.lesson.solutions[name] for name in attempted}
    for name in attempted if student.own_style else ():
        code[name] = _pick(assignment.answers, name, rng) or code[name]
    for name in rng.sample(attempted, min(student.mistakes, len(attempted))):
        code[name] = _pick(assignment.mistakes, name, rng) or code[name]
    return code


def writing_of(student: MadeUpStudent, questions: Sequence[Question]) -> dict[str, str]:
    if student.finished < 1:
        return {}
    return {q.id: WEAK_ANSWER if student.mistakes > 1 else q.model_answer for q in questions}


def _pick(known: Sequence[KnownAnswer], exercise: str, rng: random.Random) -> str | None:
    """One of the first few, so that the class has mistakes in common, as a real one does."""
    likely = [attempt for attempt in known if attempt.exercise == exercise][:2]
    return rng.choice(likely).code if likely else None
