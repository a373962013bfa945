import numpy as np
from nd_test import FLOATS, Verbatim, check_all, expect, of

for element in FLOATS:
    y = of(element, [-np.inf, -7, -2.5, -0.5, -0.0, 0, 0.1, 1, 1.5, 60000, np.inf, np.nan])
    x = y[:, None]
    quotient, rest = of(element, x / y), np.fmod(x, y)
    for name, answer in {
        "subtract": x - y,
        "multiply": x * y,
        "realdiv": quotient,
        "floordiv": np.floor(quotient),
        "truncatediv": np.trunc(quotient),
        "truncatemod": rest,
        "floormod": np.where((rest != 0) & ((rest < 0) != (y < 0)), rest + y, rest),
    }.items():
        expect(name, x, y, gives=of(element, answer))
    expect("maximum", x, y, gives=np.maximum(x, y), any_zero=True)
    expect("round", y, gives=np.round(y))
    slope = of(element, np.float32(0.1))
    expect(
        "leaky_relu",
        y,
        alpha=Verbatim("0.1 : f32"),
        gives=of(element, np.where(y > 0, y, y * slope)),
    )
    if element in ("bf16", "f32"):
        for name in "negative", "square", "abs", "floor", "ceil":
            expect(name, y, gives=of(element, getattr(np, name)(y)))
        for name in "less", "less_equal", "greater", "greater_equal", "equal", "not_equal":
            expect(name, x, y, gives=getattr(np, name)(x, y))
        expect("minimum", x, y, gives=np.minimum(x, y), any_zero=True)
        expect("sign", y, gives=np.sign(y), any_zero=True)
        expect("relu", y, gives=np.maximum(y, 0), any_zero=True)
check_all()
