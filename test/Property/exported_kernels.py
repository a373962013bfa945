"""Writes generated kernels out as Ascend C, and demands that the C++ gives the same bits.

The C++ runs under `--check --auto-sync=off`, so a missing flag or barrier fails too.
"""

import functools
import multiprocessing
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from compare_levels import Case, blocks_of
from comparison import option_parser
from kernel_generator import generate
from kernel_program import Call, link

# Programs share a file, which spreads the cost of reading the headers.
BATCH = 5
HAS_NO_FORM = re.compile(r"from_phy_addr|lt\.(reduce_\w+|gather|scatter) .*\(current\)")


class ExportedCase(Case):
    def __init__(self, programs, folder, options):
        super().__init__(programs, folder, options)
        # A file holds bf16 as f32, but a GM_ADDR takes its bytes as they are.
        self.raw_inputs = {}
        for flag, (_, argument) in zip(self.inputs, link(programs)[1], strict=True):
            if argument.is_array and argument.element == "bf16":
                path = folder / flag.partition("=")[2]
                bits = (argument.value.view(np.uint32) >> 16).astype(np.uint16)
                np.save(path, widened(bits))
                np.save(path.with_suffix(".raw.npy"), bits)
                self.raw_inputs[flag] = flag.replace(".npy", ".raw.npy")

    def runs(self):
        return [["-O0"], ["-O0", "--check", "--auto-sync=off"]]

    def command(self, flags):
        tool, source, *rest = super().command(flags)
        if "--check" not in flags:
            return [tool, source, *rest]
        outputs = [f"--out={at}" for at, flag in enumerate(self.inputs) if flag.endswith(".npy")]
        return [tool, "kernel.cpp", *outputs, *(self.raw_inputs.get(one, one) for one in rest)]

    def difference(self, expected_path, path):
        actual = np.load(self.folder / path)
        if actual.dtype != np.load(self.folder / expected_path).dtype:
            np.save(self.folder / path, widened(actual))
        return super().difference(expected_path, path)


def widened(bits):
    return (bits.astype(np.uint32) << 16).view(np.float32)


def without_recursion(program):
    for block in blocks_of(program.body):
        for statement in block:
            if isinstance(statement, Call):
                statement.never = None
    return program


def failure_in(folder, seeds, options):
    case = ExportedCase([without_recursion(generate(seed, 0)) for seed in seeds], folder, options)
    compiler = Path(options.tool).with_name("piton-compile")
    command = [compiler, "kernel.mlir", "--emit=ascendc", "-o", "kernel.cpp"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        return f"is not written out\n{done.stderr[:1500]}"
    failure = case.find_failure()
    return failure and f"{failure.kind}\n{failure.detail}"


def report(seeds, options):
    """Gives a message for each failure, narrowed to one program where it can be."""
    with tempfile.TemporaryDirectory(prefix="piton-exported-") as folder:
        failure = failure_in(Path(folder), seeds, options)
    if not failure:
        return []
    if len(seeds) > 1 and (alone := [text for seed in seeds for text in report([seed], options)]):
        return alone
    if options.save:
        folder = options.save / f"seed-{seeds[0]}"
        folder.mkdir(parents=True, exist_ok=True)
        failure_in(folder, seeds, options)
    return [f"seed {', '.join(map(str, seeds))}: {failure}"]


def main():
    options = option_parser(__doc__).parse_args()
    seeds = [
        seed
        for seed in range(options.seed, options.seed + options.programs)
        if not HAS_NO_FORM.search(link([generate(seed, 0)])[0])
    ]
    if options.print:
        print(link([without_recursion(generate(seed, 0)) for seed in seeds])[0])
        return 0
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    failures = 0
    with multiprocessing.Pool(options.jobs) as pool:
        for messages in pool.imap(functools.partial(report, options=options), batches):
            failures += len(messages)
            for message in messages:
                print(message, flush=True)
    print(f"{len(seeds)} programs: {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
