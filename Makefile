# Every target sets up what it needs. Only git, make and Python have to be installed.

PORT := 8000
BIN := .venv/bin
UV := $(or $(and $(shell command -v uv),uv),.cache/uv/bin/uv)
GET_UV := $(filter .cache/%,$(UV))
# Numba has no wheels for Python 3.14 on an Intel Mac.
TOO_NEW := $(if $(findstring Darwin x86_64,$(shell uname -sm)),3.14,3.15)
VENV := $(UV) venv --quiet --python ">=3.12,<$(TOO_NEW)"
INSTALL := $(UV) pip install --quiet --constraints constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Many containers tell Python not to keep bytecode, so every import compiles again. Let make's own
# commands keep it, and compile it all for developers, who also run the tools without make.
.venv/has-dev: INSTALL += $(if $(PYTHONDONTWRITEBYTECODE),--compile-bytecode)
unexport PYTHONDONTWRITEBYTECODE
export NO_MKDOCS_2_WARNING := 1
ifneq ($(filter-out 0,$(PIXLEARN_OFFLINE)),)
export UV_OFFLINE := 1
export PIP_NO_INDEX := 1
export npm_config_offline := true
endif

.PHONY: serve free-port build pdf test test-all test-oldest lint bench pins check-wheels setup
.NOTPARALLEL:

serve: free-port .venv/has-site
	$(BIN)/python -m mkdocs serve --dev-addr 127.0.0.1:$(PORT)

free-port:
	@python3 src/pixlearn_site/hooks/port.py $(PORT)

build: .venv/has-site
	$(BIN)/python -m mkdocs build --strict

pdf: build .venv/has-pdf
	$(BIN)/python -m pixlearn_site.book --site site

test: setup
	$(PYTEST) -m "not slow"

test-all: test build
	$(PYTEST) -m "slow and not alone" --site=site
	$(BIN)/python -m pytest -m alone --site=site

# Every lesson, on sketches, with the oldest version of each package that pyproject.toml allows.
OLDEST := .cache/oldest
test-oldest: | $(GET_UV)
	$(VENV) --clear $(OLDEST)
	$(UV) pip compile --quiet pyproject.toml --python $(OLDEST) --resolution lowest-direct \
		--no-deps --output-file $(OLDEST)/versions.txt
	cp constraints.txt $(OLDEST)/pins.txt  # uv keeps each of these pins that still fits
	printf "hypothesis\npytest" | $(UV) pip compile --quiet - pyproject.toml --group site \
		--python $(OLDEST) --constraints $(OLDEST)/versions.txt --output-file $(OLDEST)/pins.txt
	$(UV) pip install --quiet --python $(OLDEST) --editable . --requirements $(OLDEST)/pins.txt
	PIXLEARN_DATASET=sketches $(OLDEST)/bin/python -m mkdocs build --strict --site-dir $(OLDEST)/site
	$(OLDEST)/bin/python -m pytest -m "not slow" tests/data/test_download.py tests/folder/test_reading.py

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/python -m mypy
	npm install --silent --no-audit --no-fund
	npx biome check --error-on-warnings

bench: .venv/has-dev .venv/has-bench
	$(BIN)/python -m benchmarks $(GROUPS)

pins: | $(GET_UV)
	$(UV) pip compile --quiet pyproject.toml --group dev --group bench --universal \
		--python-version 3.12 --no-header --no-annotate --output-file constraints.txt

# The pins must install without a compiler on every common kind of computer.
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 x86_64-pc-windows-msvc \
	aarch64-apple-darwin x86_64-apple-darwin
check-wheels: | $(GET_UV)
	@for platform in $(PLATFORMS); do for python in 3.12 3.13 3.14; do \
		[ $$platform-$$python != x86_64-apple-darwin-3.14 ] || continue; \
		echo "Python $$python on $$platform"; \
		compile="$(UV) pip compile --quiet --python-platform $$platform --python-version $$python"; \
		pins=$$($$compile pyproject.toml --group dev --constraints constraints.txt) && \
		echo "$$pins" | $$compile - --only-binary :all: >/dev/null || exit 1; \
	done; done

# Tests never download, so this gets what they use. They skip whatever cannot be had.
setup: .venv/has-dev
	@$(BIN)/python -m pixlearn_site.runtime
	-@$(BIN)/pixlearn fetch weights

.venv/has-%: pyproject.toml constraints.txt | $(GET_UV)
	@echo "Installing the course's $* packages into .venv"
	@test -x $(BIN)/python || $(VENV) --clear
	$(INSTALL) --python .venv --editable . --group $*
	@touch $@

.cache/uv/bin/uv:
	python3 -m venv .cache/uv
	.cache/uv/bin/python -m pip install --quiet --constraint constraints.txt uv
