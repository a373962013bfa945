import numpy as np
from nd_test import check_all, expect, of

for element in "i8", "ui8", "i32", "i64":
    limits = np.iinfo(of(element, 0).dtype)
    y = of(element, [limits.min or 128, limits.max, -7, -1, 1, 3, 100])
    x = np.append(y, of(element, 0))[:, None]
    wide = "f32" if limits.bits <= 16 else "f64"
    remainder = np.fmod(x, y)
    for name, answer in {
        "add": x + y,
        "subtract": x - y,
        "multiply": x * y,
        "floordiv": x // y,
        "floormod": x % y,
        "truncatediv": (x - remainder) // y,
        "truncatemod": remainder,
        "maximum": np.maximum(x, y),
        "less": x < y,
    }.items():
        expect(name, x, y, gives=answer)
    expect("truediv", y, x, gives=of(wide, y) / of(wide, x))
    exponents = of(element, [0, 1, 2, 7, 127])
    expect("pow", x, exponents, gives=x**exponents)
    if element in ("i8", "ui8"):
        for name in "negative", "square", "abs", "sign", "round":
            expect(name, x, gives=getattr(np, name)(x))
        for name in "minimum", "less_equal", "greater", "greater_equal", "equal", "not_equal":
            expect(name, x, y, gives=getattr(np, name)(x, y))
        expect("relu", x, gives=np.maximum(x, 0))
check_all()
