import base64
import re
from dataclasses import replace

import pytest

from autograder.console import printable
from autograder.kit.plots import Panel, Series, to_text
from autograder.kit.verdict import Verdict
from autograder.reports.feedback_page import feedback_page
from autograder.reports.overview import report_page, tally_of
from autograder.reports.standing import Adjustment, Lateness, Written


def with_exercises(standing, **exercises):
    return replace(standing, result=replace(standing.result, exercises=exercises))


def test_the_page_shows_points_hints_plots_and_the_deadline(standing, shown):
    ada = standing(28)
    ada = replace(
        ada,
        adjustments={"predict": Adjustment(1.5, "The docstring was unclear.")},
        lateness=replace(ada.lateness, extended=True),
    )
    page = shown(feedback_page("losses", ada))
    text = page.inner_text("main")
    assert page.inner_text(".total") == "5.5 / 10"
    for expected in (
        "The docstring was unclear.",
        "expected  array([9.])",
        "Due Fri 5 Mar 2027, 17:00 GMT, with your extension, plus a grace period of 15 minutes.",
        "1 day late.",
        "That cost 1 point.",
        "It grows\nfaster.",
    ):
        assert expected in text
    assert page.locator("#exercise-2 p code").all_inner_texts() == ["*", "**"]
    assert page.locator(".question math").count() == 2
    images = page.evaluate("[...document.images].map(i => [i.naturalWidth > 0, i.alt])")
    assert [drawn for drawn, _ in images] == [True, True]
    assert "starts at 1, ends at 9, lowest 0" in images[1][1]


def test_an_unmarked_answer_is_said_to_be_waiting(standing):
    page = feedback_page("losses", standing(5))
    assert "Waiting to be marked" in page
    assert "so far" in page


def test_lateness_by_an_unknown_time_invents_no_days(standing):
    page = feedback_page("losses", replace(standing(4), lateness=Lateness(late=True, days=None)))
    assert "Marked late" in page
    assert "No points were taken off" in page


@pytest.mark.parametrize(
    ("number", "says"), [(0, "No work was found"), (1, "Why it is unreadable."), (2, "not a zero")]
)
def test_work_without_a_score_is_explained_and_shows_no_total(standing, shown, number, says):
    page = shown(feedback_page("losses", standing(number)))
    assert says in page.inner_text("main")
    assert "Why it is error" not in page.content()
    assert page.locator(".total").count() == 0


@pytest.mark.parametrize("y", [[], [0, -1], [float("nan"), float("inf")], [1e-320, 1e99], [1, 1]])
@pytest.mark.parametrize("log", [False, True])
def test_diverged_results_are_still_drawn(standing, y, log):
    figure = to_text([Panel("Loss", "epoch", "loss", [Series("a", range(len(y)), y)], log_y=log)])
    student = with_exercises(standing(4), fit=Verdict("failed", 0, 1, figure=figure))
    [image] = re.findall(r'base64,([^"]+)', feedback_page("sgd", student))
    assert b">epoch<" in base64.b64decode(image)


@pytest.mark.parametrize(
    "make", [feedback_page, lambda name, one: report_page(name, tally_of([one]))]
)
def test_students_text_stays_text_in_a_browser(standing, shown, make):
    markup = "</pre></title>\"'><script>document.title='ran'</script><i id=x>`<i>`{{7*7}}[a](b)"
    text = markup + "\x1b[2J\u202e\ud800" + "W" * 300
    verdicts = {
        "f": Verdict("crashed", 0, 1, None, text, text, text),
        "g": Verdict("failed", 0, 1, "named", text, text),
    }
    student = with_exercises(standing(4), **verdicts)
    result = replace(student.result, file=text, notes=(text,), staff_notes=(text,))
    written = (Written("why", "Why?", 1, text, 1, text),)
    student = replace(student, student=text, name=text, result=result, written=written)
    for status in ("graded", "unreadable"):
        html = make("losses", replace(student, result=replace(result, status=status, message=text)))
        page = shown(html.encode().decode())
        assert page.locator("i, a[href=b]").count() == 0
        assert markup + "\\x1b[2J\\u202e\\ud800" in page.inner_text("main")


def test_terminal_controls_are_spelled_out_and_other_scripts_are_kept():
    assert printable("\x1b]0;t\x07\r\x9b Zoë 李\n") == "\\x1b]0;t\\x07\\r\\x9b Zoë 李\n"


def test_answers_comments_and_reasons_are_typeset_and_inert(standing, shown):
    text = "**So** $x^2$, $\\href{javascript:1}{y}$, $\\text{<b>}$ ![](http://localhost/a.png)"
    ada = replace(
        standing(4),
        written=(Written("why", "Why?", 2, text, 1, text),),
        adjustments={"predict": Adjustment(1, text)},
    )
    page = shown(feedback_page("losses", ada))
    assert page.locator("strong").count() == page.locator("math msup").count() == 3
    assert page.locator("[href^=javascript], math b, img:not([src^=data])").count() == 0


def test_a_penalty_is_stated_at_what_it_really_cost(standing):
    late = Lateness(late=True, days=5, percent_per_day=20, penalty=10)
    ada = replace(with_exercises(standing(4), f=Verdict("passed", 2, 2)), written=(), lateness=late)
    assert "That cost 2 points." in feedback_page("losses", ada)
    assert "cost" not in feedback_page("losses", replace(standing(1), lateness=late))
