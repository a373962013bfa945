# REQUIRES: python-package
# RUN: %pytest %s
"""How Python's data becomes a tensor, and how a tensor becomes data or text."""

import copy
import pickle

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import assert_same, floats, ints


@pytest.mark.parametrize(
    ("value", "dtype", "shape"),
    [
        (1, tf.int32, ()),
        (-(2**31), tf.int32, ()),
        (2**31, tf.int64, ()),
        (1.5, tf.float32, ()),
        (True, tf.bool, ()),
        (1j, tf.complex128, ()),
        ("text", tf.string, ()),
        ([b"a", "é"], tf.string, (2,)),
        ([1, 2.5], tf.float32, (2,)),
        ([], tf.float32, (0,)),
        ([[], []], tf.float32, (2, 0)),
        (((1, 2), [3, 4]), tf.int32, (2, 2)),
        (range(3), tf.int32, (3,)),
        (np.float64(1), tf.float64, ()),
        (np.arange(3), tf.int64, (3,)),
        (np.zeros((1, 2), np.float16), tf.float16, (1, 2)),
        ([np.zeros(2, np.float64)] * 3, tf.float64, (3, 2)),
    ],
)
def test_default_types(value, dtype, shape):
    x = tf.constant(value)
    assert (x.dtype, x.shape, x.ndim) == (dtype, shape, len(shape))


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: tf.constant(1.5, tf.int32), TypeError),
        (lambda: tf.constant(1j, tf.float32), TypeError),
        (lambda: tf.constant("1", tf.int32), TypeError),
        (lambda: tf.constant([1, "a"]), TypeError),
        (lambda: tf.constant(object()), TypeError),
        (lambda: tf.constant([1, 2, 3], shape=[2, 2]), TypeError),
        (lambda: tf.constant([[1], [2, 3]]), ValueError),
        (lambda: tf.constant(None), ValueError),
        (lambda: tf.constant(2**64), ValueError),
        (lambda: tf.convert_to_tensor(tf.constant(1), tf.float32), ValueError),
        (lambda: tf.constant(1) + 1.5, TypeError),
        (lambda: tf.constant(1) + tf.constant(1.0), TypeError),
        (lambda: tf.constant(1.0) * tf.constant(1.0, tf.float64), TypeError),
        (lambda: tf.as_dtype("float7"), TypeError),
    ],
)
def test_what_does_not_convert(make, error):
    with pytest.raises(error):
        make()


def test_data_takes_the_type_of_the_tensor_beside_it():
    wide = tf.constant([1.0], tf.float64)
    results = wide + 0.1, 2 * tf.constant([3], tf.int8), np.ones(1) + tf.ones(1), tf.add([1], wide)
    expected = np.array([1.1]), np.array([6], np.int8), floats(2), np.array([2.0])
    for actual, answer in zip(results, expected, strict=True):
        assert_same(actual, answer)
    assert_same(tf.convert_to_tensor([[wide[0], 0.1]]), np.array([[1, 0.1]]))


def test_a_hint_is_followed_only_if_it_can_be():
    assert tf.convert_to_tensor(1, dtype_hint=tf.float64).dtype == tf.float64
    assert tf.convert_to_tensor(1.5, dtype_hint=tf.int32).dtype == tf.float32


def test_a_tensor_shares_no_memory():
    source = floats(1, 2)
    x = tf.constant(source)
    pending = tf.negative(source)
    source[0] = x.numpy()[0] = np.asarray(x)[0] = 9
    assert_same(x, floats(1, 2))
    assert_same(pending, floats(-1, -2))


def test_arrays_of_any_layout():
    grid = np.arange(12, dtype=np.float32).reshape(3, 4)
    for array in (grid.T[:3], grid[::-1, :3], grid[:, 1:].astype(">f4")):
        assert_same(-tf.constant(array), -array.astype(np.float32))


def test_pythons_protocols():
    x = tf.constant([[1, 2], [3, 4]])
    assert (len(x), [row.numpy().tolist() for row in x]) == (2, [[1, 2], [3, 4]])
    three = tf.constant(3)
    assert (int(three), float(three), complex(three), "abcd"[three]) == (3, 3.0, 3 + 0j, "d")
    assert three and not tf.constant(0.0)
    assert type(three.numpy()) is np.int32 and tf.constant("é").numpy() == "é".encode()
    assert np.from_dlpack(x).tolist() == np.array(x).tolist() == [[1, 2], [3, 4]]
    assert {x.ref(): 1}[x.ref()] == 1
    assert tf.is_tensor(x) and not tf.is_tensor(x.numpy())
    for again in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x)):
        assert_same(again, ints([1, 2], [3, 4]))
    for misuse in (lambda: len(three), lambda: int(x), lambda: hash(x), lambda: [][tf.ones([])]):
        with pytest.raises(TypeError):
            misuse()
    with pytest.raises(ValueError):
        bool(x)


def test_shapes():
    shape = tf.zeros([2, 3]).shape
    assert shape == (2, 3) and shape == [2, 3] and shape != (3, 2)
    assert (shape.as_list(), shape[-1], shape[:1], shape.rank) == ([2, 3], 3, [2], 2)
    assert shape.is_compatible_with([None, 3]) and not shape.is_compatible_with([None])
    assert tf.where(tf.constant([True, False, True])).shape == (2, 1)


def test_nested_structures():
    nested = {"b": (1, [2]), "a": 3}
    assert tf.nest.is_nested(nested) and not tf.nest.is_nested("ab")
    assert tf.nest.flatten(nested) == [3, 1, 2]
    assert tf.nest.pack_sequence_as(nested, "xyz") == {"b": ("y", ["z"]), "a": "x"}
    assert tf.nest.map_structure(max, [1, (5,)], [2, (4,)]) == [2, (5,)]
    with pytest.raises(ValueError):
        tf.nest.assert_same_structure([1, [2]], [1, 2])


def test_text_shows_values_shape_and_type():
    assert str(tf.constant([1, 2]) + 1) == "tf.Tensor([2 3], shape=(2,), dtype=int32)"
    assert str(tf.eye(2)) == "tf.Tensor(\n[[1. 0.]\n [0. 1.]], shape=(2, 2), dtype=float32)"
    assert str(tf.constant("a")) == "tf.Tensor(b'a', shape=(), dtype=string)"
    assert repr(tf.constant(1.5)) == "<tf.Tensor: shape=(), dtype=float32, numpy=1.5>"
    assert repr(tf.constant([True])) == "<tf.Tensor: shape=(1,), dtype=bool, numpy=array([ True])>"
    assert repr(tf.Variable(2, name="w")) == "<tf.Variable 'w:0' shape=() dtype=int32, numpy=2>"
    assert repr(tf.ragged.constant([[1], []])) == "<tf.RaggedTensor [[1], []]>"
    assert (repr(tf.float32), f"{tf.constant(1 / 3):.2f}") == ("tf.float32", "0.33")


def test_print_summarizes(capsys):
    tf.print("x:", tf.constant(np.arange(10)), {"y": tf.constant(0.1)}, tf.constant([["a"], ["b"]]))
    tf.print(tf.constant(np.arange(7)), 1, summarize=-1, sep="|", end="")
    expected = """x: [0 1 2 ... 7 8 9] {'y': 0.1} [["a"]\n ["b"]]\n[0 1 2 3 4 5 6]|1"""
    assert capsys.readouterr() == ("", expected)
