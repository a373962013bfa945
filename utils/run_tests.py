#!/usr/bin/env python3
"""Run the lit tests of a build folder, and end with the line `N passed, N failed`."""

import argparse
import json
import subprocess
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("tests", nargs="*", default=["test"], help="such as test/Python")
    parser.add_argument("--python", help="the Python for the tests, in place of piton-python")
    parser.add_argument("--no-skips", action="store_true", help="fail if a test cannot run")
    arguments = parser.parse_intermixed_args()
    build = arguments.build
    results = build / "test" / "results.json"
    results.unlink(missing_ok=True)
    command: list[str | Path] = [
        build / "bin" / "piton-lit",
        "-sv",
        "--no-progress-bar",
        "-o",
        results,
        *([f"--param=python={arguments.python}"] if arguments.python else []),
        *(["--show-unsupported"] if arguments.no_skips else []),
        *(build / test for test in arguments.tests),
    ]
    status = subprocess.run(command, check=False).returncode
    codes = [test["code"] for test in json.loads(results.read_text())["tests"]]
    passed = codes.count("PASS")
    skipped = 0 if arguments.no_skips else codes.count("UNSUPPORTED")
    if skipped:
        print(f"Skipped {skipped}, which need a tool or a CPU that this machine lacks.")
    failed = len(codes) - passed - skipped
    print(f"{passed} passed, {failed} failed")
    return status or int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
