# REQUIRES: python-package
# RUN: %pytest %s
"""Products and convolutions with constant weights, which are packed ahead of the run."""

import numpy as np
import piton
import pytest

ELEMENTS = {"f32": np.float32, "f64": np.float64, "i16": np.int16, "i8": np.int8}


def whole_numbers(element, *shape):
    """Their sums are exact in any order."""
    return np.random.default_rng(shape).integers(-3, 4, shape).astype(ELEMENTS[element])


def tensor(element, *shape):
    return f"tensor<{'x'.join(map(str, shape))}x{element}>"


def compiled(signature, body, weights, element, as_resource=True):
    digits = weights.tobytes().hex()
    contents = "dense_resource<w>" if as_resource else f'dense<"0x{digits}">'
    return piton.compile(
        f"func.func @main{signature} {{\n"
        f"%w = arith.constant {contents} : {tensor(element, *weights.shape)}\n{body}\n}}\n"
        f'{{-# dialect_resources: {{builtin: {{w: "0x08000000{digits}"}}}} #-}}'
    ).main


@pytest.mark.parametrize(
    ("element", "rows", "depth", "columns", "transposed", "as_resource"),
    [
        ("f32", 16, 40, 50, False, True),
        ("f32", 7, 33, 17, True, True),
        ("f32", "?", 20, 70, True, False),
        ("f32", 9, 9000, 19, False, True),
        ("f64", 13, 10, 21, True, True),
        ("i16", 5, 12, 90, False, False),
        ("i8", 5, 12, 90, True, True),
    ],
)
def test_products(element, rows, depth, columns, transposed, as_resource):
    w = whole_numbers(element, depth, columns)
    stored = np.ascontiguousarray(w.T) if transposed else w
    left, result = tensor(element, rows, depth), tensor(element, rows, columns)
    body = f"""%y = nd.matmul %x, %w {{transpose_b = {str(transposed).lower()}}}
        : ({left}, {tensor(element, *stored.shape)}) -> {result}
        return %y : {result}"""
    product = compiled(f"(%x: {left}) -> {result}", body, stored, element, as_resource)
    for count in [0, 1, 75] if rows == "?" else [rows]:
        x = whole_numbers(element, count, depth)
        np.testing.assert_array_equal(product(x), x @ w)


def test_one_constant_as_a_reversed_slice_and_as_itself():
    w, x = whole_numbers("f32", 30, 40), whole_numbers("f32", 8, 10)
    whole, part, result = tensor("f32", 30, 40), tensor("f32", 10, 20), tensor("f32", 8, 20)
    body = f"""%part = nd.strided_slice %w {{index = "25:5:-2, 1::2"}} : ({whole}) -> {part}
        %y = nd.matmul %x, %part : (tensor<8x10xf32>, {part}) -> {result}
        return %y, %w : {result}, {whole}"""
    y, same = compiled(f"(%x: tensor<8x10xf32>) -> ({result}, {whole})", body, w, "f32")(x)
    np.testing.assert_array_equal(y, x @ w[25:5:-2, 1::2])
    np.testing.assert_array_equal(same, w)


@pytest.mark.parametrize("batch", [2, "?"])
@pytest.mark.parametrize(
    ("op", "image_axes", "filter_axes"),
    [("nhwc_hwcf", (0, 1, 2, 3), (0, 1, 2, 3)), ("nhwc_fhwc", (0, 1, 2, 3), (3, 0, 1, 2)),
     ("nchw_fchw", (0, 3, 1, 2), (3, 2, 0, 1))],
)  # fmt: skip
def test_convolutions(op, image_axes, filter_axes, batch):
    x, w = whole_numbers("f32", 2, 9, 12, 5), whole_numbers("f32", 3, 2, 5, 7)
    windows = np.lib.stride_tricks.sliding_window_view(x, (3, 2), (1, 2))[:, ::2, ::2]
    start = whole_numbers("f32", 2, 4, 6, 7)
    y = start + np.einsum("nhwcij,ijcf->nhwf", windows, w)
    x, start, y = (np.ascontiguousarray(one.transpose(image_axes)) for one in (x, start, y))
    w = np.ascontiguousarray(w.transpose(filter_axes))
    images, result = (tensor("f32", batch, *one.shape[1:]) for one in (x, y))
    body = f"""%y = linalg.conv_2d_{op} {{strides = dense<2> : vector<2xi64>}}
        ins(%x, %w : {images}, {tensor("f32", *w.shape)}) outs(%start : {result}) -> {result}
        return %y : {result}"""
    convolve = compiled(f"(%x: {images}, %start: {result}) -> {result}", body, w, "f32")
    np.testing.assert_array_equal(convolve(x, start), y)
