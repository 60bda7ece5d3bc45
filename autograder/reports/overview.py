"""The report on a whole class, as a single HTML file."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence

from autograder.reports.attention import HEADINGS
from autograder.reports.pages import render
from autograder.reports.standing import Standing
from autograder.reports.tally import Group, Tally

MOST_BARS = 13


def report_page(assignment: str, standings: Iterable[Standing], *, made_up: bool = False) -> str:
    """`made_up` says on the page that the students are not real."""
    tally = Tally()
    for standing in standings:
        tally.add(standing)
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
