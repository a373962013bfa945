"""The largest resident size of a command."""

import os
import subprocess
import sys


def peak_bytes(command: list[str]) -> int:
    """Goes through a small process, because a child's peak starts at its parent's."""
    return int(subprocess.check_output([sys.executable, __file__, *command]).split()[-1])


if __name__ == "__main__":
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
    print(usage.ru_maxrss * 1024)
    sys.exit(status != 0)
