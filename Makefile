ifeq ($(OS),Windows_NT)
PYTHON ?= py -3
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
UV ?= $(BIN)/uv
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: run quick test lowest lint platforms bench faults

run: .venv/.run
	$(BIN)/slamopolis serve --demo

quick: .venv/.dev
	$(PYTEST) -m "not slow" $(ARGS)

test: .venv/.dev
	$(PYTEST) $(ARGS)

# The quick tests, on the lowest version of each dependency that pyproject.toml allows.
LOWEST ?= .venv/lowest
TEST_TOOLS := axe-playwright-python hatchling hypothesis pandas pip playwright pytest pytest-django pytest-xdist \
	selenium websocket-client
lowest: .venv/.dev
	$(UV) venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(UV) pip compile --quiet --python $(LOWEST) --resolution lowest-direct --only-binary :all: pyproject.toml -o $(LOWEST)/pins.txt
	$(UV) pip install --quiet --python $(LOWEST) -r $(LOWEST)/pins.txt $(TEST_TOOLS)
	$(UV) pip install --quiet --python $(LOWEST) --no-deps -e .
	$(LOWEST)/bin/pytest -n auto --maxprocesses 4 -m "not slow" --ignore-glob '*/test_schemathesis.py' $(ARGS)

platforms: .venv/.dev
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin

bench: .venv/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

faults: .venv/.dev
	FAULT_KILLS=50 $(BIN)/pytest tests/faults $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.run: requirements.txt games/scoring/runtime.py games/scoring/compile_stdlib.mjs
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.dev: requirements-dev.txt | .venv/.run
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
