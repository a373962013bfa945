"""Recipes for branches, loops, calls and variables."""

import numpy as np
from tensor_arrays import reshape_to
from tensor_elementwise import apply, apply_to, cast_to, evaluate
from tensor_reductions import reduce_over
from tensor_values import BOOL, NUMBERS, REALS, moved, require, result


def value_like(b, model):
    """A value of exactly the model's type, which depends on the newest ops where it can."""
    newest, count = b.pool[-1], model.data.array.size
    found = [one for one in b.pool if (one.element, one.shape) == (model.element, model.shape)]
    value = b.choice(found[-2:]) if found else b.shaped(model.element, model.shape)
    if newest not in found and {newest.element, model.element} <= {*REALS} and b.chance(0.8):
        if newest.data.array.size == count:
            newest = reshape_to(b, newest, model.shape)
        else:
            newest = reduce_over(b, "max", newest, list(range(newest.rank)), False)
        value = apply(b, "subtract", value, cast_to(b, newest, model.element))
    if value.type == model.type:
        return value
    return b.emit("identity", [value], lambda data: data, like=[model])


def cond(b):
    if b.chance(0.5):
        predicate = b.literal(b.chance(0.5), BOOL)
    else:
        x = b.pick(REALS, is_exact=True)
        top = reduce_over(b, "max", x, list(range(x.rank)), False)
        predicate = apply(b, "less", top, b.literal(b.between(0, 9), x.element))
    with b.region() as first:
        b.grow(b.between(0, 3))
        first.outputs = [b.pool[-1], b.pick()][: b.between(1, 2)]
    with b.region() as second:
        b.grow(b.between(0, 2))
        second.outputs = [value_like(b, model) for model in first.outputs]

    def function(holds):
        return (first if holds.array else second).run()

    b.emit("cond", [predicate], function, [first, second], like=first.outputs)


def arguments_like(b, models):
    return [b.value(model.data, model.dynamic) for model in models]


def while_loop(b):
    starts = [b.pick() for _ in range(b.between(1, 3))]
    starts.insert(0, b.literal(0, "i32"))
    with b.region(arguments_like(b, starts)) as test:
        limit = b.literal(b.choice((0, 1, 2, 3, 3)), "i32")
        test.outputs = [apply(b, "less", test.arguments[0], limit)]
    with b.region(arguments_like(b, starts)) as body:
        b.grow(b.between(1, 4))
        carried = [value_like(b, model) for model in starts[1:]]
        body.outputs = [apply(b, "add", body.arguments[0], b.literal(1, "i32")), *carried]

    def function(*values):
        while test.run(*values)[0].array:
            values = body.run(*values)
        return list(values)

    b.emit("while_loop", starts, function, [test, body], like=starts)


def scan(b):
    x, name = b.pick(rank=1), b.choice(("scan", "scan", "foldl", "foldr", "map_fn"))
    require(0 < x.shape[0] <= 17)
    row = b.value(moved(x.data.array[0], x.data), x.dynamic[1:])
    starts = [] if name == "map_fn" else [b.choice((b.pick(), b.shaped(x.element, row.shape)))]
    attributes = {"reverse": b.chance(0.4)} if name == "scan" else {}
    step = -1 if name == "foldr" or attributes.get("reverse") else 1
    with b.region([*arguments_like(b, starts), row]) as body:
        if starts and starts[0].shape == row.shape and starts[0].element == x.element in NUMBERS:
            apply(b, "add", *body.arguments)
        b.grow(b.between(1, 3))
        body.outputs = [value_like(b, starts[0]) if starts else b.pool[-1]]

    def function(rows, *carried):
        steps = []
        for array in rows.array[::step]:
            steps += body.run(*(steps[-1:] or carried)[: len(carried)], moved(array, rows))
        if name.startswith("fold"):
            return steps[-1]
        return moved(np.stack([one.array for one in steps[::step]]), *steps)

    like = starts if name.startswith("fold") else None
    b.emit(name, [x, *starts], function, [body], like=like, **attributes)


def call(b):
    with b.region() as body:
        b.grow(b.between(1, 4))
        body.outputs = [b.pool[-1], b.pick()][: b.between(1, 2)]
    b.emit("call", [], body.run, [body], like=body.outputs)


def variable(b):
    """Reads a variable and assigns to it, so that the snapshot may outlive the assignment."""
    variables, state = b.program.variables, b.program.state
    if not variables or b.chance(0.3):
        x, name = b.pick(REALS), f"@w{len(variables)}"
        require(x.data.array.size)
        is_small = x.data.array.size <= 200
        data = b.contents(x.element, x.shape) if is_small else result(x.element, np.ones(x.shape))
        variables[name], state[name] = b.static(data), data
    name = b.choice(list(variables))

    def read():
        return b.emit("read", [], lambda: state[name], variable=name)

    snapshot = read()
    if b.chance(0.5):
        apply_to(b, b.choice(("add", "multiply")), snapshot)
    b.grow(b.between(0, 2))
    kind = b.choice(("assign", "assign", "assign_add", "assign_sub"))

    def assign(data):
        operation = {"assign_add": "add", "assign_sub": "subtract"}.get(kind)
        state[name] = evaluate(operation, state[name], data) if operation else data
        return []

    b.emit(kind, [value_like(b, snapshot)], assign, variable=name)
    read()


RECIPES = {cond: 1.5, while_loop: 1.5, scan: 2, call: 1, variable: 2}
