PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PARITY_RUNS := $(addprefix evidence/parity/,\
  reference omp pi-subagents claude-code codex opencode gemini-cli)

.PHONY: qualify test test-all lint lint-js schemas locks findings steps generated parity bench mutants

qualify: $(READY)
	$(BIN)/assay run

test: $(READY)
	$(BIN)/pytest -n auto -m "not real"

test-all: test
	$(BIN)/pytest -m real -n auto --dist loadfile --ignore tests/real/test_targets.py --durations=5
	$(BIN)/pytest tests/real/test_targets.py --durations=2

lint: $(READY) lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/assay lint

lint-js:
	npx --yes @biomejs/biome@2.6.12 lint --error-on-warnings

schemas: $(READY)
	$(BIN)/python -m assay.report.schemas

locks: $(READY)
	$(BIN)/python -m assay.drivers.relock

findings: $(READY)
	$(BIN)/python -m assay.report.findings

steps: $(READY)
	$(BIN)/python -m assay.steps.reference

generated: $(READY)
	$(BIN)/python -m assay.explore.shipping

# Rows that an earlier `make parity` finished are kept for as long as they are fresh.
parity: $(READY)
	for run in $(PARITY_RUNS); do \
	  $(BIN)/assay run --target $${run##*/} --resume --out $$run --report $$run.html || exit; \
	done
	$(BIN)/assay report $(PARITY_RUNS) --out reports/parity.html
	$(BIN)/assay report $(PARITY_RUNS) --out reports/parity.md
	$(BIN)/python -m assay.report.times $(PARITY_RUNS)

bench: $(READY)
	$(BIN)/python benchmarks/speed.py $(BENCH)

mutants: $(READY)
	$(BIN)/python -m benchmarks.mutants $(MUTANTS)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
