"""What each function should give, computed in the type of its arguments."""

import math

import numpy as np


def erf(x):
    if x.dtype == np.float64:
        return np.fromiter(map(math.erf, x.tolist()), np.float64, len(x))
    # 2/√π e^(-x²) Σ (2x²)^n x / (2n + 1)!!, whose terms do not cancel. Beyond 6.5 it is 1 to 2^-64.
    x = np.clip(x, -6.5, 6.5)
    result = x.copy()
    # Tiny arguments need few terms, and subnormal ones would be slow.
    for chosen, terms in ((np.abs(x) < 0.01, 6), (np.abs(x) >= 0.01, 130)):
        square, series = x[chosen] ** 2, 1
        for n in range(terms, 0, -1):
            series = 1 + series * square / (n + 0.5)
        result[chosen] *= series * np.exp(-square) / np.sqrt(np.arctan(x.dtype.type(1)))
    return result


REFERENCES = {
    "exp": np.exp,
    "ln": np.log,
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "erf": erf,
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sinh", "cosh", "tanh")},
    # Adding -0 makes a signalling NaN quiet, which the C library may not do before it looks at it.
    **dict.fromkeys(["pow", "power"], lambda x, y: np.power(x + -0.0, y + -0.0)),
}

# Answers that depend on no maths library: op, arguments, result.
KNOWN = [
    ("sin", [-24115104], -0.0299986),
    ("log", [1e-42], math.log(714) - 149 * math.log(2)),  # 1e-42 is 714 * 2^-149 in f32.
    ("pow", [-2, 3], -8),
    ("power", [-2, 3], -8),
]
