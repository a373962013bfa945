import numpy as np
from nd_test import check_all, expect_fault

x, at = np.ones((1, 2, 2), "f4"), np.zeros((1, 2, 2), "i8")


def unpooling_says(says, *operands, **attributes):
    expect_fault(
        "max_unpool2d", x, *operands, kernel_size=[2], result="?x?x?xf32", says=says, **attributes
    )


unpooling_says("the index 16", at + 16)
unpooling_says("the index -1", at - 1)
unpooling_says("the index 4", at + 4, [2, 2])
unpooling_says("differ on axis 1", at[:, :1])
unpooling_says("asks for 7 rows", at, [7, 4])
unpooling_says("asks for 1 columns", at, [4, 1])
unpooling_says("output_size [2, 4, 4]", at, [2, 4, 4])
unpooling_says("would give planes of the size", at, padding=[2])
expect_fault(
    "max_pool2d", x, kernel_size=[3], result=["?x?x?xf32", "?x?x?xi64"], says="no room for a window"
)
check_all()
