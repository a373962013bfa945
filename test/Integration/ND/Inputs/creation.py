import numpy as np
from nd_test import COMPLEX, DTYPES, FLOATS, INTEGERS, check_all, expect, of, sample

x = sample("f32", 2, 0, 3)
expect("shape", x, gives=of("i32", [2, 0, 3]))
expect("shape", np.float32(1), gives=of("i64", []))
expect("size", sample("!nd.string", 2, 3), gives=np.int64(6))
expect("rank", x, gives=np.int32(3))

for element in [*FLOATS, *INTEGERS, *COMPLEX, "i1"]:
    expect("ones", [2, 3], gives=of(element, np.ones((2, 3))))
for element in "bf16", "ui8", "complex<f64>", "i1":
    expect("zeros", [3], gives=of(element, np.zeros(3)))
    expect("eye", 3, gives=of(element, np.eye(3)))
expect("zeros", [], gives=np.float32(0))
expect("zeros_like", sample("!nd.string", 2, 3), gives=np.zeros((2, 3), "i2"))
expect("ones_like", x, gives=np.ones(x.shape, "c8"))
for element in DTYPES:
    value = sample(element)
    expect("fill", [2, 9], value, gives=of(element, np.full((2, 9), value)))
expect("eye", 2, 4, [3, 1], gives=np.tile(np.eye(2, 4), (3, 1, 1, 1)))
expect("eye", np.int32(0), 2, gives=np.eye(0, 2))

expect("range", 5, gives=np.arange(5))
expect("range", 3, 3, gives=np.arange(0))
expect("range", 10, -3, -4, gives=np.arange(10, -3, -4))
expect("range", *of("i8", [-128, 127, 100]), gives=of("i8", [-128, -28, 72]))
expect("range", *of("ui8", [3, 255, 130]), gives=of("ui8", [3, 133]))
expect("range", -(2**63), 2**63 - 1, 2**63 - 1, gives=np.array([-(2**63), -1, 2**63 - 2]))
expect("range", *of("f32", [1, 2.1, 0.25]), gives=of("f32", [1, 1.25, 1.5, 1.75, 2]))
expect("range", *of("f16", [2, 0, -0.5]), gives=of("f16", [2, 1.5, 1, 0.5]))

start, stop = of("f64", [[0], [8]]), of("f64", [1, 2, 4])
expect("linspace", start, stop, 5, axis=-1, gives=np.linspace(start, stop, 5, axis=-1))
expect("linspace", start, stop, 1, gives=np.linspace(start, stop, 1))
expect("linspace", *of("f32", [0.1, 1e-9]), 2, gives=of("f32", [0.1, 1e-9]))
expect("linspace", *of("f32", [0, 1]), 0, gives=of("f32", []))

at = of("i32", [[0, 2], [-1, 3]])
hot = at[..., None] == np.arange(3)
expect("one_hot", at, 3, gives=hot)
expect(
    "one_hot",
    at,
    3,
    *of("i8", [5, -1]),
    axis=0,
    gives=of("i8", np.where(hot, 5, -1)).transpose(2, 0, 1),
)
expect("one_hot", np.uint8(200), 300, gives=of("bf16", np.arange(300) == 200))
expect("one_hot", at, 0, gives=np.zeros((2, 2, 0), "f4"))
expect("sequence_mask", at, gives=np.arange(3) < at[..., None])
expect("sequence_mask", at, 2, gives=of("f16", np.arange(2) < at[..., None]))
expect("sequence_mask", of("i64", [-3]), gives=np.zeros((1, 0), "?"))
expect("sequence_mask", of("i64", []), gives=np.zeros((0, 0), "?"))

vectors = [sample("i16", size) for size in (2, 3, 4)]
expect("meshgrid", *vectors, gives=tuple(np.meshgrid(*vectors)))
expect(
    "meshgrid", *vectors[:2], indexing="ij", gives=tuple(np.meshgrid(*vectors[:2], indexing="ij"))
)
expect("meshgrid", vectors[0], gives=vectors[0])
check_all()
