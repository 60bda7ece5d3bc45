"""Plays random terms, and holds every view of the grades against a model of them.

TERM_STEPS=10000 pytest tests/course/test_random_terms.py plays that many steps.
"""

import contextlib
import itertools
import os
import re
import shutil
import sqlite3
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from autograder.course.exchange import inbox
from autograder.judge import grade_all

STEPS, EACH = int(os.environ.get("TERM_STEPS", 100)), 50
START = datetime(2020, 3, 1, tzinfo=UTC)
CODE = {"right": "return -x", "wrong": "return x", "also wrong": "return x + 1"}
CANVAS = {"ada": 11, "bob": 12}
STUDENTS = st.sampled_from(list(CANVAS))
WORK = st.tuples(st.sampled_from(list(CODE)), st.sampled_from(["", "One.", "Two."]))


@dataclass
class Model:
    """One student. The quiz has 5 points that everyone earns, 3 for `negate`, and `why`."""

    first_time: dict = field(default_factory=dict)  # by (code, answer), the latest hand-in last
    marks: dict = field(default_factory=dict)  # by answer: (points, out of), the latest last
    overrides: dict = field(default_factory=dict)  # of `negate`, by code, the latest last
    extension: datetime | None = None
    dropped: bool = False

    def days_late(self, work, term):
        due = max(term.due, self.extension or term.due)
        return max(0, -((due - self.first_time[work]) // timedelta(days=1)))

    def score(self, work, term):
        """The most that this hand-in can get, and whether that is final."""
        code, answer = work
        negate = None if self.overrides else 3 if code == "right" or term.waived else 0
        if code in self.overrides:
            negate = self.overrides[code]
        elif self.overrides and (code == "right" or term.counts == "best"):
            negate = 3 if code == "right" or term.waived else 0
        points, out_of = self.marks.get(answer, (None if answer or self.marks else 0, term.why))
        why = points if out_of == term.why else None
        penalty = min(1, self.days_late(work, term) * term.penalty / 100) * (8 + term.why)
        most = 5 + (3 if negate is None else negate) + (term.why if why is None else why)
        return round(most - penalty, 4), None not in (negate, why)

    def counting(self, term):
        latest_first = list(self.first_time)[::-1]
        if term.counts == "best":
            return max(latest_first, key=lambda work: self.score(work, term)[0])
        on_time = (work for work in latest_first if not self.days_late(work, term))
        return next(on_time if term.counts == "last on time" else iter(()), latest_first[0])

    def grade(self, term):
        score, is_final = self.score(self.counting(term), term) if self.first_time else (0, False)
        return max(0, score) if is_final else None


class RandomTerm(RuleBasedStateMachine):
    room = template = None
    steps = 0

    def __init__(self):
        super().__init__()
        shutil.rmtree(school := self.room.root.parent)
        shutil.copytree(self.template, school)
        os.chdir(self.room.root)
        self.students = {name: Model() for name in CANVAS}
        self.now, self.due, self.penalty = START, START + timedelta(days=2), 10
        self.counts, self.why, self.waived = "latest", 2, False
        self.uploads, self.downloads, self.backups = itertools.count(900), [], []

    def run(self, *words, **options):
        return self.room.run(*words, **options)

    def has_work(self, name):
        return self.students[name].first_time and not self.students[name].dropped

    def present(self):
        return [name for name in self.students if self.has_work(name)]

    def send(self, name, work, route):
        """Time passes, and the work comes by one route."""
        self.now += timedelta(hours=7)
        stamp = f"{self.now:%Y-%m-%d %H:%M:%S.%f} UTC"
        answers = {"negate": f"def negate(x):\n    {CODE[work[0]]}", "why": work[1]}
        if route == "exchange":
            self.room.submit(name, stamp, **answers)
            self.run("collect", "quiz")
        elif route == "canvas":
            file = f"{name}_{CANVAS[name]}_{next(self.uploads)}_quiz.ipynb"
            download = {file: self.room.notebook(**answers)}, f"Login,Submitted at\n{name},{stamp}"
            self.room.download(download[0], "--sheet", self.room.sheet(download[1]))
            return download
        else:
            self.room.put(name, at=stamp, **answers)
        return None

    @rule(name=STUDENTS, work=WORK, route=st.sampled_from(["exchange", "canvas", "staff"]))
    def hand_in(self, name, work, route):
        self.downloads += filter(None, [self.send(name, work, route)])
        times = self.students[name].first_time
        times[work] = times.pop(work, self.now)
        self.run("grade", "quiz")

    @rule(name=STUDENTS, work=WORK)
    def collect_by_mistake(self, name, work):
        self.send(name, work, "canvas")
        self.run("grade", "quiz")
        self.run("collect", "quiz", "--undo")
        self.run("grade", "quiz")

    @rule(data=st.data())
    def collect_again(self, data):
        for path in self.room.inbox.rglob("*"):
            path.chmod(path.stat().st_mode)
        self.run("collect", "quiz")
        if self.downloads:
            files, sheet = data.draw(st.sampled_from(self.downloads))
            self.room.download(files, "--sheet", self.room.sheet(sheet))

    @precondition(present)
    @rule(data=st.data(), share=st.sampled_from([0, 0.5, 1]), in_formgrader=st.booleans())
    def mark(self, data, share, in_formgrader):
        name = data.draw(st.sampled_from(self.present()))
        student, points = self.students[name], share * self.why
        answer = student.counting(self)[1]
        if in_formgrader:
            self.room.mark(name, "why", points)
        else:
            self.room.mark_by_sheet(name.upper(), points, comment=f"At step {RandomTerm.steps}")
        student.marks.pop(answer, None)
        student.marks[answer] = points, self.why

    @precondition(present)
    @rule(data=st.data(), points=st.sampled_from([1, 2, None]))
    def override(self, data, points):
        name = data.draw(st.sampled_from(self.present()))
        student, words = self.students[name], ("override", "quiz", "negate", "--student")
        code = student.counting(self)[0]
        if points is None:
            self.run(*words, CANVAS[name], "--undo", status=0 if student.overrides else 1)
            student.overrides.clear()
        elif code != "right":
            self.run(*words, CANVAS[name], "--points", points, "--reason", "Close")
            student.overrides[code] = points

    @rule()
    def waive(self):
        self.run("waive", "quiz", "negate", "--all", "--undo" if self.waived else "--reason=Typo")
        self.waived = not self.waived

    @rule(days=st.integers(0, 5), penalty=st.sampled_from([0, 10, 50]), by_hand=st.booleans())
    def move_deadline(self, days, penalty, by_hand):
        self.due, self.penalty = START + timedelta(days=days), penalty
        if by_hand:
            self.in_gradebook("UPDATE assignment SET duedate = ?", f"{self.due:%F %T.%f}")
            self.change(
                "autograder.toml", r"(?m)^percent_per_day = \d+", f"percent_per_day = {penalty}"
            )
        else:
            self.run("deadline", "quiz", "--due", self.due.isoformat())
            self.run("deadline", "--penalty", penalty)

    @rule(name=STUDENTS, days=st.integers(0, 2))
    def extend(self, name, days):
        self.run("extend", "quiz", f"{name}@Example.edu", f"--days={days}" if days else "--undo")
        self.students[name].extension = self.due + timedelta(days=days) if days else None

    @rule(counts=st.sampled_from(["latest", "best", "last on time"]))
    def change_which_counts(self, counts):
        self.counts = counts
        self.run("deadline", "--counts", counts)

    @rule(points=st.sampled_from([1, 2, 4]))
    def edit_points(self, points):
        self.why = points
        self.change("solutions/quiz/notebook.py", r'"why" points=\d', f'"why" points={points}')
        self.run("release" if not self.present() else "grade", "quiz")
        if not self.present():  # with nobody to grade, the points wait for the next grading
            self.why = self.in_gradebook("SELECT sum(max_score) - 8 FROM grade_cells")[0][0]
            self.change(
                "solutions/quiz/notebook.py", r'"why" points=\d', f'"why" points={self.why:g}'
            )

    @rule(name=STUDENTS)
    def drop_or_restore(self, name):
        student = self.students[name]
        self.run("drop", name, *["--undo"] * student.dropped)
        student.dropped = not student.dropped
        self.run("grade", "quiz")

    @rule()
    def back_up(self):
        self.backups.append(
            {p: Path(p).read_bytes() for p in ("gradebook.db", ".autograder/records.db")}
        )

    @precondition(lambda self: self.backups)
    @rule(data=st.data())
    def restore_gradebook(self, data):
        Path("gradebook.db").write_bytes(data.draw(st.sampled_from(self.backups))["gradebook.db"])

    @precondition(lambda self: self.backups)
    @rule(data=st.data())
    def restore_record(self, data):
        path, count = Path(".autograder/records.db"), "SELECT count(*) FROM facts"
        newest, facts = path.read_bytes(), self.in_gradebook(count, db=path)
        path.write_bytes(data.draw(st.sampled_from(self.backups))[".autograder/records.db"])
        if self.in_gradebook(count, db=path) != facts:
            assert "is older" in self.room.refusal("grade", "quiz")
        path.write_bytes(newest)

    def change(self, file, pattern, new):
        Path(file).write_text(re.sub(pattern, new, Path(file).read_text()))

    def in_gradebook(self, statement, *values, db="gradebook.db"):
        with contextlib.closing(sqlite3.connect(db)) as book, book:
            return book.execute(statement, values).fetchall()

    @invariant()
    def every_view_agrees(self):
        RandomTerm.steps += 1
        expected = {n: s.grade(self) for n, s in self.students.items() if not s.dropped}
        exported = {n: s if isinstance(s, float) else None for n, s in self.room.exported().items()}
        assert exported == pytest.approx(expected)
        if not self.present():
            return
        self.run("feedback", "quiz", "--jobs", 1)
        with self.room.course.gradebook() as book:
            theirs = {
                s.student_id: None
                if s.needs_manual_grade
                else max(0, s.score - s.late_submission_penalty)
                for s in book.assignment_submissions("quiz")
            }
        for name in self.present():
            page = Path(f"feedback/{name}/quiz/quiz.html").read_text()
            total, so_far = re.search(r'"total">([\d.]+) <span[^>]*>/ \d+( so far)?', page).groups()
            assert (None if so_far else float(total)) == pytest.approx(expected[name])
            assert theirs[name] == pytest.approx(expected[name])
        assert all(theirs[name] is None for name in theirs.keys() - set(self.present()))


@pytest.fixture
def quick_judge(monkeypatch):
    """The real judge, asked once about each piece of work under each version of the quiz."""
    real, known = grade_all.grade_all, {}

    def remembering(setup, work, **options):
        version = (setup.source / "notebook.py").read_text()
        if new := [job for job in work if (version, job[0]) not in known]:
            with real(setup, new, **options) as judged:
                known.update({(version, one[0].student): one for one in judged})
        return contextlib.nullcontext([known[version, key] for key, _ in work])

    monkeypatch.setattr(grade_all, "grade_all", remembering)


def test_exports_pages_and_the_gradebook_follow_the_model(room, quick_judge, monkeypatch, tmp_path):
    monkeypatch.setattr(inbox, "COPYING", timedelta.max)  # the term's clock is not the machine's
    for lesson in set(room.root.glob("solutions/*/")) - {room.root / "solutions/quiz"}:
        shutil.rmtree(lesson)
    rows = (f"{name},{number},{name}@example.edu\n" for name, number in CANVAS.items())
    room.run("roster", room.sheet("Login,Canvas ID,Email\n" + "".join(rows)))
    room.run("deadline", "quiz", "--due", (START + timedelta(days=2)).isoformat())
    room.run("deadline", "--penalty", 10)
    RandomTerm.room, RandomTerm.template = (
        room,
        shutil.copytree(room.root.parent, tmp_path / "start"),
    )
    options = settings(
        max_examples=max(2, min(20, STEPS // EACH)),
        stateful_step_count=EACH,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    seeds = itertools.count(int(os.environ.get("TERM_SEED", 0)))
    while RandomTerm.steps < STEPS:
        run_state_machine_as_test(seed(next(seeds))(RandomTerm), settings=options)
