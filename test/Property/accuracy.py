"""Measures the worst error of each approximate op against float64, and prints a Markdown table.

Fails if an op is beyond its bound or gets a special value wrong. docs/accuracy.md has the method.
"""

import argparse
import math
import sys
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Inputs"))
from piton_test import run, ulp_error  # noqa: E402 (lit sets the path, but a shell does not)

FUNCTIONS = {
    "exp": np.exp,
    "ln": np.log,
    "log": np.log,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "erf": lambda x: np.fromiter(map(math.erf, x.tolist()), np.float64, len(x)),
    "power": np.power,
}
TYPES = {"f16": np.float16, "f32": np.float32}
# In steps from the correctly rounded result.
BOUNDS = {"f16": 1, "f32": 4}
BATCH = 1_000_000

# Answers that depend on no maths library: op, arguments, result.
KNOWN = [
    ("sin", [-24115104], -0.0299986),
    ("log", [1e-42], math.log(714) - 149 * math.log(2)),  # 1e-42 is 714 * 2^-149 in f32.
    ("power", [-2, 3], -8),
]


def kernel(op, element):
    local, memref = f"!lt.tensor<?x{element}, veccalc>", f"memref<?x{element}>"
    sources = ["a", "b"] if op == "power" else ["a"]
    loads = "".join(
        f"""
        %{name} = lt.alloc size(%n) : {local}
        lt.data_copy %{name}, %{name}_in count(%n) : {local}, {memref}"""
        for name in sources
    )
    return f"""
      func.func @main({"".join(f"%{name}_in: {memref}, " for name in sources)}
                      %out: {memref} {{piton.out}}) {{
        %n = lt.get_size %out : {memref} -> index
        %y = lt.alloc size(%n) : {local} {loads}
        lt.{op} %y{"".join(f", %{name}" for name in sources)} count(%n)
            : {local}{f", {local}" * len(sources)}
        lt.data_copy %out, %y count(%n) : {memref}, {local}
        return
      }}"""


def evaluate(op, element, arguments, tool, flags):
    size = len(arguments[0])
    padded = [np.pad(argument, (0, -size % 16)) for argument in arguments]
    (result,) = run(kernel(op, element), [*padded, np.zeros_like(padded[0])], 1, flags, tool)
    return result[:size]


def special_values(dtype):
    info = np.finfo(dtype)
    odd = 2.0 ** (info.nmant + 1) - 1
    sizes = [0, np.inf, np.nan, 0.5, 1, 1.5, 2, 3, odd, odd + 1, 1 - info.epsneg, 1 + info.eps]
    sizes = np.array([*sizes, info.smallest_subnormal, info.tiny, info.max], dtype)
    return np.concatenate([sizes, -sizes])


def every_f16():
    return np.arange(2**16, dtype=np.uint16).view(np.float16)


def random_bits(rng, dtype, count):
    return np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype)


