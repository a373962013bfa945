"""Run PyTorch models, for inference.

fast = torch.compile(model, backend="piton")
piton.torch.export(model, (x,), "model.mlir")
"""

from importlib.util import find_spec

if _missing := [name for name in ("torch", "torch_mlir") if find_spec(name) is None]:
    raise ImportError(
        "piton.torch needs PyTorch and torch-mlir, which are Piton's extra 'torch': "
        f"pip install {' '.join(_missing).replace('_', '-')}"
    )

from ._backend import backend
from ._export import export

__all__ = ["backend", "export"]
