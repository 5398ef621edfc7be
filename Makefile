PYTHON ?= python3
PROJECT ?= tonguelab-project
PORT ?= 7860
BIN := .venv/bin

.PHONY: run test lint browser

run: .venv/product-installed
	$(BIN)/tonguelab serve "$(PROJECT)" --port $(PORT)

test: .venv/tools-installed browser
	$(BIN)/pytest

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The tests use a Chromium on PATH. Root on Debian gets Debian's; everyone else gets Playwright's.
browser: .venv/tools-installed
	@command -v chromium >/dev/null \
	  || { [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release \
	       && apt-get update -qq && apt-get install -y -qq chromium; } \
	  || $(BIN)/playwright install --with-deps chromium

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/tools-installed: .venv/product-installed
	$(BIN)/python -m pip install -e ".[dev]"
	touch $@