def f32_inputs(rng, count):
    """Half are random bits; the rest are where results vary, or where digits cancel."""
    moderate = rng.choice([-1, 1], count // 4) * np.exp2(rng.uniform(-8, 7, count // 4))
    quarter_turns = np.rint(np.exp2(rng.uniform(0, 24, count // 8))) * (np.pi / 2)
    near_one = 1 + rng.uniform(-1, 1, count // 8) * np.exp2(rng.uniform(-20, 0, count // 8))
    chosen = np.concatenate([moderate, quarter_turns, near_one]).astype(np.float32)
    return np.concatenate([random_bits(rng, np.float32, count // 2), chosen])


def power_inputs(rng, bases):
    """Most random pairs overflow or vanish, so three exponents in four aim at a finite result."""
    info = np.finfo(bases.dtype)
    log_of_result = rng.uniform(info.minexp - info.nmant - 2, info.maxexp + 1, len(bases))
    aimed = log_of_result / np.log2(np.abs(bases.astype(np.float64)))
    aimed = np.where(bases < 0, np.rint(aimed), aimed).astype(bases.dtype)
    wild = random_bits(rng, bases.dtype, len(bases))
    return [bases, np.where(rng.random(len(bases)) < 0.75, aimed, wild)]


def batches(op, element, count):
    """Yields lists of arguments. The special values join the first."""
    rng = np.random.default_rng(0)
    special = special_values(TYPES[element])
    extra = [grid.ravel() for grid in np.meshgrid(special, special)] if op == "power" else [special]
    if element == "f16" and op != "power":
        yield [every_f16()]
        return
    for start in range(0, count, BATCH):
        size = min(BATCH, count - start)
        first = f32_inputs(rng, size) if element == "f32" else np.resize(every_f16(), size)
        arguments = power_inputs(rng, first) if op == "power" else [first]
        if start == 0:
            arguments = [np.concatenate(pair) for pair in zip(arguments, extra, strict=True)]
        yield arguments


def position(values):
    """Numbers the floats in rising order, so that neighbours differ by 1."""
    bits = values.view(f"i{values.itemsize}").astype(np.int64)
    return np.where(bits < 0, -(bits & (2 ** (8 * values.itemsize - 1) - 1)), bits)


def is_wrong(op, element, arguments, actual, exact):
    rounded = exact.astype(actual.dtype)
    steps = np.abs(position(actual) - position(rounded))
    is_special = np.any([~np.isfinite(x) | (x == 0) for x in arguments], axis=0)
    if op == "power":
        is_special |= arguments[0] == 1
    wrong = (steps > np.where(is_special, 0, BOUNDS[element])) & ~is_flushed(actual, exact)
    wrong |= np.signbit(actual) != np.signbit(rounded)
    return np.where(np.isnan(exact), ~np.isnan(actual), wrong | np.isnan(actual))


def is_flushed(actual, exact):
    """An f32 result below the normal range may be zero."""
    return (actual.dtype == np.float32) & (actual == 0) & (np.abs(exact) < 2.0**-126)


def measure(op, element, count, tool, flags):
    """Returns the worst error, its arguments, and some failures."""
    worst, worst_at, failures = -1.0, "", []
    for arguments in batches(op, element, count):
        actual = evaluate(op, element, arguments, tool, flags)
        exact = FUNCTIONS[op](*(x.astype(np.float64) for x in arguments))
        error = np.where(is_flushed(actual, exact), 0, ulp_error(actual, exact))
        # A right overflow is no error, though the exact value may lie just below 2^maxexp.
        error[np.isinf(actual) & (actual == exact.astype(actual.dtype))] = 0
        at = error.argmax()
        if error[at] > worst:
            worst, worst_at = error[at], describe(arguments, at)
        for at in np.flatnonzero(is_wrong(op, element, arguments, actual, exact))[:3]:
            call = f"{element} {op}({describe(arguments, at)})"
            failures.append(f"{call} is {actual[at]!s}, but should be {exact[at]}")
    return worst, worst_at, failures


def describe(arguments, at):
    return ", ".join(str(argument[at]) for argument in arguments)


def check_known_answers(tool, flags):
    for op, arguments, answer in KNOWN:
        (actual,) = evaluate(op, "f32", [np.float32([x]) for x in arguments], tool, flags)
        if not math.isclose(actual, answer, rel_tol=2e-6):
            yield f"f32 {op}{arguments} is {actual!s}, but should be {answer}"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags, such as --cpu=NAME and -O0, go to piton-run."
    )
    parser.add_argument("--tool", default="piton-run", help="the path of piton-run")
    parser.add_argument("--full", action="store_true", help="10 million inputs, not 100,000")
    options, flags = parser.parse_known_args()
    count = 10_000_000 if options.full else 100_000
    np.seterr(all="ignore")

    failures = list(check_known_answers(options.tool, flags))
    print("| op | f16 ULP | at | f32 ULP | at |\n| --- | --- | --- | --- | --- |")
    for op in FUNCTIONS:
        row = f"| `{op}` |"
        for element in TYPES:
            worst, worst_at, wrong = measure(op, element, count, options.tool, flags)
            row += f" {worst:.2f} | {worst_at} |"
            failures += wrong
        print(row, flush=True)
    sys.exit("\n".join(f"error: {failure}" for failure in failures) or 0)


if __name__ == "__main__":
    main()
