"""The walker, by path and from a folder that is already open."""

import os

import pytest

from autograder.kit.submission import Unreadable
from autograder.kit.submission.walk import DEEPEST, open_plain, walk


@pytest.fixture(params=["path", "descriptor"])
def top(request, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.py").write_text("secret")
    (tmp_path / "work/inner").mkdir(parents=True)
    (tmp_path / "work/inner/own.py").write_text("own")
    (tmp_path / "work/link").symlink_to(tmp_path / "outside")
    descriptor = os.open(tmp_path / "work", os.O_RDONLY)
    yield descriptor if request.param == "descriptor" else str(tmp_path / "work")
    os.close(descriptor)


def test_a_link_is_listed_and_never_entered_or_opened(top):
    read = {}
    for found in walk(top):
        try:
            with open_plain(found.place, found.folder) as file:
                read[found.path] = file.read()
        except OSError:
            read[found.path] = None
    assert read == {"inner": None, "inner/own.py": b"own", "link": None}


def test_what_is_skipped_is_not_entered_but_counts_towards_the_limit(top):
    assert [found.path for found in walk(top, lambda path, is_folder: is_folder)] == ["link"]
    with pytest.raises(Unreadable, match="over 1 files"):
        list(walk(top, lambda *_: True, most=1))


def test_a_folder_that_is_nested_too_deeply_is_reported(top, tmp_path):
    (tmp_path / "work" / ("d/" * (DEEPEST + 5))).mkdir(parents=True)
    errors = []
    assert len(list(walk(top, on_error=lambda *error: errors.append(error)))) == 3 + DEEPEST + 1
    assert [error.strerror for _, error in errors] == ["its folders are nested too deeply"]


@pytest.mark.parametrize("top", ["descriptor"], indirect=True)
def test_a_folder_swapped_for_a_link_during_the_walk_is_not_entered(top, tmp_path):
    seen, errors = [], []
    for found in walk(top, on_error=lambda folder, _: errors.append(folder)):
        seen.append(found.path)
        if found.path == "inner":
            (tmp_path / "work/inner").rename(tmp_path / "moved")
            (tmp_path / "work/inner").symlink_to(tmp_path / "outside")
    assert errors == ["inner/"] and "inner/secret.py" not in seen
