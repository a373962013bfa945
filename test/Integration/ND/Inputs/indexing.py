import numpy as np
from nd_test import STRING, check_all, expect, of, sample

x = np.arange(60, dtype="f4").reshape(3, 4, 5)
for index in [
    "-1, 2, 0",
    "1:, ::-1",
    "..., 4:0:-2",
    "None, :, None, -1",
    "-99:99, 99:-99:-3",
    "2:1",
    "0, ..., None",
    "::9223372036854775807, ::-9223372036854775807",
]:
    expect("strided_slice", x, index=index, gives=eval(f"x[{index}]"))
expect(
    "strided_slice", x, -2, np.int32(3), -9, -2, index="?, ..., ?:?:?", gives=x[-2, ..., 3:-9:-2]
)
expect("strided_slice", x, 2, -(2**63), index="::?, ::?", gives=x[::2, 3:])
expect("strided_slice", x[:0], index="::-1", gives=x[:0])
expect("slice", x, [1, 0, 2], [-1, 3, 2], gives=x[1:, :3, 2:4])
expect("slice", x, [3, 0, 0], [-1, 0, 5], gives=x[3:, :0])

at = of("i32", [[2, 0], [1, 1], [0, 2]])
for element in "bf16", "ui8", "complex<f32>", "i1", STRING:
    y, mask = sample(element, 3, 4), of("i1", [1, 0, 1, 1])
    expect("gather", y, at, axis=-1, gives=y[:, at])
    expect("boolean_mask", y, mask, axis=1, gives=y[:, mask])
    expect("select", mask, y, y[:, :1], gives=of(element, np.where(mask, y, y[:, :1])))
expect("gather", x, 2, gives=x[2])
expect("gather", x[:0], of("i64", []), gives=x[:0])
expect("gather", x, at, batch_dims=1, gives=np.stack([x[n][at[n]] for n in range(3)]))
expect("gather", x, at, batch_dims=1, axis=2, gives=np.stack([x[n][:, at[n]] for n in range(3)]))
expect("gather_nd", x, at.tolist(), gives=x[at[:, 0], at[:, 1]])
expect("gather_nd", x, at.tolist(), batch_dims=1, gives=x[range(3), at[:, 0], at[:, 1]])
expect("gather_nd", x, [[], []], gives=np.stack([x, x]))
for element in "f16", "ui8", "complex<f64>":
    updates, total = sample(element, 3, 2), of(element, np.zeros((4, 2)))
    np.add.at(total, [3, 1, 3], updates)
    expect("scatter_nd", [[3], [1], [3]], updates, [4, 2], gives=total)
expect("boolean_mask", x, x[..., 0] % 2 == 0, gives=x[x[..., 0] % 2 == 0])
expect("boolean_mask", x, np.zeros(3, "?"), gives=x[:0])
for y in of("f32", [[0, np.nan], [-0.0, 2]]), sample("i1", 2, 3, 4), sample("ui8", 0, 2):
    expect("where", y, gives=np.argwhere(y))
check_all()
