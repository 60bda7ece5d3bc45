"""Puts feedback pages in the exchange, under the names that each student will look for."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.utils import notebook_hash

from autograder.course.people import COURSE_ID, key
from autograder.course.record.facts import Arrival
from autograder.course.term import Term
from autograder.writing import replacing

_MOST_NOTEBOOKS = 50


@dataclass
class Returned:
    released: int = 0
    refused: list[str] = field(default_factory=list)


def return_pages(term: Term, name: str, outbox: Path, students: Collection[str]) -> Returned:
    """A name stays with the first to claim it. A page that is out of date is taken back."""
    last = {
        person: arrival
        for person, student in term.with_facts(name).items()
        for arrival in student.history.timeline
        if arrival.secret
    }
    holders, new, outcome = term.record.notes("addresses"), {}, Returned()
    for person, arrival in sorted(last.items(), key=lambda pair: (str(pair[1].at), pair[1].seq)):
        addresses = _addresses(term, name, arrival)
        for address in addresses:
            if address not in holders:
                holders[address] = new[address] = person.id
        if any(
            term.people.owner(key(COURSE_ID, holders[a])) not in (None, person) for a in addresses
        ):
            outcome.refused.append(person.id)
        elif person.id in students:
            is_written = (page := term.course.feedback_file(person.id, name)).is_file()
            for target in (outbox / f"{address}.html" for address in addresses):
                _publish(page, target) if is_written else target.unlink(missing_ok=True)
            outcome.released += is_written
    term.record.note("addresses", new)
    return outcome


def _addresses(term: Term, name: str, arrival: Arrival) -> list[str]:
    """The Assignment List offers feedback only if there is some for every notebook handed in."""
    paths = term.kept.folder(arrival.work).glob("*.ipynb")
    stems = sorted(path.stem for path in paths if path.stem.isprintable())[:_MOST_NOTEBOOKS]
    return [
        notebook_hash(secret=arrival.secret, notebook_id=s) for s in dict.fromkeys([name, *stems])
    ]


def _publish(page: Path, target: Path) -> None:
    ours = page.stat()
    if target.exists() and not target.is_symlink():
        theirs = target.stat()
        if (theirs.st_size, theirs.st_mtime_ns) == (ours.st_size, ours.st_mtime_ns):
            return
    with replacing(target) as draft:
        shutil.copy2(page, draft)
        draft.chmod(0o644)
