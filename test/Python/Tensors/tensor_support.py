"""What several tests of tensors use. pytest finds it, since it lies beside them."""

import contextlib
import inspect

import numpy as np
import pytest
from piton import nd as tf
from piton.nd._programs import compiled

# The test takes `mode`, and applies it to a Python function.
in_both_modes = pytest.mark.parametrize("mode", [lambda f: f, tf.function], ids=["eager", "traced"])


def floats(*values):
    return np.array(values, np.float32)


def ints(*values):
    return np.array(values, np.int32)


def assert_same(actual, expected):
    """The types and the shapes are equal too."""
    np.testing.assert_array_equal(actual.asnumpy(), expected, strict=True)


def assert_close(actual, expected, tolerance=2e-5):
    assert actual.shape == np.shape(expected)
    np.testing.assert_allclose(actual.asnumpy(), expected, rtol=tolerance, atol=tolerance)


def place_of(function, mark="error"):
    """`FILE.py:LINE` of the function's line that ends in this comment."""
    lines, first = inspect.getsourcelines(function)
    (at,) = (at for at, line in enumerate(lines) if line.rstrip().endswith(f"# {mark}"))
    return f"{inspect.getfile(function)}:{first + at}"


@contextlib.contextmanager
def compiles_at_most(count):
    # What an earlier test has left pending would be a part of the first program.
    tf.negative(0).numpy()
    before = compiled.cache_info().misses
    yield
    assert compiled.cache_info().misses - before <= count


def central_differences(function, x, step=1e-6):
    """The gradient of a NumPy function that gives one number."""
    nudges = step * np.eye(x.size).reshape(x.size, *x.shape)
    slopes = [(function(x + nudge) - function(x - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, x.shape)
