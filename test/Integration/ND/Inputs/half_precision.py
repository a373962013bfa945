import numpy as np
from nd_test import check_all, expect, of, op

# An f16 total stops growing at 2048, and overflows above 65504.
many, sides = np.ones(70000, "f2"), of("f16", [300, 400])
expect("reduce_mean", of("bf16", many), gives=of("bf16", 1))
expect("reduce_prod", of("f16", [1024, 1024, 2**-10]), gives=np.float16(1024))
expect("reduce_logsumexp", 0 * many, gives=np.float16(np.log(70000)), rtol=1e-3)
expect("softmax", many, gives=np.full(70000, 1 / 70000, "f2"))
expect("add_n", np.float16(2048), *many[:4], gives=np.float16(2052))
expect("cumsum", many[:3000], gives=of("f16", np.arange(1, 3001)))
expect("scatter_nd", [[0]] * 3000, many[:3000], [1], gives=of("f16", [3000]))
expect("einsum", sides, sides, np.float16(1 / 16), equation="i,i,", gives=np.float16(15625))
expect("norm", sides, gives=np.float16(500))
expect("clip_by_norm", sides, np.float16(250), gives=sides / 2)
expect("range", *of("f16", [-60000, 60000, 30000]), gives=of("f16", [-60000, -30000, 0, 30000]))

row = op("ragged_from_row_lengths", many, [70000], result="!nd.ragged<f16>")
expect("ragged_reduce", row, kind="mean", gives=many[:1])
matrix = op("sparse_from_dense", many[None, :3000], result="!nd.sparse<1x3000xf16>")
expect("sparse_reduce_sum", matrix, gives=np.float16(3000))
expect("sparse_dense_matmul", matrix, many[:3000, None], gives=of("f16", [[3000]]))
check_all()
