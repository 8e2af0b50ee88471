PYTHON ?= python3
PORT ?= 8000
BIN = .venv/bin

.PHONY: demo test test-all lint bench lock

demo: .venv/installed
	WHEREFROM_HOME="$${WHEREFROM_HOME:-.demo}" $(BIN)/wherefrom demo --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist worksteal -m 'not slow'

test-all: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check --quiet templates
	WHEREFROM_HOME=.venv/home $(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(DATA)

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Wherefrom needs Python 3.11 or newer: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv. This takes a few minutes, once."
	$(BIN)/pip install --quiet --no-compile --requirement requirements.txt --editable .
	@# pip would compile on one core. Some packages ship files for newer Pythons, which fail. CI compiles what it imports.
	@[ -n "$$CI" ] || $(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib || true
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --no-compile --requirement requirements-dev.txt
	touch $@

# Needs uv. CUDA libraries stay out of the lock: torch pins its own, and its CPU build needs none.
COMPILE = uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate --no-header
NO_CUDA = grep -vE '^(nvidia-|cuda-|triton)'
lock:
	$(COMPILE) --output-file requirements.txt
	$(NO_CUDA) requirements.txt > lock.tmp
	mv lock.tmp requirements.txt
	$(COMPILE) --output-file requirements-dev.txt --extra dev --constraint requirements.txt
	$(NO_CUDA) requirements-dev.txt | grep -vxFf requirements.txt > lock.tmp
	mv lock.tmp requirements-dev.txt
