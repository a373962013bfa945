#!/usr/bin/env python3
"""Fuzz Piton's parsers: fuzz.py BUILD_FOLDER [--seconds N] [TARGET...].

Each target keeps its corpus, its log and any input that breaks it in BUILD_FOLDER/fuzz/TARGET.
"""

import argparse
import io
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent


def npy_seeds() -> list[bytes]:
    seeds = []
    for dtype in ("?", "u1", ">i4", "f2", "<f8", "c8", "S3", ">U2"):
        for order in ("C", "F"):
            saved = io.BytesIO()
            np.save(saved, np.arange(6).reshape(2, 3).astype(dtype, order=order))
            seeds.append(saved.getvalue())
    return seeds


def syntax_seeds() -> list[bytes]:
    """The small cases of the dialects' tests, and the examples, without their comments."""
    files = [*ROOT.glob("test/Dialect/**/*.mlir"), *ROOT.glob("examples/*.mlir")]
    cases = (case for file in files for case in file.read_bytes().split(b"// -----"))
    return [text for case in cases if len(text := re.sub(rb"\s*//.*", b"", case)) < 2000]


def seeds_for(target: str) -> list[bytes]:
    if target in ("npy", "syntax"):
        return npy_seeds() if target == "npy" else syntax_seeds()
    return {
        "literal": [
            *(b"2x2xf32=1,2.5,-inf,nan", b"4xui8=0x1F", b"3xbf16=random", b"i1=true"),
            *(b"2xcomplex<f64>=1e3-2j,3", b"2xstring=a,b", b"index=[7]"),
        ],
        "format": [b"%d and %-8.3f%% %+05lld %x %g %e %u"],
        "index": [b"\0\3::-1, 1:, ...", b"\1\2?, None, :2", b"\2\2..., ?:?, -1"],
        "einsum": [b"\0\1iji->j", b"\1\3...ij,ij->...ij", b"\2\2ab,cab,ad"],
    }[target]


def fuzz(build: Path, target: str, seconds: int) -> bool:
    folder = build / "fuzz" / target
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds_for(target)):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    longest = 2000 if target == "syntax" else 300
    command = [str(build / "bin" / "piton-fuzz"), f"-max_total_time={seconds}", "-timeout=30"]
    with (folder / "log").open("w") as log:
        status = subprocess.run(
            [*command, f"-max_len={longest}", "corpus"],
            cwd=folder,
            env={**os.environ, "PITON_FUZZ": target},
            stderr=log,
            check=False,
        ).returncode
    print(f"{target}: {(folder / 'log').read_text(errors='replace').splitlines()[-1]}")
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--seconds", type=int, default=600)
    arguments = parser.parse_intermixed_args()
    targets = arguments.targets or ["npy", "literal", "index", "einsum", "format", "syntax"]
    build = arguments.build.resolve()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda target: fuzz(build, target, arguments.seconds), targets))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
