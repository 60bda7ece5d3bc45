"""Finds the column of an LMS's sheet that takes an assignment's grades, and its points."""

import difflib
import re
import unicodedata
from dataclasses import dataclass

from autograder.course.people import fold
from autograder.errors import UserError
from autograder.lms.classlists import ClassList
from autograder.lms.sheets import Row, number

# Canvas adds an id to a title. Moodle's course-wide export adds the activity and the display type.
_ADDITIONS = re.compile(r"^Assignment\s*:|\(\s*(\d+|Real)\s*\)\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    sheet: ClassList
    index: int

    @property
    def title(self) -> str:
        return self.sheet.sheet.header[self.index]

    def points_cell(self, row: Row) -> tuple[Row, str] | None:
        """Where the sheet says what a grade in this row is out of, and what it says."""
        if self.sheet.service == "moodle" and (at := self.sheet.column("maximum")) is not None:
            return row, row[at]
        possible = self.sheet.points_possible
        return (possible, possible[self.index]) if possible else None

    def points(self, row: Row) -> float | None:
        """None in a sheet that does not say."""
        if not (found := self.points_cell(row)):
            return None
        where, text = self.sheet.sheet.at(found[0]), found[1]
        if re.fullmatch(r"[1-9][.,]\d{3}", text):
            raise UserError(
                f"{where}: {text!r} could be thousands or decimals. Write a whole number."
            )
        most = number(text)
        if most is None or most <= 0:
            raise UserError(
                f"{where}: {self.title!r} is out of {text!r}, so no grade can be scaled to it. "
                "Give the assignment points in the LMS, and download the sheet again."
            )
        return most


def titled(sheet: ClassList, title: str) -> Column | None:
    """A title in full comes before one that matches without the LMS's additions."""
    header = sheet.sheet.header.cells
    found = [at for at, cell in enumerate(header) if cell.casefold() == title.strip().casefold()]
    found = found or [at for at, cell in enumerate(header) if fold(cell) == fold(title)]
    found = found or [at for at, cell in enumerate(header) if _bare(cell) == fold(title)]
    if len(found) > 1:
        both = " and ".join(repr(header[at]) for at in found)
        raise UserError(
            f"{sheet.sheet.path} has {both}. Name the assignment, and give --column the one title."
        )
    return Column(sheet, found[0]) if found and fold(title) else None


def column_for(sheet: ClassList, assignment: str, title: str | None) -> Column:
    path = sheet.sheet.path
    if sheet.service == "moodle" and sheet.column("scale") is not None:
        raise UserError(
            f"{path} grades on a scale, which points do not translate into. Set the Moodle "
            "assignment's grade type to Point, and download the worksheet again."
        )
    if sheet.service == "moodle" and not title:
        if (at := sheet.column("grade")) is None or sheet.column("maximum") is None:
            raise UserError(
                f"{path} lacks the column Grade or Maximum Grade. Download the worksheet again."
            )
        return Column(sheet, at)
    column = titled(sheet, title or assignment)
    if column and not _is_read_only(column):
        return column
    if column:
        raise UserError(f"{column.title!r} in {path} is read only. Give --column an assignment's.")
    wanted = fold(title or assignment)
    titles = {
        _bare(cell): cell
        for at, cell in enumerate(sheet.sheet.header.cells)
        if not _is_read_only(Column(sheet, at))
    }
    close = [bare for bare in titles if wanted in bare] or difflib.get_close_matches(wanted, titles)
    advice = f"--column {titles[close[0]]!r}" if close else "--column TITLE"
    raise UserError(f"{path} has no column titled {title or assignment!r}. Pick one: {advice}.")


def _bare(title: str) -> str:
    return fold(_ADDITIONS.sub("", unicodedata.normalize("NFKC", title)))


def _is_read_only(column: Column) -> bool:
    possible = column.sheet.points_possible
    return possible is not None and "readonly" in fold(possible[column.index])
