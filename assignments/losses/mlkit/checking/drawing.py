"""Runs Hypothesis: to draw a rule's cases, and to shrink a failing one."""

import contextlib
import hashlib
from collections.abc import Callable
from typing import Any, TypeVar
from unittest import mock

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from ..calling import Args
from ..wire import encode
from .rules import Rule
from .strategies import drawing_as

Found = TypeVar("Found")
SHRINK_SEED = 0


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


def smallest(rule: Rule, failure: Callable[[Args], Found | None]) -> Found | None:
    """What `failure` says of the smallest case in round numbers that it objects to, if any.

    The search is bounded by a count and never by a clock, so it always ends in the same place.
    """
    tried: dict[bytes, Found | None] = {}
    best: list[Found] = []

    def attempt(args: Args) -> None:
        key = encode(args)
        if key not in tried:
            if len(tried) >= rule.shrink:
                raise Enough
            tried[key] = failure(tuple(args))
        if (found := tried[key]) is not None:
            best[:] = [found]
            raise _Fails

    if rule.shrink:
        with contextlib.suppress(Enough, _Fails, Flaky, Unsatisfiable):
            _run(rule, attempt, SHRINK_SEED, rule.shrink // 2 + 1, True)
    return best[0] if best else None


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

    # Hypothesis mixes in constants from whichever local modules are imported. Without them the
    # draw depends on the seed alone, in any process, and nothing is written to `.hypothesis/`.
    no_constants = mock.patch.multiple(
        providers, _get_local_constants=Constants, CONSTANTS_CACHE={}, create=True
    )
    with no_constants, drawing_as(rounded, seed):
        test()
