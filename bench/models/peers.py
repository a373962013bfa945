"""Starts the engines and PyTorch, each in a process of its own."""

import json
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..timing import Timing, timed_environment
from .export import Export, ModelError

ENGINES = {"onnxruntime": "ONNX Runtime", "openvino": "OpenVINO"}
# For a CPU that Piton compiles for, the instructions that OpenVINO is held to.
OPENVINO_LIMITS = {"haswell": "AVX2"}


@dataclass
class Peers:
    python: Path
    cpu: str | None
    # Keeps the counts that exports lack, since a finished export is only ever read.
    counts: Path
    versions: dict[str, str] = field(default_factory=dict)

    def export(self, export: Export) -> None:
        print(f"exporting {export.name} to {export.folder}", file=sys.stderr)
        self._run("torch_process", "export", export)

    def multiply_adds(self, export: Export) -> int:
        path = export.count if export.count.is_file() else self.counts / f"{export.name}.txt"
        if not path.is_file():
            count = self._run("torch_process", "count", export)
            self.counts.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{count}\n")
        return int(path.read_text())

    def time(self, engine: str, export: Export) -> Timing:
        self.versions[engine], timing = self._run("engine_process", engine, export)
        return Timing(*timing)

    def _run(self, module: str, argument: str, export: Export) -> Any:
        environment = timed_environment() | {"HF_HUB_DISABLE_TELEMETRY": "1"}
        if self.cpu in OPENVINO_LIMITS:
            environment["ONEDNN_MAX_CPU_ISA"] = OPENVINO_LIMITS[self.cpu]
        command = [str(self.python), "-m", f"{__package__}.{module}", argument, str(export.folder)]
        root = Path(__file__).parents[2]
        done = subprocess.run(command, capture_output=True, text=True, cwd=root, env=environment)
        if done.returncode:
            raise ModelError(f"Python ended with status {done.returncode}:\n{done.stderr.strip()}")
        return json.loads(done.stdout.splitlines()[-1])
