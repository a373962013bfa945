"""Runs MLIR text on NumPy arrays, by way of Ascend C."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np


def run_exported(source, output, *inputs):
    """Gives what the kernel leaves in its first argument."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "kernel.mlir").write_text(source)
        command = ["piton-run", "kernel.cpp", "-O0", "--check", "--auto-sync=off", "--out=0"]
        for number, array in enumerate([output, *inputs]):
            np.save(folder / f"{number}.npy", array)
            command.append(f"--input={number}.npy")
        export = ["piton-compile", "kernel.mlir", "--emit=ascendc", "-o", "kernel.cpp"]
        subprocess.run(export, cwd=folder, check=True)
        subprocess.run([*command, "--output=result.npy"], cwd=folder, check=True)
        return np.load(folder / "result.npy")
