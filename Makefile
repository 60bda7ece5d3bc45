PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

.PHONY: install demo test test-install lint browser postgres

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt autograder/__init__.py
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@# For a test. Their pins of other packages are out of date, and they run without them.
	$(VENV)/bin/pip install --quiet --no-deps ngshare==0.6.0 ngshare_exchange==0.5.3
	touch $@

demo: install
	rm -rf demo demo-exchange
	$(VENV)/bin/autograder demo demo

# Some tests need Chromium or PostgreSQL. Only root on Debian or Ubuntu can install them unasked.
browser:
	@command -v chromium chromium-browser google-chrome >/dev/null || [ "$$(id -u)" != 0 ] \
		|| ! command -v apt-get >/dev/null || (apt-get update -qq && apt-get install -y -qq chromium)

postgres:
	@ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || [ "$$(id -u)" != 0 ] \
		|| ! command -v apt-get >/dev/null || (apt-get update -qq && apt-get install -y -qq postgresql)

test: install browser postgres
	$(VENV)/bin/pytest -q -n auto --dist worksteal

# Makes new environments, as users would: from the wheel, and on the lowest versions.
test-install: install
	$(VENV)/bin/pytest -q -n auto tests/install/test_installs.py

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
