# make run [REPO=path]   index a project and show its main symbols
# make test              run the tests, on every core
# make lint              check style, types and layering
# make docs              write the pages of commands and benchmarks from the help and the results
# make agents            run the real coding agents against a mock model; needs Node 22
# make windows           run the tests on a Windows Python under Wine; see CONTRIBUTING.md

PYTHON ?= python3
VENV ?= .venv
REPO ?= .
AGENTS ?= $(VENV)/agents
WINDOWS ?= $(VENV)/windows
TESTS ?= tests

ifeq ($(OS),Windows_NT)
BIN := $(VENV)/Scripts
else
BIN := $(VENV)/bin
endif

# The shell leaves a tilde alone in `make run REPO=~/project`.
PROJECT := $(if $(filter ~/%,$(firstword $(REPO))),$(HOME)$(patsubst ~%,%,$(REPO)),$(REPO))

# Every worker process would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE

# An editable install is never compiled, so it need not fetch the compiler.
export BREVI_COMPILE := 0

.PHONY: run test lint docs agents windows

run: $(VENV)/.installed
	$(BIN)/brevi -C "$(PROJECT)" index
	$(BIN)/brevi -C "$(PROJECT)" map --budget 1000

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed-dev
	$(BIN)/python scripts/command_reference.py docs
	$(BIN)/brevi bench graph report benchmarks/results --template docs/benchmarks/page.md.in

agents: $(VENV)/.installed-dev
	mkdir -p "$(AGENTS)" && cp tests/live/package.json "$(AGENTS)"
	npm install --prefix "$(AGENTS)" --no-audit --no-fund --no-package-lock
	AGENT_PROGRAMS="$(abspath $(AGENTS))/node_modules/.bin" $(BIN)/python -m pytest tests/live

windows: $(WINDOWS)/python
	$(WINDOWS)/python -m pytest $(TESTS)

$(WINDOWS)/python: scripts/windows_python.sh pyproject.toml
	scripts/windows_python.sh "$(WINDOWS)"

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Brevi needs Python 3.11 or later: make PYTHON=path/to/python")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(VENV)/pyvenv.cfg pyproject.toml
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/pyvenv.cfg pyproject.toml
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[all,dev]"
	@touch $@ $(VENV)/.installed
