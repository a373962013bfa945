"""same_peak_memory.py N ARGUMENTS...: piton-run needs no more memory for 10 N steps than for N.

STEPS in an argument stands for the number of steps.
"""

import os
import sys

SLACK_KIB = 4096


def peak_kib(steps):
    command = ["piton-run", *(text.replace("STEPS", str(steps)) for text in sys.argv[2:])]
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    assert status == 0, command
    return usage.ru_maxrss


few, many = peak_kib(int(sys.argv[1])), peak_kib(10 * int(sys.argv[1]))
assert many < few + SLACK_KIB, f"the peak grew from {few} KiB to {many} KiB"
