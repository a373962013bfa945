# REQUIRES: python-package
# RUN: %pytest %s
"""Sizes, counts and messages that change from step to step do not compile at each one."""

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import assert_same, compiles_at_most, floats, ints


def test_a_message_that_names_the_step():
    with compiles_at_most(1):
        for step in range(20):
            tf.debugging.assert_less(step, 20, message=f"step {step}")
    with pytest.raises(tf.errors.InvalidArgumentError, match="step 20"):
        tf.debugging.assert_less(20, 20, message="step 20")


def test_a_sparse_tensor_that_grows():
    with compiles_at_most(5):
        for size in range(1, 20):
            dense = tf.sparse.to_dense(tf.SparseTensor([[size - 1]], [1], [size]))
            assert_same(dense, np.eye(size, dtype=np.int32)[-1])


def test_many_operands_and_results():
    with compiles_at_most(15):
        for count in range(20, 400, 16):
            x = np.arange(2 * count, dtype=np.int32).reshape(2, count)
            columns = tf.unstack(x, axis=-1)
            assert_same(columns[-1], x[:, -1])
    assert_same(tf.add_n(columns), x.sum(1, np.int32))


def test_a_long_loop_under_a_tape_is_cut_into_graphs_that_repeat():
    rate = tf.Variable(0.9999, dtype=tf.float64)
    with compiles_at_most(8):
        with tf.GradientTape() as tape:
            x = tf.constant(1.0, tf.float64)
            for _ in range(1000):
                x = abs(x * rate * rate)
        assert float(tape.gradient(x, rate)) == pytest.approx(2000 * 0.9999**1999)


def test_ragged_and_sparse_arguments_are_traced_for_any_number_of_values():
    totals = tf.function(lambda x: tf.reduce_sum(x, 1))
    assert_same(totals(tf.ragged.constant([[1], [2]])), ints(1, 2))
    assert_same(totals(tf.ragged.constant([[1, 2], [3]])), ints(3, 3))
    sized = tf.function(lambda x: tf.sparse.reduce_sum(x) * x.shape[0])
    assert [int(sized(tf.sparse.from_dense(x))) for x in ([0, 1], [2, 3])] == [2, 10]
    assert totals.experimental_get_tracing_count() == sized.experimental_get_tracing_count() == 1
    assert int(sized(tf.sparse.from_dense([1, 1, 1]))) == 9


def test_the_order_of_keys_does_not_trace_again():
    difference = tf.function(lambda x: x["a"] - x["b"])
    assert int(difference({"a": 3, "b": 1})) == int(difference({"b": 1, "a": 3})) == 2
    assert difference.experimental_get_tracing_count() == 1


def test_a_signature_of_unknown_rank_is_traced_for_each_rank():
    double = tf.function(lambda x: 2 * x, [tf.TensorSpec(None)])
    for x in (np.float32(1), floats(1), floats(1, 2)):
        assert_same(double(x), x + x)
    assert double.experimental_get_tracing_count() == 2


def test_known_sizes_beside_an_unknown_one_stay_known():
    @tf.function(input_signature=[tf.TensorSpec([None, 4])])
    def heads(x):
        split = tf.reshape(x, [tf.shape(x)[0], 2, 2])
        assert split.shape == (None, 2, 2)
        return split

    assert heads(tf.ones([3, 4])).shape == (3, 2, 2)


def test_squeeze_checks_an_unknown_size():
    squeeze = tf.function(lambda x: tf.squeeze(x), [tf.TensorSpec([None, 1])])
    assert_same(squeeze([[1], [2]]), floats(1, 2))
    with pytest.raises(tf.errors.InvalidArgumentError, match="give axis"):
        squeeze([[1]])


@pytest.mark.parametrize("bounds", [lambda n: (n,), lambda n: (2, n), lambda n: (1, n, -2)])
def test_pythons_range_may_be_empty(bounds):
    @tf.function
    def total(n):
        result = 0
        for step in range(*bounds(n)):
            result += step
        return result

    for n in (-4, 1, 5):
        assert int(total(tf.constant(n))) == sum(range(*bounds(n)))
