# A thin front for CMake. Set MLIR_DIR to build against an MLIR 22 of your own.

PRESET ?= release
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))

.PHONY: demo test build lint docs accuracy stress bench check-all clean

demo: build
	@utils/demo $(BUILD)/bin

test: build
	@$(BUILD)/bin/piton-python utils/run_tests.py $(BUILD)

build:
	@MLIR_DIR="$(MLIR_DIR)" utils/configure $(PRESET) $(BUILD)
	cmake --build $(BUILD)

lint: build
	@utils/lint $(BUILD)

# Rewrites the reference pages from the .td files.
docs: build
	cmake --build $(BUILD) --target piton-docs

accuracy: build
	$(BUILD)/bin/piton-python test/Property/accuracy.py --tool $(BUILD)/bin/piton-run --full

stress: build
	$(BUILD)/bin/piton-python test/Property/compare_levels.py --tool $(BUILD)/bin/piton-run --programs 20000

bench: build
	$(BUILD)/bin/piton-python bench/run.py --tool $(BUILD)/bin/piton-run

check-all: test lint
	$(MAKE) test PRESET=sanitize

clean:
	rm -rf build build-sanitize
