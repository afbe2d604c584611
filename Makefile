PYTHON ?= python3
BIN := .venv/bin

.PHONY: app lab test quick lint bench notebooks reference

app: .venv/.app  ## serve the course; pass options as ARGS="--port 9000"
	$(BIN)/rfimlib $(ARGS)

lab: .venv/.app  ## edit the notebooks themselves in JupyterLab
	$(BIN)/rfimlib compile
	$(BIN)/jupyter lab notebooks $(ARGS)

test: .venv/.test  ## a notebook's cells must stay on one worker, hence loadscope
	$(BIN)/rfimlib compile
	$(BIN)/python -m pytest -n 2 --dist loadscope --nbval --nbval-current-env tests notebooks $(ARGS)

quick: .venv/.test  ## without browsers, servers and notebooks
	$(BIN)/python -m pytest -n 2 -m "not browser and not slow" $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/.bench  ## choose parts as ARGS="sweeps pages"
	$(BIN)/python -m benchmarks $(ARGS)

notebooks: .venv/.test  ## store the outputs that nbval compares
	$(BIN)/python -m tests.refresh_notebooks $(ARGS)

reference: .venv/.test  ## write docs/reference from the docstrings
	$(BIN)/python -m tests.reference

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"rfimlib needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/.test .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[$*]'
	touch $@ .venv/.app
