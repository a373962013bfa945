import numpy as np
from nd_test import STRING, check_all, expect, of, op, sample

for left, right in [
    ((), ()),
    ((), (19,)),
    ((1,), (19,)),
    ((19,), (1,)),
    ((1,), (0,)),
    ((3, 1), (1, 35)),
    ((2, 1, 5), (4, 1)),
    ((0, 1), (3,)),
    ((1, 1), (1,)),
    ((2, 1, 2, 1, 2), (3, 1, 3, 1)),
]:
    x, y = sample("f32", *left), sample("f32", *right)
    expect("subtract", x, y, gives=x - y)

x, y = sample("i1", 5, 1), sample("i1", 70)
expect("logical_and", x, y, gives=x & y)
expect("logical_or", x, y, gives=x | y)
expect("logical_not", y, gives=~y)
expect("equal", x, y, gives=x == y)
words = sample(STRING, 9)
expect("equal", words[:, None], words, gives=words[:, None] == words)
expect("not_equal", words, words[:1], gives=words != words[:1])
a, b = sample("i32", 1, 1, 1), sample("i32", 2, 1, 1)
expect("select", y, a, b, gives=np.where(y, a, b))

# A size of 1 in the middle of a fused chain.
one, row = sample("f32", 1), sample("f32", 21)
expect("add", op("negative", one, result="1xf32"), row, gives=row - one)
expect("reduce_sum", op("add", one, row, result="21xf32"), gives=(one + row).sum())
expect("clip_by_value", row, one, of("f32", 3), gives=np.maximum(np.minimum(row, 3), one))
expect("clip_by_value", of("ui8", [0, 200]), *of("ui8", [150, 100]), gives=of("ui8", [150, 150]))
check_all()
