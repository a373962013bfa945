import numpy as np
from nd_test import check_all, expect, of, sample

x = sample("f32", 3, 5, 37)
for axis in [], [0], [-1], [0, 2], [2, 1]:
    expect("reduce_sum", x, axis=axis, gives=x.sum(tuple(axis)), any_zero=True)
expect("reduce_max", x, axis=[1], keepdims=True, gives=x.max(1, keepdims=True))
expect("reduce_min", x, keepdims=True, gives=x.min(keepdims=True))
expect("reduce_mean", x, axis=[1], gives=x.mean(1), rtol=1e-6)
expect("reduce_sum", np.float32(3), gives=np.float32(3))

for element in "bf16", "i8", "ui8", "complex<f32>":
    y = sample(element, 4, 70)
    expect("reduce_sum", y, axis=[1], gives=of(element, y.sum(1)))
    expect("reduce_prod", y, axis=[0], gives=of(element, y.prod(0)), any_zero=True)
for element in "f16", "i64", "ui8":
    y = sample(element, 4, 70)
    expect("reduce_max", y, axis=[0], gives=y.max(0))
    expect("reduce_min", y, axis=[1], gives=y.min(1))
expect(
    "reduce_mean",
    of("i8", [[127, 127, 126], [-128, -128, -127]]),
    axis=[1],
    gives=of("i8", [126, -127]),
)
expect("reduce_mean", of("ui8", [255, 254]), gives=np.uint8(254))
expect("reduce_mean", of("complex<f64>", [1 + 2j, 2 - 5j]), gives=np.complex128(1.5 - 1.5j))
expect("reduce_all", x > -9, axis=[2], gives=(x > -9).all(2))
expect("reduce_any", x > 7, axis=[0], gives=(x > 7).any(0))
x = x.copy()
x[1, 2, 36] = x[2, 0, 0] = np.nan
expect("reduce_max", x, axis=[2], gives=x.max(2))
expect("reduce_min", x, axis=[0], gives=x.min(0))

for name, element, identity in [
    ("prod", "f32", 1),
    ("mean", "f16", np.nan),
    ("mean", "i32", 0),
    ("max", "f64", -np.inf),
    ("min", "bf16", np.inf),
    ("max", "i16", -32768),
    ("min", "ui8", 255),
    ("max", "ui8", 0),
    ("all", "i1", True),
    ("any", "i1", False),
    ("logsumexp", "f32", -np.inf),
]:
    expect(f"reduce_{name}", sample(element, 2, 0), axis=[1], gives=of(element, [identity] * 2))
check_all()
