import numpy as np
from nd_test import STRING, check_all, expect, of, sample

for element in "bf16", "ui8", "complex<f64>", "i1", STRING:
    x, y = sample(element, 3, 5), sample(element, 3, 2)
    expect("transpose", x, gives=x.T)
    expect("concat", x, y, x, axis=-1, gives=of(element, np.concatenate([x, y, x], -1)))
    expect(
        "pad",
        x,
        [[1, 0], [2, 1]],
        gives=of(
            element,
            np.block(
                [
                    [np.zeros((1, 8), x.dtype)],
                    [np.zeros((3, 2), x.dtype), x, np.zeros((3, 1), x.dtype)],
                ]
            ),
        ),
    )

x, empty = sample("f32", 2, 3, 4), sample("f32", 2, 0, 4)
expect("identity", x, gives=x)
expect("reshape", x, [4, -1], gives=x.reshape(4, 6))
expect("reshape", empty, [-1, 5], gives=empty.reshape(0, 5))
expect("reshape", x[:1, :1, 0], [], gives=x[0, 0, 0])
expect("expand_dims", x, axis=-1, gives=x[..., None])
expect("squeeze", x[:1, :, :1], axis=[-1], gives=x[:1, :, 0])
expect("transpose", x, perm=[1, 2, 0], gives=x.transpose(1, 2, 0))
expect("transpose", empty, gives=empty.T)
large = sample("i16", 37, 70)
expect("transpose", large, gives=large.T)
expect("broadcast_to", x[:, :1], [2, 2, 5, 4], gives=np.broadcast_to(x[:, :1], (2, 2, 5, 4)))
expect("broadcast_to", x[:, :1], [2, 0, 4], gives=empty)
expect("concat", empty, x, empty, axis=1, gives=x)
expect("stack", x, -x, axis=-2, gives=np.stack([x, -x], -2))
expect("stack", np.bytes_("a"), np.bytes_("bc"), gives=of(STRING, ["a", "bc"]))
expect("split", x, axis=2, gives=tuple(np.split(x, 2, 2)))
expect("split", x, [1, 0, -1], axis=-2, gives=(x[:, :1], empty, x[:, 1:]))
expect("tile", x, [2, 1, 3], gives=np.tile(x, (2, 1, 3)))
expect("tile", x, [1, 0, 1], gives=empty)
expect("tile", empty, [2, 2, 1], gives=np.tile(empty, (2, 2, 1)))
expect("repeat", x, 2, gives=x.repeat(2))
expect("repeat", x, of("i32", [2]), axis=-1, gives=x.repeat(2, -1))
expect("repeat", x, of("i64", [2, 0, 3]), axis=1, gives=x.repeat([2, 0, 3], 1))
expect("repeat", x, 0, axis=1, gives=empty)
expect("repeat", empty, of("i32", []), axis=1, gives=empty)
for mode, widths in ("REFLECT", [[1, 0], [2, 2], [0, 3]]), ("SYMMETRIC", [[2, 2], [0, 3], [4, 1]]):
    expect("pad", x, widths, mode=mode, gives=np.pad(x, widths, mode.lower()))
expect("pad", empty, [[0, 0], [1, 1], [0, 0]], np.float32(7), gives=np.full((2, 2, 4), 7, "f4"))
check_all()
