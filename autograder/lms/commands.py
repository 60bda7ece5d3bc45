"""The arguments of this package's commands."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def register(command: Callable[..., ArgumentParser]) -> None:
    p = command("export", help="write grades as CSV, or fill in the LMS's own sheet")
    p.add_argument("assignment", metavar="A", nargs="?", help="by default, every assignment")
    p.add_argument("--into", metavar="SHEET.csv", type=Path, help="a sheet exported by the LMS")
    p.add_argument("--column", metavar="TITLE", help="the column to fill, if it is not titled A")
    p.add_argument(
        "--partial", action="store_true", help="write the points so far where marks are to come"
    )
    p.add_argument("--out", metavar="FILE", type=Path, required=True, help="the file to write")
    p.set_defaults(run="autograder.lms.export:export")

    p = command("roster", help="add students from a sheet and link their ids, or list them")
    p.add_argument(
        "sheet", metavar="SHEET.csv", type=Path, nargs="?", help="a roster or an LMS's sheet"
    )
    p.set_defaults(run="autograder.lms.roster:roster")

    p = command("marking-sheet", help="write out written answers, with the rubric, for marking")
    p.add_argument("assignment", metavar="A")
    p.add_argument("--out", metavar="FILE", type=Path, required=True, help="the file to write")
    p.add_argument("--split", metavar="N", type=int, default=1, help="share them among N sheets")
    p.add_argument("--all", dest="everything", action="store_true", help="marked answers too")
    p.set_defaults(run="autograder.lms.marking_sheets:marking_sheet")

    p = command("import-marks", help="record the marks in filled marking sheets")
    p.add_argument("assignment", metavar="A")
    p.add_argument("sheets", metavar="SHEET.csv", type=Path, nargs="+")
    p.add_argument(
        "--overwrite", action="store_true", help="replace marks given since the sheet went out"
    )
    p.set_defaults(run="autograder.lms.import_marks:import_marks")
