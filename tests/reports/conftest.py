"""Made-up standings, and a page to look at them in."""

import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from autograder.judge.results import Result
from autograder.kit.plots import Panel, Series, to_text
from autograder.kit.verdict import Verdict
from autograder.reports.standing import Lateness, Standing, Written

DUE = datetime(2027, 3, 5, 17, tzinfo=ZoneInfo("Europe/London"))
RIGHT = Verdict("passed", 2, 2)
DOUBLED = Verdict(
    "failed",
    0,
    2,
    "doubled_not_squared",
    "Your result is twice the error. Compare `*` with `**`.",
    "squared_loss(np.array([3.]), np.array([0.]))\n"
    "  returned  array([6.])\n  expected  array([9.])",
)


def curve(centre):
    w = np.linspace(0, 4, 41)
    series = [Series("risk", w, (w - centre) ** 2), Series("minimum", [centre], style="rule")]
    return Panel("Risk of one weight", "weight", "risk", series)


def made_up(number):
    """The first four of every fifty need attention, each for a different reason."""
    student, rng = f"s{number:05}", random.Random(number)
    if number % 50 < 3:
        status = ("missing", "unreadable", "error")[number % 50]
        return Standing(student, "", Result(student, status, 8, message=f"Why it is {status}."))
    odd = Verdict("failed", 0, 2, None, "The values differ.", "predict(1)", f"way{number % 2}")
    figure = to_text([curve(2), curve(1)])
    exercises = {
        "predict": odd if number % 3 == 0 else RIGHT,
        "squared_loss": DOUBLED if number % 4 == 0 else RIGHT,
        "softmax_cross_entropy": Verdict("timeout", 0, 2, None, "It never returned.")
        if number % 50 == 3
        else rng.choice([RIGHT, RIGHT, Verdict("missing", 0, 2, None, "Still to write.")]),
        "risk_minimum": Verdict("passed", 2, 2, hint="It lies at 2.", figure=figure),
    }
    question = "### Why?\nWhy does $(y - \\hat y)^2$ chase an **outlier** when $\\lambda < 1$?"
    mark = None if number % 5 == 0 else rng.choice([1, 2])
    written = Written("why_outliers", question, 2, "It grows\nfaster.", mark)
    late = number % 7 == 0
    handed_in = DUE + timedelta(hours=5 if late else -5)
    lateness = Lateness(handed_in, DUE, False, 15, late, int(late), 10, float(late))
    result = Result(student, "graded", 8, exercises, file="losses.ipynb")
    return Standing(student, f"Student {number}", result, (written,), lateness=lateness)


@pytest.fixture
def standing():
    return made_up


@pytest.fixture
def shown(browser):
    """Opens HTML at a phone's width, and checks that it fits and stands alone."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))

    def show(html):
        page.set_content(html)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("iframe, link, form").count() == 0
        assert page.locator("script").count() == ("class report" in page.title())
        assert not events
        return page

    yield show
    page.close()
