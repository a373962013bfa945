"""Runs a row through piton-run, and checks the answer."""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..peak_memory import peak_bytes
from ..timing import Timing, parse_bench, settle, timed_environment
from .row import Row, RowError


@dataclass
class Piton:
    tool: Path
    flags: list[str]
    scratch: Path

    def write(self, row: Row, folder: Path) -> list[str]:
        """Stores the row's program and inputs in the folder, and gives the command to run them."""
        folder.mkdir(parents=True, exist_ok=True)
        source = folder / f"{row.program}.mlir"
        source.write_text(row.source())
        command = [str(self.tool), str(source), *self.flags]
        for position, array in enumerate(row.inputs()):
            np.save(path := folder / f"input{position}.npy", array)
            command.append(f"--input={path}")
        return command

    def dump(self, row: Row, folder: Path) -> None:
        command = [*self.write(row, folder), *["--output=/dev/null"] * len(row.answers())]
        (folder / "command").write_text(shlex.join([*command, "--bench"]) + "\n")

    def run(self, row: Row, timed: bool = False) -> str:
        answers = row.answers()
        paths = [self.scratch / f"output{position}.npy" for position in range(len(answers))]
        command = [*self.write(row, self.scratch), *(f"--output={path}" for path in paths)]
        if timed:
            command.append("--bench")
            settle()
        printed = _call(command)
        row.check([np.load(path) for path in paths], answers)
        return printed

    def time(self, row: Row) -> Timing:
        return parse_bench(self.run(row, timed=True))

    def compile_ms(self, source: str, inputs: list[str]) -> float:
        path = self.scratch / "long.mlir"
        path.write_text(source)
        flags = [*self.flags, *inputs, "--output=/dev/null", "--bench"]
        return parse_bench(_call([str(self.tool), str(path), *flags])).start_ms

    def peak_bytes(self, row: Row) -> int:
        """For a row with one output."""
        return peak_bytes([*self.write(row, self.scratch), "--output=/dev/null"])


def _call(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=timed_environment())
    if done.returncode:
        reason = done.stderr.partition("\n")[0]
        raise RowError(f"piton-run ended with status {done.returncode}: {reason}")
    return done.stdout
