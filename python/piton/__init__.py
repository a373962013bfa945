"""Compile Piton programs, and call them on NumPy, PyTorch and JAX arrays.

module = piton.compile(pathlib.Path("kernel.mlir"))
y = module.leaky_relu(x)
"""

# ruff: noqa: E402 (the wrong Python may not even be able to parse the other modules)

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._interpreter import require_matching_python

require_matching_python()

# NumPy comes first. Under conda it loads conda's libstdc++, where the native module would load the
# system's, which may be too old for a PyTorch or JAX that is imported later.
from ._conversions import Error, ProgramWarning

try:
    from . import _native
except ImportError as error:
    if "MLIR" not in str(error) and "LLVM" not in str(error):
        raise
    raise ImportError(
        f"Piton needs the shared libraries of LLVM and MLIR 22 ({error}). On Debian, install "
        "libmlir-22 and libclang-cpp22; elsewhere, add their folder to LD_LIBRARY_PATH."
    ) from None

from ._compile import compile
from ._module import Function, Module, Variables

__all__ = ["Error", "Function", "Module", "ProgramWarning", "Variables", "compile"]
__version__ = _native.version

if TYPE_CHECKING:
    from . import lt as lt
    from . import nd as nd
    from . import nn as nn
    from . import torch as torch
    from .nd import Tensor as Tensor

# MindSpore has these at its top level, so `import piton as ms` finds them.
_FROM_ND = {"Tensor", "bfloat16", "float16", "float32", "float64", "uint8"}
_FROM_ND |= {"int8", "int16", "int32", "int64", "complex64", "complex128"}


def __getattr__(name: str) -> Any:
    """The front ends are loaded when they are first used."""
    if name in ("lt", "nd", "nn", "torch"):
        return import_module(f"{__name__}.{name}")
    if name in _FROM_ND or name == "bool_":
        return getattr(import_module(f"{__name__}.nd"), name.removesuffix("_"))
    raise AttributeError(f"module 'piton' has no attribute '{name}'")
