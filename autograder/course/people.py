"""Who is who, worked out from every sheet, download and folder that has named somebody.

Rows that share an id are one person, and where two files disagree the later is believed. Rows that
only look alike are guessed to be one person for as long as nothing tells them apart.
"""

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from autograder.course.record.facts import Enrolment, Fact, Identity, Sighting
from autograder.errors import UserError

COURSE_ID = "id"  # the name of a student's folders, and of their row in the gradebook
ACCOUNT = "account"  # such a name that is the student's own, and not of our making
TYPED = "typed"  # an id of any kind, given to a command before the course knew it
# Institutions put the same value in any of these: a login may be an address or a student number.
_INTERCHANGEABLE = (COURSE_ID, ACCOUNT, "login", "sis", "email")


def key(kind: str, value: str) -> str:
    """One id, as facts name it. Any kind not listed above is issued by an LMS, one to a person."""
    return f"/{value.casefold()}" if kind in _INTERCHANGEABLE else f"{kind}/{value}"


def fold(text: str) -> str:
    """Only the letters and digits, without case or accents, for comparing titles and names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def valid_student_id(text: str) -> bool:
    """An id names a folder, and nbgrader puts it into pages and spreadsheets as it stands."""
    return (
        text == text.strip()
        and text.isprintable()
        and set(text).isdisjoint('/\\<>"`*?')
        and 0 < len(text.encode()) <= 128
        and text[0] not in ".=+-@"
    )


def account(name: str) -> Identity:
    """Somebody known by the name of a folder, in the exchange or in submitted/."""
    kinds = (COURSE_ID, ACCOUNT, "login") if valid_student_id(name) else ("login",)
    return Identity([(kind, name) for kind in kinds])


def split_name(name: str) -> tuple[str, str]:
    """First and last, from "Lovelace, Ada" or "Ada Lovelace"."""
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = " ".join(name.split()).rpartition(" ")
    return first.strip(), last.strip()


@dataclass(eq=False)
class Person:
    ids: dict[str, list[str]] = field(default_factory=dict)  # by kind, oldest first
    first: str = ""
    last: str = ""
    dropped: bool = False
    keys: dict[str, int] = field(default_factory=dict)  # only a guess joins different numbers

    @cached_property
    def id(self) -> str:
        """Empty for someone who has only been seen in an LMS's sheet."""
        own = self.ids.get(COURSE_ID, [""])
        accounts = {name.casefold() for name in self.ids.get(ACCOUNT, ())} if own[1:] else ()
        return next((student for student in own if student.casefold() in accounts), own[0])

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    def one(self, kind: str) -> str:
        return self.ids.get(kind, [""])[-1]

    def identity(self) -> Identity:
        ids = [(kind, value) for kind, values in self.ids.items() for value in values]
        return Identity(ids, self.first, self.last)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


class People:
    def __init__(self, everyone: Sequence[Person]) -> None:
        self.everyone = everyone
        self._by_key = {name: person for person in everyone for name in person.keys}
        enrolled = (person for person in everyone if person.id and not person.dropped)
        self.students = {person.id: person for person in sorted(enrolled, key=lambda p: p.id)}

    def owner(self, who: str) -> Person | None:
        if who.startswith(f"{TYPED}/"):
            found = self._keys_for(who.partition("/")[2])
            return self._by_key[found[0]] if found else None
        return self._by_key.get(who)

    def id_of(self, who: str) -> str:
        """The person's id in the course, or failing that the id itself."""
        return (self.owner(who) or Person()).id or who.partition("/")[2]

    def key_of(self, identity: Identity) -> str:
        """The id by which a sheet's row stands for somebody, or nothing. An LMS's comes first."""
        keys = sorted((key(*pair) for pair in identity.ids), key=lambda name: name[0] == "/")
        return next((name for name in keys if name in self._by_key), "")

    def is_guess(self, one: str, other: str) -> bool:
        """Whether only a likeness makes these two ids one person's."""
        keys = self._by_key[one].keys
        return keys[one] != keys.get(other)

    def typed(self, text: str) -> str:
        """The key of any id in any letter case, as it may be typed into a command."""
        text = text.strip()
        found = self._keys_for(text)
        people = list(dict.fromkeys(self._by_key[name] for name in found))
        if people[1:] and people[0].id.casefold() != text.casefold():
            both = " and of ".join(map(str, people[:2]))
            raise UserError(f"{text!r} is an id of {both}. Use the id in `autograder roster`.")
        return found[0] if found else key(TYPED, text)

    def require(self, text: str) -> Person:
        person = self.owner(self.typed(text))
        if person is None or not person.id:
            close = difflib.get_close_matches(text.casefold(), self.students, n=1)
            advice = f"Did you mean {close[0]!r}?" if close else "See `autograder roster`."
            raise UserError(f"{text!r} is not in this course. {advice}")
        if person.dropped:
            raise UserError(f"{person} was dropped. Run `autograder drop {person.id} --undo`.")
        return person

    def _keys_for(self, text: str) -> list[str]:
        lasting = [k for k in (key("login", text), key("canvas", text)) if k in self._by_key]
        ending = f"/{text.casefold()}"
        return lasting or [name for name in self._by_key if name.casefold().endswith(ending)]


