PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-packages test-windows lint bench

demo: $(VENV)/.with-test
	$(BIN)/grader grade submissions/classic -e classic --out reports

test: $(VENV)/.with-test
	$(BIN)/python -m pytest -n auto -m 'not installs'

test-packages: $(VENV)/.with-test
	$(BIN)/python -m pytest -n auto -m installs

test-windows: $(VENV)/.with-test
	PATH="$(abspath $(BIN)):$$PATH" sh tests/under-wine.sh $(ONLY)

lint: $(VENV)/.with-test $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.with-test $(VENV)/.with-bench
	$(BIN)/python -m tests.benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
