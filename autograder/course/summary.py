"""The table that closes a run of `grade`, and the list of who needs attention."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator

from autograder.console import counted, list_under, say, table
from autograder.reports.standing import Standing

ROWS = 40  # a larger class gets figures in place of a row for each student
_HEADINGS = {
    "error": "No score: the grader failed, or has not seen this hand-in",
    "unreadable": "Unreadable, so no score",
    "missing": "Missing",
    "file": "Check the choice of file",
    "timeout": "Ran out of time",
    "lost": "Written answer not found: look for it in the formgrader",
    "changed": "Answer changed after it was marked",
    "late": "Late",
}


def summarise(standings: Iterable[Standing], *, totals: bool) -> None:
    """`totals` adds the score with written marks, overrides and penalties, as in a course."""
    rows, scores, waiting, most = [], [], 0, 0.0
    attention: dict[str, list[str]] = defaultdict(list)
    for count, standing in enumerate(standings):
        if count <= ROWS:
            rows.append(_row(standing, totals))
        if standing.result.score is not None:
            scores.append(standing.result.score)
            most = standing.result.max_score
        waiting += standing.waiting
        for kind, detail in _concerns(standing):
            attention[kind].append(f"{standing.student}: {detail}" if detail else standing.student)
    if 0 < len(rows) <= ROWS:
        table(["Student", "Automatic", *["Total"] * totals, "Not passed"], rows)
    elif scores:
        figures = (min(scores), statistics.median(scores), statistics.fmean(scores), max(scores))
        row = [f"{len(scores):,}", *(f"{value:.3g}" for value in figures), f"{most:g}"]
        columns = ["Graded", "Lowest", "Median", "Mean", "Highest", "Out of", "Full marks"]
        table(columns, [[*row, f"{scores.count(most):,}"]])
    for kind, heading in _HEADINGS.items():
        list_under(heading, attention[kind])
    if waiting:
        say(f"Written answers wait for a mark: {counted(waiting, 'student')}.")


def _row(standing: Standing, totals: bool) -> list[str]:
    result = standing.result
    if result.score is None:
        return [standing.student, result.status, *[""] * totals, ""]
    failed = [name for name, verdict in result.exercises.items() if verdict.status != "passed"]
    total = f"{standing.score:g} / {standing.max_score:g}{' so far' * standing.waiting}"
    return [
        standing.student,
        f"{result.score:g} / {result.max_score:g}",
        *[total] * totals,
        ", ".join(failed[:2]) + f" and {len(failed) - 2} more" * (len(failed) > 2),
    ]


def _concerns(standing: Standing) -> Iterator[tuple[str, str]]:
    result, lateness = standing.result, standing.lateness
    if result.status != "graded":
        yield result.status, result.message
        return
    for note in result.staff_notes:
        yield "file", note
    for kind, names in (
        ("timeout", [name for name, v in result.exercises.items() if v.status == "timeout"]),
        ("lost", [w.id for w in standing.written if w.answer is None and w.score is None]),
        ("changed", [w.id for w in standing.written if w.changed_since_marked]),
    ):
        if names:
            yield kind, ", ".join(names)
    if lateness.late:
        by = "by the LMS's marker" if lateness.days is None else counted(lateness.days, "day")
        yield "late", by + f", {lateness.penalty:g} points off" * bool(lateness.penalty)
