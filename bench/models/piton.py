"""Runs an exported model through piton-run, and checks the answer."""

import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..timing import Timing, parse_bench, timed_environment
from .export import Export, ModelError


@dataclass
class Piton:
    tool: Path
    flags: list[str]
    scratch: Path

    def run(self, export: Export, *flags: str) -> tuple[str, float]:
        """Gives what it printed, and the seconds of the whole process."""
        output = self.scratch / "output.npy"
        output.unlink(missing_ok=True)
        command = [str(self.tool), str(export.mlir), *self.flags, *flags, f"--output={output}"]
        for position, array in enumerate(export.load_inputs()):
            np.save(path := self.scratch / f"input{position}.npy", array)
            command.append(f"--input={path}")
        uncached = timed_environment() | {"PITON_CACHE_MB": "0"}
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, env=uncached)
        seconds = time.perf_counter() - start
        if done.returncode:
            reason = done.stderr.partition("\n")[0]
            raise ModelError(f"piton-run ended with status {done.returncode}: {reason}")
        export.check(np.load(output))
        return done.stdout, seconds

    def time(self, export: Export) -> Timing:
        _, seconds_to_answer = self.run(export)
        printed, _ = self.run(export, "--bench")
        return Timing(parse_bench(printed).median_us, seconds_to_answer * 1e3)
