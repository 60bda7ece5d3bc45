"""Who needs attention, why, and the command that settles it, for the terminal and the report."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.console import counted
from autograder.reports.standing import Concern, Standing


class Heading(NamedTuple):
    tone: str
    title: str
    command: str = ""  # {a} is the assignment, and {settle} the start of that command

    def settle(self, assignment: str) -> str:
        start = f"autograder settle {assignment} --student ID"
        one_or_all = " With --all in place of --student ID, it settles everyone listed."
        is_for_all = "{settle}" in self.command and "--use N" not in self.command
        return self.command.format(a=assignment, settle=start) + one_or_all * is_for_all


HEADINGS = {
    "error": Heading(
        "bad", "No score: not graded yet, or the grader failed", "Run `autograder grade {a}`."
    ),
    "unreadable": Heading(
        "bad",
        "Unreadable, so no score",
        "Ask for the file again, or count an earlier hand-in with `{settle} --use N`.",
    ),
    "missing": Heading("bad", "Missing"),
    "time": Heading(
        "bad",
        "The grade waits, as the time of handing in is in doubt",
        "Run `{settle} --time earlier`, or `--time later`, or give the time itself.",
    ),
    "order": Heading(
        "bad",
        "The grade waits, as it is unclear which hand-in counts",
        "Run `{settle} --use latest`, or give a number from `autograder explain {a} ID`.",
    ),
    "uncollected": Heading(
        "bad",
        "The grade waits, as the work was changed in the LMS since it was collected",
        "Collect a new download, or keep what you have with `{settle} --use latest`.",
    ),
    "elsewhere": Heading(
        "part",
        "The grade waits, as code may be somewhere that was not graded",
        "Move it into the notebook in submitted/, or override the score. If there is none, run "
        "`{settle} --as-read`.",
    ),
    "unfound": Heading(
        "part",
        "Written answer not found, so the grade waits",
        "Mark it in the formgrader, or on a sheet from `autograder marking-sheet {a}`. If there is "
        "none, run `{settle} --as-read`.",
    ),
    "changed": Heading(
        "part",
        "Answer changed after it was marked or overridden, so the grade waits",
        "Mark or override it again, or run `{settle} --marks keep`, or `--marks drop`.",
    ),
    "rescaled": Heading(
        "part",
        "Points changed after it was marked or overridden, so the grade waits",
        "Mark it again, or run `{settle} --marks scale`, or `--marks keep`.",
    ),
    "blank": Heading("bad", "Blank: no function is written"),
    "failing": Heading("bad", "Under half of the automatic points"),
    "lapsed": Heading("none", "An override or mark no longer applies, as the code has changed"),
    "waived": Heading("none", "A waiver still holds, though the answer has changed"),
    "unsure": Heading("none", "May be late, which costs nothing here"),
    "file": Heading("part", "Check the choice of file"),
    "timeout": Heading("part", "Ran out of time"),
    "late": Heading("part", "Late"),
    "unmarked": Heading(
        "none",
        "Written answers wait for a mark",
        "Use the formgrader, or a sheet from `autograder marking-sheet {a}`.",
    ),
}
WAITS = (
    "error",
    "unreadable",
    "time",
    "order",
    "uncollected",
    "elsewhere",
    "unfound",
    "changed",
    "rescaled",
)


def concerns(standing: Standing) -> Iterator[Concern]:
    result, lateness = standing.result, standing.lateness
    yield from standing.doubts
    if result.status != "graded":
        yield Concern(result.status, result.message)
        return
    yield from standing.remarks
    if all(verdict.status == "missing" for verdict in result.exercises.values()):
        yield Concern("blank")
    elif (earned := sum(map(standing.points, result.exercises))) < result.max_score / 2:
        yield Concern("failing", f"{earned:g} / {result.max_score:g}")
    for note in result.staff_notes:
        yield Concern("file", note)
    if slow := [name for name, v in result.exercises.items() if v.status == "timeout"]:
        yield Concern("timeout", ", ".join(slow))
    if unmarked := [written for written in standing.written if written.score is None]:
        yield Concern("unmarked", ", ".join(written.id for written in unmarked))
    if unfound := [written for written in unmarked if written.answer is None]:
        places = ", ".join(unfound[0].look_in[:5])
        names = ", ".join(written.id for written in unfound)
        yield Concern("unfound", f"{names}; look in {places}" if places else names)
    if lateness.late:
        by = "by the LMS's marker" if lateness.days is None else counted(lateness.days, "day")
        yield Concern(
            "late", by + f", {standing.late_cost:g} points off" * bool(standing.late_cost)
        )
