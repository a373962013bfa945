import numpy as np
from nd_test import check_all, expect, of, op, random, sample

x = sample("f32", 517, 1031)
expect("add", x, x[:, :1], gives=x + x[:, :1])
expect("transpose", x, gives=x.T)
# The results' rows lie a multiple of 1,024 bytes apart, which changes the order of the blocks.
for shape in (256, 77), (21, 256, 19):
    crowded = sample("f32", *shape)
    expect("transpose", crowded, gives=crowded.T)
for axis in 0, 1:
    expect("reduce_sum", x, axis=[axis], gives=x.sum(axis))
    expect("cumsum", x, axis=axis, gives=x.cumsum(axis))
    expect("argmax", x, axis=axis, gives=x.argmax(axis))
expect("reduce_sum", op("abs", x, result="517x1031xf32"), gives=abs(x).sum())
expect("matmul", x, x[:67], transpose_b=True, gives=x @ x[:67].T)
expect("where", x > 7, gives=np.argwhere(x > 7))
expect("argsort", x[:70], gives=np.argsort(x[:70], kind="stable"))
powers = np.exp(of("f64", x))
expect("softmax", x, gives=of("f32", powers / powers.sum(1, keepdims=True)), rtol=1e-5)

flat = x.ravel().copy()
at = random.integers(0, 5, (100000, 1))
totals = of("f32", np.bincount(at[:, 0], flat[:100000]))
expect("scatter_nd", at.tolist(), flat[:100000], [5], gives=totals)
flat = flat.copy()
flat[[400000, -1]] = np.nan
expect("argmin", flat, gives=np.int64(400000))
expect("reduce_max", flat, gives=np.float32(np.nan))
check_all()
