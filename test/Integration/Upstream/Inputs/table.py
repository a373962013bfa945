"""Runs many upstream ops in one program, on scalars or vectors, and compares with Python."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

LANES = 8
DTYPES = dict(i1="?", i8="i1", i16="i2", i32="i4", i64="i8", index="i8")
DTYPES.update(f16="f2", f32="f4", f64="f8")


@dataclass
class Case:
    """`text` has {0}, {1}... for operands, and {T} and {R} for their type and the result's."""

    text: str
    source: str
    operands: list
    result: str
    expected: list
    ulps: int = 0


def emit(number, case, vectors):
    def shaped(element):
        return f"vector<{LANES}x{element}>" if vectors else element

    def access(verb, memref, element):
        place = f"{memref}[%i] : memref<{LANES}x{element}>"
        if vectors:
            return f"vector.{verb} {place}, {shaped(element)}"
        return f"memref.{verb} {place}"

    globals_, lines, names = [], [], []
    for position, values in enumerate(case.operands):
        name, memref = f"x{number}_{position}", f"memref<{LANES}x{case.source}>"
        data = np.array(values, DTYPES[case.source]).tobytes().hex()
        globals_.append(f'memref.global @{name} : {memref} = dense<"0x{data}">')
        lines.append(f"%g{name} = memref.get_global @{name} : {memref}")
        lines.append(f"%{name} = {access('load', '%g' + name, case.source)}")
        names.append(f"%{name}")
    lines.append("%r = " + case.text.format(*names, T=shaped(case.source), R=shaped(case.result)))
    value, stored = "%r", case.result
    if stored == "i1":
        lines.append(f"%byte = arith.extui %r : {shaped('i1')} to {shaped('i8')}")
        value, stored = "%byte", "i8"
    lines.append(access(f"store {value},", f"%y{number}", stored))
    step = "%all" if vectors else "%one"
    loop = [f"scf.for %i = %zero to %all step {step} {{", *lines, "}"]
    return globals_, f"%y{number}: memref<{LANES}x{stored}> {{piton.out}}", loop


def check(cases):
    """The command line gives a scratch folder, `scalars` or `vectors`, and piton-run's flags."""
    folder, form, *flags = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    parts = [emit(number, case, form == "vectors") for number, case in enumerate(cases)]
    lines = [line for part in parts for line in part[0]]
    lines.append(f"func.func @main({', '.join(part[1] for part in parts)}) {{")
    for name, value in ("zero", 0), ("one", 1), ("all", LANES):
        lines.append(f"%{name} = arith.constant {value} : index")
    lines += [line for part in parts for line in part[2]] + ["return", "}"]
    source = Path(folder) / "table.mlir"
    source.write_text("\n".join(lines))
    outputs = [f"{folder}/{number}.npy" for number in range(len(cases))]
    subprocess.run(["piton-run", source, *flags, *(f"--output={o}" for o in outputs)], check=True)

    wrong = []
    for case, output in zip(cases, outputs, strict=True):
        got = np.load(output)
        with np.errstate(all="ignore"):
            wanted = np.array(case.expected).astype(got.dtype)
            right = got == wanted
            if got.dtype.kind == "f":
                right &= np.signbit(got) == np.signbit(wanted)
                right |= np.isnan(got) & np.isnan(wanted)
                if case.ulps:
                    right |= abs(got - wanted) <= case.ulps * np.spacing(abs(wanted))
        if not right.all():
            wrong.append(f"{case.text} on {case.source} {case.operands}: {got}, not {wanted}")
    assert not wrong, "\n".join(wrong)
