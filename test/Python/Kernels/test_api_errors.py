# REQUIRES: python-package
# RUN: %pytest %s
"""A wrong use of the API is an error at its line, whether the package or the compiler finds it."""

import re
import sys

import numpy as np
import piton
import pytest
from piton import lt as asc
from support import load

hides_frames = pytest.mark.skipif(sys.version_info < (3, 11), reason="`raise` restores the frames")
VECIN = asc.TPosition.VECIN
# Each takes a local tensor of 64 floats and the run-time int 3, and has a part of its message.
CASES = [
    (lambda t, n: asc.abs(t, t), "takes a count, or else a mask"),
    (lambda t, n: asc.abs(t, t, 64, 1), "takes a count, or else a mask"),
    (lambda t, n: asc.abs(t, t, mask=64, count=64), "takes a count, or else a mask"),
    (lambda t, n: asc.abs(t, t, [1], 1, asc.UnaryRepeatParams()), "a list of two words"),
    (lambda t, n: asc.abs(t, t, 64, 1, asc.BinaryRepeatParams()), "needs a UnaryRepeatParams"),
    (lambda t, n: asc.abs(t, np.zeros(64), 64), "needs a tensor, but has ndarray"),
    (lambda t, n: asc.abs(t, t, n / 2), "needs an integer, but has <run-time float>"),
    (lambda t, n: asc.abs(t, t, 2**63), "does not fit 64 bits"),
    (lambda t, n: asc.adds(t, t, "1", 64), "needs a number, but has '1'"),
    (lambda t, n: asc.cast(t, t, "rint", 64), "needs a RoundMode"),
    (lambda t, n: asc.data_copy(t, t), "takes a count, or else a DataCopyParams"),
    (lambda t, n: asc.data_copy_pad(t, t, 64), "needs a DataCopyExtParams"),
    (lambda t, n: asc.broadcast(3, 0, t, t, [1], [1]), "takes 1 or 2 dimensions"),
    (lambda t, n: asc.broadcast(1, 0, t[32:], t, [8], [n]), "cannot spread 1 by 3 elements"),
    (lambda t, n: asc.trans_data_to_5hd([t], [t], asc.TransDataTo5HDParams()), "16 tensors"),
    (lambda t, n: asc.gather_mask(t, t, 1, True, 8, asc.GatherMaskParams(1, n)), "3 repeats"),
    (lambda t, n: asc.mrg_sort(t, asc.MrgSortSrcList(t, t), asc.MrgSort4Info()), "valid_bit of 0"),
    (lambda t, n: asc.cross_core_set_flag(2, asc.PIPE_V, 0), "the mode 0 or 1, not 2"),
    (lambda t, n: asc.alloc(np.float64, 8), "cannot hold float64"),
    (lambda t, n: asc.alloc(asc.int8, 32).set_value(0, 256), "256 does not fit"),
    (lambda t, n: asc.alloc(asc.int8, 32).set_value(0, 0.5), "0.5 does not fit"),
    (lambda t, n: asc.TQue(VECIN).alloc_tensor(t.dtype), "call init_buffer on it first"),
    (lambda t, n: asc.TBuf().get(t.dtype), "call init_buffer on it first"),
    (lambda t, n: asc.TPipe().init_buffer(t, 64), "needs a TQue or a TBuf"),
    (lambda t, n: asc.TPipe().init_buffer(asc.TQue(VECIN), 64), "its buffers and their bytes"),
    (lambda t, n: asc.TPipe().init_buffer(asc.TBuf(), 1, 64), "a TBuf and its bytes"),
    (lambda t, n: t[0], "read an element with t.get_value(i)"),
    (lambda t, n: t[::2], "takes t[n:] or t[n:m]"),
    (lambda t, n: list(t), "no Python sequence"),
    (lambda t, n: 1 if t else 2, "no Python sequence"),
    (lambda t, n: n + 2**63, "does not fit the 64 bits"),
    (lambda t, n: n / 2 & 1, "takes no float"),
    (lambda t, n: n << 0.5, "takes no float"),
    (lambda t, n: round(n / 2, 1), "takes no digits"),
    (lambda t, n: "ab" * n, "Python needs this int now"),
    (lambda t, n: empty[2](), "cannot launch another"),
    # The compiler finds these.
    (lambda t, n: asc.add(t, t, t.reinterpret_cast(asc.half), 8), "'lt.add' op"),
    (lambda t, n: asc.abs(t, t, 65), "[bounds fault"),
    (lambda t, n: asc.abs(t, t, 30 * n), "[bounds fault"),
    (lambda t, n: asc.abs(t[n:], t, 8), "[alignment fault"),
    (lambda t, n: t[-1:].get_value(0), "'lt.slice' op"),
    (lambda t, n: t[-n:].get_value(0), "'lt.slice' op"),
    (lambda t, n: t[: 30 * n].get_value(0), "'lt.slice' op"),
    (lambda t, n: t[5:n].get_size(), "'lt.slice' op"),
    (lambda t, n: t[5:3].get_size(), "'lt.slice' op"),
    (lambda t, n: t.get_value(-n), "[bounds fault"),
    (lambda t, n: 1 // (n - 3), "[arithmetic fault"),
    (lambda t, n: n % 0, "[arithmetic fault"),
    (lambda t, n: 1 << -n, "shifts by -3 bits"),
    (lambda t, n: 2**-n, "to the power -3"),
    (lambda t, n: int(n / 0), "[arithmetic fault"),
    (lambda t, n: asc.alloc(t.dtype, 8).get_value(n), "[uninitialised"),
]


@asc.jit
def empty():
    pass


@asc.jit(check=True, opt_level=0)
def kernel(x, n, body: asc.ConstExpr):
    result = body(load(x, 64), n)
    if isinstance(result, asc.Scalar):
        x.set_value(0, result)


@pytest.mark.parametrize(("body", "part"), CASES, ids=[part for _, part in CASES])
def test_the_error_names_the_line_and_its_caller(body, part):
    with pytest.raises(piton.Error) as caught:
        kernel(np.zeros(64, np.float32), 3, body)
    first, text, notes = str(caught.value).split("\n", 2)
    assert first.startswith(f"{__file__}:{body.__code__.co_firstlineno}:") and part in first
    assert "(lambda t, n:" in text
    assert re.search(rf"{re.escape(__file__)}:\d+:\d+: note: called from.*\n +result =", notes)


def test_an_op_outside_a_kernel():
    with pytest.raises(piton.Error, match=rf"{re.escape(__file__)}:\d+:.*only inside a kernel"):
        asc.sync_all()


def test_a_kernel_that_returns_something():
    with pytest.raises(piton.Error, match=rf"{re.escape(__file__)}:\d+:.*returns nothing"):
        asc.jit(lambda n: n + 1)(1)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (lambda t, n: t[0], piton.Error),
        (lambda t, n: {}["missing"] if n else 0, KeyError),
        (lambda t, n: asc.abs(t, t, cuont=8), TypeError),
        (lambda t, n: t.get_valu(0), AttributeError),
    ],
)
@pytest.mark.parametrize("entry", [kernel, kernel[2], kernel.mlir, kernel.explain])
@hides_frames
def test_a_traceback_has_only_the_users_frames(entry, body, kind):
    with pytest.raises(kind) as caught:
        entry(np.zeros(64, np.float32), 3, body)
    assert [str(frame.path) for frame in caught.traceback] == [__file__] * 3
    assert [frame.name for frame in caught.traceback[1:]] == ["kernel", "<lambda>"]
    assert caught.traceback[2].lineno + 1 == body.__code__.co_firstlineno


@hides_frames
def test_a_fault_has_only_the_frame_of_the_launch():
    with pytest.raises(piton.Error) as caught:
        kernel(np.zeros(64, np.float32), 64, lambda t, n: t.get_value(n))
    assert [str(frame.path) for frame in caught.traceback] == [__file__]
