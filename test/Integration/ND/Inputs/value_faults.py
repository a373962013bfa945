import numpy as np
from nd_test import check_all, expect_fault, of, sample

v, vector = sample("f32", 3), "?xf32"
expect_fault("zeros", [-2], result=vector, says="-2")
expect_fault("eye", -1, result="?x?xf32", says="-1")
expect_fault("tile", v, [-1], result=vector, says="-1")
expect_fault("repeat", v, of("i32", [2, -1, 2]), result=vector, says="-1 among its repeats")
expect_fault("one_hot", 0, -1, result=vector, says="-1")
expect_fault("linspace", v[0], v[1], -1, result=vector, says="-1")
expect_fault("range", 0, 5, 0, result="?xi64", says="never reaches its limit")
expect_fault("range", *of("f32", [float("inf")]), result=vector, says="never reaches its limit")
expect_fault("range", *of("f32", [0, 5, -1]), result=vector, says="never reaches its limit")
expect_fault("pad", v, [[-1, 0]], result=vector, says="pads axis 0")
expect_fault("pad", v, [[3, 0]], mode="REFLECT", result=vector, says="by 3 and 0")
expect_fault("pad", v, [[0, 4]], mode="SYMMETRIC", result=vector, says="by 0 and 4")
expect_fault("slice", v, [2], [2], result=vector, says="leaves it on axis 0")
expect_fault("strided_slice", v, -4, index="?", result="f32", says="the index -4")
expect_fault("strided_slice", v, 0, index="::?", result=vector, says="a step of 0")
expect_fault("gather", v, [0, -1], result=vector, says="the index -1")
expect_fault("gather_nd", v, [[3]], result=vector, says="the index 3")
expect_fault("scatter_nd", [[0], [4], [1]], v, [4], result=vector, says="the index 4")
expect_fault("top_k", v, 4, result=[vector, "?xi32"], says="k = 4")
expect_fault("eigvals", of("f32", [[np.nan]]), result="?xcomplex<f32>", says="infinity or NaN")
divisors = of("i32", [1] * 40 + [0])
for name in "floordiv", "truncatediv", "floormod", "truncatemod":
    expect_fault(name, np.int32(1), divisors, result="?xi32", says="divides an integer by zero")
expect_fault("pow", np.int32(1), divisors - 1, result="?xi32", says="to a negative power")
check_all()
