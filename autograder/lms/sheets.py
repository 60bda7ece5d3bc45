"""Reads CSV files as spreadsheets save them, changes single cells, and writes our own."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from autograder.course.people import fold
from autograder.errors import UserError
from autograder.writing import FORMULA, inert_cell

MAX_MB = 200
_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE_HEADER = 30
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BOM = "\ufeff"


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet counts, from 1
    cells: tuple[str, ...]  # without the spaces around them
    text: str  # exactly as in the file, with its line end

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: Row
    everything: tuple[Row, ...]
    separator: str
    encoding: str
    bom: str

    @property
    def rows(self) -> list[Row]:
        """The rows under the header that hold something, other than a repeat of the header."""
        below = self.everything[self.header.number :]
        return [row for row in below if any(row.cells) and row.cells != self.header.cells]

    def column(self, *titles: str) -> int | None:
        """The column with the earliest of these titles that the sheet has."""
        folded = [fold(cell) for cell in self.header.cells]
        for title in titles:
            if folded.count(fold(title)) > 1:
                raise UserError(f"{self.path} has two columns titled {title!r}. Rename one.")
            if fold(title) in folded:
                return folded.index(fold(title))
        return None

    def at(self, row: Row) -> str:
        return f"{self.path}, row {row.number}"

    def with_cells(self, changes: Mapping[int, Mapping[int, str]]) -> bytes:
        """The file with new text in some cells, by row number and column, and no other change."""
        texts = []
        for row in self.everything:
            text = row.text
            for column, value in changes.get(row.number, {}).items():
                text = _spliced(text, column, value, self.separator)
            texts.append(text)
        return (self.bom + "".join(texts)).encode(self.encoding)


def read_sheet(path: Path, titles: Iterable[str], kind: str) -> Sheet:
    """The header is the row near the top that holds the most of `titles`."""
    if path.stat().st_size > MAX_MB * 2**20:
        raise UserError(f"{path} is over {MAX_MB} MB, too large to be {kind}. Check the file.")
    data = path.read_bytes()
    if data.startswith(_WORKBOOKS):
        raise UserError(f"{path} is a workbook or a zip, not CSV. Save the sheet as CSV UTF-8.")
    if not data.strip():
        raise UserError(f"{path} is empty. Give {kind}, saved as CSV.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if decoded.contains_replacement_characters or "\0" in text:
        raise UserError(f"{path} holds bytes that are not text. Save the sheet as CSV UTF-8.")
    bom = _BOM if data.startswith(_BOM.encode(encoding, "ignore") or b"\0") else ""

    csv.field_size_limit(MAX_MB * 2**20)
    wanted = {fold(title) for title in titles}
    candidates = [
        (len(wanted.intersection(map(fold, row.cells))), separator, row)
        for separator in _SEPARATORS
        for row in itertools.islice(_rows(text, separator), _MOST_ROWS_ABOVE_HEADER)
    ]
    best = max(candidates, key=lambda candidate: candidate[0], default=None)
    if best is None or not best[0]:
        raise UserError(f"{path} has none of the expected column titles. Give {kind}.")
    _, separator, header = best

    sheet = Sheet(path, header, tuple(_rows(text, separator)), separator, encoding, bom)
    # A quotation mark that is never closed makes one last row of all that follows it.
    last = sheet.everything[-1]
    if len(list(_rows(last.text + "\n.", separator))) == 1:
        raise UserError(f"{sheet.at(last)}: a quotation mark is never closed. Close it.")
    for row in sheet.rows:
        if extra := next(filter(None, row.cells[len(header.cells) :]), ""):
            raise UserError(
                f"{sheet.at(row)}: {extra[:40]!r} lies beyond the last column. "
                f"Put quotation marks around any cell that holds {separator!r}."
            )
    return sheet


def number(text: str) -> float | None:
    """Reads 1.5, 1,5, 1,000.00 and 1 000,00. A lone point or comma is the decimal mark."""
    text = re.sub(r"(?<=\d)[ '’](?=\d{3})", "", unicodedata.normalize("NFKC", text))
    text = re.sub(r"(?<=\d)(,(?=\d{3}\.)|\.(?=\d{3},))", "", text).replace("−", "-")
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?", text):
        return None
    return float(text.replace(",", "."))


def points(value: float, places: int = 2) -> str:
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


def as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """No cell can be taken for a formula."""
    out = io.StringIO()
    csv.writer(out).writerows([inert_cell(cell) for cell in row] for row in rows)
    text = out.getvalue()
    # Excel reads UTF-8 only after a byte-order mark, which other programs stumble on.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def as_typed(cell: str) -> str:
    """Takes off the apostrophe that `as_csv` puts before what looks like a formula."""
    return re.sub(f"^'(?={FORMULA})", "", cell)


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for count, cells in enumerate(reader, 1):
        tidy = tuple(unicodedata.normalize("NFC", cell).strip() for cell in cells)
        yield Row(count, tidy, "".join(lines[start : reader.line_num]))
        start = reader.line_num


def _spliced(text: str, column: int, value: str, separator: str) -> str:
    """`csv.writer` would quote the whole row afresh, so the one cell is replaced in the text."""
    body = text.rstrip("\r\n")
    mark = re.escape(separator)
    cells = re.findall(rf'( *(?:"(?:[^"]|"")*")?[^{mark}]*){mark}', body + separator)
    cells += [""] * (column + 1 - len(cells))
    quoted = separator in value or cells[column].lstrip().startswith('"')
    cells[column] = f'"{value}"' if quoted else value
    return separator.join(cells) + text[len(body) :]
