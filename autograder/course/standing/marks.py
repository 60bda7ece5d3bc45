"""Which of the marks and overrides that people have given hold for one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from autograder.course.record.facts import EVERYONE, Judgement, Mark, MarkPart, Override
from autograder.reports.standing import Concern

_Judgement = TypeVar("_Judgement", bound=Judgement)


@dataclass(frozen=True)
class Answer:
    """One exercise or question of one hand-in, as a marker has it before them."""

    who: str
    work: str
    item: str
    hash: str
    out_of: float
    automatic: float | None = None  # None for a written answer

    def mark(self, value: object, part: MarkPart = "score") -> Mark:
        return Mark(self.who, **self.ties(), value=value, part=part)

    def ties(self) -> dict[str, Any]:
        return {
            "item": self.item,
            "out_of": self.out_of,
            "work": self.work,
            "answer": self.hash,
            "automatic": self.automatic,
        }


@dataclass(frozen=True)
class Marking:
    """What staff have said of one answer. A score that waits to be confirmed counts so far."""

    score: float | None = None
    set_by: Mark | Override | None = None
    extra: Mark | None = None
    comment: Mark | None = None
    unconfirmed: tuple[Mark | Override, ...] = ()
    doubt: Concern | None = None
    remark: Concern | None = None


def marking(answer: Answer, given: Sequence[Judgement], *, keeps_best: bool) -> Marking:
    """`given` are the student's own and the class's for this item, oldest first.

    An override for one student outranks one for all. Between that and a mark the later wins.
    """
    mark, extra, comment = (
        _given(answer, [m for m in given if isinstance(m, Mark) and m.part == part])
        for part in ("score", "extra_credit", "comment")
    )
    own, shared = (
        _override(answer, [o for o in given if isinstance(o, Override) and _is_shared(o) == kind])
        for kind in (False, True)
    )
    remark, ranked = None, [found for found in (own, mark) if found]
    for old in [found for found in ranked if _has_lapsed(answer, found, keeps_best)]:
        ranked.remove(old)
        remark = Concern("lapsed", f"{answer.item}: {_points(old):g} was given for earlier code")
    ranked += [shared] if shared and own not in ranked else []
    set_by = max(ranked, key=lambda found: found.since or found.seq, default=None)
    is_waived = isinstance(set_by, Override) and set_by.points is None
    if set_by and is_waived and set_by.answer not in ("", answer.hash):
        remark = Concern("waived", answer.item)
    score = answer.out_of if is_waived else _so_far(answer, set_by) if set_by else None
    judged = [extra] if is_waived else [set_by, extra]
    doubts = {found: doubt for found in judged if found and (doubt := _doubt(answer, found))}
    if comment and comment.answer != answer.hash and not doubts:
        comment = None
    doubt = next(iter(doubts.values()), None)
    return Marking(score, set_by, extra, comment, tuple(doubts), doubt, remark)


def confirmed(answer: Answer, old: Mark | Override, how: str) -> Mark | Override:
    """The fact that settles an unconfirmed mark: `how` is "keep", "scale" or "drop"."""
    is_extra = isinstance(old, Mark) and old.part == "extra_credit"
    kept = _points(old) if is_extra else min(max(_points(old), 0), answer.out_of)
    value = {"keep": kept, "scale": kept if is_extra else _scaled(answer, old)}.get(how)
    ties: dict[str, Any] = answer.ties() | {"since": old.since or old.seq}
    if isinstance(old, Mark):
        return Mark(answer.who, **ties, value=value, part=old.part)
    if answer.who == EVERYONE:
        ties |= {"work": "", "answer": "", "automatic": None}
    return Override(answer.who, **ties, points=value, reason=old.reason, undoes=value is None)


def _is_shared(judgement: Judgement) -> bool:
    return judgement.who == EVERYONE


def _for(answer: Answer, given: Sequence[_Judgement]) -> _Judgement | None:
    """The last word on this very answer, or failing that on any other version of it."""
    same = (one for one in reversed(given) if one.answer in ("", answer.hash))
    return next(same, given[-1] if given else None)


def _given(answer: Answer, marks: Sequence[Mark]) -> Mark | None:
    found = _for(answer, marks)
    return found if found and found.value is not None else None


def _override(answer: Answer, overrides: Sequence[Override]) -> Override | None:
    # A waiver, or an undoing that names no answer, ends every override that went before it.
    ends = [
        at for at, o in enumerate(overrides) if o.points is None and not (o.undoes and o.answer)
    ]
    since = overrides[ends[-1] + 1 :] if ends else overrides
    found = _for(answer, since or overrides[-1:])
    return found if found and not found.undoes else None


def _points(judgement: Mark | Override) -> float:
    return float((judgement.value if isinstance(judgement, Mark) else judgement.points) or 0)


def _scaled(answer: Answer, old: Mark | Override) -> float:
    share = _points(old) / old.out_of if old.out_of else 0
    return round(min(max(share, 0), 1) * answer.out_of, 4)


def _is_overtaken(answer: Answer, old: Mark | Override) -> bool:
    """Whether mended checks now give the same code more than part credit did."""
    was, now = old.automatic, answer.automatic
    if was is None or now is None or old.out_of != answer.out_of:
        return False
    return was <= _points(old) < now


def _has_lapsed(answer: Answer, old: Mark | Override, keeps_best: bool) -> bool:
    """Credit for code needs nobody's second look once the code passes. A deduction does."""
    is_waiver = isinstance(old, Override) and old.points is None
    if is_waiver or old.automatic is None or _points(old) < old.automatic:
        return False
    is_changed = old.answer != answer.hash
    if answer.automatic == answer.out_of:
        return is_changed or _is_overtaken(answer, old)
    return is_changed and keeps_best  # it stays with its own hand-in, which may yet be the best


def _so_far(answer: Answer, given: Mark | Override) -> float:
    if given.out_of == answer.out_of and 0 <= _points(given) <= answer.out_of:
        return _points(given)
    return _scaled(answer, given)


def _doubt(answer: Answer, given: Mark | Override) -> Concern | None:
    kind = "override" if isinstance(given, Override) else given.part.replace("_", " ")
    said = f"{answer.item}: {kind.replace('score', 'mark')} of {_points(given):g}"
    if given.answer not in ("", answer.hash):
        return Concern("changed", f"{said} for an earlier answer", (answer.item,))
    if kind == "extra credit":
        return None
    if given.out_of != answer.out_of or not 0 <= _points(given) <= answer.out_of:
        return Concern(
            "rescaled",
            f"{said} out of {given.out_of:g}, now out of {answer.out_of:g}",
            (answer.item,),
        )
    if _is_overtaken(answer, given):
        return Concern(
            "changed", f"{said}, and the checks now give {answer.automatic:g}", (answer.item,)
        )
    return None
