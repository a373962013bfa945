"""Writes FOLDER as the model benchmark's export of `x * x`, with ERROR added to the answer."""

import sys
from pathlib import Path

import numpy as np

PROGRAM = """
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = nd.square %x : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
"""

folder, error = Path(sys.argv[1]), float(sys.argv[2])
x = np.linspace(0, 10, 8, dtype=np.float32)
folder.mkdir(parents=True)
(folder / "model.mlir").write_text(PROGRAM)
np.savez(folder / "inputs.npz", x)
np.save(folder / "want.npy", x * x + error)
