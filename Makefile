# Each target does its own set-up, inside .venv.

# The first Python from 3.11 to 3.13, for which gensim has wheels, or else a later one.
PYTHON ?= $(shell for latest in 13 99; do for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $$latest))" 2>/dev/null \
	&& echo $$name && exit; done; done)
BIN := .venv/bin

# One worker a core, so numpy's own threads would only get in each other's way.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal

.PHONY: run test quick check

run: .venv/installed
	$(BIN)/glovelab serve $(ARGS)

test: .venv/has-gensim
	$(BIN)/python -m tests.browser.provide
	$(PYTEST) $(ARGS)

quick: .venv/has-gensim
	$(PYTEST) --quiet --ignore=tests/browser --ignore=tests/released -m "not slow" $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

.venv/installed: pyproject.toml
	@sh scripts/install.sh "$(PYTHON)" .
	@touch $@

.venv/installed-dev: pyproject.toml
	@sh scripts/install.sh "$(PYTHON)" '.[dev]'
	@touch $@ .venv/installed

.venv/has-gensim: .venv/installed-dev
	@$(BIN)/pip show -qqq gensim || { echo "The tests compare with gensim. Delete .venv, and run make test PYTHON=python3.13."; exit 1; }
	@touch $@
