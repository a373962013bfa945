# REQUIRES: python-package
# RUN: %pytest %s
"""Each public op gives NumPy's answer, and each op of the dialect can be reached from Python."""

import ast
import functools
import inspect
import json
import math
import os
import re
from pathlib import Path

import numpy as np
import piton
import pytest
from piton import nd as tf
from tensor_support import floats, ints

# lit names the file, so it never skips the test. An installed wheel has none beside it.
BESIDE_PACKAGE = Path(piton.__file__).parents[2] / "nd-ops.json"
DEFINITIONS = os.environ.get("PITON_ND_OPS") or (BESIDE_PACKAGE.exists() and BESIDE_PACKAGE)

X = floats([0.5, -0.75, 0.25], [-0.125, 0.875, 0.625])
Y = floats([2.5, -0.75, 1.5], [3, -0.5, 7])
P = np.abs(Y)
V = floats(3, -1, 2)
ODD = floats(np.nan, np.inf, -np.inf, 1)
N, D = ints([7, -7, 8], [-9, 0, 4]), ints([2, 2, -3], [-4, 5, 4])
A, B = X > 0, Y > 2
Z = (X + 1j * Y).astype(np.complex64)
S = floats([2, 1], [0, 3])
ROWS = ints(2, 0)
erf = np.vectorize(math.erf, otypes=[np.float32])
SIGMOID = 1 / (1 + np.exp(-X))
SOFTMAX = np.exp(X) / np.exp(X).sum(-1, keepdims=True)
NORM = np.linalg.norm(X)
JOINT_NORM = np.linalg.norm(np.append(X, V))


def elementwise():
    yield tf.abs(X), np.abs(X)
    yield tf.acos(X), np.arccos(X)
    yield tf.acosh(P + 1), np.arccosh(P + 1)
    yield tf.asin(X), np.arcsin(X)
    yield tf.asinh(X), np.arcsinh(X)
    yield tf.atan(X), np.arctan(X)
    yield tf.atanh(X), np.arctanh(X)
    yield tf.math.ceil(Y), np.ceil(Y)
    yield tf.cos(X), np.cos(X)
    yield tf.cosh(X), np.cosh(X)
    yield tf.math.erf(X), erf(X)
    yield tf.exp(X), np.exp(X)
    yield tf.floor(Y), np.floor(Y)
    yield tf.math.log(P), np.log(P)
    yield tf.math.log1p(X), np.log1p(X)
    yield tf.negative(X), -X
    yield tf.math.reciprocal(X), 1 / X
    yield tf.round(Y), np.round(Y)
    yield tf.math.rsqrt(P), P**-0.5
    yield tf.sigmoid(X), SIGMOID
    yield tf.sign(N), np.sign(N)
    yield tf.sin(X), np.sin(X)
    yield tf.sinh(X), np.sinh(X)
    yield tf.sqrt(P), np.sqrt(P)
    yield tf.square(X), X * X
    yield tf.tan(X), np.tan(X)
    yield tf.tanh(X), np.tanh(X)
    yield tf.math.is_nan(ODD), np.isnan(ODD)
    yield tf.math.is_inf(ODD), np.isinf(ODD)
    yield tf.math.is_finite(ODD), np.isfinite(ODD)
    yield tf.cast(Y, tf.int8), Y.astype(np.int8)
    yield tf.identity(X), X
    yield tf.stop_gradient(X), X
    yield tf.as_string(X[0], precision=1), np.array([b"%.1f" % x for x in X[0]], object)


def arithmetic():
    yield tf.add(X, V), X + V
    yield tf.subtract(X, V), X - V
    yield tf.multiply(X, V), X * V
    yield tf.divide(X, Y), X / Y
    yield tf.truediv(N, D), N / D
    yield tf.realdiv(X, Y), X / Y
    yield tf.math.floordiv(N, D), N // D
    yield tf.math.floormod(N, D), N % D
    yield tf.truncatediv(N, D), (N / D).astype(np.int32)
    yield tf.truncatemod(N, D), np.fmod(N, D)
    yield tf.pow(P, X), P**X
    yield tf.maximum(X, Y), np.maximum(X, Y)
    yield tf.minimum(X, Y), np.minimum(X, Y)
    yield tf.math.squared_difference(X, Y), (X - Y) ** 2
    yield tf.math.divide_no_nan(V, [2.0, 0.0, 4.0]), floats(1.5, 0, 0.5)
    yield tf.add_n([X, Y, P]), X + Y + P
    yield tf.scalar_mul(3, X), 3 * X
    yield tf.equal(X, Y), np.equal(X, Y)
    yield tf.not_equal(X, Y), X != Y
    yield tf.less(X, Y), X < Y
    yield tf.less_equal(X, Y), X <= Y
    yield tf.greater(X, Y), X > Y
    yield tf.greater_equal(X, Y), X >= Y
    yield tf.logical_and(A, B), A & B
    yield tf.logical_or(A, B), A | B
    yield tf.math.logical_xor(A, B), A ^ B
    yield tf.logical_not(A), ~A
    yield tf.complex(X, Y), Z
    yield tf.math.real(Z), X
    yield tf.math.imag(Z), Y
    yield tf.math.conj(Z), Z.conj()
    yield tf.clip_by_value(Y, 0, 2), np.clip(Y, 0, 2)


