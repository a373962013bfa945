#ifndef PITON_ND_ARRAY_OPS_TD
#define PITON_ND_ARRAY_OPS_TD

include "piton/Dialect/ND/IR/NDBase.td"

//===--- Making tensors ---===//

class Nd_FilledOp<string mnemonic, string number>
    : Nd_Op<mnemonic, "sizes: shape", "", "Gives a tensor full of " # number,
            "The result is F, I, C or B.">, Nd_As<"filled(op, op.shape(0), " # number # ")">;
class Nd_FilledLikeOp<string mnemonic, string number>
    : Nd_Op<mnemonic, "x", "", "Gives a tensor of x's shape, full of " # number,
            "The result is F, I, C or B.">, Nd_As<"filled(op, op[0].shape, " # number # ")">;

def Nd_ZerosOp : Nd_FilledOp<"zeros", "0">;
def Nd_OnesOp : Nd_FilledOp<"ones", "1">;
def Nd_ZerosLikeOp : Nd_FilledLikeOp<"zeros_like", "0">;
def Nd_OnesLikeOp : Nd_FilledLikeOp<"ones_like", "1">;
def Nd_FillOp : Nd_Op<"fill", "sizes: shape, value: scalar", "", "Gives a tensor full of a value">,
    Nd_As<"broadcast(op[1], op.shape(0))">;
def Nd_EyeOp : Nd_Op<"eye", "rows: ix scalar, [columns: ix scalar], [batch: shape]", "",
    "Gives identity matrices", "The result is F, I, C or B.">;
def Nd_RangeOp : Nd_Op<"range", "[start: F I scalar], limit: F I scalar, [delta: scalar]", "",
    "Gives `start + i * delta`, up to but without the limit",
    "Two operands are start and limit. A delta of 0, or one that leads away from the limit, is an error.">;
def Nd_LinspaceOp : Nd_Op<"linspace", "start: F, stop, num: ix scalar", "axis: int = 0",
    "Gives evenly spaced values along a new axis",
    "Start and stop broadcast, and both are met exactly. A num of 1 gives start.">;
def Nd_OneHotOp : Nd_Op<"one_hot", "indices: ix ui8, depth: ix scalar, [on: F I B scalar], [off: scalar]",
    "axis: int = -1", "Marks each index along a new axis",
    "The result is F, I or B. Give on and off, or neither for 1 and 0. An index out of range marks nothing.">;
def Nd_SequenceMaskOp : Nd_Op<"sequence_mask", "lengths: ix, [maxlen: ix scalar]", "",
    "Marks the first `lengths` places of a new last axis",
    "The result is B, F or I. `maxlen` defaults to the greatest length, or 0.">;
def Nd_MeshgridOp : Nd_Op<"meshgrid", "vectors...: vector", "indexing: xy|ij = xy",
    "Spreads each vector over the grid that they span", "`xy` swaps the first two axes.">;

//===--- Random numbers ---===//

defvar seedNote = [{
  The seed has two entries. Each element depends on them and on its own position alone, so one seed
  gives the same tensor on any number of threads. The generator is Threefry-2x32 with 20 rounds.
}];

def Nd_RandomUniformOp : Nd_Op<"random_uniform",
    "sizes: shape, seed: ix vector, [low: I scalar], [high: scalar]", "",
    "Draws numbers that are evenly spread", !strconcat([{
  Without bounds it gives F, from 0 to below 1. With both, it gives integers of their type, from
  `low` to below `high`.
}], seedNote)>;
def Nd_RandomNormalOp : Nd_Op<"random_normal", "sizes: shape, seed: ix vector", "",
    "Draws F from the standard normal distribution", seedNote>;

//===--- Shapes ---===//

def Nd_IdentityOp : Nd_Op<"identity", "x", "", "Gives x",
    "It also converts between static and `?` sizes.">, Nd_As<"op[0]">;
def Nd_ShapeOp : Nd_Op<"shape", "x", "", "Gives the sizes, as an ix vector">,
    Nd_As<"measures(op, op[0].shape)">;
def Nd_SizeOp : Nd_Op<"size", "x", "", "Gives the number of elements, as an ix scalar">,
    Nd_As<"reshape(measures(op, op[0].count()), {})">;
def Nd_RankOp : Nd_Op<"rank", "x", "", "Gives the number of axes, as an ix scalar">,
    Nd_As<"reshape(measures(op, Expr(op[0].rank())), {})">;
def Nd_ReshapeOp : Nd_Op<"reshape", "x, sizes: shape", "", "Sees the elements in another shape",
    "One size may be -1, to be worked out, if no other is 0. Nothing is copied.">;
def Nd_ExpandDimsOp : Nd_Op<"expand_dims", "x", "axis: int", "Adds an axis of size 1">,
    Nd_As<"keepAxes(op[0], op.axis(op[0].rank() + 1))">;
