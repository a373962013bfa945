"""Runs generated kernels at -O0 and -O2, and demands the same bits, or the same fault.

Any NaN equals any NaN. Program number N depends on N and --faults alone, so
`--seed N --programs 1 --save DIR` shrinks a failing one, and writes it out with its inputs.
"""

import contextlib
import functools
import multiprocessing
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from comparison import Failure, option_parser, save_commands
from kernel_generator import generate
from kernel_model import Invalid
from kernel_program import SSA_NAME, Op, link

# Programs share a process, which spreads the cost of starting it.
BATCH = 10
TIMEOUT_SECONDS = 300
ERROR = re.compile(r"^kernel\.mlir:(\d+):\d+: error: (.*)", re.MULTILINE)
INEXACT = re.compile(r"lt\.(exp|ln|log|tanh|sigmoid|sin|cos|tan|atan|erf|rsqrt|power) ")


def with_fills_hidden(function):
    """-O2 may fold an inexact function of a constant to other last bits, so none is to see one."""

    def through_memory(constant):
        name, number, element = constant.groups()
        if not re.search(rf"lt\.duplicate \S+, {name} ", function):
            return constant[0]
        # On one line, since a planted fault is known by its line.
        cell = f"{name}.cell[] : memref<{element}>"
        return (
            f"{name}.known = arith.constant {number} : {element} "
            f"{name}.cell = memref.alloca() : memref<{element}> "
            f"memref.store {name}.known, {cell} {name} = memref.load {cell}"
        )

    if not INEXACT.search(function):
        return function
    return re.sub(r"(%\w+) = arith\.constant (\S+) : (f16|f32)", through_memory, function)


class Case:
    """Some programs as one module, with their inputs in a folder."""

    def __init__(self, programs, folder, options):
        self.folder, self.options, self.fault = folder, options, programs[0].fault
        self.text, arguments = link(programs)
        if any("-O2" in flags for flags in self.runs()):
            self.text = "\n\n".join(map(with_fills_hidden, self.text.split("\n\n")))
        (folder / "kernel.mlir").write_text(self.text)
        self.inputs, self.arrays = [], []
        for seed, argument in arguments:
            value = f"{argument.element}={argument.value}"
            if argument.is_array:
                self.arrays.append(f"{argument.name[1:]}_{seed}")
                value = f"{self.arrays[-1]}.npy"
                np.save(folder / value, argument.value)
            self.inputs.append(f"--input={value}")

    def runs(self):
        """The flags of each run, of which the first is the reference."""
        runs = [["-O0"], ["-O2", "--guard-pages"]]
        return [*runs, ["-O2", "--check"]] if self.options.check else runs

    def command(self, flags):
        stem = "".join(flags).lstrip("-")
        outputs = [f"--output={name}.{stem}.npy" for name in self.arrays]
        tool = [self.options.tool, "kernel.mlir", "--threads=1"]
        return [*tool, *flags, *self.options.flag, *self.inputs, *outputs]

    def find_failure(self):
        reference = None
        for flags in self.runs():
            label, command = " ".join(flags), self.command(flags)
            try:
                done = subprocess.run(
                    command, cwd=self.folder, capture_output=True, timeout=TIMEOUT_SECONDS
                )
            except subprocess.TimeoutExpired:
                return Failure(f"{label} hangs", "")
            if failure := self.judge_ending(label, done.returncode, done.stderr.decode()):
                return failure
            if self.fault:
                continue
            paths = [flag.partition("=")[2] for flag in command if flag.startswith("--output=")]
            outputs = [(self.folder / path).read_bytes() for path in paths]
            reference = reference or list(zip(paths, outputs, strict=True))
            for path, output, (expected_path, expected) in zip(
                paths, outputs, reference, strict=True
            ):
                if output != expected and (detail := self.difference(expected_path, path)):
                    return Failure(f"{label} differs from -O0", detail)
        return None

    def judge_ending(self, label, status, messages):
        error = ERROR.search(messages)
        if status == 1 and error and self.fault:
            if self.text.splitlines()[int(error[1]) - 1].endswith(self.fault):
                return None
        elif status == 0:
            return Failure(f"{label} misses the fault", self.fault) if self.fault else None
        reason = re.sub(r"\d+", "N", error[2]) if error else f"status {status}"
        return Failure(f"{label} fails: {reason}", messages[error.start() if error else 0 :][:1500])

    def difference(self, expected_path, path):
        expected, actual = np.load(self.folder / expected_path), np.load(self.folder / path)
        bits = f"u{expected.itemsize}"
        differs = expected.view(bits) != actual.view(bits)
        places = np.flatnonzero(differs & ~(np.isnan(expected) & np.isnan(actual)))
        if len(places) == 0:
            return None
        at = places[0]
        return f"{path}: {len(places)} elements; at {at}, {actual[at]} instead of {expected[at]}"


