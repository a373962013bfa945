# REQUIRES: python-package
# RUN: %pytest %s
"""`function`: when it traces, and that it means what the Python does."""

import collections
import gc
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import piton
import pytest
from piton import nd as tf
from tensor_support import assert_same, compiles_at_most, floats, in_both_modes, ints, place_of

Pair = collections.namedtuple("Pair", "first second")


def test_it_traces_for_each_type_shape_and_python_value():
    scale = tf.function(lambda x, by=2: x * by)
    calls = [
        (lambda: scale(tf.constant([1.0])), floats(2), 1),
        (lambda: scale(floats(3)), floats(6), 1),
        (lambda: scale(by=2, x=floats(4)), floats(8), 1),
        (lambda: scale(floats(1, 2)), floats(2, 4), 2),
        (lambda: scale(ints(1)), ints(2), 3),
        (lambda: scale(floats(1), 3), floats(3), 4),
        (lambda: scale(floats(1), tf.constant(4.0)), floats(4), 5),
        (lambda: scale(floats(1), tf.constant(5.0)), floats(5), 5),
        (lambda: scale(tf.constant([7.0])), floats(14), 5),
    ]
    for call, expected, traces in calls:
        assert_same(call(), expected)
        assert scale.experimental_get_tracing_count() == traces


def test_a_signature_is_compiled_once():
    total = tf.function(lambda x: tf.reduce_sum(x, 0), [tf.TensorSpec([None, 2])])
    with compiles_at_most(1):
        for rows in range(5):
            assert_same(total(np.ones((rows, 2), np.float32)), floats(rows, rows))
        assert_same(total([[1, 2]]), floats(1, 2))
    for wrong in (tf.ones([2]), tf.ones([1, 3]), tf.ones([1, 2], tf.int32)):
        with pytest.raises(TypeError, match="input_signature"):
            total(wrong)


def test_reduce_retracing_widens_the_sizes():
    total = tf.function(lambda x: tf.reduce_sum(x), reduce_retracing=True)
    assert [float(total(np.ones(size))) for size in range(1, 7)] == [1, 2, 3, 4, 5, 6]
    assert total.experimental_get_tracing_count() == 2


def test_structures_go_in_and_out():
    @tf.function
    def swap(given, *rest, scale):
        return {"pair": Pair(given["b"][0] * scale, None), "rest": [*rest, given["a"]]}

    result = swap({"a": ints(1), "b": (ints(2),)}, ints(3), scale=5)
    assert type(result["pair"]) is Pair and result["pair"].second is None
    assert [int(x[0].numpy()) for x in (result["pair"].first, *result["rest"])] == [10, 3, 1]


def collatz(n):
    steps = 0
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


def skip_and_stop(n):
    total = 0
    for i in range(n):
        if i % 3 == 0:
            continue
        if total > 20 and not i < 5:
            break
        total += i
    return total


def early_returns(n):
    if n < 0 or n == 6:
        return -n
    for i in range(2, n):
        if n % i == 0:
            return i
    return collatz(n)


@pytest.mark.parametrize("function", [collatz, skip_and_stop, early_returns])
def test_control_flow_agrees_with_plain_python(function):
    traced = tf.function(function)
    for n in (-2, 0, 1, 6, 7, 25, 27):
        assert int(traced(tf.constant(n))) == function(n), n
    assert traced.experimental_get_tracing_count() == 1


def test_pythons_range_may_be_empty():
    def total(start, stop, step):
        result = 0
        for i in range(start, stop, step):
            result += i
        return result

    traced = tf.function(total)
    for bounds in [(2, 1, 1), (0, -2, 1), (1, 5, -1), (5, 1, -1)]:
        assert int(traced(*map(tf.constant, bounds))) == total(*bounds)


def test_a_loop_over_rows_of_unknown_number():
    @tf.function(input_signature=[tf.TensorSpec([None, 2])])
    def horner(rows):
        total = tf.zeros([2])
        for row in rows:
            total = 10 * total + row
        return total

    assert_same(horner([[1, 2], [3, 4], [5, 6]]), floats(135, 246))
    assert_same(horner(np.zeros((0, 2), np.float32)), floats(0, 0))


def test_a_branch_that_is_not_taken_does_not_fail():
    @tf.function
    def quotient(x, y, is_guarded):
        if is_guarded and y == 0:
            return x
        return x // y  # error

    assert int(quotient(np.int32(6), np.int32(0), np.bool_(True))) == 6
    with pytest.raises(piton.Error) as caught:
        quotient(np.int32(6), np.int32(0), np.bool_(False))
    assert str(caught.value).startswith(place_of(quotient.python_function))
    assert int(quotient(np.int32(6), np.int32(2), np.bool_(False))) == 3


def test_branches_must_agree_in_type():
    @tf.function
    def mixed(x):
        return x if x > 0 else tf.cast(x, tf.int32)

    with pytest.raises((TypeError, ValueError), match="int32"):
        mixed(tf.constant(1.0))