@dataclass(eq=False)
class _Group:
    """The rows that are taken for one person."""

    ids: set[tuple[str, str]] = field(default_factory=set)
    spellings: set[str] = field(default_factory=set)
    sheets: set[int] = field(default_factory=set)
    handed_in: set[str] = field(default_factory=set)
    is_enrolled: bool = False
    joined: "_Group | None" = None

    def whole(self) -> "_Group":
        return self.joined.whole() if self.joined else self

    def take(self, other: "_Group") -> None:
        self.ids |= other.ids
        self.spellings |= other.spellings
        self.sheets |= other.sheets
        self.handed_in |= other.handed_in
        self.is_enrolled |= other.is_enrolled

    def is_known_apart(self, other: "_Group") -> bool:
        issued = [pair for pair in self.ids | other.ids if pair[0] not in _INTERCHANGEABLE]
        return len(dict(issued)) < len(issued) or not self.sheets.isdisjoint(other.sheets)

    def seems_apart(self, other: "_Group") -> bool:
        """A guess is never made if it would set one hand-in in the place of another."""
        numbers = {value for kind, value in self.ids | other.ids if kind == "canvas"}
        for kind in ("login", "sis", "email"):
            same = str.casefold if kind == "email" else _loosely
            ours, theirs = (
                {same(v) for k, v in g.ids if k == kind} - numbers for g in (self, other)
            )
            if ours and theirs and ours.isdisjoint(theirs):
                return True
        named = self.spellings and other.spellings
        return (
            self.is_known_apart(other)
            or not self.handed_in.isdisjoint(other.handed_in)
            or bool(named and self.spellings.isdisjoint(other.spellings))
            or all(any(kind == ACCOUNT for kind, _ in group.ids) for group in (self, other))
        )

    def likenesses(self) -> Iterator[tuple[int, str]]:
        """What suggests, without proving, that two groups are one person. The stronger first."""
        kinds = {kind for kind, _ in self.ids}
        for kind, value in self.ids:
            if kind in ("login", "sis", "email"):
                yield 0, _loosely(value)
            # Work that staff filed under a Canvas id.
            if kind == "canvas" or (kind == COURSE_ID and kinds.isdisjoint(("canvas", "sis"))):
                yield 1, value
        yield from ((2, spelling) for spelling in self.spellings)


def who_is_who(facts: Sequence[Fact]) -> tuple[People, list[Identity]]:
    """The people, and new ids for those who belong to the course and have none."""
    rows = [row for fact in facts if isinstance(fact, Sighting) for row in _rows(fact)]
    by_key: dict[str, _Group] = {}
    for _, group in reversed(rows):
        _link(group, by_key)
    groups = list(dict.fromkeys(group.whole() for _, group in rows))
    numbers = {name: by_key[name].whole() for name in by_key}
    places = {group: place for place, group in enumerate(groups)}
    needy: dict[_Group, list[Identity]] = {
        g: [] for g in groups if g.is_enrolled and all(k != COURSE_ID for k, _ in g.ids)
    }
    for identity, group in rows:
        needy.get(group.whole(), []).append(identity)
    _guess(groups)

    people: defaultdict[_Group, Person] = defaultdict(Person)
    for identity, group in rows:
        person = people[group.whole()]
        if identity.first or identity.last:
            person.first, person.last = identity.first, identity.last
        for kind, value in identity.ids:
            if by_key[name := key(kind, value)].whole() is group.whole():
                person.keys[name] = places[numbers[name]]
                values = person.ids.setdefault(kind, [])
                if value in values and kind != COURSE_ID:
                    values.remove(value)
                if kind != COURSE_ID or value.casefold() not in map(str.casefold, values):
                    values.append(value)
    for fact in facts:
        if isinstance(fact, Enrolment) and fact.who in by_key:
            people[by_key[fact.who].whole()].dropped = fact.dropped
    return People(list(people.values())), list(_new_ids(needy, set(by_key)))


