# REQUIRES: python-package
# RUN: %pytest %s
"""The types that TensorFlow gives to mixed data, and ops that take more types than `nd`'s do."""

import math

import numpy as np
import piton
import pytest
from piton import nd as tf
from tensor_support import assert_close, assert_same, floats, ints


@pytest.mark.parametrize(
    ("data", "dtype"),
    [
        (np.int8(1), tf.int8),
        ([np.int64(1)], tf.int32),
        ([np.int64(2**40)], tf.int64),
        ([np.array([1, 2], np.uint8)], tf.int32),
        ([np.int32(1), 2.5], tf.float32),
        ([np.float32(1), np.float64(2)], tf.float32),
        ([np.float64(1), 2], tf.float64),
        ([np.complex64(1)], tf.complex128),
    ],
)
def test_numpys_numbers_in_a_list(data, dtype):
    assert tf.constant(data).dtype is dtype


def test_mindspore_keeps_the_integers_of_a_list():
    assert piton.Tensor([np.int8(1)]).dtype is tf.int8
    assert piton.Tensor([np.int64(1)]).dtype is piton.Tensor([1]).dtype is tf.int64


def test_ops_that_convert_their_operands():
    assert_same(tf.stack([1, 2.5]), floats(1, 2.5))
    assert_same(tf.argmax([False, True, True]), np.int64(1))
    assert_same(tf.gather([5, 6], np.array([1], np.uint8)), ints(6))
    assert_same(round(tf.constant(2.5)), np.float32(2))
    assert tf.zeros_like(["a", "b"]).numpy().tolist() == [b"", b""]


def test_log_sigmoid_does_not_overflow():
    assert_close(tf.math.log_sigmoid([-200.0, 0.0]), [-200, -math.log(2)])


def test_a_squared_difference_of_complex_numbers_is_real():
    assert_close(tf.math.squared_difference(3 + 4j, 0j), 25 + 0j)


@pytest.mark.parametrize("dtype", [tf.float16, tf.float32, tf.float64])
def test_truncated_normal_follows_its_distribution(dtype):
    tf.random.set_seed(1)
    x = tf.random.truncated_normal([100_000], dtype=dtype)
    assert x.dtype is dtype and 1.99 < np.abs(x).max() <= 2
    for bound in (0.5, 1, 1.9):
        share = math.erf(bound / math.sqrt(2)) / math.erf(math.sqrt(2))
        assert np.mean(np.abs(x) < bound) == pytest.approx(share, abs=0.006)


def test_categorical_follows_the_softmax():
    tf.random.set_seed(1)
    classes = tf.random.categorical([[0, -math.inf, math.log(3)]], 20_000)
    assert classes.dtype is tf.int64 and classes.shape == (1, 20_000)
    assert np.bincount(classes[0]) / 20_000 == pytest.approx([0.25, 0, 0.75], abs=0.015)


def test_assert_near_takes_the_epsilon_of_bfloat16():
    one = tf.constant(1, tf.bfloat16)
    tf.debugging.assert_near(one, 1 + 2**-7)
    with pytest.raises(tf.errors.InvalidArgumentError):
        tf.debugging.assert_near(one, 1.25)
