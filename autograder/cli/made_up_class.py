"""The made-up class, and the work that each of them hands in."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.assignment.assignment import Assignment
from autograder.assignment.catalogue import Attempt
from autograder.assignment.questions import Question

WEAK_ANSWER = "I think it comes down to the noise in the data, as the plots above suggest."


@dataclass(frozen=True)
class Pupil:
    first_name: str
    last_name: str
    mistakes: int = 0
    finished: float = 1  # the share of the exercises that were attempted
    own_style: bool = False  # right answers that look nothing like the reference

    @property
    def id(self) -> str:
        return self.first_name.lower()


CLASS = (
    Pupil("Ada", "Perfect"),
    Pupil("Bo", "Perfect"),
    Pupil("Cleo", "Ownway", own_style=True),
    Pupil("Dev", "Ownway", own_style=True),
    Pupil("Eli", "Oneslip", mistakes=1),
    Pupil("Fay", "Oneslip", mistakes=1),
    Pupil("Gus", "Twoslips", mistakes=2),
    Pupil("Hana", "Twoslips", mistakes=2),
    Pupil("Ivo", "Threeslips", mistakes=3),
    Pupil("Jun", "Fourslips", mistakes=4),
    Pupil("Kit", "Halfway", finished=0.6),
    Pupil("Lou", "Halfway", mistakes=1, finished=0.6),
    Pupil("Max", "Blank", finished=0),
)


def code_of(pupil: Pupil, assignment: Assignment) -> dict[str, str]:
    """The pupil's source for each function that they attempted."""
    rng = random.Random(f"{assignment.name} {pupil.id}")
    functions = assignment.lesson.functions
    attempted = functions[: round(pupil.finished * len(functions))]
    code = {name: assignment.lesson.solutions[name] for name in attempted}
    for name in attempted if pupil.own_style else ():
        code[name] = _pick(assignment.answers, name, rng) or code[name]
    for name in rng.sample(attempted, min(pupil.mistakes, len(attempted))):
        code[name] = _pick(assignment.mistakes, name, rng) or code[name]
    return code


def writing_of(pupil: Pupil, questions: Sequence[Question]) -> dict[str, str]:
    if pupil.finished < 1:
        return {}
    return {q.id: WEAK_ANSWER if pupil.mistakes > 1 else q.model_answer for q in questions}


def _pick(attempts: Sequence[Attempt], exercise: str, rng: random.Random) -> str | None:
    """One of the first few, so that the class has mistakes in common, as a real one does."""
    likely = [attempt for attempt in attempts if attempt.exercise == exercise][:2]
    return rng.choice(likely).code if likely else None
