# REQUIRES: python-package
# RUN: %pytest %s
"""Convolutions, pooling and batch normalization, against NumPy's sliding windows."""

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import assert_close, central_differences, in_both_modes


def noise(*shape):
    return np.random.default_rng(shape).standard_normal(shape)


def windows(x, window, strides, padding, dilations=(1, 1), filler=0.0):
    """N x H x W x C x KH x KW."""
    spans = [(taps - 1) * step + 1 for taps, step in zip(window, dilations, strict=True)]
    if padding == "SAME":
        sizes = zip(x.shape[1:3], strides, spans, strict=True)
        totals = [max(span - 1 - (size - 1) % stride, 0) for size, stride, span in sizes]
        padding = [(0, 0), *((total // 2, total - total // 2) for total in totals), (0, 0)]
    padded = x if padding == "VALID" else np.pad(x, padding, constant_values=filler)
    views = np.lib.stride_tricks.sliding_window_view(padded, spans, (1, 2))
    return views[:, :: strides[0], :: strides[1], :, :: dilations[0], :: dilations[1]]


def conv2d(x, w, *geometry):
    groups = x.shape[-1] // w.shape[2]
    pairs = zip(np.split(x, groups, -1), np.split(w, groups, -1), strict=True)
    parts = [
        np.einsum("nhwcij,ijco->nhwo", windows(a, w.shape[:2], *geometry), b) for a, b in pairs
    ]
    return np.concatenate(parts, -1)


GEOMETRIES = [
    ((1, 1), "VALID", (1, 1)),
    ((2, 3), "SAME", (1, 1)),
    ((1, 1), "SAME", (2, 3)),
    ((2, 1), [[0, 0], [2, 0], [1, 3], [0, 0]], (1, 1)),
]
X, W = noise(2, 6, 7, 4), noise(3, 2, 4, 6)
for_each_geometry = pytest.mark.parametrize(("strides", "padding", "dilations"), GEOMETRIES)


@for_each_geometry
@pytest.mark.parametrize("groups", [1, 2])
def test_conv2d(strides, padding, dilations, groups):
    w = W[:, :, ::groups]
    y = tf.nn.conv2d(X, w, strides, padding, dilations=dilations)
    assert_close(y, conv2d(X, w, strides, padding, dilations))


@in_both_modes
def test_gradients(mode):
    x, w = X[:1, :4, :4, :2], W[:, :, :2, :2]

    def gradients(x, w):
        with tf.GradientTape() as tape:
            tape.watch([x, w])
            loss = tf.reduce_sum(tf.sin(tf.nn.conv2d(x, w, 2, "SAME")))
        return tape.gradient(loss, [x, w])

    def loss(x, w):
        return np.sin(conv2d(x, w, (2, 2), "SAME")).sum()

    for_x, for_w = mode(gradients)(tf.constant(x), tf.constant(w))
    assert_close(for_x, central_differences(lambda x: loss(x, w), x))
    assert_close(for_w, central_differences(lambda w: loss(x, w), w))


def test_sizes_that_only_the_run_knows():
    spec = tf.TensorSpec([None] * 4, tf.float64)
    layer = tf.function(lambda x, w: tf.nn.conv2d(x, w, 2, "SAME"), input_signature=[spec, spec])
    for x, w in [(X, W), (X[:1, :1, :2], W[:, :, :2]), (X[:0], W)]:
        assert_close(layer(x, w), conv2d(x, w, (2, 2), "SAME"))
    with pytest.raises(Exception, match=r"test_convolutions.py.*filters of \[3, 2, 3, 6\]"):
        layer(X, W[:, :, :3])


def test_channels_first():
    y = tf.nn.conv2d(X.transpose(0, 3, 1, 2), W, [1, 1, 2, 3], "SAME", "NCHW")
    assert_close(y, conv2d(X, W, (2, 3), "SAME").transpose(0, 3, 1, 2))


def test_conv1d():
    assert_close(
        tf.nn.conv1d(X[:, 0], W[0], 2, "SAME"), conv2d(X[:, :1], W[:1], (1, 2), "SAME")[:, 0]
    )


@for_each_geometry
def test_depthwise_conv2d(strides, padding, dilations):
    y = np.einsum("nhwcij,ijcm->nhwcm", windows(X, (3, 2), strides, padding, dilations), W)
    actual = tf.nn.depthwise_conv2d(X, W, strides, padding, dilations=dilations)
    assert_close(actual, y.reshape(*y.shape[:3], -1))


@for_each_geometry
def test_conv2d_transpose_is_the_gradient(strides, padding, dilations):
    weights = noise(*conv2d(X, W, strides, padding, dilations).shape)
    expected = central_differences(
        lambda x: (conv2d(x, W, strides, padding, dilations) * weights).sum(), X
    )
    actual = tf.nn.conv2d_transpose(weights, W, X.shape, strides, padding, dilations=dilations)
    assert_close(actual, expected)


@pytest.mark.parametrize("padding", ["VALID", "SAME"])
def test_padding_is_no_part_of_a_pool(padding):
    views = windows(X, (3, 2), (2, 1), padding, filler=np.nan)
    for pool in (tf.nn.avg_pool, tf.nn.avg_pool2d):
        assert_close(pool(X, [3, 2], [2, 1], padding), np.nanmean(views, (4, 5)))
    for pool in (tf.nn.max_pool, tf.nn.max_pool2d):
        assert_close(pool(X, [3, 2], [2, 1], padding), np.nanmax(views, (4, 5)))


def test_pools_of_other_ranks():
    assert_close(
        tf.nn.avg_pool1d(X[0, :, :6], 2, 2, "VALID"), X[0, :, :6].reshape(6, 3, 2, 4).mean(2)
    )
    cube = noise(1, 2, 2, 2, 3)
    assert_close(tf.nn.avg_pool3d(cube, 2, 1, "VALID"), cube.mean((1, 2, 3), keepdims=True))


def test_batch_normalization():
    mean, variance, offset, scale = np.abs(noise(4, 4))
    normal = (X - mean) / np.sqrt(variance + 0.01)
    assert_close(
        tf.nn.batch_normalization(X, mean, variance, offset, scale, 0.01), normal * scale + offset
    )
    assert_close(tf.nn.batch_normalization(X, mean, variance, None, None, 0.01), normal)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1, "same"), "padding is 'SAME'"),
        ((1, [[1, 0], [0, 0], [0, 0], [0, 0]]), r"\[0, 0\] for the batch"),
        (([2, 1, 1, 1], "SAME"), "1 for the batch"),
        ((1, "SAME", "HWC"), "data_format is 'NHWC' or 'NCHW'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        tf.nn.conv2d(X, W, *arguments)
