"""softmax, matmul, top_k and unpad."""

import numpy as np
from exported import run_exported
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(0)
ELEMENTS = {"float16": "f16", "float32": "f32", "int32": "i32"}


def apply(op, clauses, *arrays, wanted=0):
    """Runs one op on local copies of the arrays, and gives one of those."""
    memrefs = [f"memref<{array.size}x{ELEMENTS[array.dtype.name]}>" for array in arrays]
    types = [f"!lt.tensor<{memref[len('memref<') : -1]}, veccalc>" for memref in memrefs]
    parameters, lines = [f"%out: {memrefs[wanted]}"], []
    for at, array in enumerate(arrays):
        parameters.append(f"%x{at}: {memrefs[at]}")
        lines.append(f"%t{at} = lt.alloc : {types[at]}")
        lines.append(
            f"lt.data_copy %t{at}, %x{at} count({array.size}) : {types[at]}, {memrefs[at]}"
        )
    operands = ", ".join(f"%t{at}" for at in range(len(arrays)))
    lines.append(f"lt.{op} {operands} {clauses} : {', '.join(types)}")
    count = f"count({arrays[wanted].size})"
    lines.append(f"lt.data_copy %out, %t{wanted} {count} : {memrefs[wanted]}, {types[wanted]}")
    source = "\n".join([f"func.func @kernel({', '.join(parameters)}) {{", *lines, "return", "}"])
    return run_exported(source, arrays[wanted], *arrays).reshape(arrays[wanted].shape)


def whole(*shape, dtype=np.float32):
    """Sums of their products are exact."""
    return RANDOM.integers(-9, 9, shape).astype(dtype)


def softmax_leaves_the_padding():
    for dtype, tolerance in (np.float32, 1e-6), (np.float16, 1e-3):
        # Around 100, exp overflows unless the maximum is subtracted first.
        x = whole(3, 80, dtype=dtype) / 4 + 100
        x[1, 5] = -np.inf
        powers, expected = np.exp(x[:, :70].astype(np.float64)), np.ones(x.shape)
        expected[:, :70] = powers / powers.sum(axis=1, keepdims=True)
        actual = apply("softmax", "shape(3, 70) pitch(80)", np.ones_like(x), x)
        assert_allclose(actual, expected, rtol=tolerance)


def matmul_overwrites():
    a, b = whole(2, 8, dtype=np.float16), whole(8, 16, dtype=np.float16)
    assert_array_equal(apply("matmul", "shape(2, 16, 8)", whole(2, 16), a, b), a @ b)


def matmul_accumulates_with_a_bias():
    for n in 8, 3:
        c, a, b, bias = whole(8, n), whole(8, 8), whole(8, n), whole(8)
        actual = apply("matmul", f"shape(8, {n}, 8) mode(accumulate)", c, a, b, bias)
        assert_array_equal(actual, c + a @ b + bias[:n])


def top_k_keeps_ties_in_order():
    x = whole(2, 32)
    arrays = whole(2, 8), whole(2, 8, dtype=np.int32), x
    where = apply("top_k", "shape(2, 32) count(8)", *arrays, wanted=1)
    assert_array_equal(where, np.argsort(-x, kind="stable")[:, :8])
    least = apply("top_k", "shape(2, 32) count(8) order(smallest)", *arrays)
    assert_array_equal(least, np.sort(x)[:, :8])


def unpad_joins_the_rows():
    x = whole(8, 8)
    assert_array_equal(apply("unpad", "shape(8, 8) pad(1, 2)", whole(8, 5), x), x[:, 1:6])


softmax_leaves_the_padding()
matmul_overwrites()
matmul_accumulates_with_a_bias()
top_k_keeps_ties_in_order()
unpad_joins_the_rows()
