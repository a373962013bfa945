import numpy as np
from nd_test import STRING, check_all, expect, expect_fault, of

x = of("f32", [[1, 2], [3, 4]])
expect("assert", np.True_, x, gives=())
expect("assert_equal", x, x, gives=())
expect("assert_equal", x[:0], x[:1] * np.nan, gives=())
expect("assert_less", of("ui8", [1, 127]), np.uint8(128), gives=())
expect("assert_greater", x, x[0] - 1, gives=())
expect("assert_rank", x, rank=2, gives=())

expect_fault("assert", np.False_, message="100% {0} wrong", result=[], says="100% {0} wrong")
expect_fault("assert", np.False_, np.arange(71, 99), result=[], says="71, 72, 73")
expect_fault("assert_equal", x, x[0], result=[], says="3 == 1")
expect_fault("assert_equal", x * np.nan, x * np.nan, result=[], says="nan")
expect_fault("assert_equal", of(STRING, ["a", "bc"]), of(STRING, "a"), result=[], says="bc")
expect_fault("assert_less", of("ui8", [1, 200]), np.uint8(200), result=[], says="200 < 200")
expect_fault("assert_greater", x, np.float32(1), message="too low", result=[], says="too low")
check_all()
