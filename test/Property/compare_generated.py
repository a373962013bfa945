"""Turns random `nd` programs into `lt` kernels and into Ascend C, and compares them with NumPy.

The kernels must pass the checker with no warning, and give the same bits unchecked at -O2. Their
C++ is read back, and must do as well. A gradient is compared with the CPU pipeline's. Program
number N depends on N alone, so `--seed N --programs 1 --save DIR` shrinks a failing one, and writes
it out. `piton-opt` and `piton-compile` are taken from the folder of `--tool`.
"""

import functools
import multiprocessing
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from compare_tensor_levels import TIMEOUT_SECONDS, difference
from comparison import Failure, option_parser, save_commands
from generated_programs import generate
from tensor_elementwise import FUNCTIONS
from tensor_values import EPSILONS, FLOATS, Rejected, largest

SPLICE = str(Path(__file__).resolve().with_name("generated_cpp.py"))
CHECK = ("--check", "--auto-sync=off")
TOO_SMALL = re.compile(r"needs (\d+) bytes of local memory")
MOST_LOCAL_BYTES = 196608
INEXACT = (*FUNCTIONS, "exp", "tanh", "sigmoid")


class Case:
    """A program, with its inputs and all that is made of it in a folder."""

    def __init__(self, program, folder, options):
        self.program, self.folder, self.options = program, folder, options
        self.expected, self.local_bytes = program.evaluate(), program.local_bytes
        self.inputs, self.outputs = program.body.captures(), program.results()
        (folder / "program.mlir").write_text(program.text())
        for value in self.inputs:
            np.save(folder / f"{value.name[1:]}.npy", value.data.array.copy(order="C"))
        self.steps = ["generate", "checked", "O2", "write", "read", "splice", "cpp"]
        if program.is_gradient:
            self.steps[:0] = ["cpu-O0", "cpu-O2"]

    def paths(self, step):
        return [f"{value.name[1:]}.{step}.npy" for value in self.outputs]

    def load(self, step):
        return [np.load(self.folder / path) for path in self.paths(step)]

    def command(self, step):
        folder = os.path.dirname(self.options.tool)
        opt, compiler = (os.path.join(folder, name) for name in ("piton-opt", "piton-compile"))
        limit = f"local-bytes={self.local_bytes}"
        convert = f"--convert-nd-to-lt=blocks={self.program.blocks} {limit}"
        inputs = [f"--input={value.name[1:]}.npy" for value in self.inputs]
        outputs = [f"--output={path}" for path in self.paths(step)]

        def run(*flags):
            common = ["--entry=main", "--threads=1", f"--{limit}", *self.options.flag]
            return [self.options.tool, *flags, *common, *inputs, *outputs]

        return {
            "cpu-O0": run("program.mlir", "-O0"),
            "cpu-O2": run("program.mlir", "-O2"),
            "generate": [opt, "program.mlir", convert, "-o", "kernels.mlir"],
            "checked": run("kernels.mlir", *CHECK),
            "O2": run("kernels.mlir", "-O2", "--guard-pages"),
            "write": [compiler, "kernels.mlir", "--emit=ascendc", "-o", "kernels.cpp"],
            "read": [opt, "kernels.cpp", "--strip-debuginfo", "-o", "read.mlir"],
            "splice": [sys.executable, SPLICE, "kernels.mlir", "read.mlir", "spliced.mlir"],
            "cpp": run("spliced.mlir", *CHECK),
        }[step]

    def execute(self, step):
        try:
            done = subprocess.run(
                self.command(step), cwd=self.folder, capture_output=True, timeout=TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            return Failure(f"{step} hangs", "")
        messages = done.stderr.decode(errors="replace")
        if done.returncode == 0 and "warning: " not in messages:
            return None
        needed = TOO_SMALL.search(messages)
        if needed and self.local_bytes < int(needed[1]) <= MOST_LOCAL_BYTES:
            self.local_bytes = int(needed[1])
            return self.execute(step)
        error = re.search(r"(error: |warning: |Assertion ).*", messages)
        reason = re.sub(r"\d+", "N", error[0][:70]) if error else f"status {done.returncode}"
        return Failure(f"{step} fails: {reason}", messages[:900])

    def gradients(self):
        """Nothing bounds their error, so it is guessed from the CPU's at two levels."""
        values = [*self.inputs, *self.program.body.values()]
        floats = [value.data for value in values if value.element in FLOATS]
        epsilon = max(2.0**-18, *(EPSILONS[data.element] for data in floats))
        # Terms may cancel, and leave only their rounding.
        terms = max(largest(data.array) for data in floats if data.error or data is floats[0])
        for plain, fused in zip(self.load("cpu-O0"), self.load("cpu-O2"), strict=True):
            spread = largest(plain.astype("f8") - fused)
            yield fused, 8 * (spread + epsilon * max(largest(fused), terms))

    def may_fold(self):
        """-O2 folds an inexact function of a constant, and may round it another way."""
        inexact = (op for op in self.program.body.ops if op.name in INEXACT)
        return any(np.unique(op.operands[0].data.array).size == 1 for op in inexact)

    def compare(self, step):
        if self.program.is_gradient:
            answers = self.gradients()
        else:
            answers = [(data.array, data.error) for data in self.expected]
        found = zip(self.paths(step), self.load(step), self.load("checked"), answers, strict=True)
        for path, actual, checked, (answer, error) in found:
            if detail := difference(actual, answer, error):
                return Failure(f"{step} gives a wrong answer", f"{path}: {detail}")
            if step == "O2" and not self.may_fold() and bits(actual) != bits(checked):
                detail = difference(actual, checked) or "the sign of a zero"
                return Failure("O2 changes the bits", f"{path}: {detail}")
        return None

    def find_failure(self):
        for step in self.steps:
            if step == "write" and "nd.launch" not in (self.folder / "kernels.mlir").read_text():
                break
            if failure := self.execute(step):
                return failure
            if step in ("checked", "O2", "cpp") and (failure := self.compare(step)):
                return failure
        return None


def bits(array):
    """Any NaN is as good as another."""
    return np.where(np.isnan(array), np.nan, array).tobytes()


def try_program(program, options):
    with tempfile.TemporaryDirectory(prefix="piton-generated-") as folder:
        return Case(program, Path(folder), options).find_failure()


def smaller_bodies(body):
    """With fewer outputs, or without an op, whose results then become arguments."""
    if len(body.outputs) > 1:
        yield from (replace(body, outputs=[value]) for value in body.outputs)
    for op in body.ops:
        if op.name != "constant":
            ops = [one for one in body.ops if one is not op]
            is_output = any(value in body.outputs for value in op.results)
            outputs = [*body.outputs, *(op.operands if is_output else [])]
            made = {value for one in ops for value in one.results}
            if outputs := [value for value in dict.fromkeys(outputs) if value in made]:
                yield replace(body, ops=ops, outputs=outputs)


def shrink(program, failure, options):
    for body in smaller_bodies(program.body):
        body.drop_dead_ops()
        smaller = replace(program, body=body)
        try:
            again = try_program(smaller, options)
        except Rejected:
            continue
        if again and again.kind == failure.kind:
            return shrink(smaller, failure, options)
    return program


@np.errstate(all="ignore")
def report(seed, options):
    program = generate(seed)
    failure = try_program(program, options)
    if not failure:
        return None
    lines = [f"seed {seed}: {failure.kind}", failure.detail]
    if options.save:
        program, folder = shrink(program, failure, options), options.save / f"seed-{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        case = Case(program, folder, options)
        # This settles the size of local memory for the script.
        case.execute("generate")
        lines.append(save_commands(case, case.steps))
    again = [sys.argv[0], f"--tool={options.tool}", *(f"--flag={one}" for one in options.flag)]
    again += [f"--seed={seed}", "--programs=1", f"--save={options.save or 'failures'}"]
    return "\n".join([*lines, f"to repeat: {shlex.join(again)}", described(program)])


def described(program):
    return f"// blocks={program.blocks} local-bytes={program.local_bytes}\n{program.text()}"


def main():
    options = option_parser(__doc__).parse_args()
    seeds = range(options.seed, options.seed + options.programs)
    if options.print:
        print("// -----\n".join(described(generate(seed)) for seed in seeds), end="")
        return 0
    failures = 0
    with multiprocessing.Pool(options.jobs) as pool:
        for message in filter(None, pool.imap(functools.partial(report, options=options), seeds)):
            failures += 1
            print(message, flush=True)
    print(f"{len(seeds)} programs: {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
