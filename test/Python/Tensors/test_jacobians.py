# REQUIRES: python-package
# RUN: %pytest %s
"""`jacobian` and `batch_jacobian`."""

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import assert_close, floats, in_both_modes

X, W = floats([1, 2], [3, 4]), floats([1, 0, 2], [-1, 3, 5])


@in_both_modes
def test_the_axes_of_the_target_come_first(mode):
    unused = tf.Variable(1.0)

    def jacobians(x):
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(x)
            y = (x * x) @ W
        return tape.jacobian(y, [x, unused]), tape.batch_jacobian(y, x)

    (whole, none), by_rows = mode(jacobians)(tf.constant(X))
    assert none is None
    assert_close(by_rows, np.einsum("bi,io->boi", 2 * X, W))
    assert_close(whole, np.einsum("bi,io,bc->boci", 2 * X, W, np.eye(2)))


def test_a_hessian_uses_its_tape_up():
    x = tf.Variable([1.0, 2.0])
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            y = x[0] * x[1] ** 2
        slope = inner.gradient(y, x)
    assert_close(outer.jacobian(slope, x), [[0, 4], [4, 2]])
    with pytest.raises(RuntimeError, match="persistent"):
        outer.jacobian(slope, x)


def test_the_slope_of_a_tensor_by_itself_needs_no_watch():
    x = tf.constant(3.0)
    assert float(tf.GradientTape().gradient(x, x)) == 1


@pytest.mark.parametrize("activation", [tf.nn.relu, tf.nn.leaky_relu, tf.nn.relu6])
def test_the_second_derivative_of_relu_is_zero_and_not_none(activation):
    x = tf.Variable([1.0, -2.0])
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            y = activation(x)
        slope = inner.gradient(y, x)
    assert_close(outer.gradient(slope, x), [0, 0])


def test_a_missing_member_says_so():
    with pytest.raises(AttributeError, match=r"Piton does not support tf\.Variable\.scatter_add"):
        tf.Variable([1.0]).scatter_add([0])
