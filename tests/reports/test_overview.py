from dataclasses import replace

import pytest

from autograder.reports import overview
from autograder.reports.standing import Concern, Written


def report_page(name, standings, **options):
    return overview.report_page(name, overview.tally_of(standings), **options)


@pytest.mark.parametrize("size", [12, 1000])
def test_the_report_counts_the_class(standing, shown, size):
    page = shown(report_page("losses", map(standing, range(size))))
    graded = [n for n in range(size) if n % 50 >= 3]
    doubled = sum(n % 4 == 0 for n in graded)

    bars = page.locator(".histogram li > :first-child").all_text_contents()
    assert sum(int(bar.split()[0].replace("none", "0")) for bar in bars) == len(graded)
    rate = page.locator("tr", has_text="squared_loss").locator("b").inner_text()
    assert float(rate.rstrip("%")) == pytest.approx(100 - 100 * doubled / len(graded), abs=0.5)
    mistake = page.locator("article", has_text="doubled_not_squared").inner_text()
    assert f"{doubled} students" in mistake
    assert "twice the error" in mistake
    groups = page.locator("article", has_text="The values differ").locator("b").all_inner_texts()
    alike = sorted((sum(n % 6 == rest for n in graded) for rest in (0, 3)), reverse=True)
    assert [int(group.split()[0]) for group in groups] == alike
    kinds = {"missing": 0, "unreadable": 1, "error": 2, "timeout": 3, "unmarked": 5, "late": 7}
    for kind, number in kinds.items():
        assert f"s{number:05}" in page.text_content(f"#{kind}")
        assert "s00004" not in page.text_content(f"#{kind}")
    assert page.evaluate("document.body.scrollHeight") < 5000  # long lists are folded away


def test_doubts_about_files_and_answers_are_listed(standing, shown):
    written = (
        Written("a", "", 1, "New.", 1, changed_since_marked=True),
        Written("b", "", 1, None, None),
    )
    result = replace(standing(4).result, staff_notes=("Graded hw (1).ipynb.",))
    doubts = (Concern("changed", "a: mark of 1 for an earlier answer"),)
    page = shown(
        report_page("losses", [replace(standing(4), written=written, result=result, doubts=doubts)])
    )
    assert "autograder settle losses --student ID --marks keep" in page.inner_text("#changed")
    for kind in ("changed", "unfound", "file"):
        assert "s00004" in page.inner_text(f"#{kind}")


def test_a_class_that_all_failed_differently_is_listed_in_brief(standing):
    def unique(number):
        one = standing(6)
        exercises = {"f": replace(one.result.exercises["predict"], behaviour=str(number))}
        return replace(one, student=f"u{number}", result=replace(one.result, exercises=exercises))

    page = report_page("losses", map(unique, range(300)))
    assert page.count("<article") == 100
    assert "in 200 other ways" in page


@pytest.mark.parametrize("size", [0, 3])
def test_a_class_with_nothing_graded_has_no_statistics(standing, size):
    page = report_page("losses", map(standing, range(size)), made_up=True)
    assert "made up" in page
    assert "Median" not in page
