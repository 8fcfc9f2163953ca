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

bench: .venv/development
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.speed

.venv/runtime: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	@touch $@

.venv/development: .venv/runtime tests/requirements.txt
	$(BIN)/python -m pip install --quiet -r requirements.txt -r tests/requirements.txt
	@touch $@
