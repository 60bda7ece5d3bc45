"""Answers that a model wrote without sight of the checks keep getting the right marks."""

from pathlib import Path

import pytest
from blind import read_answers

from autograder.assignment.source import BUNDLED, sources_in
from autograder.judge.judge import Judge
from autograder.kit.submission import Cell, Submission
from autograder.sandbox.confinement.confine import why_unconfinable

SETS = sorted((Path(__file__).parents[2] / "benchmarks/answers").iterdir())


@pytest.fixture(scope="module", params=sources_in(BUNDLED))
def judge(request):
    with Judge(sources_in(BUNDLED)[request.param], confined=not why_unconfinable()) as running:
        yield running


@pytest.mark.parametrize("folder", SETS, ids=lambda folder: folder.name)
def test_right_answers_lose_nothing_and_wrong_ones_lose_on_their_own_function(judge, folder):
    lesson, faults = judge.assignment.lesson, []
    answers = read_answers(folder / f"{judge.assignment.name}.txt")
    for answer in answers:
        is_right = answer.kind == "right"
        # A wrong function may cost the experiments, which run on the student's code alone.
        graded = lesson.checked if is_right else lesson.functions
        affected = [n for n in graded if n == answer.function or answer.function in lesson.uses[n]]
        work = Submission("", (Cell("code", lesson.reference), Cell("code", answer.code)))
        verdicts = judge.grade("", work, only=affected, explain=False).exercises
        lost = [name for name, verdict in verdicts.items() if verdict.score < verdict.max_score]
        if lost != ([] if is_right else [answer.function]):
            faults.append((answer.kind, answer.function, answer.description, lost))
    assert answers and not faults
