# ruff: noqa: F821 (lit provides `config` and `lit_config`)
"""One suite for the tests in test/, and for the examples, which carry their own RUN lines."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import lit.formats


def succeeds(command, text):
    return subprocess.run(command, input=text, capture_output=True, check=False).returncode == 0


source = Path(config.piton_source_root)
tools = Path(config.piton_build_root) / "bin"
# `make test-frameworks` names a Python that has PyTorch and JAX.
config.python = lit_config.params.get("python", str(tools / "piton-python"))

config.name = "Piton"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(Path(config.piton_build_root) / "test")

config.environment["PATH"] = os.pathsep.join([str(tools), config.llvm_tools, os.environ["PATH"]])
config.environment["PYTHONPATH"] = os.pathsep.join(
    map(str, [source / "test" / "Inputs", tools.parent / "python", tools.parent / "python-modules"])
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# The tests of the cache turn it on.
config.environment["PITON_CACHE_MB"] = "0"
config.environment["OPENBLAS_CORETYPE"] = os.environ.get("OPENBLAS_CORETYPE", "")
config.environment["OPENBLAS_NUM_THREADS"] = "1"
cxx = Path(config.cxx)
cc = cxx.with_name(cxx.name.replace("clang++", "clang").replace("++", "cc").replace("ccc", "cc"))
config.substitutions += [
    ("%source_root", str(source)),
    ("%tools", str(tools)),
    ("%python", config.python),
    ("%cxx", config.cxx),
    ("%cc", str(cc)),
    ("%strict", "-pedantic -Wall -Wextra -Werror"),
    ("%build_root", config.piton_build_root),
]

config.available_features.add(platform.machine())
config.available_features.update(name for name in ("chromium", "gdb") if shutil.which(name))
if any((tools.parent / "python" / "piton").glob("_native*.so")):
    config.available_features.add("python-package")
if shutil.which("aarch64-linux-gnu-g++") and shutil.which("qemu-aarch64"):
    config.available_features.add("aarch64-emulator")
if shutil.which("qemu-x86_64"):
    config.available_features.add("x86-emulator")

frameworks = ["jax", "torch", "torch_mlir", "transformers"]
probe = f"from importlib.util import find_spec; print(*filter(find_spec, {frameworks}))"
config.available_features.update(
    subprocess.check_output([config.python, "-c", probe], text=True).split()
)
if "transformers" in config.available_features:
    # These say how to reach Hugging Face, and where its models are kept.
    for name, value in os.environ.items():
        if name.startswith("HF_") or name.upper().endswith(
            ("_PROXY", "_CA_BUNDLE", "_CERT_FILE", "_CERT_DIR")
        ):
            config.environment[name] = value

# For a run that must print nothing. AddressSanitizer remarks on the first switch between blocks.
config.substitutions.append(("%nothing", "not grep -v makecontext/swapcontext"))

if config.sanitizers:
    config.available_features.add("sanitizers")
if "clang" in config.cxx:
    config.available_features.add("clang")
for cpu in ("haswell", "skylake-avx512"):
    if succeeds([tools / "piton-run", "-", f"--cpu={cpu}"], b"func.func @main() { return }"):
        config.available_features.add(f"runs-{cpu}")
