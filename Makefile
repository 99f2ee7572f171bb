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

test-slow: .venv/dev .venv-peers/ready .venv-windows/ready
	BLENDER_PYTHON=.venv-peers/bin/python $(BIN)/python -m pytest -m slow $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench ONLY="world swarm"` runs some. MAP is a Moving AI voxel map, with its scenarios beside it.
ONLY ?= startup world export audit navigation data forge simplify recipes pack swarm play godot unity ocean tuning
MAP ?= ../shared/data/voxel/DB1.3dmap
ARGS_navigation = $(wildcard $(MAP))
ARGS_forge = .venv-peers/bin/python

.NOTPARALLEL:
bench: $(ONLY:%=bench-%)

bench-%: .venv/dev .venv-peers/ready
	@echo "== $*"
	@PYTHONPATH=.venv-peers/beside $(BIN)/python benchmarks/$*.py $(ARGS_$*)

# Blender 5.0.1 needs Python 3.11 and a NumPy of its own. dijkstra3d and meshoptimizer run in Hecton's process.
.venv-peers/ready: | $(BIN)/python
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --disable-pip-version-check bpy==5.0.1
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --target .venv-peers/beside dijkstra3d meshoptimizer
	@touch $@

.venv-windows/ready: .venv/dev
	.ci/install-windows $(BIN)/python .venv-windows
	@touch $@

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
