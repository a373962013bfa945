import numpy as np
from nd_test import COMPLEX, FLOATS, INTEGERS, check_all, expect, of

reals = [
    np.nan,
    -np.inf,
    -1e19,
    -40000,
    -128.9,
    -0.9,
    -0.0,
    0.5,
    255.5,
    2049,
    2.0**31,
    1e19,
    np.inf,
]
whole = [-(2**63), -(2**31), -129, -1, 0, 1, 200, 256, 2049, 65536, 2**31 - 1]


def saturated(value, element):
    limits = np.iinfo(of(element, 0).dtype)
    return 0 if np.isnan(value) else int(min(max(value, limits.min), limits.max))


for source in ["f16", "bf16", "f64", "i8", "i64", "ui8", "complex<f32>", "i1"]:
    x = of(source, whole if source in INTEGERS else reals)
    if source in COMPLEX:
        x.imag = 2
    for target in ["f16", "bf16", "f32", "i16", "i32", "i64", "ui8", "complex<f64>", "i1"]:
        if target in INTEGERS and source in FLOATS + COMPLEX:
            answer = [saturated(value, target) for value in x.real.tolist()]
        else:
            answer = x if target in [*COMPLEX, "i1"] else x.real
        expect("cast", x, gives=of(target, answer))

# Each is just above a tie, which a first rounding to f32 would land on.
expect("cast", of("f64", [1 + 2**-11 + 2**-40]), gives=of("f16", [1 + 2**-10]))
expect("cast", of("f64", [1 + 2**-8 + 2**-40]), gives=of("bf16", [1 + 2**-7]))
expect("cast", of("i32", [2**30 + 2**22 + 1]), gives=of("bf16", [2**30 + 2**23]))
expect("cast", of("i64", [2**60 + 2**52 + 1]), gives=of("bf16", [2**60 + 2**53]))
expect("cast", of("i64", [2**60 + 2**36 + 1]), gives=of("f32", [2**60 + 2**37]))
check_all()
