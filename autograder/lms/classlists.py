"""Reads any sheet with a row for each student: a roster, a Canvas export or a Moodle worksheet."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from autograder.course.people import fold, split_name
from autograder.course.times import parse_time
from autograder.errors import UserError
from autograder.lms.sheets import Row, Sheet, read_sheet

# Moodle titles its columns in the teacher's language: English, German, French or Spanish here.
TITLES = {
    "participant": ("Identifier", "Identifiant", "Identificador", "ID"),
    "login": ("SIS Login ID", "Login", "Login ID", "Username", "User", "NetID", "Anmeldename"),
    "sis": (
        *("SIS User ID", "SIS ID", "Student ID", "Student number", "Student no", "ID number"),
        *("ID-Nummer", "Matrikelnummer", "Numéro d'identification", "Número de ID"),
    ),
    "canvas": ("Canvas ID", "Canvas user ID", "LMS user ID", "LMS ID"),
    "email": (
        *("Email", "Email address", "Mail", "E-Mail-Adresse", "Adresse de courriel"),
        *("Dirección de correo",),
    ),
    "name": (
        *("Full name", "Name", "Student name", "Vollständiger Name", "Nom complet"),
        *("Nombre completo", "Student"),
    ),
    "first": ("First name", "Given name", "Forename", "First", "Vorname", "Prénom"),
    "last": ("Last name", "Surname", "Family name", "Last", "Nachname", "Nom de famille", "Nom"),
    "team": ("Group", "Gruppe", "Groupe", "Grupo"),
    "status": ("Status", "Statut", "Estado"),
    "grade": ("Grade", "Bewertung", "Note", "Calificación"),
    "maximum": ("Maximum grade", "Bestwertung", "Note maximale", "Calificación máxima"),
    "scale": ("Scale", "Skala", "Barème", "Escala"),
    "changeable": (
        *("Grade can be changed", "Bewertung kann geändert werden"),
        *("La note peut être modifiée", "La calificación puede ser cambiada"),
    ),
    "submitted": (
        *("Last modified (submission)", "Zuletzt geändert (Abgabe)"),
        *("Dernière modification (travail remis)", "Última modificación (entrega)"),
        *("Submitted at", "Submission time"),
    ),
    "due": (
        *("Extension due date", "Extended until", "Due date", "Fälligkeitsdatum"),
        *("Date limite", "Date de remise", "Fecha de entrega"),
    ),
}
_MONTHS = (
    "Jan januar janvier enero|Feb februar fevrier febrero|Mar marz mars marzo|Apr avril abril|"
    "May mai mayo|Jun juni juin junio|Jul juli juillet julio|Aug aout agosto|"
    "Sep septembre septiembre|Oct oktober octobre octubre|Nov novembre noviembre|"
    "Dec dezember decembre diciembre"
)
_IN_ENGLISH = {name: m.split()[0] for m in _MONTHS.split("|") for name in m.split()[1:]} | {
    "de": "",
    "uhr": "",
}
# Moodle ends a status with the extension, if there is one: "... granted until: <date and time>".
_EXTENSION = re.compile(r"(?:^| - |\n)[^\d:\n]+: *([^\n]*?\d:\d\d[^\n]*?)(?: - |\n|$)")
_AS_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]00?|\d{1,3}([,.\s]\d{3})+([.,]00?)?", re.I)
_NO_VALUE = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "none", "null"}


@dataclass(frozen=True)
class Listed:
    """One student's row."""

    row: Row
    ids: dict[str, str]  # by kind
    participant: str  # Moodle's id, which holds for one assignment only
    first: str
    last: str
    team: str
    submitted: str
    late: bool | None
    is_unsubmitted: bool  # a draft, or withdrawn
    deadlines: list[str]  # an extension, and a due date of their own
    mangled: list[str]  # ids that a spreadsheet has turned into numbers
    is_test_student: bool

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    def __str__(self) -> str:
        ids = ", ".join(dict.fromkeys(filter(None, [self.participant, *self.ids.values()])))
        return f"row {self.row.number}: " + " ".join(filter(None, [self.name, ids and f"({ids})"]))


@dataclass(frozen=True)
class ClassList:
    sheet: Sheet
    service: Literal["canvas", "moodle", ""]  # "moodle" is one assignment's grading worksheet
    students: list[Listed]
    points_possible: Row | None

    def column(self, what: str) -> int | None:
        return self.sheet.column(*TITLES[what])


