# Every target sets up what it needs. Pass options on with ARGS: make run ARGS="--port 9000"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint requirements.lock

.PHONY: run demo test lint dev openapi lock

run: $(VENV)/.has-service
	$(BIN)/patchface serve --home . $(ARGS)

demo: $(VENV)/.has-service
	$(BIN)/patchface demo $(ARGS)

test: dev
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 \
		$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

dev: $(VENV)/.has-dev

openapi: dev
	$(BIN)/python -m patchface_service.api.openapi > openapi.yaml

# Needs uv. Keeps the pinned versions, unless ARGS=--upgrade.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --no-header --quiet --output-file requirements.lock $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "patchface needs Python 3.11 or newer. Name one: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-service: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

# CompreFace's SDK pins a requests-toolbelt that no longer imports, so it comes without it.
$(VENV)/.has-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --no-deps compreface-sdk==0.6.0
	@touch $@ $(VENV)/.has-service
