"""Runs Hypothesis: to draw a rule's cases, and to shrink a failing one."""

import contextlib
import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis.errors import Flaky, Unsatisfiable

from ..running.runner import Args
from ..running.wire import encode
from .answer_key import Searches
from .rules import Rule
from .strategies import drawing_as

Reported = TypeVar("Reported")
SHRINK_SEED = 0
MOST_REMEMBERED = 2000  # steps, for one rule


class _Fails(Exception):
    pass


class Enough(BaseException):
    """Ends a search at once. Hypothesis would take an ordinary exception for a finding."""


def derive(*parts: object) -> int:
    """A seed that depends on all the parts and gives none of them away."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "big")


def draw(rule: Rule, seed: int, count: int, in_round_numbers: bool) -> list[Args]:
    """Up to `count` different cases: fewer when the strategy has no more."""
    cases: dict[bytes, Args] = {}

    def keep(args: Args) -> None:
        cases.setdefault(encode(args), tuple(args))
        if len(cases) == count:
            raise Enough

    if count:
        with contextlib.suppress(Enough):
            _run(rule, keep, seed, 10 * count, in_round_numbers)
    return list(cases.values())


def smallest(
    rule: Rule, failure: Callable[[Args], Reported | None], known: Searches
) -> Reported | None:
    """What `failure` says of the smallest case in round numbers that it objects to, if any.

    The search is bounded by a count and never by a clock, so its path depends only on which cases
    fail. A class repeats its mistakes, and a path that is `known` for this rule is followed again
    without Hypothesis, which takes far longer to choose a case than a student to answer it.
    """
    tried: dict[bytes, Reported | None] = {}
    best, path = b"", ""

    def ask(key: bytes, args: Args) -> None:
        nonlocal path
        tried[key] = failure(args)
        path += "." if tried[key] is None else "F"

    def remember(args: Args | None) -> None:
        if len(known) < MOST_REMEMBERED:
            known.setdefault(path, (best, args))

    def attempt(args: Args) -> None:
        nonlocal best
        if (key := encode(args)) not in tried:
            if len(tried) >= rule.shrink:
                raise Enough
            remember(tuple(args))
            ask(key, tuple(args))
        if tried[key] is not None:
            best = key
            raise _Fails

    with contextlib.suppress(Enough, _Fails, Flaky, Unsatisfiable):
        while path in known:
            best, args = known[path]
            if args is None:
                raise Enough
            ask(encode(args), args)
        best = b""
        if rule.shrink:
            _run(rule, attempt, SHRINK_SEED, rule.shrink // 2 + 1, True)
    remember(None)
    return tried.get(best)


def _run(rule: Rule, body: Callable[[Args], None], seed: int, count: int, rounded: bool) -> None:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        deadline=None,
        database=None,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(rule.cases)
    def test(args: Any) -> None:
        body(args)

    with drawing_as(rounded, seed):
        test()
