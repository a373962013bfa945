import numpy as np
from nd_test import FLOATS, INTEGERS, STRING, check_all, expect, of, sample


def descending(x, axis=-1):
    """Stable, with NaN first."""
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


for element in FLOATS + INTEGERS:
    x = sample(element, 2, 41)
    if element in FLOATS:
        x[:, 3:10] = np.nan, -0.0, np.inf, -np.nan, 0, -np.inf, -0.0
    expect("sort", x, gives=np.sort(x, kind="stable"), any_zero=True)
    order = descending(x)[:, :30]
    expect("top_k", x, 30, gives=(np.take_along_axis(x, order, -1), of("i32", order)))

x = sample("f32", 30, 3, 2)
expect("argsort", x, axis=0, gives=np.argsort(x, 0, kind="stable"))
expect("argsort", x, axis=0, direction="DESCENDING", gives=of("i32", descending(x, 0)))
expect("sort", x, axis=-2, direction="DESCENDING", gives=np.sort(x, -2)[:, ::-1])
expect("sort", x[:, :0], axis=1, gives=x[:, :0])
expect("top_k", x, 0, gives=(x[..., :0], of("i64", x[..., :0])))

for element in "bf16", "ui8", "i64", "i1", STRING:
    x = sample(element, 40)
    seen = list(dict.fromkeys(x.tolist()))
    expect("unique", x, gives=(of(element, seen), of("i32", [seen.index(v) for v in x.tolist()])))
x = of("f64", [np.nan, -0.0, 0, np.nan])
expect("unique", x, gives=(x[[0, 1, 3]], of("i64", [0, 1, 1, 2])))
expect("unique", x[:0], gives=(x[:0], of("i32", [])))
check_all()
