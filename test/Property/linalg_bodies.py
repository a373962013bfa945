"""Random scalar code for the body of a `linalg.generic`. All of it is defined upstream too."""

import numpy as np
from linalg_builder import LARGEST_FLOAT, apply, untyped
from linalg_test import listed

ARITHMETIC = {
    "f": ["addf", "subf", "mulf", "maximumf", "minimumf", "maxnumf"],
    "i": ["addi", "subi", "muli", "maxsi", "minsi", "maxui", "andi", "ori", "xori"],
}
DIVISIONS = ["divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui"]
PREDICATES = {
    "f": ["olt", "ole", "oeq", "une", "ugt"],
    "i": ["slt", "sge", "eq", "ne", "ult", "ugt"],
}


def cast(body, name, x, dtype):
    return body.define(f"arith.{name} {listed([x])} to", np.zeros((), dtype))


def convert(body, x, dtype):
    source, dtype = x.array.dtype, np.dtype(dtype)
    if source == dtype:
        return x
    if dtype.kind == "b":
        return compare(body, "ugt", x, body.constant(1, source))
    if source.kind == "b":
        return cast(body, "uitofp" if dtype.kind == "f" else "extui", x, dtype)
    if source.kind == dtype.kind:
        names = ("extf", "truncf") if dtype.kind == "f" else ("extsi", "trunci")
        return cast(body, names[dtype.itemsize < source.itemsize], x, dtype)
    if dtype.kind == "f":
        small = apply(body, "arith.remsi", x, body.constant(LARGEST_FLOAT, source))
        return cast(body, "sitofp", small, dtype)
    return convert(body, cast(body, "fptosi", x, "i4"), dtype)


def compare(body, predicate, x, y):
    text = f"arith.cmp{x.array.dtype.kind} {predicate}, {x.name}, {y.name} : {x.type}"
    return untyped(body, text, "i1", bool)


def position(body, loop, dtype):
    index = untyped(body, f"linalg.index {loop} : index", "index", "i8")
    return convert(body, cast(body, "index_cast", index, "i8"), dtype)


def lookup(b, body, key):
    """An element of another tensor, at indices that `key` decides."""
    table = b.some([max(size, 1) for size in b.shape(b.choice([0, 1, 1, 2]))], key.array.dtype)
    places = []
    for size in table.array.shape:
        number = apply(body, "arith.remui", convert(body, key, "i4"), body.constant(size, "i4"))
        places.append(untyped(body, f"arith.index_cast {listed([number])} to index", "index", "i8"))
    text = f"tensor.extract {table.name}[{', '.join(at.name for at in places)}] : {table.type}"
    return untyped(body, text, key.type, key.array.dtype)


def branch(b, body, x, y):
    """On integers, one arm divides by what may be 0 in the other."""
    dtype = x.array.dtype
    test = compare(body, "sgt" if dtype.kind == "i" else "ogt", y, body.constant(0, dtype))
    result = untyped(body, f"scf.if {test.name} -> {x.type} {{", x.type, dtype)
    divides = dtype.kind == "i" and b.chance(0.5)
    first = apply(body, "arith.divsi", x, y) if divides else join(b, body, x, y)
    body.lines += [f"  scf.yield {listed([first])}", "  } else {"]
    second = lookup(b, body, x) if b.chance(0.3) else x
    body.lines += [f"  scf.yield {listed([second])}", "  }"]
    return result


def clamp(body, x):
    x = apply(body, "arith.minimumf", x, body.constant(LARGEST_FLOAT, x.array.dtype))
    return apply(body, "arith.maximumf", x, body.constant(-LARGEST_FLOAT, x.array.dtype))


def join(b, body, x, y):
    """Combines two scalars of one type."""
    dtype = x.array.dtype
    x, y = b.shuffled([x, y])
    if b.chance(0.05):
        return branch(b, body, x, y)
    if b.chance(0.1):
        test = compare(body, b.choice(PREDICATES[dtype.kind]), x, y)
        return apply(body, "arith.select", test, x, y)
    if dtype.kind == "i" and b.chance(0.35):
        # From 0 to 7, which suits a shift of any type.
        y = apply(body, "arith.andi", y, body.constant(7, dtype))
        if b.chance(0.4):
            return apply(body, f"arith.{b.choice(['shli', 'shrsi', 'shrui'])}", x, y)
        y = apply(body, "arith.addi", y, body.constant(b.choice([1, 1, -9]), dtype))
        return apply(body, f"arith.{b.choice(DIVISIONS)}", x, y)
    name = b.choice(ARITHMETIC[dtype.kind])
    result = apply(body, f"arith.{name}", x, y)
    return clamp(body, result) if name == "mulf" else result


def expression(b, body, rank, elements):
    """Combines all of the elements, and perhaps a loop's index and a lookup."""
    terms, dtype = list(elements), elements[0].array.dtype
    if rank and b.chance(0.2):
        terms.append(position(body, b.random.randrange(rank), dtype))
    if b.chance(0.15):
        terms.append(lookup(b, body, b.choice(terms)))
    result = terms.pop()
    for term in terms:
        result = join(b, body, result, term)
    return result
