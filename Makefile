PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
LAUNCHER := pipeline/lexsubcon/workflow/launcher.py

.PHONY: install sample test test-quick lint check-gpu check-slurm check-install graph

install: $(INSTALLED)

sample: $(INSTALLED)
	$(BIN)/snakemake --cores all results/sample/metrics.json results/sample/similarity/metrics.json

test: $(INSTALLED)
	$(BIN)/pytest

test-quick: $(INSTALLED)
	$(BIN)/pytest tests/quick

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

check-gpu: $(INSTALLED)
	HF_HUB_OFFLINE=1 $(BIN)/python tests/system/check_gpu.py $(DEVICE)

check-slurm: $(INSTALLED)
	$(BIN)/python tests/system/check_slurm.py

check-install: $(INSTALLED)
	$(BIN)/python tests/system/check_install.py $(WAYS)

graph: $(INSTALLED)
	mkdir -p .snakemake
	$(BIN)/snakemake --rulegraph=dot results/ls07/metrics.json results/cosimlex/report.html > .snakemake/rules.dot
	tred .snakemake/rules.dot | dot -Tsvg -o docs/rules.svg

# torch goes first, at the tested version. On Linux that is usually the CUDA build, of several GB.
# For the small one, set TORCH_INDEX to the CPU index in PyTorch's installation guide.
$(INSTALLED): pyproject.toml $(LAUNCHER)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0 $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(BIN)/pip install --quiet --editable '.[dev]'
	@# Stock Snakemake takes a target after --resources for a resource, so the launcher replaces its
	@# script. The first lines are sh and Python at once, as a shebang can't hold a space.
	{ printf '%s\n' '#!/bin/sh' '"exec" "$(CURDIR)/$(BIN)/python" "$$0" "$$@"'; cat $(LAUNCHER); } > $(BIN)/snakemake
	touch $@