def read_class_list(path: Path) -> ClassList:
    titles = [title for spellings in TITLES.values() for title in spellings]
    sheet = read_sheet(path, titles, "a sheet with a column such as ID, Login or Email")
    service = _service(sheet)
    wanted = ["login", "sis", "canvas", "email", "name", "first", "last", "submitted", "due"]
    wanted += ["participant", "team", "status"] if service == "moodle" else []
    at = {what: sheet.column(*TITLES[what]) for what in wanted}
    if service == "canvas":
        at["canvas"] = sheet.column("ID")
    elif not service and at["login"] is None:  # as in nbgrader's own lists, and in our export
        at["login"] = sheet.column("ID")
        if at["login"] is None and at["name"] != sheet.column("Student"):
            at["login"] = sheet.column("Student")
    if all(at.get(what) is None for what in ("participant", "login", "sis", "canvas", "email")):
        raise UserError(
            f"{path} has no column that identifies students. "
            "Title one ID, Login, Student ID or Email."
        )
    students, points_possible = [], None
    for row in sheet.rows:
        if _gives_points(row):
            points_possible = row
            continue
        cell = {what: row[column] for what, column in at.items()}
        listed = _listed(row, cell, service)
        # Canvas's row of posting policies names nobody.
        if (listed.ids or listed.participant or listed.name or listed.mangled) and not _is_remark(
            listed
        ):
            students.append(listed)
    return ClassList(sheet, service, students, points_possible)


def read_time(cell: str, zone: ZoneInfo) -> datetime | None:
    """None where the sheet gives none. Raises UserError where it gives one that is unclear."""
    if cell.casefold() in _NO_VALUE:
        return None
    if not re.search(r"\d:\d\d", cell):
        raise UserError(f"{cell!r} has no time of day. Write it like 2027-03-14 23:59.")
    text = re.sub(r"^[^\W\d]+,? (?=\d+\.? [^\W\d])", "", cell)  # the weekday
    text = re.sub(r"[^\W\d]+", lambda word: _IN_ENGLISH.get(fold(word[0]), word[0]), text)
    return parse_time(" ".join(text.split()), zone)


def _service(sheet: Sheet) -> Literal["canvas", "moodle", ""]:
    titles = set(map(fold, sheet.header.cells))

    def has(*wanted: str) -> bool:
        return not titles.isdisjoint(map(fold, wanted))

    if has("ID") and has("SIS User ID", "SIS Login ID"):
        return "canvas"
    # Whichever columns and rows have been deleted, one of these signs is likely to be left.
    numbered = any(re.search(r"\(\d+\)$", title) for title in sheet.header.cells)
    signs = (numbered, has("Section"), *map(_gives_points, sheet.rows[:3]))
    if has("ID") and has("Student") and any(signs):
        return "canvas"
    if has("Identifier") or (
        has(*TITLES["participant"]) and has(*TITLES["maximum"], *TITLES["scale"])
    ):
        return "moodle"
    return ""


def _gives_points(row: Row) -> bool:
    return any(fold(cell) == "pointspossible" for cell in row.cells if "ossible" in cell.lower())


def _is_remark(listed: Listed) -> bool:
    """A row of totals, a rule or a footnote, whose text happens to lie in a column of ids."""
    texts = [text for text in (listed.participant, listed.name, *listed.ids.values()) if text]
    is_sentence = bool(listed.ids) and " " in texts[0] and sum(map(bool, listed.row.cells)) == 1
    return len(texts) == 1 and (is_sentence or fold(texts[0]) in ("", "total", "average", "mean"))


def _listed(row: Row, cell: dict[str, str], service: str) -> Listed:
    ids = {kind: _id(cell[kind]) for kind in ("canvas", "login", "sis", "email")}
    ids["canvas"] = ids["canvas"].lstrip("0")
    mangled = [value for value in ids.values() if _AS_NUMBER.fullmatch(value)]
    participant = re.search(r"[0-9]+(?=\W*$)", cell.get("participant", ""))
    first, last = cell["first"], cell["last"]
    if not (first and last) and cell["name"]:
        first, last = (first, cell["name"]) if first else split_name(cell["name"])
    status = cell.get("status", "").casefold()
    return Listed(
        row,
        {kind: value for kind, value in ids.items() if value and value not in mangled},
        participant[0] if participant else "",
        first,
        last,
        cell.get("team", ""),
        cell["submitted"],
        bool(re.search(r"\blate\b", status)) if "submitted" in status else None,
        status.startswith(("draft", "no submission")),
        [*_EXTENSION.findall(cell.get("status", "")[:1000]), cell["due"]],
        mangled,
        # Canvas gives the account behind its Student View a long random login and no SIS id.
        service == "canvas" and fold(first + last) == "teststudent" and not ids["sis"],
    )


def _id(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking it for a number."""
    text = re.sub(r"""^'|^="(.*)"$""", r"\1", cell)
    return "" if text.casefold() in _NO_VALUE else text
