import numpy as np
from nd_test import FLOATS, INTEGERS, STRING, check_all, expect, of


def formats(x, template, **attributes):
    expect("as_string", x, gives=of(STRING, [template % v for v in x.tolist()]), **attributes)


for element in INTEGERS:
    formats(of(element, [0, -1, 200, -(2**63)]), "%d")
reals = [0.1, -0.0, -2.5, 1e-7, 123456.789, 1e300, -np.inf, -np.nan]
for element in FLOATS:
    formats(of(element, reals), "%f")
for fill in " ", "0", "+", "-":
    formats(of("i32", [7, -42, 1234567]), f"%{fill}5d", fill=fill, width=5)
    formats(of("f32", [0.5, -2.5]), f"%{fill}8.0f", fill=fill, width=8, precision=0)
formats(of("f64", reals), "%12.2e", scientific=True, precision=2, width=12)
formats(of("f64", reals), "%g", shortest=True)
formats(of("f64", reals), "%+.100f", precision=100, fill="+")
formats(of("f32", []), "%f")
expect(
    "as_string",
    of("complex<f32>", [1 - 2.5j]),
    precision=1,
    width=4,
    gives=of(STRING, ["( 1.0,-2.5)"]),
)
expect("as_string", of("i1", [[1], [0]]), width=9, gives=of(STRING, [["true"], ["false"]]))
check_all()
