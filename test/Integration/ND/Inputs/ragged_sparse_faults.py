import numpy as np
from nd_test import check_all, expect_fault, op

v = np.ones(3, "f4")
RAGGED, SPARSE = "!nd.ragged<f32>", "!nd.sparse<?x?xf32>"


def building_says(says, name, *operands):
    kind, result = name.split("_")[0], RAGGED if "ragged" in name else SPARSE
    expect_fault(
        f"{kind}_values", op(name, *operands, result=result), blames=name, result="?xf32", says=says
    )


building_says("splits from 1 to 3", "ragged_from_row_splits", v, [1, 3])
building_says("splits from 0 to 2", "ragged_from_row_splits", v, [0, 2])
building_says("splits that fall", "ragged_from_row_splits", v, [0, 2, 1, 3])
building_says("no splits", "ragged_from_row_splits", v, np.zeros(0, "i8"))
building_says("-1 among its lengths", "ragged_from_row_lengths", v, [4, -1])
building_says("add up to 2", "ragged_from_row_lengths", v, [1, 1])
building_says("same coordinates twice", "sparse_from_parts", [[0, 1], [1, 0], [0, 1]], v, [2, 2])
building_says("the index 2", "sparse_from_parts", [[0, 1], [1, 0], [0, 2]], v, [2, 2])
building_says("shape", "sparse_from_parts", [[0, 1]], v, [2, 2])

rows = op("ragged_from_row_lengths", v, [1, 2], result=RAGGED)
expect_fault("ragged_row", rows, -3, result="?xf32", says="row -3 of 2")
matrix = op("sparse_from_dense", v[None], result=SPARSE)
expect_fault("sparse_add", matrix, v[:, None], result="?x?xf32", says="differ on axis 0")
expect_fault("sparse_dense_matmul", matrix, v[None], result="?x?xf32", says="inner sizes")
check_all()
