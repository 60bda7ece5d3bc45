"""Fixtures that tests of several packages share."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from autograder.sandbox.confinement.confine import why_unconfinable

# nbgrader runs `alembic`, and the tests run `autograder` and `nbgrader`, by name.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)


def pytest_configure():
    """On a laptop the tests that need these are skipped. In CI that would hide their faults."""
    lacking = why_unconfinable() or (not CHROMIUM and "Chromium is not installed")
    if lacking and os.environ.get("CI"):
        raise pytest.UsageError(f"CI must run every test, but {lacking}.")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield chromium
        chromium.close()
