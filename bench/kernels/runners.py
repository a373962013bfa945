"""Runs a workload through piton-run or through its baseline in C, and checks the answer."""

import ctypes
import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np

from ..c_library import load_c
from ..peak_memory import peak_bytes
from .workloads import Array, Workload

PAGE = 4096


class Piton:
    def __init__(self, tool: Path, scratch: Path) -> None:
        self.tool, self.scratch = tool, scratch

    def run(self, workload: Workload, *flags: str) -> str:
        paths = [self.scratch / f"{i}.npy" for i in range(len(workload.arguments))]
        for path, argument in zip(paths, workload.arguments, strict=True):
            np.save(path, argument)
        answer = self.scratch / "answer.npy"
        inputs = [f"--input={path}" for path in paths]
        printed = self._call(
            workload.source, *inputs, *workload.flags, f"--output={answer}", *flags
        )
        workload.check(np.load(answer), "Piton")
        return printed

    def median_ns(self, workload: Workload, *flags: str, threads: int = 1) -> float:
        return _figure("median_ns", self.run(workload, "--bench", f"--threads={threads}", *flags))

    def seconds_to_answer(self, workload: Workload, *flags: str) -> float:
        """The whole process, on inputs that `run` has left."""
        inputs = [f"--input={self.scratch / f'{i}.npy'}" for i in range(len(workload.arguments))]
        start = time.perf_counter()
        self._call(workload.source, *inputs, *workload.flags, "--output=/dev/null", *flags)
        return time.perf_counter() - start

    def compile_ms(self, source: str, inputs: list[str]) -> float:
        path = self.scratch / "long.mlir"
        path.write_text(source)
        return _figure("compile_ms", self._call(path, *inputs, "--bench", "--output=/dev/null"))

    def peak_bytes(self, source: Path, *flags: str) -> int:
        return peak_bytes([str(self.tool), str(source), *flags])

    def _call(self, source: Path, *flags: str) -> str:
        # No time may come from the cache of compiled code.
        uncached = os.environ | {"PITON_CACHE_MB": "0"}
        return subprocess.check_output(
            [str(self.tool), str(source), *flags], text=True, env=uncached
        )


class Baselines:
    def __init__(self, compiler: str, cpu: str, scratch: Path) -> None:
        sources = sorted(Path(__file__).parent.glob("*.c"))
        self.library = load_c(sources, compiler, cpu, scratch)
        self.library.median_ns.restype = ctypes.c_double

    def run(self, workload: Workload) -> list[Array]:
        arrays = [_aligned_copy(argument) for argument in workload.arguments]
        self.library[workload.name](*_c_arguments(arrays))
        workload.check(arrays[-1], "The baseline")
        return arrays

    def median_ns(self, workload: Workload) -> float:
        arrays = self.run(workload)
        return float(self.library.median_ns(self.library[workload.name], *_c_arguments(arrays)))


def _figure(name: str, printed: str) -> float:
    return float(re.findall(rf"{name}=(\d+)", printed)[-1])


def _c_arguments(arrays: list[Array]) -> tuple[object, object]:
    pointers = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
    return pointers, ctypes.c_long(arrays[-1].size)


def _aligned_copy(array: Array) -> Array:
    """Starts on a page, so that no load seems to the CPU to follow a store to its address."""
    room = np.empty(array.nbytes + PAGE, np.uint8)
    start = -room.ctypes.data % PAGE
    copy = room[start : start + array.nbytes].view(array.dtype)
    copy[:] = array
    return copy
