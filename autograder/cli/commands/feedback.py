"""`autograder feedback`: writes the pages that have changed, and releases them."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path

from autograder import PACKAGE
from autograder.console import counted, list_under, near, progress, say
from autograder.course.configuration import plug_in_steps
from autograder.course.course import current_course
from autograder.course.grading import note_old_checks, require_graded
from autograder.course.opening import open_term, publish
from autograder.course.record.kept_work import TIMESTAMP, digest
from autograder.course.standing.hand_ins import History
from autograder.course.term import Term
from autograder.course.times import to_stamp
from autograder.lms.uploads import feedback_archive
from autograder.parallel import cores, processes
from autograder.reports.standing import Standing
from autograder.writing import write_atomic

Page = tuple[Path, Standing, str]  # where it goes, what it says, and a digest of that
ALONE = 24  # pages drawn here before other processes are worth their start
PIECE = 4  # pages sent to a process at once


def feedback(assignment: str, jobs: int | None = None, draft: bool = False) -> None:
    course = current_course()
    course.source(assignment)
    with open_term(course, [assignment], "feedback") as term:
        require_graded(term, assignment)
        publish(term)
        _write_pages(term, assignment, jobs)
        arrivals = (a for s in term.with_facts(assignment).values() for a in s.history.timeline)
        # A plug-in exchange puts work straight into submitted/, with a time and no secret.
        is_plugged_in = "release_feedback" in plug_in_steps(course.config)
        if course.id and not draft and (is_plugged_in or any(a.secret for a in arrivals)):
            _release(term, assignment)
        feedback_archive(term, assignment)


def _write_pages(term: Term, assignment: str, jobs: int | None) -> None:
    course, total = term.course, len(term.with_facts(assignment))
    design, known = _design_digest(), term.record.notes(f"pages/{assignment}")
    due, ungraded, waiting = [], [], []

    def changed() -> Iterator[Page]:
        for workings in term.workings(assignment):
            standing, history = workings.standing, workings.history
            student, path = standing.student, course.feedback_file(standing.student, assignment)
            if standing.result.status == "error":
                ungraded.append(student)
                path.unlink(missing_ok=True)  # it speaks of an earlier hand-in
            elif history.hand_ins or student in known:
                due.append(student)
                waiting.extend([student] * standing.waiting)
                says = digest(f"{design} {standing!r} {len(history.timeline)}")
                if known.get(student) == _stamp(path, says):
                    advance()
                else:
                    _stamp_hand_in(path.with_name(TIMESTAMP), history)
                    yield path, term.with_figures(standing), says

    written = {}
    with progress(f"Writing feedback on {assignment}", total) as advance:
        try:
            for student, stamp in _write_all(assignment, changed(), jobs or cores()):
                written[student] = stamp
                advance()
        finally:
            term.record.note(f"pages/{assignment}", written)
    where = near(course.feedback_file("STUDENT", assignment))
    say(f"{where}: {len(written):,} written, {len(due) - len(written):,} unchanged.")
    list_under(f"No page until you run `autograder grade {assignment}`", ungraded)
    if waiting:
        say(
            f"Written answers wait for a mark on {counted(len(waiting), 'page')}. "
            "Run this again after marking."
        )
    note_old_checks(term, assignment)


def _stamp_hand_in(path: Path, history: History) -> None:
    """A plug-in exchange files a page under the time at which it received the latest hand-in."""
    times = [arrival.at for arrival in history.timeline if arrival.route != "lms" and arrival.at]
    if times:
        write_atomic(path, to_stamp(times[-1]).encode())


def _release(term: Term, assignment: str) -> None:
    from autograder.course.exchange.plugins import run_step

    outcome = run_step(term.course, "release_feedback", assignment, term=term).outcome
    if outcome is None:
        say("Released through the course's own exchange.")
    elif outcome.released or outcome.refused:
        say(f"Released to {counted(outcome.released, 'student')}, for `nbgrader fetch_feedback`.")
        list_under("Not released, as they handed in another student's secret", outcome.refused)


def _write_all(assignment: str, pages: Iterator[Page], jobs: int) -> Iterator[tuple[str, str]]:
    """Only a few pages are in memory at any time."""
    first = list(itertools.islice(pages, ALONE + 1))
    # One page is drawn here, so that forked workers start with the libraries loaded.
    yield from _write(assignment, first[:1])
    rest = itertools.chain(first[1:], pages)
    if jobs == 1 or len(first) <= ALONE:
        for page in rest:
            yield from _write(assignment, [page])
        return
    pending: deque[Future[list[tuple[str, str]]]] = deque()
    with processes(jobs, warm=True) as pool:
        while piece := list(itertools.islice(rest, PIECE)):
            pending.append(pool.submit(_write, assignment, piece))
            if len(pending) > 3 * jobs:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _write(assignment: str, pages: Iterable[Page]) -> list[tuple[str, str]]:
    stamps = []
    for path, standing, says in pages:
        from autograder.reports.feedback_page import feedback_page

        write_atomic(path, feedback_page(assignment, standing).encode(errors="replace"))
        stamps.append((standing.student, _stamp(path, says)))
    return stamps


def _stamp(path: Path, says: str) -> str:
    """With the size, so that a page deleted or overwritten by nbgrader's own is written again."""
    return f"{says} {path.stat().st_size if path.exists() else None}"


def _design_digest() -> str:
    paths = [*(PACKAGE / "reports").glob("*.py"), *(PACKAGE / "reports/templates").glob("*.*")]
    return digest("".join(path.read_text(encoding="utf-8") for path in sorted(paths)))
