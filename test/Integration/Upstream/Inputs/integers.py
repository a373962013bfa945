"""The integer ops of arith and math, against Python's unbounded integers."""

import operator

from table import Case, check

COMPARISONS = ("lt", "le", "gt", "ge")


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def cases(element, bits):
    def unsigned(x):
        return x % 2**bits

    def wrap(x, width=bits):
        return (x + 2 ** (width - 1)) % 2**width - 2 ** (width - 1)

    def on_unsigned(formula):
        return lambda a, b: formula(unsigned(a), unsigned(b))

    def case(text, formula, operands, result=element, width=bits):
        expected = [wrap(formula(*lane), width) for lane in zip(*operands, strict=True)]
        return Case(text, element, operands, result, expected)

    low, high = -(2 ** (bits - 1)), 2 ** (bits - 1) - 1
    a, b = [7, -7, 7, -7, 0, low, high, low], [2, 2, -2, -7, 5, -1, high, 3]
    distances = [0, 1, 2, 3, 4, bits - 1, bits - 1, 1]
    for name, formula in dict(
        addi=operator.add,
        subi=operator.sub,
        muli=operator.mul,
        andi=operator.and_,
        ori=operator.or_,
        xori=operator.xor,
        divsi=quotient,
        remsi=lambda a, b: a - b * quotient(a, b),
        floordivsi=operator.floordiv,
        ceildivsi=lambda a, b: -(-a // b),
        divui=on_unsigned(operator.floordiv),
        remui=on_unsigned(operator.mod),
        ceildivui=on_unsigned(lambda a, b: -(-a // b)),
        minsi=min,
        maxsi=max,
        minui=on_unsigned(min),
        maxui=on_unsigned(max),
    ).items():
        yield case(f"arith.{name} {{0}}, {{1}} : {{T}}", formula, [a, b])
    for name, formula in dict(
        shli=operator.lshift, shrsi=operator.rshift, shrui=on_unsigned(operator.rshift)
    ).items():
        yield case(f"arith.{name} {{0}}, {{1}} : {{T}}", formula, [a, distances])

    predicates = dict(eq=operator.eq, ne=operator.ne)
    predicates.update({f"s{name}": getattr(operator, name) for name in COMPARISONS})
    predicates.update({f"u{name}": on_unsigned(getattr(operator, name)) for name in COMPARISONS})
    for name, formula in predicates.items():
        yield case(f"arith.cmpi {name}, {{0}}, {{1}} : {{T}}", formula, [a, b], "i1")

    for name, formula in dict(
        absi=abs,
        ctpop=lambda x: unsigned(x).bit_count(),
        ctlz=lambda x: bits - unsigned(x).bit_length(),
        cttz=lambda x: (x & -x).bit_length() - 1 if x else bits,
    ).items():
        yield case(f"math.{name} {{0}} : {{T}}", formula, [a])

    casts = [("index_cast", int, "i16", 16)]
    if element != "index":
        casts = [("extsi", int, "i64", 64), ("extui", unsigned, "i64", 64)]
        casts += [("index_cast", int, "index", 64), ("index_castui", unsigned, "index", 64)]
        casts += [("trunci", int, "i8", 8)] if bits > 8 else []
    for name, formula, result, width in casts:
        yield case(f"arith.{name} {{0}} : {{T}} to {{R}}", formula, [a], result, width)


check([*cases("i8", 8), *cases("i32", 32), *cases("index", 64)])
