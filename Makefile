PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# These variables would pin OpenBLAS, and so the peers, to older and slower code.
BENCH := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python

.PHONY: demo test lint bounds bench quality scale limits width gallery api

demo: $(VENV)/.ready
	$(BIN)/covey analyze examples/data/customers.csv --overwrite

test: lint
	$(BIN)/pytest -n auto --dist loadfile

lint: $(VENV)/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A warm cache would keep the unchecked machine code.
bounds: $(VENV)/.ready
	cache=$$(mktemp -d) && trap 'rm -rf "$$cache"' EXIT && \
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR="$$cache" $(BIN)/pytest -n auto --dist loadfile -m kernels

bench: $(VENV)/.peers
	$(BENCH) -m benchmarks $(ONLY)

quality: $(VENV)/.ready
	$(BENCH) -m benchmarks.quality

scale: $(VENV)/.ready
	$(BENCH) -m benchmarks.scale

limits: $(VENV)/.ready
	$(BENCH) -m benchmarks.limits

width: $(VENV)/.ready
	$(BENCH) -m benchmarks.width

api: $(VENV)/.ready
	$(BIN)/python docs/build_api.py

gallery: $(VENV)/.ready
	$(BIN)/python docs/build_gallery.py

$(VENV)/.ready: pyproject.toml requirements/dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -r requirements/dev.txt -e .
	touch $@

$(VENV)/.peers: $(VENV)/.ready requirements/peers.txt
	$(BIN)/pip install --quiet --no-deps -r requirements/peers.txt
	touch $@
