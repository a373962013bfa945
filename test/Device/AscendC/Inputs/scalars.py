"""Each scalar op on every pair of some awkward numbers, against Python's integers and NumPy."""

import itertools
import operator

import numpy as np
from exported import run_exported

TESTS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")}


def compare(element, pairs, prologue, cases, stored):
    """A case is MLIR that makes %r from %a and %b, and a formula. %r has the type `stored`."""
    dtype = {"i64": np.int64, "f32": np.float32}[stored]
    inputs, outputs = f"memref<?x2x{stored}>", f"memref<?x{len(cases)}x{stored}>"
    body = [prologue]
    for at, text in enumerate(cases):
        body.append(text.replace("%r", f"%r{at}_"))
        body.append(f"%at{at} = arith.constant {at} : index")
        body.append(f"memref.store %r{at}_, %out[%i, %at{at}] : {outputs}")
    lines = "\n".join(body)
    source = f"""!t = {element}
        func.func @kernel(%out: {outputs}, %pairs: {inputs}) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %n = arith.constant {len(pairs)} : index
          scf.for %i = %c0 to %n step %c1 {{
            %x = memref.load %pairs[%i, %c0] : {inputs}
            %y = memref.load %pairs[%i, %c1] : {inputs}
            {lines}
          }}
          return
        }}"""
    actual = run_exported(source, np.zeros((len(pairs), len(cases)), dtype), np.array(pairs, dtype))
    for column, (text, formula) in zip(actual.T, cases.items(), strict=True):
        expected = np.array([formula(*pair) for pair in pairs], dtype)
        np.testing.assert_array_equal(column, expected, f"{element}: {text}")


def operands(cast, wide):
    """A conversion to the same type is no op, so the widest type is bitcast."""
    return f"%a = arith.{cast} %x : {wide} to !t\n%b = arith.{cast} %y : {wide} to !t\n"


def integers(width):
    top = 1 << width - 1

    def unsigned(x):
        return x % (2 * top)

    def signed(x):
        return unsigned(x + top) - top

    def quotient(a, b):
        return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)

    formulas = {
        "arith.addi %a, %b": operator.add,
        "arith.subi %a, %b": operator.sub,
        "arith.muli %a, %b": operator.mul,
        "arith.xori %a, %b": operator.xor,
        "arith.divsi %a, %b": quotient,
        "arith.remsi %a, %b": lambda a, b: a - b * quotient(a, b),
        "arith.floordivsi %a, %b": operator.floordiv,
        "arith.ceildivsi %a, %b": lambda a, b: -(-a // b),
        "arith.divui %a, %b": lambda a, b: unsigned(a) // unsigned(b),
        "arith.remui %a, %b": lambda a, b: unsigned(a) % unsigned(b),
        "arith.ceildivui %a, %b": lambda a, b: -(-unsigned(a) // unsigned(b)),
        "arith.minsi %a, %b": min,
        "arith.maxui %a, %b": lambda a, b: max(a, b, key=unsigned),
        "arith.shli %a, %by": lambda a, b: a << b % width,
        "arith.shrsi %a, %by": lambda a, b: a >> b % width,
        "arith.shrui %a, %by": lambda a, b: unsigned(a) >> b % width,
        "math.absi %a": lambda a, b: abs(a),
        "math.ctpop %a": lambda a, b: bin(unsigned(a)).count("1"),
        "math.ctlz %a": lambda a, b: width - unsigned(a).bit_length(),
        "math.cttz %a": lambda a, b: (a & -a).bit_length() - 1 if a else width,
    }
    narrow, widen = ("bitcast", "bitcast") if width == 64 else ("trunci", "extsi")
    cases = {
        f"%rt = {op} : !t\n%r = arith.{widen} %rt : !t to i64": (
            lambda a, b, formula=formula: signed(formula(a, b))
        )
        for op, formula in formulas.items()
    }
    for (name, test), (sign, read) in itertools.product(
        TESTS.items(), [("s", signed), ("u", unsigned)]
    ):
        text = f"%rt = arith.cmpi {sign}{name}, %a, %b : !t\n%r = arith.extsi %rt : i1 to i64"
        cases[text] = lambda a, b, test=test, read=read: -test(read(a), read(b))
    numbers = 0, 1, -1, 3, -7, width - 1, top - 1, -top
    pairs = [(a, b) for a in numbers for b in numbers if b != 0 and (a, b) != (-top, -1)]
    shift = f"%most = arith.constant {width - 1} : !t\n%by = arith.andi %b, %most : !t"
    compare(f"i{width}", pairs, operands(narrow, "i64") + shift, cases, "i64")


def to_bf16(x):
    bits = int(np.float32(x).view(np.uint32))
    nearest = (bits + 0x7FFF + (bits >> 16) % 2) & 0xFFFF0000
    return x if np.isnan(x) else np.uint32(nearest).view(np.float32)


def floats(element, rounded):
    formulas = {
        "addf": np.add,
        "subf": np.subtract,
        "mulf": np.multiply,
        "divf": np.divide,
        "maximumf": np.maximum,
        "minimumf": np.minimum,
        "maxnumf": np.fmax,
        "minnumf": np.fmin,
    }
    narrow, widen = ("bitcast", "bitcast") if element == "f32" else ("truncf", "extf")
    cases = {
        f"%rt = arith.{op} %a, %b : !t\n%r = arith.{widen} %rt : !t to f32": (
            lambda a, b, formula=formula: rounded(formula(rounded(a), rounded(b)))
        )
        for op, formula in formulas.items()
    }
    tests = {**TESTS, "eq": operator.eq, "ne": operator.ne}
    for (name, test), order in itertools.product(tests.items(), "ou"):
        text = f"%rt = arith.cmpf {order}{name}, %a, %b : !t\n%r = arith.uitofp %rt : i1 to f32"
        cases[text] = lambda a, b, test=test, order=order: (
            order == "u" if np.isnan([a, b]).any() else test(rounded(a), rounded(b))
        )
    pairs = list(itertools.product([0.0, 0.1, -1.5, 2049.0, 1e-7, np.inf, np.nan], repeat=2))
    compare(element, pairs, operands(narrow, "f32"), cases, "f32")


for bits in 8, 16, 32, 64:
    integers(bits)
with np.errstate(all="ignore"):
    floats("f32", np.float32)
    floats("f16", np.float16)
    floats("bf16", to_bf16)
