#ifndef PITON_ND_STRUCTURED_OPS_TD
#define PITON_ND_STRUCTURED_OPS_TD

include "piton/Dialect/ND/IR/NDBase.td"

class Nd_MapValuesOp<string kind> : Nd_RegionOp<kind # "_map", "x: " # kind, "",
    "Replaces the stored values by what its region makes of them",
    "The region takes a `tensor<?xE>`, and yields as many values, of any element type.">,
    Nd_As<"mapValues(op)">;

//===--- Ragged tensors ---===//

def Nd_RaggedFromRowSplitsOp : Nd_Op<"ragged_from_row_splits", "values: vector, splits: ix vector", "",
    "Cuts values into rows at the splits",
    "The splits start at 0, never fall, and end at the number of values.">;
def Nd_RaggedFromRowLengthsOp : Nd_Op<"ragged_from_row_lengths", "values: vector, lengths: ix vector",
    "", "Cuts values into rows of these lengths", "The lengths add up to the number of values.">;
def Nd_RaggedFromTensorOp : Nd_Op<"ragged_from_tensor", "x: matrix, [lengths: ix vector]", "",
    "Takes the start of each row", "The lengths are clamped to the row's.">;
def Nd_RaggedToTensorOp : Nd_Op<"ragged_to_tensor", "x: ragged, [default: scalar]", "",
    "Pads all rows to the longest", [{The default is 0 or `""`.}]>;
def Nd_RaggedValuesOp : Nd_Op<"ragged_values", "x: ragged", "", "Gives all values">,
    Nd_As<"Tensor(op[0])">;
def Nd_RaggedRowSplitsOp : Nd_Op<"ragged_row_splits", "x: ragged", "", "Gives the `i64` row splits">,
    Nd_As<"op[0].layout">;
def Nd_RaggedRowLengthsOp : Nd_Op<"ragged_row_lengths", "x: ragged", "", "Gives the `i64` row lengths">;
def Nd_RaggedRowOp : Nd_Op<"ragged_row", "x: ragged, index: ix scalar", "", "Gives one row",
    "A negative index counts from the end.">;
def Nd_RaggedReduceOp : Nd_Op<"ragged_reduce", "x: F I ragged", "kind: sum|prod|max|min|mean",
    "Reduces each row", [{
  `mean` is for F. An empty row gives 0, 1, the lowest finite value, the highest, or NaN.
}]>;
def Nd_RaggedMapOp : Nd_MapValuesOp<"ragged">;

//===--- Sparse tensors ---===//

def Nd_SparseFromPartsOp : Nd_Op<"sparse_from_parts", "indices: ix matrix, values: vector, sizes: shape",
    "", "Stores values at their coordinates",
    "It sorts the entries. Coordinates that repeat or are out of range are an error.">;
def Nd_SparseFromDenseOp : Nd_Op<"sparse_from_dense", "x: F I B rank>=1", "", "Stores what is not zero">;
def Nd_SparseToDenseOp : Nd_Op<"sparse_to_dense", "x: sparse, [default: scalar]", "",
    "Fills in what is not stored", [{The default is 0 or `""`.}]>;
def Nd_SparseIndicesOp : Nd_Op<"sparse_indices", "x: sparse", "",
    "Gives the coordinates, as an `i64` matrix">, Nd_As<"op[0].layout">;
def Nd_SparseValuesOp : Nd_Op<"sparse_values", "x: sparse", "", "Gives the stored values">,
    Nd_As<"Tensor(op[0])">;
def Nd_SparseShapeOp : Nd_Op<"sparse_shape", "x: sparse", "", "Gives the sizes, as an `i64` vector">,
    Nd_As<"op.graph.vector(op[0].extent)">;
def Nd_SparseMapOp : Nd_MapValuesOp<"sparse">;
def Nd_SparseAddOp : Nd_Op<"sparse_add", "a: F I sparse, b: sparse tensor", "",
    "Adds two tensors of one shape",
    "The result is of b's kind. A sparse one stores all entries of both, also where they add to 0.">;
def Nd_SparseReduceSumOp : Nd_Op<"sparse_reduce_sum", "x: F I sparse",
    "[axis: ints], keepdims: bool = false", "Adds along axes, giving a dense tensor">;
def Nd_SparseDenseMatmulOp : Nd_Op<"sparse_dense_matmul", "a: F sparse matrix, b: matrix",
    "adjoint_a: bool = false, adjoint_b: bool = false", "Multiplies a sparse matrix by a dense one">;
def Nd_EditDistanceOp : Nd_Op<"edit_distance", "hypothesis: I S sparse rank>=2, truth: sparse",
    "normalize: bool = true", "Gives the Levenshtein distances between sequences, as `f32`", [{
  A sequence is the entries stored along the last axis. On the other axes the result has the greater
  of the two sizes. `normalize` divides by the truth's length; two empty sequences give 0.
}]>;

#endif // PITON_ND_STRUCTURED_OPS_TD
