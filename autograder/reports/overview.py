"""The report on a whole class, as a single HTML file."""

import base64
import hashlib
import math
import statistics
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from autograder.reports.attention import HEADINGS
from autograder.reports.pages import render
from autograder.reports.standing import Standing
from autograder.reports.tally import Group, Tally

MOST_BARS = 13


class Links(NamedTuple):
    work: str
    feedback: str  # empty until that page is written


def tally_of(standings: Iterable[Standing], functions: Collection[str] | None = None) -> Tally:
    tally = Tally(functions)
    for standing in standings:
        tally.add(standing)
    return tally


def report_figures(assignment: str, tally: Tally) -> dict[str, Any]:
    """What the page shows, for `report --json`."""
    scores = [row.score for row in tally.rows if row.score is not None]
    groups = _commonest_first([*tally.named.values(), *tally.unnamed.values()])
    return {
        "format": 1,
        "assignment": assignment,
        "max_score": tally.max_score,
        "graded": len(scores),
        "mean": statistics.fmean(scores) if scores else None,
        "median": statistics.median(scores) if scores else None,
        "exercises": {
            name: {
                "max_score": tally.worth[name],
                "mean": tally.points[name] / counts.total(),
                "statuses": dict(counts),
            }
            for name, counts in tally.statuses.items()
        },
        "questions": {
            name: {
                "max_score": tally.worth[name],
                "mean": statistics.fmean(marks) if marks else None,
                "marked": len(marks),
            }
            for name, marks in tally.marks.items()
        },
        "mistakes": [
            {
                "exercise": group.exercise,
                "mistake": group.mistake,
                "hint": group.hint,
                "students": [row.student for row in group.students],
            }
            for group in groups
        ],
        "attention": {
            kind: sorted({row.student for rows in details.values() for row in rows})
            for kind, details in tally.attention.items()
        },
        "students": [row._asdict() for row in tally.rows],
    }


def report_page(
    assignment: str, tally: Tally, *, links: Mapping[str, Links] = {}, made_up: bool = False
) -> str:
    """`links` are by student. `made_up` says on the page that the students are not real."""
    script = Path(__file__).with_name("templates").joinpath("sorting.js").read_text("utf-8")
    scores = [row.score for row in tally.rows if row.score is not None]
    troubled = {
        kind: len({row.student for rows in details.values() for row in rows})
        for kind, details in tally.attention.items()
    }
    return render(
        "report.html",
        assignment=assignment,
        made_up=made_up,
        tally=tally,
        graded=len(scores),
        mean=statistics.fmean(scores or [0]),
        median=statistics.median(scores or [0]),
        bars=_histogram(scores, tally.max_score),
        named=_commonest_first(tally.named.values()),
        unnamed=_commonest_first(tally.unnamed.values()),
        troubled=troubled,
        headings=HEADINGS,
        links=links,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _histogram(scores: Sequence[float], top: float) -> list[tuple[int, int, int]]:
    """Each bar's first and last whole point, and its count. Extra credit joins the last bar."""
    last = math.floor(top)
    width = math.ceil((last + 1) / MOST_BARS)
    counts = Counter(int(min(score, last) // width) for score in scores)
    return [
        (low, min(low + width - 1, last), counts[low // width]) for low in range(0, last + 1, width)
    ]


def _commonest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.students))
