"""The steps of a generated program that are a `linalg.generic`."""

import numpy as np
from linalg_bodies import clamp, compare, convert, expression, join, position
from linalg_builder import apply, indices, whole

COMBINERS = {
    "f": ["addf", "addf", "addf", "maximumf", "minimumf", "maxnumf", "minnumf"],
    "i": ["addi", "addi", "muli", "maxsi", "minsi", "maxui", "minui", "andi", "ori", "xori"],
}
IDENTITIES = {"addf": 0, "addi": 0, "muli": 1, "maximumf": -np.inf, "minimumf": np.inf}


def odd_axis(b, sizes):
    """An index, and a size that holds all of its values."""
    loop, other = (b.random.randrange(len(sizes)) for _ in range(2))
    d, e, last, n = f"d{loop}", f"d{other}", sizes[loop] - 1, b.random.randint(2, 4)
    index, greatest = b.choice(
        [
            (f"{d} + {n}", last + n),
            (f"{n} * {d} + 1", n * last + 1),
            (f"{last} - {d}", last),
            (f"{d} + {e}", last + sizes[other] - 1),
            (f"2 * {d} + {last} - {d} + {e}", 2 * last + sizes[other] - 1),
            (f"{d} mod {n}", n - 1),
            (f"({d} - {e}) mod {n}", n - 1),
            (f"{d} floordiv {n}", last // n),
            (f"({d} - 3) floordiv {n} + 2", (last - 3) // n + 2),
            (f"{d} ceildiv {n}", -(-last // n)),
            (f"{n}", n),
            ("0", 0),
        ]
    )
    return index, greatest + b.choice([1, 1, 2])


def odd_operand(b, sizes, dtype):
    axes = []
    for _ in range(b.choice([1, 1, 2])):
        loop = b.random.randrange(len(sizes))
        axes.append(odd_axis(b, sizes) if b.chance(0.7) else (f"d{loop}", sizes[loop]))
    return b.some([size for _, size in axes], dtype), ", ".join(index for index, _ in axes)


def operand(b, sizes, dtype):
    """A tensor that some of the loops walk, in any order, with its indices."""
    if sizes and all(sizes) and b.chance(0.3):
        return odd_operand(b, sizes, dtype)
    loops = b.shuffled(loop for loop in range(len(sizes)) if b.chance(0.75))
    return b.some([sizes[loop] for loop in loops], dtype), indices(loops)


def inputs_with(b, x, sizes):
    others = [operand(b, sizes, x.array.dtype) for _ in range(b.random.randint(0, 2))]
    return b.shuffled([whole(x), *others])


def kinds_for(sizes, kept):
    return ["parallel" if loop in kept else "reduction" for loop in range(len(sizes))]


def start(b, sizes, kept, dtype, combiner):
    """Often the identity. An infinity would stay in the result of an empty reduction."""
    shape = [sizes[loop] for loop in kept]
    if combiner in IDENTITIES and all(sizes) and b.chance(0.7):
        return b.fill(shape, dtype, IDENTITIES[combiner])
    return b.some(shape, dtype)


def mapping(b, x):
    """Has one result or several, each of which may read any of the `outs`."""
    sizes, dtype = list(x.array.shape), x.array.dtype
    if len(sizes) < 4 and b.chance(0.3):
        sizes.append(b.extra_size(sizes))
    inputs, outputs, reads_outs = inputs_with(b, x, sizes), [], b.chance(0.3)
    for _ in range(b.choice([1, 1, 1, 2, 3])):
        order = b.shuffled(range(len(sizes)))
        make = b.some if reads_outs or b.chance(0.2) else b.empty
        outputs.append((make([sizes[loop] for loop in order], dtype), indices(order)))

    def compute(body, *elements):
        read = elements if reads_outs else elements[: len(inputs)]
        yielded = [expression(b, body, len(sizes), b.shuffled(read, 1)[:3]) for _ in outputs]
        return [clamp(body, y) if dtype.kind == "f" else y for y in yielded]

    return b.loop_nest(["parallel"] * len(sizes), inputs, outputs, compute)


def reduce(b, sizes, inputs, kept):
    """Has one result or two. A combiner of `None` is arbitrary code, for which order matters."""
    dtype = inputs[0][0].array.dtype
    combiners = [
        b.choice(COMBINERS[dtype.kind]) if b.chance(0.85) else None
        for _ in range(b.choice([1, 1, 1, 2]))
    ]
    outputs = [(start(b, sizes, kept, dtype, one), indices(kept)) for one in combiners]

    def compute(body, *elements):
        yielded = []
        for combiner, old in zip(combiners, elements[len(inputs) :], strict=True):
            term = expression(b, body, len(sizes), elements[: len(inputs)])
            if combiner:
                yielded.append(apply(body, f"arith.{combiner}", *b.shuffled([old, term])))
            else:
                new = join(b, body, old, term)
                yielded.append(clamp(body, new) if dtype.kind == "f" else new)
        return yielded

    results = b.loop_nest(kinds_for(sizes, kept), inputs, outputs, compute)
    return b.grows(*results) if "addf" in combiners else results


def reduction(b, x):
    sizes = x.array.shape
    kept = b.shuffled(loop for loop in range(len(sizes)) if b.chance(0.5))
    return reduce(b, sizes, inputs_with(b, x, sizes), kept)


def normalize(b, x):
    """Reduces an axis, which it may keep, and combines the result with each element."""
    sizes, loops, dtype = x.array.shape, list(range(x.array.ndim)), x.array.dtype
    kept = loops[:-1] if b.chance(0.7) else loops[1:]
    if b.chance(0.5):
        total = b.bounded(reduce(b, sizes, [whole(x)], kept)[0]), indices(kept)
    else:
        combiner = b.choice(COMBINERS[dtype.kind])
        shape = [sizes[loop] if loop in kept else 1 for loop in loops]
        place = ", ".join(f"d{loop}" if loop in kept else "0" for loop in loops)
        outs = start(b, shape, loops, dtype, combiner if all(sizes) else None), place
        [reduced] = b.loop_nest(
            kinds_for(sizes, kept),
            [whole(x)],
            [outs],
            lambda body, new, old: [apply(body, f"arith.{combiner}", new, old)],
        )
        total = b.bounded(*b.grows(reduced)), place
    return b.grows(*b.elementwise(x, dtype, lambda body, p, q, _: [join(b, body, p, q)], [total]))


def argmax(b, x):
    """Two results, of which one depends on the other."""
    sizes, dtype = x.array.shape, x.array.dtype
    if not sizes:
        return []
    axis = b.random.randrange(len(sizes))
    kept = [loop for loop in range(len(sizes)) if loop != axis]
    shape = [sizes[loop] for loop in kept]
    starts = [b.fill(shape, dtype, -9), b.fill(shape, np.dtype("i8"), 0)]

    def compute(body, new, best, where):
        is_better = compare(body, "ogt" if dtype.kind == "f" else "sgt", new, best)
        return [
            apply(body, "arith.maximumf" if dtype.kind == "f" else "arith.maxsi", new, best),
            apply(body, "arith.select", is_better, position(body, axis, "i8"), where),
        ]

    outputs = [(one, indices(kept)) for one in starts]
    return b.shuffled(b.loop_nest(kinds_for(sizes, kept), [whole(x)], outputs, compute), 1)


def scatter(b, x):
    """Writes through odd indices, so it may reach an element often, or never."""
    sizes, dtype = x.array.shape, x.array.dtype
    if not sizes or not all(sizes):
        return []
    name = f"arith.{b.choice(COMBINERS[dtype.kind])}"
    outs = odd_operand(b, sizes, dtype)
    kinds = [b.choice(["parallel", "reduction"]) for _ in sizes]
    return b.grows(
        *b.loop_nest(kinds, [whole(x)], [outs], lambda body, p, q: [apply(body, name, p, q)])
    )


def window(b, x):
    """Slides along one axis, as a convolution or a pooling does."""
    sizes, rank = list(x.array.shape), x.array.ndim
    if rank == 0 or not all(sizes):
        return []
    axis, stride = b.random.randrange(rank), b.random.randint(1, 2)
    width = b.random.randint(1, min(sizes[axis], 12))
    sizes[axis] = (sizes[axis] - width) // stride + 1
    places = indices(range(rank)).replace(f"d{axis}", f"{stride} * d{axis} + d{rank}")
    inputs = [(x, places), (b.some([width], x.array.dtype), f"d{rank}")]
    return reduce(b, [*sizes, width], inputs, range(rank))


def product(b, x):
    rank, dtype = x.array.ndim, x.array.dtype
    if rank < 2:
        return []
    sizes = [*x.array.shape, b.extra_size(x.array.shape)]
    *batch, m, k, n = range(rank + 1)
    m, k = b.shuffled([m, k])
    right = b.shuffled([*(batch if b.chance(0.6) else []), k, n])
    kept = b.shuffled([*batch, m, n])
    inputs = [whole(x), (b.some([sizes[loop] for loop in right], dtype), indices(right))]
    outs = start(b, sizes, kept, dtype, f"add{dtype.kind}"), indices(kept)

    def compute(body, p, q, old):
        term = apply(body, f"arith.mul{dtype.kind}", p, q)
        return [apply(body, f"arith.add{dtype.kind}", old, term)]

    return b.grows(*b.loop_nest(kinds_for(sizes, kept), b.shuffled(inputs), [outs], compute))


def view(b, x):
    """Slices, reverses, repeats and transposes."""
    sizes, places = [], []
    for loop, size in enumerate(x.array.shape):
        d = f"d{loop}"
        choices = [(size, d)] * 3
        if size > 2 and x.array.size:
            choices += [(size // 2, f"2 * {d} + 1"), (size, f"{size - 1} - {d}")]
            choices += [(size + 1, f"({d} + 2) mod {size}"), (size + 1, f"{d} floordiv 2")]
        count, place = b.choice(choices)
        sizes.append(count)
        places.append(place)
    order = b.shuffled(range(len(sizes)))
    outs = b.empty([sizes[loop] for loop in order], x.array.dtype), indices(order)
    inputs = [(x, ", ".join(places))]
    return b.loop_nest(["parallel"] * len(sizes), inputs, [outs], lambda _, new, _old: [new])


def conversion(b, x):
    dtype = b.dtype()
    return b.elementwise(x, dtype, lambda body, element, _: [convert(body, element, dtype)])


SUMS = [*[mapping] * 4, *[reduction, normalize] * 2, argmax, scatter, window, product]
MOVES = [view, view, conversion, conversion]