def operators():
    x, n, a = tf.constant(X), tf.constant(N), tf.constant(A)
    yield (x + 1, x - Y, x * 2, x / Y, x**2), (X + 1, X - Y, X * 2, X / Y, X**2)
    yield (1 + x, Y - x, 2 * x, Y / x, 2**x), (1 + X, Y - X, 2 * X, Y / X, 2**X)
    yield (n // D, n % D, n / 2, 9 // (n + 1), D % (n + 1)), (
        N // D, N % D, N / 2, 9 // (N + 1), D % (N + 1),
    )  # fmt: skip
    yield (x < Y, x <= Y, x > Y, x >= Y), (X < Y, X <= Y, X > Y, X >= Y)
    yield (x == Y, x != Y), (np.equal(X, Y), X != Y)
    yield (a & B, a | B, a ^ B, ~a, -x, abs(x)), (A & B, A | B, A ^ B, ~A, -X, abs(X))
    yield (x @ Y.T, Y.T @ x), (X @ Y.T, Y.T @ X)


def reductions():
    yield tf.reduce_sum(X), X.sum()
    yield tf.reduce_prod(X, 1), X.prod(1)
    yield tf.reduce_mean(X, 0, keepdims=True), X.mean(0, keepdims=True)
    yield tf.reduce_max(X, -1), X.max(-1)
    yield tf.reduce_min(X, [0, 1]), X.min()
    yield tf.reduce_all(A, 0), A.all(0)
    yield tf.reduce_any(B, 0), B.any(0)
    yield tf.reduce_logsumexp(X, 1), np.log(np.exp(X).sum(1))
    yield tf.math.reduce_variance(X, 1), X.var(1)
    yield tf.math.reduce_std(X), X.std()
    yield tf.math.count_nonzero(N, 1), np.count_nonzero(N, 1)
    yield tf.argmax(X), X.argmax(0)
    yield tf.argmin(X, 1, tf.int32), X.argmin(1).astype(np.int32)
    yield tf.cumsum(X, 1), X.cumsum(1)
    yield tf.cumsum(V, exclusive=True, reverse=True), floats(1, 2, 0)
    yield tf.clip_by_norm(X, 1), X / NORM
    yield tf.clip_by_global_norm([X, V], 1), ([X / JOINT_NORM, V / JOINT_NORM], JOINT_NORM)


def linear_algebra():
    yield tf.matmul(X, Y, transpose_b=True), X @ Y.T
    yield tf.matmul(Z, Z, adjoint_a=True), Z.conj().T @ Z
    yield tf.linalg.matvec(X, V), X @ V
    yield tf.tensordot(X, Y, [[0], [0]]), X.T @ Y
    yield tf.einsum("ij, kj -> ki", X, Y), Y @ X.T
    yield tf.norm(X), NORM
    yield tf.norm(X, 1, axis=1), np.abs(X).sum(1)
    yield tf.linalg.global_norm([X, None, V]), JOINT_NORM
    yield tf.linalg.trace(S), np.trace(S)
    yield tf.linalg.diag(V), np.diag(V)
    yield tf.linalg.diag_part(X), np.diag(X)
    yield tf.linalg.band_part(X, -1, 1), np.tril(X, 1)
    yield tf.linalg.matrix_transpose(X[None]), X.T[None]
    yield tf.sort(tf.math.real(tf.eigvals(S))), floats(2, 3)
    values, vectors = tf.eig(S)
    yield tf.cast(S, tf.complex64) @ vectors - vectors * values, np.zeros((2, 2), np.complex64)
    yield tf.norm(tf.abs(vectors), axis=0), floats(1, 1)


