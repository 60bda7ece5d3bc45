"""Takes every hand-in from the exchange, with all that can be known of when it came."""

import fnmatch
import functools
import math
import os
import stat
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from autograder.console import progress
from autograder.course.exchange.entries import Bounds, EntryReader, last_change
from autograder.course.people import COURSE_ID, account, key
from autograder.course.record.facts import Arrival, Choice
from autograder.course.submitted import is_usable_name
from autograder.course.term import Term
from autograder.course.times import from_stamp, shown
from autograder.kit.submission import Unreadable, valid_text
from autograder.kit.submission.walk import walk

# `nbgrader submit` notes the time and then copies, so an honest stamp is a little early.
COPYING = timedelta(seconds=5)
SHARED_ACCOUNT = "jovyan"  # on JupyterHub, everyone


@dataclass(frozen=True)
class Request:
    inbox: Path
    assignment: str
    bounds: Bounds
    students: str = "*"
    update: bool = True
    before_due: bool = False  # count the last hand-in that was on time
    check_owner: bool = True


@dataclass
class Collected:
    collected: list[str] = field(default_factory=list)
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _InboxFolder:
    name: str
    status: os.stat_result
    claimed: datetime | None  # in the name, which the student chose


def collect_inbox(term: Term, request: Request) -> Collected:
    name, outcome = request.assignment, Collected()
    held = defaultdict(list)  # by folder
    for fact in term.facts(name).personal:
        if isinstance(fact, Arrival):
            held[fact.upload].append(fact)
    seen, is_the_courses = term.record.notes(f"exchange/{name}"), _inside(term.course.root)
    listed, arrivals, changes, senders = _listed(request, outcome), [], {}, {}
    with progress(f"Collecting {name}", len(listed)) as advance:
        for student, entries in listed.items():
            who, new = key(COURSE_ID, student), []
            owner = term.people.owner(who)
            has_work = owner and term.student(name, owner).history.hand_ins
            for entry in entries if request.update or request.before_due or not has_work else ():
                path, known = f"{request.inbox}/{entry.name}", held[entry.name]
                with suppress(Unreadable):
                    if known and seen.get(entry.name) == last_change(path, request.bounds):
                        continue
                reader = EntryReader(path, entry.status.st_uid, request.bounds, is_the_courses)
                arrival = _arrival(term, who, entry, reader, known)
                changes[entry.name] = reader.changed
                new += [arrival] if arrival else []
            if new:
                arrivals += new
                senders[who] = account(student)
                outcome.collected.append(student)
                outcome.problems += [p for one in new for p in _problems(term, student, one)]
            outcome.unchanged += not new
            advance()
    with term.record.transaction():
        term.see_hand_ins(name, senders)
        term.add(name, arrivals)
        term.record.note(f"exchange/{name}", changes)
        if request.before_due:
            _choose_on_time(term, name, list(listed))
    return outcome


def _listed(request: Request, outcome: Collected) -> dict[str, list[_InboxFolder]]:
    """Each student's own folders, in the order of their stamps."""
    found = defaultdict(list)
    for name in sorted(os.listdir(request.inbox)):
        student, is_ours, stamp = name.partition(f"+{request.assignment}+")
        if is_ours and not is_usable_name(student):
            outcome.problems.append(f"{name} was not collected: it names no usable student id")
        elif is_ours and fnmatch.fnmatchcase(student, request.students):
            with suppress(FileNotFoundError):
                claimed = from_stamp(stamp.rpartition("+")[0] or stamp)
                found[student].append(_InboxFolder(name, os.lstat(request.inbox / name), claimed))
    accepted = defaultdict(list)
    for student, entries in found.items():
        first = min(entries, key=lambda entry: entry.status.st_ctime_ns).status.st_uid
        for entry in entries:
            if not stat.S_ISDIR(entry.status.st_mode):
                outcome.problems.append(f"{entry.name} was not collected: it is a link or a file")
            elif request.check_owner and (owner := _impostor(student, entry.status.st_uid, first)):
                outcome.problems.append(f"{entry.name} was not collected: it belongs to {owner}")
            else:
                accepted[student].append(entry)
    return accepted


def _arrival(
    term: Term, who: str, entry: _InboxFolder, reader: EntryReader, known: Sequence[Arrival]
) -> Arrival | None:
    """None if the folder was only touched since it was collected, as by a backup or a chmod."""
    files = term.kept.keep(who, reader.files(), reader.bounds.folder_bytes // 10**6)
    whole = [earlier for earlier in known if earlier.is_whole]
    if any(earlier.work == files.work for earlier in known):
        return None
    if whole and (not files.is_whole or term.kept.is_part_of(files.work, whole[-1].work)):
        return None  # what has gone from the exchange since then is no new hand-in
    changed = datetime.fromtimestamp(max(reader.changed, entry.status.st_ctime_ns) / 1e9, UTC)
    # A stamp cannot speak for files that were changed after we first read them.
    is_edited = whole and not term.kept.is_part_of(whole[-1].work, files.work)
    claimed = None if is_edited else entry.claimed
    # The file system's clock ticks coarsely, so an honest stamp can also be just ahead of it.
    is_honest = claimed and timedelta(seconds=-1) <= changed - claimed <= COPYING
    return Arrival(
        *(who, files.work, files.kit, files.left_out, files.is_whole),
        route="exchange",
        at=claimed if is_honest else changed,
        stamped=claimed if claimed and not is_honest and claimed < changed else None,
        upload=valid_text(entry.name),
        secret=reader.secret.decode(errors="replace"),
    )


def _problems(term: Term, student: str, arrival: Arrival) -> list[str]:
    problems = [f"{student}: left out {', '.join(arrival.left_out)}"] if arrival.left_out else []
    if arrival.stamped and arrival.at:
        stamped, changed = (shown(time, term.course.zone) for time in (arrival.stamped, arrival.at))
        problems.append(f"{student}: stamped {stamped}, but last changed {changed}")
    return problems


def _choose_on_time(term: Term, name: str, students: Sequence[str]) -> None:
    choices = []
    for owner in filter(None, (term.people.owner(key(COURSE_ID, s)) for s in students)):
        student = term.student(name, owner)
        on_time = (one for one in student.history.in_order if not student.days(one).most)
        if (last := next(on_time, None)) and last is not student.history.on_show:
            choices.append(Choice(last.files.who, last.work))
    term.add(name, choices)


def _inside(root: Path) -> Callable[[os.stat_result], bool]:
    """Tells whether a file is also one of the course's. The course is searched only if asked."""

    @functools.cache
    def linked() -> set[tuple[int, int]]:
        statuses = (found.status for found in walk(str(root), most=math.inf))
        return {(status.st_dev, status.st_ino) for status in statuses if status.st_nlink > 1}

    return lambda status: (status.st_dev, status.st_ino) in linked()


def _impostor(student: str, owner: int, first_owner: int) -> str | None:
    """Who owns the folder, if that shows that it is not the student's."""
    import pwd  # Windows has neither this nor the exchange

    if owner in (0, os.getuid()):
        return None  # staff may hand in for anyone, and on one shared account nothing shows
    try:
        name = pwd.getpwuid(owner).pw_name
        return None if name in (student, SHARED_ACCOUNT) else name
    except KeyError:
        pass
    try:
        expected = pwd.getpwnam(student).pw_uid
    except KeyError:
        expected = first_owner  # this machine knows neither, so the first to use the name has it
    return None if owner == expected else f"user {owner}"
