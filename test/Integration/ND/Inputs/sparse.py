import numpy as np
from nd_test import STRING, check_all, expect, of, op, sample, type_of


def sparse(x):
    return op("sparse_from_dense", x, result=type_of(x).replace("tensor", "!nd.sparse"))


at = [[2, 0], [0, 3], [0, 1]]
for element in "bf16", "complex<f64>", "i1", STRING:
    values = sample(element, 3)
    parts = op("sparse_from_parts", at, values, [3, 4], result=f"!nd.sparse<3x4x{element}>")
    dense = np.zeros_like(values, shape=(3, 4))
    dense[[2, 0, 0], [0, 3, 1]] = values
    expect("sparse_to_dense", parts, gives=dense)
expect("sparse_indices", parts, gives=np.array(sorted(at)))
expect("sparse_values", parts, gives=values[::-1])
expect("sparse_shape", parts, gives=np.array([3, 4]))

x = of("f32", [[0, 2, np.nan], [-0.0, 0, 5]])
expect("sparse_to_dense", sparse(x), np.float32(7), gives=np.where(x != 0, x, 7))
a, b = of("i8", [[1, 0, 3], [0, 100, 0]]), of("i8", [[-1, 2, 0], [0, 100, 0]])
total = op("sparse_add", sparse(a), sparse(b), result="!nd.sparse<2x3xi8>")
expect("sparse_indices", total, gives=np.argwhere(a | b))
expect("sparse_values", total, gives=(a + b)[(a | b) != 0])
expect("sparse_add", sparse(a), b, gives=a + b)
expect("sparse_add", sparse(a * 0), b, gives=b)

cube = sample("f32", 2, 3, 4) % 3
expect("sparse_reduce_sum", sparse(cube), gives=cube.sum())
expect("sparse_reduce_sum", sparse(cube), axis=[], gives=cube)
expect(
    "sparse_reduce_sum",
    sparse(cube),
    axis=[-1, 0],
    keepdims=True,
    gives=cube.sum((2, 0), keepdims=True),
)
m, n = cube[0], sample("f32", 4, 5)
expect("sparse_dense_matmul", sparse(m), n, gives=m @ n, any_zero=True)
expect(
    "sparse_dense_matmul",
    sparse(m.T),
    n.T,
    adjoint_a=True,
    adjoint_b=True,
    gives=m @ n,
    any_zero=True,
)
check_all()
