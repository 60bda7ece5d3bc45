"""The table that closes a run of `grade`, and the lists of who needs attention."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from autograder.console import LISTED, Notices, counted, list_under, say, table
from autograder.reports.attention import HEADINGS, WAITS, concerns
from autograder.reports.standing import Standing

ROWS = 40  # a larger class gets figures in place of a row for each student


def summarise(assignment: str, standings: Iterable[Standing], *, totals: bool) -> list[str]:
    """Returns who is not graded. `totals` adds marks, overrides and penalties, as in a course."""
    rows, scores, most, failed = [], [], 0.0, []
    attention: dict[str, list[str]] = defaultdict(list)
    for count, standing in enumerate(standings):
        if count <= ROWS:
            rows.append(_row(standing, totals))
        if standing.result.score is not None:
            scores.append(standing.result.score)
            most = standing.result.max_score
        failed += [standing.student] * (standing.result.status == "error")
        add_concerns(attention, standing)
    if 0 < len(rows) <= ROWS:
        table(["Student", "Automatic", *["Total"] * totals, "Not passed"], rows)
    elif scores:
        figures = (min(scores), statistics.median(scores), statistics.fmean(scores), max(scores))
        row = [f"{len(scores):,}", *(f"{value:.3g}" for value in figures), f"{most:g}"]
        columns = ["Graded", "Lowest", "Median", "Mean", "Highest", "Out of", "Full marks"]
        table(columns, [[*row, f"{scores.count(most):,}"]])
    unmarked = attention.pop("unmarked", ())
    show_concerns(assignment, attention, advise=totals)
    if unmarked:
        say(f"Written answers wait for a mark: {counted(len(unmarked), 'student')}.")
    return failed


def add_concerns(attention: dict[str, list[str]], standing: Standing) -> None:
    for concern in concerns(standing):
        line = f"{standing.student}: {concern.detail}" if concern.detail else standing.student
        attention.setdefault(concern.kind, []).append(line)


def show_concerns(
    assignment: str,
    attention: Mapping[str, Sequence[str]],
    *,
    advise: bool = True,
    most: int = LISTED,
) -> None:
    for kind, heading in HEADINGS.items():
        if lines := attention.get(kind):
            advice = heading.settle(assignment)
            if len(lines) > most and kind in WAITS:
                advice += f" `autograder settle {assignment}` lists them all."
            list_under(heading.title, lines, most, advice if advise else "")


def tell_of_export(
    notices: Notices, assignment: str, standing: Standing, partial: bool, who: str
) -> None:
    """Lists a grade that is left out or not final, with the cause and what settles it."""
    if standing.status == "graded" and not standing.remarks:
        return
    what = "no grade written" if standing.exported(partial) is None else "points so far"
    for concern in concerns(standing):
        heading, detail = HEADINGS[concern.kind], f": {concern.detail}" * bool(concern.detail)
        if concern.kind in (*WAITS, "missing", "unmarked"):
            advice = heading.settle(assignment)
            if what == "no grade written" and standing.exported(partial=True) is not None:
                advice += " --partial writes the points so far."
            notices.add(f"{assignment}, {what}. {heading.title}", who + detail, advice)
        elif concern in standing.remarks:
            notices.add(f"{assignment}: {heading.title}", who + detail)


def _row(standing: Standing, totals: bool) -> list[str]:
    result = standing.result
    if result.score is None:
        return [standing.student, result.status, *[""] * totals, ""]
    failed = [name for name, verdict in result.exercises.items() if verdict.status != "passed"]
    is_open = standing.status != "graded"
    total = f"{standing.score:g} / {standing.max_score:g}{' so far' * is_open}"
    return [
        standing.student,
        f"{result.score:g} / {result.max_score:g}",
        *[total] * totals,
        ", ".join(failed[:2]) + f" and {len(failed) - 2} more" * (len(failed) > 2),
    ]
