# REQUIRES: python-package
# RUN: %pytest %s
"""Replacing, adding to and picking parts of tensors, variables and ragged rows."""

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import assert_same, floats, in_both_modes, ints

MATRIX = np.arange(12, dtype=np.float32).reshape(3, 4)
ROWS = [[1, 2], [], [3, 4, 5]]


@in_both_modes
@pytest.mark.parametrize("key", [0, np.s_[:, 1], np.s_[-1, ::-2], np.s_[3:], ...], ids=str)
def test_a_part_of_a_variable_is_assigned(mode, key):
    variable, expected = tf.Variable(MATRIX), MATRIX.copy()
    expected[key] = -MATRIX[key]
    mode(lambda: variable[key].assign(-variable[key]))()
    assert_same(variable, expected)
    assert not hasattr(tf.constant(MATRIX)[key], "assign")


@in_both_modes
def test_scattering_into_a_tensor(mode):
    x, at, new = floats(1, 2, 3), ints([2], [0], [2]), floats(10, 20, 30)
    assert_same(mode(tf.tensor_scatter_nd_update)(x, at, new), floats(20, 2, 30))
    assert_same(mode(tf.tensor_scatter_nd_add)(x, at, new), floats(21, 2, 43))
    assert_same(mode(tf.tensor_scatter_nd_sub)(x, at, new), floats(-19, 2, -37))


def test_a_replaced_element_has_no_gradient():
    x, new = tf.Variable([1.0, 2.0]), tf.Variable([5.0])
    with tf.GradientTape() as tape:
        y = tf.tensor_scatter_nd_update(x, [[0]], new) ** 2
    for gradient, expected in zip(tape.gradient(y, [x, new]), [[0, 4], [10]], strict=True):
        assert_same(gradient, floats(*expected))


@in_both_modes
def test_sums_of_segments(mode):
    sums = mode(tf.math.unsorted_segment_sum)(MATRIX, ints(1, -1, 1), 2)
    assert_same(sums, floats([0] * 4, MATRIX[0] + MATRIX[2]))


def test_scattering_into_a_variable():
    variable = tf.Variable([1, 2, 3])
    variable.scatter_nd_update([[0]], [7]).scatter_nd_add([[1]], [7]).scatter_nd_sub([[2]], [7])
    assert_same(variable, ints(7, 9, -4))


@in_both_modes
def test_diagonals_and_bands(mode):
    assert_same(mode(tf.linalg.diag_part)(MATRIX), np.diag(MATRIX))
    assert_same(mode(tf.linalg.trace)(MATRIX), np.trace(MATRIX))
    assert_same(mode(tf.linalg.diag)(MATRIX[1]), np.diag(MATRIX[1]))
    assert_same(mode(tf.linalg.band_part)(MATRIX, -1, 0), np.tril(MATRIX))
    assert_same(mode(tf.linalg.band_part)(MATRIX, 0, 1), np.triu(np.tril(MATRIX, 1)))


@in_both_modes
@pytest.mark.parametrize("key", [np.s_[1:, :], np.s_[::-1, -2:], np.s_[:, 1:-1]], ids=str)
def test_slices_of_ragged_rows(mode, key):
    sliced = mode(lambda x: x[key])(tf.ragged.constant(ROWS))
    assert sliced.to_list() == [row[key[1]] for row in ROWS[key[0]]]


def test_each_partition_gives_the_rows_back():
    x, make = tf.ragged.constant(ROWS), tf.RaggedTensor
    assert make.from_row_starts(x.values, x.row_starts()).to_list() == ROWS
    assert make.from_row_limits(x.values, x.row_limits()).to_list() == ROWS
    assert make.from_value_rowids(x.values, x.value_rowids(), 4).to_list() == [*ROWS, []]
    with pytest.raises(tf.errors.InvalidArgumentError, match="must not fall"):
        make.from_value_rowids([1, 2], [1, 0])


def test_ragged_rows_as_a_sparse_tensor():
    x = tf.ragged.constant(ROWS)
    turned = tf.sparse.transpose(x.to_sparse())
    assert_same(tf.sparse.to_dense(turned), x.to_tensor().numpy().T)
    assert_same(tf.shape(turned), ints(3, 3))
    assert [int(one) for one in (tf.size(x), tf.size(turned), tf.rank(x))] == [5, 9, 2]
    assert "dense_shape=tf.Tensor([3 3], shape=(2,), dtype=int64)" in str(turned)


def test_the_mean_of_ragged_integers_is_a_float():
    x = tf.ragged.constant([[1], [2]])
    assert_same(tf.reduce_mean(x), np.float64(1.5))
    with pytest.raises(ValueError, match="only along its rows"):
        tf.reduce_mean(x, [2, 3])
