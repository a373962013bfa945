# REQUIRES: python-package
# RUN: %pytest %s
"""Eager ops are recorded, and compiled together when a value is looked at."""

import gc
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import piton
import pytest
from piton import nd as tf
from tensor_support import (
    assert_close,
    assert_same,
    compiles_at_most,
    floats,
    in_both_modes,
    ints,
    place_of,
)


def test_nothing_is_compiled_until_a_value_is_looked_at():
    with compiles_at_most(0):
        x = tf.exp(tf.constant([0.0, 1.0]))
        y = tf.reshape(x * 2, [-1, 1])
        assert (y.shape, y.dtype) == ((2, 1), tf.float32)
    with compiles_at_most(1):
        assert_close(y, [[2], [2 * np.e]])
        assert_close(x, [1, np.e])


def test_pythons_numbers_are_parameters():
    x = tf.constant([1.0, 2.0])
    with compiles_at_most(1):
        for step in range(50):
            assert_same(x * step + step / 4, floats(1, 2) * step + step / 4)


@pytest.mark.parametrize("looks", [False, True])
def test_a_training_loop_neither_compiles_at_each_step_nor_grows(looks):
    x, y = floats([1, 2], [3, 4], [0, 1]), floats([1], [0], [2])
    w, expected = tf.Variable([[0.0], [0.0]]), np.zeros((2, 1))

    def train(steps):
        for step in steps:
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((x @ w - y) ** 2)
            w.assign_sub(0.01 / (1 + step / 100) * tape.gradient(loss, w))
            expected[:] -= 0.01 / (1 + step / 100) * 2 * x.T @ (x @ expected - y) / 3
            if looks and step % 7 == 0:
                float(loss)
        assert_close(w, expected, 1e-3)
        gc.collect()
        return sys.getallocatedblocks()

    with compiles_at_most(10):
        blocks = train(range(210))
        assert train(range(210, 1260)) - blocks < 500


def test_a_chain_that_is_never_looked_at_is_cut():
    x = tf.constant(0)
    with compiles_at_most(3):
        for _ in range(3000):
            x = x + 3
        assert int(x) == 9000


def test_varying_indices():
    table = np.arange(120, dtype=np.float32).reshape(40, 3)
    x = tf.constant(table)
    with compiles_at_most(4):
        for row in range(-40, 36):
            assert_same(x[row] + 1, table[row] + 1)
        for row in range(36):
            assert_same(x[row : row + 4], table[row : row + 4])


def test_varying_sizes():
    grown = tf.constant([], tf.int32)
    with compiles_at_most(12):
        for size in range(40):
            grown = tf.concat([grown, [size]], 0)
            assert int(tf.reduce_sum(grown)) == size * (size + 1) // 2
        for size in range(40):
            assert_same(tf.range(size) * 2, 2 * np.arange(size, dtype=np.int32))


def test_many_tensors_are_stacked():
    parts = [tf.constant(at) * 2 for at in range(300)]
    assert_same(tf.stack(parts), np.arange(0, 600, 2, dtype=np.int32))


def test_a_wrong_shape_raises_at_its_own_line():
    def multiply():
        x = tf.ones([2, 3])
        x @ x  # error

    with pytest.raises(ValueError, match="3") as caught:
        multiply()
    frames = [f"{one.filename}:{one.lineno}" for one in traceback.extract_tb(caught.tb)]
    assert place_of(multiply) in frames


def test_a_fault_names_the_line_of_this_use():
    def use(x, good, bad):
        float(tf.gather(x, good))
        float(tf.gather(x, bad))  # error

    with compiles_at_most(1), pytest.raises(piton.Error, match="7") as caught:
        use(tf.constant([1.0, 2.0]), tf.constant(1), tf.constant(7))
    assert str(caught.value).startswith(place_of(use))
    assert isinstance(caught.value, tf.errors.InvalidArgumentError)


def test_a_fault_spoils_only_what_depends_on_it():
    def compute(x, zero):
        before = x + 1
        first = x // zero  # first
        second = tf.gather(x, x)  # second
        return before, first * before, second, before * 2

    before, first, second, after = compute(tf.constant([4, 5]), tf.constant(0))
    assert_same(after, ints(10, 12))
    assert_same(before, ints(5, 6))
    for look, mark in [(first.numpy, "first"), (second.numpy, "second")] * 2:
        with pytest.raises(piton.Error) as caught:
            look()
        assert str(caught.value).startswith(place_of(compute, mark))
    with pytest.raises(piton.Error):
        (first + 1).numpy()


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        (tf.debugging.assert_equal, (1, 1), (1, 2)),
        (tf.debugging.assert_none_equal, (1, 2), (1, 1)),
        (tf.debugging.assert_less, (1, 2), (1, 1)),
        (tf.debugging.assert_less_equal, (1, 1), (2, 1)),
        (tf.debugging.assert_greater, (2, 1), (1, 1)),
        (tf.debugging.assert_greater_equal, (1, 1), (1, 2)),
        (tf.debugging.assert_near, (1, 1 + 1e-7), (1, 1.001)),
        (tf.debugging.assert_positive, (1,), (0,)),
        (tf.debugging.assert_negative, (-1,), (0,)),
        (tf.debugging.assert_non_negative, (0,), (-1,)),
        (tf.debugging.assert_non_positive, (0,), (1,)),
        (tf.debugging.check_numerics, (1,), (np.nan,)),
        (tf.debugging.assert_all_finite, (1,), (-np.inf,)),
    ],
)
def test_assertions(check, good, bad):
    check(*map(float, good), message="the reason")
    with pytest.raises(piton.Error, match="the reason"):
        check(*map(float, bad), message="the reason")


@in_both_modes
def test_an_assertion_names_its_line(mode):
    def check(x):
        tf.debugging.assert_rank(x, 0)
        tf.Assert(x > 0, ["x is", x])  # error

    with pytest.raises(piton.Error, match="-3") as caught:
        mode(check)(tf.constant(-3))
    assert str(caught.value).startswith(place_of(check))
    with pytest.raises(ValueError):
        mode(check)(tf.constant([1]))


def test_threads_share_pending_tensors_and_variables():
    shared, total = tf.constant([1, 2]) * 10, tf.Variable([0, 0])

    def work(number):
        for _ in range(50):
            total.assign_add(shared)
        return shared + number

    with ThreadPoolExecutor(4) as pool:
        for number, result in enumerate(list(pool.map(work, range(4)))):
            assert_same(result, ints(10, 20) + number)
    assert_same(total, ints(2000, 4000))


def test_a_tape_records_only_its_own_thread():
    w = tf.Variable(2.0)
    with tf.GradientTape() as tape, ThreadPoolExecutor(1) as pool:
        y = w * pool.submit(lambda: w * w).result()
    assert float(tape.gradient(y, w)) == 4


def test_an_error_of_where_names_it():
    with pytest.raises(ValueError, match=r"^where cannot broadcast"):
        tf.where([True, False], [1, 2, 3], 0)
