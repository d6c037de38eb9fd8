PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: qualify test test-all lint schemas findings

qualify: $(READY)
	$(BIN)/assay run

test: $(READY)
	$(BIN)/pytest -n auto -m "not real"

test-all: test
	$(BIN)/pytest -m real --durations=8

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/assay lint

schemas: $(READY)
	$(BIN)/python -m assay.evidence.schemas

findings: $(READY)
	$(BIN)/python -m assay.report.findings

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
