"""Grades answers that were written from the student notebooks alone, by both routes.

Each `<assignment>.txt` in the folder holds answers under headers such as
`#### wrong predict: leaves out the bias`. The report lists every name given beside the writer's
own description, for a reader to say whether the name is true.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from classroom import heading, row

from autograder.assignment.source import find_source
from autograder.authoring.build import build_release
from autograder.judge.judge import Judge
from autograder.kit.submission import Cell, Submission

HEADER = re.compile(r"^#### (right|wrong) (\w+): *(.*)\n", re.MULTILINE)
COLUMNS = ("right", "full marks", "wrong", "caught", "charged once", "named", "checks agree")
OWN_CHECK = """
import json, sys
from mlkit.notebook import self_check
reference, answers = json.load(sys.stdin)
passed = []
for function, code in answers:
    names = {"__name__": "__main__"}
    exec(reference, names)
    exec(code, names)
    passed.append(self_check.verdict(function, names).status == "passed")
print(json.dumps(passed))
"""


@dataclass(frozen=True)
class Answer:
    kind: str
    function: str
    description: str
    code: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="A")
    options = parser.parse_args()
    paths = [
        p for p in sorted(options.folder.glob("*.txt")) if p.stem in (options.names or [p.stem])
    ]
    totals = {path.stem: _grade(path) for path in paths}
    totals["all"] = sum(totals.values(), Counter())
    heading("Assignment", *(column.capitalize() for column in COLUMNS))
    for name, counts in totals.items():
        row(name, *(counts[column] for column in COLUMNS))


def read_answers(path: Path) -> list[Answer]:
    pieces = HEADER.split(path.read_text(encoding="utf-8"))[1:]
    return [Answer(*pieces[start : start + 4]) for start in range(0, len(pieces), 4)]


def _grade(path: Path) -> Counter[str]:
    answers, counts = read_answers(path), Counter[str]()
    with Judge(find_source(path.stem)) as judge:
        lesson = judge.assignment.lesson
        for answer, passed_own in zip(answers, _own_check(judge, answers), strict=True):
            work = Submission("", (Cell("code", lesson.reference), Cell("code", answer.code)))
            result = judge.grade("", work)
            verdict = result.exercises[answer.function]
            others = [result.exercises[f] for f in lesson.functions if f != answer.function]
            facts = {answer.kind: True, "checks agree": passed_own == (verdict.status == "passed")}
            if answer.kind == "right":
                facts["full marks"] = result.score == result.max_score
            else:
                facts["caught"] = verdict.status != "passed"
                facts["charged once"] = all(other.status == "passed" for other in others)
                facts["named"] = verdict.mistake is not None
            counts.update(fact for fact, is_so in facts.items() if is_so)
            missed = "".join(f"NOT {fact.upper()} " for fact, is_so in facts.items() if not is_so)
            if missed or answer.kind == "wrong":
                print(f"{missed}{answer.kind} {answer.function}: {answer.description}")
                print(f"    {verdict.score:g} {verdict.mistake}: {verdict.hint}")
    return counts


def _own_check(judge: Judge, answers: list[Answer]) -> list[bool]:
    request = [judge.assignment.lesson.reference, [(a.function, a.code) for a in answers]]
    source = judge.assignment.source
    build_release(source, folder := source.folder.parent.parent / "assignments" / source.name)
    command = [sys.executable, "-B", "-c", OWN_CHECK]
    said = subprocess.check_output(command, input=json.dumps(request), cwd=folder, text=True)
    return list(json.loads(said.splitlines()[-1]))


if __name__ == "__main__":
    main()
