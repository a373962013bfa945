"""The float ops of arith and math, against NumPy in double precision."""

import math

import numpy as np
from table import DTYPES, Case, check

np.seterr(all="ignore")


def cases(element):
    def case(text, formula, operands, result=element, ulps=0):
        rounded = [np.array(values, DTYPES[element]).astype(float) for values in operands]
        return Case(text, element, operands, result, formula(*rounded), ulps)

    a = [2.5, -0.5, 3.5, 0.1, -0.0, np.inf, np.nan, 7]
    b = [0.3, 3, 3.5, -7, 1, 2, 1, np.nan]
    for name, formula in {
        "arith.addf": np.add,
        "arith.subf": np.subtract,
        "arith.mulf": np.multiply,
        "arith.divf": np.divide,
        "arith.remf": np.fmod,
        "arith.maximumf": np.maximum,
        "arith.minimumf": np.minimum,
        "arith.maxnumf": np.fmax,
        "arith.minnumf": np.fmin,
        "math.copysign": np.copysign,
    }.items():
        yield case(name + " {0}, {1} : {T}", formula, [a, b])
    for name, formula in {
        "arith.negf": np.negative,
        "math.absf": np.abs,
        "math.sqrt": np.sqrt,
        "math.floor": np.floor,
        "math.ceil": np.ceil,
        "math.trunc": np.trunc,
        "math.roundeven": np.rint,
        "math.round": lambda x: np.copysign(np.floor(abs(x) + 0.5), x),
    }.items():
        yield case(name + " {0} : {T}", formula, [a])

    ulps = 1 if element == "f16" else 4
    inexact = {name: getattr(np, name) for name in ("exp", "log", "sin", "cos", "tan", "tanh")}
    inexact["rsqrt"] = lambda x: 1 / np.sqrt(x)
    if element != "f64":
        inexact["erf"] = np.vectorize(math.erf)
    for name, formula in inexact.items():
        yield case(f"math.{name} {{0}} : {{T}}", formula, [a], ulps=ulps)
    yield case("math.powf {0}, {1} : {T}", np.power, [a, b], ulps=ulps)

    # (1 + e)(1 - e) - 1 is -e², unless the product is rounded first.
    epsilon = 2.0 ** -(np.finfo(DTYPES[element]).nmant // 2 + 2)
    factors = [[1 + epsilon] * 8, [1 - epsilon] * 8, [-1] * 8]
    yield Case("math.fma {0}, {1}, {2} : {T}", element, factors, element, [-(epsilon**2)] * 8)

    for name, formula in dict(
        olt=np.less,
        oeq=np.equal,
        une=np.not_equal,
        uge=lambda a, b: ~(a < b),
        uno=lambda a, b: np.isnan(a) | np.isnan(b),
    ).items():
        yield case(f"arith.cmpf {name}, {{0}}, {{1}} : {{T}}", formula, [a, b], "i1")

    cast = " {0} : {T} to {R}"
    whole = [0, 1, -1, 127, -128, 100, -100, 3]
    yield Case("arith.sitofp" + cast, "i8", [whole], element, whole)
    yield Case("arith.uitofp" + cast, "i8", [whole], element, [x % 256 for x in whole])
    yield case("arith.fptosi" + cast, np.trunc, [[0, 1.9, -1.9, 127.5, -128.5, 5, 6, 7]], "i8")
    positive = [0, 1.9, -0.9, 255.5, 128, 5, 6, 7]
    yield case("arith.fptoui" + cast, lambda x: x.astype(int), [positive], "i8")
    if element != "f64":
        yield case("arith.extf" + cast, np.array, [a], "f64")
    if element != "f16":
        yield case("arith.truncf" + cast, np.array, [[*a[:7], 1e5]], "f16")
    integer = "i" + element[1:]
    bits = np.array(a, DTYPES[element]).view(DTYPES[integer])
    yield Case("arith.bitcast" + cast, element, [a], integer, bits)


check([*cases("f16"), *cases("f32"), *cases("f64")])