def try_programs(programs, options):
    with tempfile.TemporaryDirectory(prefix="piton-levels-") as folder:
        return Case(programs, Path(folder), options).find_failure()


def blocks_of(statements):
    yield statements
    for statement in statements:
        for region in statement.regions:
            yield from blocks_of(region)


def shrink(program, failure, options):
    """Drops each statement without which the program is still valid, and fails in the same way."""

    def still_fails(dropped):
        name = isinstance(dropped, Op) and SSA_NAME.match(dropped.text)
        if name and name[0] in SSA_NAME.findall(link([program])[0]):
            return False
        with contextlib.suppress(Invalid):
            if program.follow().first_fault == program.fault:
                again = try_programs([program], options)
                return again is not None and again.kind == failure.kind
        return False

    for _ in range(2):
        for block in blocks_of(program.body):
            for position in reversed(range(len(block))):
                dropped = block.pop(position)
                # The model does not follow queues, so their ops stay together.
                keeps = isinstance(dropped, Op) and re.search("que|_tensor |barrier", dropped.text)
                if keeps or not still_fails(dropped):
                    block.insert(position, dropped)


def save(programs, options):
    folder = options.save / f"seed-{programs[0].seed}"
    folder.mkdir(parents=True, exist_ok=True)
    case = Case(programs, folder, options)
    return save_commands(case, case.runs())


def report(programs, options):
    """Gives a message for each failure, narrowed to one program where it can be."""
    failure = try_programs(programs, options)
    if not failure:
        return []
    if len(programs) > 1:
        alone = [message for program in programs for message in report([program], options)]
        if alone:
            return alone
    seeds = ", ".join(str(program.seed) for program in programs)
    message = f"seed {seeds}: {failure.kind}\n{failure.detail}"
    if options.save:
        if len(programs) == 1:
            shrink(programs[0], failure, options)
        message += "\n" + save(programs, options)
    return [message]


def run_batch(seeds, options):
    programs = [generate(seed, options.faults) for seed in seeds]
    # A fault ends its process, so such a program runs alone.
    faulty = [[program] for program in programs if program.fault]
    valid = [program for program in programs if not program.fault]
    groups = [*faulty, valid] if valid else faulty
    return len(faulty), [message for group in groups for message in report(group, options)]


def parse_options():
    parser = option_parser(__doc__)
    add = parser.add_argument
    add("--check", action="store_true", help="also demand the same, and no alarm, under --check")
    add("--faults", type=float, default=0.02, help="the share of programs with planted faults")
    return parser.parse_args()


def main():
    options = parse_options()
    seeds = range(options.seed, options.seed + options.programs)
    if options.print:
        print(link([generate(seed, options.faults) for seed in seeds])[0])
        return 0
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    faulty = failures = 0
    with multiprocessing.Pool(options.jobs) as pool:
        for planted, messages in pool.imap(functools.partial(run_batch, options=options), batches):
            faulty += planted
            failures += len(messages)
            for message in messages:
                print(message, flush=True)
    print(f"{len(seeds)} programs, {faulty} with planted faults: {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
