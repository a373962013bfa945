"""What is measured of each contestant, and under which conditions."""

import os
import time
from typing import NamedTuple


class Timing(NamedTuple):
    median_us: float
    # Piton's compile time, or a peer's first call.
    start_ms: float


def settle() -> None:
    """Waits for the threads that worked out NumPy's answer to stop spinning."""
    time.sleep(0.2)


def timed_environment() -> dict[str, str]:
    """Has malloc keep freed memory, or a large output would cost a page fault for every 4 kB."""
    limits = dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(2**30))
    # OpenBLAS picks its best kernels only if none is named.
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    return inherited | limits
