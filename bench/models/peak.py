"""The most multiply-adds in f32 that all cores together do in a second."""

import ctypes
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..c_library import load_c

# Some tens of milliseconds, beside which the start of the threads is negligible.
_STEPS = 20_000_000


class Peak:
    def __init__(self, compiler: str, scratch: Path) -> None:
        self._library = load_c([Path(__file__).with_suffix(".c")], compiler, "native", scratch)
        self._library.run_fmas.restype = ctypes.c_long
        self.best = 0.0

    def measure(self) -> None:
        cores = os.sched_getaffinity(0)
        with ThreadPoolExecutor(len(cores)) as pool:
            for _ in range(3):
                start = time.perf_counter()
                count = sum(pool.map(self._run_on, cores))
                self.best = max(self.best, count / (time.perf_counter() - start))

    def _run_on(self, core: int) -> int:
        """Pins only the calling thread. ctypes releases the GIL, so the cores work at once."""
        os.sched_setaffinity(0, {core})
        result = ctypes.byref(ctypes.c_float())
        return int(self._library.run_fmas(ctypes.c_long(_STEPS), ctypes.c_float(0.5), result))
