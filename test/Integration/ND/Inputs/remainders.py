"""Compares f32 remainders with NumPy's, bit for bit, over quotients of every size."""

import numpy as np
from piton_test import run

SOURCE = """
!t = tensor<?xf32>
func.func @main(%x: !t, %y: !t) -> !t {
  %r = nd.truncatemod %x, %y : (!t, !t) -> !t
  return %r : !t
}
"""

rng = np.random.default_rng(0)
special = np.array([0, -0.0, 1, -3, 1e-45, 3e38, np.inf, -np.inf, np.nan], np.float32)
y = rng.standard_normal(20000).astype(np.float32)
x = (y * rng.standard_normal(y.size) * np.exp2(np.linspace(-5, 40, y.size))).astype(np.float32)
x[::7] = y[::7] * np.round(x[::7] / y[::7])
x, y = np.append(x, special.repeat(special.size)), np.append(y, np.tile(special, special.size))
with np.errstate(invalid="ignore"):
    wanted = np.fmod(x, y)
for level in ("-O0", "-O2"):
    (got,) = run(SOURCE, [x, y], flags=[level])
    assert ((got.view("u4") == wanted.view("u4")) | (np.isnan(got) & np.isnan(wanted))).all()
