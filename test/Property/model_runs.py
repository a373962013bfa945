"""Runs generated models, and compares them with NumPy and between numbers of threads."""

import functools
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from comparison import option_parser
from linalg_test import Value, declared, listed
from piton_test import RunError, run

# As a share of a result's largest element, or of 1.
TOLERANCES = {"f2": 2e-2, "f4": 1e-4, "f8": 1e-11}
PASSES = [
    "piton-expand-upstream",
    "piton-guard-program",
    "nd-decompose",
    "convert-nd-to-linalg",
    "piton-prepare-linalg",
    "piton-choose-layouts",
    "piton-form-products",
    "piton-inline-copies",
    "piton-form-kernels",
    "piton-choose-tiles",
    "piton-join-kernels",
    "piton-assign-buffers",
]


def function(head, arguments, lines, results):
    types = ", ".join(value.type for value in results)
    head = f"func.func {head}({declared(arguments)}) -> ({types}) {{"
    return "\n".join([head, *lines, f"return {listed(results)}", "}", ""])


def renamed(values, prefix):
    return [Value(f"%{prefix}{at}", one.type, one.array) for at, one in enumerate(values)]


def names_of(values):
    return ", ".join(value.name for value in values)


def types_of(values):
    return ", ".join(value.type for value in values)


def surround(b):
    """Puts the model in a loop, a branch or a function of its own, or leaves it alone.

    Gives the text, its arguments and its results. In a loop, the results come from a second pass,
    which finds the work on constants done.
    """
    results, form = renamed(b.results, "r"), b.choice(["plain", "plain", "loop", "branch", "call"])
    if form == "plain":
        return function("@main", b.arguments, b.lines, b.results), b.arguments, b.results
    if form == "call":
        kind = f"({types_of(b.arguments)}) -> ({types_of(results)})"
        call = f"{names_of(results)} = func.call @model({names_of(b.arguments)}) : {kind}"
        model = function("private @model", b.arguments, b.lines, b.results)
        return model + function("@main", b.arguments, [call], results), b.arguments, results
    others = [Value(one.name, one.type, np.zeros_like(one.array)) for one in renamed(results, "o")]
    body = [*b.lines, f"scf.yield {listed(b.results)}", "}"]
    if form == "branch":
        control = Value("%taken", "i1", np.array(True))
        head = f"{names_of(results)} = scf.if %taken -> ({types_of(results)}) {{"
        lines = [head, *body, f"else {{ scf.yield {listed(others)} }}"]
    else:
        control = Value("%passes", "i64", np.array(2))
        carried = ", ".join(f"%c{at} = {one.name}" for at, one in enumerate(others))
        head = f"scf.for %pass = %zero to %passes step %one iter_args({carried})"
        head = f"{names_of(results)} = {head} -> ({types_of(results)}) : i64 {{"
        lines = ["%zero = arith.constant 0 : i64", "%one = arith.constant 1 : i64", head, *body]
    arguments = [*b.arguments, *others, control]
    return function("@main", arguments, lines, results), arguments, results


def lowered(source, tool, last_pass, cpu=None):
    """What piton-opt makes of it, up to that pass. Any CPU can run what it made for another."""
    command = [Path(tool).with_name("piton-opt")] + [f"--piton-set-target=cpu={cpu}"] * bool(cpu)
    command += [f"--{name}" for name in PASSES[: PASSES.index(last_pass) + 1]]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RunError(f"piton-opt, status {done.returncode}: {done.stderr[:2000]}")
    return done.stdout.replace(f', piton.target = "{cpu}"', "")


def compare(actual, expected, is_exact, label):
    if is_exact or expected.dtype.kind != "f":
        np.testing.assert_array_equal(actual, expected, label, strict=True)
        return
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=1)
    tolerance = TOLERANCES[expected.dtype.str[1:]] * largest
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype), label
    np.testing.assert_allclose(actual, expected, 0, tolerance, err_msg=label)


def check(source, arguments, results, is_exact, options):
    inputs, first = [value.array for value in arguments], None
    for threads in (1, 2, 3):
        flags = ["--guard-pages", f"--threads={threads}", *options.flag]
        outputs = run(source, inputs, len(results), flags, options.tool)
        first = first or outputs
        for number, (output, value) in enumerate(zip(outputs, results, strict=True)):
            compare(output, value.array, is_exact, f"result {number}, {threads} threads")
            assert output.tobytes() == first[number].tobytes(), f"{threads} threads give other bits"


def report(seed, generate, cpus, options):
    with np.errstate(all="ignore"):
        b = generate(seed)
    source, arguments, results = surround(b)
    if options.print:
        print(source, flush=True)
        return None
    cpu, last_pass = b.choice(cpus), None
    # A flag may name another CPU than the one that piton-opt lowers for.
    if b.chance(0.2) and not options.flag:
        last_pass = b.choice(PASSES[PASSES.index("piton-choose-layouts") :])
    last_pass = "piton-form-products" if cpu else last_pass
    try:
        text = lowered(source, options.tool, last_pass, cpu) if last_pass else source
        check(text, arguments, results, b.is_exact, options)
    except (AssertionError, RunError) as error:
        message = f"seed {seed}" + f", after --{last_pass}" * bool(last_pass)
        message += f" for {cpu}" * bool(cpu) + f": {str(error)[:2000]}"
        if options.save:
            folder = options.save / f"seed-{seed}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "program.mlir").write_text(source)
            for value in [*arguments, *results]:
                np.save(folder / f"{value.name[1:]}.npy", value.array)
        return message
    return None


def main(description, generate, cpus=(None,)):
    """`generate` makes a `ModelBuilder` of a seed. Products are formed for one of `cpus`."""
    options = option_parser(description).parse_args()
    seeds = range(options.seed, options.seed + options.programs)
    work = functools.partial(report, generate=generate, cpus=cpus, options=options)
    failures = 0
    with tempfile.TemporaryDirectory() as cache:
        # The runs of a program share one compilation.
        os.environ.update(PITON_CACHE_DIR=cache, PITON_CACHE_MB="64")
        with multiprocessing.Pool(options.jobs) as pool:
            for message in filter(None, pool.imap(work, seeds)):
                failures += 1
                print(message, flush=True)
    print(f"{len(seeds)} programs: {failures} failed", file=sys.stderr)
    return 1 if failures else 0
