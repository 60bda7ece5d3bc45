"""Who is who, across exchange logins, LMS ids, student numbers and addresses.

Records that share an id are merged for good. Records that only look alike are presumed to be one
person, afresh on every run, so that a later sheet which tells them apart undoes the presumption.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from autograder.lms.sheets import fold

# Institutions put the same value in any of these: a login may be an address or a student number.
_INTERCHANGEABLE = ("login", "sis", "email")
COURSE_ID = "id"  # the name of a student's folder. Every other kind of id is issued by an LMS.


@dataclass(frozen=True)
class Identity:
    """What one row, file name or gradebook entry says about someone."""

    ids: Mapping[str, str]  # by kind
    first: str = ""
    last: str = ""
    run_together: str = ""  # a name that serves for comparing but not for showing


@dataclass(eq=False)
class Person:
    ids: dict[str, list[str]] = field(default_factory=dict)  # by kind, oldest first
    first: str = ""
    last: str = ""
    spellings: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    @property
    def has_account(self) -> bool:
        """Whether the course knows them by a login or student number, not by an id that we made."""
        given = {_key(k, value) for k in _INTERCHANGEABLE for value in self.ids.get(k, ())}
        return any(_key("login", student) in given for student in self.ids.get(COURSE_ID, ()))

    def one(self, kind: str) -> str:
        return self.ids.get(kind, [""])[-1]

    def absorb(self, other: "Person") -> None:
        for kind, values in other.ids.items():
            self.ids[kind] = list(dict.fromkeys([*self.ids.get(kind, []), *values]))
        self.spellings = list(dict.fromkeys([*self.spellings, *other.spellings]))
        if other.name:
            self.first, self.last = other.first, other.last


class People:
    def __init__(self, people: Iterable[Person] = ()) -> None:
        self._people = dict.fromkeys(people)
        self._by_id = {key: person for person in self._people for key in _keys(person)}

    def __iter__(self) -> Iterator[Person]:
        return iter(self._people)

    def find(self, kind: str, value: str) -> Person | None:
        return self._by_id.get(_key(kind, value))

    def learn(self, identities: Sequence[Identity]) -> list[Person]:
        """Takes in one sheet's or download's identities, and gives the person for each."""
        newcomers = [_as_person(identity) for identity in identities]
        # A row may be repeated, but an id on different rows, such as "n/a", identifies nobody.
        distinct = {frozenset(_keys(person)) for person in newcomers}
        uses = Counter(key for keys in distinct for key in keys)
        merged: dict[Person, Person] = {}
        for person in newcomers:
            person.ids = {
                kind: values
                for kind, values in person.ids.items()
                if kind not in _INTERCHANGEABLE or uses[_key(kind, values[0])] == 1
            }
            self._merge(person, merged)
        return [_followed(person, merged) for person in newcomers]

    def add_id(self, person: Person, kind: str, value: str) -> None:
        person.absorb(Person({kind: [value]}))
        self._by_id.setdefault(_key(kind, value), person)

    def presumed(self) -> dict[Person, Person]:
        """For each record, all that is known of the one person whom it is taken to describe."""
        holders: defaultdict[tuple[int, str], list[Person]] = defaultdict(list)
        for person in self:
            for likeness in _likenesses(person):
                holders[likeness].append(person)
        joined: dict[Person, Person] = {}
        for likeness in sorted(key for key, people in holders.items() if len(people) > 1):
            alike = dict.fromkeys(_followed(person, joined) for person in holders[likeness])
            whole = Person()
            for person in alike:
                if _differ(whole, person, whole.ids) or _are_plainly_two(whole, person):
                    break  # two people look like this, so it singles out neither
                whole.absorb(person)
            else:
                joined |= dict.fromkeys(alike, whole)
        return {person: _followed(person, joined) for person in self}

    def _merge(self, newcomer: Person, merged: dict[Person, Person]) -> None:
        whole = newcomer
        # The LMS's ids come first: they alone can say that two records are different people.
        for key in sorted(_keys(newcomer), key=lambda key: not key[0]):
            known = self._by_id.get(key)
            if known is None or known is whole:
                continue
            if _differ(known, whole, (k for k in whole.ids if k not in _INTERCHANGEABLE)):
                continue
            known.absorb(whole)
            self._people.pop(whole, None)
            merged[whole] = known
            whole = known
        self._people[whole] = None
        self._by_id |= dict.fromkeys(_keys(whole), whole)


def split_name(name: str) -> tuple[str, str]:
    """First and last, from "Lovelace, Ada" or "Ada Lovelace"."""
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = " ".join(name.split()).rpartition(" ")
    return first.strip(), last.strip()


def _as_person(identity: Identity) -> Person:
    words = f"{identity.first} {identity.last}".split()[:12]
    # Any word may start the surname, and Canvas writes the surname first.
    turns = ["".join(words[at:] + words[:at]) for at in range(len(words))]
    spellings = [spelling for spelling in map(fold, [*turns, identity.run_together]) if spelling]
    ids = {kind: [value] for kind, value in identity.ids.items() if value}
    return Person(ids, identity.first, identity.last, list(dict.fromkeys(spellings)))


def _followed(person: Person, successors: Mapping[Person, Person]) -> Person:
    while person in successors:
        person = successors[person]
    return person


def _key(kind: str, value: str) -> tuple[str, str]:
    return ("", value.casefold()) if kind in _INTERCHANGEABLE else (kind, value)


def _keys(person: Person) -> list[tuple[str, str]]:
    return [_key(kind, value) for kind, values in person.ids.items() for value in values]


def _loosely(value: str) -> str:
    """Without an address's domain, or the leading zeros that a spreadsheet drops."""
    return value.casefold().partition("@")[0].lstrip("0")


def _likenesses(person: Person) -> set[tuple[int, str]]:
    """What suggests, without proving, that two records are one person. The stronger sort first."""
    values = (value for kind in _INTERCHANGEABLE for value in person.ids.get(kind, ()))
    return {(0, _loosely(value)) for value in values} | {(1, name) for name in person.spellings}


def _are_plainly_two(one: Person, other: Person) -> bool:
    """Logins 007 and 7 that are both in the course are two people, as are two different names."""
    return (one.has_account and other.has_account) or are_named_apart(one, other)


def are_named_apart(one: Person, other: Person) -> bool:
    named = bool(one.spellings and other.spellings)
    return named and set(one.spellings).isdisjoint(other.spellings)


def _differ(one: Person, other: Person, kinds: Iterable[str]) -> bool:
    for kind in kinds:
        if kind != COURSE_ID and kind in one.ids and kind in other.ids:
            same = _loosely if kind in ("login", "sis") else str.casefold
            if set(map(same, one.ids[kind])).isdisjoint(map(same, other.ids[kind])):
                return True
    return False
