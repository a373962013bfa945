"""Checks that functions of an Nx64 matrix of ones give its size, in memory that is linear in N."""

import argparse
import os
import resource
import subprocess
import sys
from pathlib import Path

STEPS, COLUMNS = 5_000, 64
# In KiB: what the allocator and the compiler add or leave from run to run.
NOISE = 8 * 1024


def peak_memory(source, entry, steps):
    """The greatest resident size, in KiB."""
    command = ["piton-run", "-", f"--entry={entry}", "--threads=1"]
    command += [f"--input={steps}x{COLUMNS}xf64=1", f"--expect=f64={steps * COLUMNS}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as child:
        child.stdin.write(source)
        child.stdin.close()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"error: @{entry} fails at {steps} steps")
    return usage.ru_maxrss


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("entries", nargs="+")
    parser.add_argument("--static", action="store_true", help="write N in place of each ?")
    options = parser.parse_args()
    source = options.program.read_text()
    # Quadratic growth should fail, not fill the machine.
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
    for entry in options.entries:
        base, short, long = (
            peak_memory(source.replace("?x", f"{n}x") if options.static else source, entry, n)
            for n in (2, STEPS, 10 * STEPS)
        )
        print(f"@{entry}: {base}, {short} and {long} KiB at 2, {STEPS} and {10 * STEPS} steps")
        # Ten times the steps, in buffers that may be up to half empty.
        if long - base > 20 * max(short - base, NOISE):
            sys.exit(f"error: the memory of @{entry} grows faster than its steps")


if __name__ == "__main__":
    main()
