PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint toolchains bench

install: .venv/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml examples/lua-plugin/pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[cluster,dev]' --editable examples/lua-plugin
	@touch $@ .venv/installed

demo: install
	$(BIN)/eiplgrader grade examples/questions examples/responses.csv --out demo-results --list

test: .venv/installed-dev
	@scripts/toolchains --if-allowed --for-tests
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

toolchains:
	@scripts/toolchains

# DATA is a folder of workloads, ORIGINAL an interpreter that has the original EiplGrader, and ONLY
# the names of some scripts.
bench: .venv/installed-dev
	$(BIN)/python bench/run_all.py $(ONLY) $(if $(DATA),--data $(DATA)) $(if $(ORIGINAL),--original $(ORIGINAL))
