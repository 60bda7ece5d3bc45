"""The facts about one assignment, arranged for looking up."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.course.outline import Outline
from autograder.course.record.facts import (
    EVERYONE,
    Due,
    Fact,
    Override,
    Personal,
    Policy,
    SeenDownload,
    Verdicts,
    Version,
)


@dataclass
class AssignmentFacts:
    name: str
    zone: ZoneInfo
    outline: Outline  # of `version`
    version: str = ""  # the one that grades are out of
    versions: list[Version] = field(default_factory=list)
    policy: Policy = field(default_factory=Policy)
    dues: list[Due] = field(default_factory=list)
    downloads: list[SeenDownload] = field(default_factory=list)
    class_overrides: list[Override] = field(default_factory=list)
    verdicts: dict[str, list[Verdicts]] = field(default_factory=dict)  # by work
    personal: list[Personal] = field(default_factory=list)

    def take(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, Personal) and fact.who != EVERYONE:
                self.personal.append(fact)
            elif isinstance(fact, Verdicts):
                self.verdicts.setdefault(fact.work, []).append(fact)
            elif isinstance(fact, Override):
                self.class_overrides.append(fact)
            elif isinstance(fact, Due):
                self.dues.append(fact)
            elif isinstance(fact, SeenDownload):
                self.downloads.append(fact)
            elif isinstance(fact, Policy):
                self.policy = fact
            elif isinstance(fact, Version):
                self.versions.append(fact)
                self.version = fact.id if fact.is_applied else self.version

    @property
    def due(self) -> datetime | None:
        return self.dues[-1].at if self.dues else None

    def was_put_back(self, since: int) -> bool:
        """Whether the due time is later now than it was at that fact."""
        then = next((due.at for due in reversed(self.dues) if due.seq < since), None)
        return bool(then and (not self.due or self.due > then))

    def newest_verdicts(self, work: str) -> Verdicts | None:
        """Those of the current version, if there are any. A source can be changed back."""
        known = self.verdicts.get(work, ())
        current = (v for v in reversed(known) if v.version == self.version)
        return next(current, known[-1] if known else None)
