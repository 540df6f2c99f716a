# Each target installs what it needs. `make help` lists them.
.DEFAULT_GOAL := help
.PHONY: help run test test-models lint format evaluate benchmark benchmark-models faults protos lock install install-runtime install-train

PYTHON ?= python3
DEVICE ?= $(or $(SCREENTELL_DEVICE),auto)
DATA ?= ../shared/data
CACHE ?= $(HOME)/.cache/screentell

# onnxruntime and onnxruntime-gpu overwrite each other, so each has an environment of its own.
ifeq ($(filter cuda tensorrt,$(DEVICE)),)
VENV := .venv
RUNTIME := runtime
else
VENV := .venv-gpu
RUNTIME := gpu
endif
ifeq ($(DEVICE),tensorrt)
RUNTIME += tensorrt
export LD_LIBRARY_PATH = $(shell echo $(CURDIR)/$(VENV)/lib/python3*/site-packages/tensorrt_libs)
endif

PY := $(VENV)/bin/python
TRAIN_PY := .venv-train/bin/python
UV := $(VENV)/bin/uv
PROTOC = $(PY) -m grpc_tools.protoc -Iprotos --python_out=$(1) --pyi_out=$(1) --grpc_python_out=$(1) \
	screentell/v1/screen_service.proto

help:
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /|/' | awk -F'|' '{printf "%-22s %s\n", $$1, $$2}'

run: install-runtime ## Start the service. DEVICE=cuda uses a GPU; ARGS="--port 9000" passes flags.
	@exec $(VENV)/bin/screentell serve --device $(DEVICE) $(ARGS)

test: install ## Run the tests. ARGS="-k grpc" passes flags to pytest.
	$(PY) -m pytest $(ARGS)

test-models: install-train ## Run the tests of the training code that need torch, which `make test` skips.
	$(TRAIN_PY) -m pytest tests/models --ignore=tests/models/test_gallery.py $(ARGS)

lint: install ## Check style, types, imports, and that the generated gRPC code is current.
	$(PY) -m ruff check
	$(PY) -m ruff format --check
	$(PY) -m mypy
	$(VENV)/bin/lint-imports
	rm -rf build/protos && mkdir -p build/protos && $(call PROTOC,build/protos)
	diff -r -x __init__.py -x __pycache__ build/protos/screentell/v1 service/screentell/v1

format: install ## Format the code.
	$(PY) -m ruff check --fix-only
	$(PY) -m ruff format

evaluate: evaluate-reading evaluate-phrases evaluate-scripts evaluate-summarizer evaluate-narrator evaluate-hierarchies evaluate-changes evaluate-mcp evaluate-search evaluate-privacy ## Score the shipped models and checks on the data in DATA.

benchmark: install ## Time every feature beside the first release and peers. Run it on a quiet machine.
	$(PY) -m benchmarks --data $(DATA) --cache $(CACHE) $(ARGS)

benchmark-models: install install-train ## Time the summariser beside a vision-language model, and long recordings.
	$(TRAIN_PY) -m benchmarks.summarizer --data $(DATA)
	$(PY) -m benchmarks.narration --cache $(CACHE)

faults: install ## Kill processes at random under load, then overload the service, on loopback.
	$(PY) -m benchmarks.faults $(ARGS)

protos: install ## Generate the gRPC code.
	$(call PROTOC,service)

COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --no-header --no-annotate --python-version 3.11
lock: $(UV) ## Update requirements/ from pyproject.toml. ARGS=--upgrade takes newer versions.
	$(COMPILE) $(ARGS) --group dev -o requirements/dev.txt
	$(COMPILE) $(ARGS) -c requirements/dev.txt -o requirements/runtime.txt
	$(COMPILE) $(ARGS) -c requirements/dev.txt --group gpu --no-emit-package onnxruntime -o requirements/gpu.txt
	$(COMPILE) $(ARGS) --group train -o requirements/train.txt

install-runtime: $(RUNTIME:%=$(VENV)/.installed-%) $(VENV)/.installed
install: install-runtime .venv/.installed-dev ## Install the service and the development tools in .venv.
install-train: .venv-train/.installed ## Install the training libraries in .venv-train.

.venv/bin/python .venv-gpu/bin/python .venv-train/bin/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: set PYTHON.")'
	$(PYTHON) -m venv $(@:/bin/python=)

%/bin/uv: | %/bin/python
	$*/bin/python -m pip install --quiet -c requirements/dev.txt uv
.PRECIOUS: %/bin/uv

# The service's own libraries are compiled now, so that its first start is as quick as the rest.
.venv/.installed-%: requirements/%.txt | .venv/bin/uv
	.venv/bin/uv pip install --quiet --python .venv/bin/python $(if $(filter runtime,$*),--compile-bytecode) -r $<
	@touch $@

.venv-gpu/.installed-%: requirements/%.txt | .venv-gpu/bin/uv
	.venv-gpu/bin/uv pip install --quiet --python .venv-gpu/bin/python --compile-bytecode -r $<
	@touch $@

$(VENV)/.installed: pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(PY) --no-deps --editable .
	@touch $@

# With pip, which honours a machine's own settings for where to find torch's very large wheels.
.venv-train/.installed: requirements/train.txt | $(TRAIN_PY)
	$(TRAIN_PY) -m pip install --quiet -r $<
	$(TRAIN_PY) -m pip install --quiet --no-deps --editable .
	@touch $@

include $(wildcard models/*.mk)
