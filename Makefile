PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check bench

demo: .venv/runtime
	@$(BIN)/confusion 4 2 1 3 dropout

test: .venv/development
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

check: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/development .venv/pysubgroup/installed
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	PYSUBGROUP_PYTHON=.venv/pysubgroup/bin/python $(BIN)/python -m benchmarks.speed

# This peer needs an older NumPy than the bot does.
.venv/pysubgroup/installed:
	$(PYTHON) -m venv .venv/pysubgroup
	.venv/pysubgroup/bin/python -m pip install --quiet pysubgroup==0.9.0
	@touch $@

.venv/runtime: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	@touch $@

.venv/development: .venv/runtime tests/requirements.txt
	$(BIN)/python -m pip install --quiet -r requirements.txt -r tests/requirements.txt
	@touch $@