def creation():
    yield tf.constant(V.tolist(), shape=[3, 1]), V[:, None]
    yield tf.convert_to_tensor(N), N
    yield tf.zeros([2, 1], tf.int32), ints([0], [0])
    yield tf.ones(2), floats(1, 1)
    yield tf.zeros_like(N), 0 * N
    yield tf.ones_like(N, tf.float64), np.ones(N.shape)
    yield tf.fill([2], 7), ints(7, 7)
    yield tf.eye(2, 3, [1]), np.eye(2, 3, dtype=np.float32)[None]
    yield tf.range(7, 1, -2), ints(7, 5, 3)
    yield tf.range(1, 2, 0.25), floats(1, 1.25, 1.5, 1.75)
    yield tf.linspace(0.0, 1.0, 5), np.linspace(0, 1, 5, dtype=np.float32)
    yield tf.meshgrid(V, X[:, 0]), list(np.meshgrid(V, X[:, 0]))
    yield tf.one_hot([1, -1], 2), floats([0, 1], [0, 0])
    yield tf.one_hot(ROWS, 3, 5, -1, axis=0), ints([-1, 5], [-1, -1], [5, -1])
    yield tf.sequence_mask(ROWS, 3), np.arange(3) < ROWS[:, None]


def shaping():
    yield (tf.shape(X), tf.size(X), tf.rank(X)), (ints(2, 3), np.int32(6), np.int32(2))
    yield tf.reshape(X, [-1, 2]), X.reshape(3, 2)
    yield tf.ensure_shape(X, [None, 3]), X
    yield tf.expand_dims(X, 1), X[:, None]
    yield tf.squeeze(X[None, :, None]), X
    yield tf.transpose(X[None], [2, 0, 1]), X[None].transpose(2, 0, 1)
    yield tf.broadcast_to(V, [2, 3]), np.broadcast_to(V, (2, 3))
    yield tf.concat([X, Y], 1), np.concatenate([X, Y], 1)
    yield tf.stack([X, Y], -1), np.stack([X, Y], -1)
    yield tf.split(X, [1, -1], 1), np.split(X, [1], 1)
    yield tf.unstack(X, axis=1), list(X.T)
    yield tf.reverse(X, [1]), X[:, ::-1]
    yield tf.tile(X, [2, 1]), np.tile(X, (2, 1))
    yield tf.repeat(X, ROWS, 0), np.repeat(X, ROWS, 0)
    yield tf.pad(V, [[1, 2]], constant_values=9), np.pad(V, (1, 2), constant_values=9)
    yield 1 / tf.pad([1.0], [[1, 0]], constant_values=-0.0), np.float32([-np.inf, 1])
    yield tf.pad(V, [[1, 2]], "REFLECT"), np.pad(V, (1, 2), "reflect")


def picking():
    yield tf.constant(X)[1, ::2], X[1, ::2]
    yield tf.slice(X, [0, 1], [1, -1]), X[:1, 1:]
    yield tf.gather(X, ROWS, axis=1), X[:, ROWS]
    yield tf.gather(X, ROWS, batch_dims=1), X[[0, 1], ROWS]
    yield tf.gather_nd(X, [[1, 2], [0, 0]]), X[[1, 0], [2, 0]]
    yield tf.scatter_nd([[1], [3], [1]], V, [4]), floats(0, 5, 0, -1)
    yield tf.tensor_scatter_nd_add(V, [[2], [2]], [10.0, 20.0]), floats(3, -1, 32)
    yield tf.tensor_scatter_nd_sub(V, [[0]], [10.0]), floats(-7, -1, 2)
    yield tf.tensor_scatter_nd_update(X, [[1]], [V]), np.stack([X[0], V])
    yield tf.boolean_mask(X, A), X[A]
    yield tf.where(A), np.argwhere(A)
    yield tf.where(A, X, Y), np.where(A, X, Y)
    yield tuple(tf.unique([4, 1, 4, 2])), (ints(4, 1, 2), ints(0, 1, 0, 2))
    yield tf.sort(X, direction="DESCENDING"), -np.sort(-X)
    yield tf.argsort(X, 0), X.argsort(0).astype(np.int32)
    yield tuple(tf.math.top_k(V, 2)), (floats(3, 2), ints(0, 2))


