import numpy as np
from nd_test import check_all, expect_fault

v = np.ones(4, "f4")
expect_fault("ones", [2**50], result="?xf32", says="cannot get")
expect_fault("ones", [2**40, 2**40], result="?x?xf32", says="too large")
expect_fault("range", 2**50, result="?xi64", says="cannot get")
expect_fault("tile", v, [2**62], result="?xf32", says="too large")
expect_fault("repeat", v, 2**62, result="?xf32", says="too large")
expect_fault("pad", v, [[2**63 - 1, 2**63 - 1]], result="?xf32", says="pads axis 0")
check_all()
