"""The functions whose gradients gradients.py checks, and the ops that have none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

# Their results are constant, discrete or absent, or they refuse a gradient.
WITHOUT_GRADIENT = {
    *("argmax", "argmin", "argsort", "as_string", "edit_distance", "rank", "shape", "size"),
    *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal", "where"),
    *("logical_and", "logical_not", "logical_or", "reduce_all", "reduce_any"),
    *("eye", "one_hot", "ones", "ones_like", "range", "sequence_mask", "zeros", "zeros_like"),
    *("ceil", "floor", "round", "floordiv", "truncatediv", "stop_gradient"),
    # The gradient of the last is not its slope, so straight-through.mlir tests it.
    *("random_normal", "random_uniform", "straight_through"),
    *("ragged_row_lengths", "ragged_row_splits", "sparse_indices", "sparse_shape"),
    *("assert", "assert_equal", "assert_greater", "assert_less", "assert_rank"),
    *("assign", "assign_add", "assign_sub", "variable", "group", "print", "timestamp"),
    *("tape", "watch", "watched_variables", "yield"),
    *("eig", "eigvals", "launch", "numpy_function", "py_function", "truncatemod", "unique"),
}


@dataclass(frozen=True)
class Check:
    # The op under test, then what is special about this use.
    name: str
    # Shapes to fill at random, split by spaces, with `@` before a variable's; or a list of values.
    inputs: str | list
    function: Callable
    # Whether its gradient is differentiated too.
    twice: bool = False
    span: tuple = (-2, 2)
    step: float = 1e-5
    is_flat: bool = False

    @property
    def op(self):
        return self.name.split()[0]


CHECKS = []
POSITIVE, UNIT = (0.3, 2), (-0.9, 0.9)


def check(*arguments, **options):
    CHECKS.append(Check(*arguments, **options))


def checked(name, inputs, **options):
    return lambda function: check(name, inputs, function, **options)


def plain(name, inputs, *constants, twice=False, span=(-2, 2), **attributes):
    """One op, on the inputs and then the constants."""

    def function(nd, *xs):
        return nd.op(name.split()[0], *xs, *constants, **attributes)

    check(name, inputs, function, twice, span)


# Elementwise.
for name in ("identity", "distinct", "negative", "square", "abs", "relu", "leaky_relu"):
    plain(name, "2x3")
for name in ("exp", "erf", "sigmoid", "sin", "cos", "atan", "sinh", "cosh", "tanh", "asinh"):
    plain(name, "5", twice=name in ("erf", "sigmoid", "tanh", "asinh"))
for name in ("log", "sqrt", "rsqrt"):
    plain(name, "5", span=POSITIVE, twice=name == "rsqrt")
for name in ("log1p", "tan", "asin", "acos", "atanh"):
    plain(name, "5", span=UNIT)
plain("acosh", "5", span=(1.2, 4))
plain("leaky_relu with alpha", "6", alpha=1.5)
check("sign", "5", lambda nd, x: nd.sign(x), is_flat=True)
for name in ("add", "subtract", "multiply", "maximum", "minimum", "floormod"):
    plain(f"{name} with ones that broadcast", "2x1 1x3", twice=name == "multiply")
for name in ("divide", "truediv", "realdiv", "pow"):
    plain(f"{name} with a missing axis", "2x3 3", span=POSITIVE, twice=name in ("divide", "pow"))
plain("multiply with ones that stay", "1x3 1x3")
plain("multiply by a scalar", "2x3 -")
plain("pow of negatives and zero", [[-1.5, 0.0, 0.5, 0.0]], [3.0, 2.0, 0.0, 1.0], twice=True)
plain("add_n", "2x3 2x3 2x3")
plain("scalar_mul", "- 2x3")
plain("clip_by_value", "4x3 3 4x1")
check("select", "2x1 3", lambda nd, x, y: nd.select([[True, False, True], [False] * 3], x, y))
check("cast through f32", "4", lambda nd, x: nd.cast(nd.cast(x, to="4:f32"), to="4"), step=0.5)

# Complex numbers.
Z = "2x3:complex<f64>"
check("complex", "2x1 3", lambda nd, x, y: nd.abs(nd.complex(x, y, to=Z), to="2x3"), twice=True)
check("real", "2x3 3", lambda nd, x, y: nd.real(nd.complex(nd.add(x, y), y, to=Z), to="2x3"))


@checked("imag after arithmetic", "2x3 2x3")
def _(nd, x, y):
    z, w = nd.complex(x, y, to=Z), nd.cast(y, to=Z)
    return nd.imag(nd.multiply(nd.add(z, w), nd.subtract(w, z)), to="2x3")


check("cast from complex", "2x3", lambda nd, x: nd.cast(nd.complex(x, x, to=Z), to="2x3"))

# Arrays.
check("fill", "-", lambda nd, x: nd.fill([2, 3], x, to="2x3"))
plain("linspace", "2x1 3", 4, axis=1, to="2x4x3")
plain("meshgrid", "2 3", to="3x2, 3x2")
plain("reshape", "2x3", [3, -1], to="3x2")
plain("expand_dims", "2x3", axis=1, to="2x1x3")
plain("squeeze", "2x1x3", axis=[1], to="2x3")
plain("transpose", "2x3x4", perm=[1, 2, 0], to="3x4x2")
plain("broadcast_to", "3x1", [2, 3, 2], to="2x3x2", twice=True)
plain("concat", "2x1 2x3 2x2", axis=-1, to="2x6", twice=True)
plain("stack", "3 3", axis=1, to="3x2")
plain("split equally", "2x4", axis=1, to="2x2, 2x2")
check("split with a piece unused", "5", lambda nd, x: nd.split(x, [2, -1], to="2, 3")[1])
plain("tile", "2x3", [2, 3], to="4x9")
plain("repeat each", "3x2", [2, 0, 3], axis=0, to="5x2")
plain("repeat flattened", "2x2", 2, to="8")
for mode in ("CONSTANT", "REFLECT", "SYMMETRIC"):
    plain(f"pad {mode}", "2x3", [[1, 0], [2, 2]], mode=mode, to="3x7")
plain("slice", "3x4", [1, 1], [-1, 2], to="2x2")
plain("strided_slice backwards", "3x5", index="1:, None, ::-2", to="2x1x3", twice=True)
plain("strided_slice at operands", "3x5", -1, 1, index="?, ?:", to="4")
plain("gather with repeats", "2x4", [[3, 0], [3, 3]], axis=1, to="2x2x2", twice=True)
plain("gather in batches", "2x3x2", [[2, 2], [0, 1]], batch_dims=1, to="2x2x2")
plain("gather_nd", "2x3x2", [[1, 2], [0, 0], [1, 2]], to="3x2", twice=True)
plain("gather_nd in batches", "2x3", [[2], [0]], batch_dims=1, to="2")
check("scatter_nd", "3x2", lambda nd, x: nd.scatter_nd([[2], [0], [2]], x, [4, 2], to="4x2"), True)
plain("boolean_mask", "2x3", [True, False, True], axis=1, to="2x2")
plain("sort", "4x2", axis=0, direction="DESCENDING", twice=True)
check("top_k", "2x5", lambda nd, x: nd.top_k(x, 2, to="2x2, 2x2:i64")[0])
check("tuple", "2 3", lambda nd, x, y: nd.tuple(x, y, to="2, 3"))

# Reductions and products.
for name in ("sum", "prod", "mean", "max", "min", "logsumexp"):
    plain(f"reduce_{name} of all", "2x3", to="-")
    plain(f"reduce_{name} of two axes", "2x3x2", axis=[0, -1], to="3", twice=name != "min")
plain("reduce_sum that keeps the axis", "2x3", axis=[1], keepdims=True, to="2x1")
ZEROS = [[1.5, 2.0, -0.5], [0.0, 2.0, -0.5], [0.0, 1.5, 0.0], [0.0, 0.0, 0.0]]
plain("reduce_prod at zeros", [ZEROS], axis=[1], to="4", twice=True)
plain("softmax", "3x2", axis=0, twice=True)
plain("cumsum", "2x4", axis=1, twice=True)
plain("cumsum exclusive and reversed", "4x2", exclusive=True, reverse=True)
for order in ("euclidean", "1", "2.5", "inf"):
    plain(f"norm {order} of vectors", "2x3", ord=order, axis=[1], to="2", twice=order == "2.5")
for order in ("fro", "1", "inf"):
    plain(f"norm {order} of a matrix", "2x3", ord=order, axis=[0, 1], to="-")
plain("matmul", "2x3 3x4", to="2x4", twice=True)
plain("matmul transposed", "3x2 4x3", transpose_a=True, adjoint_b=True, to="2x4")
plain("matmul with batches that broadcast", "2x1x2x3 3x3x2", to="2x3x2x2")
plain("tensordot", "2x3x2 2x4x3", a_axes=[1, 0], b_axes=[2, 0], to="2x4")
plain("einsum of three", "2x3 3x2 2", equation="ij,jk,k->i", to="2")
plain("einsum of a diagonal", "3x3x2", equation="iij->i", to="3", twice=True)
plain("einsum that broadcasts", "1x2x3 2x3", equation="...ij,...j", to="2x2")
check(
    "clip_by_norm", [[[3.0, -4.0], [0.3, 0.1]], 1.5], lambda nd, *xs: nd.clip_by_norm(*xs, axes=[1])
)
plain("clip_by_global_norm", [[3.0, -4.0], [[1.0], [2.0]], 1.5], to="2, 2x1, -")
plain("clip_by_global_norm within the limit", [[0.3, -0.4], 1.5], to="2, -")


@checked("max_pool2d with windows that overlap", "2x4x4", twice=True)
def _(nd, x):
    window = {"kernel_size": [3], "stride": [2], "padding": [1]}
    return nd.max_pool2d(x, **window, to="2x2x2, 2x2x2:i64")[0]


SLIDING = {"padding": "SAME", "strides": [2]}
plain("conv1d in groups", "1x4x2 2x1x2", to="1x2x2", twice=True, **SLIDING)
plain("conv2d", "1x3x3x2 2x2x2x2", to="1x2x2x2", twice=True, **SLIDING)
plain("depthwise_conv2d", "1x3x3x2 2x2x2x2", to="1x2x2x4", **SLIDING)
plain("conv2d_transpose", "1x2x2x2 2x2x1x2", [1, 3, 3, 1], to="1x3x3x1", **SLIDING)
plain("avg_pool", "1x3x3x2", ksize=[2], to="1x2x2x2", **SLIDING)
plain("batch_normalization", "2x3 3 3 3 3 3", span=POSITIVE)
plain("max_unpool2d", "1x2x2", [[[5, 2], [8, 15]]], kernel_size=[2], to="1x4x4", twice=True)


# Control flow.
def mix(nd, x, y):
    """Depends on both, in different ways, and stays small in a loop."""
    return nd.sin(nd.add(nd.multiply(x, y), x))


for taken in (True, False):

    @checked(f"cond {taken}", "3 3", twice=True)
    def _(nd, x, y, taken=taken):
        return nd.branch("cond", [taken], lambda: [mix(nd, x, y), x], lambda: [nd.exp(y), y])


@checked("case", "3x3 3")
def _(nd, x, y):
    def choose(row, i):
        tests = [nd.less(i, 1), nd.less(i, 2)]
        return nd.branch("case", tests, lambda: mix(nd, row, y), lambda: y, lambda: nd.exp(row))

    return nd.map_fn([x, nd.value([0, 1, 2])], choose)


@checked("switch_case in a loop", "3 3", twice=True)
def _(nd, x, y):
    def step(i, s):
        bodies = (lambda: mix(nd, s, y), lambda: s, lambda: nd.multiply(s, x))
        return nd.branch("switch_case", [i], *bodies)

    return nd.count(4, [x], step)


for steps in (0, 3):

    @checked(f"while_loop of {steps} steps", "2x3 1x3", twice=True)
    def _(nd, x, y, steps=steps):
        return nd.count(steps, [x], lambda _, s: mix(nd, s, y))


@checked("while_loop that rotates its values", "2 2 2")
def _(nd, *xs):
    return nd.count(4, xs, lambda _, a, b, c: [b, c, mix(nd, a, b)])[0]


@checked("while_loop that ends by its data", "-", span=(1.2, 1.6))
def _(nd, x):
    return nd.while_loop([x], lambda s: nd.less(s, 5.0), lambda s: nd.multiply(s, x))


@checked("while_loop cut short", "2")
def _(nd, x):
    return nd.while_loop([x], lambda _: True, lambda s: mix(nd, s, x), maximum_iterations=3)


@checked("while_loop that grows", "2", twice=True)
def _(nd, x):
    start = nd.identity(x, to="?")
    (last,) = nd.count(3, [start], lambda _, s: nd.concat(nd.sin(s), x, axis=0, to="?"))
    return nd.identity(last, to="8")


@checked("while_loop whose 1 broadcasts in the first step only", "1 3", twice=True)
def _(nd, x, y):
    (last,) = nd.count(2, [nd.identity(x, to="?")], lambda _, s: mix(nd, s, y))
    return nd.identity(last, to="3")


@checked("while_loop that gathers", "4x2 2", twice=True)
def _(nd, x, y):
    return nd.count(3, [y], lambda i, s: mix(nd, s, nd.gather(x, i, to="2")))


@checked("while_loop nested", "2 2", twice=True)
def _(nd, x, y):
    return nd.count(3, [x], lambda i, s: nd.count(i, [nd.cos(s)], lambda _, t: mix(nd, t, y)))


@checked("while_loop in a branch", "2 2", twice=True)
def _(nd, x, y):
    return nd.branch(
        "cond", [True], lambda: nd.count(2, [x], lambda _, s: mix(nd, s, y)), lambda: y
    )


for name in ("foldl", "foldr", "scan"):

    @checked(name, "3x2 2", twice=True)
    def _(nd, x, y, name=name):
        return nd.fold(name, [x], [y], lambda s, row: mix(nd, s, row))

    @checked(f"{name} from the first slice", "3x2")
    def _(nd, x, name=name):
        return nd.fold(name, [x], [], lambda s, row: mix(nd, s, row))


@checked("scan reversed over two", "3x2 3 2 -", twice=True)
def _(nd, x, y, a, b):
    def step(s, t, row, scale):
        return [mix(nd, nd.add(s, t), row), mix(nd, t, scale)]

    return nd.fold("scan", [x, y], [a, b], step, reverse=True)


@checked("map_fn of scans", "2x3 -", twice=True)
def _(nd, x, y):
    return nd.map_fn([x], lambda row: nd.fold("scan", [row], [y], lambda s, t: mix(nd, s, t)))


@checked("read in a loop", "2 @2", twice=True)
def _(nd, x, w):
    return nd.count(3, [nd.multiply(x, nd.read(w))], lambda _, s: mix(nd, s, nd.read(w)))


@checked("gradient in a loop", "2 2", twice=True)
def _(nd, x, y):
    return nd.count(2, [x], lambda _, s: nd.differentiate(lambda t: mix(nd, t, y), [s])[1])


@checked("gradient through its seed", "3 3")
def _(nd, x, seed):
    return nd.differentiate(nd.sin, [x], lambda _: seed)[1]


# Ragged tensors.
def ragged(nd, x):
    return nd.ragged_from_row_splits(x, [0, 2, 2, 5], to="ragged")


def padded(nd, rows, *default):
    return nd.ragged_to_tensor(rows, *default, to="3x3")


check("ragged_from_row_splits", "5", lambda nd, x: padded(nd, ragged(nd, x)), twice=True)
check("ragged_to_tensor with a default", "5", lambda nd, x: padded(nd, ragged(nd, x), 7.0))
check("ragged_values", "5", lambda nd, x: nd.ragged_values(ragged(nd, x), to="5"))
check("ragged_row", "5", lambda nd, x: nd.ragged_row(ragged(nd, x), -1, to="3"))
for name, shape in (("ragged_from_row_lengths", "4"), ("ragged_from_tensor", "3x3")):
    check(name, shape, lambda nd, x, op=name: padded(nd, nd.op(op, x, [1, 3, 0], to="ragged")))
for kind in ("sum", "prod", "max", "min", "mean"):

    @checked(f"ragged_reduce {kind}", "5", twice=kind == "prod")
    def _(nd, x, kind=kind):
        # The empty row is left out, since it may be huge or NaN.
        return nd.gather(nd.ragged_reduce(ragged(nd, x), kind=kind, to="3"), [0, 2], to="2")


@checked("ragged_reduce prod at zeros", [[0.0, 1.5, 0.0, -2.0, 0.0]], twice=True)
def _(nd, x):
    return nd.ragged_reduce(ragged(nd, x), kind="prod", to="3")


@checked("ragged_map in a loop", "5 -")
def _(nd, x, y):
    def step(_, rows):
        return nd.map_values("ragged_map", rows, lambda values: mix(nd, values, y))

    return padded(nd, *nd.count(2, [ragged(nd, x)], step))


# Sparse tensors.
def sparse(nd, x, indices=((1, 2), (0, 1), (1, 0))):
    return nd.sparse_from_parts(indices, x, [2, 3], to="sparse 2x3")


def dense(nd, entries):
    return nd.sparse_to_dense(entries, to="2x3")


check("sparse_to_dense", "3", lambda nd, x: dense(nd, sparse(nd, x)), twice=True)
check("sparse_from_parts", "3", lambda nd, x: nd.sparse_values(sparse(nd, x), to="3"))
check("sparse_add to a tensor", "3 2x3", lambda nd, x, y: nd.sparse_add(sparse(nd, x), y, to="2x3"))
check("sparse_reduce_sum", "3", lambda nd, x: nd.sparse_reduce_sum(sparse(nd, x), axis=[1], to="2"))


@checked("sparse_from_dense", "2x3")
def _(nd, x):
    return dense(nd, nd.sparse_from_dense(nd.multiply(x, np.eye(2, 3)), to="sparse 2x3"))


@checked("sparse_values of a sum", "3 2")
def _(nd, x, y):
    total = nd.sparse_add(sparse(nd, x), sparse(nd, y, [[1, 0], [0, 0]]), to="sparse 2x3")
    return nd.sparse_values(total, to="4")


@checked("sparse_map in a branch", "3 -")
def _(nd, x, y):
    def mapped():
        return nd.map_values("sparse_map", sparse(nd, x), lambda values: mix(nd, values, y))

    return dense(nd, nd.branch("cond", [True], mapped, lambda: sparse(nd, x)))


@checked("sparse_dense_matmul", "3 3x2", twice=True)
def _(nd, x, y):
    return nd.sparse_dense_matmul(sparse(nd, x), y, to="2x2")


@checked("sparse_dense_matmul adjoint", "3 4x2")
def _(nd, x, y):
    return nd.sparse_dense_matmul(sparse(nd, x), y, adjoint_a=True, adjoint_b=True, to="3x4")
