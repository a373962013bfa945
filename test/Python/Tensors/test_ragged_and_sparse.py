# REQUIRES: python-package
# RUN: %pytest %s
"""What ragged and sparse tensors have beside their ops."""

import numpy as np
import piton
import pytest
from piton import nd as tf
from tensor_support import assert_same, floats, in_both_modes, ints

ROWS = [[3, 1, 4], [], [5, 9]]


def test_the_parts_of_a_ragged_tensor():
    x = tf.ragged.constant(ROWS)
    assert (x.to_list(), x.shape, x.dtype, int(x.nrows())) == (ROWS, (3, None), tf.int32, 3)
    assert_same(x.row_splits, np.array([0, 3, 3, 5]))
    assert [row.numpy().tolist() for row in x] == ROWS and int(x[-1, 1]) == 9
    with pytest.raises(IndexError):
        x[3]


@in_both_modes
def test_ragged_arithmetic(mode):
    compute = mode(lambda x: (x * x + [[10], [20], [30]], x > 3, tf.reduce_max(x)))
    sums, tests, greatest = compute(tf.ragged.constant(ROWS))
    assert sums.to_list() == [[19, 11, 26], [], [55, 111]] and int(greatest) == 9
    assert tests.to_list() == [[False, False, True], [], [True, True]]


@in_both_modes
def test_sparse_arithmetic(mode):
    compute = mode(lambda x: (abs(x) * [1, 10], tf.sparse.add(x, [[1, 1], [1, 1]])))
    scaled, dense = compute(tf.SparseTensor([[1, 0], [0, 1]], [-2, 3], [2, 2]))
    assert scaled.shape == (2, 2)
    assert_same(tf.sparse.to_dense(scaled, -1), ints([-1, 30], [2, -1]))
    assert_same(dense, ints([1, 4], [-1, 1]))


@in_both_modes
def test_gradients_reach_the_values(mode):
    @mode
    def slopes(values):
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(values)
            means = tf.reduce_mean(tf.RaggedTensor.from_row_lengths(values, [2, 1]), 1)
            matrix = tf.SparseTensor([[0, 0], [0, 1], [1, 1]], values, [2, 2])
            product = tf.sparse.sparse_dense_matmul(matrix, [[2.0], [7.0]])
        return tape.gradient(means, values), tape.gradient(product, values)

    of_means, of_product = slopes(tf.constant([1.0, 2.0, 3.0]))
    assert_same(of_means, floats(0.5, 0.5, 1))
    assert_same(of_product, floats(2, 7, 7))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: tf.ragged.constant([[1], 2]),
        lambda: tf.ragged.constant([[[1]], []]),
        lambda: tf.ragged.constant(ROWS) + np.ones(2, np.int32),
        lambda: tf.matmul(tf.ragged.constant(ROWS), [[1]]),
        lambda: tf.SparseTensor([[0, 0]], [1, 2], [2, 2]),
        lambda: tf.exp(tf.SparseTensor([[0]], [1.0], [2])),
        lambda: tf.sparse.to_dense([1]),
    ],
)
def test_misuse_raises_at_once(misuse):
    with pytest.raises((TypeError, ValueError)):
        misuse()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: tf.RaggedTensor.from_row_splits([1, 2], [0, 3, 2]).to_list(),
        lambda: tf.RaggedTensor.from_row_lengths([1, 2], [1, 2]).to_list(),
        lambda: tf.ragged.constant([[1], [2]]) + tf.ragged.constant([[1, 2], []]),
        lambda: tf.sparse.to_dense(tf.SparseTensor([[2]], [1], [2])).numpy(),
    ],
)
def test_wrong_contents_are_a_fault(misuse):
    with pytest.raises(piton.Error, match=r"test_ragged_and_sparse\.py:\d+"):
        misuse()
