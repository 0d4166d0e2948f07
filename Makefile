PYTHON ?= python3
FACTS ?= facts
OUT ?= out
ENGINE ?= clingo
BENCH_ARGS ?=
FUZZ_ARGS ?=
MUTATE_ARGS ?=

BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
COMPILE := $(BIN)/python -m compileall -q bufferize

.PHONY: analyze test test-all lint bench fuzz mutate

analyze: .venv/.installed
	@$(BIN)/bufferize analyze "$(FACTS)" -o "$(OUT)" --engine $(ENGINE)

test: .venv/.installed-dev
	$(BIN)/pytest -n auto

test-all: .venv/.installed-dev
	$(BIN)/pytest -n auto --all

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-bench
	@$(BIN)/python -m benchmarks $(BENCH_ARGS)

fuzz: .venv/.installed
	@$(BIN)/python -m tools.fuzz $(FUZZ_SECONDS:%=--seconds %) $(FUZZ_PROGRAMS:%=--programs %) \
	  $(FUZZ_SEED:%=--seed %) $(FUZZ_JOBS:%=--jobs %) $(FUZZ_ARGS)

mutate: .venv/.installed-dev
	@$(BIN)/python -m tools.mutate $(MUTANTS:%=--mutants %) $(MUTATE_SEED:%=--seed %) \
	  $(MUTATE_ARGS) $(RULES)

# pip is the target because a venv whose creation failed halfway already has a python.
$(BIN)/pip:
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "error: bufferize needs Python 3.11 or newer, and $(PYTHON) is older or missing." >&2; \
	  echo "Choose another with, for example: make PYTHON=python3.12" >&2; exit 1; }
	@echo "Creating .venv" >&2
	@"$(PYTHON)" -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing bufferize into .venv" >&2
	@$(PIP_INSTALL) .
	@$(COMPILE)
	@touch $@

.venv/.installed-bench: pyproject.toml | $(BIN)/pip
	@echo "Installing bufferize and matplotlib into .venv" >&2
	@$(PIP_INSTALL) ".[bench]"
	@$(COMPILE)
	@touch $@ .venv/.installed

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing bufferize and its development tools into .venv" >&2
	@$(PIP_INSTALL) ".[dev]"
	@$(COMPILE)
	@touch $@ .venv/.installed
