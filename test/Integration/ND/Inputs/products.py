from functools import partial

import nd_test
import numpy as np
from nd_test import COMPLEX, FLOATS, INTEGERS, check_all, of, sample

expect = partial(nd_test.expect, any_zero=True)

for element in FLOATS + INTEGERS + COMPLEX:
    a, b = sample(element, 7, 33), sample(element, 33, 19)
    expect(
        "matmul",
        a,
        b,
        gives=of(element, of("f32", a) @ of("f32", b) if element == "f16" else a @ b),
    )
a, b = sample("complex<f32>", 4, 3), sample("complex<f32>", 2, 4)
expect("matmul", a, b, adjoint_a=True, transpose_b=True, gives=a.conj().T @ b.T)
expect("matmul", a, b, transpose_a=True, adjoint_b=True, gives=a.T @ b.conj().T)
for left, right in (
    ((2, 1, 3, 4), (5, 4, 2)),
    ((3, 0), (0, 4)),
    ((0, 3), (3, 4)),
    ((1, 300), (300, 1)),
):
    a, b = sample("f32", *left), sample("f32", *right)
    expect("matmul", a, b, gives=a @ b)

a, b = sample("i32", 2, 3, 4), sample("i32", 3, 4, 2)
for axes in 0, 2:
    expect("tensordot", a, b, axes=axes, gives=np.tensordot(a, b, axes))
expect("tensordot", a, b, a_axes=[-1, 0], b_axes=[1, 2], gives=np.tensordot(a, b, ([2, 0], [1, 2])))
for equation, *shapes in [
    ("ii", (3, 3)),
    ("iji->ij", (3, 2, 3)),
    ("ba", (2, 3)),
    ("aB", (2, 3)),
    ("i,->i", (3,), ()),
    ("...ij,...j", (2, 1, 3, 4), (5, 4)),
    ("i...,i->...", (3, 2), (3,)),
    ("ab,bc,cd->da", (2, 3), (3, 4), (4, 5)),
    ("ab,c->c", (2, 3), (4,)),
]:
    operands = [sample("f64", *shape) for shape in shapes]
    expect("einsum", *operands, equation=equation, gives=np.einsum(equation, *operands))
check_all()
