import math

import numpy as np
from nd_test import check_all, expect, of

x = np.array([-np.inf, -30, -1, -0.5, -0.0, 0, 1e-5, 0.75, 1, 2, 30, np.inf, np.nan])
functions = {
    name: getattr(np, name)
    for name in ["exp", "log", "log1p", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh"]
}
functions |= {
    "a" + name: getattr(np, "arc" + name) for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]
}
functions["rsqrt"] = lambda v: 1 / np.sqrt(v)
functions["sigmoid"] = lambda v: 1 / (1 + np.exp(-v))
functions["erf"] = np.vectorize(math.erf)
single = of("f32", x)
for name, function in functions.items():
    expect(name, single, gives=of("f32", function(of("f64", single))), rtol=1e-6)
expect("pow", x[:, None], x, gives=x[:, None] ** x, rtol=1e-15)
check_all()
