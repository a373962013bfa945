# A thin front for CMake. Set MLIR_DIR to build against an MLIR 22 of your own.

PRESET ?= release
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))

.PHONY: demo wheel test test-frameworks configure build lint docs accuracy stress fuzz bench bench-generated bench-models bench-kernels bench-tensors bench-training check-all clean

demo: configure
	cmake --build $(BUILD) --target piton-run
	@utils/demo $(BUILD)/bin

wheel:
	@utils/wheel build-wheel

test: build $(BUILD)/example-modules/requirements.txt
	@$(BUILD)/bin/piton-python utils/run_tests.py $(BUILD)

test-frameworks: build
	@utils/test-frameworks $(BUILD)

# These bring a NumPy of their own, so only the example that plots sees them. Without them it does not plot.
$(BUILD)/example-modules/requirements.txt: examples/requirements.txt | build
	@echo "Installing into $(@D) with pip: $$(xargs <$<)"
	-@$(BUILD)/bin/piton-python -m pip install --quiet --upgrade --target $(@D) --requirement $< && cp $< $@

configure:
	@MLIR_DIR="$(MLIR_DIR)" utils/configure $(PRESET) $(BUILD)

build: configure
	cmake --build $(BUILD)

lint: build
	@TIDY="$(TIDY)" BASE="$(BASE)" utils/lint $(BUILD)

# Rewrites the reference pages from the .td files.
docs: build
	cmake --build $(BUILD) --target piton-docs

accuracy: build
	$(BUILD)/bin/piton-python test/Property/accuracy.py --tool $(BUILD)/bin/piton-run --full

stress: build
	$(BUILD)/bin/piton-python test/Property/compare_levels.py --tool $(BUILD)/bin/piton-run --programs 20000
	$(BUILD)/bin/piton-python test/Property/compare_tensor_levels.py --tool $(BUILD)/bin/piton-run --programs 5000
	$(BUILD)/bin/piton-python test/Property/compare_generated.py --tool $(BUILD)/bin/piton-run --programs 5000
	PATH=$$(sed -n 's/^config.llvm_tools = r"\(.*\)"/\1/p' $(BUILD)/test/lit.site.cfg.py):$$PATH PYTHONPATH=test/Inputs \
	  $(BUILD)/bin/piton-python test/Property/linalg_programs.py --tool $(BUILD)/bin/piton-run --programs 2000
	for name in convolutions joined_kernels narrow_products; do \
	  PYTHONPATH=test/Inputs $(BUILD)/bin/piton-python test/Property/$$name.py --tool $(BUILD)/bin/piton-run --programs 1000 || exit; \
	done
	$(BUILD)/bin/piton-python test/Property/eight_bits.py --tool $(BUILD)/bin/piton-run --full
	PATH=$(abspath $(BUILD))/bin:$$PATH $(BUILD)/bin/piton-python test/Property/compare_cpp.py --programs 2000
	PYTHONPATH=$(BUILD)/python $(BUILD)/bin/piton-python test/Property/compare_python.py --programs 3000
	PYTHONPATH=$(BUILD)/python PITON_CACHE_MB=0 $(BUILD)/bin/piton-python test/Property/compare_python_tensors.py --programs 500

# Ten minutes for each parser.
fuzz:
	$(MAKE) build PRESET=sanitize
	build-sanitize/bin/piton-python utils/fuzz.py build-sanitize

# One after the other even under -j, or each would disturb the other's times.
bench:
	$(MAKE) bench-models
	$(MAKE) bench-kernels
	$(MAKE) bench-tensors
	$(MAKE) bench-training
	$(MAKE) bench-generated

# Makes a Python of its own in the target's folder, with the packages that the first prerequisite lists.
define install-peers
/usr/bin/python3 -m venv $(@D)
$(@D)/bin/pip install --quiet --requirement $<
cp $< $@
endef

# Set MODELS_PYTHON to a Python that has the packages of bench/models/peers.txt, and nothing is installed.
bench-models: build $(if $(MODELS_PYTHON),,$(BUILD)/engines/peers.txt)
	$(BUILD)/bin/piton-python -m bench.models --tool $(BUILD)/bin/piton-run \
	  --python $(or $(MODELS_PYTHON),$(BUILD)/engines/bin/python) \
	  --cache $(BUILD)/models --counts $(BUILD)/model-counts

$(BUILD)/engines/peers.txt: bench/models/peers.txt utils/frameworks.txt
	@utils/install-packages python3-venv
	$(install-peers)

bench-generated: build
	$(BUILD)/bin/piton-python -m bench.generated --tool $(BUILD)/bin/piton-run

bench-kernels: build
	PYTHONPATH=$(BUILD)/python $(BUILD)/bin/piton-python -m bench.kernels --tool $(BUILD)/bin/piton-run

# Set PEERS_PYTHON to a Python that has NumPy, PyTorch and JAX, and nothing is installed.
bench-tensors: build $(if $(PEERS_PYTHON),,$(BUILD)/peers/peers.txt)
	$(BUILD)/bin/piton-python -m bench.tensors --tool $(BUILD)/bin/piton-run \
	  --python $(or $(PEERS_PYTHON),$(BUILD)/peers/bin/python)

# torch.compile calls g++, and includes Python's headers.
$(BUILD)/peers/peers.txt: bench/tensors/peers.txt
	@utils/install-packages python3-venv python3-dev g++
	$(install-peers)

# TensorFlow has an environment of its own, since it pins its own NumPy. TENSORFLOW_PYTHON names another.
bench-training: build $(if $(TENSORFLOW_PYTHON),,$(BUILD)/tensorflow/peers.txt)
	PYTHONPATH=$(BUILD)/python $(BUILD)/bin/piton-python -m bench.training \
	  --python $(or $(TENSORFLOW_PYTHON),$(BUILD)/tensorflow/bin/python)

$(BUILD)/tensorflow/peers.txt: bench/training/peers.txt
	@utils/install-packages python3-venv
	$(install-peers)

check-all: test
	$(MAKE) test-frameworks
	$(MAKE) lint TIDY=all
	$(MAKE) test PRESET=sanitize
	utils/check-wheel

clean:
	rm -rf build build-sanitize build-wheel dist