def test_a_traced_tensor_has_no_value():
    leaked = []
    assert tf.executing_eagerly() and not tf.function(tf.executing_eagerly)()
    with pytest.raises((TypeError, ValueError)):
        tf.function(lambda x: x.numpy())(tf.constant(1))
    tf.function(lambda x: leaked.append(x + 1))(tf.constant(1))
    with pytest.raises((TypeError, ValueError)):
        (leaked[0] + 1).numpy()


@in_both_modes
def test_reads_and_writes_keep_their_order(mode):
    v = tf.Variable(1)

    def update(n):
        first = v.read_value()
        for i in tf.range(n):
            if i % 2 == 1:
                v.assign_add(i)
        second = v * 1
        v.assign_sub(10)
        return first, second

    run = mode(update)
    assert [int(x) for x in (*run(tf.constant(4)), v)] == [1, 5, -5]
    v.assign(100)
    assert [int(x) for x in (*run(tf.constant(0)), v)] == [100, 100, 90]


def test_variables_as_arguments_may_be_the_same():
    @tf.function
    def bump(a, b):
        a.assign_add(1)
        return b * 10

    one, other = tf.Variable(1), tf.Variable(5)
    assert [int(bump(*pair)) for pair in [(one, other), (one, one), (other, one)]] == [50, 30, 30]
    assert (int(one), int(other)) == (3, 6)


def test_a_variable_keeps_its_type_and_shape():
    v = tf.Variable([1.0, 2.0])
    with pytest.raises(ValueError):
        v.assign([1.0])
    with pytest.raises(TypeError):
        v.assign_add(tf.constant([1, 2]))
    assert_same(v, floats(1, 2))


class Counter(tf.Module):
    def __init__(self):
        super().__init__()
        self.count = None

    @tf.function
    def __call__(self, by):
        if self.count is None:
            self.count = tf.Variable(tf.zeros_like(by))
        return self.count.assign_add(by)


def test_each_object_makes_its_variables_in_its_first_trace():
    one, other = Counter(), Counter()
    assert [int(counter(tf.constant(2))) for counter in (one, one, other, one)] == [2, 4, 2, 6]
    reference = weakref.ref(one)
    del one
    gc.collect()
    assert reference() is None


def test_a_new_variable_at_each_call_is_refused():
    with pytest.raises(ValueError, match="new Variable each time"):
        tf.function(lambda: tf.Variable(1.0) + 1)()


def test_a_module_lists_its_own_variables_first():
    outer, inner = tf.Module(), tf.Module()
    outer.a_inner, inner.outer = inner, outer
    inner.w = tf.Variable(0.0, name="inner")
    outer.z = outer.z_again = tf.Variable(0.0, name="z")
    outer.b = [{"k": tf.Variable(0.0, name="b")}, tf.Variable(0, trainable=False, name="fixed")]
    assert [one.name for one in outer.trainable_variables] == ["b:0", "z:0", "inner:0"]
    assert (len(outer.variables), outer.submodules) == (4, (inner,))


def test_functions_nest_and_run_on_several_threads():
    total = tf.Variable(0)
    add = tf.function(lambda x: total.assign_add(x))
    twice = tf.function(lambda x: (add(x), add(x)))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(twice, np.arange(200, dtype=np.int32)))
    assert int(total) == 2 * sum(range(200))


def test_the_text_is_a_program_for_the_tools():
    text = tf.function(collatz).mlir(tf.TensorSpec([], tf.int32))
    assert "nd.while_loop" in text and __file__ not in text
    assert subprocess.run(["piton-opt"], input=text, text=True, capture_output=True).returncode == 0
    assert piton.compile(text).collatz(np.array(27, np.int32)) == 111


@in_both_modes
def test_callbacks_run_at_each_call(mode):
    seen = []

    def double(x):
        seen.append(x.tolist())
        return 2 * x

    @mode
    def call(x):
        return tf.py_function(lambda y: y + 1, [tf.numpy_function(double, [x], x.dtype)], x.dtype)

    assert_same(call(tf.constant([1, 2])), ints(3, 5))
    assert_same(call(tf.constant([3, 4])), ints(7, 9))
    assert seen == [[1, 2], [3, 4]]


def test_a_callbacks_exception_reaches_the_caller():
    call = tf.function(lambda x: tf.numpy_function(lambda n: {1: n}[int(n)], [x], tf.int32))
    assert int(call(tf.constant(1))) == 1
    with pytest.raises(KeyError):
        call(tf.constant(2))


def test_only_the_print_op_runs_at_each_call(capsys):
    @tf.function
    def count(n):
        print("tracing")
        for i in tf.range(n):
            tf.print("round", i, output_stream=sys.stdout)

    count(tf.constant(2))
    count(tf.constant(1))
    assert capsys.readouterr().out == "tracing\nround 0\nround 1\nround 0\n"


def test_the_clock_is_read_at_each_call():
    now = tf.function(tf.timestamp)
    for _ in range(2):
        assert time.time() - 1e-5 <= float(now()) <= time.time() + 1e-5
