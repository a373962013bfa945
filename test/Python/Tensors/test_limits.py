# REQUIRES: python-package
# RUN: %pytest %s
"""What Piton lacks is refused by name, and what a program does not use is not loaded."""

import subprocess
import sys

import piton
import pytest
from piton import nd as tf

X = [[1.0, 2.0], [3.0, 4.0]]
SPARSE = tf.SparseTensor([[0]], [1.0], [2])


@pytest.mark.parametrize(
    "path", ["keras", "data", "TensorArray", "nn.conv3d", "linalg.svd", "random.gamma", "math.zeta"]
)
def test_missing_parts(path):
    *module, name = path.split(".")
    with pytest.raises(AttributeError, match=f"Piton does not support tf.{path};"):
        getattr(getattr(tf, *module) if module else tf, name)


def test_missing_layers():
    with pytest.raises(AttributeError, match=r"Piton does not support nn\.Dense"):
        piton.nn.Dense(1, 1)


@pytest.mark.parametrize(
    ("op", "arguments", "refused"),
    [
        (tf.matmul, (X, X), {"a_is_sparse": True}),
        (tf.matmul, (X, X), {"output_type": tf.float64}),
        (tf.gather, (X, 0), {"validate_indices": False}),
        (tf.pad, (X, [[1, 1]] * 2, "REFLECT"), {"constant_values": 1}),
        (tf.nn.bias_add, (X, X[0]), {"data_format": "NCHW"}),
        (tf.foldl, (tf.add, X), {"back_prop": False}),
        (tf.map_fn, (tf.abs, X), {"swap_memory": True}),
        (tf.scan, (tf.add, X), {"parallel_iterations": 4}),
        (tf.assert_equal, (1, 1), {"summarize": 5}),
        (tf.print, (1,), {"output_stream": "file://log"}),
        (tf.sparse.add, (SPARSE, SPARSE), {"threshold": 0.5}),
        (tf.sparse.reduce_sum, (SPARSE,), {"output_is_sparse": True}),
        (tf.Variable, (X,), {"shape": [None, 2]}),
        (tf.Variable, (X,), {"constraint": abs}),
        (tf.function, (abs,), {"experimental_implements": "abs"}),
        (piton.nn.MaxPool2d, (2,), {"dilation": 2}),
        (piton.nn.MaxPool2d, (2,), {"pad_mode": "same"}),
    ],
)
def test_an_argument_that_would_be_ignored_is_refused(op, arguments, refused):
    with pytest.raises((TypeError, ValueError)):
        op(*arguments, **refused)


@pytest.mark.parametrize(
    ("statement", "loaded"),
    [("import piton", []), ("from piton import nd", ["nd"]), ("from piton import lt", ["lt"])],
)
def test_a_front_end_is_loaded_when_it_is_used(statement, loaded):
    script = f"{statement}; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in ("lt", "nd", "nn") if f"piton.{name}" in modules] == loaded
