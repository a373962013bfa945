# REQUIRES: python-package
# RUN: %pytest %s
"""Tensor functions, written out as lt kernels and as Ascend C."""

import inspect

import numpy as np
import piton
import pytest
from piton import nd

X = np.linspace(-2, 2, 64, dtype=np.float32)


@nd.function
def shifted(values, bias):
    return nd.exp(values) + bias


def test_the_kernels_of_a_function_run():
    text = shifted.kernels(X, X)
    assert "nd.launch" in text and "lt.exp" in text
    module = piton.compile(text, opt_level=0, check=True, auto_sync=False)
    np.testing.assert_allclose(module.shifted(X, X), np.exp(X) + X, atol=1e-6)


def test_a_function_names_its_kernels_parameters():
    text = shifted.ascendc(X, X)
    assert "GM_ADDR values" in text and "GM_ADDR bias" in text and "Exp(" in text


def test_a_signature_stands_for_the_arguments():
    function = nd.function(lambda x: x * x, input_signature=[nd.TensorSpec([None], nd.float32)])
    assert "tensor<?xf32>" in function.kernels()


@pytest.mark.parametrize("method", ["kernels", "ascendc"])
def test_a_function_is_refused_at_its_line(method):
    def wide(x):
        return nd.exp(x)

    with pytest.raises(piton.Error, match="has no kernel yet") as caught:
        getattr(nd.function(wide), method)(X.astype(np.float64))
    assert str(caught.value).startswith(f"{__file__}:{inspect.getsourcelines(wide)[1] + 1}:")
