PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint api

# The first run compiles the kernels, which takes several seconds.
demo: .venv/.core
	rm -rf out/demo
	$(BIN)/dwellsim generate --homes 3 --days 7 --out out/demo
	$(BIN)/dwellsim view out/demo --out out/demo.html

# Each file adds the programs that some tests need to TEST_TOOLS. They install under .tools/.
TEST_TOOLS :=
include $(wildcard make/*.mk)

test: .venv/.dev $(TEST_TOOLS)
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

api: .venv/.dev
	$(BIN)/python docs/generate_api.py > docs/api.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[dev]'
	touch $@ .venv/.core
