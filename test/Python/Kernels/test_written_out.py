# REQUIRES: python-package
# RUN: %pytest %s
"""Kernels, written out as Ascend C."""

import math

import numpy as np
import piton
import pytest
from piton import lt as asc
from support import assert_same, place_of

X = np.linspace(-2, 2, 64, dtype=np.float32)


@asc.jit
def square(y, x, count: asc.ConstExpr):
    tile = asc.alloc(x.dtype, count)
    asc.data_copy(tile, x, count)
    asc.mul(tile, tile, tile, count)
    asc.data_copy(y, tile, count)


def test_a_kernel_runs_as_ascendc(tmp_path):
    y, path = np.zeros_like(X), tmp_path / "square.cpp"
    path.write_text(square.ascendc(y, X, 64))
    piton.compile(path, opt_level=0, check=True, auto_sync=False).square(y, X)
    assert_same(y, X * X)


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
        y.set_value(0, math.cos(y.get_value(0)))  # error

    with pytest.raises(piton.Error, match="no form in Ascend C") as caught:
        asc.jit(cosine).ascendc(X.copy())
    assert str(caught.value).startswith(place_of(cosine))


def test_floats_are_narrowed_with_a_warning():
    def scale(y, factor):
        y.set_value(0, y.get_value(0) * factor)

    with pytest.warns(piton.ProgramWarning, match="the result may be less precise"):
        assert "void scale(GM_ADDR y, float factor)" in asc.jit(scale).ascendc(X.copy(), 0.1)
