"""What is measured of each contestant, and under which conditions."""

import os
import re
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Timing(NamedTuple):
    median_us: float
    # The cost of starting: a compilation, a first call, or both.
    start_ms: float


def parse_bench(printed: str) -> Timing:
    """Reads the line of `piton-run --bench`."""
    figures = dict(re.findall(r"(\w+)=([\d.]+)", printed))
    return Timing(float(figures["median_ns"]) / 1000, float(figures["compile_ms"]))


def median_us(call: Callable[[], object]) -> float:
    """Times a peer for as long as `piton-run --bench` times Piton."""
    _durations(call, seconds=0.02, at_least=1)
    return statistics.median(_durations(call, seconds=0.2, at_least=5)) * 1e6


def settle() -> None:
    """Waits for the threads that worked out NumPy's answer to stop spinning."""
    time.sleep(0.2)


def timed_environment() -> dict[str, str]:
    """Has malloc keep freed memory, or a large output would cost a page fault for every 4 kB."""
    limits = dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(2**30))
    # OpenBLAS picks its best kernels only if none is named.
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    return inherited | limits


def _durations(call: Callable[[], object], seconds: float, at_least: int) -> list[float]:
    durations: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(durations) < at_least:
        call()
        durations.append(time.perf_counter() - start)
    return durations
