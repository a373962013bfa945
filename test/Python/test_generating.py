# REQUIRES: python-package
# RUN: %pytest %s
"""Kernels and tensor functions, written out as lt kernels and as Ascend C."""

import inspect
import math
import subprocess

import numpy as np
import piton
import pytest
from piton import lt as asc
from piton import nd

X = np.linspace(-2, 2, 64, dtype=np.float32)


def output_of(folder, name, text, arrays, *flags):
    (folder / name).write_text(text)
    command = ["piton-run", name, "-O0", "--check", "--auto-sync=off", "--output=out.npy"]
    for at, array in enumerate(arrays):
        np.save(folder / f"{at}.npy", array)
        command.append(f"--input={at}.npy")
    subprocess.run([*command, *flags], cwd=folder, check=True)
    return np.load(folder / "out.npy")


def assert_refused(write, function, reason):
    """The error is at the function's last line."""
    with pytest.raises(piton.Error, match=reason) as caught:
        write()
    lines, first = inspect.getsourcelines(function)
    assert str(caught.value).startswith(f"{__file__}:{first + len(lines) - 1}:")


@asc.jit
def square(y, x, count: asc.ConstExpr):
    tile = asc.alloc(x.dtype, count)
    asc.data_copy(tile, x, count)
    asc.mul(tile, tile, tile, count)
    asc.data_copy(y, tile, count)


@nd.function
def shifted(values, bias):
    return nd.exp(values) + bias


def test_a_kernel_runs_as_ascendc(tmp_path):
    y = np.zeros_like(X)
    text = square.ascendc(y, X, 64)
    np.testing.assert_array_equal(output_of(tmp_path, "square.cpp", text, [y, X]), X * X)


def test_writing_a_kernel_out_does_not_run_it():
    square.ascendc(y := np.zeros_like(X), X, 64)
    assert not y.any()


def test_a_kernel_keeps_its_names_and_loses_its_constants():
    assert "void square(GM_ADDR y, GM_ADDR x) {" in square.ascendc(X.copy(), x=X, count=64)


def test_the_arguments_choose_the_types():
    halves = X.astype(np.float16)
    assert "LocalTensor<half>" in square.ascendc(halves.copy(), halves, 64)


def test_a_method_is_written_out():
    class Filler:
        number = 7

        @asc.jit
        def fill(self: asc.ConstExpr, y):
            y.set_value(0, self.number)

    assert "yGm.SetValue(0, 7" in Filler().fill.ascendc(np.zeros(8, np.int32))


def test_a_kernel_is_refused_at_its_line():
    def cosine(y):
        y.set_value(0, math.cos(y.get_value(0)))

    assert_refused(lambda: asc.jit(cosine).ascendc(X.copy()), cosine, "no form in Ascend C")


def test_floats_are_narrowed_with_a_warning():
    def scale(y, factor):
        y.set_value(0, y.get_value(0) * factor)

    with pytest.warns(piton.ProgramWarning, match="the last bits may differ"):
        assert "void scale(GM_ADDR y, float factor)" in asc.jit(scale).ascendc(X.copy(), 0.1)


def test_the_kernels_of_a_function_run(tmp_path):
    text = shifted.kernels(X, X)
    assert "nd.launch" in text and "lt.exp" in text
    actual = output_of(tmp_path, "shifted.mlir", text, [X, X])
    np.testing.assert_allclose(actual, np.exp(X) + X, atol=1e-6)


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

    write = getattr(nd.function(wide), method)
    assert_refused(lambda: write(X.astype(np.float64)), wide, "has no kernel yet")
