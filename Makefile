# Each target makes the virtual environment that it needs, with the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: dive play test test-slow lint bench

dive: .venv/core
	$(BIN)/hecton dive $(ARGS)

play: .venv/play
	$(BIN)/hecton play $(ARGS)

test: .venv/dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

test-slow: .venv/dev
	$(BIN)/python -m pytest -m slow $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# benchmarks/navigation.py needs a map, so it is run by hand.
bench: .venv/dev
	for name in audit data world swarm export forge recipes pack; do echo "== $$name"; $(BIN)/python benchmarks/$$name.py || exit 1; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Hecton into .venv"
	$(INSTALL) .
	@touch $@

.venv/play: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Hecton and its window into .venv"
	$(INSTALL) ".[play]"
	@touch $@ .venv/core

.venv/dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Hecton and its development tools into .venv"
	$(INSTALL) ".[dev]"
	@touch $@ .venv/core