def layers():
    yield tf.nn.relu(X), np.maximum(X, 0)
    yield tf.nn.relu6(Y), np.clip(Y, 0, 6)
    yield tf.nn.leaky_relu(X), np.where(X > 0, X, 0.2 * X)
    yield tf.nn.elu(X), np.where(X > 0, X, np.expm1(X))
    yield tf.nn.softplus(X), np.log1p(np.exp(X))
    yield tf.nn.silu(X), X * SIGMOID
    yield tf.nn.gelu(X), X * (1 + erf(X / math.sqrt(2))) / 2
    yield tf.nn.softmax(X), SOFTMAX
    yield tf.nn.log_softmax(X), np.log(SOFTMAX)
    yield tf.nn.bias_add(X, V), X + V
    yield tf.nn.embedding_lookup(X.T, ROWS), X.T[ROWS]
    yield tf.nn.l2_loss(X), (X * X / 2).sum()
    yield tf.nn.l2_normalize(X), X / NORM
    yield tf.nn.moments(X, [0]), (X.mean(0), X.var(0))
    yield tf.nn.softmax_cross_entropy_with_logits(P, X), -(P * np.log(SOFTMAX)).sum(1)
    yield tf.nn.sparse_softmax_cross_entropy_with_logits(ROWS, X), -np.log(SOFTMAX[[0, 1], ROWS])
    yield (
        tf.nn.sigmoid_cross_entropy_with_logits(P, X),
        -P * np.log(SIGMOID) - (1 - P) * np.log(1 - SIGMOID),
    )
    pooled, places = piton.nn.MaxPool2d(2, return_indices=True)(tf.constant(X[None]))
    yield pooled, floats([[0.875, 0.875]])
    yield piton.nn.MaxUnpool2d(2, 1)(pooled, places), floats([[0, 0, 0], [0, 0.875, 0]])


def control_flow():
    holds, v = tf.reduce_sum(X) > 0, tf.constant(V)
    yield tf.cond(holds, lambda: v, lambda: -v), V
    yield tf.case([(~holds, lambda: v), (holds, lambda: 2 * v)], lambda: -v), 2 * V
    yield tf.switch_case(tf.argmax(V, output_type=tf.int32) + 5, [lambda: v, lambda: -v]), -V
    yield tf.while_loop(lambda i, x: i < 3, lambda i, x: (i + 1, 2 * x), [0, v])[1], 8 * V
    yield tf.foldl(lambda total, x: 10 * total + x, v), np.float32(292)
    yield tf.foldr(lambda total, x: 10 * total + x, v), np.float32(193)
    yield tf.scan(lambda total, x: total * x, v), V.cumprod()
    yield tf.map_fn(tf.reduce_sum, X), X.sum(1)
    yield tf.tuple([v, -v]), [V, -V]
    with tf.control_dependencies([tf.group(v), tf.no_op()]):
        yield tf.identity(v), V


def ragged_and_sparse():
    rows = tf.RaggedTensor.from_row_splits(V, [0, 2, 2, 3])
    yield rows.to_tensor(9), floats([3, -1], [9, 9], [2, 9])
    yield (rows[0], rows.row_lengths()), (V[:2], np.array([2, 0, 1]))
    yield tf.reduce_sum(rows, 1), floats(2, 0, 2)
    yield tf.RaggedTensor.from_row_lengths(V, [1, 2]).row_splits, np.array([0, 1, 3])
    yield tf.RaggedTensor.from_tensor(X, ROWS).values, X[0, :2]
    yield tf.ragged.map_flat_values(tf.negative, tf.ragged.constant([[1], [2]])).values, -ints(1, 2)
    entries = tf.sparse.from_dense(S)
    yield (entries.indices, entries.values), (np.argwhere(S), S[S != 0])
    yield tf.sparse.to_dense(tf.sparse.add(entries, entries)), 2 * S
    yield tf.sparse.map_values(tf.exp, entries).values, np.exp(S[S != 0])
    yield tf.sparse.to_dense(tf.sparse.transpose(entries)), S.T
    yield tf.sparse.reduce_sum(entries, 0), S.sum(0)
    yield tf.sparse.sparse_dense_matmul(entries, X), S @ X
    yield tf.sparse.reorder(tf.SparseTensor([[2], [0], [1]], V, [3])).values, V[[1, 2, 0]]
    words = [tf.sparse.from_dense([list(word)]) for word in (b"kitten", b"sitting")]
    yield tf.edit_distance(*words, normalize=False), floats(3)


def windows():
    """test_convolutions.py has the hard cases."""
    x, w = np.ones((1, 2, 2, 1), np.float32), np.ones((2, 2, 1, 1), np.float32)
    yield tf.nn.conv1d(x[0], w[0], 1, "VALID"), floats([[2]], [[2]])
    yield tf.nn.conv2d(x, w, 1, "VALID"), floats([[[4]]])
    yield tf.nn.depthwise_conv2d(x, w, 1, "VALID"), floats([[[4]]])
    yield tf.nn.conv2d_transpose(x[:, :1, :1], w, x.shape, 1, "VALID"), x
    yield tf.nn.avg_pool(x, 2, 1, "SAME"), x
    yield tf.nn.batch_normalization(x, 3, 4, 2, 1, 0), x


