"""Element-wise ops, comparisons and select."""

import math
import operator

import numpy as np
from cases import FLOATS, INTEGERS, UNSIGNED, WORDS, Suite, bits, maximum, minimum, width
from lanes import FORMS, Lanes

NUMBERS, HALF_WORDS = FLOATS + INTEGERS, ["i16", "ui16"]


def relu(a):
    return maximum(a, np.zeros_like(a))


def shift(a, distance):
    """Left by a positive distance; 64 bits leave room to shift everything out."""
    wide = a.astype(np.int64)
    return (wide << distance if distance > 0 else wide >> -distance).astype(a.dtype)


def shift_left(a, s):
    sign = a.dtype.type(np.iinfo(a.dtype).min)
    return shift(a, int(s[0])) & ~sign | a & sign


# Name: element types, the formula's arguments, formula. `d` is the old destination.
EXACT = {
    "copy": (WORDS, "a", lambda a: a),
    "duplicate": (WORDS, "s", lambda s: s),
    "abs": (FLOATS, "a", np.abs),
    "sqrt": (FLOATS, "a", np.sqrt),
    "reciprocal": (FLOATS, "a", lambda a: np.ones_like(a) / a),
    "relu": ([*FLOATS, "i32"], "a", relu),
    "bitwise_not": (HALF_WORDS, "a", operator.invert),
    "bitwise_and": (HALF_WORDS, "ab", operator.and_),
    "bitwise_or": (HALF_WORDS, "ab", operator.or_),
    "add": (NUMBERS, "ab", operator.add),
    "sub": (NUMBERS, "ab", operator.sub),
    "mul": (NUMBERS, "ab", operator.mul),
    "div": (FLOATS, "ab", operator.truediv),
    "max": (NUMBERS, "ab", maximum),
    "min": (NUMBERS, "ab", minimum),
    "add_relu": ([*FLOATS, "i16"], "ab", lambda a, b: relu(a + b)),
    "sub_relu": ([*FLOATS, "i16"], "ab", lambda a, b: relu(a - b)),
    "mul_add_dst": (FLOATS, "abd", lambda a, b, d: a * b + d),
    "axpy": (FLOATS, "asd", lambda a, s, d: a * s + d),
    "fused_mul_add": (FLOATS, "abd", lambda a, b, d: a * d + b),
    "fused_mul_add_relu": (FLOATS, "abd", lambda a, b, d: relu(a * d + b)),
    "adds": (NUMBERS, "as", operator.add),
    "muls": (NUMBERS, "as", operator.mul),
    "maxs": (NUMBERS, "as", maximum),
    "mins": (NUMBERS, "as", minimum),
    "leaky_relu": (FLOATS, "as", lambda a, s: np.where(a < 0, a * s, a)),
    "shift_left": (INTEGERS + UNSIGNED, "as", shift_left),
    "shift_right": (INTEGERS + UNSIGNED, "as", lambda a, s: shift(a, -int(s[0]))),
    "floor": (FLOATS, "a", np.floor),
    "ceil": (FLOATS, "a", np.ceil),
    "round": (FLOATS, "a", np.rint),
    "sign": (FLOATS, "a", np.sign),
}
APPROXIMATE = {
    "exp": np.exp,
    "ln": np.log,
    "rsqrt": lambda a: 1 / np.sqrt(a),
    "log": np.log,
    "tanh": np.tanh,
    "sigmoid": lambda a: 1 / (1 + np.exp(-a)),
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "erf": np.vectorize(math.erf),
}
COUNT_ONLY = [
    "floor",
    "ceil",
    "round",
    "sign",
    "log",
    "tanh",
    "sigmoid",
    "sin",
    "cos",
    "tan",
    "erf",
]
COMPARISONS = ["lt", "le", "gt", "ge", "eq", "ne"]


def exact(case, op, element, result, form):
    _, names, formula = EXACT[op]
    case.keeps_nan_bits = op in ("copy", "duplicate")
    lanes = Lanes(case, form, [element, result])
    to = lanes.addresses(result)
    dst = case.destination(result, to.max() + 1)
    reads = []
    for name in names.removesuffix("d"):
        if name == "s":
            distance = case.rng.choice([0, 1, 7, 8 * width(element) - 1, 8 * width(element)])
            reads.append((case.scalar(element, distance if "shift" in op else None), 0 * to))
        else:
            at = lanes.addresses(element)
            reads.append((case.source(element, at.max() + 1), at))
    lanes.emit(op, [dst, *(operand for operand, _ in reads)])
    reads += [(dst, to)] * ("d" in names)
    for now in lanes.each_repeat():
        inputs = [operand.data[at[now]].astype(dst.data.dtype) for operand, at in reads]
        dst.data[to[now]] = formula(*inputs)


def expect_near(dst, to, exact):
    dst.data[to] = exact
    steps, flush = (1.5, 0) if dst.element == "f16" else (4.5, 2.0**-126)
    size = np.abs(dst.data[to])
    step = (size - np.nextafter(size, size.dtype.type(0))).astype(np.float64)
    dst.slack[to] = np.where(np.isfinite(size), steps * step + flush * (size > 0), 0)


def approximate(case, op, element, form):
    lanes = Lanes(case, form, [element])
    to, at = lanes.addresses(element), lanes.addresses(element)
    dst, a = case.destination(element, to.max() + 1), case.source(element, at.max() + 1)
    lanes.emit(op, [dst, a])
    expect_near(dst, to, APPROXIMATE[op](a.data[at].astype(np.float64)))


