#!/usr/bin/env python3
"""Run every lit test of a build folder, and end with the line `N passed, N failed`."""

import json
import subprocess
import sys
from pathlib import Path


def main() -> int:
    build = Path(sys.argv[1])
    results = build / "test" / "results.json"
    results.unlink(missing_ok=True)
    command: list[str | Path] = [
        build / "bin" / "piton-lit",
        "-sv",
        "--no-progress-bar",
        "-o",
        results,
        build / "test",
    ]
    status = subprocess.run(command, check=False).returncode
    codes = [test["code"] for test in json.loads(results.read_text())["tests"]]
    passed, skipped = codes.count("PASS"), codes.count("UNSUPPORTED")
    if skipped:
        print(f"Skipped {skipped}, which need a tool or a CPU that this machine lacks.")
    print(f"{passed} passed, {len(codes) - passed - skipped} failed")
    return status


if __name__ == "__main__":
    sys.exit(main())
