"""Writes Python programs of tensor ops, control flow, variables and tapes.

A program finds `tf`, `slope` and its variables among its globals, so NumPy can run it too.
"""

import random

# The kinds of float64 values: a scalar, a vector of 3, a column of n, and a matrix of n rows of 3.
KINDS = "svcm"
VARIABLES = {"bias": (), "weights": (3,), "mixer": (3, 3)}

# {s} and its kin are expressions, {x} and {y} are ones of the result's kind, {p} is a predicate,
# {i} an integer from 0, and {k} a number. The numbers keep ties away from kinks and comparisons.
ANY_KIND = [
    "({x} + {y})", "({x} - {k} * {y})", "({x} * {y})", "({x} * {s})", "({x} / (2 + tf.sin({y})))",
    "(-{x})", "tf.tanh({x})", "tf.sigmoid({x})", "tf.cos({x})", "tf.exp(tf.sin({x}))",
    "tf.sqrt(1 + {x} ** 2)", "tf.math.log(1 + tf.square({x}))", "tf.nn.relu({x} + {k})",
    "tf.abs({x} + {k})", "tf.maximum({x}, {y} + {k})", "tf.stop_gradient({x})",
    "tf.where(tf.greater({x}, {k}), {x}, {y})", "({x} if {p} else {y})",
    "tf.cond({p}, lambda: {x}, lambda: {y})", "({x} * tf.cast({i} % 3, tf.float64))",
    "tf.while_loop(lambda j, z: j < n, lambda j, z: (j + 1, tf.sin(z * {s})), [0, {x}])[1]",
]  # fmt: skip
BY_KIND = {
    "s": [
        "tf.reduce_sum({v})", "tf.reduce_mean({m})", "tf.reduce_logsumexp({c})", "{v}[{i} % 3]",
        "{m}[-1, 1]", "tf.tensordot({v}, {v}, 1)",
    ],
    "v": [
        "tf.reduce_mean({m}, 0)", "{m}[0]", "{v}[::-1]", "tf.stack([{s}, {s}, {s}])",
        "tf.gather({v}, [2, 2, 0])", "tf.concat([{v}[1:], {v}[:1]], 0)", "tf.nn.softmax({v})",
        "tf.einsum('i,ij->j', {c}, {m})", "tf.foldl(lambda z, row: tf.sin(z) + row, {m}, {v})",
    ],
    "c": [
        "tf.reduce_sum({m}, 1)", "{m}[:, {i} % 3]", "tf.cumsum({c})", "tf.nn.softmax({c})",
        "tf.map_fn(lambda row: tf.reduce_sum(row * {v}), {m})",
    ],
    "m": [
        "({m} @ mixer)", "({m} + {v})", "({c}[:, None] * {v})", "{m}[::-1]", "tf.nn.softmax({m})",
        "({m} @ tf.tanh(tf.transpose({m}) @ {m}))",
        "tf.scan(lambda z, row: tf.tanh(z * row), {m}, {v})",
    ],
}  # fmt: skip
PREDICATES = [
    "tf.greater({s}, {k})", "tf.greater({s}, {k})", "({i} % 2 == 0)", "({i} < 2)", "(not {p})",
    "({p} and {p})", "({p} or {p})",
]  # fmt: skip


def indented(lines):
    return [f"    {line}" for line in lines]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.integers = ["n"]
        self.count = 0
        # NumPy runs a function under `slope` many times, so it assigns no variable.
        self.is_under_slope = False

    def new_name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def filled(self, template, kind, depth):
        text, *holes = template.split("{")
        for hole in holes:
            text += self.expression(kind if hole[0] in "xy" else hole[0], depth - 1) + hole[2:]
        return text

    def expression(self, kind, depth=2):
        choice = self.random.choice
        if kind == "k":
            return f"{self.random.uniform(-1, 1):.5f}"
        if kind == "i":
            return choice(self.integers)
        if kind == "p":
            return self.filled(choice(PREDICATES[: None if depth > 0 else 4]), kind, depth)
        if depth <= 0 or self.random.random() < 0.2:
            reads = {"s": ["bias.read_value()"], "v": ["(weights * 1)"]}.get(kind, [])
            return choice([kind, kind, *reads])
        return self.filled(choice(choice([ANY_KIND, BY_KIND[kind]])), kind, depth)

    def block(self, depth, in_loop=False, least=1):
        count = self.random.randint(least, least + 1)
        return [line for _ in range(count) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        forms = [self.assignment] * 3
        forms += [] if self.is_under_slope else [self.update]
        forms += [self.jump] if in_loop else []
        forms += [self.branch, self.loop, self.loop, self.call] if depth else []
        return self.random.choice(forms)(depth - 1, in_loop)

    def assignment(self, *_):
        kind = self.random.choice(KINDS)
        return [f"{kind} = tf.sin({self.expression(kind)}) + 0.5 * {kind}"]

    def update(self, *_):
        name, kind = self.random.choice([("bias", "s"), ("weights", "v")])
        method = self.random.choice(["assign", "assign_add", "assign_sub"])
        return [f"{name}.{method}(0.5 * tf.tanh({self.expression(kind, 1)}))"]

    def jump(self, *_):
        return [
            f"if {self.expression('p', 1)}:",
            "    " + self.random.choice(["break", "continue"]),
        ]

    def branch(self, depth, in_loop):
        lines = [f"if {self.expression('p')}:", *indented(self.block(depth, in_loop))]
        if self.random.random() < 0.5:
            lines += ["else:", *indented(self.block(depth, in_loop))]
        return lines

    def loop(self, depth, _):
        i, bound, known = self.new_name("i"), self.expression("i"), list(self.integers)
        form = self.random.randrange(3)
        if form == 0:
            head = [f"for {i} in m:", f"    v = tf.sin(v + {i})"]
        elif form == 1:
            head = [f"for {i} in tf.range({bound}):"]
        else:
            goes_on = f"{i} < {bound} and tf.greater(s, -0.3)"
            head = [f"{i} = n * 0", f"while {goes_on}:", f"    {i} += 1"]
        self.integers += [i] if form else []
        body = self.block(depth, in_loop=True)
        self.integers = known
        return head + indented(body)

    def call(self, depth, _):
        """Defines a function of one value, and calls it or takes its slope."""
        name, kind, result = self.new_name("f"), *self.random.choices(KINDS, k=2)
        was_under_slope = self.is_under_slope
        is_slope = not was_under_slope and self.random.random() < 0.6
        self.is_under_slope |= is_slope
        body = self.block(depth)
        if self.random.random() < 0.4:
            body += [f"if {self.expression('p', 1)}:", f"    return {self.expression(result)}"]
        body.append(f"return {self.expression(result)} * tf.reduce_mean({kind})")
        self.is_under_slope = was_under_slope
        called = f"tf.function({name})" if self.random.random() < 0.3 else name
        use = (
            f"{kind} = tf.sin(slope({called}, [s, v, c, m], {KINDS.index(kind)}))"
            if is_slope
            else f"{result} = tf.sin({called}(s, v, c, m))"
        )
        return [f"def {name}(s, v, c, m):", *indented(body), use]

    def program(self):
        body = [*self.block(2, least=3), "return s, v, c, m"]
        return "\n".join(["def main(s, v, c, m, n):", *indented(body), ""])