def _rows(sighting: Sighting) -> Iterator[tuple[Identity, _Group]]:
    rows = [Identity(*row) for row in sighting.rows]
    # A row may be repeated, but an id on different rows, such as an office's, identifies nobody.
    keys = [frozenset(key(*pair) for pair in row.ids) for row in rows]
    uses, seen = Counter(name for row in set(keys) for name in row), set()
    for row, names in zip(rows, keys, strict=True):
        ids = [
            (kind, value)
            for kind, value in row.ids
            if kind not in ("login", "sis", "email") or uses[key(kind, value)] == 1
        ]
        if not ids or names in seen:
            continue
        seen.add(names)
        # Any word may start the surname, and Canvas writes the surname first.
        words = [fold(word) for word in f"{row.first} {row.last}".split()[:12]]
        turns = {"".join(words[at:] + words[:at]) for at in range(len(words))}
        group = _Group(set(ids), (turns | {fold(row.run_together)}) - {""})
        group.sheets = {sighting.seq} if sighting.is_sheet else set()
        group.handed_in = {sighting.handed_in} - {""}
        group.is_enrolled = sighting.enrols or bool(sighting.handed_in)
        yield row._replace(ids=ids), group


def _link(row: _Group, by_key: dict[str, _Group]) -> None:
    """Joins a row to the later rows that share its ids, as far as those allow."""
    sheets, row.sheets, whole = row.sheets, set(), row
    # The LMS's ids come first: they alone can say that two rows are different people.
    ids = sorted(row.ids, key=lambda pair: (pair[0] in _INTERCHANGEABLE, pair))
    keys = [key(*pair) for pair in ids]
    row.ids = {pair for pair in ids if pair[0] not in _INTERCHANGEABLE}
    for name in keys:
        known = by_key.setdefault(name, whole).whole()
        if known is not whole and not known.is_known_apart(whole):
            known.take(whole)
            whole.joined, whole = known, known
    whole.ids |= {p for p, name in zip(ids, keys, strict=True) if by_key[name].whole() is whole}
    whole.sheets |= sheets


def _guess(groups: Iterable[_Group]) -> None:
    holders: defaultdict[tuple[int, str], list[_Group]] = defaultdict(list)
    for group in groups:
        for likeness in set(group.likenesses()):
            holders[likeness].append(group)
    for likeness in sorted(likeness for likeness, alike in holders.items() if alike[1:]):
        alike, whole = dict.fromkeys(group.whole() for group in holders[likeness]), _Group()
        for group in alike if len(alike) > 1 else ():
            if whole.seems_apart(group):
                break  # two people look like this, so it singles out neither
            whole.take(group)
        else:
            for group in alike if len(alike) > 1 else ():
                group.joined = whole


def _new_ids(needy: dict[_Group, list[Identity]], taken: set[str]) -> Iterator[Identity]:
    """The login or student number if it can be an id, and else the name with some other id."""
    for group, rows in needy.items():
        own = [pair for row in rows for pair in row.ids if pair in group.ids]
        if not (ids := dict(own)):
            continue
        kind = min(ids, key=lambda kind: (kind in _INTERCHANGEABLE, kind))
        student = ids.get("login") or ("" if group.handed_in else ids.get("sis", ""))
        if not valid_student_id(student):
            names = (f"{row.first} {row.last}".strip() or row.run_together for row in rows)
            unnamed = {"anonymous": "anonymous", "moodle": "participant"}.get(kind.split(":")[0])
            name = next(filter(None, names), unnamed or "")
            student = stem = _slug(f"{name} {ids[kind].partition('@')[0]}")
            count = 1
            while key(COURSE_ID, student) in taken:
                student = f"{stem}-{(count := count + 1)}"
        taken.add(key(COURSE_ID, student))
        yield Identity([(kind, ids[kind]), (COURSE_ID, student)])


def _loosely(value: str) -> str:
    """Without a mail or Windows domain, or the leading zeros that a spreadsheet drops."""
    return value.casefold().partition("@")[0].rpartition("\\")[2].lstrip("0")


def _slug(text: str) -> str:
    """Safe in a path, a page and a command, and never a number that a spreadsheet could alter."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    slug = "-".join(re.findall("[a-z0-9]+", bare.casefold()))[-60:].lstrip("-")
    return slug if slug[:1].isalpha() else f"student-{slug}".rstrip("-")