GROUPS = [
    elementwise, arithmetic, operators, reductions, linear_algebra, creation, shaping, picking,
    layers, windows, control_flow, ragged_and_sparse,
]  # fmt: skip


def numbered(group):
    """Gives the line of each case too. Nothing is looked at, so a group is about one program."""
    cases = group()
    return [(cases.gi_frame.f_lineno, *case) for case in cases]


@pytest.mark.parametrize("is_traced", [False, True])
@pytest.mark.parametrize("group", GROUPS)
def test_ops_agree_with_numpy(group, is_traced):
    cases = []

    def results():
        cases[:] = numbered(group)
        return [actual for _, actual, _ in cases]

    given = (tf.function(results) if is_traced else results)()
    for result, (line, _, answer) in zip(given, cases, strict=True):
        for actual, expected in zip(tf.nest.flatten(result), tf.nest.flatten(answer), strict=True):
            actual, note = actual.asnumpy(), f"at line {line}"
            assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), note
            if actual.dtype.kind in "fc":
                np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6, err_msg=note)
            else:
                np.testing.assert_array_equal(actual, expected, err_msg=note)


@piton.lt.jit
def clear_first(y):
    y.set_value(0, 0)


def effects(variable):
    """The other files check what these do."""
    x = tf.identity(variable)
    for check in (tf.assert_equal, tf.assert_less, tf.assert_greater):
        check(x, x)
    tf.Assert(x[0] > 0, [x])
    variable.assign(clear_first(x))
    drawn = tf.random.normal([2]), tf.random.uniform([2])
    with tf.GradientTape() as tape:
        y = variable * variable
    # Of constants, these are worked out while they are recorded.
    rows = tf.where(x > 0)
    measured = tf.shape(rows), tf.size(rows), tf.sign(rows), rows // 2, rows % 2
    measured += tf.truncatediv(rows, 2), tf.truncatemod(rows, 2)
    return (
        measured,
        drawn,
        tf.timestamp(),
        tf.py_function(abs, [x], x.dtype),
        tape.gradient(y, variable),
    )


NOT_RECORDED = {
    "a variable is an argument and a result": "variable read assign assign_add assign_sub",
    "Python keeps the list of what is watched": "watched_variables",
    "they become cond and while_loop": "case switch_case foldl foldr",
    "they call Python through numpy_function": "py_function print",
    "it is group, and then the same tensors": "tuple",
    "each rank is known while the op is recorded": "rank assert_rank",
    "its slope is an attribute, and select takes an operand": "leaky_relu",
    "Python holds the parts, and so applies any op to the values": "ragged_map sparse_map",
}


@pytest.mark.skipif(not DEFINITIONS, reason="needs a build folder")
def test_every_op_is_recorded_or_has_a_reason():
    records = json.loads(Path(DEFINITIONS).read_text(encoding="utf-8")).values()
    defined = {one["opName"] for one in records if isinstance(one, dict) and "opName" in one}
    texts = [tf.function(lambda g=group: [x for x, _ in g()]).mlir() for group in GROUPS]
    texts.append(tf.function(effects).mlir(tf.Variable(V)))
    recorded = set(re.findall(r"\bnd\.(\w+)", "".join(texts)))
    missing = {name for name in defined - recorded if not name.startswith("core.")}
    differences = missing ^ set(" ".join(NOT_RECORDED.values()).split())
    assert not differences, " ".join(sorted(differences))


def test_every_public_function_has_a_test():
    paths = set()
    for file in Path(__file__).parent.glob("test_*.py"):
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        paths |= {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}
    used = [
        functools.reduce(lambda owner, name: getattr(owner, name, None), path.split(".")[1:], tf)
        for path in paths
        if re.fullmatch(r"tf(\.\w+)+", path)
    ]
    modules = [tf.debugging, tf.linalg, tf.math, tf.nest, tf.nn, tf.ragged, tf.random, tf.sparse]
    public = [(tf, name) for name in vars(tf) if not name.startswith(("_", "refuse_"))]
    public += [(module, name) for module in [*modules, tf.strings] for name in module.__all__]
    functions = {name: getattr(module, name) for module, name in public}
    untested = [
        name
        for name, one in functions.items()
        if inspect.isfunction(one) and not any(one is other for other in used)
    ]
    assert not untested, " ".join(untested)
