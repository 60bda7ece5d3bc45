"""Picks each student's latest hand-in from the exchange, and finds out when it really came."""

import fnmatch
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from autograder.console import progress
from autograder.course import intake
from autograder.course.course import Course
from autograder.course.exchange.entries import Bounds, copy, survey
from autograder.course.policies import read_rules
from autograder.course.submitted_files import content_digest
from autograder.course.times import UTC, from_stamp, shown
from autograder.kit.submission import Unreadable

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
    before_due: bool = False  # prefer the last hand-in that was on time
    check_owner: bool = True


@dataclass
class Collected:
    collected: list[str] = field(default_factory=list)
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _InboxFolder:
    path: Path
    owner: int
    touched: int
    claimed: datetime | None  # in the folder's name, which the student chose

    def time(self, touched: int = 0) -> datetime:
        arrived = datetime.fromtimestamp(max(touched, self.touched) / 1e9, UTC)
        # The file system's clock ticks coarsely, so an honest stamp can also be just ahead of it.
        honest = self.claimed and timedelta(seconds=-1) <= arrived - self.claimed <= COPYING
        return self.claimed if self.claimed and honest else arrived


def collect_inbox(course: Course, request: Request) -> Collected:
    outcome, names = Collected(), defaultdict(list)
    for name in sorted(os.listdir(request.inbox)):
        student, found, stamp = name.partition(f"+{request.assignment}+")
        if found and not intake.valid_student_id(student):
            outcome.problems.append(f"{name} was not collected: it names no usable student id")
        elif found and fnmatch.fnmatchcase(student, request.students):
            names[student].append((request.inbox / name, stamp))
    with course.lock(), progress(f"Collecting {request.assignment}", len(names)) as advance:
        rules = read_rules(course, request.assignment) if request.before_due else None
        for student, paths in names.items():
            entries = _latest_first(_entries(student, paths, request, outcome))
            if rules and (due := rules.until(student, None) or rules.due):
                due += timedelta(minutes=course.settings.policy(request.assignment).grace_minutes)
                entries = [entry for entry in entries if entry.time() <= due] or entries
            for entry in entries:
                try:
                    _take(course, request, student, entry, outcome)
                    break
                except Unreadable as why:
                    outcome.problems.append(f"{entry.path.name} was not collected: {why}")
            advance()
        shutil.rmtree(course.state / "collecting", ignore_errors=True)
    return outcome


def _entries(
    student: str, paths: Sequence[tuple[Path, str]], request: Request, outcome: Collected
) -> list[_InboxFolder]:
    entries, accepted = [], []
    for path, stamp in paths:
        try:
            claimed = from_stamp(stamp.rpartition("+")[0] or stamp)
            entries.append(_InboxFolder(path, *survey(path, request.bounds), claimed))
        except Unreadable as why:
            outcome.problems.append(f"{path.name} was not collected: {why}")
    for entry in entries:
        first = min(entries, key=lambda other: other.touched)
        if request.check_owner and (owner := _impostor(student, entry.owner, first.owner)):
            outcome.problems.append(f"{entry.path.name} was not collected: it belongs to {owner}")
        else:
            accepted.append(entry)
    return accepted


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


def _latest_first(entries: Sequence[_InboxFolder]) -> list[_InboxFolder]:
    if any(entry.time() == entry.claimed for entry in entries):
        return sorted(entries, key=_InboxFolder.time, reverse=True)
    # Copying or restoring the exchange touches every folder, in no order. The names still tell it.
    return sorted(entries, key=lambda entry: entry.claimed or entry.time(), reverse=True)


def _take(
    course: Course, request: Request, student: str, entry: _InboxFolder, outcome: Collected
) -> None:
    assignment, name = request.assignment, entry.path.name
    held = intake.own_folder(course, assignment, student)
    receipt = intake.read_receipt(held) if held else intake.Receipt()
    held_since = intake.submitted_at(held) if held else None
    older = held_since and entry.time() < held_since and not request.before_due
    kept = held and not (request.update or request.before_due)
    if kept or older or (receipt.entry, receipt.touched) == (name, entry.touched):
        outcome.unchanged += 1
        return
    if course.submitted(student, assignment).parent.is_symlink():
        raise Unreadable("the student's folder in submitted/ is a link")
    staged = course.state / "collecting"
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir()
    copied = copy(entry.path, entry.owner, staged, course.state / "kit", request.bounds)
    origin = intake.Receipt(None, name, entry.touched, content_digest(staged))
    if held and (receipt.entry, receipt.content) == (name, origin.content):
        # Touched but not changed, as by a backup or a chmod: the time first seen stands.
        intake.write_paperwork(held, None, origin)
        outcome.unchanged += 1
        return
    time = entry.time(copied.touched)
    intake.hand_in(course, assignment, student, staged, submitted=time, origin=origin)
    outcome.collected.append(student)
    if copied.left_out:
        outcome.problems.append(f"{student}: left out {', '.join(copied.left_out)}")
    if time != entry.claimed:
        claim = shown(entry.claimed, course.zone) if entry.claimed else "no time"
        outcome.problems.append(
            f"{student}: stamped {claim}, but last changed {shown(time, course.zone)}, which counts"
        )
