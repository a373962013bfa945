import numpy as np
from nd_test import COMPLEX, check_all, expect, of, sample

for element, huge, rtol in zip(COMPLEX, (2.0**125, 2.0**1020), (1e-6, 1e-14), strict=True):
    x, y = sample(element, 3, 1), sample(element, 7) + 0.5
    for name in "add", "subtract", "multiply", "equal", "not_equal":
        expect(name, x, y, gives=getattr(np, name)(x, y), any_zero=True)
    for name in "negative", "square", "real", "imag":
        expect(name, y, gives=getattr(np, name)(y), any_zero=True)
    for name in "divide", "realdiv":
        expect(name, x, y, gives=x / y, rtol=rtol)
    expect("exp", y, gives=np.exp(y), rtol=rtol)
    extreme = of(element, [(3 + 4j) * huge, (3 - 4j) / huge, 0, complex(np.inf, 1)])
    expect("abs", extreme, gives=np.abs(extreme), rtol=rtol)
    expect("complex", x.real, y.imag, gives=x.real + 1j * y.imag, any_zero=True)
    expect("scalar_mul", y[0], x, gives=y[0] * x, any_zero=True)
    expect("add_n", y, y, y, gives=y + y + y)
check_all()
