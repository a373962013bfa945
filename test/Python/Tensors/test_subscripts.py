# REQUIRES: python-package
# RUN: %pytest %s
"""Python's indexing gives what NumPy's does."""

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import assert_same, in_both_modes

CUBE = np.arange(60, dtype=np.int32).reshape(3, 4, 5)
KEYS = np.s_[
    1, -1, (2, -4, 3), (), ..., None, (..., 1), (None, 1, ..., None), np.int64(2),
    1:, :-1, ::2, ::-1, -100:100, 2:1, 100::-2, :-100:-1, : 2**70,
]  # fmt: skip
KEYS += (np.s_[1:, 2, ::-2], np.s_[:, None, -3:3], np.s_[..., 4:0:-3])


@in_both_modes
def test_keys(mode):
    results = mode(lambda x: [x[key] for key in KEYS])(tf.constant(CUBE))
    for key, actual in zip(KEYS, results, strict=True):
        assert_same(actual, CUBE[key])


def test_keys_on_sizes_that_are_known_only_at_run_time():
    pick = tf.function(lambda x: [x[key] for key in KEYS], [tf.TensorSpec([None] * 3, tf.int32)])
    for array in (CUBE, np.tile(CUBE, (2, 1, 2))):
        for key, actual in zip(KEYS, pick(array), strict=True):
            assert_same(actual, array[key])


@in_both_modes
def test_tensors_as_indices(mode):
    def pick(x, i, step):
        return x[i], x[:, i:], x[..., ::step], x[x % 7 == 0], x[x[:, 0, 0] > 0]

    picker = mode(pick)
    for i, step in [(1, 2), (-2, -1)]:
        results = picker(tf.constant(CUBE), tf.constant(i), tf.constant(step, tf.int64))
        for actual, expected in zip(results, pick(CUBE, i, step), strict=True):
            assert_same(actual, expected)


def test_a_variable_is_indexed_as_it_is_now():
    variable = tf.Variable(CUBE)
    row = variable[1]
    variable.assign(-CUBE)
    assert_same(row, CUBE[1])


@pytest.mark.parametrize("key", [3, -4, (0, 0, 0, 0), (..., ...), np.s_[::0]], ids=str)
def test_a_key_that_does_not_fit_raises_at_once(key):
    with pytest.raises(ValueError):
        tf.constant(CUBE)[key]


@pytest.mark.parametrize("key", [1.0, "a", np.array([0, 1]), tf.constant(0.0), np.s_[0.5:]])
def test_what_is_no_index(key):
    with pytest.raises(TypeError, match="an index is"):
        tf.constant(CUBE)[key]


def test_no_element_can_be_assigned():
    with pytest.raises(TypeError):
        tf.constant(CUBE)[0] = 1
