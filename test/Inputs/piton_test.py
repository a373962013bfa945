"""Runs MLIR text on NumPy arrays, through piton-run."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np


class RunError(Exception):
    """piton-run failed; the message is its standard error."""


def run(source, inputs, outputs=1, flags=(), tool="piton-run"):
    """Returns the outputs of the entry function, which has `outputs` of them."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "kernel.mlir").write_text(source)
        command = [tool, folder / "kernel.mlir", *flags]
        for number, value in enumerate(inputs):
            np.save(folder / f"in{number}.npy", value)
            command.append(f"--input={folder}/in{number}.npy")
        paths = [folder / f"out{number}.npy" for number in range(outputs)]
        command += [f"--output={path}" for path in paths]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RunError(f"status {done.returncode}: {done.stderr}")
        return [np.load(path) for path in paths]


def ulp_error(actual, exact):
    """|actual - exact| in units of the last place that `exact`, in float64, has in actual's type.

    Infinity counts as the number after the largest one. A NaN on one side only is infinitely wrong.
    """
    info = np.finfo(actual.dtype)
    top = 2.0**info.maxexp
    ours, theirs = np.clip(actual.astype(np.float64), -top, top), np.clip(exact, -top, top)
    exponent = np.frexp(np.clip(np.abs(theirs), float(info.tiny), float(info.max)))[1]
    error = np.ldexp(np.abs(ours - theirs), info.nmant + 1 - exponent)
    error[np.isnan(error)] = np.inf
    error[np.isnan(ours) & np.isnan(theirs)] = 0
    return error
