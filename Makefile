PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

.PHONY: install demo test test-install lint browser

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt autograder/__init__.py
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	rm -rf demo demo-exchange
	$(VENV)/bin/autograder demo demo

# The page tests need Chromium. Only root on Debian or Ubuntu can install it unasked.
browser:
	@command -v chromium chromium-browser google-chrome >/dev/null || [ "$$(id -u)" != 0 ] \
		|| ! command -v apt-get >/dev/null || (apt-get update -qq && apt-get install -y -qq chromium)

test: install browser
	$(VENV)/bin/pytest -q -n auto --dist worksteal

# Makes new environments, as users would: from the wheel, and on the lowest versions.
test-install: install
	$(VENV)/bin/pytest -q -n auto tests/install/test_installs.py

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
