# REQUIRES: python-package
# RUN: %pytest %s
"""A `piton.lt` kernel takes tensors and variables, eagerly and in a function."""

import numpy as np
import piton
import pytest
from piton import lt as asc
from piton import nd as tf
from tensor_support import assert_same, floats, in_both_modes, place_of


@asc.jit
def add_scaled(y, x, scale):
    for i in range(len(y)):
        y.set_value(i, y.get_value(i) + scale * x.get_value(i))  # error


@asc.jit
def swap(a, b):
    i = asc.get_block_idx()
    first = a.get_value(i)
    a.set_value(i, b.get_value(i))
    b.set_value(i, first)


@in_both_modes
def test_a_written_tensor_comes_back_as_a_new_one(mode):
    y = tf.constant([1.0, 2.0])
    assert_same(mode(lambda y: -add_scaled(y, y * 10, 2.0))(y), floats(-21, -42))
    assert_same(y, floats(1, 2))


@in_both_modes
def test_a_written_variable_is_assigned(mode):
    v = tf.Variable([1.0, 2.0])

    @mode
    def update(rounds):
        before = v.read_value()
        for i in tf.range(rounds):
            add_scaled(v, floats(10, 100), tf.cast(i, tf.float32))
        return before

    assert_same(update(tf.constant(3)), floats(1, 2))
    assert_same(v, floats(31, 302))


@in_both_modes
def test_blocks_and_several_outputs(mode):
    a, b = mode(lambda a, b: swap[2](a, b))(tf.constant([1.0, 2, 3]), tf.constant([4.0, 5, 6]))
    assert_same(a, floats(4, 5, 3))
    assert_same(b, floats(1, 2, 6))


def test_sizes_that_are_known_only_at_run_time():
    triple = tf.function(lambda x: add_scaled(x, x, 2.0), [tf.TensorSpec([None])])
    for size in (0, 1, 9):
        assert_same(triple(np.ones(size, np.float32)), np.full(size, 3, np.float32))


@in_both_modes
def test_a_fault_names_the_kernels_line(mode):
    with pytest.raises(piton.Error) as caught:
        mode(lambda y, x: add_scaled(y, x, 1.0))(tf.ones([3]), tf.ones([2])).numpy()
    assert place_of(add_scaled.__wrapped__) in str(caught.value)


def test_a_write_that_would_be_lost_is_refused():
    x = tf.ones([2])
    with pytest.raises(TypeError, match="a tensor never changes"):
        add_scaled(x, x, 1.0)
    with pytest.raises(TypeError, match="pass a tensor or a Variable"):
        add_scaled(floats(1, 2), x, 1.0)