def Nd_SqueezeOp : Nd_Op<"squeeze", "x", "[axis: ints]", "Drops axes of size 1",
    "Without `axis` it drops them all, and the shape must be static.">;
def Nd_TransposeOp : Nd_Op<"transpose", "x", "[perm: ints]", "Reorders the axes",
    "Axis i of the result is axis `perm[i]` of x. The default reverses them.">;
def Nd_BroadcastToOp : Nd_Op<"broadcast_to", "x, sizes: shape", "", "Stretches x to a shape">;

//===--- Joining, splitting and repeating ---===//

def Nd_ConcatOp : Nd_Op<"concat", "xs...: rank>=1", "axis: int", "Joins tensors along an axis">;
def Nd_StackOp : Nd_Op<"stack", "xs...", "axis: int = 0", "Joins tensors of one shape along a new axis">;
def Nd_SplitOp : Nd_Op<"split", "x: rank>=1, [sizes: ix vector]", "axis: int = 0",
    "Cuts x into one piece for each result",
    "Without sizes the pieces are equal. One size may be -1, for the rest.">;
def Nd_TileOp : Nd_Op<"tile", "x, multiples: shape", "", "Repeats all of x along each axis">;
def Nd_RepeatOp : Nd_Op<"repeat", "x, repeats: ix", "[axis: int]", "Repeats each slice along an axis",
    "`repeats` has one count for all slices, or one for each. Without `axis`, x is flattened.">;
def Nd_PadOp : Nd_Op<"pad", "x, paddings: ix matrix, [value: scalar]",
    "mode: CONSTANT|REFLECT|SYMMETRIC = CONSTANT", "Adds elements before and after each axis", [{
  `paddings` has a row of two counts for each axis. The value defaults to 0 or `""`, and gets no
  gradient. `REFLECT` mirrors x without its edge, and `SYMMETRIC` with it, as far as x reaches.
}]>;

//===--- Indexing ---===//

def Nd_SliceOp : Nd_Op<"slice", "x, begin: ix vector, size: ix vector", "", "Takes a block of x",
    "A size of -1 takes the rest. A block that leaves x is an error.">;
def Nd_StridedSliceOp : Nd_Op<"strided_slice", "x, [numbers...: ix scalar]", "index: str",
    "Indexes x as Python does", [{
  `index` is what would stand between the brackets, as in `"..., 1:?:2, None, -1"`. Each `?` takes
  the next operand. Ranges are clamped; a single index out of range, or a step of 0, is an error.
}]>;
def Nd_GatherOp : Nd_Op<"gather", "x: rank>=1, indices: ix", "[axis: int], batch_dims: int = 0",
    "Picks slices along an axis", [{
  The first `batch_dims` axes of x and of the indices pair up, and `axis` defaults to the next one.
  An index below 0, or past the axis, is an error.
}]>;
def Nd_GatherNdOp : Nd_Op<"gather_nd", "x, indices: ix rank>=1", "batch_dims: int = 0",
    "Picks slices by their coordinates",
    "The last axis of the indices is static, and holds the coordinates. One out of range is an error.">;
def Nd_ScatterNdOp : Nd_Op<"scatter_nd", "indices: ix rank>=1, updates: F I C, sizes: shape", "",
    "Adds slices into zeros, at their coordinates", "The indices are as for `nd.gather_nd`.">;
def Nd_BooleanMaskOp : Nd_Op<"boolean_mask", "x, mask: B own rank>=1", "axis: int = 0",
    "Keeps the slices whose mask is true",
    "The mask covers the axes from `axis` on, which become one.">;
def Nd_WhereOp : Nd_Op<"where", "x: B F I rank>=1", "", "Gives the coordinates of what is not zero",
    "The result is an `i64` matrix, in row-major order. NaN is not zero.">,
    Nd_As<"coordinates(nonzero(op[0]), op[0].shape)">;

//===--- Ordering ---===//

defvar sortAttributes = "axis: int = -1, direction: ASCENDING|DESCENDING = ASCENDING";

def Nd_UniqueOp : Nd_Op<"unique", "x: F I B S vector", "", "Gives the distinct values, and x as ix into them",
    "They stand in the order in which they first appear. Each NaN is distinct. It has no gradient.">;
def Nd_SortOp : Nd_Op<"sort", "x: F I rank>=1", sortAttributes, "Sorts along an axis",
    "NaN is the greatest. Of the zeros, which tie, -0 counts as the lesser.">;
def Nd_ArgsortOp : Nd_Op<"argsort", "x: F I rank>=1", sortAttributes,
    "Gives the ix order that sorts along an axis",
    "Ties keep their order in both directions. NaN is the greatest, and -0 ties with 0.">;
def Nd_TopKOp : Nd_Op<"top_k", "x: F I rank>=1, k: ix scalar", "",
    "Gives the k greatest along the last axis, and their ix indices",
    "They are the first k of a descending `nd.argsort`. A k above the axis' size is an error.">;

#endif // PITON_ND_ARRAY_OPS_TD
