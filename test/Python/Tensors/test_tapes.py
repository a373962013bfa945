# REQUIRES: python-package
# RUN: %pytest %s
"""`GradientTape`, against derivatives worked out on paper and finite differences."""

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import assert_close, assert_same, central_differences, floats, in_both_modes


@in_both_modes
def test_a_network_against_finite_differences(mode):
    x, w, b = (np.random.default_rng(1).normal(size=shape) for shape in [(4, 3), (3, 5), 5])
    labels = np.array([0, 4, 2, 2])

    def loss(w, b):
        logits = np.tanh(x @ w) + b
        return np.mean(np.log(np.exp(logits).sum(1)) - logits[range(4), labels])

    @mode
    def gradients(variables):
        with tf.GradientTape() as tape:
            logits = tf.tanh(x @ variables["w"]) + variables["b"][0]
            y = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
        return tape.gradient(y, variables)

    found = gradients({"w": tf.Variable(w), "b": [tf.Variable(b)]})
    assert_close(found["w"], central_differences(lambda w: loss(w, b), w), 1e-7)
    assert_close(found["b"][0], central_differences(lambda b: loss(w, b), b), 1e-7)


@in_both_modes
def test_what_is_unconnected(mode):
    w, unused, fixed = tf.Variable(2.0), tf.Variable([1.0]), tf.Variable(3.0, trainable=False)

    @mode
    def gradients(x, stopped, rounded):
        with tf.GradientTape(persistent=True) as tape:
            tape.watch([stopped, rounded])
            y = w * fixed * x + tf.stop_gradient(stopped)
            y += tf.cast(tf.cast(rounded, tf.int32), tf.float32)
        zero = tape.gradient(y, unused, unconnected_gradients=tf.UnconnectedGradients.ZERO)
        return zero, *tape.gradient(y, [w, unused, fixed, x, stopped, rounded])

    zero, of_w, *others = gradients(*map(tf.constant, [5.0, 6.0, 7.0]))
    assert_same(zero, floats(0))
    assert float(of_w) == 15 and others == [None] * 5


@in_both_modes
def test_tapes_nest(mode):
    @mode
    def derivatives(x):
        with tf.GradientTape() as outer:
            outer.watch(x)
            with tf.GradientTape() as inner:
                inner.watch(x)
                y = x * tf.sin(x)
            slope = inner.gradient(y, x)
        return slope, outer.gradient(slope, x)

    x = floats(0.5, 2)
    first, second = derivatives(tf.constant(x))
    assert_close(first, np.sin(x) + x * np.cos(x))
    assert_close(second, 2 * np.cos(x) - x * np.sin(x))


@in_both_modes
def test_through_loops_and_branches(mode):
    @mode
    def slope(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = x
            while y < 20:
                y = y * x if y < 6 else y + x
        return tape.gradient(y, x)

    # x^3 + 6x, then x^2 + 4x, then x.
    assert [float(slope(tf.constant(x))) for x in (2.0, 3.0, 30.0)] == [18, 10, 1]


@in_both_modes
def test_an_assignment_passes_no_gradient_but_later_reads_count(mode):
    w = tf.Variable(2.0)

    @mode
    def slope():
        with tf.GradientTape() as tape:
            y = w * w
            w.assign(w * 5)
            y += w * w
        return tape.gradient(y, w)

    assert float(slope()) == 2 * 2 + 2 * 10


def test_through_a_function_with_arguments_and_variables():
    w, x = tf.Variable(3.0), tf.constant([1.0, 2.0])
    layer = tf.function(lambda x: (w * x * x, tf.argmax(x)))
    with tf.GradientTape() as outer:
        with tf.GradientTape() as tape:
            tape.watch(x)
            y, _ = layer(x)
        of_x, of_w = tape.gradient(y, [x, w])
    assert_same(of_x, floats(6, 12))
    assert (float(of_w), float(outer.gradient(of_x, w))) == (5, 6)


def test_output_gradients_weigh_the_targets():
    x = tf.Variable([1.0, 2.0])
    with tf.GradientTape(persistent=True) as tape:
        y, z = x * x, tf.reduce_sum(x)
    assert_same(tape.gradient(y, x, output_gradients=[10.0, 100.0]), floats(20, 400))
    assert_same(tape.gradient([y, z], x, [None, tf.constant(5.0)]), floats(7, 9))
    assert_same(tape.gradient(z, x), floats(1, 1))
    with pytest.raises(ValueError):
        tape.gradient(y, x, tf.ones([3]))


def test_looking_entering_again_and_pausing():
    x = tf.Variable(3.0)
    tape = tf.GradientTape()
    with tape:
        y = x * x
        assert float(y) == 9
        with tape.stop_recording():
            paused = x * x
    outside = x * x
    with tape:
        z = y * x + paused + outside
    assert [float(one) for one in tape.gradient(z, [x, y])] == [27, 3]
    with pytest.raises(RuntimeError, match="persistent"):
        tape.gradient(z, x)


def test_only_what_is_asked_for_is_watched():
    a, b = tf.Variable(2.0), tf.Variable(5.0)
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        tape.watch(b)
        y = a * b
        with pytest.raises(ValueError):
            tape.watch(1.0)
    assert [one.ref() for one in tape.watched_variables()] == [b.ref()]
    of_a, of_b = tape.gradient(y, [a, b])
    assert of_a is None and float(of_b) == 2