def power(case, element, exponent):
    dst, a = case.destination(element, 77), case.source(element, 77)
    b = case.source(element, 77) if exponent == "tensor" else case.scalar(element, exponent)
    case.emit("power", [dst, a, b], case.clause("count", 77))
    # An array of exponents, since NumPy takes a scalar 0.5 for a square root.
    exponents = np.resize(b.data, 77).astype(np.float64)
    expect_near(dst, np.arange(77), np.power(a.data[:77].astype(np.float64), exponents))


def create_vec_index(case, element, form):
    lanes = Lanes(case, form, [element])
    to = lanes.addresses(element)
    dst = case.destination(element, to.max() + 1)
    first = case.scalar(element, 1900.3 if element in FLOATS else np.iinfo(dst.data.dtype).max - 99)
    lanes.emit("create_vec_index", [dst, first])
    wide = np.float32 if element in FLOATS else np.int64
    dst.data[to] = first.data.astype(wide) + lanes.j.astype(wide)


def accumulate(case, op, element):
    size = 256 // width(element)
    total, rows = (
        case.destination(element, size),
        case.tensor(element, case.plain(element, 5 * size)),
    )
    lanes = [("mask", size - 3), ("repeat", 5), ("strides", 1, 1, 1, 0, 8, 0)]
    case.emit(op, [total, rows, total], *(case.clause(*clause) for clause in lanes))
    for row in rows.data.reshape(5, size):
        total.data[:-3] = EXACT[op][2](row, total.data)[:-3]


def in_place_chain(case, element, count):
    """Fused ops still round one by one; 40000 elements are more than 255 repeats."""
    x, y = case.destination(element, max(count, 1)), case.source(element, max(count, 1))
    for op in ("mul", "add", "mul", "sub"):
        case.emit(op, [x, x, y], case.clause("count", count))
        x.data[:count] = EXACT[op][2](x.data[:count], y.data[:count])


def compare(case, op, element, mode, form):
    lanes = Lanes(case, form, [element], whole_repeats=True)
    lanes.addresses(element)  # The destination's strides are ignored.
    holder = case.rng.choice(["ui8", *UNSIGNED])
    dst = case.destination(holder, lanes.count // 8 // width(holder))
    pool = case.hard(element, 12)
    if element in FLOATS:
        pool[:3] = 0.0, -0.0, np.nan
    reads = []
    for _ in range(2 if op == "compare" else 1):
        at = lanes.addresses(element)
        reads.append((case.tensor(element, case.rng.choice(pool, at.max() + 1)), at))
    if op == "compare_scalar":
        reads.append((case.scalar(element, case.rng.choice(pool)), 0 * lanes.j))
    lanes.emit(op, [dst, *(operand for operand, _ in reads)], f"mode({mode})")
    holds = getattr(operator, mode)(*(operand.data[at] for operand, at in reads))
    dst.data.view(np.uint8)[: lanes.count // 8] = np.packbits(holds, bitorder="little")


def select(case, element, mode, form):
    case.keeps_nan_bits = True
    lanes = Lanes(case, form, [element])
    to, at_a, at_b = (lanes.addresses(element) for _ in range(3))
    which = lanes.i if mode == "cmpmask_spr" else lanes.j
    holder = case.rng.choice(["ui8", *UNSIGNED])
    choices = case.source(holder, which.max() // (8 * width(holder)) + 1)
    dst, a = case.destination(element, to.max() + 1), case.source(element, at_a.max() + 1)
    if mode == "tensor_scalar":
        b, at_b = case.scalar(element), 0 * at_b
    else:
        b = case.source(element, at_b.max() + 1)
    lanes.emit("select", [dst, choices, a, b], f"mode({mode})")
    chosen = np.unpackbits(choices.data.view(np.uint8), bitorder="little")[which]
    bits(dst.data)[to] = np.where(chosen, bits(a.data)[at_a], bits(b.data)[at_b])


suite = Suite()
for op, (elements, _, _) in EXACT.items():
    for element in elements:
        suite.add(exact, op, element, element, forms=["count"] if op in COUNT_ONLY else FORMS)
for op in ("mul_add_dst", "axpy"):
    suite.add(exact, op, "f16", "f32", forms=FORMS, share=2)
for element in FLOATS:
    for op in APPROXIMATE:
        suite.add(approximate, op, element, forms=["count"] if op in COUNT_ONLY else FORMS)
    suite.add(power, element, forms=["tensor", 3, 0.5, -2, 0], share=2)
    suite.add(in_place_chain, element, forms=[0, 1, 131, 40000], share=2)
    for mode in COMPARISONS:
        suite.add(compare, "compare", element, mode, forms=FORMS)
        suite.add(compare, "compare_scalar", element, mode, forms=FORMS)
    for mode in ("cmpmask_spr", "tensor_scalar", "tensor_tensor"):
        suite.add(select, element, mode, forms=FORMS)
for op in ("compare", "compare_scalar"):
    suite.add(compare, op, "i32", "eq", forms=FORMS)
for element in NUMBERS:
    suite.add(create_vec_index, element, forms=FORMS)
for op in ("add", "sub", "mul", "max", "min"):
    suite.add(accumulate, op, forms=[*FLOATS, "i32"])
suite.run()
