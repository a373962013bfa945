# REQUIRES: python-package
# RUN: %pytest %s
"""Python code that a `function` calls while it runs."""

import io

import pytest
from piton import nd as tf
from tensor_support import place_of


@pytest.mark.parametrize("call", [tf.py_function, tf.numpy_function])
def test_a_callback_sees_what_has_been_assigned(call):
    count = tf.Variable(0.0)

    @tf.function
    def step():
        count.assign_add(1)
        seen = call(lambda: count.numpy(), [], tf.float32)
        count.assign_add(10)
        return seen

    assert [float(step()), float(step()), float(count)] == [1, 12, 22]


def test_an_assignment_that_would_be_lost_is_refused():
    count = tf.Variable(0)

    @tf.function
    def step():
        count.assign_add(1)
        tf.py_function(lambda: count.assign(5), [], [])

    with pytest.raises(ValueError, match="a callback cannot assign"):
        step()
    assert int(count) == 0


def test_gradients_round_a_callback():
    @tf.function
    def slope(x, call):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = x * call(lambda value: value * value, [x], tf.float32)
        return tape.gradient(y, x)

    assert float(slope(tf.constant(3.0), tf.numpy_function)) == 9
    with pytest.raises(ValueError, match="py_function has no gradient"):
        slope(tf.constant(3.0), tf.py_function)


def test_printing_to_a_file_in_a_loop():
    log = io.StringIO()

    @tf.function
    def count(n):
        for step in tf.range(n):
            with tf.control_dependencies([tf.no_op()]):
                tf.print(step, tf.executing_eagerly(), output_stream=log)

    count(tf.constant(2))
    assert log.getvalue() == "0 False\n1 False\n"


def test_only_a_lone_string_is_printed_without_quotes(capsys):
    tf.print(tf.constant("a"))
    tf.print("a", tf.constant("b"), tf.constant(2 / 3, tf.float16))
    assert capsys.readouterr().err == 'a\na "b" 0.666503906\n'


def test_a_tensor_that_has_left_its_loop_names_its_line():
    def collect(n):
        squares = []
        for step in tf.range(n):
            squares.append(step * step)  # error
        return squares

    with pytest.raises(TypeError, match="scan or map_fn") as caught:
        tf.function(collect)(tf.constant(2))
    assert place_of(collect) in str(caught.value)
