"""Runs generated tensor programs eagerly and under `function`, and compares each with NumPy."""

import argparse
import runpy
import sys
import tempfile
from pathlib import Path

import numpy as np
import python_tensors_model as model
from piton import nd as tf
from python_tensors_generator import VARIABLES, Generator

# The rows of the matrix, and the integer argument.
CALLS = [(2, 2), (2, 0), (3, 3), (1, 1)]
SIGNATURE = [tf.TensorSpec(shape, tf.float64) for shape in ([], [3], [None], [None, 3])]
SIGNATURE.append(tf.TensorSpec([], tf.int32))
RESULTS = [*"svcm", *VARIABLES]
RESULTS += [f"the gradient of {name}" for name in RESULTS]
STEP = 1e-6


def loss_of(ops, results):
    return sum(ops.reduce_sum(ops.sin(x + at)) for at, x in enumerate(results))


def load(file, **names):
    return runpy.run_path(str(file), names)["main"]


def answers(file, values, n):
    """`values` are the arguments and then the variables."""
    main = load(file)

    def run(ops, nudges):
        pairs = list(zip(values, nudges, strict=True))
        variables = [model.Variable(ops, *pair) for pair in pairs[4:]]
        main.__globals__.update(zip(VARIABLES, variables, strict=True), tf=ops, slope=model.slope)
        return main(*(x + nudge for x, nudge in pairs[:4]), n), [one.value for one in variables]

    def nudged_loss(position, index, step):
        nudges = [np.zeros_like(x) for x in values]
        nudges[position][index] = step
        return loss_of(plain, run(model.Model(plain), nudges)[0])

    plain = model.Model()
    results, finals = run(plain, [0] * len(values))
    gradients = [np.zeros_like(x) for x in values]
    for position, gradient in enumerate(gradients):
        for index in np.ndindex(gradient.shape):
            rise = nudged_loss(position, index, STEP) - nudged_loss(position, index, -STEP)
            gradient[index] = rise / (2 * STEP)
    return [*results, *finals, *gradients]


def slope(function, arguments, position):
    # Another argument may be the same tensor, and must not count.
    x = tf.identity(arguments[position])
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = function(*arguments[:position], x, *arguments[position + 1 :])
    return tape.gradient(y, x, unconnected_gradients="zero")


def with_gradients(main, variables):
    def run(s, v, c, m, n):
        with tf.GradientTape() as tape:
            tape.watch([s, v, c, m])
            results = main(s, v, c, m, n)
            loss = loss_of(tf, results)
        return results, tape.gradient(loss, [s, v, c, m, *variables], unconnected_gradients="zero")

    return run


def find_difference(file, seed):
    variables = {name: tf.Variable(np.zeros(shape)) for name, shape in VARIABLES.items()}
    main, sources = load(file, tf=tf, slope=slope, **variables), list(variables.values())
    eager = with_gradients(main, sources)
    # Each form has the calls that need no further trace.
    forms = [
        ("eagerly", eager, CALLS[:2]),
        ("in a function", tf.function(eager), CALLS[:2]),
        ("with a signature", tf.function(eager, SIGNATURE), CALLS)
        if seed % 2
        else ("around a function", with_gradients(tf.function(main, SIGNATURE), sources), CALLS),
    ]
    random = np.random.default_rng(seed)
    for rows, n in CALLS:
        shapes = [(), (3,), (rows,), (rows, 3), *VARIABLES.values()]
        values = [np.asarray(random.uniform(-1, 1, shape)) for shape in shapes]
        wanted, first = answers(file, values, n), None
        for form, run in [(form, run) for form, run, calls in forms if (rows, n) in calls]:
            for variable, value in zip(sources, values[4:], strict=True):
                variable.assign(value)
            try:
                results, gradients = run(*map(tf.constant, [*values[:4], n]))
                got = [x.asnumpy() for x in (*results, *sources, *gradients)]
            except Exception as error:
                return f"{form}, {type(error).__name__}: {error}"
            first = first or got
            for references, tolerance in (wanted, 1e-5), (first, 1e-8):
                for name, x, y in zip(RESULTS, got, references, strict=True):
                    if x.shape != np.shape(y) or not np.allclose(x, y, tolerance, tolerance):
                        return f"{form}, for {rows} rows and n = {n}, {name} is\n{x}, not\n{y}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", type=int, default=100)
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.seed, options.seed + options.programs):
            file = Path(folder, f"program{seed}.py")
            file.write_text(Generator(seed).program())
            if difference := find_difference(file, seed):
                failures += 1
                shown = file.read_text() if options.programs == 1 else ""
                print(f"{shown}seed {seed}: {difference}", flush=True)
    print(f"{options.programs - failures} of {options.programs} programs agree")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
