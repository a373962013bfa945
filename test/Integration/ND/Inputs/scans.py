import itertools

import numpy as np
from nd_test import check_all, expect, of, sample

x = sample("f32", 3, 5, 37)
for exclusive, reverse in itertools.product([False, True], repeat=2):
    total = np.flip(np.flip(x, 1).cumsum(1), 1) if reverse else x.cumsum(1)
    expect(
        "cumsum",
        x,
        axis=-2,
        exclusive=exclusive,
        reverse=reverse,
        gives=total - x * exclusive,
        any_zero=True,
    )
for element in "ui8", "complex<f64>":
    y = sample(element, 20)
    expect("cumsum", y, gives=y.cumsum(dtype=y.dtype))
expect("cumsum", of("f32", [1, np.inf, 1]), exclusive=True, gives=of("f32", [0, 1, np.inf]))
expect("cumsum", x[:0], gives=x[:0])

x = x.copy()
x[1, 2, [20, 36]] = x[2, 0, 0] = np.nan
x[0, 0] = -np.inf
x[0, 1] = [-0.0, 0] * 18 + [0]
for y in x, sample("ui8", 4, 70), sample("bf16", 4, 70), np.full((2, 3), -(2**63)):
    expect("argmax", y, axis=-1, gives=np.argmax(y, -1))
    expect("argmin", y, gives=of("i32", np.argmin(y, 0)))
expect("argmax", x[:0], axis=1, gives=np.zeros((0, 37), "i8"))
check_all()
