# ruff: noqa: E402 (lit sets the path for the imports, but a shell does not)
"""Measures the worst error of each approximate op, and prints a Markdown table for each dialect.

Fails if an op is beyond its bound or gets a special value wrong. docs/accuracy.md has the method.
"""

import argparse
import math
import sys
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Inputs"))
from accuracy_dialects import DIALECTS
from accuracy_formats import F16, F32, F64
from accuracy_inputs import batches
from accuracy_references import KNOWN, REFERENCES


def is_flushed(format, bound, actual, exact):
    """A result below the normal range may be zero, unless it is f16 or correctly rounded."""
    return (format != F16 and bound > 0) & (actual == 0) & (np.abs(exact) < format.info.tiny)


def judge(format, bound, arguments, actual, exact):
    """Gives each result's error in ULP, and whether it is wrong."""
    rounded, error = format.round(exact), format.error(actual, exact)
    # A right overflow is no error, though the exact value may lie just below 2^maxexp.
    error[is_flushed(format, bound, actual, exact) | (np.isinf(actual) & (actual == rounded))] = 0
    is_special = np.any([~np.isfinite(x) | (x == 0) for x in arguments], axis=0)
    if len(arguments) == 2:
        is_special |= arguments[0] == 1
    # Where the reference falls on a tie, either neighbour may be the correctly rounded one.
    wrong = (format.steps(actual, rounded) > np.where(is_special, 0, bound)) & (error > 0.5)
    wrong |= np.signbit(actual) != np.signbit(rounded)
    return error, np.where(np.isnan(exact), ~np.isnan(actual), wrong | np.isnan(actual))


def describe(arguments, at):
    return ", ".join(str(argument[at]) for argument in arguments)


def measure(dialect, format, count, tool, flags):
    """Gives each op's worst error with its arguments, and some failures."""
    worst, failures = {}, []
    for arity, ops in ((1, dialect.unary), (2, dialect.binary)):
        for arguments in batches(format, arity, count):
            wide = [x.astype(format.wide) for x in arguments]
            results = dialect.evaluate(ops, format, arguments, tool, flags)
            for op, actual in zip(ops, results, strict=True):
                exact = REFERENCES[op](*wide)
                error, wrong = judge(format, dialect.bound(op, format), arguments, actual, exact)
                found = (error.max(), describe(arguments, error.argmax()))
                worst[op] = max(worst.get(op, found), found)
                for at in np.flatnonzero(wrong)[:3]:
                    call = f"{format.name} {dialect.name}.{op}({describe(arguments, at)})"
                    failures.append(f"{call} is {actual[at]!s}, but should be {exact[at]!s}")
    return worst, failures


def check_known_answers(dialect, tool, flags):
    for op, arguments, answer in KNOWN:
        if op in dialect.unary + dialect.binary:
            arrays = [np.float32([x]) for x in arguments]
            ((actual,),) = dialect.evaluate([op], F32, arrays, tool, flags)
            if not math.isclose(actual, answer, rel_tol=2e-6):
                yield f"f32 {dialect.name}.{op}{arguments} is {actual!s}, but should be {answer}"


def print_table(dialect, columns):
    rows = [["op", *(text for name in columns for text in (f"{name} ULP", "at"))]]
    rows.append(["---"] * len(rows[0]))
    for op in dialect.unary + dialect.binary:
        cells = (worst[op] for worst in columns.values())
        rows.append([f"`{dialect.name}.{op}`", *(f"{error:.2f} | {at}" for error, at in cells)])
    print(*(f"| {' | '.join(row)} |" for row in rows), "", sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags, such as --cpu=NAME and -O0, go to piton-run."
    )
    parser.add_argument("--tool", default="piton-run", help="the path of piton-run")
    parser.add_argument("--dialect", choices=DIALECTS, help="default: both")
    parser.add_argument("--full", action="store_true", help="4 million inputs, not 100,000")
    options, flags = parser.parse_known_args()
    count = 4_000_000 if options.full else 100_000
    np.seterr(all="ignore")

    failures = []
    for dialect in [DIALECTS[options.dialect]] if options.dialect else DIALECTS.values():
        failures += check_known_answers(dialect, options.tool, flags)
        columns = {}
        for format in dialect.formats:
            if np.finfo(format.wide).nmant < format.fraction_bits + 11:
                print(f"note: no {format.name} sweep: long double is too short", file=sys.stderr)
                continue
            # The long double reference is slow.
            share = count // 10 if format == F64 else count
            columns[format.name], wrong = measure(dialect, format, share, options.tool, flags)
            failures += wrong
        print_table(dialect, columns)
    sys.exit("\n".join(f"error: {failure}" for failure in failures) or 0)


if __name__ == "__main__":
    main()
