# Each target installs what it needs first: see packaging/setup.
VENV := .build/venv/bin
PYTEST := $(VENV)/pytest -q -p no:cacheprovider
RUFF := $(VENV)/ruff --config .ci/ruff.toml
SWIFT_CODE := Package.swift Sources Tests shaders
PYTHON_CODE = $(shell find .ci Benchmarks Tests docs examples -name '*.py')
# Only Debian's own node looks in that folder by itself.
ESLINT := NODE_PATH=/usr/share/nodejs eslint --format unix --no-eslintrc --config .ci/eslint.json
PAGE_CODE = --env browser --parser-options sourceType:module Sources/Frontends/PreviewPage
NODE_CODE = --env node $(shell find .ci Benchmarks Tests docs examples -name '*.js')
SHELL_CODE = $(shell grep -rlI -m1 '^\#!/bin/\(ba\)\?sh' .ci packaging Benchmarks Tests docs examples)

.PHONY: build demo test test-libraries test-slurm fuzz check fmt bench pictures clean

build:
	@packaging/setup build
	swift build -c release --static-swift-stdlib

demo: build
	@packaging/setup ffmpeg poppler-utils
	@examples/demo

# The end-to-end tests run in one process for each core. make test JOBS=1 runs them one after another.
JOBS = auto
REPORTS := .build/test-reports

# With worksteal, each process takes a run of neighbouring tests, so a file's fixtures are seldom made twice.
test: build
	@packaging/setup test
	@rm -rf $(REPORTS) && mkdir -p $(REPORTS)
	swift test --xunit-output $(REPORTS)/swift.xml
	$(PYTEST) -n $(JOBS) --dist worksteal --junit-xml $(REPORTS)/end-to-end.xml Tests/EndToEnd; \
	  status=$$?; $(VENV)/python Tests/skipped.py $(REPORTS) && exit $$status

# The end-to-end tests that lean most on the system's libraries and programs. CI runs them on a newer Debian too.
LIBRARY_TESTS := reference quality looks keeping bend transitions opengl same_bytes \
  images picture_kinds svg documents text rich_text text_fit missing_fonts web_fonts \
  outputs animations clips clip_kinds clip_inputs sound workbooks nginx requirements

test-libraries: build
	@packaging/setup test
	$(PYTEST) -n $(JOBS) --dist worksteal $(LIBRARY_TESTS:%=Tests/EndToEnd/test_%.py)

# `make test` has a short run with a fixed seed. make fuzz COUNT=5000 SEED=7 repeats or changes this one.
COUNT = 1000000
SEED = $(shell date +%s)

fuzz:
	@packaging/setup build
	FUZZ_COUNT=$(COUNT) FUZZ_SEED=$(SEED) swift test -c release -Xswiftc -enable-testing --scratch-path .build/fuzz \
	  --filter '^Fuzz\.' || { echo "fuzz: an input that failed is in .build/fuzz-inputs" >&2; exit 1; }

check:
	@packaging/setup build check
	swift format lint --strict --recursive --parallel $(SWIFT_CODE)
	swift build --build-tests --scratch-path .build/check -Xswiftc -warnings-as-errors
	$(RUFF) check $(PYTHON_CODE)
	$(RUFF) format --check $(PYTHON_CODE)
	$(VENV)/mypy --config-file .ci/python.toml $(filter-out Tests/%,$(PYTHON_CODE))
	shellcheck $(SHELL_CODE)
	$(ESLINT) $(PAGE_CODE)
	$(ESLINT) $(NODE_CODE)

fmt:
	@packaging/setup check
	swift format --in-place --recursive --parallel $(SWIFT_CODE)
	$(RUFF) check --fix-only $(PYTHON_CODE)
	$(RUFF) format $(PYTHON_CODE)
	$(ESLINT) --fix $(PAGE_CODE)
	$(ESLINT) --fix $(NODE_CODE)

# make bench ONLY="workloads latency" runs some of the sections.
bench: build
	@packaging/setup bench
	.build/bench-venv/bin/python Benchmarks/bench.py $(ONLY)

pictures: build
	@packaging/setup chromium fonts-noto-color-emoji poppler-utils librsvg2-bin
	docs/pictures/draw

clean:
	rm -rf .build out

test-slurm: build
	@packaging/setup test slurmctld slurmd slurm-client munge
	Tests/Slurm/with-cluster $(PYTEST) -ra Tests/Slurm

include packaging/package.mk
