"""Runs generated programs of upstream `linalg` at -O0 and -O2, and compares them with NumPy.

Floats are small whole numbers, so every result must be exact. Program number N depends on N alone,
so `--seed N --programs 1 --save DIR` writes a failing one out. It is not shrunk.
"""

import functools
import math
import multiprocessing
import random
import sys

import numpy as np
from comparison import option_parser
from linalg_test import Program
from piton_test import RunError

SIZES = [1, 2, 3, 4, 5, 8, 11, 16, 17, 24, 33, 70]
MOST_STEPS = 200_000
# Keeps sums of floats small enough to be exact.
LARGEST_FLOAT = 64
ARITHMETIC = {
    "f": ["addf", "subf", "mulf", "maximumf", "minimumf"],
    "i": ["addi", "subi", "muli", "maxsi", "minsi", "andi", "ori", "xori"],
}
COMBINERS = {
    "f": ["addf", "addf", "maximumf", "minimumf"],
    "i": ["addi", "addi", "muli", "maxsi", "minsi", "maxui", "minui", "andi", "ori", "xori"],
}


def indices(loops):
    return ", ".join(f"d{loop}" for loop in loops)


class Generator:
    def __init__(self, seed):
        self.random, self.data = random.Random(seed), np.random.default_rng(seed)
        self.program = Program(is_dynamic=self.chance(0.3))
        self.dtype = np.dtype(self.random.choice(["f4", "f4", "f4", "f8", "i1", "i4", "i8"]))
        rank = self.random.choice([1, 2, 2, 3])
        self.values = [self.argument(self.random.choices(SIZES, k=rank))]
        kinds = [self.map, self.map, self.reduction, self.reduction, self.normalize]
        kinds += [self.window, self.product, self.product, self.view, self.reshape]
        for _ in range(self.random.randint(2, 7)):
            x = self.random.choice([*self.values, *[self.values[-1]] * 4])
            self.values.append(self.bounded(self.random.choice(kinds)(x)))
        made = [value for value in self.values if value not in self.program.arguments]
        self.results = [value for value in made if value is made[-1] or self.chance(0.3)]

    def chance(self, share):
        return self.random.random() < share

    def shuffled(self, items):
        items = list(items)
        return self.random.sample(items, len(items)) if self.chance(0.3) else items

    def argument(self, shape):
        return self.program.argument(self.data.integers(-5, 6, shape).astype(self.dtype))

    def tensor(self, shape):
        """An earlier value of that shape, or a new one."""
        fitting = [value for value in self.values if value.array.shape == tuple(shape)]
        if fitting and self.chance(0.7):
            return self.random.choice(fitting)
        if self.chance(0.2):
            return self.program.fill(shape, self.dtype, self.random.randint(-2, 2))
        return self.argument(shape)

    def bounded(self, x):
        """Takes floats that have grown too large modulo a small number."""
        if self.dtype.kind != "f" or np.abs(x.array).max() <= LARGEST_FLOAT:
            return x

        def body(b, element, _):
            return b.binary("remf", element, b.constant(13, self.dtype))

        return self.elementwise(x, [], body)

    def elementwise(self, x, others, body):
        shape, same = x.array.shape, indices(range(x.array.ndim))
        outs = self.program.empty(shape, self.dtype), same
        return self.program.generic(shape, [(x, same), *others], outs, body)

    def extra_size(self, sizes):
        return self.random.choice(
            [n for n in SIZES if n == 1 or n * math.prod(sizes) <= MOST_STEPS]
        )

    def operand(self, sizes):
        """A tensor that some of the loops walk, in any order, with its indices."""
        loops = self.shuffled(loop for loop in range(len(sizes)) if self.chance(0.75))
        if self.chance(0.8):
            return self.tensor([sizes[loop] for loop in loops]), indices(loops)
        axes = [self.axis(sizes, loop) for loop in loops]
        return self.tensor([size for size, _ in axes]), ", ".join(index for _, index in axes)

    def axis(self, sizes, loop):
        size, other = sizes[loop], self.random.randrange(len(sizes))
        return self.random.choice(
            [
                (size, f"d{loop}"),
                (size + 2, f"d{loop} + 1"),
                (2 * size, f"2 * d{loop} + 1"),
                (size + 1, f"{size} - d{loop}"),
                (size + sizes[other] - 1, f"d{loop} + d{other}"),
                (3, "2"),
            ]
        )

    def arithmetic(self, sizes, reads_outs):
        """A body that combines all of the elements that it may read."""

        def body(b, *elements):
            terms = list(elements if reads_outs else elements[:-1])
            if sizes and self.chance(0.2):
                terms.append(b.index(self.random.randrange(len(sizes)), self.dtype))
            result = terms.pop(0)
            for term in terms:
                name = self.random.choice(ARITHMETIC[self.dtype.kind])
                result = b.binary(name, *self.shuffled([result, term]))
                if name == "mulf" and np.abs(result.array).max() > LARGEST_FLOAT:
                    result = b.binary("minimumf", result, b.constant(LARGEST_FLOAT, self.dtype))
                    result = b.binary("maximumf", result, b.constant(-LARGEST_FLOAT, self.dtype))
            return result

        return body

    def inputs(self, x, sizes):
        others = [self.operand(sizes) for _ in range(self.random.randint(0, 2))]
        return self.shuffled([(x, indices(range(x.array.ndim))), *others])

    def start(self, shape, combiner):
        """Often the identity, which needs no op to add it in."""
        identities = {"addf": 0, "addi": 0, "muli": 1, "maximumf": -np.inf, "minimumf": np.inf}
        if combiner in identities and self.chance(0.7):
            return self.program.fill(shape, self.dtype, identities[combiner])
        return self.tensor(shape)

    def map(self, x):
        sizes = list(x.array.shape)
        if len(sizes) < 4 and self.chance(0.3):
            sizes.append(self.extra_size(sizes))
        order, reads_outs = self.shuffled(range(len(sizes))), self.chance(0.3)
        shape = [sizes[loop] for loop in order]
        outs = self.tensor(shape) if reads_outs or self.chance(0.2) else None
        outs = outs or self.program.empty(shape, self.dtype), indices(order)
        body = self.arithmetic(sizes, reads_outs)
        return self.program.generic(sizes, self.inputs(x, sizes), outs, body)

    def reduce(self, sizes, inputs, kept):
        combiner = self.random.choice(COMBINERS[self.dtype.kind])
        combiner = combiner if len(kept) < len(sizes) else None
        outs = self.start([sizes[loop] for loop in kept], combiner), indices(kept)
        return self.program.generic(sizes, inputs, outs, self.arithmetic(sizes, False), combiner)

    def reduction(self, x):
        sizes = x.array.shape
        kept = self.shuffled(loop for loop in range(len(sizes)) if self.chance(0.5))
        return self.reduce(sizes, self.inputs(x, sizes), kept)

    def normalize(self, x):
        """Reduces an axis, and combines the result with each element, as a softmax does."""
        sizes, loops = x.array.shape, list(range(x.array.ndim))
        kept = loops[:-1] if self.chance(0.7) else loops[1:]
        total = self.bounded(self.reduce(sizes, [(x, indices(loops))], kept))
        return self.elementwise(x, [(total, indices(kept))], self.arithmetic(sizes, False))

    def window(self, x):
        """Slides along one axis, as a convolution or a pooling does."""
        sizes, rank = list(x.array.shape), x.array.ndim
        if rank == 0:
            return self.map(x)
        axis, stride = self.random.randrange(rank), self.random.randint(1, 2)
        width = self.random.randint(1, min(sizes[axis], 12))
        sizes[axis] = (sizes[axis] - width) // stride + 1
        places = indices(range(rank)).replace(f"d{axis}", f"{stride} * d{axis} + d{rank}")
        inputs = [(x, places), (self.tensor([width]), f"d{rank}")]
        return self.reduce([*sizes, width], inputs, range(rank))

    def product(self, x):
        rank = x.array.ndim
        if rank not in (2, 3):
            return self.map(x)
        sizes = [*x.array.shape, self.extra_size(x.array.shape)]
        add, multiply = ("addf", "mulf") if self.dtype.kind == "f" else ("addi", "muli")
        *batch, m, k, n = range(rank + 1)
        if self.chance(0.4):
            y, start = (self.tensor([sizes[at] for at in (*batch, own, n)]) for own in (k, m))
            name = "batch_matmul" if batch else "matmul"
            return self.program.named(name, [x, y], start, start.array + x.array @ y.array)
        m, k = self.shuffled([m, k])
        right = self.shuffled([*(batch if self.chance(0.6) else []), k, n])
        kept = self.shuffled([*batch, m, n])
        inputs = [
            (x, indices(range(rank))),
            (self.tensor([sizes[at] for at in right]), indices(right)),
        ]
        outs = self.start([sizes[at] for at in kept], add), indices(kept)
        return self.program.generic(
            sizes, self.shuffled(inputs), outs, lambda b, p, q, _: b.binary(multiply, p, q), add
        )

    def view(self, x):
        """Slices, reverses and transposes."""
        sizes, places = [], []
        for loop, size in enumerate(x.array.shape):
            choices = [(size, f"d{loop}")] * 2
            if size > 2:
                choices += [(size // 2, f"2 * d{loop} + 1"), (size, f"{size - 1} - d{loop}")]
            count, place = self.random.choice(choices)
            sizes.append(count)
            places.append(place)
        order = self.shuffled(range(len(sizes)))
        outs = self.program.empty([sizes[loop] for loop in order], self.dtype), indices(order)
        return self.program.generic(sizes, [(x, ", ".join(places))], outs)

    def reshape(self, x):
        """Joins two axes, or splits one."""
        shape = list(x.array.shape)
        if not shape:
            return self.map(x)
        axis = self.random.randrange(len(shape))
        joins = axis + 1 < len(shape) and (len(shape) > 3 or self.chance(0.5))
        groups = [[at] for at in range(len(shape) + (not joins))]
        groups[axis : axis + 2] = [[axis, axis + 1]]
        if joins:
            shape[axis : axis + 2] = [shape[axis] * shape[axis + 1]]
            text = f"tensor.collapse_shape {x.name} {groups}"
        else:
            inner = self.random.choice([n for n in range(1, 18) if shape[axis] % n == 0])
            shape[axis : axis + 1] = [shape[axis] // inner, inner]
            sizes = map(self.program.size if self.program.is_dynamic else str, shape)
            text = f"tensor.expand_shape {x.name} {groups} output_shape [{', '.join(sizes)}]"
        return self.program.tensor(f"{text} : {x.type} into", x.array.reshape(shape))


@np.errstate(all="ignore")
def report(seed, options):
    made = Generator(seed)
    source = made.program.text(made.results)
    if options.print:
        print(source, flush=True)
        return None
    try:
        made.program.check(made.results, flags=options.flag, tool=options.tool)
    except (AssertionError, RunError) as error:
        if options.save:
            folder = options.save / f"seed-{seed}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "program.mlir").write_text(source)
            for value in [*made.program.arguments, *made.results]:
                np.save(folder / f"{value.name[1:]}.npy", value.array)
        return f"seed {seed}: {error}\n{source}"
    return None


def main():
    options = option_parser(__doc__).parse_args()
    seeds = range(options.seed, options.seed + options.programs)
    failures = 0
    with multiprocessing.Pool(options.jobs) as pool:
        for message in filter(None, pool.imap(functools.partial(report, options=options), seeds)):
            failures += 1
            print(message, flush=True)
    print(f"{len(seeds)} programs: {failures} failed", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
