# REQUIRES: python-package
# RUN: %pytest %s
"""`piton.nn`, against loops over NumPy's arrays."""

import numpy as np
import piton as ms
import pytest
from piton import nd as tf
from tensor_support import assert_same, floats

X = ms.Tensor(floats([[[0, 1], [8, 9]]]))
INDICES = ms.Tensor([[[[0, 1], [2, 3]]]])


def pooled(x, kernel, stride, padding):
    padded = np.pad(x, [(0, 0)] * (x.ndim - 2) + [(p, p) for p in padding], constant_values=-1)
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel, (-2, -1))
    return windows[..., :: stride[0], :: stride[1], :, :].max((-2, -1))


def test_the_documented_example():
    layer = ms.nn.MaxUnpool2d(kernel_size=1, stride=1, padding=0)
    for y in (layer(X, INDICES), layer(x=X, indices=INDICES), layer(input=X, indices=INDICES)):
        assert_same(y, X.asnumpy())
    assert (INDICES.dtype, ms.Tensor([0.1], ms.float64).asnumpy()[0]) == (ms.int64, 0.1)


@pytest.mark.parametrize(
    ("shape", "dtype", "kernel", "stride", "padding"),
    [
        ((2, 2, 4, 6), np.float32, (2, 2), (2, 2), (0, 0)),
        ((2, 5, 7), np.float64, (3, 2), (2, 1), (1, 0)),
        ((1, 1, 5, 5), np.int32, (2, 2), (2, 2), (0, 0)),
    ],
)
def test_unpooling_puts_each_winner_back(shape, dtype, kernel, stride, padding):
    x = 1 + np.random.default_rng(0).permutation(np.prod(shape)).reshape(shape).astype(dtype)
    values, indices = ms.nn.MaxPool2d(kernel, stride, padding, return_indices=True)(ms.Tensor(x))
    restored = ms.nn.MaxUnpool2d(kernel, stride, padding)(values, indices, shape)
    winners = pooled(x, kernel, stride, padding)
    assert_same(values, winners)
    assert_same(indices, np.argsort(x.ravel())[winners.astype(int) - 1] % np.prod(shape[-2:]))
    assert_same(restored, x * np.isin(x, winners))


def test_defaults_and_sizes():
    image = ms.Tensor(np.zeros((1, 1, 5, 5), np.float32))
    assert ms.nn.MaxPool2d(2)(image).shape == (1, 1, 4, 4)
    assert ms.nn.MaxPool2d(2, 2, ceil_mode=True)(image).shape == (1, 1, 3, 3)
    assert ms.nn.MaxUnpool2d(3)(X, INDICES).shape == (1, 1, 6, 6)
    assert ms.nn.MaxUnpool2d((3, 2), (2, 1), (1, 0))(X, INDICES).shape == (1, 1, 3, 3)
    for size in [(5, 3), (1, 5, 3), (1, 1, 5, 3)]:
        assert ms.nn.MaxUnpool2d(2)(X, INDICES, output_size=size).shape == (1, 1, 5, 3)


def test_gradients_reach_the_winners_in_a_function():
    @tf.function
    def slope(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = ms.nn.MaxUnpool2d(2)(*ms.nn.MaxPool2d(2, 2, return_indices=True)(x)) ** 2
        return tape.gradient(y, x)

    assert_same(slope(X), floats([[[0, 0], [0, 18]]]))


@pytest.mark.parametrize("layer", [ms.nn.MaxPool2d, ms.nn.MaxUnpool2d])
@pytest.mark.parametrize("name", ["kernel_size", "stride", "padding"])
def test_wrong_windows(layer, name):
    for error, values in [(TypeError, [1.0, "2", [2, 2]]), (ValueError, [-1, (1, -1), (1, 1, 1)])]:
        for value in values:
            with pytest.raises(error, match=name):
                layer(**{"kernel_size": 2, name: value})


@pytest.mark.parametrize(
    ("error", "x", "indices", "output_size"),
    [
        (TypeError, X.asnumpy(), INDICES, None),
        (TypeError, ms.Tensor(X, ms.bool_), INDICES, None),
        (TypeError, X, X, None),
        (ValueError, X, INDICES[..., :1], None),
        (ValueError, X[0, 0], INDICES[0, 0], None),
        (ValueError, X[None], INDICES[None], None),
        (ValueError, X, INDICES, [4, 4]),
        (ValueError, X, INDICES, (4,)),
        (ValueError, X, INDICES, (1, 1, 1, 4, 4)),
        (ValueError, X, INDICES, (1, 1, 9, 4)),
        (ValueError, X, INDICES, (1, 1, 4, 1)),
    ],
)
def test_wrong_calls(error, x, indices, output_size):
    with pytest.raises(error):
        ms.nn.MaxUnpool2d(2)(x, indices, output_size)


def test_an_index_outside_the_plane_is_a_fault():
    with pytest.raises(ms.Error, match=r"test_pooling_layers\.py:\d+"):
        ms.nn.MaxUnpool2d(1)(X, INDICES + 1).asnumpy()
