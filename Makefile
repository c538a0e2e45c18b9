PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint docs bench compiled

demo: compiled
	@$(BIN)/hai demo --text

test: compiled
	$(BIN)/pytest -q -n auto --dist loadfile -m "not slow"

test-slow: compiled
	$(BIN)/pytest -q -n auto -m slow

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m tools.manual docs

bench: compiled
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.questions
	$(BIN)/python -m benchmarks.mcp_latency
	$(BIN)/python -m benchmarks.apple_export

# As an installed wheel is. Where Python may not write bytecode, each command would compile afresh.
compiled: .venv/installed
	@$(BIN)/python -m compileall -q sources domains synthesis checks health_assets

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	@touch $@
