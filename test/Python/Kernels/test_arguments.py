# REQUIRES: python-package
# RUN: %pytest %s
"""What a kernel takes, and what it does with the arrays that it is given."""

import numpy as np
import piton
import pytest
from piton import lt as asc
from support import accumulate, assert_same, load, shuffled

VIEWS = {
    "matrix": lambda whole: whole,
    "transposed": lambda whole: whole.T,
    "strided": lambda whole: whole[::2, 1::3],
    "reversed": lambda whole: whole[::-1, ::-1],
    "no dimensions": lambda whole: whole[1, 2, ...],
    "empty": lambda whole: whole[:0],
}


class Foreign:
    """An array of some other library, which has only DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize("wrap", [np.asarray, Foreign])
@pytest.mark.parametrize("layout", VIEWS)
def test_arrays_are_flattened_and_written_in_place(layout, wrap):
    view, actual = VIEWS[layout], shuffled(24).reshape(4, 6)
    expected, x = actual.copy(), shuffled(view(actual).size, seed=1)
    view(expected)[...] += x.reshape(view(actual).shape)
    accumulate(wrap(view(actual)), wrap(x))
    assert_same(actual, expected)
    accumulate(wrap(flat := np.zeros_like(x)), wrap(view(actual)))
    assert_same(flat, view(expected).ravel())


def test_dlpack_arrays_have_their_types_as_keys():
    for dtype in np.int8, np.uint8, np.float16, np.int64:
        accumulate(Foreign(y := np.ones(3, dtype)), Foreign(np.arange(3, dtype=dtype)))
        assert_same(y, np.arange(1, 4, dtype=dtype))


def test_the_other_byte_order():
    y = np.ones(3, np.dtype("f4").newbyteorder())
    accumulate(y, np.arange(3, dtype=np.dtype("i2").newbyteorder()))
    assert y.tolist() == [1, 2, 3]


def test_a_fault_on_a_copy_of_an_output_shows_no_other_exception():
    @asc.jit
    def kernel(y, at):
        y.set_value(at, 1)

    with pytest.raises(piton.Error, match="bounds fault") as caught:
        kernel(np.ones(3, np.dtype("f4").newbyteorder()), 7)
    assert caught.value.__context__ is None


def test_one_array_as_input_and_output():
    accumulate(y := shuffled(8), y)
    assert_same(y, 2 * shuffled(8))


def test_only_an_input_may_be_read_only():
    frozen, y = np.broadcast_to(np.float32(2), 3), np.ones(3, np.float32)
    accumulate(y, frozen)
    assert y.tolist() == [3, 3, 3]
    with pytest.raises(piton.Error, match="writes 'y', but this array is read-only"):
        accumulate(frozen, y)


@pytest.mark.parametrize("number", [True, -3, 2.5, np.bool_(1), np.uint8(200), np.float16(0.5)])
def test_numbers(number):
    asc.jit(lambda y, n: y.set_value(0, n + n))(y := np.zeros(1, np.float32), number)
    assert y[0] == 2 * float(number)


@pytest.mark.parametrize(
    ("argument", "part"),
    [
        ([1.0], "'x' is a list.*ConstExpr"),
        ("text", "'x' is a str"),
        (1j, "'x' is a complex"),
        (2**63, "does not fit"),
        (np.uint64(2**63), "does not fit"),
        (np.zeros(2), "'x' cannot hold float64"),
        (np.array(["a"]), "'x' cannot hold"),
        (np.ma.array(np.zeros(2, np.float32), mask=[0, 1]), "masked"),
    ],
    ids=lambda one: type(one).__name__,
)
def test_what_is_refused(argument, part):
    with pytest.raises(piton.Error, match=part):
        asc.jit(lambda x: None)(argument)


def test_a_wrong_call_is_pythons_own_error():
    y = np.zeros(1, np.float32)
    for args, kwargs in ([y], {}), ([y, y, y], {}), ([y], {"z": y}):
        with pytest.raises(TypeError):
            accumulate(*args, **kwargs)


def test_bfloat16_within_a_kernel():
    @asc.jit
    def kernel(y, x):
        narrow = asc.alloc(asc.bfloat16, 16)
        asc.cast(narrow, load(x, 16), asc.RoundMode.CAST_TRUNC, 16)
        narrow.set_value(0, narrow.get_value(1))
        asc.data_copy(y.reinterpret_cast(narrow.dtype), narrow, 16)

    x, y = shuffled(16) / 7, np.zeros(16, np.uint16)
    kernel(y, x)
    assert_same(y, x.view(np.uint16)[1::2][[1, *range(1, 16)]])


def test_any_name_will_do():
    @asc.jit
    def größe(self, c0, ü, args=0):
        self.set_value(0, c0 - ü + args)

    größe(self=(y := np.zeros(1, np.int32)), c0=5, ü=3)
    assert y[0] == 2


def test_a_kernel_is_a_plain_function_within_another():
    @asc.jit
    def larger(a, b):
        return a if a > b else b

    asc.jit(lambda y, n: y.set_value(0, larger(n, b=4)))(y := np.zeros(1, np.int32), 9)
    assert y[0] == 9


def test_a_method_as_a_kernel():
    class Filler:
        value = 0

        def plain(self, y):
            y.set_value(asc.get_block_idx(), self.value)

        @asc.jit
        def fill(self: asc.ConstExpr, y):
            self.plain(y)

    filler, y = Filler(), np.zeros(2, np.int32)
    for value, launch in enumerate([filler.fill, asc.jit(filler.plain)] * 2):
        filler.value = value
        launch(y)
        assert y.tolist() == [filler.value, 0]


def test_a_method_on_blocks():
    class Filler:
        @asc.jit
        def fill(self: asc.ConstExpr, y):
            y.set_value(asc.get_block_idx(), 3)

    Filler().fill[2](y := np.zeros(2, np.int32))
    assert y.tolist() == [3, 3]
