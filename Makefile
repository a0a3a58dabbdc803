ifeq ($(OS),Windows_NT)
PYTHON ?= py -3
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: run quick test lint bench faults

run: .venv/.run
	$(BIN)/slamopolis serve --demo

quick: .venv/.dev
	$(PYTEST) -m "not slow" $(ARGS)

test: .venv/.dev
	$(PYTEST) $(ARGS)

bench: .venv/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

faults: .venv/.dev
	FAULT_KILLS=50 $(BIN)/pytest tests/faults $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.run: requirements.txt games/scoring/runtime.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.dev: requirements-dev.txt | .venv/.run
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
